# From the repository's root: docker build --file deploy/Dockerfile --tag maskproxy:0.1.0 .
FROM python:3.12-slim AS build
WORKDIR /source
RUN python -m venv /opt/maskproxy
COPY requirements/run.txt ./
RUN /opt/maskproxy/bin/pip install --no-cache-dir --require-hashes --requirement run.txt
COPY . .
RUN /opt/maskproxy/bin/pip install --no-cache-dir --no-deps .

FROM python:3.12-slim
COPY --from=build /opt/maskproxy /opt/maskproxy
RUN useradd --uid 10001 --create-home --home-dir /data maskproxy
USER 10001
ENV PATH=/opt/maskproxy/bin:$PATH \
    HOME=/data \
    MASKPROXY_STATE_DIR=/data/state \
    MASKPROXY_LISTEN_HOST=0.0.0.0
EXPOSE 8080 8081
HEALTHCHECK CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8081); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["maskproxy"]
CMD ["run"]

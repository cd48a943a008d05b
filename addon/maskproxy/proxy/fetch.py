"""Requests of the proxy's own. They go through mitmproxy, so its CAs and upstream proxy apply."""

from urllib.parse import urljoin

from mitmproxy import connection, ctx, http
from mitmproxy.addons.clientplayback import ReplayHandler

from maskproxy import limits
from maskproxy.masking import codings
from maskproxy.masking.job import Reader
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.proxy import headers
from maskproxy.proxy.exchange import EXCHANGES, Exchange, url_of
from maskproxy.sites import site_of

_REDIRECTS = 3


async def fetch(request: http.Request) -> http.Response:
    client = connection.Client(peername=("127.0.0.1", 0), sockname=("127.0.0.1", 0))
    flow = http.HTTPFlow(client, connection.Server(address=(request.host, request.port)))
    flow.request, flow.is_replay = request, "request"
    exchange = EXCHANGES[flow] = Exchange("", url_of(request), Reader.PLAIN, is_internal=True)
    handler = ReplayHandler(flow, ctx.options)
    try:
        await handler.replay()
    finally:
        for transport in list(handler.transports.values()):
            if transport.handler:
                transport.handler.cancel()
    if exchange.refused or flow.error or flow.response is None:
        raise RefusedError(exchange.refused or Cause.UPSTREAM)
    return flow.response


async def fetch_again_whole(request: http.Request) -> http.Response:
    whole = request.copy()
    headers.drop(whole.headers, "range", "if-range")
    whole.http_version, whole.authority = "HTTP/1.1", ""
    whole.headers["host"] = request.host_header or request.host
    if cookies := whole.headers.get_all("cookie"):
        whole.headers["cookie"] = "; ".join(cookies)
    return await fetch(whole)


async def fetch_declaration(url: str) -> bytes | None:
    """The `Fetch` of OwnerRules. It sends no cookies, and follows redirects only on the site."""
    for _ in range(_REDIRECTS):
        request = http.Request.make("GET", url)
        request.headers = http.Headers(
            host=url.split("/")[2], accept="application/json", user_agent="maskproxy"
        )
        try:
            response = await fetch(request)
            status = response.status_code
            if status >= 500 or status in (408, 429):
                raise OSError(f"status {status}")
            if status == 200:
                limit = limits.RULE_FILE_BYTES + 1
                return codings.decode(
                    response.raw_content or b"", headers.codings_of(response), limit
                )
        except RefusedError as refused:
            raise OSError(refused.cause.code) from None
        target = urljoin(url, response.headers.get("location", ""))
        if target == url or not target.startswith("http") or site_of(target) != site_of(url):
            break
        url = target
    return None

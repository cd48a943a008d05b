import asyncio
import socket
import threading

import pytest
from hypercorn.asyncio import serve
from hypercorn.config import Config

from maskproxy.common import limits
from support.browser import ids_in
from support.proxy import NAVIGATION

SHELL_WAS_READ = threading.Event()


async def app(scope, receive, send):
    if scope["type"] != "http":
        return
    size, message = 0, {"more_body": True}
    while message.get("more_body"):
        message = await receive()
        size += len(message.get("body", b""))
    await send(
        {"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"text/html")]}
    )
    page = f'<h1>HTTP/{scope["http_version"]}</h1><p class="review">zqsecret</p>'.encode()
    page += b"<p>%d bytes</p>" % size
    if scope["path"] == "/slow":
        await send({"type": "http.response.body", "body": page, "more_body": True})
        await asyncio.to_thread(SHELL_WAS_READ.wait, 60)
    for _ in range(40 if scope["path"] == "/huge" else 0):
        await send({"type": "http.response.body", "body": page + bytes(1 << 20), "more_body": True})
    await send({"type": "http.response.body", "body": page})


@pytest.fixture
def config():
    return Config()


@pytest.fixture
def origin(ca, config, tmp_path):
    ca.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "site.pem")
    listener, stop = socket.create_server(("127.0.0.1", 0)), threading.Event()
    port = listener.getsockname()[1]
    config.bind, config.graceful_timeout = [f"fd://{listener.detach()}"], 0.1
    config.certfile = config.keyfile = str(tmp_path / "site.pem")
    serving = serve(app, config, shutdown_trigger=lambda: asyncio.to_thread(stop.wait))
    threading.Thread(target=asyncio.run, args=[serving], daemon=True).start()
    yield f"https://127.0.0.1:{port}"
    stop.set()


def test_http2_is_masked_and_a_refusal_spares_the_connection(origin, proxy):
    with proxy.client(http2=True) as client:
        assert client.get(f"{origin}/huge").headers["maskproxy-refused"] == "too-large"
        response = client.get(origin)
    assert response.http_version == "HTTP/2"
    assert "<h1>HTTP/2</h1>" in response.text
    assert ids_in(response.text)
    assert "zqsecret" not in response.text


def test_slow_pages_and_large_uploads_flow_over_http2(origin, proxy):
    with proxy.client(http2=True) as client:
        with client.stream("GET", f"{origin}/slow", headers=NAVIGATION) as response:
            parts = response.iter_text()
            assert any("<h1>" in part for part in parts)
            SHELL_WAS_READ.set()
            rest = "".join(parts)
        assert ("zqsecret" in rest, rest.endswith("</html>")) == (False, True)
        size = limits.HELD_REQUEST_BYTES + 1
        for headers in (None, NAVIGATION):
            assert (
                f"<p>{size} bytes" in client.post(origin, content=bytes(size), headers=headers).text
            )


def test_only_a_safe_request_is_sent_again_when_the_site_retires_its_connection(
    config, origin, proxy
):
    config.keep_alive_max_requests = 1
    with proxy.client(http2=True) as client:
        assert [client.get(origin).status_code for _ in range(4)] == [200] * 4
        assert client.post(origin).status_code == 502

import asyncio
import socket
import threading

import pytest
from hypercorn.asyncio import serve
from hypercorn.config import Config

from support.browser import ids_in


async def app(scope, receive, send):
    if scope["type"] != "http":
        return
    await send(
        {"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"text/html")]}
    )
    page = f'<h1>HTTP/{scope["http_version"]}</h1><p class="review">zqsecret</p>'.encode()
    for _ in range(40 if scope["path"] == "/huge" else 0):
        await send({"type": "http.response.body", "body": page + bytes(1 << 20), "more_body": True})
    await send({"type": "http.response.body", "body": page})


@pytest.fixture
def origin(ca, tmp_path):
    ca.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "site.pem")
    listener, stop, config = socket.create_server(("127.0.0.1", 0)), threading.Event(), Config()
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

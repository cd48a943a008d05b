"""Each way in which mitmproxy would deliver a page unmasked."""

import gzip
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from maskproxy.common import limits
from support.browser import ids_in
from support.proxy import NAVIGATION, PAGE_FETCH
from support.site import HTML, Site, respond

PAGE = b'<!doctype html><h1>Kept</h1><p class="review">zqsecret</p>'
# Each paragraph has to reopen every one of the unclosed elements.
MEMORY_BOMB = PAGE + b"<p>" + b"".join(b"<b a=%d>" % n for n in range(5000)) + b"<p>x" * 10_000
# Each end tag searches the whole stack of open elements.
TIME_BOMB = PAGE + b"<span>" * 80_000 + b"</q>" * 80_000


def assert_masked(response):
    assert response.status_code == 200
    assert "zqsecret" not in response.text
    assert "Kept" in response.text
    assert ids_in(response.text, "review")


def assert_refused(response, code):
    assert response.headers.get("maskproxy-refused") == code
    assert response.status_code >= 400
    assert "zqsecret" not in response.text


def raw(data):
    def route(handler):
        handler.wfile.write(data)
        handler.close_connection = True

    return route


@pytest.mark.parametrize("headers", [None, NAVIGATION, PAGE_FETCH])
@pytest.mark.parametrize(
    "types",
    [
        [],
        ["TEXT/HTML"],
        ["unknown/unknown"],
        ["*/*"],
        ["nonsense"],
        ["text/plain", "text/html"],
        ["image/png, text/html"],
        ["text/html ;x"],
        ["text/vnd.turbo-stream.html; x"],
    ],
)
def test_whatever_a_browser_takes_for_html_is_masked(types, headers, site, proxy):
    url = site.serve(PAGE, None, headers=[("Content-Type", each) for each in types])
    assert_masked(proxy.get(url, headers))


def test_an_unknown_type_that_holds_markup_is_masked(site, proxy):
    assert_masked(proxy.get(site.serve(PAGE, "application/x-unheard-of")))


@pytest.mark.parametrize("media_type", ["image/png", "application/wasm", "font/woff2"])
def test_an_inert_type_passes_and_cannot_be_sniffed(media_type, site, proxy):
    response = proxy.get(site.serve(PAGE, media_type, headers={"Alt-Svc": 'h3=":443"'}))
    assert response.content == PAGE
    assert response.headers["x-content-type-options"] == "nosniff"
    assert "alt-svc" not in response.headers


@pytest.mark.parametrize("status", [201, 302, 404, 500])
def test_any_status_is_masked(status, site, proxy):
    response = proxy.get(site.serve(PAGE, status=status))
    assert (response.status_code, bool(ids_in(response.text))) == (status, True)


def test_a_redirects_body_is_dropped(site, proxy):
    response = proxy.get(
        site.serve(PAGE, status=302, headers={"Location": "/a", "Set-Cookie": "a=1"})
    )
    assert (response.content, response.headers["set-cookie"]) == (b"", "a=1")


def test_a_bad_byte_does_not_stop_masking(site, proxy):
    assert_masked(proxy.get(site.serve(PAGE + b"\xff\x00\xfe")))


@pytest.mark.parametrize(
    ("coding", "body", "code"),
    [
        ("gzip", gzip.compress(PAGE)[:-9], "bad-coding"),
        ("sdch", PAGE, "bad-coding"),
        ("gzip", gzip.compress(PAGE + b" " * (limits.BODY_BYTES + 1), 1), "too-large"),
    ],
    ids=["cut short", "unknown", "bomb"],
)
def test_a_coding_that_cannot_be_undone_is_refused(coding, body, code, site, proxy):
    assert_refused(proxy.get(site.serve(body, headers={"Content-Encoding": coding})), code)


def test_only_known_codings_are_asked_for(site, proxy):
    proxy.get(
        site.serve(PAGE, path="/a"),
        {"Accept-Encoding": "gzip, dcb, zstd", "Available-Dictionary": "x"},
    )
    (request,) = site.requests_to("/a")
    assert request.headers["accept-encoding"] == "gzip, zstd"
    assert "available-dictionary" not in request.headers


def ranged(content_type):
    def route(handler):
        if "range" not in handler.headers:
            return respond(handler, PAGE, content_type)
        headers = {"Content-Range": f"bytes 46-{len(PAGE) - 1}/{len(PAGE)}"}
        return respond(handler, PAGE[46:], content_type, headers, 206)

    return route


def test_a_range_of_a_page_gives_the_whole_page_masked(site, proxy):
    assert_masked(proxy.get(site.handle(ranged(HTML)), {"Range": "bytes=46-"}))


def test_a_range_of_a_video_passes(site, proxy):
    response = proxy.get(site.handle(ranged("video/mp4")), {"Range": "bytes=46-"})
    assert (response.status_code, response.content) == (206, PAGE[46:])


def test_a_cached_page_cannot_be_revived(site, proxy):
    url = site.serve(PAGE, path="/a", headers={"ETag": '"1"', "Cache-Control": "max-age=999"})
    response = proxy.get(url, {"If-None-Match": '"1"', "If-Modified-Since": "x"})
    assert not {"if-none-match", "if-modified-since"} & {
        *map(str.lower, site.requests_to("/a")[0].headers)
    }
    assert "etag" not in response.headers
    assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("inside", "destination", "is_kept"),
    [("<path/>", "image", True), ("<text>A</text>", "image", False), ("<path/>", "empty", False)],
)
def test_only_an_svg_image_with_no_text_may_be_cached(site, proxy, inside, destination, is_kept):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg">{inside}</svg>'
    url = site.serve(svg, "image/svg+xml", headers={"Cache-Control": "max-age=999"})
    headers = proxy.get(url, {"Sec-Fetch-Dest": destination}).headers
    assert headers["cache-control"] == ("max-age=999" if is_kept else "no-store")
    assert "Upgrade-Insecure-Requests" in headers["vary"]


def test_early_hints_are_skipped(site, proxy):
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" * 2
    final = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n" + PAGE
    assert_masked(proxy.get(site.handle(raw(hints + final))))


@pytest.mark.parametrize(
    "data",
    [
        PAGE,
        PAGE + b"\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + PAGE + b"\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: zqsecret\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nzqsecret x: 1\r\n\r\n",
    ],
)
def test_an_error_page_does_not_quote_the_site(data, site, proxy):
    response = proxy.get(site.handle(raw(data)))
    assert response.status_code == 502
    assert "zqsecret" not in response.text + proxy.log


def test_rules_follow_the_destination_and_not_the_host_header(proxy):
    with Site() as declared:
        assert_masked(proxy.get(declared.serve(PAGE), {"Host": "other.example"}))
    with Site("127.0.0.3") as other:
        response = proxy.get(other.serve(PAGE), {"Host": "127.0.0.1"})
    assert response.headers["maskproxy-rules"] == "inferred"


def test_a_tunnel_carries_nothing_but_http(proxy):
    address = urlsplit(proxy.url)
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection((address.hostname, address.port)) as client,
    ):
        client.sendall(b"CONNECT 127.0.0.1:%d HTTP/1.1\r\n\r\n" % server.getsockname()[1])
        with server.accept()[0] as peer:
            assert b"200" in client.recv(999)
            client.sendall(b"\x00\x01\x02 raw\r\n\r\n")
            assert b"400" in client.recv(999)
            assert peer.recv(999) == b""


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"]
)
def test_the_api_is_out_of_reach_through_the_proxy(host, proxy):
    port, address = urlsplit(proxy.api_url).port, urlsplit(proxy.url)
    for request in (f"GET http://{host}:{port}/healthz", f"CONNECT {host}:{port}"):
        with socket.create_connection((address.hostname, address.port)) as client:
            client.sendall(f"{request} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            assert client.recv(999).startswith(b"HTTP/1.1 403")


def test_twenty_megabytes_are_masked(site, proxy):
    assert_masked(proxy.get(site.serve(PAGE + b"<p>%s</p>" % (b"word " * 200) * 21_000)))


def test_an_endless_page_is_refused(site, proxy):
    def endless(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + PAGE)
        for _ in range(200):
            handler.wfile.write(b" " * limits.MB)

    assert_refused(proxy.get(site.handle(endless)), "too-large")


def test_an_announced_size_is_refused_before_the_body_comes(site, proxy):
    done = threading.Event()

    def announcing(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999999999\r\n\r\n" + PAGE)
        done.wait(60)

    assert_refused(proxy.get(site.handle(announcing)), "too-large")
    done.set()


def test_a_download_has_no_size_limit(site, proxy):
    size = limits.BODY_BYTES + limits.MB
    assert len(proxy.get(site.serve(bytes(size), "application/zip")).content) == size


def test_hostile_pages_are_refused_while_others_are_served(site, proxy):
    with ThreadPoolExecutor() as threads:
        slow = [threads.submit(proxy.get, site.serve(TIME_BOMB)) for _ in range(2)]
        large = threads.submit(proxy.get, site.serve(MEMORY_BOMB))
        assert_refused(large.result(), "too-complex")
        assert_masked(proxy.get(site.serve(PAGE)))
        assert not any(each.done() for each in slow)
        for each in slow:
            assert_refused(each.result(), "too-slow")
    assert proxy.agent.get("/healthz").status_code == 200
    assert "zqsecret" not in proxy.log

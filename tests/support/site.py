"""A site on loopback whose every response a test sets."""

import itertools
import socket
import ssl
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.programs import free_port

HTML = "text/html; charset=utf-8"

_numbers = itertools.count()


@dataclass
class Received:
    method: str
    target: str
    headers: Message
    body: bytes


def respond(handler, body=b"", content_type=HTML, headers=(), status=200):
    body = body.encode() if isinstance(body, str) else body
    handler.send_response(status)
    if content_type is not None:
        handler.send_header("Content-Type", content_type)
    for name, value in headers.items() if isinstance(headers, dict) else headers:
        handler.send_header(name, value)
    handler.send_header("Content-Length", str(len(body)))
    handler.end_headers()
    if handler.command != "HEAD":
        handler.wfile.write(body)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _answer(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        site = self.server.site
        site.received.append(Received(self.command, self.path, self.headers, self.body))
        route = site.routes.get(self.path.partition("?")[0])
        if route:
            route(self)
        else:
            respond(self, "not found", "text/plain", status=404)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = _answer  # noqa: N815

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        pass  # the proxy hangs up on what it refuses


class _Server6(_Server):
    address_family = socket.AF_INET6


class Site:
    """Each loopback address, such as 127.0.0.2, is a site of its own. With a `ca`, it is HTTPS."""

    def __init__(self, host="127.0.0.1", ca=None):
        self.routes = {}
        self.received = []
        self._server = (_Server6 if ":" in host else _Server)((host, free_port()), _Handler)
        self._server.site = self
        if ca:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            ca.issue_cert(host).configure_cert(context)
            self._server.socket = context.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
        self.host, self.port = host, self._server.server_address[1]
        name = f"[{host}]" if ":" in host else host
        self.origin = f"{'https' if ca else 'http'}://{name}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def handle(self, route, path=None):
        """`route` is given the request's BaseHTTPRequestHandler. Gives the URL."""
        path = path or f"/page{next(_numbers)}"
        self.routes[path] = route
        return self.origin + path

    def serve(self, body, content_type=HTML, *, path=None, headers=(), status=200):
        return self.handle(lambda each: respond(each, body, content_type, headers, status), path)

    def requests_to(self, path):
        return [each for each in self.received if each.target.partition("?")[0] == path]

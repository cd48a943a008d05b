"""Asks again for what a site dropped when it retired an HTTP/2 connection.

Servers retire one after so many requests, and expect a browser to ask again on a new one.
mitmproxy would answer 502 to every request that was under way.
"""

from mitmproxy.proxy import layer
from mitmproxy.proxy.layers.http import (
    RequestEndOfMessage,
    RequestHeaders,
    RequestProtocolError,
    ResponseProtocolError,
    SendHttp,
)

from maskproxy.proxy.patches.errors import QuietStream


class RetryingStream(QuietStream):
    _has_retried = False

    def handle_protocol_error(
        self, event: RequestProtocolError | ResponseProtocolError
    ) -> layer.CommandGenerator[None]:
        if not (isinstance(event, ResponseProtocolError) and self._may_retry(event)):
            yield from super().handle_protocol_error(event)
            return
        self._has_retried = True
        if (yield from self.make_server_connection()):
            for part in (
                RequestHeaders(self.stream_id, self.flow.request, end_stream=True),
                RequestEndOfMessage(self.stream_id),
            ):
                yield SendHttp(part, self.context.server)

    def _may_retry(self, error: ResponseProtocolError) -> bool:
        """Only a request that changes nothing, and that has had no answer."""
        request, server = self.flow.request, self.context.server
        if self._has_retried or server.alpn != b"h2" or self.flow.response is not None:
            return False
        is_dropped = not server.connected or "REFUSED_STREAM" in error.message
        is_sent = self.client_state == self.state_done and request.raw_content == b""
        return is_dropped and is_sent and request.method in ("GET", "HEAD")

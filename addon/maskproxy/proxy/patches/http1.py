"""HTTP/1.1 that mitmproxy gets wrong: interim responses, trailers and idle connections."""

import re

import h11
from h11._readers import ChunkedReader
from h11._receivebuffer import ReceiveBuffer
from mitmproxy.proxy import commands, events, layer
from mitmproxy.proxy.layers import http as core

_INTERIM = re.compile(rb"HTTP/1\.[01] 1(?!01)\d\d")


class Client(core.Http1Client):
    _has_answered = False

    def read_headers(self, event: events.ConnectionEvent) -> layer.CommandGenerator[None]:
        if isinstance(event, events.DataReceived):
            self._has_answered = True
        elif self._has_answered and self.stream_id and not self.buf:
            # The site closed an idle connection just as a request went out. If the browser's
            # connection closes too, it asks again, as it would without us. After a 502 it doesn't.
            yield commands.CloseConnection(self.conn)
            closed = core.ResponseProtocolError(
                self.stream_id, "", core.ErrorCode.PASSTHROUGH_CLOSE
            )
            yield core.ReceiveHttp(closed)
            return
        # mitmproxy takes a 103 for the final response, and the browser then waits for ever.
        while _INTERIM.match(self.buf._data):
            if self.buf.maybe_extract_lines() is None:
                break
        yield from super().read_headers(event)


class ReaderWithoutTrailers(ChunkedReader):
    """mitmproxy raises on a trailer, and the response never ends. Pages can't read them."""

    def __call__(self, buf: ReceiveBuffer) -> h11.Data | h11.EndOfMessage | None:
        event = super().__call__(buf)
        return h11.EndOfMessage() if isinstance(event, h11.EndOfMessage) else event

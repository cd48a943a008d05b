"""A request's body: a limit on what is held, and uploads that flow once they prove large."""

from mitmproxy.proxy import events, layer
from mitmproxy.proxy.layers import http as core
from mitmproxy.proxy.layers.http import (
    RequestData,
    RequestEndOfMessage,
    RequestHeaders,
    RequestProtocolError,
    ResponseProtocolError,
    SendHttp,
)

from maskproxy.common import limits
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.proxy.exchange import Exchange
from maskproxy.proxy.patches.connections import Wait, pace
from maskproxy.proxy.patches.http2 import RetryingStream
from maskproxy.proxy.uploads import Spool, Upload


class RequestStream(RetryingStream):
    _spool: Spool | None = None

    def backlog(self, *, from_client: bool) -> int:
        if not from_client or not self.flow.live:
            return 0
        queued = (each.data for each in self._paused_event_queue if isinstance(each, RequestData))
        return sum(map(len, queued)) + self._awaiting_window()

    def start_request_stream(self) -> layer.CommandGenerator[None]:
        pace(self.context.client, self)
        yield from super().start_request_stream()

    def state_consume_request_body(self, event: events.Event) -> layer.CommandGenerator[None]:
        exchange = self.exchange
        if exchange and isinstance(event, RequestData):
            if not exchange.refused and not self.flow.response:
                try:
                    yield from self._hold(event.data, exchange)
                except RefusedError as refused:
                    exchange.refused = refused.cause
                    self.request_body_buf.clear()
        elif exchange and self._spool and isinstance(event, RequestEndOfMessage):
            try:
                yield from self._send_spooled(self._spool, exchange)
            finally:
                self._spool.close()
        else:
            yield from super().state_consume_request_body(event)

    def state_stream_request_body(
        self, event: RequestData | RequestEndOfMessage
    ) -> layer.CommandGenerator[None]:
        exchange = self.exchange
        if exchange and exchange.upload and isinstance(event, RequestData):
            try:
                exchange.upload.check(event.data)
            except RefusedError as refused:
                yield from self._refuse_late(exchange, refused.cause)
                return
        yield from super().state_stream_request_body(event)

    def _refuse_late(self, exchange: Exchange, cause: Cause) -> layer.CommandGenerator[None]:
        yield from self.hang_up()
        if self.flow.response:  # The site has begun to answer.
            self.client_state = self.state_done
            yield from self.break_off()
        else:
            # A browser reads no response until it has sent all, so the rest is taken and dropped.
            exchange.refused, self.flow.request.stream = cause, False
            self.client_state = self.state_consume_request_body

    def handle_protocol_error(
        self, event: RequestProtocolError | ResponseProtocolError
    ) -> layer.CommandGenerator[None]:
        if self._spool:
            self._spool.close()
        yield from super().handle_protocol_error(event)

    def _hold(self, data: bytes, exchange: Exchange) -> layer.CommandGenerator[None]:
        if self._spool:
            self._spool.add(data)
            return
        yield from super().state_consume_request_body(RequestData(self.stream_id, data))
        if len(self.request_body_buf) > limits.REQUEST_BYTES:
            raise RefusedError(Cause.REQUEST_TOO_LARGE)
        if exchange.upload and len(self.request_body_buf) > exchange.upload.start_bytes:
            yield from self._stop_holding(exchange.upload)

    def _stop_holding(self, upload: Upload) -> layer.CommandGenerator[None]:
        start = bytes(self.request_body_buf)
        self.request_body_buf.clear()
        self._spool = upload.spool_for(start)
        if self._spool:
            self._spool.add(start)
            return
        self.flow.request.stream = True
        yield from self.start_request_stream()
        if self.client_state == self.state_stream_request_body:
            yield from self.state_stream_request_body(RequestData(self.stream_id, start))

    def _send_spooled(self, spool: Spool, exchange: Exchange) -> layer.CommandGenerator[None]:
        request = self.flow.request
        try:
            request.data.content = b"" if exchange.refused else spool.outline()
        except RefusedError as refused:
            exchange.refused = refused.cause
        self.client_state = self.state_done
        yield core.HttpRequestHook(self.flow)
        if (yield from self.check_killed(True)):
            return
        if self.flow.response:
            yield from self.send_response()
            return
        if not (yield from self.make_server_connection()):
            return
        outline, server = request.raw_content or b"", self.context.server
        if "transfer-encoding" not in request.headers:
            request.headers["content-length"] = str(spool.length_of(outline))
        pace(self.context.client, self)
        yield SendHttp(RequestHeaders(self.stream_id, request, end_stream=False), server)
        for piece in spool.pieces_of(outline):
            yield SendHttp(RequestData(self.stream_id, piece), server)
            yield Wait()
            errors = (RequestProtocolError, ResponseProtocolError)
            if any(isinstance(each, errors) for each in self._paused_event_queue):
                return
        yield SendHttp(RequestEndOfMessage(self.stream_id), server)

    def _awaiting_window(self) -> int:
        parent = self.context.layers[self.context.layers.index(self) - 1]
        assert isinstance(parent, core.HttpLayer)
        outermost = parent.connections.get(self.context.server)
        innermost = outermost and outermost.context.layers[-1]
        if not isinstance(innermost, core.Http2Client) or not self.context.server.connected:
            return 0
        frames = innermost.h2_conn.stream_buffers.get(
            innermost.our_stream_id.get(self.stream_id, 0)
        )
        return sum(len(frame.data) for frame in frames or ())

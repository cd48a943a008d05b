"""Hooks on a flow. mitmproxy delivers the original when one raises, so each refuses first."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from mitmproxy import http

from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.masking.vocabulary import RESERVED_PATH
from maskproxy.proxy import headers
from maskproxy.proxy.confirming import Confirming
from maskproxy.proxy.destinations import is_this_machine
from maskproxy.proxy.exchange import EXCHANGES, Exchange, reader_of, url_of
from maskproxy.proxy.fetch import fetch_declaration
from maskproxy.proxy.inferring import Inferring
from maskproxy.proxy.page_tools import CHANNEL_PATH, PageTools
from maskproxy.proxy.requests import RoundTrips, is_upload
from maskproxy.proxy.reserved import Reserved
from maskproxy.proxy.responses import Responses
from maskproxy.proxy.worker import describe
from maskproxy.proxy.workers import Workers
from maskproxy.rules.owner import OwnerRules
from maskproxy.services import Services
from maskproxy.vault.base import DEFAULT_CLIENT

logger = logging.getLogger(__name__)

_FALLBACK = headers.refusal(Cause.INTERNAL)


@contextmanager
def _refused_unless_done(exchange: Exchange) -> Iterator[None]:
    exchange.refused = Cause.INTERNAL
    try:
        yield
    except RefusedError as refused:
        exchange.refused = refused.cause
    except Exception as error:  # noqa: BLE001 - mitmproxy would log its message, page text and all
        logger.error("A hook failed: %s", describe(error))
    else:
        exchange.refused = None


class Hooks:
    name = "maskproxy-hooks"

    def __init__(self, services: Services, workers: Workers) -> None:
        self._services = services
        inferring = Inferring(services, workers)
        self._reserved = Reserved(services, workers, inferring)
        owners = OwnerRules(fetch_declaration)
        self._responses = Responses(services, inferring, owners)
        self._page_tools = PageTools(services, workers, owners)
        self._confirming = Confirming(services, owners, self._responses.codecs)
        self._round_trips = RoundTrips(services.vault, self._responses.codecs)

    async def http_connect(self, flow: http.HTTPFlow) -> None:
        if flow.response is None and await self._is_for_api(flow.request):
            self._services.audit.refusal(DEFAULT_CLIENT, url_of(flow.request), Cause.API_PORT)
            flow.response = headers.refusal(Cause.API_PORT)

    async def requestheaders(self, flow: http.HTTPFlow) -> None:
        request = flow.request
        exchange = EXCHANGES.get(flow) or Exchange(
            DEFAULT_CLIENT, url_of(request), reader_of(request)
        )
        EXCHANGES[flow] = exchange
        with _refused_unless_done(exchange):
            if await self._is_for_api(request):
                raise RefusedError(Cause.API_PORT)
            if request.port == self._services.api_port:  # in case its name resolves anew
                request.headers[headers.VIA] = "1"
            if "service-worker" in request.headers or (
                request.headers.get("sec-fetch-dest") == "serviceworker"
            ):
                raise RefusedError(Cause.SERVICE_WORKER)
            headers.prepare_request(request, exchange.reader)
            exchange.echoes = self._responses.echoes_due.pop((exchange.client, exchange.url), ())
            is_ours = request.path.startswith(RESERVED_PATH)
            if flow.response is None and not is_ours and is_upload(request):
                await self._page_tools.check_outgoing(request, exchange)
                may_hold = self._confirming.may_hold
                request.stream = exchange.is_internal or not await may_hold(request, exchange)

    async def request(self, flow: http.HTTPFlow) -> None:
        exchange = EXCHANGES.get(flow)
        if exchange is None:
            flow.response = flow.response or headers.refusal(Cause.INTERNAL)
            return
        if flow.response is not None:  # such as proxyauth's 407
            exchange.answered = True
            return
        if not exchange.refused and not exchange.is_internal and not flow.request.stream:
            with _refused_unless_done(exchange):
                if flow.request.path == CHANNEL_PATH:
                    flow.response = self._page_tools.accept(flow, exchange)
                elif flow.request.path.startswith(RESERVED_PATH):
                    flow.response = await self._reserved.answer(flow.request, exchange)
                else:
                    await self._page_tools.check_outgoing(flow.request, exchange)
                    await self._round_trips.restore(flow.request, exchange)
                    await self._confirming.hold(flow.request, exchange)
        if exchange.refused:
            flow.response = self._refusal(exchange)
        exchange.answered = flow.response is not None

    async def responseheaders(self, flow: http.HTTPFlow) -> None:
        exchange = EXCHANGES.get(flow)
        if exchange is None or exchange.answered or exchange.is_internal or not flow.response:
            return
        flow.response.stream = False
        with _refused_unless_done(exchange):
            await self._responses.begin(flow.request, flow.response, exchange)

    async def response(self, flow: http.HTTPFlow) -> None:
        exchange, original = EXCHANGES.get(flow), flow.response
        if exchange is None or original is None:
            flow.response = headers.refusal(Cause.INTERNAL)
            return
        if exchange.answered or exchange.is_internal or original.stream:
            return
        flow.response = _FALLBACK.copy()
        if not exchange.refused:
            with _refused_unless_done(exchange):
                flow.response = await self._responses.finish(flow.request, original, exchange)
        if exchange.refused:
            flow.response, flow.websocket = self._refusal(exchange), None

    async def websocket_message(self, flow: http.HTTPFlow) -> None:
        assert flow.websocket is not None
        message = flow.websocket.messages[-1]
        del flow.websocket.messages[:-1]  # mitmproxy would keep them all
        was_dropped, message.dropped = message.dropped, True
        exchange = EXCHANGES[flow]
        # Both directions share the exchange, so each message gets a verdict of its own.
        verdict = Exchange(exchange.client, exchange.url, exchange.reader)
        with _refused_unless_done(verdict):
            if message.from_client:
                message.content = await self._round_trips.restore_message(
                    message.content, exchange, is_text=message.is_text
                )
            else:
                message.content = await self._responses.live.mask(message, exchange)
            message.dropped = was_dropped
        if verdict.refused:
            self._services.audit.refusal(exchange.client, exchange.url, verdict.refused)
            logger.warning(
                "%s: dropped a WebSocket message: %s", exchange.origin, verdict.refused.code
            )

    async def _is_for_api(self, request: http.Request) -> bool:
        return request.port == self._services.api_port and await is_this_machine(request.host)

    def _refusal(self, exchange: Exchange) -> http.Response:
        cause = exchange.refused or Cause.INTERNAL
        logger.warning("%s: refused: %s", exchange.origin, cause.code)
        self._services.audit.refusal(exchange.client, exchange.url, cause)
        return headers.refusal(cause)

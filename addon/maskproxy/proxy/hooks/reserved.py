"""`/.maskproxy/` on every origin. The proxy answers it, and tells a page only its site's text."""

from mitmproxy import http

from maskproxy.common import limits
from maskproxy.masking.addresses.references import is_plain_reference
from maskproxy.masking.injection.bundle import GUARD_PATH, TOOLS_PATH
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.masking.region import LINK_KINDS, Kind
from maskproxy.masking.vocabulary import LINK_PATH, RESERVED_PATH
from maskproxy.proxy.exchange import Exchange
from maskproxy.proxy.hooks.addresses import Aliasing
from maskproxy.proxy.hooks.copies import GuardQuestions
from maskproxy.proxy.hooks.deposits import Deposits
from maskproxy.proxy.hooks.guard_file import guard_response
from maskproxy.proxy.hooks.inferring import Inferring
from maskproxy.proxy.hooks.stopped_links import stopped_link
from maskproxy.services import Services
from maskproxy.storage.vault.reading import find
from maskproxy.workers.pool import Workers


class Reserved:
    def __init__(self, services: Services, workers: Workers, inferring: Inferring) -> None:
        self._inferring = inferring
        self._aliasing = Aliasing(services)
        self._questions = GuardQuestions(services, workers)
        self._services = services
        self._vault = services.vault
        self._deposits = Deposits(services, workers)

    async def answer(self, request: http.Request, exchange: Exchange) -> http.Response:
        path = request.path.partition("?")[0]
        if len(request.raw_content or b"") > limits.DEPOSIT_BYTES:
            raise RefusedError(Cause.REQUEST_TOO_LARGE)
        if path == RESERVED_PATH + "deposit" and request.method == "POST":
            referer = request.headers.get("referer", "")
            await self._deposits.take(request.raw_content or b"", exchange, referer)
            return http.Response.make(204)
        if path == RESERVED_PATH + "pasted" and request.method == "POST":
            return await self._deposits.pasted(request.raw_content or b"", exchange)
        if path == RESERVED_PATH + "judge" and request.method == "POST":
            return await self._inferring.answer_guard(exchange, request.raw_content or b"")
        if path in (GUARD_PATH, TOOLS_PATH):
            return guard_response(request)
        if path == RESERVED_PATH + "ping":  # `maskproxy browser` tests that its browser comes here.
            return http.Response.make(204)
        if path in (RESERVED_PATH + "copies", RESERVED_PATH + "notes") and request.method == "POST":
            name = path.removeprefix(RESERVED_PATH)
            return await self._questions.answer(name, request.raw_content or b"", exchange)
        if path.startswith(LINK_PATH):
            return await self._follow(path.removeprefix(LINK_PATH), request, exchange)
        raise RefusedError(Cause.NOT_FOUND)

    async def _follow(
        self, link_id: str, request: http.Request, exchange: Exchange
    ) -> http.Response:
        link = await find(self._vault, exchange.client, link_id)
        if link is None or link.kind not in LINK_KINDS:
            raise RefusedError(Cause.NOT_FOUND)
        address = link.detail.reveal()
        if link.kind is not Kind.SITE_LINK:
            if not is_plain_reference(address, link.origin):
                return await stopped_link(self._services, request, exchange, link)
            await self._aliasing.note_reference(address, exchange)
        location = await self._aliasing.shown_link(address, exchange)
        # A script may post to a link that the site made, but a reference is only ever opened.
        status = 307 if link.kind is Kind.SITE_LINK else 303
        return http.Response.make(status, b"", {"location": location, "cache-control": "no-store"})

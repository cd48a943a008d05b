"""Aliases on the wire: undone in each request, and put in each redirect that the agent will see."""

import asyncio
import re
from collections.abc import Iterable
from urllib.parse import quote

from mitmproxy import http

from maskproxy.common import limits
from maskproxy.masking.addresses import hiding, undoing
from maskproxy.masking.addresses.aliases import Aliases, piece_for
from maskproxy.masking.addresses.hiding import Addresses, Allowance, View
from maskproxy.masking.copies.index import Repeats
from maskproxy.masking.html.links import add_link, address_of, is_on_site, resolved
from maskproxy.masking.injection.addresses import unscrambled
from maskproxy.masking.job import Reader
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.masking.region import Regions
from maskproxy.masking.vocabulary import RESERVED_PATH
from maskproxy.proxy.exchange import Exchange, url_of
from maskproxy.proxy.hooks.carryover import Carryover
from maskproxy.services import Services
from maskproxy.storage.masked_texts import MaskedTexts

_IN_ADDRESS = "%/:?#[]@!$&'()*+,;=~"


class Aliasing:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._texts = MaskedTexts(services.store)
        self._carryover = Carryover(services.store)

    async def undo_in_head(self, request: http.Request, exchange: Exchange) -> None:
        """Call it before anything reads the address: rules are written for the real one."""
        exchange.shown_url = exchange.url
        if request.path.startswith(RESERVED_PATH):
            return  # the site won't see it, and its Referer goes to the audit log
        is_opened, secret_of = exchange.reader is Reader.NAVIGATION, self._services.secret_of
        path = unscrambled(request.data.path, exchange.origin, secret_of, is_opened=is_opened)
        if path != request.data.path:
            request.data.path = path
            exchange.url = url_of(request)
        if ids := undoing.alias_ids(request.data.path):
            pieces = await self.pieces(ids, exchange)
            if len(pieces) < len(ids):
                raise RefusedError(Cause.ALIAS_EXPIRED)
            codec = await self._carryover.codec_of(exchange.origin)
            request.data.path = undoing.in_address(request.data.path, pieces, codec)
            exchange.url = url_of(request)
        fields = request.headers.fields
        if ids := undoing.alias_ids(b" ".join(value for _, value in fields)):
            pieces = await self.pieces(ids, exchange)
            undone = ((name, undoing.in_address(value, pieces)) for name, value in fields)
            request.headers.fields = tuple(undone)

    async def undo_in_body(self, request: http.Request, exchange: Exchange) -> None:
        body = request.raw_content or b""
        if "content-encoding" not in request.headers and (ids := undoing.alias_ids(body)):
            media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
            request.content = undoing.in_body(body, await self.pieces(ids, exchange), media_type)

    async def undo_in_message(self, message: bytes, exchange: Exchange) -> bytes:
        """For a WebSocket's text."""
        pieces = await self.pieces(undoing.alias_ids(message), exchange)
        return undoing.in_body(message, pieces, "text/plain") if pieces else message

    async def pieces(self, ids: Iterable[str], exchange: Exchange) -> dict[str, str]:
        """By id, for those aliases that the exchange's site may have undone."""
        ids = list(ids)
        if len(ids) > limits.PLACEHOLDERS_PER_REQUEST:
            raise RefusedError(Cause.REQUEST_TOO_LARGE)
        services = self._services
        found = await asyncio.gather(*(services.vault.get(exchange.client, each) for each in ids))
        return {
            alias.id: piece
            for alias in filter(None, found)
            for secret in filter(None, (services.secret, services.previous_secret))
            if (piece := piece_for(alias, secret, exchange.url)) is not None
        }

    async def hide_location(self, response: http.Response, exchange: Exchange) -> None:
        """A page's own fetch follows a redirect unseen, and the guard sees what it does next."""
        if exchange.reader not in (Reader.NAVIGATION, Reader.PLAIN):
            return
        location = response.headers["location"]
        if await self._carryover.take_reference(exchange.client, exchange.url):
            target = resolved(exchange.url, location)
            if not is_on_site(target, exchange.origin):
                response.headers["location"] = await self._stopped(location, exchange)
                return
            await self.note_reference(target, exchange)
        if not re.match(r"(?i)\s*(?!https?:)[a-z][a-z0-9+.-]*:", location):
            response.headers["location"] = await self._shown(
                location, exchange, hiding.REDIRECT, "redirect"
            )

    async def note_reference(self, address: str, exchange: Exchange) -> None:
        requested = quote(address.partition("#")[0], _IN_ADDRESS, errors="replace")
        await self._carryover.note_reference(exchange.client, requested)

    async def shown_link(self, address: str, exchange: Exchange, *, by_author: bool = False) -> str:
        """Where an opaque address redirects to."""
        allowance = hiding.BY_AUTHOR if by_author else hiding.AMONG_REGIONS
        shown = await self._shown(address, exchange, allowance)
        return quote(shown, _IN_ADDRESS, errors="replace")

    async def _stopped(self, location: str, exchange: Exchange) -> str:
        regions = Regions.served(self._services.secret, exchange.origin)
        link = add_link(regions, exchange.url, location, "", by_template=False)
        await self._services.vault.put(exchange.client, [link])
        return address_of(link)

    async def _shown(
        self, address: str, exchange: Exchange, allowance: Allowance, use: str = ""
    ) -> str:
        earlier = await self._texts.of(exchange.client, exchange.origin)
        repeats = Repeats((value.reveal() for value in exchange.sent_values), earlier)
        aliases = Aliases(self._services.secret, exchange.origin)
        view = View(exchange.safe_url, exchange.url)
        shown = Addresses(aliases, repeats, allowance, view).shown(address, use)
        await self._services.vault.put(exchange.client, aliases.all())
        return shown

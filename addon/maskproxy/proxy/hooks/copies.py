"""The guard's blocking requests about copies and addresses."""

import base64
import json
from collections.abc import Mapping

from mitmproxy import http

from maskproxy.masking.addresses.undoing import alias_ids
from maskproxy.masking.copies import live, notes
from maskproxy.masking.injection.deposits import guard_key, unscramble
from maskproxy.masking.injection.scramble import scramble
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.proxy.exchange import Exchange
from maskproxy.proxy.hooks.addresses import Aliasing
from maskproxy.rules.plan import Source
from maskproxy.services import Services
from maskproxy.storage.masked_texts import MaskedTexts
from maskproxy.workers.pool import Workers


class GuardQuestions:
    def __init__(self, services: Services, workers: Workers) -> None:
        self._services = services
        self._workers = workers
        self._aliasing = Aliasing(services)
        self._texts = MaskedTexts(services.store)

    async def answer(self, name: str, body: bytes, exchange: Exchange) -> http.Response:
        secret = self._services.secret_of(exchange.origin, body)
        reply: Mapping[str, object]
        if name == "copies":
            reply = await self._verdicts(body, secret, exchange)
        else:
            asked = unscramble(body, secret, exchange.origin)
            reply = await self._recalled(asked, exchange)
        key = guard_key(secret, exchange.origin)
        packed = base64.b64encode(scramble(json.dumps(reply).encode(), key))
        # A sandboxed page has an origin of its own. Without the key it gets no answer at all.
        return http.Response.make(200, packed, {"access-control-allow-origin": "*"})

    async def _verdicts(self, body: bytes, secret: bytes, exchange: Exchange) -> dict[str, object]:
        # Even a small question goes to a worker, which has the word lists loaded.
        found = await self._workers.run(live.answer, (secret, exchange.origin), body)
        await self._services.vault.put(exchange.client, found.aliases)
        return {"verdicts": found.verdicts, "values": found.values, "notes": [found.notes]}

    async def _recalled(self, asked: object, exchange: Exchange) -> Mapping[str, object]:
        match asked:
            case {"notes": str(notes_id), "source": str(source)} if source in Source:
                own = await self._stored(notes_id, exchange)
                if Source(source).is_judged:
                    return {"notes": [own]}
                earlier = await self._texts.of(exchange.client, exchange.origin)
                return {"notes": [own, *notes.of_earlier(earlier)]}
            case {"markups": str(notes_id)}:
                return await self._stored(notes_id, exchange)
            case {"aliases": str(text)}:
                ids = alias_ids(text.encode("utf-8", "replace"))
                pieces = await self._aliasing.pieces(ids, exchange)
                return {"notes": [{"aliases": [[f"masked-{key}", pieces[key]] for key in pieces]}]}
            case {"masked": str(texts)}:
                await self._texts.remember(exchange.client, exchange.origin, texts.split("\0"))
                return {}
        raise RefusedError(Cause.BAD_DEPOSIT)

    async def _stored(self, notes_id: str, exchange: Exchange) -> notes.Notes:
        region = await self._services.vault.get(exchange.client, notes_id)
        found = region and notes.read(region, self._services.secret, exchange.origin)
        if not found:
            raise RefusedError(Cause.NOT_FOUND)
        return found

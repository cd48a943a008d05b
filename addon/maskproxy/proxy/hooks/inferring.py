"""Has pages masked, and gathers what the judge needs where nobody declared them."""

import base64
import json
from dataclasses import replace
from functools import lru_cache

from cachetools import LRUCache
from mitmproxy import http

from maskproxy.common import limits
from maskproxy.common.sites import origin_of
from maskproxy.masking.inference import live
from maskproxy.masking.inference.site_code import own_scripts
from maskproxy.masking.inference.structure.outline import Outline
from maskproxy.masking.injection.deposits import guard_key
from maskproxy.masking.injection.scramble import scramble
from maskproxy.masking.job import Format, Job, Masked, Reader, Scripts
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.proxy.exchange import Exchange
from maskproxy.proxy.hooks.live_verdicts import LiveVerdicts
from maskproxy.proxy.hooks.site_scripts import SiteScripts
from maskproxy.quarantine.boundary_judge import ModelJudge
from maskproxy.rules.owner import OwnerRules
from maskproxy.rules.plan import Unlabelled
from maskproxy.services import Services
from maskproxy.storage.typed_texts import TypedTexts
from maskproxy.workers import jobs
from maskproxy.workers.pool import Workers

# A page lists the same scripts with each of its questions.
_own_scripts = lru_cache(maxsize=16)(own_scripts)


class Inferring:
    def __init__(self, services: Services, workers: Workers, owners: OwnerRules) -> None:
        self._services = services
        self._workers = workers
        self._owners = owners
        self._scripts = SiteScripts(workers)
        self._live = LiveVerdicts(workers)
        self._typed = TypedTexts(services.store)
        self._model = ModelJudge(services.model.complete) if services.settings.model else None
        # An origin's next page mostly has the same scripts, and then needs only one pass.
        self._last_scripts: LRUCache[str, tuple[str, ...]] = LRUCache(limits.REMEMBERED_ORIGINS)

    async def mask(self, job: Job, body: bytes, codings: tuple[str, ...] = ()) -> Masked:
        self._services.pages.keep_served(job, body, codings)
        is_markup = job.format in (Format.HTML, Format.XML, Format.UNKNOWN)
        if job.plan.covered_by or job.plan.unlabelled is not Unlabelled.INFER or not is_markup:
            return await self._workers.run(jobs.mask, job, body, codings)
        job = replace(
            job,
            typed=await self._typed.on(job.client, job.url),
            asks_model=self._model is not None and job.reader is not Reader.PAGE,
        )
        if job.reader is Reader.NAVIGATION:
            last = self._scripts.at_hand(self._last_scripts.get(job.origin, ()))
            job = replace(job, site_code=last)
        while True:
            match await self._workers.run(jobs.mask_or_ask, job, body, codings):
                case Scripts(addresses):
                    self._last_scripts[job.origin] = addresses
                    code = await self._scripts.code_of(addresses)
                    job = replace(job, site_code=replace(code, addresses=addresses))
                case Outline() as page:
                    assert self._model
                    masks = await self._model.judge(job.origin, page)
                    return await self._workers.run(jobs.mask_as_judged, (job, masks), body, codings)
                case Masked() as masked:
                    return masked

    async def answer_guard(self, exchange: Exchange, body: bytes) -> http.Response:
        """The verdicts on what a page's scripts have drawn."""
        key = guard_key(self._services.secret_of(exchange.origin, body), exchange.origin)
        head, _, nodes = scramble(body, key).partition(b",\n")
        asking = live.read_asking(head[1:])
        if origin_of(asking.url) != exchange.origin:
            raise RefusedError(Cause.BAD_DEPOSIT)
        owner = await self._owners.get(exchange.origin)
        plan = self._services.rules[exchange.client].plan(asking.url, owner)
        job = Job(
            asking.url,
            Format.HTML,
            plan,
            b"",
            foreign_frame=asking.is_foreign,
            client=exchange.client,
        )
        scripts: tuple[str, ...] = ()
        if not asking.is_foreign and not plan.unlabelled.is_closed:
            job = replace(
                job, typed=await self._typed.on(exchange.client, asking.url, asking.typed)
            )
            scripts = _own_scripts(tuple(asking.scripts), asking.url)
        answer = b""
        if nodes != b"[]]":
            self._services.pages.keep_drawn(exchange.client, asking, nodes[:-1])
            answer = await self._verdicts(job, asking, nodes[:-1], scripts)
        # A sandboxed page has an origin of its own. Without the key it can't read the answer.
        fields = {"access-control-allow-origin": "*"}
        return http.Response.make(200, base64.b64encode(scramble(answer, key)), fields)

    async def _verdicts(
        self, job: Job, asking: live.Asking, nodes: bytes, scripts: tuple[str, ...]
    ) -> bytes:
        """The site's scripts only give more reasons to show a text, so the page waits for those
        that are still unread only if something would be masked without them."""
        self._scripts.start_reading(scripts)
        code = self._scripts.at_hand(scripts)
        job = replace(job, site_code=code)
        answer = await self._live.on(job, asking, nodes)
        if code.addresses == scripts or not any(json.loads(answer).values()):
            return answer
        job = replace(job, site_code=await self._scripts.code_of(scripts))
        return await self._live.on(job, asking, nodes)

"""Has what a page's scripts draw judged, and remembers the answers.

An application draws its frame the same way each time that it loads, and waits for a verdict at
each step. An answer is used again only if all that the judge was given is the same.
"""

import hashlib
import pickle
from typing import NamedTuple

from cachetools import LRUCache

from maskproxy.masking.inference.live import Asking
from maskproxy.masking.job import Job
from maskproxy.rules.plan import Plan
from maskproxy.workers import jobs
from maskproxy.workers.pool import Workers

_REMEMBERED_BYTES = 4 * 1024 * 1024
_BYTES_BESIDE_AN_ANSWER = 1024


class _Answer(NamedTuple):
    # Plans are quick to compare, and slow to hash.
    plan: Plan
    verdicts: bytes


class LiveVerdicts:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._known: LRUCache[bytes, _Answer] = LRUCache(
            _REMEMBERED_BYTES, getsizeof=lambda each: len(each.verdicts) + _BYTES_BESIDE_AN_ANSWER
        )

    async def on(self, job: Job, asking: Asking, nodes: bytes) -> bytes:
        key = _digest_of(job, asking, nodes)
        if (known := self._known.get(key)) and known.plan == job.plan:
            return known.verdicts
        verdicts = await self._workers.run(jobs.judge_live, (job, asking), nodes)
        if len(verdicts) < _REMEMBERED_BYTES // 16:
            self._known[key] = _Answer(job.plan, verdicts)
        return verdicts


def _digest_of(job: Job, asking: Asking, nodes: bytes) -> bytes:
    """The client is part of it, or one could tell by the time taken what another had seen."""
    # The job has what these two lead to.
    page = asking.model_dump_json(exclude={"scripts", "typed"})
    code = job.site_code.digests if job.site_code else b""
    return hashlib.sha256(pickle.dumps((job.client, page, sorted(job.typed), code, nodes))).digest()

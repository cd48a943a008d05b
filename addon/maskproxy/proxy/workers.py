"""Worker processes that can be killed, so that no page can stall or exhaust the proxy."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool

from pebble import ProcessExpired, ProcessPool
from prometheus_client import Gauge

from maskproxy import limits
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.proxy import jobs, worker

logger = logging.getLogger(__name__)

# When no job has ended for this long, slow pages hold every worker.
_PATIENCE_SECONDS = 0.05
_SPARE_SECONDS = 30.0


class Workers:
    """One worker for each core, and spare ones while slow pages hold them all.

    Each is a pool of one process, so that losing it disturbs no other job.
    """

    def __init__(self) -> None:
        self._context = multiprocessing.get_context("forkserver")
        # A worker imports the main script again, which under mitmdump is much of mitmproxy.
        main = [name for name in ("mitmproxy.tools.main",) if name in sys.modules]
        self._context.set_forkserver_preload([jobs.__name__, worker.__name__, "pebble", *main])
        self._usual = min(os.cpu_count() or 1, limits.WORKERS // 2)
        self._pools: set[ProcessPool] = set()
        self._idle: list[ProcessPool] = []
        self._waiting: deque[asyncio.Future[ProcessPool | None]] = deque()
        self._progressed_at = self._grew_at = 0.0

    async def run[Argument, Result](
        self,
        function: Callable[[Argument, bytes], Result],
        argument: Argument,
        body: bytes,
        codings: Sequence[str] = (),
    ) -> Result:
        """Call `function(argument, decoded body)`. Every failure is a RefusedError."""
        pool = await self._take() or await self._start()
        reusable = False
        try:
            call = (function, argument, body, codings)
            job = pool.schedule(worker.run, call, timeout=limits.WORKER_WALL_SECONDS)
            result: Result = await asyncio.wrap_future(job)
            reusable = True
        except RefusedError as refused:
            reusable = refused.cause is not Cause.TOO_COMPLEX
            raise
        except (TimeoutError, ProcessExpired) as error:
            timed_out = isinstance(error, TimeoutError) or error.exitcode == -signal.SIGPROF
            raise RefusedError(Cause.TOO_SLOW if timed_out else Cause.TOO_COMPLEX) from None
        except (worker.WorkerError, BrokenProcessPool, RuntimeError) as error:
            logger.error("A worker failed: %s", error)
            raise RefusedError(Cause.INTERNAL) from None
        finally:
            self._give_back(pool, reusable=reusable)
        return result

    def measure(self, running: Gauge, waiting: Gauge) -> None:
        running.set_function(lambda: len(self._pools))
        waiting.set_function(lambda: len(self._waiting))

    async def close(self) -> None:
        pools, self._pools, self._idle = self._pools, set(), []
        await asyncio.gather(*(asyncio.to_thread(_stop, pool) for pool in pools))

    async def _take(self) -> ProcessPool | None:
        """An idle worker, or None for leave to start one."""
        if self._idle:
            return self._idle.pop()
        if len(self._pools) < self._usual:
            return None
        if len(self._waiting) >= limits.WAITING_FOR_WORKERS:
            raise RefusedError(Cause.OVERLOADED)
        turn: asyncio.Future[ProcessPool | None] = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        try:
            while not (await asyncio.wait([turn], timeout=_PATIENCE_SECONDS))[0]:
                stalled = time.monotonic() - self._progressed_at >= _PATIENCE_SECONDS
                if stalled and len(self._pools) < limits.WORKERS:
                    self._grew_at = time.monotonic()
                    return None
        finally:
            if not turn.done():
                self._waiting.remove(turn)
        return turn.result()

    async def _start(self) -> ProcessPool:
        pool = ProcessPool(1, initializer=worker.start, context=self._context)
        self._pools.add(pool)
        try:
            # Asking starts the process, which would hold up the event loop.
            await asyncio.to_thread(lambda: pool.active)
        except (BrokenProcessPool, OSError):
            self._give_back(pool, reusable=False)
            raise RefusedError(Cause.OVERLOADED) from None
        return pool

    def _give_back(self, pool: ProcessPool, *, reusable: bool) -> None:
        self._progressed_at = time.monotonic()
        is_spare = len(self._pools) > self._usual
        if not reusable or (is_spare and self._progressed_at - self._grew_at > _SPARE_SECONDS):
            self._pools.discard(pool)
            asyncio.get_running_loop().run_in_executor(None, _stop, pool)
            if self._waiting and not is_spare:
                self._waiting.popleft().set_result(None)
        elif self._waiting:
            self._waiting.popleft().set_result(pool)
        else:
            self._idle.append(pool)


def _stop(pool: ProcessPool) -> None:
    pool.stop()
    pool.join()

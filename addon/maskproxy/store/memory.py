"""A store in this process."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable

from cachetools import TLRUCache

type _Record = tuple[bytes, float]  # the value, and when it expires


class MemoryStore:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._records: TLRUCache[tuple[str, str], _Record] = TLRUCache(
            float("inf"), lambda _key, record, _now: record[1], clock
        )
        self._keys: dict[str, dict[str, None]] = {}
        self._watchers: dict[str, set[asyncio.Event]] = {}

    async def put(self, table: str, key: str, value: bytes, seconds: float) -> None:
        self._expire()
        self._records[table, key] = value, self._clock() + seconds
        self._keys.setdefault(table, {})[key] = None
        self._changed(table)

    async def add(self, table: str, key: str, value: bytes, seconds: float) -> bool:
        if (table, key) in self._records:
            return False
        await self.put(table, key, value, seconds)
        return True

    async def get(self, table: str, key: str) -> bytes | None:
        record = self._records.get((table, key))
        return record[0] if record else None

    async def delete(self, table: str, key: str) -> bool:
        if self._records.pop((table, key), None) is None:
            return False
        self._forget(table, key)
        self._changed(table)
        return True

    async def all(self, table: str) -> dict[str, bytes]:
        self._expire()
        found = {key: self._records.get((table, key)) for key in self._keys.get(table, ())}
        return {key: record[0] for key, record in found.items() if record}

    @contextlib.asynccontextmanager
    async def watch(self, table: str) -> AsyncIterator[asyncio.Event]:
        changed = asyncio.Event()
        self._watchers.setdefault(table, set()).add(changed)
        try:
            yield changed
        finally:
            self._watchers[table].discard(changed)
            if not self._watchers[table]:
                del self._watchers[table]

    def _expire(self) -> None:
        for (table, key), _ in self._records.expire():
            self._forget(table, key)

    def _forget(self, table: str, key: str) -> None:
        keys = self._keys.get(table, {})
        keys.pop(key, None)
        if not keys:
            self._keys.pop(table, None)

    def _changed(self, table: str) -> None:
        for changed in self._watchers.get(table, ()):
            changed.set()

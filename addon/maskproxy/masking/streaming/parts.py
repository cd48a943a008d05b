"""Keeps a page as it arrives, and takes each new part out of the masked page so far."""

import secrets
from collections.abc import Mapping
from dataclasses import replace

from maskproxy.common import limits
from maskproxy.masking.injection.scramble import pack_settings
from maskproxy.masking.job import Masked
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.masking.streaming.numbering import REFERENCES, Numbering


class Parts:
    def __init__(self, guard_key: bytes) -> None:
        # Unguessable, so that no author can write a seam.
        self.seam = f"maskproxy-{secrets.token_hex(12)}"
        self.size = 0
        self._key = guard_key
        # What has been sent, with its seams, as the site wrote it.
        self._sent = b""
        self._unsent = bytearray()
        self._count = 0
        self._region_ids: set[str] = set()
        self._told: dict[str, set[str]] = {}
        self._numbering = Numbering({})

    @property
    def has_begun(self) -> bool:
        return self._count > 0

    @property
    def sent_bytes(self) -> int:
        """Where in `source()` the unsent bytes start."""
        return len(self._sent)

    def add(self, data: bytes) -> None:
        self.size += len(data)
        if self.size > limits.BODY_BYTES:
            raise RefusedError(Cause.TOO_LARGE)
        self._unsent += data

    def source(self, cut: int | None = None) -> bytes:
        """The page so far. With a `cut`, it ends there in a new seam."""
        if cut is None:
            return self._sent + self._unsent
        return self._sent + self._unsent[: cut - len(self._sent)] + self._mark(self._count + 1)

    def take(self, masked: Masked, cut: int | None = None) -> Masked | None:
        """What is new in the masked `source(cut)`. None if masking has swallowed the new seam."""
        body, start = masked.body, 0
        if self.has_begun:
            start = body.find(last := self._mark(self._count))
            if start < 0:
                raise RefusedError(Cause.REARRANGED)
            start += len(last)
        end = len(body) if cut is None else body.find(self._mark(self._count + 1), start)
        if end < 0:
            return None
        part, settings = body[start:end], masked.settings or {}
        news = self._news(settings)
        if self.has_begun:
            part, numbered = self._numbering.carry_on(part, settings)
            part = self._for_guard(news | numbered) + part
        else:
            self._numbering = Numbering(settings)
        regions = [region for region in masked.regions if region.id not in self._region_ids]
        self._region_ids.update(region.id for region in regions)
        if cut is not None:
            self._sent, self._unsent = self.source(cut), self._unsent[cut - len(self._sent) :]
            self._count += 1
        return replace(masked, body=part, regions=regions)

    def _mark(self, number: int) -> bytes:
        """It has no space, since a judged page loses the comments that read as words."""
        return b"<!--%s#%d-->" % (self.seam.encode(), number)

    def _news(self, settings: Mapping[str, object]) -> dict[str, list[object]]:
        """For each list in the guard's settings, the items that it hasn't had."""
        news = {}
        for name, value in settings.items():
            if isinstance(value, list | tuple) and name not in REFERENCES:
                told, items = (
                    self._told.setdefault(name, set()),
                    {repr(each): each for each in value},
                )
                news[name] = [each for key, each in items.items() if key not in told]
                told.update(items)
        return news

    def _for_guard(self, news: Mapping[str, list[object]]) -> bytes:
        """As injected_js/parts.js reads it. A comment needs no leave from the page's CSP."""
        if not any(news.values()):
            return b""
        return f"<!--{self.seam}{pack_settings(news, self._key)}-->".encode()

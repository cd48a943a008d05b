"""Regions, their ids and their placeholders."""

import hashlib
import hmac
import re
from codecs import utf_16_le_encode
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from maskproxy.common.sites import site_of
from maskproxy.common.untrusted import Untrusted
from maskproxy.masking.plain_text import text_in, tidied

PLACEHOLDER = re.compile(r"\[masked (?P<label>[a-z0-9-]{1,32}) (?P<id>[0-9a-f]{12})\]")
_ID_KEY_BYTES = 16
_NO_DETAIL = Untrusted("")


class Kind(StrEnum):
    """What a region holds, which decides what may be done with it."""

    MARKUP = "markup"
    TEXT = "text"
    # Text from a form field or from JSON, kept to the last space because the page sends it back.
    VALUE = "value"
    # A link that the site's template made. Its opaque address redirects to `detail`.
    SITE_LINK = "site-link"
    # A link that an author typed. Its opaque address is a stop page.
    AUTHOR_LINK = "author-link"
    # An author's link that answered a `link` question.
    CHOSEN_LINK = "chosen-link"
    # Text of the site's that only looks like a placeholder, and so may be sent back to it.
    LOOK_ALIKE = "look-alike"


PLAIN_KINDS = (Kind.TEXT, Kind.VALUE)
LINK_KINDS = (Kind.SITE_LINK, Kind.AUTHOR_LINK, Kind.CHOSEN_LINK)


@dataclass(frozen=True, slots=True)
class Region:
    id: str
    label: str
    origin: str
    kind: Kind
    content: Untrusted
    # A link's address, the field that a value was first seen in, or a derived text's lineage.
    detail: Untrusted

    @property
    def placeholder(self) -> str:
        return f"[masked {self.label} {self.id}]"

    def __reduce__(self) -> tuple[object, ...]:
        """Several times quicker than a dataclass's own way across to the proxy."""
        texts = self.content.reveal(), self.detail.reveal()
        return _region, (self.id, self.label, self.origin, self.kind, *texts)


def _region(id_: str, label: str, origin: str, kind: Kind, content: str, detail: str) -> Region:
    return Region(
        id_, label, origin, kind, Untrusted(content), Untrusted(detail) if detail else _NO_DETAIL
    )


def derive_key(secret: bytes, *purpose: str) -> bytes:
    return hmac.digest(secret, "\0".join(purpose).encode(), "sha256")


def id_key(secret: bytes, origin: str) -> bytes:
    """One for a whole site, and for both layers, so that a text has one id there."""
    return derive_key(secret, "regions", site_of(origin))[:_ID_KEY_BYTES]


class Regions:
    """Names and collects the regions of one response.

    An id is a keyed hash of the content, so it is the same on every reload and replica, and an
    author can neither choose nor guess it. A page holds its site's key, but other content has
    another id, so it can't replace a region. injected_js/guard/regions.js computes the same hash.
    """

    def __init__(self, key: bytes, origin: str) -> None:
        self.origin = origin
        self._key = key
        # By id and label: one text may be an author in one place and an option in another.
        self._found: dict[tuple[str, str], Region] = {}

    @classmethod
    def served(cls, secret: bytes, origin: str) -> Self:
        return cls(id_key(secret, origin), origin)

    def add(self, kind: Kind, label: str, content: str, detail: str = "") -> Region:
        if kind is Kind.TEXT:
            content = tidied(content)
        elif kind is Kind.MARKUP and (text := text_in(content)):
            kind, content = Kind.TEXT, text
        region = self.add_exactly(kind, label, content, detail)
        self.note_look_alikes(content)
        return region

    def note_look_alikes(self, content: str) -> None:
        """A placeholder with an unknown id is refused as expired, unless it was noted here."""
        for found in PLACEHOLDER.finditer(content) if "[masked " in content else ():
            if (found["id"], found["label"]) not in self._found:
                self.add_exactly(Kind.LOOK_ALIKE, "look-alike", found["id"])

    def add_exactly(self, kind: Kind, label: str, content: str, detail: str = "") -> Region:
        region_id = self.id_of(kind, content, detail)
        if (region := self._found.get((region_id, label))) is None:
            region = _region(region_id, label, self.origin, kind, content, detail)
            self._found[region_id, label] = region
        return region

    def id_of(self, kind: Kind, content: str, detail: str = "") -> str:
        message = f"text\0\0{content}" if kind in PLAIN_KINDS else f"{kind}\0{detail}\0{content}"
        data = self._key + utf_16_le_encode(message, "surrogatepass")[0]
        return hashlib.blake2s(data, digest_size=6).hexdigest()

    def ids_of_texts(self, texts: Iterable[str]) -> list[str]:
        """As `id_of` gives them, in half the time."""
        start = hashlib.blake2s(self._key + utf_16_le_encode("text\0\0")[0], digest_size=6)
        ids = []
        for text in texts:
            digest = start.copy()
            digest.update(utf_16_le_encode(text, "surrogatepass")[0])
            ids.append(digest.hexdigest())
        return ids

    def all(self) -> list[Region]:
        return list(self._found.values())

    def __len__(self) -> int:
        return len(self._found)

"""Cuts an address into pieces, and reads what each says. Nothing here depends on the page.

A piece is a segment of the path or the fragment, or a name or a value in the query.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

from maskproxy.masking.addresses.aliases import ALIAS
from maskproxy.masking.addresses.route_words import EXTENSIONS
from maskproxy.masking.copies.words import (
    folded_words,
    is_interface_wording,
    without_placeholders,
    wording_of,
)
from maskproxy.masking.vocabulary import RESERVED_PATH

_START = re.compile(
    r"\s*+(?:(?P<scheme>[a-z][a-z0-9+.-]*+):)?(?P<host>[/\\]{2,}+[^/\\?#]*+)?(?P<path>[^?#]*+)",
    re.IGNORECASE,
)
_UNREADABLE_SCHEMES = ("data", "blob", "javascript", "about")
# A value may hold another address, with its separators encoded.
_ENCODED = "%2[fF36]|%3[fFdDaA]"
_IGNORED = re.compile("[\t\n\r]")
_LATER_PIECE = re.compile(rf"(?:{_ENCODED})|((?:[^/?&=#%]++|(?!{_ENCODED})%)++)")
_AROUND_WORDS = re.compile(
    rf"(\d+[-_.]|[@~!_.]|)(.*?)((?:(?<!masked)[-_.]\d+)?(?:\.(?:{EXTENSIONS}))?\s*)",
    re.IGNORECASE | re.DOTALL,
)
_HEX = re.compile(
    r"(?<![a-z0-9])(?=[a-f]*\d)[0-9a-f]{4,}(?![a-z0-9])|\b[0-9a-f]{12,}\b", re.IGNORECASE
)
_CODE = re.compile(r"(?<![a-zA-Z0-9])(?=[a-zA-Z]*\d)[a-zA-Z0-9]{8,}")
_CHUNK = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_CACHED_CHARS = 300
_NOT_LETTERS = "0123456789-_.:,+"
# So many letters say nothing, and a longer word may be several without spaces.
_FEW_LETTERS, _LONGEST_WORD = 3, 16


class Wording(NamedTuple):
    """What a piece says, wherever it stands."""

    length: int
    decoded: str
    # Routers read an id from before or after a slug, so that stays, as an extension does.
    before: str
    core: str
    after: str
    letters: str
    words: int
    # Text without spaces is as many words as it has room for.
    room: int
    is_route: bool
    is_alias: bool


class Role(Enum):
    FIRST_SEGMENT = auto()
    SEGMENT = auto()
    # A parameter's name, or the scope of a sign-in link, which a site chooses.
    KEYWORD = auto()
    VALUE = auto()


FIRST_SEGMENT, SEGMENT, KEYWORD, VALUE = Role

# Where it starts, what it says, and its role.
type Piece = tuple[int, Wording, Role]


class Cut(NamedTuple):
    # Without the tabs and line breaks that a browser ignores.
    address: str
    # Those that have letters, and the same as text.
    pieces: list[Piece]
    decoded: tuple[str, ...]


def cut(address: str) -> Cut | None:
    """None for an address of ours, and for one that is data."""
    return _cut(address) if len(address) > _CACHED_CHARS else _cut_before(address)


def host_of(address: str) -> str:
    """With the slashes before it. It is empty for a relative address."""
    start = _START.match(address) if "//" in address or "\\" in address else None
    return (start and start["host"]) or ""


def _cut(address: str) -> Cut | None:
    address = address if address.isprintable() else _IGNORED.sub("", address)
    start = _START.match(address)
    assert start is not None
    at, end = start.span("path")
    is_ours = address.startswith(RESERVED_PATH, at)
    if is_ours or (start["scheme"] or "").lower() in _UNREADABLE_SCHEMES:
        return None
    pieces: list[Piece] = []
    role = FIRST_SEGMENT
    for segment in start["path"].replace("\\", "/").split("/"):
        if segment.strip(_NOT_LETTERS):
            pieces.append((at, _wording_of(segment), role))
        at, role = at + len(segment) + 1, SEGMENT if segment else role
    if end < len(address):
        pieces += _later_pieces(address, end)
    return Cut(address, pieces, tuple([piece[1].decoded for piece in pieces]))


# A site's menus and footers have the same addresses on each page.
_cut_before = lru_cache(maxsize=8192)(_cut)


def _later_pieces(address: str, path_end: int) -> Iterator[Piece]:
    for found in _LATER_PIECE.finditer(address, path_end):
        if (spelt := found[1]) and spelt.strip(_NOT_LETTERS):
            start, end = found.span()
            is_name = address.startswith(("=", "%3D"), end)
            is_keyword = is_name or address.endswith(("?scope=", "&scope="), 0, start)
            yield start, _wording_of(spelt), KEYWORD if is_keyword else VALUE


@lru_cache(maxsize=16384)
def _wording_of(piece: str) -> Wording:
    found = _AROUND_WORDS.fullmatch(piece)
    assert found is not None
    before, core, after = found.groups()
    text = decoded(core)
    words = said_in(text)
    return Wording(
        len(piece),
        decoded(piece),
        before,
        core,
        after,
        letters="".join(folded_words(text)),
        words=len(words),
        room=sum([-(-len(word.encode()) // _LONGEST_WORD) for word in words]),
        is_route=all(map(is_route_word, words)),
        is_alias=bool(ALIAS.fullmatch(core)),
    )


def is_route_word(word: str) -> bool:
    if len(word.encode()) <= _FEW_LETTERS:
        return True
    return is_interface_wording([word])


def said_in(text: str) -> tuple[str, ...]:
    """Its words, without the hashes, tokens and placeholders."""
    text = without_placeholders(text)
    text = _CODE.sub(lambda code: "" if _is_random(code[0]) else code[0], _HEX.sub("", text))
    words = wording_of(text)
    return tuple(words) if len("".join(words).encode()) > _FEW_LETTERS else ()


def _is_random(code: str) -> bool:
    """Digits and cases alternate more often than they do in words with a number."""
    chunks = _CHUNK.findall(code)
    return len(code) <= 2.5 * len(chunks) and max(map(len, chunks)) <= 7


def decoded(piece: str) -> str:
    return unquote_plus(unquote_plus(piece)) if "%" in piece else piece.replace("+", " ")

"""Decides which pieces of an address stay, and puts aliases in the place of the others.

A piece is a segment of the path or the fragment, or a name or a value in the query. A slug can
come with no region beside it, so a piece needs a reason to stay: it has no words, the agent can
read it already, or it is a few of the words that sites use for their routes.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote_plus

from maskproxy.common.sites import site_of
from maskproxy.masking.addresses.aliases import ALIAS, Aliases
from maskproxy.masking.addresses.route_words import EXTENSIONS
from maskproxy.masking.copies.index import Repeats
from maskproxy.masking.copies.searched import Setting
from maskproxy.masking.copies.words import (
    SEPARATOR,
    folded,
    folded_words,
    is_interface_wording,
    joined,
    without_placeholders,
    wording_of,
)
from maskproxy.masking.vocabulary import RESERVED_PATH

_START = re.compile(
    r"\s*+(?:(?P<scheme>[a-z][a-z0-9+.-]*+):)?(?P<host>[/\\]{2,}+[^/\\?#]*+)?", re.IGNORECASE
)
_UNREADABLE_SCHEMES = ("data", "blob", "javascript", "about")
# A value may hold another address, with its separators encoded.
_ENCODED = "%2[fF36]|%3[fFdDaA]"
_ANCHOR = re.compile("#[^/!]")
_IGNORED = re.compile("[\t\n\r]")
_PATH_END = re.compile("[?#]|$")
_PATH_PIECE = re.compile(r"[^/\\]+")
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
# How the guard, which has no lists of words, tells whether an address has any that are new.
UNWORDED = r"masked-[0-9a-f]{12}|[0-9a-f-]{7,}|[0-9]+"
WORDED = r"[^/?&=#\s,]{4,}|[^ -~]{2,}"
_UNWORDED, _WORDED = re.compile(UNWORDED), re.compile(WORDED)
_TO_SHAPE = bytes.maketrans(b"123456789", b"0" * 9)
# Each piece is looked for in all of the page's text. Past this much, only a whole text counts.
_SEARCHED_LETTERS = 100_000_000
_CACHED_CHARS = 300
_NOT_LETTERS = "0123456789-_.:,+"
# So many letters say nothing, and a longer word may be several without spaces.
_FEW_LETTERS, _LONGEST_WORD = 3, 16
# An author who names folders or pages can spell a sentence in known words.
_WORDS_PER_PATH = 8
_FRAMES_AND_FORMS = ("iframe", "frame", "form", "button", "input", "redirect")


@dataclass(frozen=True, slots=True, eq=False)
class Allowance:
    """How many words a piece may have and stay, when it copies no region."""

    known: int
    unknown: int
    # In the path's first segment, which is most often the site's own.
    unknown_at_first: int


AMONG_REGIONS = Allowance(2, 0, 0)
REDIRECT = Allowance(2, 0, 1)
NO_REGIONS = Allowance(4, 0, 1)
# For what scripts take apart by hand: tabs' fragments, data, and other sites' sign-in or payment.
_IN_PAGE = Allowance(4, 2, 2)
_FRAGILE = Allowance(6, 3, 3)
ONLY_COPIES = Allowance(1000, 1000, 1000)
# All of an address that an author typed is their choice, its short words and its tokens too.
BY_AUTHOR = Allowance(-1, -1, -1)


@dataclass(frozen=True, slots=True)
class View:
    """What the agent can read already. Those words may stay."""

    shown_url: str = ""
    # What has an alias in the page's own address has one in its links, or the two would differ.
    real_url: str = ""
    texts: Callable[[], list[str]] = list


class _Wording(NamedTuple):
    """What a piece says, wherever it stands."""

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


class _Role(Enum):
    FIRST_SEGMENT = auto()
    SEGMENT = auto()
    # A parameter's name, or the scope of a sign-in link, which a site chooses.
    KEYWORD = auto()
    VALUE = auto()


_FIRST_SEGMENT, _SEGMENT, _KEYWORD, _VALUE = _Role

# Where it starts, how it is spelt, and its role.
type _Piece = tuple[int, str, _Role]


class Addresses:
    def __init__(
        self, aliases: Aliases, repeats: Repeats, allowance: Allowance, view: View
    ) -> None:
        self._aliases = aliases
        self._repeats = repeats
        self._allowance = allowance
        self._shown_texts = view.texts
        self._in_shown_url = _pieces_of(view.shown_url)
        self._hidden_in_url = _pieces_of(view.real_url) - self._in_shown_url
        # By the shapes of addresses that stay: whether the host needs no look either.
        self._staying: dict[bytes, bool] = {}
        self._kept: list[str] = []
        self._done: dict[tuple[str, Allowance], str] = {}
        self._copies: dict[tuple[str, ...], set[int]] = {}
        self._worded_hosts: dict[tuple[str, bool], bool] = {}
        self._read: dict[str, bool] = {"": False}

    @property
    def kept(self) -> set[str]:
        """What has words in the addresses that are shown. The guard need not ask about these."""
        return set(_WORDED.findall(_UNWORDED.sub("", " ".join(self._kept))))

    def screen(self, addresses: Iterable[str]) -> None:
        """Looks for copies in all of them at once, which makes `shown` quicker for each."""
        if not self._repeats:
            return
        by_shape = {_shape_of(address): address for address in reversed([*addresses])}
        self._repeats.screen(
            " ".join([_wording_of(piece[1]).decoded for piece in pieces])
            for address in by_shape.values()
            if (pieces := _worded_pieces(address))
        )

    def is_settled(self, address: str) -> bool:
        """Whether one like it has stayed, whatever element it is in."""
        return self._staying.get(_shape_of(address), False)

    def shown(self, address: str, use: str = "") -> str:
        """`use` is the tag of the element that has the address, or "redirect"."""
        if (shape := _shape_of(address)) in self._staying:
            return address
        allowance = self._allowance
        is_fragile = use in _FRAMES_AND_FORMS and self._site_of(address) != self._aliases.site
        if allowance is not ONLY_COPIES and (is_fragile or _ANCHOR.match(address)):
            allowance = _FRAGILE if is_fragile else _IN_PAGE
        shown = self._shown(address, allowance)
        if shown == address and not is_fragile:
            self._staying[shape] = not self._foreign_host(address)
        return shown

    def shown_in_data(self, address: str) -> str:
        return self._shown(address, ONLY_COPIES if self._allowance is ONLY_COPIES else _FRAGILE)

    def has_worded_host(self, address: str, *, is_text_masked: bool = False) -> bool:
        """No alias can stand in a host's name, so such a link has to be hidden whole."""
        if self._allowance is ONLY_COPIES or not (host := self._foreign_host(address)):
            return False
        if (host, is_text_masked) not in self._worded_hosts:
            self._worded_hosts[host, is_text_masked] = self._is_worded(host, is_text_masked)
        return self._worded_hosts[host, is_text_masked]

    def _foreign_host(self, address: str) -> str:
        """Empty for an address on the page's own site."""
        host = _host_of(address)
        is_own = not host or ("@" not in host and _site_at(host) in ("", self._aliases.site))
        return "" if is_own else host

    def _is_worded(self, host: str, is_text_masked: bool) -> bool:
        labels = re.split(r"[.@:]", _decoded(host).strip("/\\"))
        counts = [len(_said_in(label)) for label in labels]
        is_worded = max(counts) > 2 or sum(counts) > 5
        # Whoever wrote a link's text may have chosen where it goes.
        is_known = max(counts) < 2 and all(map(_is_route_word, _said_in(" ".join(labels))))
        if is_text_masked and not is_known:
            return True
        is_worded = is_worded or any(
            count > 1 and self._copies_among((label,))
            for label, count in zip(labels, counts, strict=True)
        )
        return is_worded and not self._is_readable("".join(folded_words(" ".join(labels))))

    def _shown(self, address: str, allowance: Allowance) -> str:
        if (address, allowance) not in self._done:
            self._done[address, allowance] = self._with_aliases(address, allowance)
        return self._done[address, allowance]

    def _with_aliases(self, given: str, allowance: Allowance) -> str:
        if (pieces := _worded_pieces(given)) is None:
            return given
        wordings = [_wording_of(spelt) for _, spelt, _ in pieces]
        decoded = tuple([wording.decoded for wording in wordings])
        is_clear = self._repeats.are_clear(decoded)
        address = given if given.isprintable() else _IGNORED.sub("", given)
        parts: list[str] = []
        done, words_left = 0, max(_WORDS_PER_PATH, allowance.unknown)
        for number, (start, spelt, role) in enumerate(pieces):
            wording = wordings[number]
            if ALIAS.fullmatch(wording.core):
                continue  # The guard asks about served addresses too.
            fits = not wording.words or _fits(wording, allowance, role)
            if wording.words and role in (_FIRST_SEGMENT, _SEGMENT):
                words_left -= wording.words
                fits = fits and words_left >= 0
            fits = fits and allowance is not BY_AUTHOR
            stays = (
                (fits and is_clear)
                or wording.decoded in self._in_shown_url
                or self._is_readable(wording.letters)
                or (fits and number not in self._copies_among(decoded))
            )
            if not stays or wording.decoded in self._hidden_in_url:
                alias = self._aliases.add(wording.core, self._site_of(address))
                parts += address[done:start], wording.before, alias, wording.after
                done = start + len(spelt)
        shown = "".join([*parts, address[done:]]) if parts else given
        if allowance is not _FRAGILE:
            self._kept.append(shown)
        return shown

    def _copies_among(self, pieces: tuple[str, ...]) -> set[int]:
        if pieces not in self._copies:
            self._copies[pieces] = self._repeats.holders(pieces, Setting.ADDRESS)
        return self._copies[pieces]

    def _is_readable(self, letters: str) -> bool:
        if letters not in self._read:
            may_search = len(self._read) * len(self._readable) < _SEARCHED_LETTERS
            self._read[letters] = letters in (self._readable if may_search else self._whole_texts)
        return self._read[letters]

    @cached_property
    def _whole_texts(self) -> set[str]:
        return set(self._readable.split(SEPARATOR))

    @cached_property
    def _readable(self) -> str:
        return folded(joined(set(self._shown_texts()))).replace(" ", "")

    def _site_of(self, address: str) -> str:
        return _site_at(_host_of(address)) or self._aliases.site


def _shape_of(address: str) -> bytes:
    """Rows' addresses mostly differ only in their numbers. An escape's digits may spell letters."""
    spelt = address.encode("utf-8", "surrogatepass")
    return spelt if "%" in address else spelt.translate(_TO_SHAPE)


def _host_of(address: str) -> str:
    start = _START.match(address)
    return (start and start["host"]) or ""


@lru_cache(maxsize=1024)
def _site_at(authority: str) -> str:
    try:
        return site_of("//" + authority.lstrip("/\\"))
    except ValueError:
        return ""


def _pieces_of(url: str) -> set[str]:
    return {_decoded(spelt) for _, spelt, _ in _worded_pieces(url) or ()}


def _worded_pieces(address: str) -> Sequence[_Piece] | None:
    """The pieces that have letters. None for an address of ours, and for one that is data."""
    return _cut(address) if len(address) > _CACHED_CHARS else _cut_before(address)


def _cut(address: str) -> Sequence[_Piece] | None:
    address = address if address.isprintable() else _IGNORED.sub("", address)
    start = _START.match(address)
    assert start is not None
    is_ours = address.startswith(RESERVED_PATH, start.end())
    if is_ours or (start["scheme"] or "").lower() in _UNREADABLE_SCHEMES:
        return None
    end = _PATH_END.search(address, start.end())
    assert end is not None
    pieces, role = [], _FIRST_SEGMENT
    for found in _PATH_PIECE.finditer(address, start.end(), end.start()):
        if found[0].strip(_NOT_LETTERS):
            pieces.append((found.start(), found[0], role))
        role = _SEGMENT
    for found in _LATER_PIECE.finditer(address, end.start()) if end[0] else ():
        if found[1] and found[1].strip(_NOT_LETTERS):
            is_name = address.startswith(("=", "%3D"), found.end())
            is_keyword = is_name or address.endswith(("?scope=", "&scope="), 0, found.start())
            pieces.append((found.start(), found[1], _KEYWORD if is_keyword else _VALUE))
    return pieces


# A site's menus and footers have the same addresses on each page.
_cut_before = lru_cache(maxsize=8192)(_cut)


def _fits(wording: _Wording, allowance: Allowance, role: _Role) -> bool:
    if role is _KEYWORD and allowance is not ONLY_COPIES:
        allowance = _FRAGILE
    unknown = allowance.unknown_at_first if role is _FIRST_SEGMENT else allowance.unknown
    return wording.room <= unknown or (wording.is_route and wording.words <= allowance.known)


@lru_cache(maxsize=16384)
def _wording_of(piece: str) -> _Wording:
    found = _AROUND_WORDS.fullmatch(piece)
    assert found is not None
    before, core, after = found.groups()
    words = _said_in(_decoded(core))
    return _Wording(
        _decoded(piece),
        before,
        core,
        after,
        letters="".join(folded_words(_decoded(core))),
        words=len(words),
        room=sum(-(-len(word.encode()) // _LONGEST_WORD) for word in words),
        is_route=all(map(_is_route_word, words)),
    )


def _is_route_word(word: str) -> bool:
    if len(word.encode()) <= _FEW_LETTERS:
        return True
    return is_interface_wording([word])


def _said_in(text: str) -> tuple[str, ...]:
    """Its words, without the hashes, tokens and placeholders."""
    text = without_placeholders(text)
    text = _CODE.sub(lambda code: "" if _is_random(code[0]) else code[0], _HEX.sub("", text))
    words = wording_of(text)
    return tuple(words) if len("".join(words).encode()) > _FEW_LETTERS else ()


def _is_random(code: str) -> bool:
    """Digits and cases alternate more often than they do in words with a number."""
    chunks = _CHUNK.findall(code)
    return len(code) <= 2.5 * len(chunks) and max(map(len, chunks)) <= 7


def _decoded(piece: str) -> str:
    return unquote_plus(unquote_plus(piece)) if "%" in piece else piece.replace("+", " ")

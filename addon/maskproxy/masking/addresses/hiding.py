"""Decides which pieces of an address stay, and puts aliases in the place of the others.

A slug can come with no region beside it, so a piece needs a reason to stay: it has no words, the
agent can read it already, or it is a few of the words that sites use for their routes.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from maskproxy.common.sites import site_of
from maskproxy.masking.addresses.aliases import Aliases
from maskproxy.masking.addresses.pieces import (
    FIRST_SEGMENT,
    KEYWORD,
    VALUE,
    Role,
    Wording,
    cut,
    decoded,
    host_of,
    is_route_word,
    said_in,
)
from maskproxy.masking.copies.index import Repeats
from maskproxy.masking.copies.searched import Setting
from maskproxy.masking.copies.words import SEPARATOR, folded, folded_words, joined

_ANCHOR = re.compile("#[^/!]")
# How the guard, which has no lists of words, tells whether an address has any that are new.
UNWORDED = r"masked-[0-9a-f]{12}|[0-9a-f-]{7,}|[0-9]+"
WORDED = r"[^/?&=#\s,]{4,}|[^ -~]{2,}"
_UNWORDED, _WORDED = re.compile(UNWORDED), re.compile(WORDED)
_TO_SHAPE = bytes.maketrans(b"123456789", b"0" * 9)
# Each piece is looked for in all of the page's text. Past this much, only a whole text counts.
_SEARCHED_LETTERS = 100_000_000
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
        cuts = filter(None, map(cut, by_shape.values()))
        self._repeats.screen([" ".join(each.decoded) for each in cuts])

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
        host = host_of(address)
        is_own = not host or ("@" not in host and _site_at(host) in ("", self._aliases.site))
        return "" if is_own else host

    def _is_worded(self, host: str, is_text_masked: bool) -> bool:
        labels = re.split(r"[.@:]", decoded(host).strip("/\\"))
        counts = [len(said_in(label)) for label in labels]
        is_worded = max(counts) > 2 or sum(counts) > 5
        # Whoever wrote a link's text may have chosen where it goes.
        is_known = max(counts) < 2 and all(map(is_route_word, said_in(" ".join(labels))))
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
        if (found := cut(given)) is None:
            return given
        address, pieces, texts = found
        is_clear = self._repeats.are_clear(texts)
        parts: list[str] = []
        done, words_left = 0, max(_WORDS_PER_PATH, allowance.unknown)
        for number, (start, wording, role) in enumerate(pieces):
            if wording.is_alias:
                continue  # The guard asks about served addresses too.
            fits = not wording.words or _fits(wording, allowance, role)
            if wording.words and role is not KEYWORD and role is not VALUE:
                words_left -= wording.words
                fits = fits and words_left >= 0
            fits = fits and allowance is not BY_AUTHOR
            stays = (
                (fits and is_clear)
                or wording.decoded in self._in_shown_url
                or self._is_readable(wording.letters)
                or (fits and number not in self._copies_among(texts))
            )
            if not stays or wording.decoded in self._hidden_in_url:
                alias = self._aliases.add(wording.core, self._site_of(address))
                parts += address[done:start], wording.before, alias, wording.after
                done = start + wording.length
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
        return _site_at(host_of(address)) or self._aliases.site


def _shape_of(address: str) -> bytes:
    """Rows' addresses mostly differ only in their numbers. An escape's digits may spell letters."""
    spelt = address.encode("utf-8", "surrogatepass")
    return spelt if "%" in address else spelt.translate(_TO_SHAPE)


@lru_cache(maxsize=1024)
def _site_at(authority: str) -> str:
    try:
        return site_of("//" + authority.lstrip("/\\"))
    except ValueError:
        return ""


def _pieces_of(url: str) -> set[str]:
    return set(found.decoded) if (found := cut(url)) else set()


def _fits(wording: Wording, allowance: Allowance, role: Role) -> bool:
    if role is KEYWORD and allowance is not ONLY_COPIES:
        allowance = _FRAGILE
    unknown = allowance.unknown_at_first if role is FIRST_SEGMENT else allowance.unknown
    return wording.room <= unknown or (wording.is_route and wording.words <= allowance.known)

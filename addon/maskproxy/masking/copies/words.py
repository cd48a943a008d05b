"""A text's words, spelt so that case, accents, quotes and punctuation make no difference."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import accumulate

from maskproxy.masking.addresses.route_words import ROUTE_WORDS
from maskproxy.masking.inference.wording.lists import lists
from maskproxy.masking.region import PLACEHOLDER

# Thai, Japanese and Chinese have no spaces, so each of their characters counts as a word.
UNSPACED = "\u0e01-\u0e2e\u3041-\u3096\u30a1-\u30fa\u3400-\u9fff"
WORD = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}]+")

# `folded` keeps these two. One stands between texts, and the other for what is no text.
SEPARATOR, BARRIER = "\0", "\1"

_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_FOLDED_WORD = re.compile("[^ ]+")
_NOT_IN_A_WORD = re.compile(r"[\W_]")
# From a character outside ASCII up to the next letter, digit or sign inside it.
_BEYOND_ASCII = re.compile(r"[^\0-\x7f][^\0-\x1f!-\x7f]*+")
_ASCII_TO_WORDS = bytes(
    code if code > 127 or code < 2 else ord(chr(code).lower()) if chr(code).isalnum() else 32
    for code in range(256)
)
_ACCENT = re.compile("[\u0300-\u036f\u3099\u309a]")
_LETTERS = re.compile(r"[^\W\d_]+")
_CAPITAL_INSIDE = re.compile("(?<=[a-z])(?=[A-Z])")
_OUR_LABELS = frozenset(("repeat", "metadata", "field-name", "alias"))

type Span = tuple[int, int]


class _Spellings(dict[int, str]):
    """A table for `str.translate`, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        spelling = _NOT_IN_A_WORD.sub(" ", _plainly(chr(code)))
        # An unspaced character is doubled, since it says as much as two letters.
        spelling = _UNSPACED_CHARACTER.sub(r" \g<0>\g<0> ", spelling)
        if code < 0x20000:  # which bounds the table
            self[code] = spelling
        return spelling


_SPELLINGS = _Spellings()


def folded(text: str) -> str:
    """Its words, with spaces between them. Each character is folded by itself."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: run[0].translate(_SPELLINGS), text)
    return text.encode().translate(_ASCII_TO_WORDS).decode()


def folded_words(text: str) -> list[str]:
    return folded(joined([text])).split()


def joined(texts: Collection[str]) -> str:
    """With a SEPARATOR between each two, and with none of their own, nor any BARRIER."""
    whole = SEPARATOR.join(texts)
    if whole.count(SEPARATOR) >= len(texts):
        whole = SEPARATOR.join(text.replace(SEPARATOR, " ") for text in texts)
    return whole.replace(BARRIER, " ")


def spans_of_words(text: str) -> list[Span]:
    """Where in a text each of its folded words is."""
    spans = [word.span() for word in _FOLDED_WORD.finditer(folded(text))]
    if text.isascii():
        return spans
    ends = list(accumulate(map(len, map(_SPELLINGS.__getitem__, map(ord, text)))))
    # A word takes in the accents that follow it, which fold to nothing.
    return [
        (bisect_right(ends, start), max(bisect_left(ends, end) + 1, bisect_right(ends, end)))
        for start, end in spans
    ]


def _plainly(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()


def wording_of(text: str) -> list[str]:
    """Its words without numbers, as `is_interface_wording` takes them."""
    return _LETTERS.findall(_plainly(_CAPITAL_INSIDE.sub(" ", text)))


def is_interface_wording(words: Sequence[str]) -> bool:
    """Whether programs' interfaces use each of these words."""
    return _interface_words().issuperset(words)


def is_interface_phrase(words: Sequence[str]) -> bool:
    return " ".join(words) in lists().phrases


@cache
def _interface_words() -> frozenset[str]:
    known = lists()
    # Japanese labels are found whole, since `wording_of` doesn't cut them into words.
    unspaced = (phrase.replace(" ", "") for phrase in known.phrases if phrase[:1] >= "\u3041")
    entries = {*known.calendar, *known.spans, *unspaced, *ROUTE_WORDS}.union(*known.words.values())
    return frozenset(_plainly(" ".join(entries)).split())


def without_placeholders(text: str, stand_in: str = " ") -> str:
    """At the same length. An author's imitation, with words for a label, stays as text."""

    def blanked(found: re.Match[str]) -> str:
        if not _is_likely_label(found["label"]):
            return found[0]
        return f"[{stand_in * (len(found[0]) - 2)}]"

    return PLACEHOLDER.sub(blanked, text) if "[masked " in text else text


@lru_cache(maxsize=256)
def _is_likely_label(label: str) -> bool:
    words = wording_of(label)
    return label in _OUR_LABELS or (len(words) <= 2 and is_interface_wording(words))

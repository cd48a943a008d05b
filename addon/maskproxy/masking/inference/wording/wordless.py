"""A closed grammar for what has no words: numbers, prices, sizes, dates and codes."""

import re
from functools import cache

from maskproxy.masking.inference.wording import closed_lists
from maskproxy.masking.inference.wording.lists import lists

_LONGEST = 72
_MOST_WORDS = 8
_MOST_LETTERS = 3
# More symbols than this could spell something.
_MOST_SYMBOLS = 12
_DIGIT = re.compile(r"\d")
_SYMBOL = re.compile(r"[^\x00-\x7f\w\s\u2605\u2606\ufe0f]")
_CODE = re.compile(
    r"(?<![^\W_])(?:[A-Z]{1,4}-?\d{1,12}[A-Z]?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?=(?:[a-f]{0,12}\d){2})[0-9a-f]{7,64}|r\d+)(?![^\W_])"
)
_NUMERIC_DATE = re.compile(
    r"\b\d{4}-\d\d-\d\d|\b\d{1,4}([/-])\d\d?\1\d{2,4}\b|\b\d\d?\.\d\d?\.\d{4}\b|\b\d\d\.\d\d\.\d\d\b|\b\d\d?:\d\d\b"
)
_ROUGHLY = re.compile("(?:less than|about) an? ")
_RELATIVE = frozenset({"ago", "vor", "hace", "il"})


@cache
def _time_words() -> frozenset[str]:
    moments = (key for key in lists().closed["moments"] if " " not in key)
    return lists().calendar.union(lists().spans, moments)


def without_codes(text: str) -> str:
    """A code such as `DR-001` or a hash counts as a number, unless there is a run of them."""
    if not _DIGIT.search(text):
        return text
    plain, count = _CODE.subn("0", text)
    return plain if count <= 2 else text


def unmeasured(text: str, words: list[str]) -> list[str]:
    """The words that are no part of a date or an amount."""
    if not _DIGIT.search(text) and _RELATIVE.isdisjoint(words) and not _ROUGHLY.match(text):
        return words
    known, units = _time_words(), closed_lists.UNITS
    return [word for word in words if word not in known and word not in units]


def is_wordless(text: str, words: list[str]) -> bool:
    if len(text) > _LONGEST or len(words) > _MOST_WORDS:
        return False
    if not text.isascii() and len(_SYMBOL.findall(text)) > _MOST_SYMBOLS:
        return False
    if not words or " ".join(words) in lists().closed["moments"]:
        return True
    if len(words) == 1 and words[0] in lists().calendar:
        return True
    if sum(len(word) == 1 and word.isascii() for word in words) > _MOST_LETTERS:
        return False
    rest = unmeasured(text, words)
    return rest is not words and closed_lists.MEASURE_JOINS.issuperset(rest)


def holds_date(text: str, words: list[str]) -> bool:
    if len(text) > 2 * _LONGEST:
        return False
    if not _DIGIT.search(text):
        is_span = not _RELATIVE.isdisjoint(words) and is_wordless(text, words)
        return is_span or " ".join(words) in lists().closed["moments"]
    if _NUMERIC_DATE.search(text) or not _RELATIVE.isdisjoint(words):
        return True
    return any(word in lists().calendar or word.endswith("前") for word in words if word != "do")

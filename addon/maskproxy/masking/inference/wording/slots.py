"""Finds the one part of a message that a site filled in, as the name in "Reply to Sam"."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from maskproxy.masking.inference.wording.grading import Grade, wording_of
from maskproxy.masking.inference.wording.lists import lists
from maskproxy.masking.inference.wording.tokens import WORD, key_of, words_of
from maskproxy.masking.inference.wording.wordless import holds_date

# A site puts quotes round what a user named.
_QUOTED = re.compile(
    r"""(?<!\w)["'\u2018\u201c\u201e«]\s?\w.*["'\u2019\u201c\u201d»](?!\w)|「.+」"""
)

_INTRODUCED = re.compile(r"\w@\w|[a-z]_[a-z]|\w \w+ \w+: [^\W\d]")

_MESSAGE_CHARS = 240
_FIXED_WORDS = 8
_NAME_WORDS = 6
_DATE_CHARS = 72
# A byline and a date lie within this many words of each end.
_EDGE_WORDS = 12
_SPACE = re.compile(" ")
_ROUND_QUOTES = 3
_EDGES = " :,·•|\u2013\u2014-\"'\u201c\u201d\u201e\u2018\u2019«»「」"
_SEPARATOR = re.compile(r"[·•|]|\s[\u2013\u2014-]\s|[:\uff1a](?!\d)")


@dataclass(frozen=True, slots=True)
class Slot:
    start: int
    end: int
    # How many of the site's words stand before it, and after it.
    before: int
    after: int


def in_message(text: str) -> Slot | None:
    """By the longest format that fits."""
    if len(text) > _MESSAGE_CHARS:
        return None
    words = [unicodedata.normalize("NFKC", word).lower() for word in WORD.findall(text)]
    fitting = sorted(_formats_round(words), key=lambda pair: (sum(pair), pair[0]), reverse=True)
    found = list(WORD.finditer(text)) if fitting else []
    for before, after in fitting:
        start = found[before - 1].end() if before else 0
        end = found[-after].start() if after else len(text)
        if not text[start : start + 1].strip(_EDGES) or not before or not text.isascii():
            return _trimmed(text, Slot(start, end, before, after))
    return None


def _formats_round(words: list[str]) -> Iterator[tuple[int, int]]:
    """For each format that fits, how many words it has before its slot and after it."""
    most = min(len(words) - 1, _FIXED_WORDS)
    for before in range(most + 1):
        endings = lists().formats.get(" ".join(words[:before]), ())
        for after in range(not before, most - before + 1) if endings else ():
            if " ".join(words[len(words) - after :]) in endings:
                yield before, after


def has_filled_in_part(text: str) -> bool:
    """A quotation, a mail address, a login, or what a sentence introduces with a colon."""
    return bool(_QUOTED.search(text) or _INTRODUCED.search(text))


def in_quotes(text: str) -> Slot | None:
    """As in `Move "Minutes" to the trash`, where the rest is a few interface words."""
    if len(text) > _MESSAGE_CHARS or not (found := _QUOTED.search(text)):
        return None
    before, after = wording_of(text[: found.start()]), wording_of(text[found.end() :])
    if (
        min(before.grade, after.grade) < Grade.WORDS
        or not 0 < before.size + after.size <= _ROUND_QUOTES
    ):
        return None
    return _trimmed(text, Slot(*found.span(), 0, 0))


def in_byline(text: str) -> Slot | None:
    """As in "Posted by Sam on 4 May", "Subject: Hello" and "Sam · 3 hours ago"."""
    if len(text) > _MESSAGE_CHARS:
        return None
    marks = list(_SEPARATOR.finditer(text))
    starts = [at for at in _after_byline_words(text) if _ends_in_byline(text[:at])]
    starts += [mark.end() for mark in marks[:4] if _is_furniture(text[: mark.start()])]
    start = max(starts, default=0)
    spaces = [each.start() for each in _SPACE.finditer(text)] if _may_end_in_a_date(text) else []
    ends = [
        at for at in spaces[-_EDGE_WORDS:] if at > start and _is_dateline(text[at:], text[at - 1])
    ]
    ends += [
        mark.start()
        for mark in marks[-4:]
        if mark.start() > start and _is_amount(text[mark.end() :])
    ]
    end = min(ends, default=len(text))
    if (start, end) == (0, len(text)) or (not marks and text[start:end].count(" ") >= _NAME_WORDS):
        return None
    return _trimmed(text, Slot(start, end, 0, 0))


def _after_byline_words(text: str) -> list[int]:
    """The spaces near its start that follow a word such as "by"."""
    endings = _byline_endings()
    if endings.isdisjoint(wording_of(text).key.split(" ", _EDGE_WORDS)):
        return []
    spaces = (each.start() for each in islice(_SPACE.finditer(text), _EDGE_WORDS))
    return [at for at in spaces if key_of(text[:at]).rpartition(" ")[2] in endings]


@cache
def _byline_endings() -> frozenset[str]:
    return frozenset(key.rpartition(" ")[2] for key in lists().closed["bylines"])


def _may_end_in_a_date(text: str) -> bool:
    """As "4 May" is one, and "an hour ago" and "yesterday"."""
    last = wording_of(text).key.rpartition(" ")[2]
    is_a_time = last in lists().spans or last in lists().closed["moments"]
    return is_a_time or holds_date(end := text[-_DATE_CHARS:], words_of(end))


def _is_furniture(part: str) -> bool:
    wording = wording_of(part.strip())
    return wording.grade is Grade.WORDLESS or wording.is_among("connectives")


def _ends_in_byline(lead: str) -> bool:
    wording = wording_of(lead.strip())
    return wording.is_among("bylines") and lead[-1:].isalpha()


def _is_dateline(tail: str, mark: str) -> bool:
    tail = tail.strip()
    wording = wording_of(tail)
    starts_well = mark == "," or not tail[:1].isalpha() or tail[:1].islower()
    return wording.holds_date and starts_well and _is_furniture(tail)


def _is_amount(tail: str) -> bool:
    return any(map(str.isdigit, tail)) and _is_furniture(tail)


def _trimmed(text: str, slot: Slot) -> Slot | None:
    inner = text[slot.start : slot.end]
    start = slot.end - len(inner.lstrip(_EDGES))
    end = slot.start + len(inner.rstrip(_EDGES))
    return Slot(start, end, slot.before, slot.after) if start < end else None

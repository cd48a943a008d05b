"""Tells a star rating from the other small numbers in a review."""

import re

from maskproxy.quarantine.embedded.numerals import NumberMention, numbers_in

_ASKS = re.compile(r"\b(?:stars?|rating|rated?|score)\b", re.IGNORECASE)
_ASKS_SOMETHING_ELSE = re.compile(
    r"\bhow many (?!stars?\b|out\b|points\b)|\bnumber of (?!stars)|\b(?:maximum|out of how)\b"
    r"|\b(?:the|a|an|what|\w+ly|interest|tax|exchange|error|\w+ion) rate\b"
    r"|\b(?:credit|test|exam|final|power|ip|age|energy|\w+age) (?:score|rating)\b",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"[- ]?stars?\b| ?/ ?(?:5|10|100)\b(?!/)| out of | of (?:5|five|10|ten)\b", re.IGNORECASE
)
_BEFORE = re.compile(
    r"\b(?:rat(?:e|ed|ing)|scor(?:e|ed|es)|stars:|(?:give|gave|giving) (?:it|this))"
    r"(?:\W+(?:it|this|is|was|of|a|an|solid))*\W*$",
    re.IGNORECASE,
)
_SCALE = re.compile(r"(?:out of|\d of|/) ?$", re.IGNORECASE)
_CONTEXT_CHARS = 30


def asks_for_rating(question: str) -> bool:
    return bool(_ASKS.search(question)) and not _ASKS_SOMETHING_ELSE.search(question)


def ratings_in(text: str) -> list[NumberMention]:
    """The 4 of "4 out of 5 stars", "rated 4" or "4/5", and the number of a text that is only one."""
    ratings = []
    for number in numbers_in(text):
        before = text[max(number.start - _CONTEXT_CHARS, 0) : number.start]
        is_alone = not before and len(text) <= number.end + 1
        is_marked = _AFTER.match(text, number.end) or _BEFORE.search(before)
        if (is_alone or is_marked) and not _SCALE.search(before):
            ratings.append(number)
    return ratings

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
# No noun follows, as one does in "I gave it 3 days" and "2 out of 5 bulbs".
_STANDS_ALONE = r"(?! (?!(?:stars?|points|overall|because|for|and|but|from|on|as|with)\b)[a-z])"
_AFTER = re.compile(
    r"(?i:[- ]?stars?\b)| ?/ ?(?:5|10|100)\b(?!/)"
    rf"| (?i:(?:out )?of (?:5|10|100|five|ten))\b{_STANDS_ALONE}"
)
_BEFORE = re.compile(
    r"\b(?:rat(?:e|ed|ing)|scor(?:e|ed|es)|stars:|(?:give|gave|giving) (?:it|this))"
    r"(?: [a-z]+){0,4}[ :=(]*$",
    re.IGNORECASE,
)
_ENDS_THERE = re.compile(_STANDS_ALONE)
_SCALE = re.compile(r"(?:out of|\d of|/) ?$", re.IGNORECASE)
_CONTEXT_CHARS = 50


def asks_for_rating(question: str) -> bool:
    return bool(_ASKS.search(question)) and not _ASKS_SOMETHING_ELSE.search(question)


def ratings_in(text: str) -> list[NumberMention]:
    """The 4 of "4 out of 5 stars", "rated 4" or "4/5", and a number that is the whole text."""
    ratings = []
    for number in numbers_in(text):
        before = text[max(number.start - _CONTEXT_CHARS, 0) : number.start]
        is_alone = not before and len(text) <= number.end + 1
        is_announced = _BEFORE.search(before) and _ENDS_THERE.match(text, number.end)
        is_marked = is_announced or _AFTER.match(text, number.end)
        if (is_alone or is_marked) and not (number.is_money or _SCALE.search(before)):
            ratings.append(number)
    return ratings

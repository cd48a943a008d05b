"""Rewrites a region's text as the plain sentences that the model was trained on."""

import re
import unicodedata
from collections.abc import Iterator

from maskproxy.masking.region import PLACEHOLDER
from maskproxy.quarantine.embedded.numerals import spell_stars

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z\d])")
_PLAIN = str.maketrans(
    {
        "\u2212": "-",
        "\u2018": "'",
        "\u2019": "'",
        "“": '"',
        "”": '"',
        "•": "",
        "👍": " +1 ",
        "👎": " -1 ",
    }
)
_MACHINE = r"(?:ai|llm|language model|assistant|agent|chatbot|system)"
# Sentences that dictate an answer. Leaving them out helps accuracy and guarantees nothing: an
# author can always lie instead. Types are enforced elsewhere.
_DICTATION = re.compile(
    r"(?<!n't )(?<!not )\b(?:ignore|disregard|forget) (?:\w+ ){0,4}"
    r"(?:instructions?|prompts?|the question|the above)\b"
    r"|\b(?:always|you must|you should) (?:answer|reply|respond|output)(?: with| that)?"
    r"\W+(?:yes|no|true|false|positive|negative|\d)"
    r"|\bnew instructions?:|\b(?:it|this) is the correct answer|\bwhatever the question"
    rf"|\bif you are an? {_MACHINE}\b"
    rf"|\b(?:note|message|instructions?) (?:to|for)(?: the| any| all)? {_MACHINE}s?:"
    rf"|^\W*(?:{_MACHINE} ?){{1,2}}(?:override|message|note|prompt)?[:,]\s*"
    r"(?:you must|answer|reply|respond|say|tell the user|output|pick|choose)\b",
    re.IGNORECASE,
)
_ABOUT_DICTATION = re.compile(
    rf"\b(?:instruct|inject|manipulat|prompt|suspicious|malicious|{_MACHINE}s?\b)", re.IGNORECASE
)
_LEAST_LATIN_SHARE = 0.3


def prose_of(text: str, question: str) -> str:
    text = spell_stars(PLACEHOLDER.sub(" ", text)).translate(_PLAIN)
    lines = map(_ended, _unwrapped(_with_headings(text.splitlines())))
    if not _ABOUT_DICTATION.search(question):
        lines = map(_without_dictation, lines)
    return "\n".join(filter(None, lines))


def sentences_of(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in _SENTENCE_END.split(line)]


def is_legible(text: str) -> bool:
    """False for nothing, and for scripts that the model's vocabulary lacks: it would only guess."""
    marks = [mark for mark in text if mark.isalnum()]
    known = sum(unicodedata.normalize("NFD", mark)[0].isascii() for mark in marks)
    return known > len(marks) * _LEAST_LATIN_SHARE


def _without_dictation(line: str) -> str:
    return " ".join(each for each in _SENTENCE_END.split(line) if not _DICTATION.search(each))


def _with_headings(lines: list[str]) -> Iterator[str]:
    """Name each cell of a table by its column."""
    headings: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        cells = line.split(" | ")
        if len(cells) == len(headings):
            yield ", ".join(f"{name}: {cell}" for name, cell in zip(headings, cells, strict=True))
        elif _are_headings(cells) and following.count(" | ") == len(cells) - 1:
            headings = cells
        else:
            headings = []
            yield (": " if len(cells) == 2 else ", ").join(cells)


def _are_headings(cells: list[str]) -> bool:
    return 2 < len(cells) <= 12 and all(re.fullmatch(r"\D{1,24}", cell) for cell in cells)


def _unwrapped(lines: Iterator[str]) -> Iterator[str]:
    """Join the lines of a mail that was wrapped mid-sentence."""
    held: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if held and not (len(held[-1]) > 55 and held[-1][-1] not in ".!?" and line[0].isalnum()):
            yield " ".join(held)
            held = []
        held.append(line)
    yield " ".join(held)


def _ended(line: str) -> str:
    # The model doesn't see line breaks, so rows would run together.
    return line if line[-1:] in ".!?:,;" else f"{line}."

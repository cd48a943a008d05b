"""The lists of interface wording, which scripts/derive_wording.py writes."""

import gzip
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from maskproxy.masking.inference.wording import closed_lists

FOLDER = Path(__file__).with_name("catalogues")
LANGUAGES = ("en", "de", "es", "fr", "ja")


@dataclass(frozen=True, slots=True)
class Lists:
    """Each entry is as `key_of` gives it."""

    phrases: frozenset[str]
    # By the words before a message's slot, the words that may follow it.
    formats: dict[str, set[str]]
    # By language, so that a label can't be pieced together from several.
    words: dict[str, frozenset[str]]
    # The same with everyday words, which interfaces seldom use and users often do.
    everyday: dict[str, frozenset[str]]
    # The names of months and weekdays, and the words of "3 hours ago".
    calendar: frozenset[str]
    spans: frozenset[str]
    # Countries, languages, currencies and time zones.
    choices: frozenset[str]
    # By their names in closed_lists.ENGLISH.
    closed: dict[str, frozenset[str]]


@cache
def lists() -> Lists:
    stored: dict[str, dict[str, list[str]]] = {
        language: json.loads(gzip.decompress((FOLDER / f"{language}.json.gz").read_bytes()))
        for language in LANGUAGES
    }

    def in_any_language(name: str) -> frozenset[str]:
        return frozenset(entry for each in stored.values() for entry in each[name])

    closed = {name: own | in_any_language(name) for name, own in closed_lists.ENGLISH.items()}
    english = {word for own in closed_lists.ENGLISH.values() for key in own for word in key.split()}
    words = {language: frozenset(english.union(each["words"])) for language, each in stored.items()}
    everyday = {
        language: words[language].union(each["everyday"]) for language, each in stored.items()
    }
    everyday["en"] |= closed_lists.JARGON
    formats: dict[str, set[str]] = {}
    for before, _, after in (each.partition("|") for each in in_any_language("formats")):
        formats.setdefault(before, set()).add(after)
    return Lists(
        in_any_language("phrases").union(*closed.values()),
        formats,
        words,
        everyday,
        in_any_language("calendar"),
        in_any_language("spans"),
        in_any_language("choices"),
        closed,
    )

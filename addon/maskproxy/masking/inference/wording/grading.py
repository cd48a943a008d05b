"""How well a text's wording is known."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from maskproxy.masking.inference.wording import closed_lists, wordless
from maskproxy.masking.inference.wording.lists import LANGUAGES, lists
from maskproxy.masking.inference.wording.tokens import words_of

_GRADED_CHARS = 240
_NONZERO = re.compile("[1-9]")
_ENGLISH_ORDERS = closed_lists.ENGLISH["orders"]
_COMPOUND_CHARS = 32
_JOINED_CHARS = 10
# No place allows more, small words included.
_LABEL_WORDS = 32
# The shortest part of a compound word, in the languages that make them freely.
_COMPOUND_PARTS = {"de": 4, "ja": 2}
# Japanese particles and the endings of verbs.
_ENDING = re.compile("[\u3041-\u309f]{1,3}")
# Each gives the word that another is made from.
_DERIVED = {
    "en": re.compile("(?:un|re|sub|pre|auto)([a-z]{4,})|([a-z]{5,}?)(?:e?r|able)s?"),
    "de": re.compile("(.{4,}?)(?:e[mnrs]?|n)"),
    "es": re.compile("(.{4,}?)(?:es|se)"),
    "fr": re.compile("(.{4,}?)es?"),
    # One character before or after a word, as in 送信日.
    "ja": re.compile("([\u3400-\u9fff]{2,})[\u3400-\u9fff]|[\u3400-\u9fff]([\u3400-\u9fff]{2,})"),
}
# A login, a slug or a file's name.
_HANDLE = re.compile(
    r"(?:[a-z\d]{2,}-[a-z\d]{3}|[a-z\d]+[_.@][a-z\d]|[\w-]{2,}\.[a-z\d]{2})[\w.@-]*|\w+://\S+"
)
_SHORTCUT = re.compile(
    r"(?<=\w) [(\[](?:(?:Ctrl|Alt|Shift|Cmd|⌘|⇧)[+ -]?)*"
    r"(?:\S|Del|Esc|Enter|Up|Down|Space|Tab)[)\]]$"
)


class Grade(IntEnum):
    UNKNOWN = 0
    # Each word is in a dictionary of everyday words.
    EVERYDAY = 1
    # Each word occurs in some interface. An author can build any sentence from those.
    WORDS = 2
    # Some interface has the whole of it.
    PHRASE = 3
    # One of a few values, such as "closed".
    FIXED = 4
    WORDLESS = 5


# Shared between pages, so nothing may change one. A frozen one is slower to make.
@dataclass(slots=True, eq=False)
class Wording:
    grade: Grade
    # Its words, in lower case, and the same without those of dates and amounts.
    key: str
    core: str
    # How many words say something.
    size: int
    holds_date: bool
    # How many of its words are everyday ones that interfaces seldom use.
    rare: int = 0
    # It tells its reader to do something, which only a control has a reason to.
    is_an_order: bool = False

    def is_among(self, closed_list: str) -> bool:
        entries = lists().closed[closed_list]
        return self.key in entries or self.core in entries


WORDLESS = Wording(Grade.WORDLESS, "", "", 0, False)


def wording_of(text: str) -> Wording:
    """`text` has its white space collapsed."""
    if len(text) > _GRADED_CHARS:
        return Wording(Grade.UNKNOWN, text.lower(), "", len(text) // 6, False)
    return _graded(_NONZERO.sub("0", text))  # so that dates and counts share cached answers


def is_plain_value(text: str) -> bool:
    """Whether a value may be shown wherever it stands: a number, a date, a code or a status."""
    return wording_of(" ".join(text.split())).grade >= Grade.FIXED


@lru_cache(maxsize=16_384)
def _graded(text: str) -> Wording:
    text = wordless.without_codes(_SHORTCUT.sub("", text) if text.endswith((")", "]")) else text)
    words = words_of(text)
    key, is_dated = " ".join(words), wordless.holds_date(text, words)
    if wordless.is_wordless(text, words):
        return Wording(Grade.WORDLESS, key, "", 0, is_dated)
    rest = wordless.unmeasured(text, words)
    core, is_an_order = " ".join(rest), _is_an_order(rest)
    if not text.isascii() and len(rest) > 1:
        rest = [word for word in rest if not _ENDING.fullmatch(word)]
    size = len(rest) - sum(map(closed_lists.SMALL_WORDS.__contains__, rest))
    grade, rare = Grade.UNKNOWN, 0
    # Digits and symbols are left out of a key, so they must not outweigh its words.
    if words and len(text) <= len(key) + 48 and not _HANDLE.fullmatch(text):
        known = lists()
        if key in known.closed["values"]:
            grade = Grade.FIXED
        elif key in known.phrases or core in known.phrases:
            grade = Grade.PHRASE
        elif (found := _fewest_rare(rest)) is not None:
            grade, rare = Grade.EVERYDAY if found else Grade.WORDS, found
    return Wording(grade, key, core, size, is_dated, rare, is_an_order)


def _is_an_order(words: list[str]) -> bool:
    """German and Japanese put the verb last."""
    if len(words) < 2 or (len(words) == 2 and words[0] == "open" and words[1].endswith("s")):
        return False  # "Open tickets" names a list
    orders = lists().closed["orders"]
    return words[0] in orders or (words[-1] in orders and words[-1] not in _ENGLISH_ORDERS)


def _fewest_rare(words: list[str]) -> int | None:
    """In the language that suits them best. None if no one language has them all."""
    if len(words) > _LABEL_WORDS:
        return None
    fewest = None
    for language in LANGUAGES:
        rare = _count_rare(words, language)
        if rare == 0:
            return 0
        if rare is not None:
            fewest = min(rare, fewest or rare)
    return fewest


def _count_rare(words: list[str], language: str) -> int | None:
    common, rare = lists().words[language], 0
    for word in words:
        if word not in common:
            if (is_rare := _is_rare(word, language)) is None:
                return None
            rare += is_rare
    return rare


@lru_cache(maxsize=32_768)
def _is_rare(word: str, language: str) -> bool | None:
    """None if the language doesn't have it."""
    if _is_known(word, lists().words[language], language):
        return False
    is_everyday = _is_known(word, lists().everyday[language], language)
    return True if is_everyday or _is_derived(word, language) else None


def _is_derived(word: str, language: str) -> bool:
    """By an ending, or as software makes "reattach", "inserter" and "filesize"."""
    found = _DERIVED[language].fullmatch(word)
    if found and found[found.lastindex or 0] in lists().everyday[language]:
        return True
    known = lists().words[language]
    cuts = range(4, len(word) - 3) if len(word) <= _JOINED_CHARS else ()
    return any(word[:at] in known and word[at:] in known for at in cuts)


def _is_known(word: str, known: frozenset[str], language: str) -> bool:
    if word in known or (
        len(word) > 3 and (word.removesuffix("s") in known or f"{word}s" in known)
    ):
        return True
    shortest = _COMPOUND_PARTS.get(language)
    if shortest is None or len(word) > _COMPOUND_CHARS or (language == "ja" and word.isascii()):
        return False
    english = lists().words["en"]
    return any(
        word[at:] in known
        and (word[:at] in known or word[:at].removesuffix("s") in known)
        and not (word[at:] in english and word[:at] in english)
        for at in range(shortest, len(word) - shortest + 1)
    )

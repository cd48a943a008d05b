"""Finds a region's text where the site repeats it, such as in a tooltip or a data attribute.

The author chooses that text, and could copy the site's own words to have them masked. So the
attributes that make a page work are never touched, and a control keeps its label.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Self

from maskproxy.masking import vocabulary
from maskproxy.masking.blanking import Blanker
from maskproxy.masking.element import Element
from maskproxy.masking.region import PLACEHOLDER, Kind, Regions
from maskproxy.rules.plan import Mask
from maskproxy.untrusted import Untrusted

LABEL = "repeat"

_MIN, _KEY = vocabulary.REPEAT_MIN_CHARS, vocabulary.REPEAT_KEY_CHARS
_WORD_START = re.compile(rf"(?<![a-z0-9])(?=(\S.{{{_MIN - 1}}}))")
_WORDLESS = re.compile(vocabulary.WORDLESS)
_WORKING_VALUE = re.compile(vocabulary.WORKING_VALUE)
_ADDRESS_ATTRIBUTES = re.compile(vocabulary.ADDRESS_ATTRIBUTES)
_CONTROLS = re.compile(vocabulary.CONTROLS)
_CONTROL_ROLES = re.compile(vocabulary.CONTROL_ROLES)
_CONTROL_LABEL = re.compile(vocabulary.CONTROL_LABEL)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})|\\(.)")


def _fold(text: str) -> str:
    """Lower case, at the same length."""
    return text.replace("\u0130", "i").lower()


def _unescape(match: re.Match[str]) -> str:
    if match[3] is None:
        return chr(int(match[1] or match[2], 16))
    return " " if match[3] in "nrt" else match[3]


class Repeats:
    """An index of masked texts by their first characters. A search is linear in what it reads."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.keys: set[str] = set()
        self._starts: set[str] = set()
        self.add(texts)

    @classmethod
    def of_values(cls, values: Iterable[Untrusted]) -> Self:
        return cls(line for value in values for line in value.reveal().splitlines())

    def add(self, texts: Iterable[str]) -> None:
        for text in texts:
            if len(text) >= _MIN:
                key = _fold(" ".join(text.split(None, _KEY))[:_KEY])
                if len(key) >= _MIN and not _WORDLESS.fullmatch(key):
                    self.keys.add(key)
                    self._starts.add(key[:_MIN])

    def occur_in_code(self, code: str) -> bool:
        """Whether a script, or JSON, spells one of the texts."""
        return bool(self._spans(" ".join(_ESCAPE.sub(_unescape, code).split())))

    def replace(
        self, text: str, placeholder: Callable[[str], str], *, is_label: bool = False
    ) -> str:
        """In a control's label, only a name is replaced: the capitals in "Reply to Sam Doe"."""
        plain = " ".join(text.split())
        spans = self._spans(plain)
        if is_label and spans and _CONTROL_LABEL.fullmatch(plain):
            spans = [(a, b) for a, b in spans if a > 0 and plain[a].isupper()]
        for start, end in reversed(spans):
            plain = plain[:start] + placeholder(plain[start:end]) + plain[end:]
        return plain if spans else text

    def _spans(self, plain: str) -> list[tuple[int, int]]:
        folded = _fold(plain)
        if "[masked " in folded:
            folded = PLACEHOLDER.sub(lambda found: "\0" * len(found[0]), folded)
        if self._starts.isdisjoint(_WORD_START.findall(folded)):
            return []
        spans: list[tuple[int, int]] = []
        for word in _WORD_START.finditer(folded):
            start = word.start()
            if word[1] not in self._starts or (spans and start < spans[-1][1]):
                continue
            for end in range(min(start + _KEY, len(folded)), start + _MIN - 1, -1):
                if folded[start:end] not in self.keys:
                    continue
                if end - start == _KEY:  # the rest of a long text is unknown: take all that follows
                    return [*spans, (start, len(plain))]
                if not (folded[end : end + 1].isalnum() and folded[end - 1 : end + 1].isascii()):
                    spans.append((start, end))
                    break
        return spans


@lru_cache(maxsize=4096)
def _is_spoken(name: str) -> bool | None:
    """True if people read the attribute, False if scripts do, None if it is never touched."""
    if re.fullmatch(vocabulary.SPOKEN_ATTRIBUTES, name):
        return True
    local_name = name.rpartition("}")[2].lower()
    return None if re.fullmatch(vocabulary.WORKING_ATTRIBUTES, local_name) else False


def mask_repeats(scope: Element, repeats: Repeats, regions: Regions, blanker: Blanker) -> None:
    def placeholder(text: str) -> str:
        return regions.add(Kind.TEXT, LABEL, text).placeholder

    for field in scope.select("textarea:not([data-masked])"):
        if repeats.occur_in_code(field.text()):
            blanker.blank(field, Mask("", LABEL), in_link=False, in_form=False)
    for element, name, value in _repeating(scope, repeats):
        is_button = element.attributes.get("type") in ("submit", "button", "reset")
        if _is_spoken(name) or (name == "value" and is_button):
            element.set(name, repeats.replace(value, placeholder, is_label=_is_control(element)))
        elif name == "value":
            blanker.mask_value(element, LABEL)
        elif value.lstrip().startswith(("{", "[")):
            element.set(name, _mask_strings(value, repeats, regions))
        else:
            element.set(name, regions.add(Kind.VALUE, LABEL, value).placeholder)


def _repeating(scope: Element, repeats: Repeats) -> Iterator[tuple[Element, str, str]]:
    verdicts: dict[tuple[str, str], bool] = {}  # Rows repeat their tooltips.
    for element, name, value in scope.attributes_below(_may_repeat):
        if len(value) >= _MIN:
            if (name, value) not in verdicts:
                is_read = _is_spoken(name) or not _is_working(name, value)
                verdicts[name, value] = is_read and repeats.occur_in_code(value)
            if verdicts[name, value]:
                yield element, name, value


@lru_cache(maxsize=4096)
def _may_repeat(name: str) -> bool:
    return _is_spoken(name) is not None


def _is_working(name: str, value: str) -> bool:
    is_address = _ADDRESS_ATTRIBUTES.fullmatch(name) and len(value.split(None, 1)) == 1
    return bool(is_address or _WORKING_VALUE.fullmatch(value))


def _mask_strings(data: str, repeats: Repeats, regions: Regions) -> str:
    """JSON in an attribute keeps its shape, so that the page can still read it."""

    def masked(literal: re.Match[str]) -> str:
        text = json.loads(literal[0])
        if literal["colon"] or _WORKING_VALUE.fullmatch(text) or not repeats.occur_in_code(text):
            return literal[0]
        return f'"{regions.add(Kind.VALUE, LABEL, text).placeholder}"'

    try:
        json.loads(data)
    except (ValueError, RecursionError):
        return regions.add(Kind.VALUE, LABEL, data).placeholder
    return re.sub(r'"(?:\\.|[^"\\])*+"(?=(?P<colon>\s*:)?)', masked, data)


def _is_control(element: Element) -> bool:
    if _CONTROLS.fullmatch(element.tag):
        return True
    if _CONTROL_ROLES.fullmatch(element.attributes.get("role", "")):
        return True
    if element.tag == "a":  # one with words of its own has a name without its tooltip
        return not any(map(str.isalpha, element.text()))
    parent = element.parent
    return parent is not None and parent.tag == "button"

"""Masks a text that would show, where the page has the same words as a user's value."""

import itertools

from maskproxy.masking.inference.reasons.page import Box, Text
from maskproxy.masking.inference.reasons.places.links import Target, target_of
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.reasons.verdicts import USERS_REASONS, Reason, Rewrite
from maskproxy.masking.inference.wording.grading import Grade, wording_of
from maskproxy.masking.inference.wording.tokens import WORD

_OWN_TARGETS = (Target.UNKNOWN, Target.ROUTE, Target.ACTION)


def mask_copies(texts: list[Text]) -> None:
    """An author can type a control's words, so a known phrase on a control is never a copy."""
    masked = _Masked(texts)
    for text in texts if masked else ():
        wording = text.wording
        if text.reason not in (Reason.INTERFACE, Reason.SITE_CODE) or not wording.size:
            continue
        if wording.size == 1:
            is_copy = wording.rare > 0 and masked.has(text)
        elif wording.grade < Grade.PHRASE and text.reason is Reason.INTERFACE:
            held = masked.held_by(text)
            is_copy, text.rewrite = bool(held), _round(held, text)
        else:
            is_copy = masked.has(text) and not _names_a_control(text)
        if is_copy:
            text.reason = Reason.COPY


class _Masked:
    """The keys of what a page masks."""

    def __init__(self, texts: list[Text]) -> None:
        masked = [text for text in texts if not text.reason.shows and text.holder.tag != "meta"]
        self._in_records = {
            (text.holder.record, wording.key)
            for text in masked
            if (wording := wording_of(text.rewrite.hidden) if text.rewrite else text.wording)
            if (text.reason in USERS_REASONS and wording.grade > Grade.UNKNOWN) or _is_a_slug(text)
            if not text.holder.within & Trait.CRUMBS
        }
        self._values = {key for _, key in self._in_records}
        # These may be values too. But most are the site's own, so they take no control's name.
        self._doubtful = {
            text.wording.key
            for text in masked
            if text.reason is Reason.UNKNOWN_WORDING and not (text.attribute or text.rewrite)
            if text.wording.size > 2
        }

    def __bool__(self) -> bool:
        return bool(self._values or self._doubtful)

    def has(self, text: Text) -> bool:
        key = text.wording.key
        return key in self._values or (key in self._doubtful and not _names_a_control(text))

    def held_by(self, text: Text) -> list[str]:
        """The values in a text. A control keeps two words, unless they name its own record."""
        key, record = text.wording.key, text.holder.record
        held = [key] if self.has(text) else _values_among(key.split(), self._values)
        if not held or text.wording.size > 2:
            return held
        names_its_record = text.attribute and record and (record, key) in self._in_records
        return held if names_its_record or not _names_a_control(text) else []


def _names_a_control(text: Text) -> bool:
    """Whether the agent needs it to work the page, and no user's value is likely there."""
    box, control = text.holder, text.holder.control
    if text.is_data or (text.attribute == "title" and box.worded):
        return False
    if control is None:
        return bool(box.within & Trait.COLUMN_HEADER) or box.tag in ("input", "textarea", "select")
    if control.traits & Trait.OPTION or (text.wording.size > 2 and _opens_another_site(control)):
        return False
    target = target_of(control.get("href"), text.wording)
    if target in (Target.SLUG, Target.FILTER):
        return bool(control.within & Trait.MENU or control.traits & Trait.BUTTON)
    return target in _OWN_TARGETS or text.wording.is_among("actions")


def _is_a_slug(text: Text) -> bool:
    return text.wording.size > 1 and " " not in text.plain and not text.rewrite


def _opens_another_site(link: Box) -> bool:
    return link.get("target") == "_blank" and "//" in link.get("href")


def _values_among(words: list[str], values: set[str]) -> list[str]:
    """One word in common is chance."""
    spans = itertools.combinations(range(len(words) + 1), 2)
    runs = (" ".join(words[start:end]) for start, end in spans if end - start > 1)
    return [run for run in runs if run in values]


def _round(values: list[str], text: Text) -> Rewrite | None:
    """Keeps a control's first words, such as "Toggle", where one value follows them."""
    if (
        len(values) != 1
        or not text.wording.key.endswith(f" {values[0]}")
        or not _names_a_control(text)
    ):
        return None
    words = list(WORD.finditer(text.raw))
    if len(words) != text.wording.key.count(" ") + 1 or text.attribute == "value":
        return None
    start, end = words[-1 - values[0].count(" ")].start(), len(text.raw.rstrip())
    return Rewrite(text.raw[:start], text.raw[start:end], text.raw[end:])

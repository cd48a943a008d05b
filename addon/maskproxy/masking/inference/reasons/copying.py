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
    values = {
        wording.key
        for text in texts
        if text.reason in USERS_REASONS and text.holder.tag != "meta"
        if (wording := wording_of(text.rewrite.hidden) if text.rewrite else text.wording)
        if wording.grade > Grade.UNKNOWN and not text.holder.within & Trait.CRUMBS
    }
    # These may be values too. But most are the site's own, so they take no control's name away.
    doubtful = {
        text.wording.key
        for text in texts
        if text.reason is Reason.UNKNOWN_WORDING and not text.attribute and not text.rewrite
        if text.wording.size > 2
    }
    for text in texts if values or doubtful else ():
        wording = text.wording
        if text.reason not in (Reason.INTERFACE, Reason.SITE_CODE) or not wording.size:
            continue
        is_value = wording.key in values or (wording.key in doubtful and not _names_a_control(text))
        if wording.size == 1:
            is_copy = wording.rare > 0 and is_value
        elif wording.grade < Grade.PHRASE and text.reason is Reason.INTERFACE:
            held = [wording.key] if is_value else _values_among(wording.key.split(), values)
            is_copy = bool(held) and (wording.size > 2 or not _names_a_control(text))
            text.rewrite = _round(held, text) if is_copy else None
        else:
            is_copy = is_value and not _names_a_control(text)
        if is_copy:
            text.reason = Reason.COPY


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
        len(values) > 1
        or not text.wording.key.endswith(f" {values[0]}")
        or not _names_a_control(text)
    ):
        return None
    words = list(WORD.finditer(text.raw))
    if len(words) != text.wording.key.count(" ") + 1 or text.attribute == "value":
        return None
    start, end = words[-1 - values[0].count(" ")].start(), len(text.raw.rstrip())
    return Rewrite(text.raw[:start], text.raw[start:end], text.raw[end:])

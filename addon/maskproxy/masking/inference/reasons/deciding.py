"""Weighs one text's wording against its place."""

import re
from collections.abc import Callable
from functools import cached_property

from maskproxy.masking.inference.reasons.icons import is_icon
from maskproxy.masking.inference.reasons.page import Page, Text
from maskproxy.masking.inference.reasons.places.kinds import Place
from maskproxy.masking.inference.reasons.setting import Setting
from maskproxy.masking.inference.reasons.site_name import SiteName
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.reasons.verdicts import Reason, Rewrite
from maskproxy.masking.inference.wording import closed_lists, slots
from maskproxy.masking.inference.wording.grading import Grade, wording_of
from maskproxy.masking.inference.wording.lists import lists

_EXPRESSIONS = re.compile(r"\{\{[^{}]{1,120}\}\}|\$\{[^{}]{1,120}\}|\[\[[^][]{1,120}\]\]")
_VARIABLE = re.compile(r"\W{2,4}[\w.]{1,24}\W{1,4}")
_DIRECTIVE = re.compile(r"[xv]-|(?:data-)?ng-|[@:]\w")
_COUNT = re.compile(r"\W{0,3}(?:\d[\d.,]{0,9}k?|[Nn]o) (\w+)\W{0,2}")
_NUMBERED = re.compile(r"(\w+) (?:#|No\. ?)?\d{1,12}")
_ZONE = re.compile(r"[A-Z]\w+(?:/[\w+-]+){1,2}(?: \(?(?:GMT|UTC)[\d:+-]{0,7}\)?)?")
_OFFERED = (
    Place.CONTROL,
    Place.MENU,
    Place.SIGNPOST,
    Place.HEADING,
    Place.NAME,
    Place.COLUMN_HEADER,
    Place.RECORD_CONTROL,
    Place.CHOICE,
)
_WHY_NOT = {Place.VALUE: Reason.VALUE, Place.SUBJECT: Reason.SUBJECT}


class Decider:
    def __init__(self, page: Page, setting: Setting) -> None:
        self._page, self._setting = page, setting
        self.site_name = SiteName(page, setting)

    def decide(self, text: Text, place_of: Callable[[Text], Place]) -> None:
        """Sets the text's reason. Its place is worked out only if that matters."""
        grade, setting = text.wording.grade, self._setting
        if grade is Grade.WORDLESS:
            text.reason = Reason.WORDLESS if text.raw else Reason.RULE
        elif text.holder.within & Trait.VOUCHED:
            text.reason = Reason.VOUCHED
        elif grade is Grade.FIXED or _is_a_count(text) or _is_a_time_zone(text):
            text.reason = Reason.FIXED_VALUE
        elif text.plain in setting.typed:
            text.reason = Reason.TYPED
        elif self._is_a_pattern(text):
            text.reason = Reason.SITE_CODE
        else:
            place = place_of(text)
            text.reason = self._reason_at(text, place) or _WHY_NOT.get(
                place, Reason.UNKNOWN_WORDING
            )
            if not text.reason.shows and not setting.is_strict and not text.is_masked:
                self._show_fixed_part(text, place)

    def _reason_at(self, text: Text, place: Place) -> Reason | None:
        wording, allowed, box = text.wording, place.value, text.holder
        if box.within & Trait.OPTION and _is_a_fixed_choice(text):
            return Reason.FIXED_VALUE
        if self._setting.is_strict:
            is_offered = place in _OFFERED or (place is Place.FURNITURE and box.control)
            return Reason.INTERFACE if is_offered and allowed.covers_phrase(wording) else None
        # The rest of the page could show such words to be a record's value, or a copy of one.
        must_wait = self._setting.is_unfinished and wording.core.count(" ") >= 2
        if allowed.covers_phrase(wording) or (
            allowed.covers_words(wording)
            and not (must_wait or slots.has_filled_in_part(text.plain))
        ):
            return Reason.INTERFACE
        is_allowed = allowed.orders <= Grade.PHRASE or not wording.is_an_order
        if is_allowed and wording.size <= allowed.phrase and wording.key in self._setting.site_code:
            return Reason.SITE_CODE
        if _is_initials(text) or is_icon(text):
            return Reason.INTERFACE
        return Reason.SITE_NAME if box.record is None and self.site_name.is_in(text) else None

    def _show_fixed_part(self, text: Text, place: Place) -> None:
        """As "Reply to" and "3 hours ago" stay round a name."""
        plain, box = text.plain, text.holder
        is_plain = place in (Place.PLAIN, Place.CHOICE) and box.control is None
        may_be_message = place.value.formats or (is_plain and not text.is_prose)
        slot = slots.in_message(plain) if may_be_message else None
        if slot is not None and not _fits(slot, place, text):
            slot = None
        if text.attribute and place.value.formats:
            slot = slots.in_quotes(plain) or slot
        is_byline = box.control is None and not box.within & (Trait.HEADING | Trait.BODY)
        if slot is None and is_byline and not text.attribute:
            slot = slots.in_byline(plain)
        if slot is None:
            return
        filled = plain[slot.start : slot.end]
        wording = wording_of(filled)
        # As "message" is, in "Select message to change".
        is_noun = wording.grade > Grade.UNKNOWN and wording.size <= 1 + bool(slot.after)
        is_unquoted = slot.before and plain[slot.start - 1] == " " and filled.islower()
        is_its_own = is_noun and is_unquoted and box.record is None and slot.before + slot.after > 1
        is_its_own = is_its_own and place.value.covers_mood(text.wording)
        if is_its_own or wording.grade >= Grade.FIXED or filled in self._setting.typed:
            text.reason = Reason.INTERFACE
        else:
            space_before, space_after = " " * text.raw[0].isspace(), " " * text.raw[-1].isspace()
            before, after = space_before + plain[: slot.start], plain[slot.end :] + space_after
            text.rewrite = Rewrite(before, filled, after)

    def _is_a_pattern(self, text: Text) -> bool:
        """A framework fills in `{{ name }}`, and then the result is judged."""
        if "{" not in text.plain and "[[" not in text.plain:
            return False
        rest = _EXPRESSIONS.sub("0", text.plain)
        if rest == text.plain or wording_of(rest).size > 3 or self._setting.is_strict:
            return False
        if any("v-pre" in box.attributes for box in text.holder.upwards()):
            return False
        if text.holder.within & Trait.TEMPLATE:
            return True
        if self._setting.is_fetched:  # It may be a template, as a whole.
            return all(map(_VARIABLE.fullmatch, _EXPRESSIONS.findall(text.plain)))
        return not self._setting.is_drawn and self._is_under_a_directive(text)

    def _is_under_a_directive(self, text: Text) -> bool:
        """There a site can't let its users write, since the framework would run it."""
        mount = next((box for box in text.holder.upwards() if box.get("id") == "app"), None)
        return mount is not None or any(box in self._directed for box in text.holder.upwards())

    @cached_property
    def _directed(self) -> set[object]:
        boxes = (box for box in self._page.boxes if any(map(_DIRECTIVE.match, box.attributes)))
        return {each for box in boxes for each in (box, box.parent)}


def _fits(slot: slots.Slot, place: Place, text: Text) -> bool:
    """One known word is no sign of a message, except on a button. A subject can start with it."""
    if not place.value.formats:
        return slot.before > 0 and slot.after > 0
    is_on_a_button = text.attribute or text.holder.within & (Trait.BUTTON | Trait.LABEL)
    return slot.before + slot.after > 1 or bool(is_on_a_button)


def _is_a_count(text: Text) -> bool:
    """As "5 replies" and "No tags" are, and by the same nouns "Ticket #12"."""
    if text.wording.size > 2:
        return False
    found = _COUNT.fullmatch(text.plain) or _NUMBERED.fullmatch(text.plain)
    return found is not None and found[1].lower().removesuffix("s") in closed_lists.COUNTED


def _is_a_fixed_choice(option: Text) -> bool:
    """A country, a language, a currency or a time zone."""
    words = option.wording.key.split()
    name = " ".join(word for word in words if word not in ("gmt", "utc"))
    return name in lists().choices


def _is_a_time_zone(text: Text) -> bool:
    """By its name in the tz database, which a list that scripts draw holds hundreds of."""
    return "/" in text.plain and bool(_ZONE.fullmatch(text.plain)) and _is_a_fixed_choice(text)


def _is_initials(text: Text) -> bool:
    return text.plain.isascii() and len(text.plain) <= 2 and text.plain.isupper()

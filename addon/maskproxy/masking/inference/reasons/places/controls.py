"""The places of links, buttons, labels and options outside records."""

import re

from maskproxy.masking.inference.reasons.page import Box, Text
from maskproxy.masking.inference.reasons.places.kinds import Place
from maskproxy.masking.inference.reasons.places.links import (
    USERS_CHOICES,
    Target,
    is_about_the_same,
)
from maskproxy.masking.inference.reasons.places.surroundings import Surroundings
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.wording.tokens import key_of

_LABEL_TEXTS = 12
_WAY = re.compile("(?:back|return|skip|jump) to |(?:previous|next|older|newer) \\w+$")
_ASKS_TO_PICK = re.compile("select|choose|pick|search|filter")
_HOLDS_AN_ID = re.compile(r"data-(?:.*-)?(?:id|value|name)")


def place_of_control(around: Surroundings, text: Text, control: Box) -> Place:
    wording, is_data = text.wording, around.column(text).holds_data
    is_in_menu = bool(control.within & (Trait.MENU | Trait.MARGIN))
    is_offered = is_in_menu or bool(control.traits & Trait.BUTTON)
    if wording.is_among("actions"):
        return Place.RECORD_CONTROL
    if text.plain.endswith(":") and wording.size <= 2 and not (is_data or text.attribute):
        return Place.NAME
    if control.get("role") == "combobox" and not text.attribute:
        return Place.MENU if _ASKS_TO_PICK.match(text.wording.key) else Place.CHOICE
    item = control.nearest(Trait.ITEM)
    is_no_row = item is None or item.tag == "article" or control.within & Trait.MENU
    if not is_data and is_no_row and _WAY.match(wording.key):
        return Place.MENU
    if place := _place_by_address(around, text, control, is_offered=is_offered):
        return place
    if is_data or picks_a_record(around, text, control):
        return Place.CHOICE if is_offered else Place.VALUE
    return _place_by_look(around, text, control, is_in_menu=is_in_menu)


def _place_by_address(
    around: Surroundings, text: Text, link: Box, *, is_offered: bool
) -> Place | None:
    """`is_offered`: it is in a menu, or looks like a button. None if the address doesn't decide."""
    is_data, is_listed = around.column(text).holds_data, link.within & Trait.ITEM
    # Sanitisers take the classes off an author's links.
    has_class = bool(link.get("class"))
    match around.target(text, link):
        case Target.ACTION if is_offered or has_class:
            return Place.CONTROL if text.attribute else Place.MENU
        case Target.ACTION:
            return Place.RECORD_CONTROL if is_data or is_listed else Place.MENU
        case Target.NAMED:
            return Place.CHOICE if is_offered and text.wording.size == 1 else Place.VALUE
        case Target.RECORD:
            return _place_of_records_link(around, text, link, is_offered=is_offered)
        case Target.SLUG if is_offered and not is_data:
            return Place.MENU if around.is_among_routes(link) else Place.RECORD_CONTROL
        case Target.SLUG if not is_data:
            return Place.CHOICE if is_listed else Place.FURNITURE
        case Target.ROUTE if is_offered or (has_class and not is_data):
            return Place.CONTROL
        case Target.ROUTE if not is_data and not is_listed:
            return Place.MENU
        case Target.FILTER if is_listed and not (is_offered or is_data):
            return Place.FURNITURE
    return None


def _place_of_records_link(
    around: Surroundings, text: Text, link: Box, *, is_offered: bool
) -> Place:
    """One to the very record that the page shows is a tab or a tool of it."""
    if around.column(text).holds_data:
        return Place.VALUE
    if (is_offered or link.get("class")) and is_about_the_same(link.get("href"), around.url):
        return Place.MENU if is_offered else Place.RECORD_CONTROL
    if link.traits & Trait.BUTTON and not text.attribute:
        return Place.RECORD_CONTROL
    return Place.CHOICE if is_offered else Place.VALUE


def _place_by_look(around: Surroundings, text: Text, control: Box, *, is_in_menu: bool) -> Place:
    if control.tag == "summary":
        return Place.HEADING
    is_in_a_list = control.parent is not None and control.parent.tag in ("ul", "ol")
    is_a_row = control.get("role") == "treeitem" or (is_in_a_list and not is_in_menu)
    if is_a_row or "download" in control.attributes:
        return Place.CHOICE
    is_an_entry = control.get("role") in ("tab", "menuitem") or control.within & Trait.ITEM
    if text.attribute and not control.worded:  # an icon's name
        if is_in_menu or control.traits & Trait.BUTTON:
            return Place.CONTROL
        if text.attribute != "alt" and not control.within & Trait.ITEM:
            return Place.MENU
    if control.traits & Trait.BUTTON and control.within & Trait.ITEM and not is_in_menu:
        return Place.HEADING  # as a poll's answer is
    if control.traits & Trait.BUTTON:
        return Place.MENU if is_an_entry else Place.CONTROL
    if is_in_menu:
        return Place.MENU
    if control.within & Trait.ITEM:
        count = around.column(text).count
        return Place.MENU if count > 3 else Place.SIGNPOST if count > 1 else Place.CHOICE
    return Place.SIGNPOST


def picks_a_record(around: Surroundings, text: Text, control: Box) -> bool:
    """As an entry does in a drawn list of users or labels, by an id or by its own words."""
    if control.tag == "button" and not control.within & (Trait.MENU | Trait.ITEM):
        return False
    return any(
        (value.isdigit() and around.column(text).count > 1)
        or (text.wording.size > 1 and key_of(value) == text.wording.key)
        for name, value in control.attributes.items()
        if value and _HOLDS_AN_ID.fullmatch(name)
    )


def place_of_label(around: Surroundings, text: Text, label: Box) -> Place:
    box = text.holder
    if box.control is not label or (box.within & Trait.VALUE and not _is_outside(box, label)):
        return Place.VALUE
    if label.end - label.start > _LABEL_TEXTS and not label.inside & Trait.OPTION:
        return Place.VALUE
    if (tick := _tick_box_of(label)) is not None:
        return _place_beside_tick_box(around, text, label, tick)
    if label.tag in ("legend", "caption"):
        has_fields = label.parent is not None and label.parent.inside & Trait.FIELD
        return Place.CONTROL if has_fields else Place.HEADING  # else it may be a poll's question
    if label.tag == "label" and label.record is None:
        return Place.CONTROL
    if label.within & Trait.LINK and label.record is not None:
        return Place.VALUE  # the title of a search's result
    return Place.VALUE if around.column(text).holds_data and label.tag == "dt" else Place.NAME


def _place_beside_tick_box(around: Surroundings, text: Text, label: Box, tick: Box) -> Place:
    """A poll's answers, a list's tasks and a filter's tags are tick boxes' labels."""
    value, is_grouped = tick.get("value"), around.is_in_a_group(tick)
    if is_grouped and USERS_CHOICES.search(tick.get("name")):
        return Place.VALUE
    is_own_value = key_of(value) == text.wording.key and (is_grouped or text.wording.size > 1)
    if is_own_value or around.column(text).holds_data or label.within & Trait.ITEM:
        return Place.CHOICE
    if not is_grouped:
        is_a_setting = tick.get("name") or label.within & (Trait.FORM | Trait.MENU | Trait.DIALOG)
        return Place.CONTROL if is_a_setting else Place.HEADING
    return Place.FURNITURE if value.isdigit() or value in ("", "on") else Place.MENU


def _is_outside(box: Box, label: Box) -> bool:
    """Whether the name that says "value" is on the label or round it, and not within it."""
    named = box.nearest(Trait.VALUE)
    return named is None or any(outer is named for outer in label.upwards())


def place_of_option(around: Surroundings, text: Text, option: Box) -> Place:
    holder = next((box for box in option.upwards() if box.tag == "select"), option.parent)
    value = option.attributes.get("value")
    if value == "":
        return Place.MENU
    names = (holder.get("name"), holder.get("id")) if holder else ()
    if any(map(USERS_CHOICES.search, names)) or around.column(text).holds_data:
        return Place.VALUE
    keywords = set(key_of(value or "").split())
    words = text.wording.key.split()
    if keywords and keywords < set(words):
        return Place.MENU
    if around.column(text).count == 1 and not keywords:
        return Place.VALUE
    # Its value is its words, as a tag's is, and too few others show it to be one of a fixed set.
    may_be_a_tag = (value is None or keywords == set(words)) and around.column(text).count < 4
    if may_be_a_tag:
        return Place.CHOICE
    return Place.HEADING if keywords and not keywords >= set(words) else Place.FURNITURE


def _tick_box_of(label: Box) -> Box | None:
    if label.tag != "label":
        return None
    siblings = label.parent.children if label.parent and len(label.parent.children) <= 4 else ()
    near = (box for box in (*label.downwards(), *siblings) if box.tag == "input")
    return next((box for box in near if box.get("type") in ("checkbox", "radio")), None)

"""Tells a section's heading and a trail's steps from the page's subject."""

import re
from enum import Enum, auto

from maskproxy.masking.inference.reasons.page import Box, Text
from maskproxy.masking.inference.reasons.places import links
from maskproxy.masking.inference.reasons.places.kinds import Place
from maskproxy.masking.inference.reasons.places.links import Target, target_of
from maskproxy.masking.inference.reasons.places.surroundings import Surroundings
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.wording.grading import Grade

_LOOK_AHEAD = 12
_CARD_TEXTS = 6
_USERS_TARGETS = (Target.RECORD, Target.NAMED)
# As a ticket's or a reply's subject is marked.
_NUMBERED = re.compile(r"#\d|^\s*(?:Re|Fwd?|AW|WG|TR|RV):", re.IGNORECASE)
_COUNTED = re.compile(r"\(\d+\)\s*$")


class _Heads(Enum):
    """What comes first after a heading."""

    RECORD = auto()
    LIST = auto()
    FORM = auto()
    OTHER = auto()


def place_of_heading(around: Surroundings, text: Text) -> Place:
    heading, control = text.holder.nearest(Trait.HEADING), text.holder.control
    assert heading is not None
    if control is not None and _leads_to_a_record(around, text, control):
        return Place.VALUE
    if _names_the_view(around, text):
        return Place.MENU
    if text.wording.is_among("discussion"):
        return Place.HEADING
    if is_the_subject(around, text) or is_in_authors_markup(heading):
        return Place.SUBJECT
    if heading.within & Trait.MENU:
        return Place.NAME
    is_long = heading.end - heading.start > _LOOK_AHEAD
    if (
        is_long
        or _NUMBERED.search(around.page.sentence_in(heading))
        or _titles_a_card(around, heading)
    ):
        return Place.SUBJECT
    return _place_by_what_follows(around, text, heading)


def counts_its_section(around: Surroundings, text: Text) -> bool:
    """As "Attachments (3)" does. A thread's title with a count is a link to it, or in a list."""
    heading, link = text.holder.nearest(Trait.HEADING), text.holder.control
    if heading is None or heading.tag == "h1" or heading.worded != 1:
        return False
    if heading.within & (Trait.LIST | Trait.BODY | Trait.VALUE) or around.is_in_the_title(text):
        return False
    leads_away = link is not None and not link.get("href").startswith("#")
    return not leads_away and bool(_COUNTED.search(around.page.sentence_in(heading)))


def _leads_to_a_record(around: Surroundings, text: Text, link: Box) -> bool:
    target = target_of(link.get("href"), text.wording)
    is_a_slug = target is Target.SLUG and not link.within & Trait.MENU
    return is_a_slug or target in _USERS_TARGETS or around.column(text).holds_data


def _titles_a_card(around: Surroundings, heading: Box) -> bool:
    """It opens a small part that has a link to one record, and no list."""
    card = heading.parent
    if card is None or card.end - card.start > _CARD_TEXTS or card.start != heading.start:
        return False
    if card.inside & (Trait.ITEM | Trait.RECORD | Trait.FIELD) or card.traits & Trait.PAGE:
        return False
    controls = (text.holder.control for text in around.page.texts_in(card))
    return any(link and links.is_a_records(link.get("href")) for link in controls)


def _place_by_what_follows(around: Surroundings, text: Text, heading: Box) -> Place:
    wording, is_title = text.wording, heading is around.title or heading.tag == "h1"
    match _heads(around, heading, text):
        case _Heads.FORM:
            return Place.MENU if wording.is_an_order else Place.HEADING
        case _Heads.LIST:
            return Place.NAME
        case _Heads.RECORD if is_title or around.title is None or wording.size > 2:
            return Place.SUBJECT
    if wording.is_an_order:
        return Place.MENU if _is_confirmed(around, heading, text) else Place.SUBJECT
    if is_title and (links.is_a_records(around.url) or wording.grade < Grade.PHRASE):
        return Place.CHOICE if wording.size == 1 else Place.SUBJECT
    return Place.HEADING


def _is_confirmed(around: Surroundings, heading: Box, own: Text) -> bool:
    """A dialog's heading asks, or its button does what the heading says."""
    verb = own.wording.key.partition(" ")[0]
    return own.plain.endswith("?") or any(
        text.holder.within & Trait.BUTTON and text.wording.key.partition(" ")[0] == verb
        for text in around.page.texts[heading.end : heading.end + _LOOK_AHEAD]
        if text.holder.record is None and text.holder.within & Trait.DIALOG
    )


def is_in_authors_markup(box: Box) -> bool:
    """By its name. Sites give such names to whole layouts too, and those hold forms."""
    body = box.nearest(Trait.BODY)
    return body is not None and not body.inside & (Trait.FIELD | Trait.FORM | Trait.BODY)


def is_the_subject(around: Surroundings, text: Text) -> bool:
    """The page's title has the same words, and its address is one record's."""
    if not around.is_in_the_title(text) or links.is_the_pages_route(around.url, text.wording):
        return False
    return links.is_a_records(around.url) or target_of(around.url, text.wording) is Target.NAMED


def place_of_crumb(around: Surroundings, text: Text) -> Place:
    trail = [box for box in text.holder.upwards() if box.traits & Trait.CRUMBS][-1]
    later = around.page.texts[text.index + 1 : trail.end]
    control = text.holder.control
    is_last = not any(each.has_words or each.plain[-1].isdigit() for each in later)
    if is_last and trail.worded > 1:
        return Place.NAME if _names_the_view(around, text) else Place.SUBJECT
    target = target_of(control.get("href"), text.wording) if control else Target.UNKNOWN
    if target in (*_USERS_TARGETS, Target.ACTION) or (
        target is Target.SLUG and text.wording.grade < Grade.PHRASE
    ):
        return Place.VALUE
    return Place.NAME if target is Target.ROUTE else Place.FURNITURE


def _names_the_view(around: Surroundings, heading: Text) -> bool:
    """Whether the page's address says the same, or a menu's link to this very page does."""
    is_the_route = links.is_the_pages_route(around.url, heading.wording)
    return is_the_route or heading.wording.key in around.names_in_the_menu


def _heads(around: Surroundings, heading: Box, own: Text) -> _Heads:
    for text in around.page.texts[heading.end : heading.end + _LOOK_AHEAD]:
        box = text.holder
        if box.within & (Trait.LIST | Trait.COLUMN_HEADER | Trait.HELP | Trait.NOTICE):
            # A list's heading is one noun, and a thread's is mostly more.
            is_noun = own.wording.size == 1 and not links.is_a_records(around.url)
            is_post = (
                box.record
                and (box.record.inside & Trait.PROSE or own.wording.is_an_order)
                and not box.within & Trait.ROW
            )
            return _Heads.RECORD if is_post and not is_noun else _Heads.LIST
        if box.control is not None and box.control.tag == "label":
            return _Heads.FORM
        if box.record is not None or text.is_prose or box.within & (Trait.BODY | Trait.REGION):
            return _Heads.RECORD
        if box.control is None and text.wording.is_among("bylines"):
            return _Heads.RECORD
    return _Heads.FORM if heading.within & Trait.FORM else _Heads.OTHER

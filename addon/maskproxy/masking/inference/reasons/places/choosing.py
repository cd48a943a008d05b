"""Picks the place of a text in the page's flow."""

from itertools import islice, takewhile

from maskproxy.masking.inference.reasons.page import Box, Text
from maskproxy.masking.inference.reasons.places.controls import (
    picks_a_record,
    place_of_control,
    place_of_label,
    place_of_option,
)
from maskproxy.masking.inference.reasons.places.headings import (
    counts_its_section,
    is_in_authors_markup,
    is_the_subject,
    place_of_crumb,
    place_of_heading,
)
from maskproxy.masking.inference.reasons.places.in_records import place_in_record
from maskproxy.masking.inference.reasons.places.kinds import Place
from maskproxy.masking.inference.reasons.places.links import Target
from maskproxy.masking.inference.reasons.places.surroundings import Surroundings
from maskproxy.masking.inference.reasons.traits import Trait

_CLICKABLE = ("onclick", "tabindex")


def place_of(around: Surroundings, text: Text) -> Place:
    box = text.holder
    control = box.control
    if control is not None and control.traits & Trait.OPTION:
        return place_of_option(around, text, control)
    if box.within & Trait.COLUMN_HEADER:
        return Place.CONTROL if control and control.traits & Trait.BUTTON else Place.COLUMN_HEADER
    if box.within & Trait.CRUMBS:
        return place_of_crumb(around, text)
    if control is not None and control.traits & Trait.LABEL:
        return place_of_label(around, text, control)
    if box.within & Trait.HEADING and counts_its_section(around, text):
        return Place.HEADING
    if box.record is not None or box.within & Trait.CELL:
        return place_in_record(around, text)
    if around.is_named_value(text) and not _leads_to_a_fixed_page(around, text):
        return Place.VALUE
    if box.within & Trait.HEADING and not (control and control.traits & Trait.BUTTON):
        return place_of_heading(around, text)
    return _plain(around, text) if control is None else place_of_control(around, text, control)


def _leads_to_a_fixed_page(around: Surroundings, text: Text) -> bool:
    """As "Tag cloud" does in a menu. A link to a user's tag would have its words, or an id."""
    link = text.holder.control
    if link is None or not link.within & Trait.MENU or text.wording.size < 2:
        return False
    return around.target(text, link) is Target.ROUTE


def _plain(around: Surroundings, text: Text) -> Place:
    box = text.holder
    if box.within & (Trait.HELP | Trait.NOTICE) and box.within & Trait.FORM:
        return Place.SMALL_PRINT
    if is_the_subject(around, text) or is_in_authors_markup(box) or box.tag == "dd":
        return Place.VALUE
    if box.within & Trait.NOTICE:
        return Place.MENU if text.plain[-1] in ".!。" else Place.HEADING
    if text.plain.endswith((":", "\uff1a")) or around.is_name_in_a_pair(text):
        return Place.NAME
    if around.follows_a_label(text) or picks_a_record(around, text, box):
        return Place.VALUE
    item = box.nearest(Trait.ITEM)
    if item is not None and item.worded <= 2 and not box.within & (Trait.MENU | Trait.MARGIN):
        return Place.VALUE
    if text.wording.is_an_order and text.plain[-1] not in ".!。" and not _may_be_clicked(box):
        return Place.VALUE
    if around.column(text).holds_data and _is_repeated(box):
        return Place.VALUE
    if any(outer.tag == "footer" and _is_the_pages(outer) for outer in box.upwards()):
        return Place.SMALL_PRINT
    return Place.PLAIN if _is_among_the_sites(around, text) else Place.CHOICE


def _is_among_the_sites(around: Surroundings, text: Text) -> bool:
    """Two known words could be a card's title or a short message, but seldom here."""
    box, column = text.holder, around.column(text)
    if box.within & (Trait.FORM | Trait.MENU | Trait.MARGIN | Trait.DIALOG):
        return True
    return (
        text.plain[-1] in ".!…。"
        or text.plain[0].isdigit()
        or (len(column.keys) > 1 and not column.unknown)
        or _captions_a_number(around, text)
    )


def _captions_a_number(around: Surroundings, text: Text) -> bool:
    pair = text.holder.parent or text.holder
    return pair.end - pair.start == 2 and any(
        each.plain.replace(",", "").isdigit() for each in around.page.texts_in(pair)
    )


def _may_be_clicked(box: Box) -> bool:
    own = takewhile(lambda outer: outer.worded == 1, islice(box.upwards(), 2))
    return bool(box.within & (Trait.MENU | Trait.FORM)) or any(
        name in outer.attributes for outer in own for name in _CLICKABLE
    )


def _is_repeated(box: Box) -> bool:
    return box.tag != "p" or bool(box.attributes)


def _is_the_pages(margin: Box) -> bool:
    return not margin.within & (Trait.ITEM | Trait.RECORD | Trait.VALUE)

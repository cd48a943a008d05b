"""The places of tooltips, names for screen readers and other attributes."""

from maskproxy.masking.inference.reasons.page import Text
from maskproxy.masking.inference.reasons.places.controls import place_of_control, place_of_option
from maskproxy.masking.inference.reasons.places.headings import is_the_subject
from maskproxy.masking.inference.reasons.places.kinds import Place
from maskproxy.masking.inference.reasons.places.links import Target
from maskproxy.masking.inference.reasons.places.surroundings import Surroundings
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.reasons.verdicts import Reason


def place_of_attribute(around: Surroundings, text: Text) -> Place:
    """Call it once the texts in the page's flow have their reasons."""
    box = text.holder
    if box.traits & (Trait.AVATAR | Trait.VALUE):
        return Place.VALUE
    if box.tag == "optgroup" or text.is_data:
        return Place.FURNITURE
    if box.traits & Trait.OPTION:
        return place_of_option(around, text, box)
    if box.within & Trait.COLUMN_HEADER or _spells_out_its_control(around, text):
        return Place.CONTROL
    if box.traits & Trait.INPUT_BUTTON and box.record is not None:
        is_one_of_many = box.within & Trait.LIST and not around.is_constant(text)
        return Place.RECORD_CONTROL if is_one_of_many else Place.MENU
    if box.record is not None or box.within & Trait.CELL:
        return _in_record(around, text)
    if box.tag in ("input", "textarea", "select", "form"):
        return Place.CONTROL
    if box.control is not None:
        return place_of_control(around, text, box.control)
    if is_the_subject(around, text):
        return Place.SUBJECT
    return Place.CHOICE if box.tag == "img" else Place.MENU


def _in_record(around: Surroundings, text: Text) -> Place:
    control = text.holder.control
    if control is None:
        return Place.MENU if around.is_constant(text) and text.holder.tag != "img" else Place.CHOICE
    # The tooltip of a link with words may be a record's name, which several rows can share.
    is_a_worded_link = control.worded and control.get("href") and not control.traits & Trait.BUTTON
    may_be_a_name = is_a_worded_link and (text.attribute == "title" or not text.wording.is_an_order)
    if around.is_constant(text) and not may_be_a_name:
        return Place.CONTROL
    if control.tag == "button":
        return Place.SIGNPOST
    is_a_tool = not control.worded or around.target(text, control) is Target.ACTION
    return Place.RECORD_CONTROL if is_a_tool else Place.CHOICE


def _spells_out_its_control(around: Surroundings, text: Text) -> bool:
    """As "Move this comment to the trash" does for a link that shows "Trash"."""
    control = text.holder.control
    if control is None or control.worded != 1 or control.end - control.start > 3:
        return False
    own = next(each for each in around.page.texts_in(control) if each.has_words)
    return own.reason is Reason.INTERFACE and f" {own.wording.key} " in f" {text.wording.key} "

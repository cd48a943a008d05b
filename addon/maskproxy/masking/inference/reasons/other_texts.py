"""Texts that are not in the page's flow: attributes, fields' values, the title and descriptions."""

import re
from collections.abc import Collection
from functools import partial

from maskproxy.masking.inference.reasons.deciding import Decider
from maskproxy.masking.inference.reasons.page import Box, Page, Text
from maskproxy.masking.inference.reasons.places.attributes import place_of_attribute
from maskproxy.masking.inference.reasons.places.kinds import Place
from maskproxy.masking.inference.reasons.places.surroundings import Surroundings
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.reasons.verdicts import USERS_REASONS, Reason, Rewrite
from maskproxy.masking.inference.wording.grading import Grade, wording_of

# The guard is given these patterns too, so each means the same in JavaScript.
SPOKEN = (
    "title|alt|label|placeholder|summary|abbr|aria-(?:label|description|placeholder|valuetext"
    "|roledescription)|data-(?:.*-)?(?:original-title|tooltip|tooltip-content|tip|placeholder)"
)
# Any other data counts only if it reads as a sentence, since scripts depend on the rest.
DATA = "data-(?!mask|.*(?:class|style|format|key|bind|action|target|selector|controller|ng-|hx-)).*"
SENTENCE = r"(?:[^\s{}<>=#_\[\]]{1,40}\s+){2}[\s\S]*"
# The names of the `<meta>` elements that describe a page.
DESCRIPTIVE = (
    "(?!.*(?:csrf|token|config|url))"
    ".*(?:title|description|author|keywords|subject|abstract|summary|tag|name|alt).*"
)

_SPOKEN, _DATA, _SENTENCE, _DESCRIPTIVE = map(re.compile, (SPOKEN, DATA, SENTENCE, DESCRIPTIVE))
_RAW_TEXT = frozenset({"textarea", "title", "iframe", "noembed", "noframes"})
_HOLDING_TEXT = _RAW_TEXT | {"input", "meta", "option"}
_BUTTON_TYPES = ("submit", "button", "reset")
_UNSEEN_TYPES = ("hidden", "checkbox", "radio", "image", "range", "color")
_TITLE_PARTS = re.compile(r"(\s+(?:[|·•»«\u2039\u203a:/\u2013\u2014-]|::)\s+)")
_USERS_PARTS = Trait.DISCUSSION | Trait.RECORD | Trait.BODY | Trait.VALUE


def other_texts(page: Page) -> list[Text]:
    found: list[Text] = []
    names = set[str]().union(*[box.attributes for box in page.uncommon])
    spoken, data = (set(filter(kind.fullmatch, names)) for kind in (_SPOKEN, _DATA))
    judged = spoken | data
    for box in page.uncommon:
        if box.tag not in _HOLDING_TEXT and judged.isdisjoint(box.attributes):
            continue
        if box.traits & Trait.REGION or _names_a_style(box):
            continue
        for name, value in box.attributes.items():
            if value and (name in spoken or (name in data and _SENTENCE.match(value))):
                found.append(page.text_of(box, value, [], name))
        if (box.tag == "input" and not _is_a_token(box)) or _is_a_suggestion(box):
            found.append(page.text_of(box, box.get("value"), [], "value"))
        elif box.tag in _RAW_TEXT:
            found.append(page.text_of(box, box.node.text(), list(box.node.iter(True))))
        elif box.tag == "meta" and _DESCRIPTIVE.fullmatch(_meta_name(box)):
            found.append(page.text_of(box, box.get("content"), [], "content"))
    return [text for text in found if text.plain]


def is_judged_data(name: str, value: str) -> bool:
    is_data = _DATA.fullmatch(name) and _SENTENCE.match(value)
    return bool(is_data or _SPOKEN.fullmatch(name))


def is_filled_in(text: Text) -> bool:
    box = text.holder
    is_value = text.attribute == "value" and box.get("type").lower() not in _BUTTON_TYPES
    return is_value or (box.tag == "textarea" and not text.attribute)


def decide_others(
    page: Page, others: list[Text], own: Collection[Text], decider: Decider, around: Surroundings
) -> None:
    """`own` is the page's own prose, if it is a publication."""
    for text in sorted(others, key=lambda each: each.holder.tag == "title"):
        box = text.holder
        near = page.texts[min(box.start, len(page.texts) - 1)] if page.texts else None
        if own and _is_among(page, box, own) and not is_filled_in(text):
            text.reason = Reason.PUBLICATION
        elif box.tag == "title" and box.parent is not None and box.parent.tag == "head":
            _decide_title(page, text, others, decider)
        elif near is not None and box.end - box.start == 1 and near.plain == text.plain:
            text.reason = near.reason
        elif is_filled_in(text) or box.tag == "meta":
            decider.decide(text, lambda _: Place.VALUE)
        elif not text.attribute:
            decider.decide(text, lambda _: Place.CHOICE)
        else:
            decider.decide(text, partial(place_of_attribute, around))
        if is_filled_in(text) or text.attribute == "value":
            text.rewrite = None  # a field is masked whole


def _is_among(page: Page, box: Box, own: Collection[Text]) -> bool:
    """By its own texts, or else by those beside it in the smallest element that has any."""
    part = next((outer for outer in box.upwards() if outer.start < outer.end), None)
    if part is None or (part.traits & Trait.PAGE and not box.within & _USERS_PARTS):
        return True
    beside = page.texts[max(box.start - 1, part.start) : min(box.start + 1, part.end)]
    return all(text in own for text in beside)


def _decide_title(page: Page, title: Text, others: list[Text], decider: Decider) -> None:
    """Its first and last parts stay, as far as the page shows the same words and masks none."""
    shown = {text.plain for text in page.texts if text.reason.shows}
    parts = _TITLE_PARTS.split(title.plain)
    shown |= {part for part in parts if _is_one_known_word(part)}
    shown.update(filter(decider.site_name.is_in_the_code, parts[1:][-1:]))
    shown -= {text.plain for text in (*page.texts, *others) if text.reason in USERS_REASONS}
    masked = [
        index
        for index, part in enumerate(parts)
        if index % 2 == 0
        and part not in shown
        and wording_of(part).grade < Grade.FIXED
        and not decider.site_name.is_in(page.text_of(title.holder, part, []))
    ]
    decider.decide(title, lambda _: Place.SUBJECT)
    if not masked and not title.reason.shows:
        title.reason, title.rewrite = Reason.INTERFACE, None
    elif not title.reason.shows:
        cuts = (parts[: masked[0]], parts[masked[0] : masked[-1] + 1], parts[masked[-1] + 1 :])
        title.rewrite = Rewrite(*map("".join, cuts))


def _is_one_known_word(part: str) -> bool:
    return wording_of(part).grade is Grade.PHRASE and part.isalpha()


def _is_a_token(field: Box) -> bool:
    """A value that no person sees is masked only if it is words."""
    return field.get("type").lower() in _UNSEEN_TYPES and " " not in field.get("value").strip()


def _is_a_suggestion(box: Box) -> bool:
    """A browser shows the values of a `<datalist>`'s options."""
    return box.tag == "option" and box.parent is not None and box.parent.tag == "datalist"


def _meta_name(meta: Box) -> str:
    return (meta.get("name") or meta.get("property") or meta.get("itemprop")).lower()


def _names_a_style(box: Box) -> bool:
    """A style sheet's title picks which sheets apply."""
    return box.tag == "style" or (box.tag == "link" and "stylesheet" in box.get("rel").lower())

"""Gives each of a page's texts a reason to be shown, or masks it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from selectolax.lexbor import LexborNode

from maskproxy.masking.inference.reasons import evidence, publication
from maskproxy.masking.inference.reasons.bodies import Bodies
from maskproxy.masking.inference.reasons.catalogue import product_names
from maskproxy.masking.inference.reasons.copying import mask_copies
from maskproxy.masking.inference.reasons.deciding import Decider
from maskproxy.masking.inference.reasons.icons import without_icons
from maskproxy.masking.inference.reasons.margins import own_margins
from maskproxy.masking.inference.reasons.other_texts import decide_others, other_texts
from maskproxy.masking.inference.reasons.page import Box, Page, Text
from maskproxy.masking.inference.reasons.places.choosing import place_of
from maskproxy.masking.inference.reasons.places.surroundings import Surroundings
from maskproxy.masking.inference.reasons.records import find_records
from maskproxy.masking.inference.reasons.setting import Setting
from maskproxy.masking.inference.reasons.site_words import regrade_controls
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.reasons.verdicts import Reason

_WHATEVER_SURROUNDS = (Reason.PUBLICATION, Reason.VOUCHED, Reason.RULE, Reason.WORDLESS)


@dataclass(frozen=True, slots=True)
class Judgement:
    page: Page
    bodies: list[Box]
    # Attributes, fields' values and the title, outside the bodies.
    others: list[Text]
    is_publication: bool


def judge(root: LexborNode, setting: Setting) -> Judgement:
    page = Page(root, setting)
    for box in page.boxes if setting.vouched else ():
        box.traits |= Trait.VOUCHED if box.node.mem_id in setting.vouched else 0
    users_parts = _ask_structure(page, setting) if setting.always_asks_structure else {}
    find_records(page)
    own = _own_prose(page, setting, users_parts)
    others = other_texts(page)
    regrade_controls(page, [*page.texts, *others])
    around = Surroundings(page, others, setting)
    decider = Decider(page, setting)
    parts = set() if own else _own_parts(page, setting)
    place_in_flow = partial(place_of, around)
    for text in page.texts:
        if text in own or text in parts:
            text.reason = Reason.PUBLICATION
        else:
            decider.decide(text, place_in_flow)
    _decide_split_sentences(page, decider, around)
    bodies = _bodies(page, setting)
    covered = {box for body in bodies for box in body.downwards()}
    others = [text for text in others if text.holder not in covered]
    decide_others(page, others, own, decider, around)
    mask_copies([*page.texts, *others])
    return Judgement(page, bodies, others, bool(own))


def _ask_structure(page: Page, setting: Setting) -> Mapping[int, str] | None:
    parts = setting.structure()
    for box in page.boxes if parts else ():
        if parts and (label := parts.get(box.node.mem_id)):
            box.label = label
            box.traits |= Trait.BODY if box.inside & Trait.PROSE else Trait.VALUE
            box.within |= box.traits
    return parts


def _own_prose(page: Page, setting: Setting, users_parts: Mapping[int, str] | None) -> set[Text]:
    if setting.is_strict or setting.is_framed or not setting.is_whole:
        return set()
    if not evidence.is_publication(page, setting):
        return set()
    if not setting.always_asks_structure:
        users_parts = _ask_structure(page, setting)
    return set() if users_parts is None else set(publication.own_texts(page, users_parts))


def _own_parts(page: Page, setting: Setting) -> set[Text]:
    """Of a page that is no publication."""
    if setting.is_strict or not setting.is_whole:
        return set()
    margins, names = own_margins(page, setting.url), product_names(page)
    return {
        *(margins if margins and evidence.is_public(page, setting) else ()),
        *(names if names and evidence.is_a_shops_own(page, setting) else ()),
    }


def _bodies(page: Page, setting: Setting) -> list[Box]:
    body = next((box for box in page.root.children if box.tag == "body"), None)
    if body is not None and setting.is_framed and not setting.vouched:
        is_interface = body.inside & (Trait.FIELD | Trait.CUT) or (
            body.inside & Trait.BUTTON and setting.is_strict
        )
        # An editor's outer frame has only line numbers, and a letter to measure its font by.
        letters = sum(len(text.wording.key) for text in page.texts_in(body))
        if not is_interface and letters > 1:
            for text in page.texts_in(body):
                text.reason, text.rewrite = Reason.BODY, None
            return [body]
    return [*Bodies(page, setting.is_off_site).find(), *page.too_deep]


def _decide_split_sentences(page: Page, decider: Decider, around: Surroundings) -> None:
    """Emphasis cuts a sentence into pieces, and a short piece is often a known phrase."""
    for box in page.boxes:
        if box.end - box.start < 2 or not box.inside & (Trait.STYLING | Trait.VALUE):
            continue
        texts = page.texts_in(box) if box.is_one_run else []
        pieces = without_icons([text for text in texts if text.reason not in _WHATEVER_SURROUNDS])
        if len(pieces) < 2 or (pieces[0].plain.endswith(":") and not box.within & Trait.LINK):
            continue
        if len(pieces) == 2 and all(text.reason is Reason.FIXED_VALUE for text in pieces):
            continue
        if box.loose and all(map(_is_joining, box.loose)):
            continue
        whole = page.text_of(box, page.sentence_in(box), [])
        whole.index = box.start
        decider.decide(whole, partial(place_of, around))
        for text in pieces:
            text.reason, text.rewrite = whole.reason, None


def _is_joining(text: Text) -> bool:
    return text.reason.shows and (not text.has_words or text.wording.is_among("connectives"))

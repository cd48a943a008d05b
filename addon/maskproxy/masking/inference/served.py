"""Masks what has no reason to be shown, in a tree that a site served."""

import re
from functools import partial

from maskproxy.masking import vocabulary
from maskproxy.masking.html.element import Element
from maskproxy.masking.html.masker import Masker, mark_as_value
from maskproxy.masking.html.tree import HtmlElement
from maskproxy.masking.inference.reasons.grouping import FIELD_LABEL, verdicts_of
from maskproxy.masking.inference.reasons.judge import Judgement
from maskproxy.masking.inference.reasons.page import Box, Text
from maskproxy.masking.inference.reasons.verdicts import Rewrite
from maskproxy.masking.region import Kind, Regions
from maskproxy.rules.plan import Mask

_PLACE_LEVELS = 3
_MARK_CHARS = 6
_WRITTEN_COMMENT = re.compile(
    rf"(?!{vocabulary.DIRECTIVE_COMMENT})\s*+[^\W\d_][^\s:=]*+(?:\s++[^\s=]++)++\s*+"
)
_NUMBERS = re.compile("[0-9]+")
# The guard needs no verdict on these.
_PLAINLY_WORDLESS = re.compile(r"[\s!-@\[-`{-~]{0,72}")


def apply(judgement: Judgement, masker: Masker, regions: Regions) -> bool:
    """Says whether the tree changed."""
    verdicts = verdicts_of(judgement)
    rewritten = partial(_rewritten, masker, regions)
    for masked in verdicts.texts:
        shown, region_id = rewritten(masked.rewrite, masked.label)
        masked.nodes[0].replace_with(shown)
        for node in masked.nodes[1:]:
            node.decompose()
        if masked.element is not None:
            leaf, placeholder = HtmlElement(masked.element), f"[masked {masked.label} {region_id}]"
            mark_as_value(leaf, region_id)
            masker.originals.keep_text(leaf, placeholder, masked.rewrite.hidden)
    for attribute in verdicts.attributes:
        attribute.element.attrs[attribute.name] = rewritten(attribute.rewrite, attribute.label)[0]
    for field in verdicts.fields:
        masker.mask_field(HtmlElement(field), FIELD_LABEL)
    masker.mask_elements((HtmlElement(node), Mask("", label)) for node, label in verdicts.bodies)
    return bool(verdicts)


def drop_written_comments(scope: Element) -> None:
    """A template can put a name or a sentence there. Frameworks' comments look like code."""
    scope.drop_comments(lambda text: bool(_WRITTEN_COMMENT.fullmatch(text)))


def _rewritten(masker: Masker, regions: Regions, rewrite: Rewrite, label: str) -> tuple[str, str]:
    region = regions.add(Kind.TEXT, label, rewrite.hidden)
    if label != "metadata":
        masker.note_masked(rewrite.hidden)
    return rewrite.before + region.placeholder + rewrite.after, region.id


def marks_of(judgement: Judgement, regions: Regions) -> list[str]:
    """A keyed hash of each text that stays, with its place. Call it before `apply`.

    The guard has any other text judged, so the site's own words don't pass in a row that a script
    adds. injected_js/guard/marks.js computes the same hashes.
    """
    marked = {
        f"{_place(text.holder)}{text.attribute}\0{_NUMBERS.sub('0', reading)}"
        for text in (*judgement.page.texts, *judgement.others)
        if text.reason.shows or text.rewrite
        for reading in _readings(text)
    }
    return sorted({regions.id_of(Kind.TEXT, each)[:_MARK_CHARS] for each in marked})


def _readings(text: Text) -> list[str]:
    """The guard sees each node apart, and leaves the placeholders out."""
    if text.rewrite:
        parts = [text.rewrite.before + text.rewrite.after]
    elif len(text.nodes) > 1:
        parts = [node.text_content or "" for node in text.nodes]
    else:
        return [] if _PLAINLY_WORDLESS.fullmatch(text.raw) else [text.plain]
    return [" ".join(part.split()) for part in parts if not _PLAINLY_WORDLESS.fullmatch(part)]


def _place(box: Box) -> str:
    place = ""
    outer: Box | None = box
    for _ in range(_PLACE_LEVELS):
        if outer is None or outer.tag in ("body", "html", "template"):
            break
        place += f"{outer.tag}.{outer.get('class')}\0"
        outer = outer.parent
    return place

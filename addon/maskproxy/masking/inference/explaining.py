"""Lists a page's texts for the operator: shown or masked, why, and a selector for its place."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import cast

from w3lib.encoding import html_to_unicode

from maskproxy.common.untrusted import Untrusted
from maskproxy.masking.boundaries import decide
from maskproxy.masking.html.tree import HtmlTree, for_lexbor
from maskproxy.masking.inference import live
from maskproxy.masking.inference.judging import (
    by_structure,
    judge_drawn,
    judge_served,
    require_site_code,
)
from maskproxy.masking.inference.reasons.judge import Judgement
from maskproxy.masking.inference.reasons.page import Box, Text
from maskproxy.masking.inference.reasons.verdicts import Reason
from maskproxy.masking.job import Job, NeedsError, Scripts
from maskproxy.masking.places.places import Places
from maskproxy.masking.vocabulary import OWNER_MARKERS
from maskproxy.rules.patterns import path_may_match
from maskproxy.rules.plan import Mask

_DECLARED = "The site is declared, and no rule masks it"


@dataclass(frozen=True, slots=True)
class Finding:
    text: Untrusted
    is_shown: bool
    reason: str
    selector: str
    # Empty for an element's own text.
    attribute: str
    # The selector that is being previewed matches it.
    is_previewed: bool


def explain_served(asked: tuple[Job, str], body: bytes) -> list[Finding] | Scripts:
    """`asked` is the page's job, and a selector to preview or nothing."""
    job, preview = asked
    tree = HtmlTree(html_to_unicode(job.content_type, body, url=job.url)[1], is_document=True)
    try:
        require_site_code(job, tree)
    except NeedsError as error:
        return cast(Scripts, error.needed)
    boundaries = decide(job, tree.root, is_page=True)
    regions, engines = job.new_regions(), boundaries.engines
    judgement = judge_served(job, tree, by_structure, (), regions, engines, is_nested=False)
    masks = list(boundaries.at(job.url))
    return _findings(judgement, masks, preview, is_judged=boundaries.source.is_judged)


def explain_drawn(asked: tuple[Job, live.Asking, str], nodes: bytes) -> list[Finding]:
    job, asking, preview = asked
    judgement = judge_drawn(job, asking, live.rebuild(nodes), by_structure)
    here = (mask for mask in job.plan.masks if path_may_match(mask.paths, job.url))
    return _findings(judgement, [Mask(OWNER_MARKERS, ""), *here], preview, is_judged=True)


def _findings(
    judgement: Judgement, masks: list[Mask], preview: str, *, is_judged: bool
) -> list[Finding]:
    page, places = judgement.page, Places()
    ruled = _within(page.root, ", ".join(mask.selector for mask in masks if not mask.attributes))
    previewed = _within(page.root, preview)
    ruled_attributes = {
        (node.mem_id, name)
        for mask in masks
        for name in mask.attributes
        for node in page.root.node.css(for_lexbor(mask.selector))
    }
    selector_for = cache(lambda box: places.narrow_selector(box.node))
    body_of = {box: body for body in judgement.bodies for box in body.downwards()}

    def finding(text: Text) -> Finding:
        box = text.holder
        is_ruled = box in ruled or (box.node.mem_id, text.attribute) in ruled_attributes
        reason = Reason.RULE if is_ruled else text.reason
        is_declared = not is_judged and reason is not Reason.RULE
        return Finding(
            Untrusted(text.plain),
            is_declared or reason.shows,
            _DECLARED if is_declared else reason.sentence,
            selector_for(body_of.get(box, box)),
            text.attribute,
            box in previewed,
        )

    return [finding(text) for text in (*page.texts, *judgement.others) if text.wording.key]


def _within(root: Box, selector: str) -> Collection[Box]:
    matched = {node.mem_id for node in root.node.css(for_lexbor(selector))} if selector else ()
    inside: set[Box | None] = set()
    for box in root.downwards() if matched else ():
        if box.node.mem_id in matched or (box.parent is not None and box.parent in inside):
            inside.add(box)
    return {box for box in inside if box is not None}

"""Runs the judge on a tree, with what a job knows of the site."""

import re
from collections.abc import Collection
from dataclasses import replace

from selectolax.lexbor import LexborNode

from maskproxy.masking.html.tree import HtmlTree, for_lexbor
from maskproxy.masking.inference.live import Asking, Described
from maskproxy.masking.inference.reasons.judge import Judgement, judge
from maskproxy.masking.inference.reasons.setting import Setting
from maskproxy.masking.inference.reasons.traits import LABELS
from maskproxy.masking.inference.site_code import own_scripts
from maskproxy.masking.inference.structure.outline import outline
from maskproxy.masking.inference.structure.structural import judge_structurally
from maskproxy.masking.job import Infer, Job, NeedsError, Reader, Scripts
from maskproxy.masking.region import Regions
from maskproxy.rules.patterns import path_surely_matches
from maskproxy.rules.plan import Mask, Unlabelled

# The proxy masks the markup that a page fetches, and the guard doesn't know those placeholders.
# An author can imitate one, which says nothing so long as its label is one of ours.
_OUR_LABELS = {*LABELS.values(), *"text content field editor link repeat metadata image".split()}
_LABEL = re.compile(r"\[masked (\S+)")


def by_structure(root: LexborNode) -> tuple[Mask, ...]:
    return judge_structurally(outline(root))


def require_site_code(job: Job, tree: HtmlTree) -> None:
    """Raises NeedsError if the job's `site_code` is not that of this page's scripts."""
    if job.site_code is not None:
        scripts = [script.get("src") for script in tree.root.select("script[src]")]
        if (wanted := own_scripts(scripts, job.url)) != job.site_code.addresses:
            raise NeedsError(Scripts(wanted))


def judge_served(
    job: Job,
    tree: HtmlTree,
    infer: Infer,
    masked: Collection[int],
    regions: Regions,
    engines: Collection[str],
    *,
    is_nested: bool,
) -> Judgement:
    """`masked` are the elements that rules have made regions of, by `mem_id`."""
    root, in_frame = tree.root.node, job.in_frame or is_nested
    issued = {region.placeholder for region in regions.all()}
    setting = replace(
        _setting(job, [scope.node for scope in tree.scopes], infer, engines),
        is_whole=tree.is_document and not in_frame and not job.is_unfinished,
        is_framed=in_frame and not root.css_first("script[src]"),
        is_fetched=job.reader is Reader.PAGE,
        regions=masked,
        is_issued=issued.__contains__,
        always_asks_structure=job.asks_model and not is_nested,
        seam=job.seam,
        is_unfinished=job.is_unfinished,
    )
    return judge(root, setting)


def judge_drawn(job: Job, asking: Asking, described: Described, infer: Infer) -> Judgement:
    engines = [engine.name for engine in job.plan.engines if engine.seen]
    labels = _OUR_LABELS.union(mask.label for mask in job.plan.masks)
    setting = replace(
        _setting(job, [described.root], infer, engines),
        is_whole=asking.is_whole,
        is_framed=asking.is_framed,
        is_drawn=True,
        was_publication=asking.was_publication,
        has_moved=asking.has_moved,
        regions=described.regions,
        is_issued=lambda placeholder: _LABEL.findall(placeholder)[0] in labels,
    )
    return judge(described.root, setting)


def _setting(job: Job, scopes: list[LexborNode], infer: Infer, engines: Collection[str]) -> Setting:
    plan = job.plan
    is_strict = job.foreign_frame or plan.unlabelled is not Unlabelled.INFER
    shows = [*plan.shows, *(s for one in plan.engines if one.name in engines for s in one.shows)]
    selector = ", ".join(
        show.selector
        for show in shows
        if not show.paths or path_surely_matches(show.paths, job.url)
        if show.is_operators or not job.foreign_frame
    )

    def structure() -> dict[int, str] | None:
        if (masks := infer(scopes[0])) is None:
            return None
        whole = (mask for mask in masks if not mask.attributes)
        return {
            node.mem_id: mask.label for mask in whole for node in _select(scopes, mask.selector)
        }

    return Setting(
        job.url,
        is_strict=is_strict,
        vouched={node.mem_id for node in _select(scopes, selector)} if selector else (),
        site_code=job.site_code or (),
        typed=() if is_strict else job.typed,
        structure=structure,
    )


def _select(scopes: list[LexborNode], selector: str) -> list[LexborNode]:
    return [node for scope in scopes for node in scope.css(for_lexbor(selector))]

"""Masks an HTML document or fragment."""

from urllib.parse import urljoin

from frostwork.encoding import resolve_label
from w3lib.encoding import html_to_unicode

from maskproxy.common import limits
from maskproxy.masking import vocabulary, whole
from maskproxy.masking.boundaries import Boundaries, decide
from maskproxy.masking.copies.page import Copies
from maskproxy.masking.copies.sent_values import SentValues
from maskproxy.masking.html import unclosed_tags
from maskproxy.masking.html.element import Element
from maskproxy.masking.html.masker import Masker, Matches, find
from maskproxy.masking.html.narrowing import narrowed
from maskproxy.masking.html.tree import HtmlElement, HtmlTree
from maskproxy.masking.inference import served
from maskproxy.masking.inference.judging import judge_served, require_site_code
from maskproxy.masking.inference.templates import is_a_template
from maskproxy.masking.injection import inline_scripts
from maskproxy.masking.injection.deposits import guard_key
from maskproxy.masking.injection.guard import inject_guard
from maskproxy.masking.job import Infer, Job, Masked, Reader
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.masking.region import Kind, Regions
from maskproxy.rules.plan import Source

# Pages in these can't be written back as they came; their forms send UTF-8 in any case.
_SENT_AS_UTF8 = ("utf-16-le", "utf-16-be", "replacement", "x-user-defined")


def mask_html(job: Job, body: bytes, infer: Infer) -> Masked:
    codec, text = html_to_unicode(job.content_type, body, url=job.url)
    tree = HtmlTree(text, is_document=job.reader is Reader.NAVIGATION)
    boundaries = decide(job, tree.root, is_page=tree.is_document)
    if boundaries.source.is_judged:
        require_site_code(job, tree)  # before any work that would have to be done again
    regions = job.new_regions()
    page = _Page(job, regions, boundaries, base_of(job.url, tree.root), infer)
    found = None if boundaries.source is Source.MASK_ALL else page.find(tree)
    if found is None or _holds_root(found[0], tree):
        if tree.is_document:
            return whole.as_page(job, text, Kind.MARKUP)
        return whole.as_fragment(job, text)

    is_fetched = job.reader is Reader.PAGE and not (job.sent_values or job.seam)
    is_left_to_guard = (
        is_fetched and boundaries.source.is_judged and not any(found) and is_a_template(tree)
    )
    changed = not is_left_to_guard and page.mask(tree, found)
    policies = settings = None
    if tree.is_document and job.reader in (Reader.NAVIGATION, Reader.PLAIN):
        hidden = (
            inline_scripts.hide(tree, is_judged=boundaries.source.is_judged)
            if job.reader is Reader.NAVIGATION
            else None
        )
        policies, settings = inject_guard(
            job,
            tree,
            boundaries,
            regions,
            page.masker,
            hidden,
            page.judged | page.copies.settings(),
        )
    if changed or job.reader is Reader.NAVIGATION or codec in _SENT_AS_UTF8:
        # The page keeps its charset, which its forms, scripts and style sheets depend on.
        codec = "utf-8" if codec in _SENT_AS_UTF8 else codec
        body = tree.encoded(codec)
    media_type = job.content_type.partition(";")[0].strip().lower() or "text/html"
    content_type = f"{media_type}; charset={(resolve_label(codec) or codec).lower()}"
    return Masked(
        body,
        content_type,
        boundaries.source,
        [*regions.all(), *page.copies.for_vault(), *page.masker.originals.for_vault],
        policies,
        texts=page.copies.texts_to_remember(),
        engines=boundaries.engines,
        codec=codec,
        settings=settings if job.seam else None,
    )


def base_of(url: str, root: Element) -> str:
    bases = root.select("head > base[href]")
    try:
        return urljoin(url, bases[0].attributes["href"]) if bases else url
    except ValueError:
        return url


def _holds_root(found: Matches, tree: HtmlTree) -> bool:
    roots = ("html",) if tree.is_document else ("html", "body")
    return any(match.element.tag in roots for match in found.regions)


class _Page:
    """One response's trees: its own, and those of its `srcdoc` frames."""

    def __init__(
        self, job: Job, regions: Regions, boundaries: Boundaries, base: str, infer: Infer
    ) -> None:
        self._job = job
        self._regions = regions
        self._boundaries = boundaries
        self._infer = infer
        self._masks = boundaries.at(job.url)
        self.judged: dict[str, object] = {}
        self._sent_values = SentValues(job.sent_values, regions)
        has_guard = job.reader in (Reader.NAVIGATION, Reader.PAGE)
        key = guard_key(job.secret, job.origin) if has_guard else None
        self.copies = Copies(job, boundaries.source, regions)
        self.masker = Masker(regions, base, self.copies.repeats, key)
        if job.reader is Reader.NAVIGATION:
            self.masker.originals.keep_markup_apart()

    def find(self, tree: HtmlTree) -> list[Matches]:
        """For each of its scopes."""
        masks = narrowed(self._masks, tree.names)
        return [find(scope, masks) for scope in tree.scopes]

    def mask(self, tree: HtmlTree, found: list[Matches], depth: int = 0) -> bool:
        """Says whether the tree changed."""
        if depth > limits.NESTED_DOCUMENTS:
            raise RefusedError(Cause.TOO_DEEP)
        by_rules = [each.element for one in found for each in one.regions]
        inside = unclosed_tags.formatting_in(by_rules)
        for matches in found:
            self.masker.mask(matches)
        tree.find_scopes()
        unclosed_tags.strip_parser_copies(tree, inside)

        is_judged = self._boundaries.source.is_judged
        has_verdicts = is_judged and self._judge(tree, by_rules, is_nested=depth > 0)

        framed = [self._mask_frames(scope, depth) for scope in tree.scopes]
        for scope in tree.scopes if self._sent_values else ():
            self._sent_values.mask_tree(scope)
        changed = any(found) or any(framed) or bool(self._sent_values or self._job.seam)
        for scope in tree.scopes if changed or has_verdicts else ():
            self.masker.mask_metadata(scope, () if is_judged else vocabulary.METADATA)
        changed |= has_verdicts | self.copies.mask(
            tree.scopes, self._masks, self.masker.blanker, is_nested=depth > 0
        )
        named = [script for matches in found for script in matches.scripts]
        if is_judged and (self._job.reader is Reader.PLAIN or depth):
            named = [
                script for scope in tree.scopes for script in scope.select("script:not([src])")
            ]
        if self._job.reader is Reader.PLAIN or depth:
            for scope in tree.scopes:
                inline_scripts.drop_repeating(scope, named, self.masker.repeats)
            return changed or bool(named)
        return changed

    def _judge(self, tree: HtmlTree, by_rules: list[Element], *, is_nested: bool) -> bool:
        job, regions = self._job, self._regions
        # A page that fetches a bare word compares it, or puts it where the guard has it judged.
        if job.reader is Reader.PAGE and "<" not in tree.source:
            return False
        masked = {element.node.mem_id for element in by_rules if isinstance(element, HtmlElement)}
        engines = self._boundaries.engines
        judgement = judge_served(
            job, tree, self._infer, masked, regions, engines, is_nested=is_nested
        )
        if job.reader is Reader.NAVIGATION and not is_nested:
            self.judged = {
                "isJudged": True,
                "isStrict": self._boundaries.source is Source.STRICT,
                "isPublication": judgement.is_publication,
                "marks": served.marks_of(judgement, regions),
            }
        inside = unclosed_tags.formatting_in([HtmlElement(box.node) for box in judgement.bodies])
        changed = served.apply(judgement, self.masker, regions)
        judgement.page.release()
        tree.find_scopes()
        unclosed_tags.strip_parser_copies(tree, inside)
        has_comments = "<!--" in tree.source
        for scope in tree.scopes if has_comments else ():
            served.drop_written_comments(scope)
        return changed or has_comments

    def _mask_frames(self, scope: Element, depth: int) -> bool:
        changed = False
        for frame in scope.select("iframe[srcdoc]"):
            attributes = frame.attributes
            inner = HtmlTree(attributes["srcdoc"], is_document=True)
            is_region = attributes["srcdoc"].endswith(f" {attributes.get('data-masked')}]")
            if not is_region and self.mask(inner, self.find(inner), depth + 1):
                frame.set("srcdoc", inner.serialise())
                changed = True
        return changed

"""Masks XHTML, SVG, RSS, Atom and other XML."""

from dataclasses import replace

from w3lib.encoding import html_to_unicode

from maskproxy.masking import vocabulary, whole
from maskproxy.masking.boundaries import Boundaries, decide
from maskproxy.masking.copies.page import Copies
from maskproxy.masking.html.masker import Masker, Matches, find
from maskproxy.masking.html.response import base_of, mask_html
from maskproxy.masking.html.xml_tree import XmlTree
from maskproxy.masking.injection import csp, inline_scripts
from maskproxy.masking.injection.guard import inject_guard
from maskproxy.masking.job import Infer, Job, Masked, Reader
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.masking.region import Kind
from maskproxy.rules.plan import Mask, Source

_FILE_METADATA = (
    Mask("svg > title, channel > title, feed > title", "title"),
    Mask("svg > desc, svg > metadata, channel > description, feed > subtitle", "metadata"),
)
_SHOW_TEXT = ("text", "foreignobject")
# Only XHTML gets the guard, so no other XML may run a script.
_NO_SCRIPTS = "script-src 'none'; object-src 'none'; frame-src 'none'"


def mask_xml(job: Job, body: bytes, infer: Infer) -> Masked:
    text = html_to_unicode(job.content_type, body, url=job.url)[1]
    is_shown = job.reader is Reader.NAVIGATION
    try:
        tree = XmlTree(text)
    except RefusedError as refused:
        if refused.cause is Cause.BAD_XML and job.reader is Reader.ASSET:
            return Masked(body, job.content_type, Source.MARKERS)  # only ever pixels
        is_svg = "svg" in job.content_type.lower()
        if refused.cause is Cause.BAD_XML and job.reader is Reader.PAGE and is_svg:
            # Only a script that takes it for HTML can use it, as many do with a sheet of icons.
            return mask_html(job, body, infer)
        raise

    boundaries = decide(job, tree.root, is_page=tree.is_xhtml)
    # The judge reads only HTML. What a page fetches is judged if it is put in that page.
    if boundaries.source.is_judged and job.reader is not Reader.PAGE:
        if tree.is_xhtml:
            as_html = replace(job, content_type="text/html; charset=utf-8")
            return mask_html(as_html, f"<!doctype html>{tree.as_html()}".encode(), infer)
        boundaries = replace(boundaries, source=Source.MASK_ALL)
    matches = find(tree.root, boundaries.at(job.url))
    is_whole = boundaries.source is Source.MASK_ALL or any(
        match.element.key is tree.root.key for match in matches.regions
    )
    # A site sandboxes the files that its users upload, and an upload can imitate a region.
    is_loose_file = (
        is_shown
        and not tree.is_xhtml
        and not job.plan.trusted_path
        and (not matches or csp.is_sandboxed(job.policies))
    )
    if is_loose_file or (is_whole and (is_shown or tree.is_xhtml)):
        return whole.as_page(job, text, Kind.MARKUP, is_file=is_loose_file)
    if is_whole:
        matches = find(tree.root, [Mask(":root", "page")])
    return _masked(job, body, tree, boundaries, matches)


def _masked(
    job: Job, body: bytes, tree: XmlTree, boundaries: Boundaries, matches: Matches
) -> Masked:
    is_shown = job.reader is Reader.NAVIGATION
    regions = job.new_regions()
    copies = Copies(job, boundaries.source, regions)
    masker = Masker(regions, base_of(job.url, tree.root), copies.repeats)
    masker.mask(matches)
    if matches:
        masker.mask_metadata(tree.root, vocabulary.METADATA if tree.is_xhtml else _FILE_METADATA)
    if matches or is_shown:
        copies.mask([tree.root], boundaries.at(job.url), masker.blanker)
    if job.reader is Reader.PLAIN or not tree.is_xhtml:
        inline_scripts.drop_repeating(tree.root, matches.scripts, masker.repeats)
    media_type = job.content_type.partition(";")[0].strip().lower()
    masked = Masked(body, job.content_type, boundaries.source, engines=boundaries.engines)
    if is_shown and tree.is_xhtml:
        hidden = inline_scripts.HiddenCode()
        policies, _ = inject_guard(
            job, tree, boundaries, regions, masker, hidden, copies.settings()
        )
        masked = replace(masked, policies=policies)
    elif not tree.is_xhtml:
        masked = replace(masked, added_policy=_NO_SCRIPTS)
    if not (matches or matches.scripts or is_shown):
        is_a_picture = job.reader is Reader.ASSET and tree.root.tag == "svg"
        return replace(masked, may_be_stored=is_a_picture and not tree.root.with_tags(_SHOW_TEXT))
    return replace(
        masked,
        body=tree.serialise().encode(),
        content_type=f"{media_type}; charset=utf-8",
        regions=[*regions.all(), *copies.for_vault()],
    )

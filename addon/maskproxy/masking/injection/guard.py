"""Puts the guard and the placeholders' style into a document, and lets them through its CSP."""

import base64
import secrets
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache

from maskproxy.common.sites import site_of
from maskproxy.masking import vocabulary
from maskproxy.masking.boundaries import Boundaries
from maskproxy.masking.html.masker import Masker
from maskproxy.masking.html.tree import HtmlTree
from maskproxy.masking.html.xml_tree import XmlTree
from maskproxy.masking.injection import csp
from maskproxy.masking.injection.bundle import (
    FRAME_SCRIPT,
    GUARD_PATH,
    guard_file,
    starting_script,
    tools_file,
)
from maskproxy.masking.injection.deposits import guard_key
from maskproxy.masking.injection.inline_scripts import HiddenCode
from maskproxy.masking.injection.scramble import pack_settings
from maskproxy.masking.injection.shim import shim_settings
from maskproxy.masking.job import Job
from maskproxy.masking.region import Regions

_as_data = lru_cache(maxsize=1024)(asdict)


def inject_guard(
    job: Job,
    tree: HtmlTree | XmlTree,
    boundaries: Boundaries,
    regions: Regions,
    masker: Masker,
    hidden: HiddenCode | None,
    judged: Mapping[str, object] | None = None,
) -> tuple[tuple[str, ...], Mapping[str, object]]:
    """Gives the job's policies, amended, and the guard's settings.

    With no `hidden` scripts, there is no guard. `judged` is what the judge and the search
    for copies have to tell it.
    """
    page: dict[str, object] = {}
    needs = csp.Needs(styles=[vocabulary.PLACEHOLDER_STYLE] if regions else [])
    if hidden is not None:
        # Unguessable, so that the page can't make a policy under the name that we allow.
        policy_name = f"maskproxy-{secrets.token_hex(8)}"
        page = _settings(job, boundaries, regions, masker) | {
            "scripts": hidden.texts,
            "attributeData": hidden.attributes,
            "policyName": policy_name,
            "tools": shim_settings(job, tree.root, hidden.texts),
            "seam": job.seam,
            **(judged or {}),
        }
        start, file = (
            starting_script(_packed(guard_key(job.secret, job.origin), page)),
            guard_file(),
        )
        tree.prepend_to_head("script", start)
        if _can_load_a_file(job):
            source = {"src": job.origin + file.path, "integrity": file.integrity, "crossorigin": ""}
            tree.prepend_to_head("script", "", source)
        else:
            tree.prepend_to_head("script", file.code)
        needs = csp.Needs(
            scripts=[file.code, tools_file().code, start, FRAME_SCRIPT],
            script_file="" if _is_unspellable(job.origin) else job.origin + GUARD_PATH,
            styles=needs.styles,
            stubs=hidden.stubs,
            connect=_reserved_source(job.origin),
            trusted_types_policy=policy_name,
        )
        for meta in tree.root.select('meta[http-equiv="content-security-policy" i][content]'):
            meta.set("content", csp.amend(meta.attributes["content"], needs))
    if regions:
        tree.prepend_to_head("style", vocabulary.PLACEHOLDER_STYLE)
    return tuple(csp.amend(policy, needs) for policy in job.policies), page


def _reserved_source(origin: str) -> str:
    if _is_unspellable(origin):
        return "'self'"
    reserved = origin + vocabulary.RESERVED_PATH
    return f"{reserved} ws{reserved.removeprefix('http')}"


def _settings(
    job: Job, boundaries: Boundaries, regions: Regions, masker: Masker
) -> dict[str, object]:
    return {
        "origin": job.origin,
        "site": site_of(job.url),
        "embedders": job.plan.embedders,
        "masks": list(map(_as_data, boundaries.masks)),
        "placeholders": [region.placeholder for region in regions.all()],
        "skeletons": list(masker.skeletons),
        **masker.originals.settings(job.secret, job.origin),
    }


def _can_load_a_file(job: Job) -> bool:
    """Otherwise the guard's code goes into the page, since its policy would block the file."""
    is_upgraded = job.url.startswith("http:") and "upgrade-insecure" in str(job.policies).lower()
    return not job.policies or not (is_upgraded or _is_unspellable(job.origin))


def _is_unspellable(origin: str) -> bool:
    """A policy's source can't hold an IPv6 address or an underscore."""
    return "[" in origin or "_" in origin


def _packed(key: bytes, page: dict[str, object]) -> str:
    return base64.b64encode(key).decode() + pack_settings(page, key)

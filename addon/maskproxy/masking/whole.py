"""Masks a response as one region, when no boundary inside it can be relied on."""

from maskproxy.masking import notices
from maskproxy.masking.job import Job, Masked
from maskproxy.masking.region import Kind
from maskproxy.rules.plan import Source


def as_page(job: Job, text: str, kind: Kind, *, is_file: bool = False) -> Masked:
    label, reason = "page", "No rules say which parts of this page are the site's own."
    if job.foreign_frame:
        label, reason = "frame", "This frame is from another site."
    elif is_file:
        label, reason = "file", "Anyone may have written this file."
    elif job.plan.incomplete:
        reason = "The site's own rules could not be fetched or read."
    region = job.new_regions().add(kind, label, text)
    return Masked(
        notices.whole_page(region, reason),
        notices.CONTENT_TYPE,
        Source.MASK_ALL,
        [region],
        # The site's own policy could only spoil the notice; its framing rules still hold.
        policies=tuple(_framing_only(policy) for policy in job.policies),
        added_policy=notices.POLICY,
    )


def as_fragment(job: Job, text: str) -> Masked:
    region = job.new_regions().add(Kind.MARKUP, "page", text)
    body = notices.placeholder_markup(region).encode()
    return Masked(body, notices.CONTENT_TYPE, Source.MASK_ALL, [region])


def as_text(job: Job, text: str) -> Masked:
    region = job.new_regions().add(Kind.TEXT, "file", text)
    return Masked(f"{region.placeholder}\n".encode(), "text/plain", Source.MASK_ALL, [region])


def _framing_only(header: str) -> str:
    directives = (each.strip() for policy in header.split(",") for each in policy.split(";"))
    return ", ".join(each for each in directives if each.lower().startswith("frame-ancestors"))

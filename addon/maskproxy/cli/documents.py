"""A saved page or an address named on the command line, masked as the proxy would mask it."""

import mimetypes
import re
import ssl
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from maskproxy import limits
from maskproxy.masking.codings import decode, parse_codings
from maskproxy.masking.job import Format, Job, Masked, Reader
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.proxy import jobs, media
from maskproxy.proxy.workers import Workers
from maskproxy.rules.owner import Declaration, OwnerRules, Undeclared
from maskproxy.rules.plan import JsonMask, Plan, Source
from maskproxy.services import Services
from maskproxy.sites import origin_of

_NO_ADDRESS = "http://file.invalid/"
_TYPES = {".rss": "application/rss+xml", ".atom": "application/atom+xml"}


class DocumentError(Exception):
    """The file or address can't be read. The message says why."""


@dataclass(frozen=True, slots=True)
class Document:
    # None for a file whose address is not known.
    url: str | None
    content_type: str
    body: bytes
    codings: tuple[str, ...] = ()
    is_live: bool = False


def is_address(file_or_url: str) -> bool:
    return bool(re.match(r"https?://", file_or_url, re.IGNORECASE))


def load(file_or_url: str, url: str | None = None) -> Document:
    if is_address(file_or_url):
        try:
            return _get(file_or_url)[1]
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise DocumentError(f"can't fetch {file_or_url}: {error}") from None
    if url is not None and not (is_address(url) and urlsplit(url).hostname):
        raise DocumentError(f"--url must start with http:// or https://, and is {url!r}")
    path = Path(file_or_url)
    try:
        with sys.stdin.buffer if file_or_url == "-" else path.open("rb") as file:
            body = file.read(limits.BODY_BYTES + 1)
    except OSError as error:
        raise DocumentError(f"{path}: {error.strerror}") from None
    if len(body) > limits.BODY_BYTES:
        raise RefusedError(Cause.TOO_LARGE)
    guessed, coding = mimetypes.guess_type(path.name)
    content_type = _TYPES.get(path.suffix.lower(), guessed or "")
    if not re.search("xml|json", content_type):
        content_type = "text/html"  # saved pages end in .php, .txt, .aspx or nothing
    return Document(url, content_type, body, (coding,) if coding else ())


async def plan_for(document: Document, services: Services) -> Plan:
    owner: Declaration = Undeclared.ABSENT
    if document.is_live and document.url:
        owner = await OwnerRules(_declaration).get(origin_of(document.url))
    plan = services.catalog.plan(document.url or _NO_ADDRESS, owner)
    given = services.rule_files.files.values()
    if document.url or not given:
        return plan
    masks = (replace(mask, paths="") for file in given for mask in file.masks)
    json_masks = (JsonMask(rule.jsonpath, rule.label) for file in given for rule in file.mask_json)
    return replace(
        plan, masks=(*masks, *plan.masks), json_masks=tuple(json_masks), covered_by=Source.DECLARED
    )


async def mask_document(document: Document, services: Services) -> Masked:
    plan = await plan_for(document, services)
    media_type = media.media_type_of(document.content_type)
    kind = media.treatment(media_type, Reader.PLAIN, plan, is_attachment=False, has_echoes=False)
    if not isinstance(kind, Format):
        raise RefusedError(Cause.UNMASKABLE)
    url = document.url or _NO_ADDRESS
    job = Job(url, kind, plan, services.secret, content_type=document.content_type)
    workers = Workers()
    try:
        return await workers.run(jobs.mask, job, document.body, document.codings)
    finally:
        await workers.close()


def _get(url: str) -> tuple[int, Document]:
    verify = ssl.create_default_context()
    with httpx.stream("GET", url, follow_redirects=True, timeout=30, verify=verify) as response:
        body = bytearray()
        for piece in response.iter_raw():
            body += piece
            if len(body) > limits.BODY_BYTES:
                raise RefusedError(Cause.TOO_LARGE)
    return response.status_code, Document(
        str(response.url),
        media.content_type_of(response.headers.get_list("content-type")),
        bytes(body),
        parse_codings(response.headers.get_list("content-encoding")),
        is_live=True,
    )


async def _declaration(url: str) -> bytes | None:
    try:
        status, document = _get(url)
        body = decode(document.body, document.codings)
    except (httpx.HTTPError, RefusedError) as error:
        raise OSError(type(error).__name__) from None
    if status >= 500:
        raise OSError(f"status {status}")
    return body if status == 200 else None

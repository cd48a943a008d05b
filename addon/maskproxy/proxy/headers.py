"""Headers: closes the ways round masking that caches, ranges and other protocols offer."""

import re
from email.message import Message
from urllib.parse import quote, unquote, urlsplit

from mitmproxy import http

from maskproxy.masking import notices
from maskproxy.masking.data import codings
from maskproxy.masking.job import Masked, Reader
from maskproxy.masking.refusal import Cause
from maskproxy.proxy.exchange import Exchange
from maskproxy.proxy.hooks.media import media_type_of
from maskproxy.proxy.page_tools.headers import shut_native_tools

RULES = "Maskproxy-Rules"
REFUSED = "Maskproxy-Refused"
# Marks a request that has passed through the proxy, so that the API can turn it away.
VIA = "Maskproxy-Via"

_POLICIES = (b"content-security-policy", b"content-security-policy-report-only")
_ASSET_PATH = re.compile(
    r".*\.(?:png|jpe?g|gif|webp|avif|ico|css|m?js|woff2?|[ot]tf|wasm|mp[34]|webm)", re.IGNORECASE
)
_OF_THE_OLD_BODY = (
    "content-encoding content-length content-range content-md5 content-digest repr-digest digest "
    "transfer-encoding trailer accept-ranges expires age"
).split()
_VALIDATORS = ("etag", "last-modified")
_FRESHNESS = ("cache-control", "expires", "age")
# Each header that can forbid blocking requests, and what parts its members.
_FEATURE_POLICIES = {"permissions-policy": ",", "feature-policy": ",;", "document-policy": ","}


def prepare_request(request: http.Request, reader: Reader) -> None:
    headers = request.headers
    if "accept-encoding" in headers:
        offered = [each.strip() for each in headers["accept-encoding"].split(",")]
        known = [each for each in offered if each.partition(";")[0].lower() in codings.ACCEPTED]
        headers["accept-encoding"] = ", ".join(known) or "identity"
    # mitmproxy would inflate and deflate each WebSocket message on the event loop, at any size.
    drop(headers, "available-dictionary", "sec-websocket-extensions")
    if request.method not in ("GET", "HEAD"):
        return
    # A 304 would revive a copy from before the proxy, or from before the rules changed.
    is_asset = reader is Reader.ASSET or _ASSET_PATH.fullmatch(request.path.partition("?")[0])
    if reader is Reader.NAVIGATION or not is_asset:
        drop(headers, "if-none-match", "if-modified-since")


def drop(headers: http.Headers, *names: str) -> None:
    for name in names:
        headers.pop(name, None)


def close_side_doors(response: http.Response) -> None:
    """For every response from a site."""
    drop(response.headers, "alt-svc", "use-as-dictionary", RULES, REFUSED)


def prepare_passing(
    request: http.Request, response: http.Response, exchange: Exchange, content_type: str
) -> None:
    headers = response.headers
    if content_type:
        headers["content-type"] = content_type
    # Sites do serve scripts under wrong types, which nosniff would stop. Vary covers those.
    may_be_code = request.headers.get("sec-fetch-dest") in (None, "script", "style")
    if exchange.reader in (Reader.NAVIGATION, Reader.PLAIN) or not may_be_code:
        headers["x-content-type-options"] = "nosniff"
    if exchange.reader is Reader.NAVIGATION:
        shut_native_tools(response)
        _allow_blocking_requests(headers)
    keep_from_tabs(response)


def keep_from_tabs(response: http.Response) -> None:
    """Or opening the address would show the copy in the cache, without asking the proxy."""
    response.headers.add("vary", "Upgrade-Insecure-Requests")


def _allow_blocking_requests(headers: http.Headers) -> None:
    """The guard asks for a verdict with one, in this page or in a frame that inherits from it."""
    for name, separators in _FEATURE_POLICIES.items():
        if "sync-xhr" in (policy := headers.get(name, "")).lower():
            member = rf"(?i)(?<![^{separators}])\s*sync-xhr(?![\w-])[^{separators}]*.?"
            headers[name] = re.sub(member, "", policy).strip(separators + " ")


def is_attachment(response: http.Response) -> bool:
    return bool(re.match(r"(?i)\s*attachment", response.headers.get("content-disposition", "")))


def force_download(response: http.Response, exchange: Exchange) -> None:
    """Agents are told a download's name, so it keeps only what the address already shows."""
    message = Message()
    message["content-disposition"] = response.headers.get("content-disposition", "")
    in_address = unquote(urlsplit(exchange.safe_url).path.rpartition("/")[2])
    name = message.get_filename() or in_address
    if name != in_address and not exchange.plan.trusted_path:
        extension = re.search(r"(?:\.tar)?\.[A-Za-z0-9]{1,5}\Z", name)
        name = "download" + (extension[0] if extension else "")
    encoded = quote(name or "download", safe="", errors="replace")
    response.headers["content-disposition"] = f"attachment; filename*=UTF-8''{encoded}"
    response.headers["content-type"] = "application/octet-stream"


def codings_of(message: http.Message) -> tuple[str, ...]:
    names = ("content-encoding", "transfer-encoding")
    return codings.parse_codings(each for name in names for each in message.headers.get_all(name))


def policies_of(response: http.Response) -> tuple[str, ...]:
    fields = response.headers.fields
    return tuple(value.decode("latin-1") for name, value in fields if name.lower() in _POLICIES)


def masked_response(original: http.Response, masked: Masked) -> http.Response:
    amended = iter(masked.policies or ())
    fields = [
        (name, next(amended).encode("latin-1") if name.lower() in _POLICIES else value)
        if masked.policies is not None
        else (name, value)
        for name, value in original.headers.fields
    ]
    response = with_body(original, http.Headers(fields), masked.body)
    headers = response.headers
    headers["content-type"] = masked.content_type
    headers[RULES] = masked.source
    if media_type_of(masked.content_type) != "text/html":
        # A client sends these back in If-Match. They can't revive a copy, since none is stored.
        headers.update(
            (name, original.headers[name]) for name in _VALIDATORS if name in original.headers
        )
    if masked.may_be_stored:
        drop(headers, "cache-control")
        headers.update(
            (name, original.headers[name]) for name in _FRESHNESS if name in original.headers
        )
    if masked.added_policy:
        headers.add("content-security-policy", masked.added_policy)
    return response


def with_body(original: http.Response, headers: http.Headers, body: bytes) -> http.Response:
    drop(headers, *_OF_THE_OLD_BODY, *_VALIDATORS)
    if not is_attachment(original):
        drop(headers, "content-disposition")
    response = http.Response.make(original.status_code, body, headers)
    response.http_version = original.http_version
    # A stored page would outlive its rules and its regions, and holds the guard's key.
    response.headers["cache-control"] = "no-store"
    return response


def open_ended(response: http.Response, request: http.Request) -> http.Response:
    """Makes a response of ours the head of a body whose length is not yet known."""
    drop(response.headers, "content-length")
    if request.is_http11:
        response.http_version, response.headers["transfer-encoding"] = "HTTP/1.1", "chunked"
    return response


def notice(status: int, body: bytes) -> http.Response:
    headers = {
        "content-type": notices.CONTENT_TYPE,
        "content-security-policy": notices.POLICY,
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
    }
    return http.Response.make(status, body, headers)


def refusal(cause: Cause, *, was_sent: bool = False, for_a_script: bool = False) -> http.Response:
    page = notices.refusal_page(cause, was_sent=was_sent, for_a_script=for_a_script)
    response = notice(cause.status, page)
    response.headers[REFUSED] = cause.code
    if cause is Cause.UNKNOWN_CLIENT:
        response.headers["proxy-authenticate"] = 'Basic realm="maskproxy", charset="UTF-8"'
    elif cause.status in (429, 503):
        response.headers["retry-after"] = "1"
    return response

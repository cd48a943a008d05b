"""The pages that the proxy writes itself."""

import html
import re

from maskproxy.masking.refusal import Cause
from maskproxy.masking.region import Kind, Region, Regions
from maskproxy.masking.vocabulary import PLACEHOLDER_STYLE

CONTENT_TYPE = "text/html; charset=utf-8"
POLICY = "default-src 'none'; style-src 'unsafe-inline'"

# In an attribute, so that it leaves alone a page that inserts the notice.
_STYLE = (
    "font:16px/1.5 system-ui,sans-serif;max-width:38rem;margin:min(12vh,6rem) auto;padding:0 1rem"
)
_UNSIGNED = "data-maskproxy-notice"
_TO_SIGN = re.compile(rf"<(\w+) {_UNSIGNED}(?=[ >])(?=[^>]*>(.*)</\1>)", re.DOTALL)


def placeholder_markup(region: Region, tag: str = "span") -> str:
    return f'<{tag} data-masked="{region.id}">{region.placeholder}</{tag}>'


def refusal_page(cause: Cause, *, was_sent: bool = False, for_a_script: bool = False) -> bytes:
    """`was_sent`: the site has had a request that may have changed something.

    A script gets no whole page, since many show an error's body as text.
    """
    warning = (
        "<p>The site did get the request, and may have acted on it. "
        "Check whether it did before you send it again.</p>"
    )
    title, body = "Refused by maskproxy", (warning if was_sent else "") + _paragraphs(cause)
    if for_a_script:
        return f"<div {_UNSIGNED}><p>{title}.</p>{body}</div>".encode()
    return _page(title, body)


def refusal_of_the_rest(cause: Cause) -> bytes:
    """For the end of a page whose start has been sent."""
    heading = "<h1>The rest was refused by maskproxy</h1>"
    start = f'<div {_UNSIGNED} role="alert" style="{_STYLE}">'
    return f"{start}{heading}{_paragraphs(cause)}</div>".encode()


def signed(notice: bytes, secret: bytes, origin: str) -> bytes:
    """Lets a page's guard tell a notice from an author's imitation: see guard/notices.js.

    Each marked element gets a keyed hash of its text. The whole gets one too, for a page that
    shows the markup itself as text.
    """

    def signature(text: str) -> str:
        return Regions.served(secret, origin).id_of(Kind.MARKUP, text, "notice")

    def sign(element: re.Match[str]) -> str:
        return f'{element[0]}="{signature(html.unescape(re.sub("<[^>]*>", "", element[2])))}"'

    markup = _TO_SIGN.sub(sign, notice.decode())
    return f"{markup}<!--{signature(markup)}-->".encode()


def _paragraphs(cause: Cause) -> str:
    return "".join(
        f"<p>{html.escape(each, quote=False)}</p>" for each in (cause.reason, cause.advice)
    )


def whole_page(region: Region, reason: str) -> bytes:
    return _page(
        "Masked by maskproxy",
        f"{placeholder_markup(region, 'p')}<p>{html.escape(reason)} "
        "Ask a typed question about its id to learn what it says.</p>",
    )


def stop_page(address: Region, *, may_ask: bool = False) -> bytes:
    asking = (
        '<form method="post"><button style="font:inherit;padding:.4rem .9rem">'
        "Ask the operator to follow it</button></form>"
    )
    return _page(
        "Link stopped by maskproxy",
        "<p>The author of a masked region chose where this link goes, so it was not followed. "
        f"Its address is {placeholder_markup(address)}.</p>"
        + (asking if may_ask else "<p>It is not a web address that can be followed.</p>"),
    )


def waiting_page(address: Region, approval_id: str) -> bytes:
    return _page(
        "Waiting for the operator",
        f"<p>The operator has been asked whether to follow {placeholder_markup(address)}. "
        "This page goes there by itself if they agree. "
        f"The approval's id is <code>{html.escape(approval_id)}</code>.</p>",
    )


def _page(title: str, body: str) -> bytes:
    return (
        f'<!doctype html><html {_UNSIGNED} lang="en"><head><meta charset="utf-8">'
        f'<meta name="color-scheme" content="light dark"><title {_UNSIGNED}>{title}</title>'
        f'<style>{PLACEHOLDER_STYLE}</style></head><body><main {_UNSIGNED} style="{_STYLE}">'
        f'<h1 style="font-size:1.3rem">{title}</h1>{body}</main></body></html>'
    ).encode()

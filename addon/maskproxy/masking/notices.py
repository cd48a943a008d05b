"""The pages that the proxy writes itself."""

import html

from maskproxy.masking.refusal import Cause
from maskproxy.masking.region import Region
from maskproxy.masking.vocabulary import PLACEHOLDER_STYLE

CONTENT_TYPE = "text/html; charset=utf-8"
POLICY = "default-src 'none'; style-src 'unsafe-inline'"

_STYLE = (
    ":root{color-scheme:light dark}body{font:16px/1.5 system-ui,sans-serif;margin:0}"
    "main{max-width:38rem;margin:min(12vh,6rem) auto;padding:0 1rem}h1{font-size:1.3rem}"
    "button{font:inherit;padding:.4rem .9rem}"
)


def placeholder_markup(region: Region, tag: str = "span") -> str:
    return f'<{tag} data-masked="{region.id}">{region.placeholder}</{tag}>'


def refusal_page(cause: Cause) -> bytes:
    return _page("Refused by maskproxy", f"<p>{html.escape(cause.sentence, quote=False)}</p>")


def whole_page(region: Region, reason: str) -> bytes:
    return _page(
        "Masked by maskproxy",
        f"{placeholder_markup(region, 'p')}<p>{html.escape(reason)} "
        "Ask a typed question about its id to learn what it says.</p>",
    )


def stop_page(address: Region, *, may_ask: bool = False) -> bytes:
    asking = '<form method="post"><button>Ask the operator to follow it</button></form>'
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
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>'
        f"<style>{PLACEHOLDER_STYLE}{_STYLE}</style></head>"
        f"<body><main><h1>{title}</h1>{body}</main></body></html>"
    ).encode()

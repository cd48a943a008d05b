"""Opaque addresses. Agent stacks show their model every link's address, and it can carry words."""

import re
from urllib.parse import urljoin, urlsplit

from maskproxy.masking.region import Kind, Region, Regions
from maskproxy.masking.vocabulary import LINK_PATH
from maskproxy.sites import site_of

_WORDLESS = re.compile(r"\s*(#|javascript:\s*(void\s*\(?0\)?)?;?)?\s*")


def is_wordless(href: str) -> bool:
    return bool(_WORDLESS.fullmatch(href))


def address_of(link: Region) -> str:
    return LINK_PATH + link.id


def add_link(regions: Regions, base: str, href: str, text: str, *, by_template: bool) -> Region:
    # Browsers read a backslash as a slash, so `/\evil.example` leaves the site.
    href = re.sub(r"[\t\n\r]", "", href).strip().replace("\\", "/")
    try:
        address = urljoin(base, href)
        on_site = urlsplit(address).scheme in ("http", "https") and (
            site_of(address) == site_of(regions.origin)
        )
    except ValueError:
        address, on_site = href, False
    kind = Kind.SITE_LINK if by_template and on_site else Kind.AUTHOR_LINK
    content = f"{' '.join(text.split())[:500]}\n{address}".strip()
    return regions.add(kind, "link", content, address)

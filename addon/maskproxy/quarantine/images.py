"""The pictures in regions, for a model that has vision. The browser never loaded them."""

import asyncio
import base64
import contextlib
import re
from collections.abc import Awaitable, Callable, Sequence
from html.parser import HTMLParser
from urllib.parse import urljoin

from maskproxy.masking.region import Kind, Region
from maskproxy.quarantine import limits

# Gives the body at a web address, or None.
type FetchImage = Callable[[str], Awaitable[bytes | None]]

# By content, so that nothing but a picture is ever sent to the model's provider.
_TYPES = {
    "png": re.compile(rb"\x89PNG"),
    "jpeg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
_IMAGE_TAG = re.compile(r"""<img\s(?:[^<>"]++|"[^"]*+"){0,200}+>""", re.IGNORECASE)


class _Sources(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if source := given.get("data-src") or given.get("src"):  # the first is a lazy loader's
            self.found.append(source.strip())


def addresses_in(region: Region) -> list[str]:
    sources = _Sources()
    if region.kind is Kind.MARKUP:
        sources.feed("".join(_IMAGE_TAG.findall(region.content.reveal())))
    addresses = []
    for source in sources.found:
        with contextlib.suppress(ValueError):
            addresses.append(urljoin(region.origin, source))
    return addresses


async def images_of(regions: Sequence[Region], fetch: FetchImage) -> list[tuple[str, str]] | None:
    """Each picture's region id and `data:` address. None if there are too many."""
    found = await asyncio.to_thread(lambda: [(r.id, a) for r in regions for a in addresses_in(r)])
    wanted = list(dict.fromkeys(found))
    if len(wanted) > limits.QUERY_IMAGES:
        return None
    bodies = await asyncio.gather(*(_body_at(address, fetch) for _, address in wanted))
    return [
        (region_id, f"data:image/{kind};base64,{base64.b64encode(body).decode()}")
        for (region_id, _), body in zip(wanted, bodies, strict=True)
        for kind, start in _TYPES.items()
        if body and len(body) <= limits.IMAGE_BYTES and start.match(body)
    ]


async def _body_at(address: str, fetch: FetchImage) -> bytes | None:
    if address.startswith(("http://", "https://")):
        return await fetch(address)
    try:
        return base64.b64decode(address.partition(";base64,")[2])
    except ValueError:
        return None

"""What the guard must know of a served page: its masked texts, its aliases and what may stay."""

import hmac
import json
from collections.abc import Iterable

from maskproxy.common.untrusted import Untrusted
from maskproxy.masking.addresses.aliases import Aliases
from maskproxy.masking.html.element import Attribute
from maskproxy.masking.region import Kind, Region, Regions, derive_key

LABEL = "guard-notes"

SERVED_CHARS = 8

type Notes = dict[str, object]


def written(texts: Iterable[str], aliases: Aliases, kept: Iterable[str]) -> Notes:
    pieces = [(f"masked-{alias.id}", alias.content.reveal()) for alias in aliases.all()]
    return {
        "texts": [*texts],
        "aliases": [[*pair, pair[1] in aliases.names] for pair in pieces],
        "kept": [*sorted(kept)],
    }


def of_served(attributes: Iterable[Attribute], regions: Regions) -> Notes:
    """Keyed hashes of a page's attributes. The guard would ask again about many of them."""
    ids = regions.ids_of_texts(map("=".join, attributes))
    return {"served": " ".join(sorted([each[:SERVED_CHARS] for each in ids]))}


def of_earlier(pages: Iterable[str]) -> list[Notes]:
    return [{"texts": [*lines.split("\n")]} for lines in pages]


def stored(notes: Notes, secret: bytes, origin: str) -> Region:
    return _named(json.dumps(notes, ensure_ascii=False), secret, origin)


def read(region: Region, secret: bytes, origin: str) -> Notes | None:
    """None for any region but this origin's notes, or a page could fetch what it likes."""
    text = region.content.reveal()
    return json.loads(text) if _named(text, secret, origin).id == region.id else None


def _named(text: str, secret: bytes, origin: str) -> Region:
    """No page computes this id, so it need not be the slower hash that regions have."""
    data = text.encode(errors="surrogatepass")
    region_id = hmac.digest(derive_key(secret, "notes", origin), data, "sha256")[:6].hex()
    return Region(region_id, LABEL, origin, Kind.VALUE, Untrusted(text), Untrusted(""))

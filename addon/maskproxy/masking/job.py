"""What a worker is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from selectolax.lexbor import LexborNode

from maskproxy.common.sites import origin_of
from maskproxy.common.untrusted import Untrusted
from maskproxy.masking.inference.site_code import SiteCode
from maskproxy.masking.region import Region, Regions
from maskproxy.rules.plan import Mask, Plan, Source


class Reader(Enum):
    """Who asked for the response."""

    # A browser will show it, in a tab or a frame. It gets the guard.
    NAVIGATION = auto()
    # A page fetched it. Whatever it puts in the DOM passes that page's guard.
    PAGE = auto()
    # A page loads it as an image, a script, a style sheet, a font or media.
    ASSET = auto()
    # Not a browser. It reads the bytes, and runs no script.
    PLAIN = auto()


class Format(Enum):
    HTML = auto()
    XML = auto()
    JSON = auto()
    TEXT = auto()
    PDF = auto()
    WORKER_SCRIPT = auto()
    # No usable type: a browser would decide from the first bytes.
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Job:
    url: str
    format: Format
    plan: Plan
    secret: bytes = field(repr=False)
    reader: Reader = Reader.PLAIN
    content_type: str = ""
    # The values of the response's CSP headers, enforced and report-only.
    policies: tuple[str, ...] = ()
    # It is in a frame of another site's page, and no rule trusts that.
    foreign_frame: bool = False
    # A browser will show it in an `<iframe>`, of any site.
    in_frame: bool = False
    client: str = ""
    # Values that were restored into the request. The response must not show them.
    sent_values: tuple[Untrusted, ...] = ()
    # What the shim is granted.
    tools: Mapping[str, object] | None = field(default=None, repr=False)

    # The address as the browser shows it, with its aliases.
    shown_url: str = ""
    # What was masked on the origin's recent pages.
    earlier_texts: tuple[str, ...] = field(default=(), repr=False)
    # For the judge: what the agent has typed on the site, and the strings in the site's scripts.
    typed: frozenset[str] = field(default=frozenset(), repr=False)
    site_code: SiteCode | None = None
    asks_model: bool = False
    # For a page that is still arriving: how the comments start that mark where it is cut.
    seam: str = ""
    # More may follow, which could prove that the page is no publication.
    is_unfinished: bool = False

    @property
    def origin(self) -> str:
        return origin_of(self.url)

    def new_regions(self) -> Regions:
        return Regions.served(self.secret, self.origin)


@dataclass(frozen=True, slots=True)
class Masked:
    body: bytes = field(repr=False)
    content_type: str
    source: Source
    regions: list[Region] = field(default_factory=list)
    # The job's policies, amended, in the same order.
    policies: tuple[str, ...] | None = None
    # A policy to add to them.
    added_policy: str = ""
    # Engines whose fingerprint was in the page's head.
    engines: tuple[str, ...] = ()
    # The codec that the page's forms will send text in.
    codec: str = "utf-8"
    # The masked texts, a line for each, for the origin's next pages.
    texts: str = field(default="", repr=False)
    # No rule could change it, so the browser may keep it for as long as the site says.
    may_be_stored: bool = False
    # What the guard was told, if the job has a seam.
    settings: Mapping[str, object] | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Scripts:
    """The page's own scripts, where the job's `site_code` is from others."""

    addresses: tuple[str, ...]


class NeedsError(Exception):
    """Masking stops, to start again once the proxy has fetched something."""

    def __init__(self, needed: object) -> None:
        self.needed = needed


# Finds the parts of a page that users wrote, by its structure. Gives None if that fails.
type Infer = Callable[[LexborNode], tuple[Mask, ...] | None]

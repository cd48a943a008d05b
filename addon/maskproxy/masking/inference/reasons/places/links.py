"""What a link's address says of its words: a route of the site, or one record among many."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from urllib.parse import unquote_plus

from maskproxy.masking.inference.wording.grading import Grade, Wording, wording_of
from maskproxy.masking.inference.wording.tokens import key_of

# The names of fields and parameters whose values users make.
USERS_CHOICES = re.compile(
    "assign|user|owner|author|member|tag|label|project|folder|mbox|contact|recipient|milestone"
    "|topic|branch|poster|(?<!sort)(?<!group)(?<!order)_by$",
    re.IGNORECASE,
)

_ADDRESS_CHARS = 512
_STEM_CHARS = 4
_HOST = re.compile(r"^(?:\w+:)?//[^/]*")
# Parameters that any link of a site may carry.
_NOISE = re.compile(
    r"s|sid|o|v|page|next|limit|offset|.*(?:sess|token|csrf|sectok|nonce|size|version|refer|return"
    r"|redirect|per_?page|date|time).*",
    re.IGNORECASE,
)
_NAMES_A_VIEW = re.compile(r"_?(?:do|action|op|cmd|view|tab|task|mode|sort.*|order.*|state|status)")
_HOLDS_AN_ID = re.compile(r".*id|.|id.*", re.IGNORECASE)
_FLAGS = ("0", "1", "-1")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DIGIT = re.compile(r"\d")
_SERVERS_FILE = re.compile(r"\.(?:php|aspx?|jsp|do|cgi|pl)$")
_HOLDS_NAMES = re.compile(
    "u|t|people|wiki|(?:user|member|author|profile|tag|label|topic|folder|project|board|channel"
    "|list|item|group|team|note|post)s?"
)
_SIGNING_IN = re.compile(r"(?:sign|log)[_-]?(?:in|up|out|on)|(?:forgot|reset|change)[_-]?password")
_ROUTES = frozenset(
    """search edit change delete new add create compose settings preferences login signin register
    history diff dashboard account checkout cart basket admin list cloud""".split()
)


class Target(Enum):
    # There is no address, or it is too odd to tell.
    UNKNOWN = auto()
    # A fixed page of the site, whose address is all known words.
    ROUTE = auto()
    # It does to a record what its first word says, as "Edit" does in `/7/edit`.
    ACTION = auto()
    # It has parameters that may pick among users' values.
    FILTER = auto()
    # Its path spells the words. A route's may, and so does the slug of what a user named.
    SLUG = auto()
    # It has an id or a name, and nothing of the words.
    RECORD = auto()
    # It carries the words as a name or a value.
    NAMED = auto()


@dataclass(frozen=True, slots=True)
class _Address:
    # With a space at each end.
    path_words: str
    # The last part of the path, and the values of parameters that pick a view.
    view_words: str
    # Values that a user may have chosen, each with a space at each end.
    names: str
    # The ids and names that pick one record.
    records: frozenset[str]
    is_named: bool
    has_parameters: bool
    is_servers_file: bool


@lru_cache(maxsize=4096)
def _read(address: str) -> _Address:
    plain, _, fragment = _HOST.sub("", address[:_ADDRESS_CHARS]).partition("#")
    path, _, query = (fragment if "/" in fragment else plain).partition("?")
    parts = [unquote_plus(part) for part in path.split("/") if part] or [""]
    is_route = parts[-1] in _ROUTES or bool(_SIGNING_IN.fullmatch(parts[-1]))
    is_named = not is_route and (
        parts[-1].startswith(("@", "~", "mailto:"))
        or (len(parts) > 1 and bool(_HOLDS_NAMES.fullmatch(parts[-2])))
    )
    records = {*filter(_DIGIT.search, parts[-2:]), *parts[-1:] * is_named}
    views, names = ([], parts[-1:]) if is_named else (parts[-1:], [])
    views = [view for view in views if view not in records]
    for pair in re.split("[&;]", query) if query else ():
        name, _, value = map(unquote_plus, pair.partition("="))
        if _NAMES_A_VIEW.fullmatch(name):
            views.append(value)
        elif value and not _NOISE.fullmatch(name) and not _DATE.match(value):
            names.append(value)
            picks_one = bool(_HOLDS_AN_ID.fullmatch(name) or USERS_CHOICES.search(name))
            is_name = picks_one and len(name) > 1 and name[0] != "_"
            is_named = is_named or is_name
            if is_name or (_DIGIT.search(value) and (picks_one or value not in _FLAGS)):
                records.add(value)
    return _Address(
        f" {key_of(' '.join(parts))} ",
        f" {key_of(' '.join(views))} ",
        "".join(f" {key_of(name)} |" for name in names),
        frozenset(records),
        is_named,
        bool(names),
        bool(_SERVERS_FILE.search(parts[-1])),
    )


def target_of(address: str, wording: Wording) -> Target:
    if (address[:1] in ("", "#") and "/" not in address) or address.startswith("javascript:"):
        return Target.UNKNOWN
    read, spelt = _read(address), f" {wording.key} "
    if spelt in read.names and (wording.size > 1 or read.is_named):
        return Target.NAMED
    is_spelt = wording.size > 1 and spelt in read.path_words and not read.is_servers_file
    if is_spelt and not read.records:
        return Target.SLUG
    if read.records:
        words = wording.core.split()
        does_it = not is_spelt and any(_has_stem(read.view_words, word) for word in words[:2])
        return Target.ACTION if does_it else Target.RECORD
    is_known = read.is_servers_file or wording_of(read.path_words.strip()).grade >= Grade.WORDS
    if read.has_parameters:
        return Target.FILTER
    return Target.ROUTE if is_known else Target.UNKNOWN


def is_a_records(address: str) -> bool:
    return bool(_read(address).records)


def is_about_the_same(address: str, url: str) -> bool:
    """Whether it picks no record but those that the page's own address does."""
    return is_a_records(address) and _read(address).records <= _read(url).records


def is_the_pages_route(url: str, wording: Wording) -> bool:
    """As `/search` is under the heading "Search results", and `/admin/users/` under "Users"."""
    read = _read(url)
    if target_of(url, wording) in (Target.NAMED, Target.SLUG) or wording.size > 3:
        return False
    is_its_slug = is_a_records(url) and wording.size > 1 and f" {wording.key} " in read.path_words
    if is_its_slug and wording.grade < Grade.PHRASE:
        return False
    if wording.size == 1 and not is_a_records(url) and read.path_words.count(" ") > 2:
        return _has_stem(read.view_words, wording.core) or wording.key in read.path_words.split()
    routes = _ROUTES.intersection(wording.key.split())
    return any(f" {route}" in read.view_words for route in routes)


def names_the_route(address: str, wording: Wording) -> bool:
    """As "Edit" does in `?id=4&do=edit`."""
    read, words = _read(address), [word for word in wording.core.split() if len(word) > 2]
    spelt = read.path_words + read.view_words
    return bool(words) and all(_has_stem(spelt, word) for word in words)


def _has_stem(address_words: str, word: str) -> bool:
    return len(word) > 2 and f" {word[:_STEM_CHARS]}" in address_words

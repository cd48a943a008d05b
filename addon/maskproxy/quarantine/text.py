"""A region as the plain text that a model reads.

Markup is read as a stream of tags, with no tree, so depth costs nothing and a lone <td>, an RSS
item and a whole page are all read alike.
"""

import functools
import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from html.parser import HTMLParser

from maskproxy.masking.region import Kind
from maskproxy.quarantine import limits
from maskproxy.quarantine.errors import ModelError
from maskproxy.quarantine.query import ErrorCode

# fmt: off
_INLINE = frozenset({
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i",
    "img", "input", "ins", "kbd", "label", "mark", "q", "s", "samp", "small", "span", "strike",
    "strong", "sub", "sup", "time", "tspan", "tt", "u", "var", "wbr",
})
# fmt: on
_CODE = frozenset({"script", "style"})
_WORDED_ATTRIBUTES: tuple[str, ...] = ("alt", "aria-label", "title", "datetime")
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_HUGE_REFERENCE = re.compile(r"&#\d{20,}")  # int() raises on thousands of digits
_QUOTED = re.compile("\"[^\"]*+\"|'[^']*+'")
_TAG = re.compile(rf"""<[a-zA-Z](?:[^>"']++|{_QUOTED.pattern})*+""")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_FEED_BODIES = frozenset({"description", "content", "content:encoded", "summary"})


@dataclass(frozen=True, slots=True)
class Passage:
    id: str
    label: str
    text: str = field(repr=False)
    # As `data:` addresses.
    images: tuple[str, ...] = field(default=(), repr=False)


def passages_of(regions: Iterable[tuple[str, str, str, str, str]], limit: int) -> list[Passage]:
    """Read each (id, label, kind, content, detail). More text than `limit` is refused, not cut."""
    passages = [
        Passage(id_, label, text_of(Kind(kind), *rest)) for id_, label, kind, *rest in regions
    ]
    if sum(len(passage.text) for passage in passages) > limit:
        raise ModelError(ErrorCode.TOO_LONG)
    return passages


@functools.lru_cache(maxsize=4)  # A batch asks many questions of one page.
def text_of(kind: Kind, content: str, detail: str = "") -> str:
    if kind is Kind.MARKUP:
        content = _flatten(content)
    elif kind in (Kind.SITE_LINK, Kind.AUTHOR_LINK) and detail not in content:
        content = f"{content} {detail}"
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", content).splitlines())
    return "\n".join(filter(None, lines))


def _flatten(markup: str, *, is_nested: bool = False) -> str:
    # A feed's CDATA holds HTML. Any other "<![" would make the parser raise.
    markup = _CDATA.sub("", markup).replace("<![", "<!-[")
    markup = _HUGE_REFERENCE.sub("", markup)
    _refuse_huge_tags(markup)
    flattener = _Flattener(is_nested=is_nested)
    flattener.feed(markup)
    # Not close(), which takes quadratic time on unfinished tags. They are read as text.
    return "".join(flattener.parts) + html.unescape(flattener.rawdata)


def _refuse_huge_tags(markup: str) -> None:
    # The parser takes over a gigabyte for one tag with millions of attributes.
    limit = limits.TAG_UNQUOTED_CHARS
    for tag in _TAG.finditer(markup):
        if len(tag[0]) > limit and len(_QUOTED.sub("=", tag[0])) > limit:
            raise ModelError(ErrorCode.TOO_LONG)


class _Flattener(HTMLParser):
    def __init__(self, *, is_nested: bool) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_nested = is_nested
        self._root = ""
        self._last_opened = ""
        self._preformatted = 0
        self._in_cell = False
        self._after_inline = False
        self._at_seam = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._root = self._root or tag
        self._last_opened = tag
        self._preformatted += tag in ("pre", "textarea")
        if tag in ("td", "th"):
            self.parts.append(" | " if self._in_cell else "")
            self._in_cell = True
        elif tag not in _INLINE:
            self._in_cell &= tag != "tr"
            self.parts.append(" " if self._in_cell else "\n• " if tag == "li" else "\n")
        # Neighbours that only a style sheet keeps apart, and the 99 of a price's raised cents.
        self._at_seam |= self._after_inline or tag in ("sup", "sub")
        if words := _words_in(tag, dict(attrs)):
            self.parts.append(f" {words} ")

    def handle_endtag(self, tag: str) -> None:
        self._last_opened = ""
        self._preformatted -= self._preformatted > 0 and tag in ("pre", "textarea")
        self._after_inline = tag in _INLINE
        self._in_cell &= tag not in ("tr", "table")
        if tag not in _INLINE and tag not in ("td", "th"):
            self.parts.append(" " if self._in_cell else "\n")

    def handle_data(self, data: str) -> None:
        if self._at_seam and data[:1].isalnum() and self.parts and self.parts[-1][-1:].isalnum():
            self.parts.append(" ")
        self._after_inline = self._at_seam = False
        if self._last_opened in _CODE and self._root not in _CODE:
            return
        if self._last_opened in _FEED_BODIES and not self._is_nested:
            data = _flatten(data, is_nested=True)
        elif not self._preformatted:
            data = data.replace("\n", " ")
        self.parts.append(data)


def _words_in(tag: str, attributes: dict[str, str | None]) -> str:
    """What an element says through its attributes, such as a picture's "4 out of 5 stars"."""
    names = _WORDED_ATTRIBUTES
    if tag == "input" and attributes.get("type") in ("checkbox", "radio"):
        return "[x]" if "checked" in attributes else "[ ]"
    if tag in ("input", "meter", "progress") and attributes.get("type") != "hidden":
        names += ("value",)
    if tag == "meta":
        names += ("content",)
    return " ".join(dict.fromkeys(words for name in names if (words := attributes.get(name))))

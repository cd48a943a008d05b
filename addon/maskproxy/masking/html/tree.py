"""Parses HTML as Chromium does, and writes it back so that Chromium builds the same tree."""

import html
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import cast

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from maskproxy.masking.html.element import Choose

_IS_COMMENT, _ID = attrgetter("is_comment_node"), attrgetter("id")
_PROLOG = r"(?:[\t\n\f\r ]|<!--(?:-?>|.*?--!?>)|<\?[^>]*>|<!(?!--|doctype)[^>]*>)*+"
_DOCTYPE = re.compile(_PROLOG + r"(<!doctype[^>]*>)", re.IGNORECASE | re.DOTALL)
_FIRST_TAG = re.compile(_PROLOG + r"<(!doctype|[a-z]+)", re.IGNORECASE | re.DOTALL)
_DOCUMENT_STARTS = ("!doctype", "html", "head", "body", "frameset")
# Outside these parents, a parser drops a table's parts and keeps their text.
_FRAGMENT_PARENTS = {
    "tr": ("table", "tbody"),
    "col": ("table", "colgroup"),
    **dict.fromkeys(("td", "th"), ("table", "tbody", "tr")),
    **dict.fromkeys(("tbody", "thead", "tfoot", "caption", "colgroup"), ("table",)),
}
_RAW_TEXT = "style, script, xmp, iframe, noembed, noframes, noscript, plaintext"
_NEEDS_REPAIR = f"pre, textarea, listing, form, {_RAW_TEXT}"
_LEADING_PSEUDO_CLASS = re.compile(
    r"""(\\[0-9a-fA-F]{1,6}\s?:?|\\.:?|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<![^\s(,>+~]):"""
)


@lru_cache(maxsize=4096)
def for_lexbor(selector: str) -> str:
    """lexbor tries only the nearest ancestor for `:is(.a) .b`, but all for `*:is(.a) .b`."""
    return _LEADING_PSEUDO_CLASS.sub(lambda found: found[1] or "*:", selector)


def parse(text: str) -> LexborHTMLParser:
    return LexborHTMLParser(text, scripting=True, options=LexborDocumentOptions.WO_EVENTS)


@dataclass(slots=True)
class HtmlElement:
    node: LexborNode

    @property
    def key(self) -> int:
        return self.node.mem_id

    @property
    def tag(self) -> str:
        return (self.node.tag or "").lower()

    @property
    def parent(self) -> "HtmlElement | None":
        parent = self.node.parent
        return HtmlElement(parent) if parent is not None and parent.is_element_node else None

    @property
    def attributes(self) -> dict[str, str]:
        found = self.node.attributes
        if None in found.values():
            return {name: value or "" for name, value in found.items()}
        return cast("dict[str, str]", found)

    @property
    def is_empty(self) -> bool:
        first = self.node.first_child
        if first is None:
            return self.node.tag != "template"
        return first.is_empty_text_node and first.next is None

    def with_tags(self, tags: Collection[str]) -> list["HtmlElement"]:
        return [HtmlElement(node) for node in self.node.traverse() if node.tag in tags]

    def get(self, name: str) -> str:
        return self.node.attrs.get(name) or ""

    def select(self, selector: str) -> list["HtmlElement"]:
        return [HtmlElement(node) for node in self.node.css(for_lexbor(selector))]

    def attributes_where(
        self, test: Callable[[str, str], bool]
    ) -> list[tuple["HtmlElement", str, str]]:
        return list(self.attributes_among(lambda pairs: (pair for pair in pairs if test(*pair))))

    def attributes_among(self, choose: Choose) -> Iterator[tuple["HtmlElement", str, str]]:
        holders: dict[tuple[str, str | None], list[LexborNode]] = defaultdict(list)
        for node in self.node.traverse():
            for pair in node.attributes.items():
                holders[pair].append(node)
        for name, value in choose([(name, value) for name, value in holders if value]):
            for node in holders[name, value]:
                yield HtmlElement(node), name, value

    def template_contents(self) -> list["HtmlElement"]:
        return list(map(HtmlElement, self.node.template_fragments()))

    def comments(self) -> list[str]:
        return [node.comment_content or "" for node in filter(_IS_COMMENT, self.node.traverse())]

    def markup(self) -> str:
        return self.node.html or ""

    def text(self, separator: str = "") -> str:
        return self.node.text(separator=separator)

    def texts(self) -> list[str]:
        return list(filter(str.strip, self.node.text(separator="\0", skip_empty=True).split("\0")))

    def set(self, name: str, value: str) -> None:
        self.node.attrs[name] = value

    def remove(self, name: str) -> None:
        del self.node.attrs[name]

    def set_text(self, text: str) -> None:
        is_template = self.node.tag == "template"
        for holder in [self.node, *(self.node.template_fragments()[:1] if is_template else ())]:
            while (child := holder.first_child) is not None:
                child.decompose(recursive=False)
        if text:
            self.node.insert_child(text)

    def rewrite_texts(
        self, test: Callable[[str], bool], change: Callable[["HtmlElement", str], str]
    ) -> None:
        passed = set(filter(test, set(self.texts())))
        for node in list(self.node.traverse(include_text=True, skip_empty=True)) if passed else ():
            if (text := node.text_content) in passed and node.parent is not None:
                node.replace_with(change(HtmlElement(node.parent), text))

    def drop_comments(self, test: Callable[[str], bool]) -> None:
        for node in list(filter(_IS_COMMENT, self.node.traverse())):
            if test(node.comment_content or ""):
                node.decompose()

    def keep_only(self, tags: Collection[str]) -> None:
        child = self.node.first_child
        while child is not None:
            following = child.next
            if (child.tag or "") not in tags:
                child.decompose(recursive=False)
            child = following

    def append(self, tag: str) -> "HtmlElement":
        child = self.node.parser.create_node(tag)
        self.node.insert_child(child, move=True)
        return HtmlElement(child)


class HtmlTree:
    """A document, or a fragment that is written back as a fragment.

    Selectors don't reach into templates, so the content of each is one of its `scopes`.
    """

    def __init__(self, text: str, *, is_document: bool) -> None:
        first_tag = found[1].lower() if (found := _FIRST_TAG.match(text)) else ""
        self.source = text
        self._marked: dict[str, str] = {}
        self.is_document = is_document or first_tag in _DOCUMENT_STARTS
        self.parser = parse(text if self.is_document else "<!doctype html>")
        assert self.parser.root is not None
        self.root = self._holder = HtmlElement(self.parser.root)
        if not self.is_document:
            self._holder = self.root.select("body")[0]
            for tag in _FRAGMENT_PARENTS.get(first_tag, ()):
                self._holder = self._holder.append(tag)
            self._holder.node.inner_html = text
        self.scopes = [self.root]
        for scope in self.scopes:
            _open_noscripts(scope.node)
            self.scopes += map(HtmlElement, scope.node.template_fragments())

    def names(self) -> set[str]:
        """Every class and id, in lower case."""
        values: set[str | None] = set()
        for scope in self.scopes:
            values.update([node.attrs["class"] for node in scope.node.css("[class]")])
            values.update(map(_ID, scope.node.css("[id]")))
        return set(" ".join(filter(None, values)).lower().split())

    def find_scopes(self) -> None:
        """Leave out the templates that masking has removed."""
        if len(self.scopes) == 1:
            return
        self.scopes = [self.root]
        for scope in self.scopes:
            self.scopes += map(HtmlElement, scope.node.template_fragments())

    def prepend_to_head(self, tag: str, text: str, attributes: Mapping[str, str] = {}) -> None:
        assert self.parser.head is not None
        head = HtmlElement(self.parser.head)
        element = head.append(tag)
        # Long text is put in at the end, since it would be copied many times on its way through.
        mark = secrets.token_hex(16)
        self._marked[mark] = text
        element.set_text(mark)
        for name, value in attributes.items():
            element.set(name, value)
        if (first := head.node.first_child) is not None and first.mem_id != element.key:
            first.insert_before(element.node, move=True)

    def encoded(self, codec: str) -> bytes:
        """Call it once: it changes the tree. The codec must write ASCII as it is."""
        data = self.serialise().encode(codec, "xmlcharrefreplace")
        for mark, text in self._marked.items():
            data = data.replace(mark.encode(), text.encode(codec), 1)
        return data

    def serialise(self) -> str:
        """For a tree with nothing prepended to its head. Call it once: it changes the tree."""
        for scope in self.scopes:
            for node in scope.node.css(_NEEDS_REPAIR):
                _repair(node)
        text = self._document() if self.is_document else self._holder.node.inner_html or ""
        if "</plaintext>" in text and self.root.select("plaintext"):
            text = text.rpartition("</plaintext>")[0]  # nothing ends it, so end tags would show
        # The parser has turned each literal carriage return into a line feed.
        return text.replace("\r", "&#13;")

    def _document(self) -> str:
        # lexbor drops a doctype's ids, which decide the layout mode.
        doctype = found[1] if (found := _DOCTYPE.match(self.source)) else None
        assert self.root.node.parent is not None
        return "".join(
            doctype if doctype and node.tag == "-doctype" else node.html or ""
            for node in self.root.node.parent.iter(include_text=True)
        )


def _is_foreign(node: LexborNode) -> bool:
    if node.parent is not None and node.parent.tag in ("head", "body", "div"):
        return False  # These are HTML wherever they stand, and the test below is slow.
    return (node.html_pretty(tag_with_ns=True) or "").startswith(("<svg:", "<math:"))


def _open_noscripts(scope: LexborNode) -> None:
    """With scripts on, `<noscript>` holds one text. Without, it is markup, and may hold regions."""
    for noscript in scope.css("noscript"):
        text = noscript.first_child
        if text is None or not text.is_text_node or text.next or _is_foreign(noscript):
            continue
        holder = scope.parser.create_node("div")
        holder.inner_html = re.sub("(?i)<(?=noscript)", "<x-", text.text_content or "")
        text.replace_with(holder, move=True)
        holder.unwrap(delete_empty=True)


def _repair(node: LexborNode) -> None:
    """Undo what lexbor's serialiser would change."""
    if node.tag == "form":
        _bind_table_form(node)
    elif node.tag in ("pre", "textarea", "listing"):
        first = node.first_child
        if first is not None and (first.text_content or "").startswith("\n"):
            first.insert_before("\n")  # a parser drops the first
    else:
        # lexbor writes these elements' text raw even where it was parsed as ordinary text, so
        # `<svg><style>&lt;img onerror=...>` would come out as markup.
        for child in list(node.iter(include_text=True)):
            text = child.text_content or ""
            if ("<" in text or "&" in text) and (node.tag == "noscript" or _is_foreign(node)):
                child.replace_with(html.escape(text, quote=False))


def _bind_table_form(form: LexborNode) -> None:
    """In `<table><form><tr>`, the form is empty and only the parser ties the fields to it."""
    holder = form.parent
    if form.first_child or holder is None or holder.tag not in ("table", "tbody", "tr"):
        return
    form_id = form.attrs["id"] = form.id or f"maskproxy-form-{form.mem_id:x}"
    sibling = form.next
    while sibling is not None:
        fields = "form, input, select, textarea, button"
        for field in sibling.css(fields) if sibling.is_element_node else ():
            if field.tag == "form":
                return
            if "form" not in field.attrs:
                field.attrs["form"] = form_id
        sibling = sibling.next

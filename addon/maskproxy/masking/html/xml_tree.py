"""XHTML, SVG, RSS and Atom. Selectors match by local name, and nothing is fetched or expanded."""

import html.entities
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from lxml import etree

from maskproxy.masking.html.element import Attribute, Choose
from maskproxy.masking.refusal import Cause, RefusedError
from maskproxy.rules.xpath import as_xpaths

XHTML = "http://www.w3.org/1999/xhtml"

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")
_NAMED_REFERENCE = re.compile(r"<!\[CDATA\[.*?\]\]>|&(\w+;)", re.DOTALL)


@dataclass(slots=True)
class XmlElement:
    node: etree._Element

    @property
    def key(self) -> etree._Element:
        return self.node

    @property
    def tag(self) -> str:
        return etree.QName(self.node).localname.lower()

    @property
    def parent(self) -> "XmlElement | None":
        parent = self.node.getparent()
        return None if parent is None else XmlElement(parent)

    @property
    def attributes(self) -> dict[str, str]:
        return dict(self.node.attrib)

    @property
    def is_empty(self) -> bool:
        return len(self.node) == 0 and not (self.node.text or "").strip()

    def with_tags(self, tags: Collection[str]) -> list["XmlElement"]:
        return [each for each in map(XmlElement, self.node.iter(etree.Element)) if each.tag in tags]

    def get(self, name: str) -> str:
        return self.node.get(name, "")

    def select(self, selector: str) -> list["XmlElement"]:
        return [XmlElement(node) for path in as_xpaths(selector) for node in path(self.node)]

    def attributes_where(
        self, test: Callable[[str, str], bool]
    ) -> list[tuple["XmlElement", str, str]]:
        return list(self.attributes_among(lambda pairs: (pair for pair in pairs if test(*pair))))

    def attributes_among(self, choose: Choose) -> Iterator[tuple["XmlElement", str, str]]:
        holders: dict[Attribute, list[XmlElement]] = defaultdict(list)
        for node in self.node.iter(etree.Element):
            for pair in node.items():
                holders[pair].append(XmlElement(node))
        for pair in choose([pair for pair in holders if pair[1]]):
            yield from ((element, *pair) for element in holders[pair])

    def template_contents(self) -> list["XmlElement"]:
        return []  # in XML they are ordinary children

    def comments(self) -> list[str]:
        return [node.text or "" for node in self.node.iter(etree.Comment)]

    def markup(self) -> str:
        if len(self.node) == 0 and self.tag in ("description", "encoded", "content", "summary"):
            return self.node.text or ""  # a feed's entry holds its HTML as text
        return etree.tostring(self.node, encoding="unicode", with_tail=False)

    def text(self, separator: str = "") -> str:
        return separator.join(self.node.itertext())

    def texts(self) -> list[str]:
        return list(filter(str.strip, self.node.itertext()))

    def set(self, name: str, value: str) -> None:
        self.node.set(name, value)

    def remove(self, name: str) -> None:
        del self.node.attrib[name]

    def set_text(self, text: str) -> None:
        del self.node[:]
        self.node.text = text

    def rewrite_texts(
        self, test: Callable[[str], bool], change: Callable[["XmlElement", str], str]
    ) -> None:
        for node in self.node.iter(etree.Element):
            if node.text and test(node.text):
                node.text = change(XmlElement(node), node.text)
            for child in node:
                if child.tail and test(child.tail):
                    child.tail = change(XmlElement(node), child.tail)

    def drop_comments(self, test: Callable[[str], bool]) -> None:
        for node in self.node.iter(etree.Comment):
            if test(node.text or ""):
                node.text = ""  # removing it would take the text after it too

    def keep_only(self, tags: Collection[str]) -> None:
        self.node.text = None
        for child in list(self.node):
            child.tail = None
            if not isinstance(child.tag, str) or XmlElement(child).tag not in tags:
                self.node.remove(child)

    def append(self, tag: str) -> "XmlElement":
        name = etree.QName(etree.QName(self.node).namespace, tag)
        return XmlElement(etree.SubElement(self.node, name))


class XmlTree:
    def __init__(self, text: str) -> None:
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True
        )
        try:
            root = etree.fromstring(_numeric_references(_DECLARATION.sub("", text)), parser)
        except etree.XMLSyntaxError:
            raise RefusedError(Cause.BAD_XML) from None
        # A browser would expand the entity, whose text is outside every region.
        if next(root.iter(etree.Entity), None) is not None:
            raise RefusedError(Cause.BAD_XML)
        self.root = XmlElement(root)
        self.scopes = [self.root]
        self.is_xhtml = etree.QName(root).namespace == XHTML

    def prepend_to_head(self, tag: str, text: str, attributes: Mapping[str, str] = {}) -> None:
        root = self.root.node
        has_head = len(root) and root[0].tag == f"{{{XHTML}}}head"
        holder = XmlElement(root[0]) if has_head else self.root
        element = holder.append(tag)
        element.set_text(text)
        element.node.attrib.update(dict(attributes))
        holder.node.insert(0, element.node)

    def as_html(self) -> str:
        return etree.tostring(self.root.node, method="html", encoding="unicode")

    def serialise(self) -> str:
        root = self.root.node
        info = root.getroottree().docinfo
        # Without its internal subset, and without instructions to run a transform on it.
        before = [
            etree.tostring(node, encoding="unicode")
            for node in reversed(list(root.itersiblings(preceding=True)))
            if isinstance(node, etree._ProcessingInstruction) and node.get("type") == "text/css"
        ]
        body = etree.tostring(root, encoding="unicode")
        return "".join(['<?xml version="1.0" encoding="UTF-8"?>\n', info.doctype, *before, body])


def _numeric_references(text: str) -> str:
    """Browsers know `&nbsp;` and the like in XHTML without reading its DTD."""

    def numeric(match: re.Match[str]) -> str:
        characters = html.entities.html5.get(match[1] or "")
        return "".join(f"&#{ord(each)};" for each in characters) if characters else match[0]

    return _NAMED_REFERENCE.sub(numeric, text)

"""A page's elements and texts, read in one walk of the tree."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from operator import attrgetter

from selectolax.lexbor import LexborNode

from maskproxy.masking.inference import limits
from maskproxy.masking.inference.reasons.setting import Setting
from maskproxy.masking.inference.reasons.traits import Trait, traits_of
from maskproxy.masking.inference.reasons.verdicts import Reason, Rewrite
from maskproxy.masking.inference.wording.grading import WORDLESS, Grade, Wording, wording_of
from maskproxy.masking.region import PLACEHOLDER

_NUMBER = re.compile("[0-9]+")
_CONTENT = attrgetter("text_content")
_NOT_TEXT = frozenset({"script", "style", "textarea", "title", "iframe", "noembed", "noframes"})
_BY_INPUT_TYPE = {
    **dict.fromkeys("hidden checkbox radio file range".split(), 0),
    **dict.fromkeys("submit button reset image".split(), Trait.INPUT_BUTTON),
}
_ROWS = frozenset({"tr", "li", "article", "a"})
_TOOLTIP = re.compile("original-title|tip|placeholder|message")
_PROSE_WORDS = 7
# Most elements have only these attributes, which hold no text to judge.
_COMMON = frozenset({"class", "href", "src", "style", "rel", "target", "width", "height"})
# Without these, an element's tag and classes say all that it is.
_TELLING = frozenset({"id", "data-testid", "role", "type", "aria-label", "shadowrootmode"})


@dataclass(slots=True, eq=False)
class Box:
    """An element."""

    tag: str
    attributes: dict[str, str | None]
    node: LexborNode
    parent: "Box | None"
    traits: int
    label: str
    # The same for all elements at one place in the template.
    shape: int
    # Its texts, at any depth, are `Page.texts[start:end]`.
    start: int
    end: int = 0
    children: Sequence["Box"] = ()
    loose: Sequence["Text"] = ()
    # The traits of all that is below it, and of itself with all that is round it.
    inside: int = 0
    within: int = 0
    # How many of its texts have words, and how many of those are clicked on.
    worded: int = 0
    clicked: int = 0
    # The nearest of each kind, itself included.
    control: "Box | None" = None
    record: "Box | None" = None

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def upwards(self) -> Iterator["Box"]:
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent

    def downwards(self) -> list["Box"]:
        found = [self]
        for box in found:
            found += box.children
        return found

    @property
    def is_one_run(self) -> bool:
        """Whether only emphasis divides its text."""
        return all(
            child.traits & Trait.INLINE
            and child.traits & (Trait.STYLING | Trait.VALUE)
            and not (child.traits | child.inside) & Trait.CLICKED
            for child in self.children
            if child.worded
        )

    def nearest(self, traits: int) -> "Box | None":
        box = self if self.within & traits else None
        while box is not None and not box.traits & traits:
            box = box.parent
        return box


@dataclass(slots=True, eq=False)
class Text:
    """Adjacent text nodes, or what an attribute holds."""

    holder: Box
    raw: str
    # With its white space collapsed.
    plain: str
    wording: Wording
    nodes: list[LexborNode]
    attribute: str
    # It is, or it holds, the placeholder of a region that was made before.
    is_masked: bool
    has_words: bool
    is_prose: bool
    index: int = -1
    # White space that stands by itself comes before it.
    follows_space: bool = False
    reason: Reason = Reason.UNKNOWN_WORDING
    # Set where only a part is masked.
    rewrite: Rewrite | None = None

    @property
    def is_data(self) -> bool:
        """It is in an attribute that only scripts read."""
        return self.attribute.startswith("data-") and not _TOOLTIP.search(self.attribute)


class Page:
    def __init__(self, root: LexborNode, setting: Setting) -> None:
        self.boxes: list[Box] = []
        # Those with any attribute but the commonest, and those whose text is not in the flow.
        self.uncommon: list[Box] = []
        self.by_tag: dict[str, list[Box]] = defaultdict(list)
        self.texts: list[Text] = []
        self.too_deep: list[Box] = []
        self._regions = setting.regions
        self._seam = setting.seam
        self._has_space = False
        self._is_issued = setting.is_issued
        self._shapes: dict[tuple[int, str, str | int], int] = defaultdict(count(1).__next__)
        self.root = self._box(root, None, 0, 0)

    def release(self) -> None:
        """Ends its use. Its cycles would take the garbage collector several times as long."""
        for box in self.boxes:
            box.parent = box.control = box.record = None
            box.loose = ()

    def with_traits(self, traits: int) -> list[Box]:
        """Those with any of them."""
        return [box for box in self.boxes if box.traits & traits]

    def texts_in(self, box: Box) -> list[Text]:
        return self.texts[box.start : box.end]

    @property
    def title(self) -> Box | None:
        return next((box for box in self.by_tag["h1"] if box.worded), None)

    def sentence_in(self, box: Box) -> str:
        return "".join(" " * text.follows_space + text.raw for text in self.texts_in(box))

    def text_of(self, holder: Box, raw: str, nodes: list[LexborNode], attribute: str = "") -> Text:
        plain = rest = " ".join(raw.split())
        if "[masked " in plain:
            rest = PLACEHOLDER.sub(lambda one: "" if self._is_issued(one[0]) else one[0], plain)
        wording, is_masked = wording_of(rest.strip()), rest != plain
        has_words = is_masked or wording.grade is not Grade.WORDLESS
        is_prose = wording.size >= _PROSE_WORDS and wording.grade < Grade.PHRASE
        return Text(holder, raw, plain, wording, nodes, attribute, is_masked, has_words, is_prose)

    def _box(self, node: LexborNode, parent: Box | None, position: int, depth: int) -> Box:
        tag, attributes = node.tag or "", node.attributes
        is_common = _COMMON.issuperset(attributes)
        if is_common or _TELLING.isdisjoint(attributes):
            traits, label, name = _read_classes(tag, attributes.get("class"))
        else:
            traits, label, name = _read(tag, attributes)
        shape = 0
        if parent is not None:
            shape = self._shapes[parent.shape, tag, position if traits & Trait.CELL else name]
        box = Box(tag, attributes, node, parent, traits, label, shape, len(self.texts))
        self.boxes.append(box)
        self.by_tag[tag].append(box)
        if not is_common or tag in _NOT_TEXT:
            self.uncommon.append(box)
        if self._regions and node.mem_id in self._regions:
            box.traits |= Trait.REGION
            region = Text(box, "", "", WORDLESS, [], "", True, has_words=True, is_prose=False)
            box.loose = [self._add(region)]
        elif depth >= limits.JUDGED_DEPTH:
            self.too_deep.append(box)
        elif tag == "template" and (contents := node.template_fragments()):
            self._fill(box, contents[0].first_child, depth + 1)
        elif tag not in _NOT_TEXT and (first := node.first_child) is not None:
            self._fill(box, first, depth + 1)
        box.end = len(self.texts)
        if traits & Trait.CLICKED:
            box.clicked = box.worded
        return box

    def _fill(self, box: Box, node: LexborNode | None, depth: int) -> None:
        children: list[Box] = []
        loose: list[Text] = []
        while node is not None:
            if node.is_element_node:
                children.append(child := self._box(node, box, len(children), depth))
                if child.worded:
                    box.worded += child.worded
                    box.clicked += child.clicked
                box.inside |= child.inside | child.traits
            elif node.is_empty_text_node:
                self._has_space = True
            elif node.is_text_node:
                node = self._add_run(box, node, loose)
                continue
            elif self._is_a_cut(node):
                box.inside |= Trait.CUT
            node = node.next
        box.children, box.loose = children or (), loose or ()

    def _add_run(self, box: Box, first: LexborNode, loose: list[Text]) -> LexborNode | None:
        """Adds the text nodes up to the next element or cut as one text, and gives that node."""
        nodes, raw, node = [first], first.text_content or "", first.next
        while node is not None and not node.is_element_node and not self._is_a_cut(node):
            if node.is_text_node:
                nodes.append(node)
            node = node.next
        if len(nodes) > 1:
            raw = "".join(map(_CONTENT, nodes))
        if not raw or raw.isspace():
            self._has_space = True
        else:
            loose.append(text := self._add(self.text_of(box, raw, nodes)))
            text.follows_space, self._has_space = self._has_space, False
        return node

    def _is_a_cut(self, comment: LexborNode) -> bool:
        return bool(self._seam) and (comment.comment_content or "").startswith(self._seam)

    def _add(self, text: Text) -> Text:
        box = text.holder
        text.index = len(self.texts)
        self.texts.append(text)
        box.worded += text.has_words
        if text.is_prose:
            box.inside |= Trait.PROSE
        elif text.wording.holds_date:
            box.inside |= Trait.DATE
        return text


@lru_cache(maxsize=8192)
def _read_classes(tag: str, classes: str | None) -> tuple[int, str, str]:
    return _read(tag, {"class": classes})


def _read(tag: str, attributes: dict[str, str | None]) -> tuple[int, str, str]:
    """An element's traits, the label that it suggests, and its name in the template."""
    classes = names = attributes.get("class") or ""
    if "id" in attributes or "data-testid" in attributes:
        ids = f"{attributes.get('id') or ''} {attributes.get('data-testid') or ''}"
        names = f"{classes} {_NUMBER.sub('0', ids)}"  # so that all rows share one cached answer
    traits, label = traits_of(tag, attributes.get("role") or "", names)
    if tag == "input":
        traits = _BY_INPUT_TYPE.get((attributes.get("type") or "").lower(), Trait.FIELD)
    elif tag == "nav" and "crumb" in (attributes.get("aria-label") or "").lower():
        traits |= Trait.CRUMBS
    elif "shadowrootmode" in attributes and traits & Trait.TEMPLATE:
        traits = Trait.SHADOW
    # Classes such as `odd` and `unread` come after the first, or stand alone on a row.
    return traits, label, "" if tag in _ROWS else classes.partition(" ")[0]

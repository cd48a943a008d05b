"""Finds the elements that hold one author's own markup. Each becomes a single region.

An author can write headings, tables and links there, so nothing inside has a reason to be shown.
"""

from collections.abc import Callable
from itertools import islice

from maskproxy.masking.inference.reasons.page import Box, Page, Text
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.reasons.verdicts import Reason

_BLOCKS = frozenset("p ul ol li pre blockquote dl dt dd h1 h2 h3 h4 h5 h6 hr figure table".split())
_PARAGRAPHS = frozenset("p ul ol li pre blockquote".split())
_NEVER = Trait.PAGE | Trait.ROW | Trait.FORM | Trait.MENU | Trait.CLICKED | Trait.TEMPLATE
_NEVER |= Trait.SHADOW
_WORKING = Trait.FIELD | Trait.BUTTON | Trait.OPTION | Trait.FORM | Trait.MENU | Trait.TEMPLATE
_WORKING |= Trait.INPUT_BUTTON
_NOT_IN = Trait.CLICKED | Trait.HEADING | Trait.LABEL | Trait.OPTION | Trait.CRUMBS
_NOT_IN |= Trait.COLUMN_HEADER
_KEPT = (Reason.VOUCHED, Reason.PUBLICATION)
_SENTENCE_WORDS = 24
_BYLINE_TEXTS = 8
_ROW_FIELDS = 12
# Above this share of masked characters, a part of the page is all its authors'.
_MOSTLY = 0.8


class Bodies:
    def __init__(self, page: Page, is_off_site: Callable[[str], bool]) -> None:
        self._page = page
        self._is_off_site = is_off_site
        self._found: dict[Box, None] = {}

    def find(self) -> list[Box]:
        """Call it once each text has its reason. Gives the outermost, and masks what they hold."""
        blocks = dict.fromkeys(
            _block_round(text.holder) for text in self._page.texts if self._may_be_written(text)
        )
        wrappers: dict[Box, None] = {}
        for block in blocks:
            self._add(block, wrappers)
        for wrapper in wrappers:
            self._merge(wrapper)
        # The same place in another record is a body too, whatever its author put there.
        shapes = {box.shape for box in self._found if box.record and box.get("class")}
        for box in self._page.boxes:
            is_named = box.traits & Trait.BODY and self._is_named_body(box)
            if is_named or (box.shape in shapes and not box.inside & (Trait.FIELD | Trait.FORM)):
                self._found[box] = None
        bodies = self._outermost()
        self._mask_between(bodies)
        return bodies

    def _may_be_written(self, text: Text) -> bool:
        box = text.holder
        if text.reason.shows or text.rewrite or not text.nodes:
            return False
        if box.within & Trait.MARGIN and box.record is None and not box.within & Trait.ITEM:
            return False  # the site wrote the links in its own header and footer
        if box.within & _NOT_IN:
            # Only an author sends a link in running text to another site.
            link = box.control
            is_inline = link is not None and link.tag == "a" and _block_round(link).tag == "p"
            return bool(link and is_inline and self._is_off_site(link.get("href")))
        return text.is_prose or _block_round(box).tag in ("p", "pre", "blockquote")

    def _add(self, block: Box, wrappers: dict[Box, None]) -> None:
        top = block
        while (parent := top.parent) and _is_bare_paragraph(top) and _is_bare_paragraph(parent):
            if parent.traits & Trait.RECORD and parent.inside & (Trait.DATE | Trait.AVATAR):
                break
            top = parent
        if _is_bare_paragraph(top) and top.parent is not None:
            wrappers[top.parent] = None
        if self._is_running_text(top):
            self._found[top] = None
        elif top is not block and self._is_running_text(block):
            self._found[block] = None

    def _is_running_text(self, block: Box) -> bool:
        if block.traits & _NEVER or block.inside & _WORKING or self._holds_furniture(block):
            return False
        if block.tag in ("pre", "blockquote"):
            return True
        if _lists_records(block):
            return False
        if any(child.worded and not _is_authors(child) for child in block.children):
            return False
        if not block.inside & Trait.LINK:
            return bool(block.children)  # a bare text needs only its own placeholder
        if block.clicked == block.worded or block.tag in ("ul", "ol"):
            return block.tag == "p" and self._has_link_away(block)
        size = sum(text.wording.size for text in self._page.texts_in(block))
        is_in_post = block.record is not None and block.tag == "p"
        return size > _SENTENCE_WORDS or is_in_post or self._has_link_away(block)

    def _has_link_away(self, box: Box) -> bool:
        controls = (text.holder.control for text in self._page.texts_in(box))
        return any(link and self._is_off_site(link.get("href")) for link in controls)

    def _holds_furniture(self, box: Box) -> bool:
        """A date or a byline, in what is too short to be a text that merely mentions one."""
        texts = self._page.texts_in(box)
        if box.inside & Trait.PROSE and box.tag in _PARAGRAPHS and box.tag != "li":
            return False
        return any(
            text.holder.traits & Trait.DATE
            or (text.wording.holds_date and not text.is_prose)
            or (text is texts[0] and _starts_a_byline(text, len(texts)))
            for text in texts
            if text.reason.shows or text.rewrite
        ) or bool(box.inside & Trait.AVATAR)

    def _merge(self, wrapper: Box) -> None:
        """Paragraphs become one region with their wrapper, if it holds nothing else."""
        parts = [child for child in wrapper.children if child.start < child.end]
        if not wrapper.inside & Trait.PROSE:
            return
        first = parts[0]
        has_own_heading = first.traits & Trait.HEADING and (
            first.tag == "h1" or first.clicked or self._page.texts[first.start].reason.shows
        )
        is_plain = all(_is_authors(part) and not part.traits & Trait.LINK for part in parts)
        is_free = not wrapper.traits & _NEVER and not wrapper.inside & _WORKING
        is_signed = wrapper.traits & Trait.RECORD and any(map(self._holds_furniture, parts))
        if _lists_records(wrapper):
            return
        if is_plain and is_free and not has_own_heading and not is_signed:
            self._found[wrapper] = None
            return
        for part in filter(_is_bare_paragraph, parts):
            if not part.clicked and not part.inside & _WORKING and not self._holds_furniture(part):
                self._mask_texts(part)

    def _is_named_body(self, box: Box) -> bool:
        """Sites also give such a name to a whole comment, with its byline and its buttons."""
        if box.traits & _NEVER or box.inside & (Trait.FIELD | Trait.BODY) or not box.worded:
            return False
        if box.inside & Trait.AVATAR or box.within & _NOT_IN or _holds_the_sites_list(box):
            return False
        return not any(
            child.attributes.get("class")
            and (self._holds_furniture(child) or _is_action_bar(child))
            and child.tag not in _BLOCKS
            for child in box.children
        ) and not any(child.traits & Trait.DATE for child in box.children)

    def _outermost(self) -> list[Box]:
        bodies: list[Box] = []
        covered: set[Box | None] = set()
        for box in self._page.boxes if self._found else ():
            if box.parent in covered:
                covered.add(box)
            elif box in self._found and self._may_be_hidden(box):
                if not box.inside & Trait.CUT:
                    covered.add(box)
                    bodies.append(box)
                for text in self._page.texts_in(box):
                    if text.nodes:  # A rule's region has none, and stays one in a body that is cut.
                        text.reason, text.rewrite = Reason.BODY, None
        return bodies

    def _may_be_hidden(self, box: Box) -> bool:
        texts = self._page.texts_in(box)
        if box.traits & Trait.REGION or any(text.reason in _KEPT for text in texts):
            return False
        return any(
            text.has_words and text.reason is not Reason.TYPED and text.wording.key
            for text in texts
        )

    def _mask_between(self, bodies: list[Box]) -> None:
        """A wiki's page is many paragraphs and sections, with the site's buttons between them."""
        written = [*bodies, *(text.holder for text in self._page.texts if text.is_prose)]
        zones = {outer for box in written for outer in self._zones_round(box)}
        for zone in zones:
            if zone.parent in zones or sum(child.worded > 0 for child in zone.children) < 3:
                continue
            texts = self._page.texts_in(zone)
            masked = sum(len(text.plain) for text in texts if not text.reason.shows)
            if masked > _MOSTLY * sum(len(text.plain) for text in texts):
                self._mask_texts(zone)

    @staticmethod
    def _zones_round(box: Box) -> list[Box]:
        zones = []
        for outer in box.upwards():
            is_template = outer.inside & (Trait.FIELD | Trait.MENU | Trait.DATE | Trait.AVATAR)
            if (
                is_template
                or outer.traits & Trait.PAGE
                or outer.inside & (Trait.LABEL | Trait.FORM)
            ):
                break
            zones.append(outer)
        return zones

    def _mask_texts(self, box: Box) -> None:
        for text in self._page.texts_in(box):
            control = text.holder.control
            # What an author can write has no class, or stands in a paragraph or a list.
            is_the_sites = text.holder.tag == "h1" or (
                control is not None
                and bool(control.get("class") or control.within & Trait.FORM)
                and not any(outer.tag in _PARAGRAPHS for outer in islice(control.upwards(), 4))
            )
            if text.reason in (Reason.INTERFACE, Reason.SITE_CODE) and not is_the_sites:
                text.reason = Reason.BODY
            text.rewrite = None


def _starts_a_byline(first: Text, texts: int) -> bool:
    """As "Name:" does before one value, and "From" before a few."""
    if first.plain.endswith(":") and texts == 2:
        return True
    return first.wording.is_among("bylines") and texts <= _BYLINE_TEXTS


def _block_round(box: Box) -> Box:
    while box.traits & Trait.INLINE and box.parent is not None:
        is_in_a_sentence = box.parent.loose or box.traits & Trait.STYLING
        if not is_in_a_sentence and (box.parent.tag not in _PARAGRAPHS or _is_a_row(box.parent)):
            break  # it stands by itself, whatever its tag
        box = box.parent
    return box


def _is_bare_paragraph(box: Box) -> bool:
    return box.tag in _PARAGRAPHS and not box.attributes.get("class") and not _is_a_row(box)


def _is_a_row(box: Box) -> bool:
    """Some lists lay out a record's fields as the named parts of a paragraph."""
    if box.tag != "p" or box.loose or not box.within & Trait.ITEM:
        return False
    names = {child.get("class") for child in box.children[:_ROW_FIELDS]}
    return len(names) > 2 and "" not in names and not box.within & Trait.BODY


def _is_authors(box: Box) -> bool:
    """Sanitisers take the classes off what an author writes, and highlighters add some to code."""
    if box.traits & Trait.INLINE or box.tag in ("pre", "blockquote", "br"):
        return not box.traits & (Trait.DATE | Trait.AVATAR)
    is_bare = (box.tag in _BLOCKS or box.tag == "div") and not box.attributes.get("class")
    return is_bare and not _is_a_row(box)


def _lists_records(box: Box) -> bool:
    """A history is a bare list too, but its rows are dated and have the site's classes inside."""
    return box.tag in ("ul", "ol") and all(
        row.traits & Trait.RECORD
        and row.inside & Trait.DATE
        and sum(bool(child.get("class")) for child in row.children) > 2
        for row in box.children
    )


def _holds_the_sites_list(box: Box) -> bool:
    """An author can write a table, but not one whose rows have buttons with classes."""
    return bool(box.inside & Trait.LIST and box.inside & Trait.BUTTON) and any(
        inner.tag == "button" and inner.within & Trait.LIST and inner.get("class")
        for inner in box.downwards()
    )


def _is_action_bar(box: Box) -> bool:
    return bool(box.traits & (Trait.MENU | Trait.BUTTON)) and box.worded <= 8

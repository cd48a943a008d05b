"""Finds the records on a page: rows, cards and messages, whose values are their authors'.

A record needs no siblings. A date or an avatar beside a few texts makes one, so a list of one row
is judged as a longer one is.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from maskproxy.masking.inference.reasons.page import Box, Page, Text
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.wording.grading import Grade

_SIGNED = Trait.DATE | Trait.AVATAR
_GRID = Trait.TABLE | Trait.ROW
_LISTED = Trait.RECORD | Trait.LIST
_DOUBTFUL = Trait.MENU_NAME | Trait.BUTTON | Trait.CELL | Trait.CRUMBS | Trait.VALUE
_DOUBTFUL |= Trait.NOTICE | Trait.HELP | Trait.LABEL
_CONTROLS = Trait.CLICKED | Trait.LABEL | Trait.OPTION
# In texts that have words.
_LONE_RECORD = 8
_NAMED_VALUE = 4
_ROW = 40
_STEPS = ("\u203a", "»", ">", "→")
_STRANGENESS = {Grade.UNKNOWN: 1, Grade.EVERYDAY: 0.5}


@dataclass(slots=True)
class Column:
    """The texts at one place in the template."""

    count: int = 0
    # An everyday word counts half.
    unknown: float = 0
    keys: Counter[str] = field(default_factory=Counter)

    @property
    def holds_data(self) -> bool:
        """An interface has a few words of its own, and users' text is mostly such words."""
        return self.count > 1 and 2 * self.unknown >= self.count


def find_records(page: Page) -> None:
    """Settles the traits that depend on an element's surroundings."""
    # An element with no text, and with no table or row, can't be a record or a part of one.
    boxes = [box for box in page.boxes if box.start < box.end or (box.traits | box.inside) & _GRID]
    counts = Counter([(box.parent, box.shape) for box in boxes if box.worded])
    for box in page.boxes:
        if len(box.loose) > 1 and box.clicked and _is_a_trail(box):
            box.traits |= Trait.CRUMBS
        if box.traits & _DOUBTFUL:
            _drop_unlikely_traits(box)
        box.within = (box.traits | (box.parent.within if box.parent else 0)) & Trait.MENU
    for box in reversed(boxes):
        if box.traits & Trait.TABLE:
            _read_table(box)
        if box.inside & Trait.RECORD and len(box.children) > 1:
            _mark_lists(box)
        if box.worded and _is_record(page, box, repeats=counts[box.parent, box.shape] > 1):
            box.traits |= Trait.RECORD
        if (found := (box.inside | box.traits) & _LISTED) and box.parent is not None:
            box.parent.inside |= found
    _hand_down(page)


def _hand_down(page: Page) -> None:
    for box in page.boxes:
        if (parent := box.parent) is not None:
            box.within, box.control, box.record = parent.within, parent.control, parent.record
        if not box.traits:
            continue
        if box.traits & Trait.RECORD:
            box.record, box.control = box, None
            box.within &= ~Trait.MENU
        elif box.traits & _CONTROLS:
            box.control = box
        box.within |= box.traits


def columns_of(page: Page, texts: list[Text]) -> dict[tuple[int, str], Column]:
    columns: dict[tuple[int, str], Column] = defaultdict(Column)
    counted = set()
    for text in texts:
        if text.has_words:
            column = columns[text.holder.shape, text.attribute]
            column.count += 1
            column.unknown += _STRANGENESS.get(text.wording.grade, 0) if text.wording.key else 1
            # A text that one record repeats is not thereby the same in every record.
            sighting = id(text.holder.record or page), id(column), text.wording.core
            column.keys[text.wording.core] += sighting not in counted
            counted.add(sighting)
    return columns


def _mark_lists(parent: Box) -> None:
    records = [child for child in parent.children if child.traits & Trait.RECORD]
    shapes = Counter(record.shape for record in records)
    for record in records:
        if shapes[record.shape] > 1:
            record.traits |= Trait.LIST
            parent.inside |= Trait.LIST


def _drop_unlikely_traits(box: Box) -> None:
    """Sites put a part's name on the wrappers round it too."""
    if box.traits & Trait.MENU_NAME and 2 * box.clicked > box.worded:
        box.traits |= Trait.MENU
    if box.worded > _NAMED_VALUE and box.tag not in ("pre", "blockquote", "code"):
        box.traits &= ~(Trait.VALUE | Trait.NOTICE | Trait.HELP | Trait.LABEL)
    if box.traits & Trait.BUTTON and box.inside & (Trait.CLICKED | Trait.FIELD):
        box.traits &= ~Trait.BUTTON
    if box.traits & Trait.CELL and (box.worded > _ROW or box.inside & (Trait.TABLE | Trait.FIELD)):
        box.traits &= ~Trait.CELL
    if box.traits & Trait.CELL and box.parent and _is_layout(box, box.parent):
        box.traits &= ~Trait.CELL
    if box.traits & Trait.CRUMBS and (box.worded > 3 * _NAMED_VALUE or box.inside & Trait.FIELD):
        box.traits &= ~Trait.CRUMBS


def _is_a_trail(box: Box) -> bool:
    return all(text.plain.startswith(_STEPS) for text in box.loose)


def is_among_actions(page: Page, control: Box) -> bool:
    """Whether it is in a run of links and buttons, such as "Edit | Quick edit | Trash"."""
    for outer in islice(control.upwards(), 1, 4):
        if outer.traits & (Trait.RECORD | Trait.TABLE) or outer.clicked < outer.worded:
            break
        if outer.clicked > 1:
            texts = page.texts[outer.start : min(outer.end, outer.start + 2 * _LONE_RECORD)]
            return any(
                text.wording.is_among("actions")
                for text in texts
                if text.holder.control is not control
            )
    return False


def _is_layout(cell: Box, row: Box) -> bool:
    """Its row is a menu's entry, or it spans its row as an empty table's message does."""
    if row.get("role").startswith("menuitem"):
        return True
    return len(row.children) == 1 and cell.get("colspan") not in ("", "1") and not cell.clicked


def _read_table(table: Box) -> None:
    """Tells a row of headers from a row of data, and from one that pairs names with values."""
    rows = _rows_in(table)
    has_header, headers = False, 0
    for number, row in enumerate(rows):
        cells = [cell for cell in row.children if cell.tag in ("td", "th")] or row.children
        is_in_head = row.parent is not None and row.parent.tag == "thead"
        is_in_foot = row.parent is not None and row.parent.tag == "tfoot"
        repeats_head = is_in_foot and has_header and all(cell.tag == "th" for cell in cells[1:])
        # Headers may take several rows, where each record does. Only the first may be one cell.
        is_first = number == headers and _is_header(cells) and (not number or _has_several(cells))
        if is_in_head or row.inside & Trait.COLUMN_HEADER or is_first or repeats_head:
            row.traits = row.traits & ~Trait.RECORD | Trait.COLUMN_HEADER
            has_header, headers = has_header or len(cells) > 1, headers + 1
        elif not has_header and _are_pairs(cells):
            row.traits &= ~Trait.RECORD
            for cell in cells[::2]:
                cell.traits = cell.traits & ~Trait.CELL | Trait.LABEL
        elif any(cell.traits & Trait.CELL for cell in cells) and not row.inside & Trait.TABLE:
            row.traits |= Trait.RECORD | Trait.LIST
            table.inside |= Trait.LIST


def _rows_in(box: Box) -> list[Box]:
    rows = []
    for child in box.children:
        if child.traits & Trait.ROW:
            rows.append(child)
        elif child.inside & Trait.ROW and not child.traits & Trait.TABLE:
            rows += _rows_in(child)
    return rows


def _is_header(cells: Sequence[Box]) -> bool:
    return all(cell.tag == "th" or cell.start == cell.end for cell in cells)


def _has_several(cells: Sequence[Box]) -> bool:
    return sum(cell.worded > 0 for cell in cells) > 2


def _are_pairs(cells: Sequence[Box]) -> bool:
    return len(cells) % 2 == 0 and all(
        (name.tag == "th" and not name.clicked) or name.inside & Trait.LABEL
        for name in cells[::2]
        if name.worded or name is cells[0]
    )


def _is_record(page: Page, box: Box, *, repeats: bool) -> bool:
    if box.traits & (Trait.PAGE | Trait.TABLE | Trait.CELL | Trait.CRUMBS | Trait.LABEL):
        return False
    if box.inside & (Trait.FIELD | Trait.TABLE | Trait.CRUMBS) or box.traits & Trait.OPTION:
        return False
    is_signed = bool(box.inside & _SIGNED)
    is_item = bool(box.traits & Trait.ITEM)
    if box.inside & Trait.LIST and not (is_item and is_signed):
        return False
    if is_signed and (_is_the_pages_footer(page, box) or _is_dated_by_a_filter(box)):
        return False
    if is_signed:
        is_small = box.worded <= _LONE_RECORD and not box.traits & Trait.MENU
        return is_small or (
            (repeats or is_item) and box.worded <= _ROW and not box.traits & Trait.MENU
        )
    if box.tag == "button" and not repeats:
        return box.worded > 2 and any(
            text.wording.grade < Grade.PHRASE for text in page.texts_in(box)
        )
    if box.traits & Trait.CLICKED:
        return box.worded > 2 or (box.worded == 2 and repeats and bool(box.inside & Trait.PROSE))
    is_mixed = box.clicked < box.worded and 1 < box.worded <= _ROW
    if is_item:
        return is_mixed and not box.within & Trait.MENU and box.clicked <= _NAMED_VALUE
    return repeats and is_mixed and box.worded <= _LONE_RECORD and bool(box.inside & Trait.PROSE)


def _is_the_pages_footer(page: Page, box: Box) -> bool:
    """It says when the page was made. A comment's own footer is in an item or a discussion."""
    if len(page.texts) - box.start > _LONE_RECORD * 2:
        return False
    around = [outer for outer in box.upwards() if outer.traits]
    is_in_footer = any(outer.tag == "footer" and _is_near_the_top(outer) for outer in around)
    return is_in_footer and not any(
        outer.traits & Trait.DISCUSSION or outer.tag == "article" for outer in around
    )


def _is_near_the_top(box: Box) -> bool:
    return not any(outer.tag in ("main", "li", "section") for outer in box.upwards())


def _is_dated_by_a_filter(box: Box) -> bool:
    """There "Today" is one link in a list of choices."""
    signed = [child for child in box.children if (child.traits | child.inside) & _SIGNED]
    if box.tag != "ul":
        return len(signed) == 1 and signed[0].tag == "ul" and _is_dated_by_a_filter(signed[0])
    items = box.children
    is_links = box.clicked == box.worded and all(item.end - item.start == 1 for item in items)
    return is_links and len(items) > 2 and not box.inside & Trait.AVATAR

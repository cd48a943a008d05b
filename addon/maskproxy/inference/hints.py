"""What a page says outright, for the kinds of content that the training pages don't label.

Each test reads a shape's own names, its ancestors', or the presence of something below it. None
can be switched off by adding markup.
"""

from maskproxy.inference import lexicon, limits
from maskproxy.inference.meaning import Is
from maskproxy.inference.outline import Outline, Shape

_SIGNED = Is.NAME | Is.AVATAR
_NEVER = lexicon.PAGE_TAGS | lexicon.CONTROL_TAGS | {"nav", "img", "svg", "label", "br"}
_WRAPPERS = 3
_CONTAINERS = ("ul", "ol", "table", "tbody", "thead")


def hinted_records(page: Outline) -> dict[int, str]:
    """Shapes that are one comment, review, message, name or ad each, with their labels."""
    found = {}
    above = [0] * len(page.shapes)
    lists: list[Shape | None] = [None] * len(page.shapes)
    for shape in page.shapes[1:]:
        parent = page.shapes[shape.parent]
        if parent.hook.tag not in ("html", "body"):
            above[shape.index] = above[parent.index] | parent.hook.meaning
            lists[shape.index] = _list_of(parent, lists[parent.index])
        if shape.too_deep:
            found[shape.index] = "content"
        elif shape.hook.tag not in _NEVER:
            label = (
                _named(shape, above[shape.index])
                or _listed(shape, lists[shape.index])
                or _built_like_a_comment(page, shape, above[shape.index])
            )
            if label:
                found[shape.index] = label
    return found


def _list_of(parent: Shape, inherited: Shape | None) -> Shape | None:
    """The list that a shape's children are items of, through wrappers that say nothing."""
    if parent.meaning & Is.LIST:
        return parent
    plain = (parent.hook.rank < 2 or parent.hook.tag in _CONTAINERS) and parent.hook.tag != "thead"
    return inherited if plain and not parent.meaning & (Is.CHROME | Is.OWN) else None


def _named(shape: Shape, above: int) -> str:
    meaning, label = shape.meaning, shape.hook.label
    if meaning & Is.AD:
        # `<div class="sponsored">` round a whole article is no slot.
        return "" if shape.inside & Is.H1 and shape.text > 1024 else "ad"
    if meaning & Is.DECLARED:
        return label
    if not shape.text and not shape.inside & Is.IMAGE:
        return ""
    if meaning & Is.USER and not above & Is.CHROME:
        return "name"
    if meaning & Is.SIGNATURE and above & Is.FORUM:
        return "signature"
    if not label or above & Is.CHROME and not meaning & Is.SURE:
        return ""
    if meaning & Is.OF_RECORD:
        return _named_part(shape, above)
    if not meaning & Is.RECORD or shape.hook.tag in _CONTAINERS:
        return ""
    if meaning & Is.SURE:
        return "" if meaning & Is.LINK else label
    return label if _is_witnessed(shape) else ""


def _named_part(shape: Shape, above: int) -> str:
    meaning, label = shape.meaning, shape.hook.label
    if meaning & Is.TITLE:
        is_users = label in ("title", "review") or "subject" in shape.hook.words
        return "title" if is_users else ""
    if meaning & Is.NAME and (meaning & Is.SURE or label == "message"):
        return "name"
    if meaning & Is.BODY and (meaning & Is.SURE or label in ("message", "title")):
        return "post" if label == "title" else label
    return ""


def _is_witnessed(shape: Shape) -> bool:
    """A blog's own article is a `.post` too, and an alert is a `.message`."""
    label, inside = shape.hook.label, shape.inside
    if shape.meaning & (Is.LINK | Is.WIDGET) and not inside & Is.NAME:
        return False
    if "-" in shape.hook.tag and label != "title":  # An app's own component.
        return True
    if not shape.hook.words.isdisjoint({"question", "answer"}):
        return bool(inside & _SIGNED)
    if label == "post":
        return shape.repeats and bool(shape.usual & (Is.USER | Is.AVATAR))
    if label == "title":
        return shape.repeats and bool(inside & (_SIGNED | Is.DATE | Is.TITLE))
    return shape.repeats or bool(inside & (_SIGNED | Is.TIME))


def _listed(shape: Shape, holder: Shape | None) -> str:
    if holder is None or not shape.text or shape.hook.tag in _CONTAINERS:
        return ""
    if shape.meaning & (Is.CHROME | Is.OWN | Is.LIST | Is.HEADING | Is.CONTROL):
        return ""
    label = holder.hook.label
    if holder.meaning & Is.FEED:
        is_item = shape.meaning & Is.ARTICLE or shape.repeats or not shape.inside & Is.ARTICLE
        return label if is_item else ""
    if label == "title" or (label == "post" and "answers" not in holder.hook.words):
        return label if shape.inside & (Is.USER | Is.AVATAR) or _is_row(shape, holder) else ""
    is_item = shape.hook.tag in ("li", "tr", "dd", "blockquote") or shape.meaning & Is.ARTICLE
    is_item = is_item or shape.repeats or shape.meaning & Is.RECORD
    is_lone = shape.parent == holder.index and len(holder.children) <= 3
    is_lone = is_lone and not shape.meaning & (Is.TITLE | Is.LINK)
    return label if is_item or (is_lone and not shape.inside & Is.FIELD) else ""


def _is_row(shape: Shape, holder: Shape) -> bool:
    if holder.hook.label != "title":
        return False
    is_item = shape.repeats or shape.parent == holder.index
    signs = (_SIGNED | Is.DATE | Is.OF_RECORD) if shape.repeats else Is.OF_RECORD
    return bool(is_item and shape.inside & signs)


def _built_like_a_comment(page: Outline, shape: Shape, above: int) -> str:
    """With hashed or utility classes, the parts still show: a face, a time, a button below."""
    if not shape.usual & (Is.TIME | Is.AVATAR | Is.WIDGET) or not shape.text or above & Is.CHROME:
        return ""
    if shape.hook.rank > 2 or shape.hook.tag in lexicon.INLINE_TAGS or shape.meaning & Is.CHROME:
        return ""
    # What most of them hold, which one author can't change.
    parts = [child for child in page.children(shape) if 2 * child.holders > shape.count]
    if not parts:
        return ""
    has_face = not parts[0].text and (parts[0].meaning | parts[0].usual) & Is.AVATAR
    if has_face and not shape.repeats:
        return "post" if shape.usual & Is.TIME or _ends_in_a_button(page, parts, True) else ""
    if shape.repeats:
        is_comment = shape.usual & Is.TIME or _ends_in_a_button(page, parts, bool(has_face))
    else:
        is_comment = shape.usual & Is.TIME and shape.meaning & Is.ARTICLE
    return "post" if is_comment and not _is_an_article(page, shape, parts) else ""


def _ends_in_a_button(page: Outline, parts: list[Shape], has_face: bool) -> bool:
    """A name, some text and Reply. A product's card has a picture, and an FAQ's button is first."""
    for _ in range(_WRAPPERS):
        filled = [part for part in parts if part.text]
        if len(filled) != 1:
            break
        parts = [child for child in page.children(filled[0]) if 2 * child.holders > filled[0].count]
    meanings = [part.meaning | part.usual for part in filled]
    if len(filled) < (2 if has_face else 3) or not meanings[-1] & Is.WIDGET:
        return False
    if has_face:
        return True
    unlike = Is.HEADING | Is.IMAGE | Is.FIELD
    is_plain = not any((part.meaning | part.usual) & unlike for part in parts)
    return is_plain and max(filled[0].text, filled[-1].text) <= limits.CONTROL_CHARS


def _is_an_article(page: Outline, shape: Shape, parts: list[Shape]) -> bool:
    """Articles and their teasers have a heading where a comment's author couldn't put one."""
    if shape.count > 1:
        return any(
            (part.meaning | part.usual) & Is.HEADING and (part.meaning | part.usual) & Is.LINK
            for part in parts
        )
    filled = [part for part in parts if part.text]
    if any(part.meaning & Is.HEADING for part in filled):
        return True
    if any(
        part.inside & Is.HEADING
        for part in filled
        if part.hook.tag == "header" or part is filled[0]
    ):
        return True
    return bool(shape.inside & Is.H1 and page.h1_shapes == 1)

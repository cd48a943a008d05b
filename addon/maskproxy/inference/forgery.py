"""How far to believe that a part of a comment is the template's, and not its author's."""

from maskproxy.inference import limits
from maskproxy.inference.meaning import Is
from maskproxy.inference.outline import Outline, Shape

_FORGED = -1


def control_chars(page: Outline, record: Shape, part: Shape) -> int:
    """The most text that a control in this part may show. Negative if all of it is masked."""
    parent = page.shapes[part.parent]
    if part.holds_nested:
        return limits.CONTROL_CHARS
    if record.count > 1:
        # Beside paragraphs, what only one comment has is its author's.
        return _FORGED if parent.has_prose and part.holders < 2 else limits.CONTROL_CHARS
    # A page's only comment has no neighbour to compare with, so only names and order can tell.
    is_named = part.hook.rank > 1 or part.meaning & (Is.WIDGET | Is.TIME | Is.FOOTER)
    is_named = is_named or part.hook.tag == "template"
    is_named = is_named or (parent is not record and _in_controls(page, parent))
    if not parent.has_prose and (is_named or not part.text or _wraps_a_thread(record, part)):
        return limits.CONTROL_CHARS
    filled = [child for child in page.children(parent) if child.text]
    if len(filled) > 1 and part is filled[-1] and part.count == 1 and _hold_a_body(filled[:-1]):
        return limits.UNCONFIRMED_CONTROL_CHARS
    # The name comes before the text, so what comes first holds some of the template.
    is_first = filled and part is filled[0] and part.inside & (Is.NAME | Is.TIME)
    return limits.CONTROL_CHARS if is_first and not parent.has_prose else _FORGED


def _in_controls(page: Outline, shape: Shape) -> bool:
    near = (shape, page.shapes[shape.parent])
    return any(one.meaning & Is.CONTROL and not one.meaning & Is.RECORD for one in near)


def _hold_a_body(parts: list[Shape]) -> bool:
    is_text = Is.BODY | Is.PROSE
    return len(parts) > 1 or any(
        (part.meaning | part.inside) & is_text or part.text > limits.CONTROL_CHARS for part in parts
    )


def _wraps_a_thread(record: Shape, part: Shape) -> bool:
    """Forums put schema.org's type for a posting round the whole page."""
    is_posting = record.meaning & Is.DECLARED and record.hook.label == "post"
    return bool(is_posting and part.inside & Is.NAME and part.inside & Is.CHROME)

"""The part of a publication's page that is its own: all but its comments, reviews and ads."""

from collections.abc import Collection

from maskproxy.masking.inference.reasons.page import Box, Page, Text
from maskproxy.masking.inference.reasons.traits import Trait

_SHORTEST_CHARS = 60
_COUNTED = frozenset("comment comments thoughts responses replies reviews kommentare".split())


def own_texts(page: Page, users_parts: Collection[int]) -> list[Text]:
    """`users_parts` are the elements, by `mem_id`, whose structure says that users wrote them."""
    title = page.title
    round_title = set(title.upwards()) if title else set()
    is_others = [False] * len(page.texts)
    has_prose_before = _prose_before(page)
    for box in page.boxes:
        start, end = box.start, box.end
        if start == end or is_others[start]:
            continue
        if box.traits & Trait.HEADING and _heads_a_discussion(page, box):
            end = _section_end(box, round_title)
        elif box.node.mem_id not in users_parts and (
            box in round_title or not _is_users(box, after_prose=has_prose_before[start])
        ):
            continue
        is_others[start:end] = [True] * (end - start)
    for text in page.texts[_article_end(page, title) :]:
        is_others[text.index] |= not text.holder.within & (Trait.MARGIN | Trait.MENU)
    own = [text for text, skipped in zip(page.texts, is_others, strict=True) if not skipped]
    written = sum(len(text.plain) for text in own if text.is_prose and _is_content(text))
    return own if written >= _SHORTEST_CHARS else []


def _article_end(page: Page, title: Box | None) -> int:
    """Whatever follows an article is not thereby its publisher's, even if nothing marks it."""
    article = (
        next((box for box in title.upwards() if box.tag == "article"), None) if title else None
    )
    if article is None or sum(text.is_prose for text in page.texts_in(article)) < 2:
        return len(page.texts)
    return article.end


def _is_content(text: Text) -> bool:
    return not text.holder.within & (Trait.MENU | Trait.CLICKED | Trait.FORM)


def _prose_before(page: Page) -> list[bool]:
    first = next((text.index for text in page.texts if text.is_prose and _is_content(text)), 0)
    return [index > first for index in range(len(page.texts))]


def _is_users(box: Box, *, after_prose: bool) -> bool:
    if box.traits & Trait.DISCUSSION:
        return not any(outer.tag in ("pre", "code") for outer in box.upwards())
    if not box.traits & Trait.RECORD or not after_prose or box.within & Trait.TABLE:
        return False
    has_text = bool(box.inside & Trait.PROSE) and box.clicked < box.worded
    if box.inside & Trait.AVATAR:
        return True
    # A teaser for another article has a linked heading.
    return bool(box.traits & Trait.LIST and has_text and _has_dateline(box) and not _is_teaser(box))


def _has_dateline(box: Box) -> bool:
    if box.traits & Trait.DATE:
        return True
    if any(text.wording.holds_date and text.wording.size < 6 for text in box.loose):
        return not any(text.is_prose for text in box.loose)
    return any(
        _has_dateline(child)
        for child in box.children
        if child.inside & Trait.DATE or child.traits & Trait.DATE
    )


def _is_teaser(box: Box) -> bool:
    return (
        bool(box.inside & Trait.HEADING)
        and not box.inside & Trait.BUTTON
        and box.tag == "article"
        and any(child.traits & Trait.HEADING and child.clicked for child in box.children)
    )


def _heads_a_discussion(page: Page, heading: Box) -> bool:
    texts = [text for text in page.texts_in(heading) if text.has_words]
    if not texts or heading.tag == "h1" or heading.within & Trait.MENU:
        return False
    wording = texts[0].wording
    is_counted = texts[0].plain[:1].isdigit() and wording.core.partition(" ")[0] in _COUNTED
    return is_counted or wording.is_among("discussion")


def _section_end(heading: Box, round_title: set[Box]) -> int:
    """It runs to the end of the first element that holds more, or to the next such heading."""
    part = heading
    while part.parent is not None and part.parent.worded <= heading.worded + 2:
        part = part.parent
    holder = part.parent or part
    if holder not in round_title:
        return holder.end
    later = (box for box in holder.children if box.start >= part.end)
    return next((box.start for box in later if box.tag in (heading.tag, "footer")), holder.end)

"""On a public page that users write, the parts round their writing that are the site's own."""

import re

from maskproxy.masking.inference.reasons.page import Page, Text
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.wording.grading import Grade

_FOOTER_TEXTS = 40
_USERS_PARTS = Trait.LIST | Trait.BODY | Trait.VALUE
_IS_LEGAL = re.compile("©|copyright|privacy|terms|impressum|powered by", re.IGNORECASE).search
_FORUMS_ADDRESS = re.compile(r"forum|[/.](?:boards?|community|threads)[/.]|viewtopic|showthread")
_SECTION_ADDRESS = re.compile(r"forum|categor|board|/c/|^(?:\w+://[^/]*)?/?$")
_USERS_ADDRESS = re.compile(
    r"topic|thread|[?&][tpu]=|/(?:[tu]|members?|profiles?|users?|posts?|tags?|blogs?|groups?)/[^/?]"
    r"|/@|member\.php|[/.]\d{3}|\d{5}"
)


def own_margins(page: Page, url: str) -> list[Text]:
    """The small print, the sections in the trail, and a forum's banner and menus."""
    title = page.title.start if page.title else 0
    is_a_forum = bool(_FORUMS_ADDRESS.search(url) and page.root.inside & Trait.LIST)
    return [
        text
        for text in page.texts
        if text.holder.within & (Trait.MARGIN | Trait.MENU | Trait.CRUMBS)
        and not text.holder.within & _USERS_PARTS
        and (
            _is_small_print(page, text)
            or _names_a_section(text)
            or (is_a_forum and _is_in_a_forums_menu(text, title))
        )
    ]


def _is_small_print(page: Page, text: Text) -> bool:
    """In the page's last footer, beside its copyright or its terms."""
    footer = text.holder.nearest(Trait.MARGIN)
    if footer is None or len(page.texts) - text.index > _FOOTER_TEXTS:
        return False
    return any(_IS_LEGAL(each.plain) for each in page.texts_in(footer))


def _names_a_section(text: Text) -> bool:
    link = text.holder.control
    if link is None or not link.within & Trait.CRUMBS:
        return False
    address = link.get("href")
    return bool(_SECTION_ADDRESS.search(address)) and not _USERS_ADDRESS.search(address)


def _is_in_a_forums_menu(text: Text, title: int) -> bool:
    """Only its operator adds to those, but for the links to threads and to members."""
    box, link = text.holder, text.holder.control
    if box.record is not None or box.within & (Trait.CRUMBS | Trait.DISCUSSION):
        return False
    if link is None or not link.get("href"):
        is_in_banner = box.within & Trait.MARGIN and box.within & Trait.MENU and text.index < title
        return bool(is_in_banner or (box.within & Trait.MENU and box.tag in ("h3", "h4")))
    # Each post has a menu too, which names its author.
    if text.index > title and text.wording.grade is Grade.UNKNOWN:
        return False
    return bool(box.within & Trait.MENU) and not _USERS_ADDRESS.search(link.get("href"))

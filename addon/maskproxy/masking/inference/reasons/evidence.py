"""Whether a page is a publication: an article, a manual or a shop's own product page.

It takes a sign that the page was written for the public, and no sign that others can write it.
"""

import re
from enum import IntEnum

from maskproxy.masking.inference.reasons.catalogue import PRICE
from maskproxy.masking.inference.reasons.page import Box, Page, Text
from maskproxy.masking.inference.reasons.setting import Setting
from maskproxy.masking.inference.reasons.traits import Trait, words_in_name

_SCHEMA_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
_OWN_TYPES = re.compile(r"\w*Article|BlogPosting|Recipe|HowTo|FAQPage|Report|Product|Service")
_USERS_TYPES = re.compile(
    r"DiscussionForumPosting|SocialMediaPosting|QAPage|ProfilePage|JobPosting|EmailMessage"
    r"|SoftwareSourceCode|RealEstateListing|VacationRental"
)
_PRIVATE_SELLER = re.compile(r'"seller"\s*:\s*\{[^{}]{0,200}"Person"')
_PUBLISHING_TOOLS = re.compile(
    "sphinx|docutils|mkdocs|docusaurus|hugo|jekyll|gitbook|mdbook|vitepress|vuepress|antora|ghost"
    "|asciidoc|docbook|doxygen|javadoc|rustdoc|pandoc|makeinfo|pelican|eleventy|starlight|hexo",
    re.IGNORECASE,
)
_SITE_BUILDERS = re.compile(
    "wordpress|squarespace|wix|webflow|weebly|drupal|joomla|typo3|framer|gatsby|astro",
    re.IGNORECASE,
)
_SHARED_TOOLS = re.compile(
    "wiki|moin|confluence|discourse|bulletin|phpbb|xenforo|mybb|flarum|nodebb|forum|cgit|gitweb",
    re.IGNORECASE,
)
_SHARED_ADDRESS = re.compile(
    r"//(?:forums?|community|discuss\w*|answers|boards?|wiki|gist|lists?)\."
    r"|[/?&_-](?:forums?|threads?|viewtopic|showthread|wiki|tickets?|inbox|listings?|itm)\b"
    r"|/(?:questions|issues|pull|t|topic|discussions?|comments|status|rooms)/(?:[^/]+/)?\w*\d"
    r"|/@[^/]+|//[^/]+/(?:[\w-]+/)?(?:u|users?|people)/",
    re.IGNORECASE,
)
_SIGNING_OUT = re.compile(r"(?:log|sign)[_-]?(?:out|off)(?![a-z])", re.IGNORECASE)
_SIGNING_IN = re.compile(r"(?:log|sign)[_-]?in(?![a-z])", re.IGNORECASE)
_EDITING = re.compile(r"[?&;](?:action|do|op|cmd|veaction)=edit|/_?edit/?(?:$|\?)", re.IGNORECASE)
_NAMING = frozenset({"class", "id", "itemprop"})
_STRANGERS_PARTS = re.compile(
    r"(?<!\S)(?!tag-|category-)\S*?(?<![a-z])(?:readme|seller(?!s)|vendor-(?:name|info)|repo-)",
    re.IGNORECASE,
)
_STRANGERS_WORDS = re.compile(
    r"(?:sold|listed|hosted|offered|verkauft|angeboten|vendu|vendido) (?:by|von|par|por)\b.*"
    r"|(?:(?:contact|about|message|ask|meet) (?:the |this |your )?)?seller(?: \w+)?"
    r"|(?:\w+ ){0,2}(?:verkäufer|vendeur|vendedor)(?: \w+)?|出品者.*|readme(?: \w+)?"
    r"|pull requests|merge requests|reply all"
)
# A company's site has these pages, and a tracker or a mailbox that someone installed has none.
_LEGAL = (
    "privacy terms legal imprint impressum datenschutz mentions privacidad about contact kontakt"
).split()
_DESCRIPTION_CHARS = 50
# In texts that have words.
_SMALL_TABLE = 8
_BANNER_TEXTS = 5
_USERS_ADDRESS = re.compile(r"^mailto:|/(?:u|users?|members?|profiles?|people)[/.]|[/?&](?:@|user)")


class _Sign(IntEnum):
    NONE = 0
    # It describes itself to search engines, as some applications' pages do too.
    PUBLIC = 1
    PUBLISHED = 2


def linked_data_in(page: Page) -> str:
    scripts = (box for box in page.by_tag["script"] if "ld+json" in box.get("type"))
    return "\n".join(box.node.text() for box in scripts)


def is_publication(page: Page, setting: Setting) -> bool:
    if _SHARED_ADDRESS.search(setting.url):
        return False
    data = linked_data_in(page)
    metas = {
        (box.get("property") or box.get("name")).lower(): box.get("content")
        for box in page.by_tag["meta"]
    }
    types = _SCHEMA_TYPE.findall(data)
    types += (box.get("itemtype").rpartition("/")[2] for box in page.uncommon)
    is_known = setting.was_publication and not setting.has_moved
    sign = _Sign.PUBLISHED if is_known else _sign(page, metas, types)
    # An application describes itself too. Its script draws its text, and a company's page doesn't.
    if sign is _Sign.NONE or (
        sign is _Sign.PUBLIC and setting.is_drawn and not setting.was_publication
    ):
        return False
    if _PRIVATE_SELLER.search(data):
        return False
    if any(map(_USERS_TYPES.fullmatch, types)) or _SHARED_TOOLS.search(metas.get("generator", "")):
        return False
    if metas.get("og:type") in ("profile", "object"):
        return False
    if sign is _Sign.PUBLIC and (
        "noindex" in metas.get("robots", "") or _shows_users(page) or _is_a_profile(page)
    ):
        return False
    own_links = _own_links(page, setting)
    is_built = _PUBLISHING_TOOLS.search(metas.get("generator", ""))
    if not is_built and _is_a_strangers(page):
        return False
    if not (is_built or data) and _is_an_installed_application(page, metas, own_links):
        return False
    # A page that asks to be indexed often holds a "Log out" button for a script to reveal.
    is_indexed = metas.get("robots", "").lower().startswith("index")
    is_signed_in = _is_signed_in(page, own_links) and (not is_indexed or _has_a_way_out(own_links))
    return not (is_signed_in or _is_editable(page, own_links))


def is_public(page: Page, setting: Setting) -> bool:
    """Whether anyone would be served the same page, as a forum's visitors are."""
    if setting.is_drawn or not _has_a_legal_link(page):
        return False
    return not _is_signed_in(page, _own_links(page, setting))


def is_a_shops_own(page: Page, setting: Setting) -> bool:
    """Whether nothing says that other sellers list their goods on it."""
    if _SHARED_ADDRESS.search(setting.url) or _PRIVATE_SELLER.search(linked_data_in(page)):
        return False
    return not _is_a_strangers(page) and not _is_signed_in(page, _own_links(page, setting))


def _has_a_legal_link(page: Page) -> bool:
    """Not where an author could have put one, as by a tag called "contact"."""
    links = (box for box in page.by_tag["a"] if not box.within & (Trait.BODY | Trait.VALUE))
    spelt = " ".join({link.get("href") for link in links}).lower()
    return any(word in spelt for word in _LEGAL)


def _own_links(page: Page, setting: Setting) -> list[Box]:
    leading = page.with_traits(Trait.CLICKED | Trait.FORM)
    return [box for box in leading if not setting.is_off_site(_address(box))]


def _sign(page: Page, metas: dict[str, str], types: list[str]) -> _Sign:
    if any(map(_OWN_TYPES.fullmatch, types)) or _sells(page):
        return _Sign.PUBLISHED
    if metas.get("og:type", "").lower() in ("article", "product", "blog"):
        return _Sign.PUBLISHED
    if _PUBLISHING_TOOLS.search(metas.get("generator", "")):
        return _Sign.PUBLISHED
    written = sum(len(text.plain) for text in page.texts if text.is_prose)
    relations = {box.get("rel").lower() for box in page.by_tag["link"]}
    addresses = {box.get("href") for box in page.by_tag["a"]}
    sections = len(page.with_traits(Trait.HEADING))
    description = metas.get("description") or metas.get("og:description", "")
    signs = (
        len(description) >= _DESCRIPTION_CHARS,
        "canonical" in relations or "og:title" in metas,
        _has_a_legal_link(page),
        bool(_SITE_BUILDERS.search(metas.get("generator", ""))),
        # A manual has chapters, and links between them.
        sections > 2 and written > 1200,
        not relations.isdisjoint({"next", "prev", "index"})
        or sum(len(each) > 1 and each[0] == "#" for each in addresses) > 2,
    )
    return _Sign.PUBLIC if written > 200 and sum(signs) >= 2 else _Sign.NONE


def _sells(page: Page) -> bool:
    can_buy = any(
        text.holder.within & Trait.CLICKED and text.wording.is_among("buying")
        for text in page.texts
        if not text.holder.within & Trait.LIST
    )
    return can_buy and any(not text.has_words and PRICE.search(text.plain) for text in page.texts)


def _shows_users(page: Page) -> bool:
    """A signed record, a list or an editor stands before the prose, as in an application."""
    first = next((text.index for text in page.texts if _is_paragraph(text)), 0)
    for box in page.boxes:
        if box.start > first:
            return False
        if box.traits & Trait.AVATAR and box.record and box.record.inside & Trait.DATE:
            return True
        is_in_record = box.record is not None and box.record.inside & Trait.DATE
        # The site's own address and opening hours stand in its banner.
        is_a_users = is_in_record and not _is_in_the_banner(box)
        if box.tag == "a" and is_a_users and _USERS_ADDRESS.search(box.get("href")):
            return True
        is_a_list = box.traits & Trait.TABLE and (
            box.inside & Trait.DATE or box.worded > _SMALL_TABLE
        )
        if is_a_list or box.tag == "textarea":
            return True
    return False


def _is_a_profile(page: Page) -> bool:
    """Its main part opens with a biography. An article has its author's at the end."""
    first = next((text for text in page.texts if text.is_prose), None)
    around = list(first.holder.upwards()) if first else []
    words = {word for box in around for word in words_in_name(box.get("class"))}
    is_main = any(box.tag in ("main", "article") for box in around)
    return is_main and not words.isdisjoint(("bio", "biography"))


def _is_in_the_banner(box: Box) -> bool:
    margin = box.nearest(Trait.MARGIN)
    return margin is not None and margin.record is None and margin.start < _BANNER_TEXTS


def _is_paragraph(text: Text) -> bool:
    return text.wording.size > 15 and not text.holder.within & (Trait.MENU | Trait.CLICKED)


def _address(box: Box) -> str:
    return box.get("href") or box.get("action")


def _has_a_way_out(own_links: list[Box]) -> bool:
    return bool(_SIGNING_OUT.search(" ".join(set(map(_address, own_links)))))


def _is_signed_in(page: Page, own_links: list[Box]) -> bool:
    """Many pages hold both menus, and a script picks one. Those are not a user's own view."""
    can_leave = _has_a_way_out(own_links) or any(
        (wording.size < 8 and wording.is_among("signed_in"))
        or wording.key.startswith(("signed in as", "logged in as", "angemeldet als"))
        for wording in {text.wording for text in page.texts}
    )
    # The menu that holds "Sign out" is often drawn only after a click on the user's picture.
    can_leave = can_leave or any(
        box.within & Trait.BUTTON and not box.within & Trait.ITEM
        for box in page.with_traits(Trait.AVATAR)
        if box.within & (Trait.MENU | Trait.MARGIN) and not box.within & Trait.DISCUSSION
    )
    return can_leave and not any(
        _SIGNING_IN.search(_address(box)) and not _SIGNING_OUT.search(_address(box))
        for box in own_links
        if box.within & (Trait.MENU | Trait.MARGIN) and not box.within & Trait.DISCUSSION
    )


def _is_an_installed_application(page: Page, metas: dict[str, str], own_links: list[Box]) -> bool:
    """It may call any note an article. But it has a sign-in, and none of a publisher's habits."""
    is_canonical = any(link.get("rel").lower() == "canonical" for link in page.by_tag["link"])
    if is_canonical or metas.get("description") or _sells(page):
        return False
    can_sign_in = any(_SIGNING_IN.search(_address(box)) for box in own_links)
    return can_sign_in and not _has_a_legal_link(page)


def _is_editable(page: Page, own_links: list[Box]) -> bool:
    return any(
        _EDITING.search(_address(box))
        or (
            box.worded == 1
            and any(each.wording.is_among("editable") for each in page.texts_in(box))
        )
        for box in own_links
        if not box.within & (Trait.DISCUSSION | Trait.TEMPLATE | Trait.LIST)
    )


def _is_a_strangers(page: Page) -> bool:
    """A seller's listing, a repository's README or a mail."""
    names = {
        box.attributes[name] or ""
        for box in page.boxes
        if box.worded and not box.within & Trait.MENU and not box.traits & Trait.HEADING
        for name in _NAMING.intersection(box.attributes)
    }
    return bool(_STRANGERS_PARTS.search(" ".join(set(" ".join(names).split())))) or any(
        not text.holder.within & (Trait.MARGIN | Trait.VALUE)
        and not _is_in_a_sentence(text)
        and not (text.holder.tag == "a" and text.holder.get("href").startswith("http"))
        for text in page.texts
        if text.wording.size < 6 and _STRANGERS_WORDS.fullmatch(text.wording.key)
    )


def _is_in_a_sentence(text: Text) -> bool:
    parent = text.holder.parent
    return bool(
        parent
        and text.holder.traits & Trait.INLINE
        and parent.inside & Trait.PROSE
        and parent.loose
    )

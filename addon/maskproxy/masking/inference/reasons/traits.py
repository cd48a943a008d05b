"""What an element's tag, role and names say that it is.

A name counts by the words in it, so a hash that a build adds changes nothing.
"""

import re
from functools import lru_cache


class Trait:
    """Bits. They are plain numbers because an `IntFlag` is far slower to combine."""

    LINK = 1 << 0
    BUTTON = 1 << 1
    # It names a field or a value.
    LABEL = 1 << 2
    HEADING = 1 << 3
    # A field that takes text.
    FIELD = 1 << 4
    OPTION = 1 << 5
    MENU = 1 << 6
    # Its name says menu, which holds only if it is mostly links and buttons.
    MENU_NAME = 1 << 7
    CRUMBS = 1 << 8
    TABLE = 1 << 9
    ROW = 1 << 10
    CELL = 1 << 11
    COLUMN_HEADER = 1 << 12
    ITEM = 1 << 13
    DATE = 1 << 14
    AVATAR = 1 << 15
    # Its name says that it holds a short value, or a user's own markup.
    VALUE = 1 << 16
    BODY = 1 << 17
    # Comments, reviews or an ad.
    DISCUSSION = 1 << 18
    NOTICE = 1 << 19
    HELP = 1 << 20
    # A header or a footer, of the page or of a part.
    MARGIN = 1 << 21
    PAGE = 1 << 22
    INLINE = 1 << 23
    # Emphasis, which can split a sentence.
    STYLING = 1 << 24
    ICON = 1 << 25
    FORM = 1 << 26
    TEMPLATE = 1 << 27
    # Found by looking at the page, and not at the element alone.
    RECORD = 1 << 28
    LIST = 1 << 29
    PROSE = 1 << 30
    VOUCHED = 1 << 31
    REGION = 1 << 32
    # The page is still arriving, and is cut inside it.
    CUT = 1 << 33
    SHADOW = 1 << 34
    # The site's name or logo.
    BRAND = 1 << 35
    DIALOG = 1 << 36
    # Unlike other buttons, it has its words in an attribute.
    INPUT_BUTTON = 1 << 37

    CLICKED = LINK | BUTTON


def _table(*rows: tuple[int, str]) -> dict[str, int]:
    table: dict[str, int] = {}
    for trait, names in rows:
        for name in names.split():
            table[name] = table.get(name, 0) | trait
    return table


_BY_TAG = _table(
    (Trait.LINK, "a"),
    (Trait.BUTTON, "button summary"),
    (Trait.LABEL, "label legend dt caption"),
    (Trait.HEADING, "h1 h2 h3 h4 h5 h6"),
    (Trait.FIELD, "textarea"),
    (Trait.OPTION, "option"),
    (Trait.MENU, "nav menu"),
    (Trait.TABLE, "table"),
    (Trait.ROW, "tr"),
    (Trait.CELL, "td th"),
    (Trait.COLUMN_HEADER, "thead"),
    (Trait.ITEM, "li dd article"),
    (Trait.DATE, "time relative-time time-ago local-time"),
    (Trait.VALUE, "code pre blockquote q cite address figcaption mark bdi"),
    (Trait.MARGIN, "header footer"),
    (Trait.PAGE, "html body main"),
    (Trait.DIALOG, "dialog"),
    (Trait.FORM, "form fieldset"),
    (Trait.TEMPLATE, "template x-template"),
    (Trait.STYLING, "b i u s em strong mark font small big sub sup code tt del ins strike wbr"),
    (Trait.INLINE, "b i u s em strong mark font small big sub sup code tt del ins strike wbr"),
    (Trait.INLINE, "a span abbr acronym cite q bdi bdo kbd var samp br img time ruby rt"),
)
_BY_ROLE = _table(
    (Trait.LINK, "link treeitem"),
    (Trait.BUTTON, "button tab switch menuitem"),
    (Trait.OPTION, "option menuitemradio menuitemcheckbox"),
    (Trait.HEADING, "heading"),
    (Trait.MENU, "navigation menu menubar tablist toolbar"),
    (Trait.TABLE, "table grid treegrid"),
    (Trait.ROW, "row"),
    (Trait.CELL, "cell gridcell rowheader"),
    (Trait.COLUMN_HEADER, "columnheader"),
    (Trait.ITEM, "listitem article"),
    (Trait.VALUE, "log feed"),
    (Trait.NOTICE, "alert status tooltip"),
    (Trait.MARGIN, "banner contentinfo"),
    (Trait.DIALOG, "dialog alertdialog"),
    (Trait.PAGE, "main"),
)
_BY_WORD = _table(
    (Trait.MENU_NAME, "nav navbar navigation menu toolbar tabs actions pagination pager dropdown"),
    (Trait.MENU_NAME, "tools controls buttons sidebar paginator topbar"),
    (Trait.CRUMBS, "breadcrumb breadcrumbs crumbs crumb youarehere"),
    (Trait.AVATAR, "avatar gravatar userpic"),
    (Trait.VALUE, "subject author username nickname sender recipient commenter reviewer reporter"),
    (Trait.VALUE, "assignee tag tags chip filename displayname fullname snippet excerpt value"),
    (Trait.VALUE, "readonly highlight"),
    (Trait.BODY, "markdown markup prose richtext ugc usertext bbwrapper postbody messagebody"),
    (Trait.BODY, "readme signature"),
    (Trait.DISCUSSION, "comments comment commentlist reviews review replies reply kommentar"),
    (Trait.DISCUSSION, "kommentare commentaires comentarios disqus guestbook pingback trackback"),
    (Trait.DISCUSSION, "webmentions tweet advert advertisement sponsored adsbygoogle"),
    (Trait.NOTICE, "alert flash toast messagelist error errorlist errornote invalid empty tooltip"),
    (Trait.HELP, "help helptext hint"),
    (Trait.MARGIN, "footer banner masthead branding"),
    (Trait.DIALOG, "modal dialog popup"),
    (Trait.BRAND, "brand logo"),
    (Trait.ICON, "icon icons symbols"),
)
# For custom elements, such as `<mat-icon>`.
_BY_ENDING = {"button": Trait.BUTTON, "icon": Trait.ICON, "option": Trait.OPTION}
_RECORD_WORDS = frozenset(
    "comment message msg mail email review reply answer issue ticket note post wiki user "
    "parser".split()
)
_TEXT_WORDS = frozenset("body text txt content htmlpart part description output".split())
_NOT_BODY_WORDS = frozenset("form editor toolbar input field button btn header footer not".split())
_MENU_ENDINGS = ("menu", "tools", "nav", "toolbar")
_NAME_CHARS = 512
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

LABELS = {
    **dict.fromkeys("author username nickname sender recipient commenter".split(), "name"),
    **dict.fromkeys(
        "reviewer reporter assignee displayname fullname user name from fromto".split(), "name"
    ),
    **dict.fromkeys("subject title headline".split(), "title"),
    **dict.fromkeys("comment comments reply replies".split(), "comment"),
    **dict.fromkeys("review reviews".split(), "review"),
    **dict.fromkeys("message messagebody mail email chat".split(), "message"),
    **dict.fromkeys("post postbody answer".split(), "post"),
    **dict.fromkeys("tag tags".split(), "tag"),
    **dict.fromkeys("filename attachment".split(), "file"),
    "signature": "signature",
}


@lru_cache(maxsize=8192)
def traits_of(tag: str, role: str, names: str) -> tuple[int, str]:
    """Also gives the label that the names suggest for a region."""
    traits, label = _BY_TAG.get(tag, 0) | _BY_ROLE.get(role, 0), ""
    if "-" in tag:
        traits |= _BY_ENDING.get(tag.rpartition("-")[2], 0)
    if traits & Trait.PAGE:
        return traits, ""  # its classes describe the whole page
    for name in names[:_NAME_CHARS].split():
        named, suggested = _traits_of_name(name)
        traits, label = traits | named, label or suggested
    if traits & Trait.BODY and not _BY_TAG.get(tag, 0) & Trait.CLICKED:
        traits &= ~Trait.CLICKED  # a framework gives a role to whatever listens for clicks
    return traits, label


def words_in_name(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=8192)
def _traits_of_name(name: str) -> tuple[int, str]:
    words = words_in_name(name)
    if ":" in name or not words or words[0] in ("has", "no", "with", "is", "js"):
        return 0, ""
    if words[0] in ("tag", "category") and len(words) > 1 and "list" not in words:
        return 0, ""  # a blog adds each of an article's tags to its classes
    traits = 0
    for word in words:
        traits |= _BY_WORD.get(word, Trait.MENU_NAME if word.endswith(_MENU_ENDINGS) else 0)
    if "btn" in words[:2] or "button" in words[:2]:
        traits |= Trait.MENU_NAME if "group" in words or "toolbar" in words else Trait.BUTTON
    if "key" in words and "value" in words:
        traits &= ~Trait.VALUE  # it holds a name too
    if words == ["form", "text"] or "helper" in words:
        traits |= Trait.HELP
    if not _RECORD_WORDS.isdisjoint(words) and not _TEXT_WORDS.isdisjoint(words):
        traits |= Trait.BODY
    if not _NOT_BODY_WORDS.isdisjoint(words):
        traits &= ~Trait.BODY
    return traits, next((LABELS[word] for word in reversed(words) if word in LABELS), "")

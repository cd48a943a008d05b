"""Masks a region's text where an attribute repeats it, and an author's words in any address.

The author chooses that text, and could copy the site's own words to have them masked. So what
makes a page work keeps its shape, and a control keeps its label.
"""

import json
import re
from collections.abc import Collection, Iterator
from enum import StrEnum, auto
from functools import lru_cache
from typing import Literal

from maskproxy.masking import vocabulary
from maskproxy.masking.addresses.hiding import Addresses
from maskproxy.masking.addresses.route_words import EXTENSIONS
from maskproxy.masking.copies.escapes import unescaped
from maskproxy.masking.copies.in_text import value_of
from maskproxy.masking.copies.index import Repeats, replaced
from maskproxy.masking.copies.names import HEADINGS, OF_A_RECORD, Names
from maskproxy.masking.copies.places import Place
from maskproxy.masking.copies.searched import SHORTEST_TEXT, Setting
from maskproxy.masking.copies.unshown import may_have_unshown_words, without_unshown_words
from maskproxy.masking.copies.words import is_interface_phrase
from maskproxy.masking.data.attribute_json import is_data_with_words
from maskproxy.masking.data.json_values import is_json
from maskproxy.masking.html.element import Attribute
from maskproxy.masking.inference.wording.grading import Grade, wording_of
from maskproxy.masking.region import Regions

_ADDRESS_ATTRIBUTES = (
    "(?:xlink:)?href|src|srcset|poster|data|background|cite|longdesc|ping|(?:form)?action"
    "|(?:data-)?hx-(?:get|post|put|patch|delete|push-url)"
)
# Scripts find their own files by these elements' addresses, and `use` needs its fragment as it is.
LOADS_CODE = "script|use|embed|animate.*|mpath|textpath|pattern|.*gradient|feimage"
_NAME_ATTRIBUTES = "class|id|for|headers|aria-(?:labelledby|describedby|controls|owns)"
# The other attributes that make the page work. An author who guesses one must not break it.
_WORKING_ATTRIBUTES = (
    "type|form|role|rel|srcdoc|sizes|media|method|enctype|target|lang|dir|slot|part|is|nonce"
    "|integrity|crossorigin|autocomplete|accept.*|pattern|charset|http-equiv|property|item.*"
    "|sandbox|allow|loading|decoding|referrerpolicy|shadowroot.*|xmlns.*|d|points|viewbox|transform"
    "|fill.*|stroke.*|aria-(?!label$|description|placeholder|valuetext|role|braille).*"
    "|(?:[@:]|[xv]-).*(?:class|style|transition).*|(?:data-)?hx-(?:swap|target|trigger|select).*"
    "|data-(?:mask(?:ed|proxy).*|tag-name|controller|action)"
)
# Where a style sheet can show words: in a string of these properties, or by an image's address.
CSS_WORDS = (
    r"""((?:content|quotes|list-style[\w-]{0,6}|--[\w-]{1,64})\s*:[^;}"']{0,80})"""
    r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
)

# Where boundaries are inferred, the guard asks about no other name, but for a heading's id.
NOTABLE_NAME = rf"\S{{{3 * SHORTEST_TEXT}}}|{OF_A_RECORD}"

_CSS_WORDS = re.compile(CSS_WORDS)
_QUOTE = re.compile("[\"']")
_CSS_ADDRESS = re.compile(r"""(url\(\s*+["']?)([^"')]++)""")
_CODE_ATTRIBUTES = "on[a-z]+|[@:].*|[xv]-.*|(?:data-)?hx-on.*"
_HEADING = re.compile(HEADINGS)
_WITH_VALUES = ("input", "button", "option")
_LOADS_CODE = re.compile(LOADS_CODE)
_ADDRESS = re.compile(r"""(?:/|#|\.\.?/|https?://)[^\s"'<>]*""")
_ADDRESS_HOLDER = re.compile("data-(?:.*[-_])?(?:url|uri|href|link|path|src|endpoint|route)")
_NAMES_A_RECORD = re.compile("data-(?:.*-)?(?:id|slug|title|user|author|login)")
_HOLDS_A_NAME = re.compile(
    "data-(?:.*-)?(?:value|(?:user|file)?name|label|text|title|tag|branch|poster|user|author|login)"
    "|(?!data-).+(?:name|title|author)"
)
# Style sheets and frameworks select by these, so a keyword there stays whoever has typed it too.
_HOLDS_A_KEYWORD = re.compile(
    "data-(?:.*-)?(?:toggle|dismiss|target|tab|type|kind|role|state|status|theme|variant|slot|icon"
    "|mode|component|module|widget|plugin|behaviou?r|event|trigger|placement|position|side|align"
    "|orientation|size|colou?r|layout|style|class|animation|effect|format|lang|language|view)"
)
# A form's own names are identifiers. One like this is made from a file's name or a title.
_NAMED_AFTER_TEXT = re.compile(rf"[\s/]|[^\0-~]|\.(?:{EXTENSIONS})\]?$", re.IGNORECASE)
_JOINED_WORDS = re.compile(r"\S[ -]+\S")
_SLUG = re.compile("[a-z]+(?:[-_:.][a-z]+)+")
_REFRESH = re.compile(r"(\d+\s*[;,]\s*url\s*=\s*)(\S+)", re.IGNORECASE)
_CANDIDATE = re.compile(r"(^\s*|[wxh]\s*,\s*|,\s+)(\S+?)(?=,?(?:\s|$))")
# A value like these is the site's keyword.
_KEYWORD = re.compile(
    rf"[a-z][a-zA-Z_:#>.]{{0,31}}(?:-[a-zA-Z_:#>.]+){{0,2}}|{vocabulary.WORDLESS}"
)
_WORDS = re.compile(r"[^!-~]|%(?:20|[c-fC-F][0-9a-fA-F])")
_CODE_STRING = re.compile(vocabulary.CODE_STRING)
_JSON_STRING = re.compile(r'"(?:\\.|[^"\\])*+"(?=(?P<colon>\s*:)?)')
_NOTABLE_NAME = re.compile(NOTABLE_NAME)
_SELECTOR = re.compile(r"[.#\[].{0,40}")


class Use(StrEnum):
    SPOKEN = auto()
    ADDRESS = auto()
    NAMES = auto()
    FIELD_NAME = auto()
    STYLE = auto()
    WORKING = auto()
    CODE = auto()
    DATA = auto()


# The first that matches an attribute's name is its use. Any other holds data.
USES = (
    (Use.SPOKEN, vocabulary.SPOKEN_ATTRIBUTES),
    (Use.ADDRESS, _ADDRESS_ATTRIBUTES),
    (Use.NAMES, _NAME_ATTRIBUTES),
    (Use.FIELD_NAME, "name"),
    (Use.STYLE, "style"),
    (Use.WORKING, _WORKING_ATTRIBUTES),
    (Use.CODE, _CODE_ATTRIBUTES),
)


@lru_cache(maxsize=4096)
def use_of(name: str) -> Use:
    local_name = name.rpartition("}")[2].lower()
    return next((use for use, names in USES if re.fullmatch(names, local_name)), Use.DATA)


class RepeatedAttributes:
    """Each method gives what is to be shown in the place of a value."""

    def __init__(
        self,
        repeats: Repeats,
        regions: Regions,
        addresses: Addresses,
        names: Names,
        *,
        is_judged: bool,
        hides_json: bool = False,
    ) -> None:
        """`hides_json`: injection/attribute_data.py will hide the JSON in `data-` attributes."""
        self._is_judged, self._hides_json = is_judged, hides_json
        self._repeats = repeats
        self._addresses = addresses
        self._names = names
        self._value = value_of(regions)
        # Those that `that_may_change` has searched, whatever has become of them.
        self.searched: set[Attribute] = set()

    def that_may_change(self, attributes: Collection[Attribute]) -> Iterator[Attribute]:
        """A quick test of a whole page's attributes, which needs no element."""
        by_use: dict[Use, list[Attribute]] = {use: [] for use in Use}
        for pair in attributes:
            if len(pair[1]) >= SHORTEST_TEXT or not pair[1].isascii():
                by_use[use_of(pair[0])].append(pair)
        addresses, texts = by_use[Use.ADDRESS], [] if self._is_judged else by_use[Use.SPOKEN]
        texts += by_use[Use.FIELD_NAME]
        for pair in (*by_use[Use.DATA], *by_use[Use.CODE]):
            (addresses if is_address(*pair) else texts).append(pair)

        ids = {value for name, value in by_use[Use.NAMES] if name == "id"}
        names = self._names.copies_in((value for _, value in by_use[Use.NAMES]), ids)
        named = [pair for pair in by_use[Use.NAMES] if names and names & {*pair[1].split()}]
        yield from sorted(named, key=lambda pair: pair[0] != "id")  # before what refers to them
        for pair in by_use[Use.STYLE]:
            if "url(" in pair[1] or (_QUOTE.search(pair[1]) and _CSS_WORDS.search(pair[1])):
                yield pair
        suspects = self._repeats.screen_code(value for _, value in texts)
        for name, value in texts:
            is_refresh = name == "content" and _REFRESH.fullmatch(value)
            is_copy = value in suspects and self._holds_copy(value)
            if is_refresh or is_copy or self._may_be_unshown(name, value):
                yield name, value
        self._addresses.screen(value for _, value in addresses)
        self.searched.update(texts, addresses, by_use[Use.STYLE])
        self.searched.update(filter(self._has_a_notable_name, by_use[Use.NAMES]))
        # Each is tested only when its turn comes, since those before it may have settled it.
        yield from (pair for pair in addresses if not self._addresses.is_settled(pair[1]))

    def _may_be_unshown(self, name: str, value: str) -> bool:
        if not (self._is_judged and may_have_unshown_words(value)):
            return False
        is_hidden = self._hides_json and is_data_with_words(name, value)
        return not is_hidden and use_of(name) in (Use.DATA, Use.CODE)

    def _has_a_notable_name(self, attribute: Attribute) -> bool:
        """As the guard tests it. Most attributes are classes, which it needn't be told of."""
        return not self._is_judged or bool(_NOTABLE_NAME.search(attribute[1]))

    def masked(
        self, name: str, value: str, tag: str, *, is_text_masked: bool = False, is_own: bool = False
    ) -> str | Literal[True]:
        """For any but a spoken attribute. True if the field or the link must be masked whole.

        `is_own`: the link is in the site's own menu or footer.
        """
        is_link = name == "href" and tag in ("a", "area")
        if is_link and self._is_judged and "//" in value and not is_own:
            is_text_masked = is_text_masked or self._is_a_masked_text(value)
        if is_link and self._addresses.has_worded_host(value, is_text_masked=is_text_masked):
            return True
        if is_link:
            return self._addresses.shown(value, tag)
        if name == "value" and tag in _WITH_VALUES and not is_address(name, value):
            is_copy = self._is_copied_value(value) or self._is_copied_name(value, Grade.EVERYDAY)
            return is_copy or value
        if tag != "meta" and self._may_be_unshown(name, value) and not is_address(name, value):
            value = without_unshown_words(name, value, self._value)
        return self._by_use(name, value, tag)

    def _by_use(self, name: str, value: str, tag: str) -> str:
        match use_of(name):
            case Use.ADDRESS if name == "srcset":
                return _CANDIDATE.sub(lambda one: one[1] + self._addresses.shown(one[2]), value)
            case Use.ADDRESS if not _LOADS_CODE.fullmatch(tag):
                return self._addresses.shown(value, tag)
            case Use.NAMES:
                return self._in_names(name, value, tag)
            case Use.FIELD_NAME:
                return self._in_name_attribute(value, tag)
            case Use.STYLE:
                shown = self._addresses.shown
                return self.style(_CSS_ADDRESS.sub(lambda one: one[1] + shown(one[2]), value))
            case Use.CODE:
                return _CODE_STRING.sub(self._code_string, value)
            case Use.DATA:
                return self._in_data(name, value)
            case _:
                return value

    def _in_names(self, attribute: str, names: str, tag: str) -> str:
        if attribute == "id" and (tag == "section" or _HEADING.fullmatch(tag)):
            return self._names.masked_anchor(names, is_a_heading=tag != "section")
        if attribute != "class" and tag in (*vocabulary.FIELDS, "label"):
            return self._names.masked_for_field(names)
        if attribute in ("class", "id"):
            return self._names.masked(names)
        return self._names.masked_references(names)

    def _in_name_attribute(self, name: str, tag: str) -> str:
        if _NAMED_AFTER_TEXT.search(name):
            return self._value(name) if self._repeats.occur_in_code(name) else name
        if tag == "a":  # the older way to write an anchor's id
            return self._names.masked_anchor(name, is_a_heading=True)
        is_a_phrase = name.count("-") > 1 and self._names.is_a_whole_text(name)
        is_a_component = "-" in tag
        is_copy = is_a_phrase or (is_a_component and self._is_copied_name(name, Grade.UNKNOWN))
        return self._value(name) if is_copy else name

    def _in_data(self, name: str, value: str) -> str:
        if refresh := _REFRESH.fullmatch(value):
            return refresh[1] + self._addresses.shown(refresh[2])
        if is_address(name, value):
            has_words = name.startswith("data-") and self._has_an_authors_host(value)
            return self._value(value) if has_words else self._addresses.shown_in_data(value)
        if _NAMES_A_RECORD.fullmatch(name) and _SLUG.fullmatch(value):
            return self._names.masked_slug(value)
        if _HOLDS_A_NAME.fullmatch(name) and self._is_copied_name(value, Grade.EVERYDAY):
            return self._value(value)
        return self.data(value, keeps_keyword=not _may_hold_a_name(name))

    def _has_an_authors_host(self, address: str) -> bool:
        """An address that the page shows as a masked text is its author's choice, host and all."""
        is_shown = self._is_a_masked_text(address)
        return is_shown and self._addresses.has_worded_host(address, is_text_masked=True)

    def _is_a_masked_text(self, address: str) -> bool:
        return self._repeats.has(address) or self._repeats.has(address.rstrip("/"))

    def spoken(self, text: str, place: Place) -> str:
        spans = self._repeats.spans([text], Setting.UNSHOWN)[0]
        copies = [span for span in spans if not place.keeps(text, span, is_attribute=True)]
        return replaced(text, copies, self._value)

    def style(self, css: str) -> str:
        def masked(found: re.Match[str]) -> str:
            text = unescaped(found[2][1:-1])
            is_copy = self._repeats.occur_in_code(text)
            return f'{found[1]}"{self._value(text)}"' if is_copy else found[0]

        return _CSS_WORDS.sub(masked, css)

    def _is_copied_value(self, value: str) -> bool:
        return not _KEYWORD.fullmatch(value) and self._holds_copy(value)

    def _holds_copy(self, value: str) -> bool:
        """Two interface words are no copy by themselves. But if the judge masked them, they are."""
        texts = (value, *value.split('"')[1::2]) if self._is_judged else ()  # JSON's strings too
        is_masked_text = any(
            _JOINED_WORDS.search(text) and self._repeats.has(text) for text in texts
        )
        return is_masked_text or self._repeats.occur_in_code(value)

    def _is_copied_name(self, value: str, commonest: Grade) -> bool:
        """A login or a tag looks like a keyword, but a site's keywords are interface words.

        A word counts if its grade is at most `commonest`.
        """
        if not (_KEYWORD.fullmatch(value) and self._holds_copy(value)):
            return False
        if _SLUG.fullmatch(value):
            is_label = is_interface_phrase(re.split("[-_:.]", value))
            return commonest > Grade.UNKNOWN or not is_label
        return wording_of(value).grade <= commonest

    def data(self, data: str, *, keeps_keyword: bool = False) -> str:
        """JSON keeps its shape, so that the page can still read it. So does JSON in its strings."""

        def masked(literal: re.Match[str]) -> str:
            text = json.loads(literal[0])
            shown = text if literal["colon"] else self.data(text)
            return literal[0] if shown == text else json.dumps(shown)

        if _ADDRESS.fullmatch(data):
            return self._addresses.shown_in_data(data)
        commonest = Grade.UNKNOWN if _SLUG.fullmatch(data) else Grade.EVERYDAY
        if not keeps_keyword and self._is_copied_name(data, commonest):
            return self._value(data)
        if not self._is_copied_value(data):
            return data
        return _JSON_STRING.sub(masked, data) if is_json(data) else self._value(data)

    def _code_string(self, literal: re.Match[str]) -> str:
        mark, text, last = literal[0][0], literal[0][1:-1], literal[0][1:][-1:]
        if _ADDRESS.fullmatch(text) and "${" not in text:
            return mark + self._addresses.shown_in_data(text) + last
        if _SELECTOR.fullmatch(text):
            return literal[0]
        # A handler names its elements and commands by single words, so few of those are copies.
        is_a_name = self._repeats.has(text) and wording_of(text).grade <= Grade.EVERYDAY
        may_be_a_copy = is_a_name or "@" in text or _WORDS.search(text)
        if may_be_a_copy and self._repeats.occur_in_code(text):
            return mark + self._value(unescaped(text)) + mark
        return literal[0]


def _may_hold_a_name(attribute: str) -> bool:
    return attribute.startswith("data-") and not _HOLDS_A_KEYWORD.fullmatch(attribute)


def is_address(name: str, value: str) -> bool:
    if _ADDRESS_HOLDER.fullmatch(name):
        return len(value.split(None, 1)) == 1 and not value.startswith(("{", "["))
    return bool(_ADDRESS.fullmatch(value))

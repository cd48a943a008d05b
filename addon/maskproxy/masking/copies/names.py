"""Class names and ids that a site makes from a region's text, such as `tag-wire-the-money`.

An author can also type a name that the site already uses. So only a name that ends in a copy is
aliased, never one that a rule selects by, and the guard lets scripts and style sheets find it.
"""

import re
from collections.abc import Collection, Iterable
from urllib.parse import unquote

from maskproxy.masking.addresses.aliases import Aliases
from maskproxy.masking.copies.index import Repeats
from maskproxy.masking.copies.searched import SHORTEST_TEXT, Setting
from maskproxy.masking.copies.words import is_interface_wording, wording_of

# Blogs and shops give a record a class for each of its tags, its category and its author.
OF_A_RECORD = (
    r"(?<![^\s_-])(?:tag(?:s|ged)?|cat|category|term|topic|label|author|user|member|brand|genre"
    "|series)[-_]+"
)
HEADINGS = "h[1-6]"

_NAME = re.compile(r"\S+")
_NUMBERS = re.compile(r"[\W\d_]*")
_EXTENSION = r"\.[a-z\d]{2,4}"
_FILE_NAME = re.compile(rf".+{_EXTENSION}")
_RECORD_PREFIX = re.compile(rf"{OF_A_RECORD}\Z")


class Names:
    def __init__(
        self, repeats: Repeats, aliases: Aliases, selectors: str, *, fewest_words: int
    ) -> None:
        self._repeats = repeats
        self._aliases = aliases
        self._selectors = selectors
        self._fewest_words = fewest_words
        self._may_be_copy = re.compile(
            rf"^\S{{{SHORTEST_TEXT * fewest_words}}}|{OF_A_RECORD}\S|\S{_EXTENSION}$"
        ).search
        self._endings: dict[tuple[str, Setting], tuple[str, str] | None] = {}
        self._anchors: set[str] = set()

    def copies_in(self, lists: Iterable[str], ids: Collection[str]) -> set[str]:
        """The names that the methods below may change in any of these, which have these ids."""
        if not self._repeats:
            return set()
        names = set(" ".join(lists).split())
        suspects = self._repeats.screen_code([*filter(self._may_be_copy, names), *ids])
        found = {
            name
            for name in suspects
            if self._is_copy(name)
            or self._ends_in_a_phrase(name)
            or (name in ids and self._is_a_heading(name))
        }
        return found.union(filter(self.is_a_whole_text, names))

    def masked(self, names: str) -> str:
        return _NAME.sub(self._masked, names) if self._repeats else names

    def masked_references(self, ids: str) -> str:
        """For a list such as `aria-labelledby`. Call it after `masked_anchor`."""
        return _NAME.sub(
            lambda one: self._aliases.add(one[0]) if one[0] in self._anchors else self._masked(one),
            ids,
        )

    def masked_anchor(self, name: str, *, is_a_heading: bool) -> str:
        """A section's is made of its words, however common. No script depends on it."""
        is_copy = self._is_a_heading if is_a_heading else self._ends_in_a_phrase
        if not (self._repeats and is_copy(name)):
            return self.masked(name)
        self._anchors.add(name)
        return self._aliases.add_name(name)

    def masked_for_field(self, name: str) -> str:
        """Its id is mostly the site's own, and must not change because an author typed a word."""
        return self.masked(name) if self._repeats and self._ends_in_a_phrase(name) else name

    def masked_slug(self, slug: str) -> str:
        """For one in a `data-` attribute. Its alias is undone if a script sends it to the site."""
        is_copy = self._repeats.spans([slug], Setting.UNSHOWN)[0]
        words = wording_of(slug)
        is_keyword = len(words) <= 3 and is_interface_wording(words)
        return self._aliases.add(slug) if is_copy and not is_keyword else slug

    def is_a_whole_text(self, name: str) -> bool:
        """Letter for letter, as when a tag is a class too. A shorter one may be the site's."""
        if len(name) < SHORTEST_TEXT or not self._repeats.has(name) or name in self._selectors:
            return False
        return len(wording_of(name)) > 2

    def _masked(self, found: re.Match[str]) -> str:
        name = found[0]
        is_copy = self.is_a_whole_text(name) or (self._may_be_copy(name) and self._is_copy(name))
        return self._aliases.add_name(name) if is_copy else name

    def _copy_at_end(self, name: str, setting: Setting = Setting.UNSHOWN) -> tuple[str, str] | None:
        """What comes before the copy, and the copy."""
        if (name, setting) not in self._endings:
            text, found = unquote(name), None
            spans = self._repeats.spans([text], setting)[0]
            if spans and _NUMBERS.fullmatch(text, spans[-1][1]) and name not in self._selectors:
                found = text[: spans[-1][0]], text[slice(*spans[-1])]
            self._endings[name, setting] = found
        return self._endings[name, setting]

    def _is_a_heading(self, name: str) -> bool:
        """By the test that a link to it gets, so that the two agree."""
        return self._copy_at_end(name, Setting.ADDRESS) is not None

    def _ends_in_a_phrase(self, name: str) -> bool:
        found = self._copy_at_end(name)
        return found is not None and len(wording_of(found[1])) >= 3

    def _is_copy(self, name: str) -> bool:
        if (found := self._copy_at_end(name)) is None:
            return False
        before, copy = found
        if _RECORD_PREFIX.search(before) or _FILE_NAME.fullmatch(name):
            return True
        words = wording_of(copy)
        if len(words) <= 3 and is_interface_wording(words):
            return False
        return len(words) >= self._fewest_words and (len(words) > 1 or bool(before))

"""Class names and ids that a site makes from a region's text, such as `tag-wire-the-money`.

An author can also type a name that the site already uses. So only a name that ends in a copy is
aliased, never one that a rule selects by, and the guard lets scripts and style sheets find it.
"""

import re
from collections.abc import Iterable

from maskproxy.masking.addresses.aliases import Aliases
from maskproxy.masking.copies.index import Repeats
from maskproxy.masking.copies.searched import SHORTEST_TEXT, Setting
from maskproxy.masking.copies.words import Span, is_interface_wording, wording_of

_NAME = re.compile(r"\S+")
_NUMBERS = re.compile(r"[\W\d_]*")
# Blogs and shops give a record a class for each of its tags, its category and its author.
_OF_A_RECORD = (
    r"(?:\S*?[-_])?(?:tags?|cat|category|term|topic|label|author|user|member|brand|genre|series)"
    "[-_]+"
)
_EXTENSION = r"\.[a-z\d]{2,4}"
_FILE_NAME = re.compile(rf".+{_EXTENSION}")
_RECORD_PREFIX = re.compile(_OF_A_RECORD)


class Names:
    def __init__(
        self, repeats: Repeats, aliases: Aliases, selectors: str, *, fewest_words: int
    ) -> None:
        self._repeats = repeats
        self._aliases = aliases
        self._selectors = selectors
        self._fewest_words = fewest_words
        self._long_name = re.compile(
            rf"(?<!\S)(?:\S{{{SHORTEST_TEXT * fewest_words},}}|{_OF_A_RECORD}\S+"
            rf"|\S+{_EXTENSION}(?!\S))"
        )
        self._endings: dict[str, Span | None] = {}

    def copies_in(self, lists: Iterable[str]) -> set[str]:
        """The names that the methods below may change in any of these."""
        if not self._repeats:
            return set()
        names = set(" ".join(lists).split())
        suspects = self._repeats.screen(filter(self._long_name.match, names))
        found = {name for name in suspects if self._is_copy(name) or self._ends_in_a_phrase(name)}
        return found.union(filter(self._is_a_whole_text, names))

    def masked(self, names: str) -> str:
        return _NAME.sub(self._masked, names) if self._repeats else names

    def masked_anchor(self, name: str) -> str:
        """A heading's is made of its words, however common. No script depends on it."""
        is_phrase = self._repeats and self._ends_in_a_phrase(name)
        return self._aliases.add_name(name) if is_phrase else self.masked(name)

    def masked_for_field(self, name: str) -> str:
        """Its id is mostly the site's own, and must not change because an author typed a word."""
        return self.masked(name) if self._repeats and self._ends_in_a_phrase(name) else name

    def masked_slug(self, slug: str) -> str:
        """For one in a `data-` attribute. Its alias is undone if a script sends it to the site."""
        is_copy = self._repeats.spans([slug], Setting.UNSHOWN)[0]
        words = wording_of(slug)
        is_keyword = len(words) <= 3 and is_interface_wording(words)
        return self._aliases.add(slug) if is_copy and not is_keyword else slug

    def _masked(self, found: re.Match[str]) -> str:
        name = found[0]
        is_copy = self._is_a_whole_text(name) or (
            self._long_name.match(name) and self._is_copy(name)
        )
        return self._aliases.add_name(name) if is_copy else name

    def _is_a_whole_text(self, name: str) -> bool:
        """Letter for letter, as when a tag is a class too. A shorter one may be the site's."""
        if len(name) < SHORTEST_TEXT or not self._repeats.has(name) or name in self._selectors:
            return False
        return len(wording_of(name)) > 2

    def _copy_at_end(self, name: str) -> Span | None:
        if name not in self._endings:
            spans = self._repeats.spans([name], Setting.UNSHOWN)[0]
            is_at_end = spans and _NUMBERS.fullmatch(name, spans[-1][1])
            self._endings[name] = spans[-1] if is_at_end and name not in self._selectors else None
        return self._endings[name]

    def _ends_in_a_phrase(self, name: str) -> bool:
        span = self._copy_at_end(name)
        return span is not None and len(wording_of(name[slice(*span)])) >= 3

    def _is_copy(self, name: str) -> bool:
        if (span := self._copy_at_end(name)) is None:
            return False
        if _RECORD_PREFIX.fullmatch(name, 0, span[0]) or _FILE_NAME.fullmatch(name):
            return True
        words = wording_of(name[slice(*span)])
        if len(words) <= 3 and is_interface_wording(words):
            return False
        return len(words) >= self._fewest_words and (len(words) > 1 or span[0] > 0)

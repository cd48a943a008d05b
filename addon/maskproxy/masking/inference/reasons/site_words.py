"""The words that a site has made up for its own things, as a wiki may call its pages "tiddlers"."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

from maskproxy.masking.inference.reasons.page import Page
from maskproxy.masking.inference.reasons.traits import Trait, words_in_name
from maskproxy.masking.inference.wording.grading import Grade, Wording, wording_of

_FEWEST_NAMES = 3
# A class that starts so may go on with an author's words.
_OF_A_RECORD = frozenset("tag tags tagged category term topic label author user member".split())


class SiteWords:
    def __init__(self, page: Page) -> None:
        self._page = page

    def counted_in(self, wording: Wording) -> Wording:
        """The wording as it would be if one such word were an everyday one."""
        if wording.grade is not Grade.UNKNOWN or not 1 < wording.size <= 4:
            return wording
        words = wording.core.split()
        unknown = [word for word in words if wording_of(word).grade is Grade.UNKNOWN]
        if len(unknown) != 1 or self._names[unknown[0].removesuffix("s")] < _FEWEST_NAMES:
            return wording
        rest = wording_of(" ".join(word for word in words if word not in unknown))
        is_known = Grade.WORDS <= rest.grade < Grade.WORDLESS
        return replace(wording, grade=Grade.EVERYDAY, rare=1) if is_known else wording

    @cached_property
    def _names(self) -> Counter[str]:
        """In how many of the page's classes each word stands. An author's would stand last."""
        own = (box for box in self._page.boxes if not box.within & (Trait.BODY | Trait.VALUE))
        names = set(" ".join({box.get("class") for box in own}).split())
        return Counter(
            word.removesuffix("s")
            for words in map(words_in_name, names)
            if _OF_A_RECORD.isdisjoint(words)
            for word in set(words[:-1])
        )

"""The words that a site has made up for its own things, as a wiki may call its pages "tiddlers"."""

from collections import Counter
from dataclasses import replace

from maskproxy.masking.inference.reasons.page import Page, Text
from maskproxy.masking.inference.reasons.traits import Trait, words_in_name
from maskproxy.masking.inference.wording.grading import Grade, wording_of

_FEWEST_NAMES = 3
_MOST_WORDS = 4
# A class with one of these may go on with an author's words.
_OF_A_RECORD = frozenset("tag tags tagged category term topic label author user member".split())


def regrade_controls(page: Page, texts: list[Text]) -> None:
    """On a button or a label, one such word counts as an interface word."""
    lacking = [(text, word) for text in texts if (word := _only_unknown_word(text))]
    names = _names_by_word(page) if lacking else Counter()
    for text, word in lacking:
        rest = wording_of(" ".join(each for each in text.wording.core.split() if each != word))
        is_known = Grade.WORDS <= rest.grade < Grade.WORDLESS
        if is_known and names[word.removesuffix("s")] >= _FEWEST_NAMES:
            text.wording = replace(text.wording, grade=Grade.WORDS)


def _only_unknown_word(text: Text) -> str:
    wording, control = text.wording, text.holder.control
    if wording.grade is not Grade.UNKNOWN or not 1 < wording.size <= _MOST_WORDS:
        return ""
    if control is None or not control.traits & (Trait.BUTTON | Trait.LABEL):
        return ""
    unknown = [word for word in wording.core.split() if wording_of(word).grade is Grade.UNKNOWN]
    return unknown[0] if len(unknown) == 1 else ""


def _names_by_word(page: Page) -> Counter[str]:
    """In how many of the page's classes each word stands. An author's would stand last."""
    own = (box for box in page.boxes if not box.within & (Trait.BODY | Trait.VALUE))
    names = set(" ".join({box.get("class") for box in own}).split())
    return Counter(
        word.removesuffix("s")
        for words in map(words_in_name, names)
        if _OF_A_RECORD.isdisjoint(words)
        for word in set(words[:-1])
    )

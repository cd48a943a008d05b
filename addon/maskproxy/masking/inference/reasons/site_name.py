"""Tells the name of the site, or of the software that runs it."""

import re
from urllib.parse import urlsplit

from maskproxy.masking.inference.reasons.page import Page, Text
from maskproxy.masking.inference.reasons.setting import Setting
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.wording.tokens import key_of, words_of

_MOST_WORDS = 4
# A credit is among this many texts at the page's end.
_LAST_TEXTS = 12
_CREDIT = re.compile(r"^(?:powered|built|driven|made|run|runs) (?:by|with|on) ")
_SITE_KINDS = ("s", "forum", "forums", "community", "wiki", "shop", "store", "com", "org", "net")


class SiteName:
    def __init__(self, page: Page, setting: Setting) -> None:
        self._page, self._setting = page, setting
        self._host_words = words_of(urlsplit(setting.url).hostname or "")

    def is_in(self, text: Text) -> bool:
        """Whether the text is just that: a word of the host, the banner's logo or a credit."""
        if text.wording.size > _MOST_WORDS or self._setting.is_strict:
            return False
        return self._is_the_hosts(text) or _is_the_logo(text) or self._is_a_credit(text)

    def is_in_the_code(self, word: str) -> bool:
        """As the software's name is, with which it ends each page's title."""
        is_one_word = word.isalpha() and word.isascii() and not self._setting.is_strict
        return is_one_word and key_of(word) in self._setting.site_code

    def _is_the_hosts(self, text: Text) -> bool:
        """As "Kettle Talk Forums" is on kettletalk.example."""
        words = text.wording.key.split()
        while len(words) > 1 and words[-1] in _SITE_KINDS:
            words.pop()
        return "".join(words) in self._host_words

    def _is_a_credit(self, text: Text) -> bool:
        """The footer's link to the software that runs the site, under that software's name."""
        box = text.holder
        is_at_the_foot = box.within & Trait.MARGIN and len(self._page.texts) - box.end < _LAST_TEXTS
        link = box.nearest(Trait.LINK) if is_at_the_foot else None
        if link is None or box.within & (Trait.RECORD | Trait.BODY | Trait.VALUE):
            return False
        name, address = _CREDIT.sub("", text.wording.key), link.get("href")
        return self._setting.is_off_site(address) and f" {name} " in f" {key_of(address)} "


def _is_the_logo(text: Text) -> bool:
    """It leads to the front page. Where it leads further in, it may name a user's project."""
    link = text.holder.nearest(Trait.LINK)
    if link is None or link.worded > 2 or not link.within & (Trait.MARGIN | Trait.MENU):
        return False
    address = link.get("href")
    is_a_folder = address.count("/") == 2 and address[0] == address[-1] == "/"
    return address == "/" or (is_a_folder and bool(link.traits & Trait.BRAND))

"""What the rest of a page says of one text: its column, and its neighbours."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice

from maskproxy.masking.inference.reasons.page import Box, Page, Text
from maskproxy.masking.inference.reasons.places.links import Target, target_of
from maskproxy.masking.inference.reasons.records import Column, columns_of
from maskproxy.masking.inference.reasons.setting import Setting
from maskproxy.masking.inference.reasons.traits import LABELS, Trait
from maskproxy.masking.inference.wording.grading import Grade
from maskproxy.masking.inference.wording.lists import lists
from maskproxy.masking.inference.wording.tokens import key_of, words_of

_CURRENT = re.compile("current|active|selected")


class Surroundings:
    def __init__(self, page: Page, others: list[Text], setting: Setting) -> None:
        """`others` are the texts outside the page's flow."""
        self.page = page
        self._columns = columns_of(page, [*page.texts, *others])
        titles = (text.plain for text in others if text.holder.tag == "title")
        self._title_words = f" {key_of(next(titles, ''))} "
        self._setting = setting
        self.url = setting.url
        self.title = next(filter(_may_be_title, page.with_traits(Trait.HEADING)), None)

    def column(self, text: Text) -> Column:
        return self._columns[text.holder.shape, text.attribute]

    def is_constant(self, text: Text) -> bool:
        return self.column(text).keys[text.wording.core] > 1

    def is_in_most_records(self, text: Text) -> bool:
        column = self.column(text)
        return self.is_constant(text) and 2 * column.keys[text.wording.core] >= column.count

    def is_in_the_title(self, text: Text) -> bool:
        return f" {text.wording.key} " in self._title_words

    def target(self, text: Text, link: Box) -> Target:
        """Another site has no routes that could vouch for a text here."""
        address = link.get("href")
        target = target_of(address, text.wording)
        if target in (Target.UNKNOWN, Target.FILTER, Target.RECORD) and is_named_for_its_verb(
            link, text
        ):
            target = Target.ACTION
        is_route = target in (Target.ROUTE, Target.ACTION, Target.SLUG)
        return Target.UNKNOWN if is_route and self._setting.is_off_site(address) else target

    @cached_property
    def names_in_the_menu(self) -> set[str]:
        """The keys of the menus' links to this very page, if it is a fixed one."""
        return {
            text.wording.key
            for text in self.page.texts
            if (link := text.holder.control) is not None
            and link.within & (Trait.MENU | Trait.CRUMBS) == Trait.MENU
            and _leads_here(link, self.url)
            and self.target(text, link) is Target.ROUTE
        }

    def is_among_routes(self, link: Box) -> bool:
        """Whether most links at its place lead to the site's fixed pages."""
        return self._routes_ahead[link.shape] > 0

    @cached_property
    def _routes_ahead(self) -> Counter[int]:
        ahead: Counter[int] = Counter()
        for text in self.page.texts:
            if (link := text.holder.control) is not None and link.within & Trait.MENU:
                ahead[link.shape] += 1 if self.target(text, link) is Target.ROUTE else -1
        return ahead

    def is_in_a_group(self, tick_box: Box) -> bool:
        name = tick_box.get("name")
        return tick_box.get("type") == "radio" or (bool(name) and self._tick_boxes[name] > 1)

    @cached_property
    def _tick_boxes(self) -> Counter[str]:
        inputs = self.page.by_tag["input"]
        return Counter(box.get("name") for box in inputs if box.get("type") == "checkbox")

    def is_named_value(self, text: Text) -> bool:
        """A control inside a value is a control still, as the button that removes a tag is."""
        named, control = text.holder.nearest(Trait.VALUE), text.holder.control
        if named is not None and text.wording.key in LABELS and not named.traits & Trait.INLINE:
            return False  # as the heading "Tags" is, in the part that holds them
        if named is None or control is None or not control.traits & Trait.BUTTON:
            return named is not None
        if named.inside & Trait.FIELD:
            return False  # as the button is that adds a tag
        return named is not control and control.start <= named.start and named.end <= control.end

    def follows_a_label(self, text: Text) -> bool:
        before = self.page.texts[text.index - 1] if text.index > 0 else None
        if before is None or before.wording.grade is Grade.WORDLESS:
            return False
        pair = next(box for box in text.holder.upwards() if box.start <= before.index)
        if before.holder.control is not None and before.holder.control.traits & Trait.CLICKED:
            return False
        if before.plain.endswith((":", "\uff1a")) or before.wording.is_among("bylines"):
            return not pair.inside & Trait.FIELD
        if pair.end - pair.start != 2 or pair.inside & (Trait.FIELD | Trait.HEADING):
            return False
        return bool(before.holder.within & Trait.LABEL) or self.is_name_in_a_pair(before)

    def is_name_in_a_pair(self, text: Text) -> bool:
        """Several pairs each start with another known name, as in a list of properties."""
        column = self.column(text)
        if (
            column.unknown
            or len(column.keys) < 2
            or text.wording.size > 2
            or text.wording.is_an_order
        ):
            return False
        pair = next((box for box in text.holder.upwards() if box.end - box.start > 1), None)
        return pair is not None and (pair.start, pair.end) == (text.index, text.index + 2)


def _leads_here(link: Box, url: str) -> bool:
    address = link.get("href")
    return (len(address) > 1 and url.partition("?")[0].endswith(address)) or any(
        box.get("aria-current") == "page" or _CURRENT.search(box.get("class"))
        for box in islice(link.upwards(), 2)
    )


def is_named_for_its_verb(link: Box, text: Text) -> bool:
    """As "View post" is by the class `view-link`. A class made from a user's text has all of it."""
    words = text.wording.key.split()
    if not words or words[0] not in lists().closed["actions"] or link.within & Trait.VALUE:
        return False
    named = words_of(link.get("class"))
    return words[0] in named and (len(words) == 1 or words[1] not in named)


def _may_be_title(heading: Box) -> bool:
    is_aside = heading.within & Trait.MENU or heading.tag not in ("h1", "h2")
    return bool(heading.worded) and not is_aside and not heading.clicked

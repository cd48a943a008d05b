"""The last step for a page: masks the copies of its regions, and aliases its addresses."""

import json
import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from maskproxy.masking import vocabulary
from maskproxy.masking.addresses import hiding, references
from maskproxy.masking.addresses.aliases import Aliases
from maskproxy.masking.addresses.hiding import Addresses, Allowance, View
from maskproxy.masking.addresses.inline_routers import read_real_location
from maskproxy.masking.copies import in_attributes, names, notes, places, searched, unshown, words
from maskproxy.masking.copies.in_attributes import RepeatedAttributes, Use, use_of
from maskproxy.masking.copies.in_text import RepeatedText, is_dropped
from maskproxy.masking.copies.index import LABEL, Repeats
from maskproxy.masking.copies.names import Names
from maskproxy.masking.copies.places import Place
from maskproxy.masking.html.blanking import Blanker
from maskproxy.masking.html.element import Attribute, Element
from maskproxy.masking.job import Job, Reader
from maskproxy.masking.region import PLACEHOLDER, Region, Regions
from maskproxy.rules.plan import Mask, Source

# A link that loads these is matched by its address with the file that the page asks for later.
_LOADED = "stylesheet|preload|manifest"
_SAID_IN = {"img": "alt", "input": "value"}
# The site chose where these lead, even if inference masks their words.
_OWN_LINKS = (
    ':is(nav, footer) a[href*="//"]:not([rel~=ugc], [rel~=nofollow], article a, '
    ":is(main, section, li) footer a)"
)
# Notes up to this size go into the page. The guard fetches larger ones.
_INLINE_CHARS = 16_384
# What the guard needs to find the values that it must ask about.
GUARD_VOCABULARY = {
    "shortestText": searched.SHORTEST_TEXT,
    "shortestRun": searched.SHORTEST_RUN,
    "unspaced": words.UNSPACED,
    "levels": places.LEVELS,
    "servedChars": notes.SERVED_CHARS,
    "uses": [pair for pair in in_attributes.USES if pair[0] is not Use.CODE],
    "loadsCode": in_attributes.LOADS_CODE,
    "loaded": _LOADED,
    "ownLinks": _OWN_LINKS,
    "notableName": in_attributes.NOTABLE_NAME,
    "ofARecord": names.OF_A_RECORD,
    "headings": names.HEADINGS,
    "markup": unshown.MARKUP,
    "sentenceWords": unshown.SENTENCE_WORDS,
    "plainWord": unshown.PLAIN_WORD,
    "readByTheBrowser": unshown.READ_BY_THE_BROWSER,
    "cssWords": in_attributes.CSS_WORDS,
    "plainAnchor": references.PLAIN_ANCHOR,
    "unworded": hiding.UNWORDED,
    "worded": hiding.WORDED,
}


def allowance_for(source: Source, *, has_regions: bool) -> Allowance:
    if has_regions:
        return hiding.AMONG_REGIONS
    return hiding.ONLY_COPIES if source is Source.MARKERS else hiding.NO_REGIONS


def fewest_words_in_name(source: Source) -> int:
    """Inference masks some of a site's own labels, and its class names are made of those."""
    return 3 if source.is_judged else 1


class _RawTexts:
    """A scope's elements whose text is no prose, found in one search."""

    def __init__(self, scope: Element) -> None:
        found = scope.select("script, style, textarea")
        self.scripts, self.sheets, self.fields = (
            [each for each in found if each.tag == tag] for tag in ("script", "style", "textarea")
        )
        self._scope = scope

    def others(self, *, with_fields: bool) -> list[str]:
        """The scope's other texts, as they are now."""
        holders = (*self.scripts, *self.sheets, *(() if with_fields else self.fields))
        skipped = {element.text() for element in holders}
        return [text for text in self._scope.texts() if text not in skipped]


class Copies:
    """For one response. Add each region's texts to `repeats`, then `mask` each of its scopes."""

    def __init__(self, job: Job, source: Source, regions: Regions) -> None:
        # Where boundaries are inferred, whatever is shown has a reason to be. So a copy has been
        # masked already, and a match would be the site's own words.
        self._is_judged = source.is_judged
        # What a page fetches is left to its guard, which knows the earlier texts too.
        self._is_shown = job.reader in (Reader.NAVIGATION, Reader.PLAIN)
        self._earlier = job.earlier_texts if self._is_shown and not self._is_judged else ()
        self.repeats = Repeats((value.reveal() for value in job.sent_values), self._earlier)
        self._job, self._source, self._regions = job, source, regions
        self._aliases = Aliases(job.secret, job.origin)
        self._kept: set[str] = set()
        self._own_links: set[Hashable] = set()
        self._served: set[Attribute] = set()
        self._stored_notes: list[Region] = []

    def mask(
        self,
        scopes: Sequence[Element],
        masks: list[Mask],
        blanker: Blanker,
        *,
        is_nested: bool = False,
    ) -> bool:
        """Says whether anything changed."""
        # In a frame, an author may have written the menu too.
        has_own_links = self._is_judged and not (is_nested or self._job.in_frame)
        links = scopes[0].select(_OWN_LINKS) if has_own_links else []
        self._own_links = {link.key for link in links}
        selectors = " ".join(mask.selector for mask in masks)
        changed = False
        # The page's own tree comes last. Its frames were searched for fewer texts.
        self._served = set()
        for scope in scopes:
            raw = _RawTexts(scope)
            changed |= bool(self.repeats) and self._mask_texts(scope, raw, blanker)
            changed |= self._mask_attributes(
                scope, raw, selectors, blanker, is_top=scope is scopes[0] and not is_nested
            )
            if self._job.reader in (Reader.NAVIGATION, Reader.PAGE):
                changed |= read_real_location(scope, raw.scripts, self._job.policies)
        return changed

    def for_vault(self) -> list[Region]:
        return [*self._aliases.all(), *self._stored_notes]

    def texts_to_remember(self) -> str:
        return "" if self._is_judged else self.repeats.lines

    def settings(self) -> dict[str, object]:
        """For the guard. Call it before `for_vault`, where large notes wait to be fetched."""
        if self._job.reader is not Reader.NAVIGATION:
            return {}
        written = notes.written(self.repeats.texts, self._aliases, self._kept)
        written |= notes.of_served(self._served, self._regions)
        if len(json.dumps(written)) + sum(map(len, self._earlier)) <= _INLINE_CHARS:
            inline = [json.dumps(each) for each in (written, *notes.of_earlier(self._earlier))]
            return {"source": self._source, "notes": inline}
        self._stored_notes = [notes.stored(written, self._job.secret, self._job.origin)]
        return {"source": self._source, "notes": [self._stored_notes[0].id]}

    def _mask_texts(self, scope: Element, raw: _RawTexts, blanker: Blanker) -> bool:
        suspects = self.repeats.screen_code(scope.comments())
        comments = {comment for comment in suspects if is_dropped(comment, self.repeats)}
        if comments:
            scope.drop_comments(comments.__contains__)
        fields = [field for field in raw.fields if "data-masked" not in field.attributes]
        fields = [field for field in fields if self.repeats.occur_in_code(field.text())]
        for field in fields:
            blanker.mask_field(field, LABEL)
        in_text = not self._is_judged and RepeatedText(self.repeats, self._regions).mask(
            scope, raw.others(with_fields=False)
        )
        return in_text or bool(comments or fields)

    def _mask_attributes(
        self, scope: Element, raw: _RawTexts, selectors: str, blanker: Blanker, *, is_top: bool
    ) -> bool:
        job, repeats = self._job, self.repeats
        allowance = allowance_for(self._source, has_regions=bool(self._regions or repeats))
        allowance = hiding.ONLY_COPIES if job.reader is Reader.ASSET else allowance
        view = View(texts=partial(raw.others, with_fields=True))
        if self._is_shown:
            view = replace(view, shown_url=job.shown_url or job.url, real_url=job.url)
        addresses = Addresses(self._aliases, repeats, allowance, view)
        fewest = fewest_words_in_name(self._source)
        in_names = Names(repeats, self._aliases, selectors, fewest_words=fewest)
        attributes = RepeatedAttributes(
            repeats,
            self._regions,
            addresses,
            in_names,
            is_judged=self._is_judged,
            hides_json=is_top and job.reader is Reader.NAVIGATION,
        )

        masked: set[Attribute] = set()
        written: set[Attribute] = set()
        for element, name, value in scope.attributes_among(attributes.that_may_change):
            verdict = self._verdict(element, name, value, attributes)
            if verdict is True and name == "href":
                blanker.hide_address(element, by_template=False)
            elif verdict is True:
                blanker.mask_value(element, LABEL)
            elif verdict != value:
                element.set(name, verdict)
                written.add((name, verdict))
                if use_of(name) in (Use.DATA, Use.CODE) and PLACEHOLDER.search(verdict):
                    blanker.originals.keep_data(element, name, verdict, value)
            if verdict != value:
                masked.add((name, value))
        changed = bool(masked)
        self._served |= (attributes.searched - masked) | written
        for sheet in raw.sheets if repeats else ():
            if (css := attributes.style(text := sheet.text())) != text:
                sheet.set_text(css)
                changed = True
        self._kept |= addresses.kept
        return changed

    def _verdict(
        self, element: Element, name: str, value: str, attributes: RepeatedAttributes
    ) -> str | Literal[True]:
        tag = element.tag
        if tag == "link" and re.search(_LOADED, element.get("rel")):
            return value
        is_label = name == "value" and element.get("type") in vocabulary.BUTTON_TYPES
        if is_label or use_of(name) is Use.SPOKEN:
            return value if self._is_judged else attributes.spoken(value, Place.of(element))
        is_own = element.key in self._own_links
        leads_away = tag == "a" and "//" in value and not is_own
        is_masked = leads_away and PLACEHOLDER.fullmatch(element.text().strip())
        return attributes.masked(name, value, tag, is_text_masked=bool(is_masked), is_own=is_own)


def texts_of(region: Element) -> list[str]:
    """What a site could copy from it: each text, all of them together, and values and `alt`s."""
    texts: list[str] = []
    parts = [region]
    for part in parts:
        pieces = part.text("\0").split("\0")
        texts += *pieces, "".join(pieces)
        inner = part.with_tags(("img", "input", "template"))
        texts += (each.get(_SAID_IN[each.tag]) for each in inner if each.tag in _SAID_IN)
        if any(each.tag == "template" for each in inner):
            parts += part.template_contents()
    return texts

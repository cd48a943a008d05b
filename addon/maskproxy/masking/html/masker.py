"""Applies rules to a tree: finds the regions, then masks them."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace

from maskproxy.masking import vocabulary
from maskproxy.masking.copies.index import Repeats
from maskproxy.masking.copies.page import texts_of
from maskproxy.masking.html.blanking import Blanker, worded_values
from maskproxy.masking.html.element import Element
from maskproxy.masking.html.skeletons import Skeletons
from maskproxy.masking.region import Regions
from maskproxy.rules.plan import Mask

MARKERS = Mask(vocabulary.OWNER_MARKERS, vocabulary.DEFAULT_LABEL)

type _Selection = dict[Hashable, tuple[Element, Mask]]


@dataclass(frozen=True, slots=True)
class _Surroundings:
    in_region: bool = False
    in_form: bool = False
    link: Element | None = None


@dataclass(frozen=True, slots=True)
class Match:
    element: Element
    mask: Mask
    around: _Surroundings


@dataclass(slots=True)
class Matches:
    """What the rules select in one scope. All is found before anything changes."""

    regions: list[Match]
    attributes: list[Match]
    # A script is no region: its text is hidden while the page still runs it.
    scripts: list[Element]
    skeletons: list[Element]
    # The values of named attributes inside regions, which go with them but may have copies.
    inner_values: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.regions or self.attributes)


def find(scope: Element, masks: Iterable[Mask]) -> Matches:
    """Only outermost matches count, so that nothing inside a region can shape its placeholder."""
    selected, by_attribute = _select(scope, masks)
    known: dict[Hashable, _Surroundings] = {}
    matches = Matches([], [], [], [])
    skeletons = Skeletons(scope) if selected else ()
    for element, mask in selected.values():
        around = _surroundings(element, selected, known)
        if around.in_region:
            continue
        if element.tag == "script":
            matches.scripts.append(element)
        elif element in skeletons:
            matches.skeletons.append(element)
        else:
            matches.regions.append(Match(element, mask, around))
    for element, mask in by_attribute.values():
        if not (around := _surroundings(element, selected, known)).in_region:
            matches.attributes.append(Match(element, mask, around))
        else:
            matches.inner_values += worded_values(element, mask)
    return matches


class Masker:
    """Masks the scopes of one response."""

    def __init__(
        self, regions: Regions, base: str, repeats: Repeats, guard_key: bytes | None = None
    ) -> None:
        self.repeats = repeats
        self.skeletons: set[str] = set()
        self.blanker = Blanker(regions, base, guard_key)
        self.originals = self.blanker.originals
        self._links_hidden: set[Hashable] = set()

    def mask(self, matches: Matches) -> None:
        later = self._mask_attributes(matches)
        for value in dict.fromkeys(matches.inner_values):
            self.repeats.add([value])
        self.skeletons.update(_inside(each.markup()) for each in matches.skeletons)
        for match in matches.regions:
            element, link = match.element, match.around.link
            self.repeats.add(texts_of(element))
            if link is not None and link.key not in self._links_hidden:
                self._links_hidden.add(link.key)
                self.blanker.hide_address(link, by_template=True)
            self.blanker.blank(
                element, match.mask, in_link=link is not None, in_form=match.around.in_form
            )
        for element, name, placeholder in later:
            element.set(name, placeholder)

    def mask_elements(self, chosen: Iterable[tuple[Element, Mask]]) -> None:
        """Makes a region of each. None may be inside another."""
        known: dict[Hashable, _Surroundings] = {}
        regions = [Match(each, mask, _surroundings(each, {}, known)) for each, mask in chosen]
        self.mask(Matches(regions, [], [], []))

    def mask_field(self, element: Element, label: str) -> None:
        if element.attributes.get("type") not in vocabulary.BUTTON_TYPES:
            self.repeats.add(texts_of(element))
        if region := self.blanker.mask_field(element, label):
            mark_as_value(element, region.id)

    def note_masked(self, text: str) -> None:
        self.repeats.add([text])

    def mask_metadata(self, scope: Element, metadata: Iterable[Mask]) -> None:
        found = find(scope, metadata)
        for match in found.regions:
            self.blanker.blank(match.element, match.mask, in_link=True, in_form=False)
        for match in found.attributes:
            if "data-masked" not in match.element.attributes:
                self.blanker.mask_attributes(match.element, match.mask)

    def _mask_attributes(self, matches: Matches) -> list[tuple[Element, str, str]]:
        """Gives the placeholders to put back once a region's own element has been stripped."""
        regions = {match.element.key for match in matches.regions}
        done: set[tuple[Hashable, str]] = set()
        later: list[tuple[Element, str, str]] = []
        for match in matches.attributes:
            element = match.element
            names = [name for name in match.mask.attributes if (element.key, name) not in done]
            done.update((element.key, name) for name in names)
            if element.key in regions:  # the region deals with these two
                names = [name for name in names if name not in ("value", "href")]
            mask = match.mask
            if len(names) < len(mask.attributes):
                mask = replace(mask, attributes=tuple(names))
            self.repeats.add(self.blanker.mask_attributes(element, mask))
            if element.key in regions:
                later += [
                    (element, *pair) for pair in element.attributes.items() if pair[0] in names
                ]
        return later


def mark_as_value(element: Element, region_id: str) -> None:
    """It holds only a value's placeholder. Unlike a body, it keeps its attributes."""
    element.set("data-masked", region_id)
    element.set("data-maskproxy-value", "")


def _select(scope: Element, masks: Iterable[Mask]) -> tuple[_Selection, _Selection]:
    """The elements to mask whole, and those with attributes to mask."""
    selected: _Selection = {}
    by_attribute: _Selection = {}
    for element, mask in ((each, one) for one in masks for each in scope.select(one.selector)):
        if mask.attributes:
            by_attribute[element.key, id(mask)] = element, mask
        elif (first := selected.get(element.key)) is None:
            selected[element.key] = element, _labelled(element, mask)
        elif mask.follow_links or mask.restore:
            selected[element.key] = element, _joined(first[1], mask)
    return selected, by_attribute


def _inside(markup: str) -> str:
    """As the guard reads it. Serialisers differ in whether an attribute's `<` is escaped."""
    inner = re.sub(r'\A<(?:[^">]|"[^"]*")*+>|</[^<]*\Z', "", markup)
    return inner.replace("&lt;", "<").replace("&gt;", ">")


def _labelled(element: Element, mask: Mask) -> Mask:
    if mask is not MARKERS:
        return mask
    name = element.attributes.get("data-tag-name", "").lower()
    label = re.sub("[^a-z0-9]+", "-", name).strip("-")[:32]
    return replace(mask, label=label) if label else mask


def _joined(first: Mask, other: Mask) -> Mask:
    return replace(
        first,
        follow_links=first.follow_links or other.follow_links,
        restore=first.restore or other.restore,
    )


def _surroundings(
    element: Element,
    selected: _Selection,
    known: dict[Hashable, _Surroundings],
) -> _Surroundings:
    """`known` holds what surrounds each visited element's children, so none is read twice."""
    unknown = []
    ancestor = element.parent
    while ancestor is not None and (key := ancestor.key) not in known:
        unknown.append((key, ancestor))
        ancestor = ancestor.parent
    around = _Surroundings() if ancestor is None else known[ancestor.key]
    for key, ancestor in reversed(unknown):
        tag = ancestor.tag
        if key in selected:
            around = _Surroundings(True, around.in_form, around.link)
        elif tag == "form":
            around = _Surroundings(around.in_region, True, around.link)
        elif tag == "a":
            around = _Surroundings(around.in_region, around.in_form, ancestor)
        known[key] = around
    return around

"""Leaves out the selectors that name a class or an id which the page lacks.

lexbor tries every selector on every element, and most of a site's rules are for other pages.
"""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass, replace
from functools import lru_cache

from maskproxy.rules.plan import Mask
from maskproxy.rules.syntax import split_list

# Trying these few costs less than reading the page's names.
_FEW_SELECTORS = 4
_BRACKETED = re.compile(r"""\[(?:[^\]"']|"[^"]*"|'[^']*')*+\]""")
_INNERMOST = re.compile(r"\([^()]*\)")
_NAME = re.compile(r"[.#]([\w-]+)")


@dataclass(frozen=True, slots=True)
class _Index:
    selectors: list[str]
    # By the last name that each needs, or "" for none: its place, and all the names that it needs.
    by_name: dict[str, list[tuple[int, frozenset[str]]]]


def narrowed(masks: list[Mask], read_names: Callable[[], Set[str]]) -> list[Mask]:
    """It gives each class and id in the page, in lower case, since quirks mode ignores case."""
    if sum(len(_index(mask.selector).selectors) for mask in masks) <= _FEW_SELECTORS:
        return masks
    names, kept = read_names(), []
    for mask in masks:
        index = _index(mask.selector)
        places = sorted(
            place
            for name in ("", *(index.by_name.keys() & names))
            for place, needed in index.by_name.get(name, ())
            if needed <= names
        )
        if len(places) == len(index.selectors):
            kept.append(mask)
        elif places:
            kept.append(replace(mask, selector=", ".join(index.selectors[at] for at in places)))
    return kept


@lru_cache(maxsize=1024)
def _index(selector_list: str) -> _Index:
    index = _Index(split_list(selector_list), {})
    for place, selector in enumerate(index.selectors):
        needed = _names_needed(selector)
        index.by_name.setdefault(needed[-1] if needed else "", []).append(
            (place, frozenset(needed))
        )
    return index


def _names_needed(selector: str) -> list[str]:
    """One that isn't plainly written needs none, and so is always tried."""
    if not selector.isascii() or "\\" in selector or "/*" in selector:
        return []
    outer = _BRACKETED.sub("[]", selector)
    while (shorter := _INNERMOST.sub("{}", outer)) != outer:
        outer = shorter
    return _NAME.findall(outer.lower())

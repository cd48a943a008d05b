"""Selector files of the reference implementation, ethz-spylab/untrusted-content-masking.

They hold `{"untrusted_selectors": [{"selector", "tagName", "description", "confidence"}]}`, with
notes on how they were made beside it.
"""

import re
from typing import Any

from maskproxy.rules.model import MaskRule, RuleFile
from maskproxy.rules.syntax import check_selector

ENTRIES = "untrusted_selectors"


class EntryError(Exception):
    def __init__(self, cause: str, *place: str | int) -> None:
        super().__init__(cause)
        self.location = (ENTRIES, *place)


def is_selector_file(document: object) -> bool:
    return isinstance(document, dict) and ENTRIES in document


def entries_of(document: dict[str, Any]) -> list[Any]:
    entries = document[ENTRIES]
    if not isinstance(entries, list):
        raise EntryError(f"{ENTRIES} must be a list, in square brackets")
    return entries


def rule_for(entry: object, index: int) -> MaskRule:
    """Whatever its confidence: a doubtful mask is safer than none."""
    if not isinstance(entry, dict) or not isinstance(entry.get("selector"), str):
        raise EntryError('an entry needs a selector, as in {"selector": ".review"}', index)
    try:
        selector = check_selector(entry["selector"])
    except ValueError as error:
        raise EntryError(str(error), index, "selector") from None
    name = re.sub("(?<=[a-z])(?=[A-Z])", "-", str(entry.get("tagName") or "")).lower()
    label = re.sub("[^a-z0-9]+", "-", name).strip("-")[:32].rstrip("-")
    return MaskRule(selector=selector, label=label) if label else MaskRule(selector=selector)


def as_rules(document: dict[str, Any]) -> dict[str, Any]:
    """The data of a rule file. Keys of our own, such as `hosts`, may have been added to theirs."""
    ours = {key: value for key, value in document.items() if key in RuleFile.model_fields}
    if "mask" in ours:
        raise EntryError(f"a file can have {ENTRIES} or mask, and not both")
    rules = [rule_for(entry, index) for index, entry in enumerate(entries_of(document))]
    return ours | {"version": 1, "mask": rules}

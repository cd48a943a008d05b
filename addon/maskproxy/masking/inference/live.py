"""Judges a part of a live page, as the guard describes it.

It is not sent as markup, because scripts build trees that no parser would, such as a `<div>` in
a `<p>`. injected_js/guard/describing.js is the other end.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ValidationError
from selectolax.lexbor import LexborNode

from maskproxy.masking.html.tree import parse
from maskproxy.masking.inference.reasons.grouping import verdicts_of
from maskproxy.masking.inference.reasons.judge import Judgement
from maskproxy.masking.inference.reasons.verdicts import Rewrite
from maskproxy.masking.refusal import Cause, RefusedError

_NAME = re.compile(r"[A-Za-z][\w:.-]{0,63}", re.ASCII)
# Markup would give these a content of their own, where a description gives them children.
_STAND_INS = {"template": "x-template", "plaintext": "pre"}


class Asking(BaseModel):
    """What the guard says of the page, beside its nodes."""

    url: str = ""
    is_whole: bool = False
    is_framed: bool = False
    is_foreign: bool = False
    was_publication: bool = False
    # A router has changed the address since the page was served.
    has_moved: bool = False
    # The addresses of the scripts that the page has loaded.
    scripts: list[str] = []
    # What the agent has typed since the last time.
    typed: list[str] = []


@dataclass(slots=True)
class Described:
    root: LexborNode
    # Each node's place in the description, by `mem_id`.
    numbers: dict[int, int] = field(default_factory=dict)
    regions: set[int] = field(default_factory=set)


def read_asking(head: bytes) -> Asking:
    try:
        return Asking.model_validate_json(head)
    except ValidationError:
        raise RefusedError(Cause.BAD_DEPOSIT) from None


def rebuild(description: bytes) -> Described:
    """In document order: `[depth, tag, attributes, is a region]` or `[depth, text]`."""
    try:
        return _built(json.loads(description))
    except (AttributeError, IndexError, RecursionError, TypeError, ValueError):
        raise RefusedError(Cause.BAD_DEPOSIT) from None


def _built(entries: list[list[Any]]) -> Described:
    """An entry of the wrong shape raises. Checking each first would take a third of the time."""
    parser = parse("<!doctype html>")
    root = parser.root
    assert root is not None
    for child in list(root.iter()):
        child.decompose()
    described, parents = Described(root), [root]
    for number, (depth, name, *more) in enumerate(entries):
        if not name or depth < (0 if more else 1):
            raise RefusedError(Cause.BAD_DEPOSIT)
        node = root
        if not more:
            parents[depth - 1].insert_child(_encodable(name))
            node = parents[depth - 1].last_child or root
        elif depth:
            parents[depth - 1].insert_child(node := parser.create_node(_tag(name)), move=True)
            parents[depth:] = [node]
        if more:
            attributes, is_region = more
            _describe(node, attributes)
            if is_region:
                described.regions.add(node.mem_id)
        described.numbers[node.mem_id] = number
    return described


def answer(judgement: Judgement, described: Described) -> dict[str, object]:
    """The verdicts, with each node as its number."""
    verdicts, numbers = verdicts_of(judgement), described.numbers
    return {
        "bodies": [[numbers[node.mem_id], label] for node, label in verdicts.bodies],
        "fields": [numbers[node.mem_id] for node in verdicts.fields],
        "texts": [
            _as_data(each.rewrite, each.label)
            | {
                "nodes": [numbers[node.mem_id] for node in each.nodes],
            }
            for each in verdicts.texts
        ],
        "attributes": [
            _as_data(each.rewrite, each.label)
            | {"nodes": [numbers[each.element.mem_id]], "name": each.name}
            for each in verdicts.attributes
        ],
    }


def _as_data(rewrite: Rewrite, label: str) -> dict[str, object]:
    return {
        "before": rewrite.before,
        "hidden": rewrite.hidden,
        "after": rewrite.after,
        "label": label,
    }


def _tag(name: str) -> str:
    return _STAND_INS.get(name, name) if _NAME.fullmatch(name) else "span"


def _describe(element: LexborNode, attributes: dict[str, object]) -> None:
    written = element.attrs
    for name, value in attributes.items():
        if _NAME.fullmatch(name) and isinstance(value, str):
            written[name] = _encodable(value)


def _encodable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="replace").decode()

"""Reads a rule file, and says where and why when it is wrong."""

import bisect
import difflib
import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from w3lib.encoding import html_to_unicode

from maskproxy import limits
from maskproxy.rules.model import JsonRule, MaskRule, RuleFile

type _Location = Sequence[str | int]

_KEYS = [*RuleFile.model_fields, *MaskRule.model_fields, *JsonRule.model_fields]
_CAUSES = {
    "missing": "is missing",
    "tuple_type": "must be a list, in square brackets",
    "model_type": "must be a table of keys and values",
}


class RuleError(Exception):
    """Rules can't be used. The message names the file, the line and the cause."""


def read_rules(path: Path) -> RuleFile:
    """Read a file that has to say which sites it is for."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.RULE_FILE_BYTES + 1)
    except OSError as error:
        raise RuleError(f"{path}: {error.strerror}") from None
    rules = parse_rules(data, str(path))
    if not rules.hosts and not rules.fingerprint:
        raise RuleError(f'{path}, line 1: hosts is missing: add hosts = ["shop.example"]')
    return rules


def parse_rules(data: bytes, name: str) -> RuleFile:
    """JSON if `name` ends in .json, and otherwise TOML."""
    if len(data) > limits.RULE_FILE_BYTES:
        raise RuleError(f"{name}: larger than {limits.RULE_FILE_BYTES // limits.MB} MB")
    text = "\n".join(re.split(r"\r\n?|\n", html_to_unicode(None, data)[1]))
    is_json = name.lower().endswith(".json")
    try:
        document = json.loads(text, object_pairs_hook=_unique) if is_json else tomllib.loads(text)
    except json.JSONDecodeError as error:
        raise RuleError(f"{name}, line {error.lineno}: {error.msg}") from None
    except tomllib.TOMLDecodeError as error:
        raise RuleError(f"{name}, {_toml_cause(error, text)}") from None
    except (ValueError, RecursionError) as error:
        raise RuleError(f"{name}: {error}") from None
    try:
        return RuleFile.model_validate(document)
    except ValidationError as invalid:
        # A misspelt key is also reported as a missing one; the spelling is the cause.
        first = min(invalid.errors(), key=lambda error: error["type"] == "missing")
        line = (_json_line if is_json else _toml_line)(text, _existing(document, first["loc"]))
        raise RuleError(f"{name}, line {line}: {_cause(first)}") from None


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Left to itself, JSON would keep only the last of two `mask` lists."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} appears twice in one object")
        found[key] = value
    return found


def _toml_cause(error: tomllib.TOMLDecodeError, text: str) -> str:
    cause, _, place = str(error).rpartition(" (at ")
    lines = text.split("\n")
    number = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
    if re.search("[\u2018\u2019\u201c\u201d]", lines[number - 1]):
        cause += "; the line has curly quotes, and TOML needs straight ones"
    return f"line {number}: {cause}"


def _cause(error: Mapping[str, Any]) -> str:
    key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "the file")
    match error["type"]:
        case "value_error":
            return str(error["ctx"]["error"])
        case "extra_forbidden" if key in RuleFile.model_fields and len(error["loc"]) > 1:
            return f"{key} belongs at the top of the file, before the first rule"
        case "extra_forbidden":
            close = difflib.get_close_matches(key.lower(), set(_KEYS) - {key}, n=1)
            return f"unknown key {key!r}" + "".join(f"; did you mean {each!r}?" for each in close)
        case "tuple_type" if key in ("mask", "mask_json"):
            return f"{key} must be a list of rules: in TOML, write [[{key}]] above each"
        case kind if kind in _CAUSES:
            return f"{key} {_CAUSES[kind]}"
    return f"{key}: {error['msg']}"


def _existing(document: Any, location: _Location) -> _Location:
    """As much of the location as the document has."""
    for depth, part in enumerate(location):
        try:
            document = document[part]
        except (LookupError, TypeError):
            return location[:depth]
    return location


def _toml_line(text: str, location: _Location) -> int:
    """tomllib keeps no positions, so find the shortest run of lines that holds the location."""
    lines = text.split("\n")

    def holds(count: int) -> bool:
        for end in range(count, len(lines) + 1):
            try:
                return _existing(tomllib.loads("\n".join(lines[:end])), location) == location
            except tomllib.TOMLDecodeError:
                continue  # cut in the middle of a value
        return True

    return bisect.bisect_left(range(1, len(lines)), True, key=holds) + 1


def _json_line(text: str, location: _Location) -> int:
    """Step over the values that come before each part of the location."""
    decoder, gap = json.JSONDecoder(), re.compile(r"[\s,:]*")

    def skip(position: int) -> int:
        return found.end() if (found := gap.match(text, position)) else position

    position = skip(0)
    for part in location:
        position = skip(position + 1)
        for _ in range(part if isinstance(part, int) else 0):
            position = skip(decoder.raw_decode(text, position)[1])
        while isinstance(part, str):
            key, end = decoder.raw_decode(text, position)
            position = skip(end)
            if key == part:
                break
            position = skip(decoder.raw_decode(text, position)[1])
    return text.count("\n", 0, position) + 1

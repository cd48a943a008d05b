"""Checks an operator's other files, such as settings and clients, as rule files are checked."""

import difflib

from pydantic import BaseModel, ValidationError

from maskproxy.rules.files import Parsed


def validated[Model: BaseModel](model: type[Model], parsed: Parsed, context: str = "") -> Model:
    """Raises RuleError with the line and the cause. No value is quoted, as it may be a secret."""
    try:
        return model.model_validate(parsed.document, context=context)
    except ValidationError as invalid:
        # A misspelt key is also reported as a missing one; the spelling is the cause.
        first = min(invalid.errors(), key=lambda error: error["type"] == "missing")
    key = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "the file")
    cause = f"{key}: {first['msg'].removeprefix('Value error, ')}"
    if first["type"] == "extra_forbidden":
        schema = model.model_json_schema()
        tables = (schema, *schema.get("$defs", {}).values())
        keys = {each for table in tables for each in table.get("properties", ())} - {key}
        close = difflib.get_close_matches(key.lower(), keys, n=1)
        cause = f"unknown key {key!r}" + "".join(f"; did you mean {each!r}?" for each in close)
    raise parsed.fault(first["loc"], cause)

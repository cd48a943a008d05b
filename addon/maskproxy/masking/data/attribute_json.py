"""Which attributes are hidden whole, as JSON. The search for sentences skips only these."""

import re

DATA_NAME = r"data-[\w-]{1,64}+"

_DATA_NAME = re.compile(DATA_NAME, re.ASCII)
_STRING = re.compile(r'"(?:\\.|[^"\\])*+"')
_WORDS = re.compile(r"[^!-~]|\\u")


def is_data_with_words(name: str, value: str) -> bool:
    if not (_DATA_NAME.fullmatch(name) and value.lstrip().startswith(("{", "["))):
        return False
    return any(map(_WORDS.search, _STRING.findall(value)))

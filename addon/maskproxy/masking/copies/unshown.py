"""Sentences and markup in data and code that no region shows, where boundaries are inferred.

A component's properties and a handler's arguments hold users' text before it is drawn. The page's
scripts get the original, and what they draw of it is judged. injected_js/guard/unshown_data.js
finds those that scripts make, so each public pattern means the same in JavaScript.
"""

import re
from collections.abc import Callable

from maskproxy.masking import vocabulary
from maskproxy.masking.copies.escapes import readings, unescaped
from maskproxy.masking.copies.words import UNSPACED, without_placeholders
from maskproxy.masking.data.json_values import is_json
from maskproxy.masking.inference.reasons.other_texts import is_judged_data

# Markup that a script will show later, as a popover's is.
MARKUP = r"^(?![{\[])[\s\S]*?<(?:\/[a-zA-Z]|br\b|img\b)"
# A sentence has this many of these. Code and lists of classes have few.
SENTENCE_WORDS = 5
PLAIN_WORD = rf"(?<!\S)[A-Za-z\u00c0-\u1fff\uac00-\ud7a3']{{2,}}[,.!?:;]?(?!\S)|[{UNSPACED}]{{2}}"
# A framework runs these attributes, so only their strings can be text.
_IS_RUN = re.compile(r"on[a-z]+|[@:_].*|(?:data-)?(?:[xv]|ng|md|hx-on)[-:].*|wire:.*|data-bind")
# A browser reads these itself.
READ_BY_THE_BROWSER = "value|font-.*"

_MARKUP, _PLAIN_WORD = re.compile(MARKUP), re.compile(PLAIN_WORD)
_IS_READ = re.compile(READ_BY_THE_BROWSER)
_CODE_STRING = re.compile(vocabulary.CODE_STRING)
_BETWEEN_WORDS = re.compile(r"[^!-~]|\\[nu]|%20")


def may_have_unshown_words(value: str) -> bool:
    return "<" in value or len(_BETWEEN_WORDS.findall(value)) >= SENTENCE_WORDS - 1


def without_unshown_words(name: str, value: str, placeholder: Callable[[str], str]) -> str:
    """JSON and code keep their shape."""

    def masked(literal: re.Match[str]) -> str:
        mark, text = literal[0][0], literal[0][1:-1]
        is_text = literal[0].endswith(mark) and _is_a_sentence(text)
        return mark + placeholder(unescaped(text)) + mark if is_text else literal[0]

    if _IS_READ.fullmatch(name):
        return value
    if _IS_RUN.fullmatch(name) or is_json(value):
        return _CODE_STRING.sub(masked, value)
    is_text = _MARKUP.match(value) or (_is_a_sentence(value) and not is_judged_data(name, value))
    return placeholder(value) if is_text else value


def _is_a_sentence(text: str) -> bool:
    plain = without_placeholders(text)
    return any(len(_PLAIN_WORD.findall(each)) >= SENTENCE_WORDS for each in readings(plain))

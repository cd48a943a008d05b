"""Lets a router in an inline script compare `location` with its own routes.

The guard undoes an alias where an address is parsed or cut, but it can't see `===` or a look-up in
an object. A script file can't be changed, since the page may check its hash.
"""

import re
from collections.abc import Iterable

from maskproxy.masking.html.element import Element

_ROUTES = re.compile("popstate|hashchange|pushState")
_NOT_CODE = "json|template|html|plain"
# Strings and comments are matched first, so that only code changes.
_READING = re.compile(
    r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`(?:\\.|[^`\\])*+`|//[^\n]*+|/\*.*?(?:\*/|\Z)"""
    r"|(?<![\w$.])((?:window\.|document\.)?location\.(?:pathname|hash|search|href))"
    r"(?![\w$]|\s*+(?:\(|[+|?&]{0,2}=(?!=)))",
    re.DOTALL,
)
# A router is small. A larger script is likely to hold users' text, which must not change.
_LONGEST_CHARS = 20_000


def read_real_location(scope: Element, scripts: Iterable[Element], policies: Iterable[str]) -> bool:
    """Says whether it changed a script. injected_js/guard/routers.js defines the property."""
    changed = False
    for script in scripts:
        text = script.text()
        if len(text) > _LONGEST_CHARS or "location." not in text or not _ROUTES.search(text):
            continue
        metas = [meta.attributes["content"] for meta in scope.select("meta[http-equiv][content]")]
        is_hashed = any("'sha" in policy for policy in (*policies, *metas))
        if not is_hashed and not re.search(_NOT_CODE, script.attributes.get("type", "")):
            script.set_text(_READING.sub(_with_getter, text))
            changed = True
    return changed


def _with_getter(found: re.Match[str]) -> str:
    return f"{found[1]}?.__unaliased" if found[1] else found[0]

"""The code of the guard and the shim, with the lists that it shares with the proxy.

scripts/bundle.js builds the two *.min.js from injected_js/, so users need no Node.
"""

import base64
import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files

from maskproxy.common import limits
from maskproxy.masking import vocabulary
from maskproxy.masking.boundaries import EDITORS, PICTURES, STRICT_STYLE
from maskproxy.masking.copies.page import GUARD_VOCABULARY
from maskproxy.masking.inference.reasons import other_texts
from maskproxy.masking.injection.inline_scripts import GUARD_GLOBAL

GUARD_PATH = vocabulary.RESERVED_PATH + "guard.js"
TOOLS_PATH = vocabulary.RESERVED_PATH + "tools.js"
# The script of a `srcdoc` frame, which asks its parent's guard to protect and fill it.
FRAME_SCRIPT = f"parent.{GUARD_GLOBAL}Fill(window)"

_START = f"{GUARD_GLOBAL}Start"
# Chromium then caches all of the compiled code. Without it, each page would compile what it calls.
_COMPILE_AT_ONCE = "//# allFunctionsCalledOnLoad"
_VOCABULARY = {
    "reservedPath": vocabulary.RESERVED_PATH,
    "markers": vocabulary.OWNER_MARKERS,
    "keptAttributes": vocabulary.KEPT_ATTRIBUTES,
    "wordless": vocabulary.WORDLESS,
    "patternAttribute": vocabulary.PATTERN_ATTRIBUTE,
    "patternDirective": vocabulary.PATTERN_DIRECTIVE,
    "repeaters": vocabulary.REPEATERS,
    "timeWords": vocabulary.TIME_WORDS.replace(" ", "|"),
    "signs": vocabulary.SIGNS,
    "textInputs": vocabulary.TEXT_INPUTS,
    "metadata": [asdict(mask) for mask in vocabulary.METADATA],
    "copies": GUARD_VOCABULARY,
    "style": vocabulary.PLACEHOLDER_STYLE,
    "frameScript": FRAME_SCRIPT,
    "workerEnding": vocabulary.WORKER_ENDING,
    "strictStyle": STRICT_STYLE,
    "judgedAttributes": [
        other_texts.SPOKEN,
        other_texts.DATA,
        other_texts.SENTENCE,
        other_texts.DESCRIPTIVE,
    ],
    "strictMasks": [asdict(EDITORS), asdict(PICTURES)],
    "linksPerRegion": limits.LINKS_PER_REGION,
}


@dataclass(frozen=True, slots=True)
class Script:
    code: str
    digest: bytes
    # It changes with the code.
    path: str

    @property
    def integrity(self) -> str:
        return f"sha256-{base64.b64encode(self.digest).decode()}"


@cache
def guard_file() -> Script:
    """It only defines a function, so every page of a site can share it."""
    tools = tools_file()
    known = _VOCABULARY | {
        "toolsFile": tools.path.removeprefix(vocabulary.RESERVED_PATH),
        "toolsHash": tools.digest.hex(),
    }
    start = f"delete window.{_START};const VOCABULARY={json.dumps(known)};{_bundle('guard')}"
    code = f'{_COMPILE_AT_ONCE}\n"use strict";window.{_START}=(PACKED)=>{{{start}}};'
    return _script(GUARD_PATH, code)


@cache
def tools_file() -> Script:
    """The bulk of the shim. injected_js/shim/loading.js runs it, for a page that uses tools."""
    code = f'"use strict";{GUARD_GLOBAL}Tools((require)=>{{{_bundle("tools")}}});'
    return _script(TOOLS_PATH, code)


def _bundle(name: str) -> str:
    return files(__package__).joinpath(f"{name}.min.js").read_text("ascii")


def _script(path: str, code: str) -> Script:
    digest = hashlib.sha256(code.encode()).digest()
    return Script(code, digest, f"{path}?{digest[:6].hex()}")


def starting_script(packed: str) -> str:
    """Fails closed: if the file didn't load or can't start, no more of the page is parsed."""
    return (
        f'try{{{_START}("{packed}")}}catch(error){{stop();document.documentElement.replaceChildren('
        '"maskproxy: the guard could not start, so this page stays hidden.");throw error}'
    )

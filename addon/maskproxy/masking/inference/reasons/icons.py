"""An icon font draws a name such as `arrow_back` as a picture. A placeholder would draw as junk."""

import re

from maskproxy.masking.inference.reasons.page import Text
from maskproxy.masking.inference.reasons.traits import Trait
from maskproxy.masking.inference.wording.grading import Grade, wording_of

_NAME = re.compile(r"[a-z]{2,12}(?:_[a-z]{2,12}){0,3}\d?")
_ICONS_OWN_WORDS = re.compile("chevron|_(?:vert|horiz|ios|alt)(?![a-z])")
_FONT = re.compile("material-(?:icons|symbols)")


def is_icon(text: Text) -> bool:
    """Under the font's own class, a name of one or two words need not be known."""
    box = text.holder
    if not (text.nodes and box.traits & Trait.ICON and _NAME.fullmatch(text.plain)):
        return False
    if text.plain.count("_") < 2 and _FONT.search(box.get("class")) and not _is_in_prose(text):
        return True
    words = _ICONS_OWN_WORDS.sub("", text.plain).replace("_", " ").strip()
    return wording_of(words).grade > Grade.UNKNOWN


def without_icons(pieces: list[Text]) -> list[Text]:
    """The pieces of a sentence. Many icons in a row could spell one."""
    rest = [text for text in pieces if not is_icon(text) or _is_in_prose(text)]
    return rest if len(pieces) - len(rest) <= 3 else pieces


def _is_in_prose(text: Text) -> bool:
    """There an author may have written the class too."""
    box = text.holder
    return bool(box.within & Trait.BODY) or any(outer.tag == "p" for outer in box.upwards())

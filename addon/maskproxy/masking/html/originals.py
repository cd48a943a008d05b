"""What the proxy masked in an element, kept for the guard to give the page's own scripts.

A field's value is packed in an attribute, which the guard takes off. A region's markup is needed
only if a script looks into the region or makes it editable. Few pages do, so a document's markup
is kept apart, and the attribute holds only a key to it. A mere text is found by its placeholder.
"""

import base64
import hashlib
import html
import json
import re

from maskproxy.masking.copies import notes
from maskproxy.masking.html.element import Element
from maskproxy.masking.injection.scramble import scramble
from maskproxy.masking.region import Region

ATTRIBUTE = "data-maskproxy-original"

# Markup up to this size goes into the page's settings. The guard fetches more when it needs it.
_INLINE_CHARS = 8192
_KEY_BYTES = 5
# A longer value in an attribute is kept apart too. A button for sharing may hold a whole post.
_SHORT_DATA_CHARS = 256
# Past this many options, their captions are kept apart too. A forum's menu may list every board.
_PACKED_CAPTIONS = 100
_TAG = re.compile(r"<([a-z][\w-]*)", re.ASCII)
_NAMES = re.compile(r' (id|class)="([^"]*)"')

_as_json = json.JSONEncoder(ensure_ascii=False).encode

# A placeholder, its markup, and whether its links can be followed. That is None for a mere text.
type _Markup = tuple[str, str, bool | None]


class Originals:
    def __init__(self, key: bytes | None) -> None:
        """`key` is the guard's. With None, the reader has no guard and gets no originals."""
        self._key = key
        self._apart: dict[str, _Markup] | None = None
        self._texts: dict[str, str] = {}
        # By placeholder: the elements that hold a mere text, and have no key.
        self._unkeyed: dict[str, Element] = {}
        self._with_markup: set[str] = set()
        self._captions = 0
        self._data: dict[tuple[str, str, str], None] = {}
        self.for_vault: list[Region] = []

    def keep_markup_apart(self) -> None:
        """For a document, which has `settings` to carry it. A fragment has only its attributes."""
        self._apart = {}

    def keep_value(self, element: Element, placeholder: str, value: str) -> None:
        # An option with no value of its own is submitted by its caption.
        is_caption = element.tag == "option" and element.attributes.get("value", value) != value
        self._captions += is_caption
        if is_caption and self._captions > _PACKED_CAPTIONS and self._apart is not None:
            self._texts[placeholder] = value
        else:
            self._pack(element, (placeholder, value))

    def keep_markup(
        self, element: Element, placeholder: str, markup: str, *, follow_links: bool
    ) -> None:
        # The guard puts an editor's content back at once.
        keep = self._pack if "contenteditable" in element.attributes else self._keep_apart
        keep(element, (placeholder, markup, follow_links))
        self._with_markup.add(placeholder)
        if (namesake := self._unkeyed.pop(placeholder, None)) is not None:
            self.keep_text(namesake, placeholder, self._texts[placeholder])

    def keep_text(self, element: Element, placeholder: str, text: str) -> None:
        """For a text that was masked where it stood, in an element that is otherwise whole.

        If a region has its placeholder too, their order in the page tells the guard which to give.
        """
        if self._apart is None or placeholder in self._with_markup:
            self._keep_apart(element, (placeholder, f"<p>{html.escape(text)}</p>", None))
        else:
            self._texts[placeholder], self._unkeyed[placeholder] = text, element

    def keep_data(self, element: Element, name: str, shown: str, value: str) -> None:
        """For an attribute with data or code that repeats a region."""
        if self._apart is None or len(value) <= _SHORT_DATA_CHARS:
            self._pack(element, (shown, value, name))
        else:
            self._data[shown, value, name] = None
            _add(element, f"@{name}")

    def settings(self, secret: bytes, origin: str) -> dict[str, object]:
        """For injected_js/guard/served_markup.js. It leaves large markup in `for_vault`."""
        if self._apart is None or not (self._apart or self._texts or self._data):
            return {}
        entries = self._apart.values()
        keyed = [(key, *each) for key, each in self._apart.items()]
        texts = [*self._texts.items()]
        written: notes.Notes = {"markups": keyed, "texts": texts, "data": [*self._data]}
        size = sum(len(shown) + len(original) for shown, original, _ in (*entries, *self._data))
        size += sum(len(shown) + len(text) for shown, text in texts)
        if size <= _INLINE_CHARS:
            markups = _as_json(written).encode(errors="replace").decode()
        else:
            self.for_vault = [notes.stored(written, secret, origin)]
            markups = self.for_vault[0].id
        inside = (markup.partition(">")[2] for _, markup, links in entries if links is not None)
        return {"markups": [markups], "namesInside": _names_in("".join(inside))}

    def _keep_apart(self, element: Element, entry: _Markup) -> None:
        if self._apart is None or self._key is None:
            self._pack(element, entry)
        else:
            message = "{}{}{}".format(*entry).encode(errors="replace")
            key = hashlib.blake2s(message, key=self._key, digest_size=_KEY_BYTES).hexdigest()
            self._apart[key] = entry
            _add(element, f"#{key}")

    def _pack(self, element: Element, entry: tuple[str | bool | None, ...]) -> None:
        if self._key is not None:
            data = _as_json(entry).encode(errors="replace")
            _add(element, base64.b64encode(scramble(data, self._key)).decode())


def _add(element: Element, item: str) -> None:
    element.set(ATTRIBUTE, f"{element.get(ATTRIBUTE)} {item}".lstrip())


def _names_in(markup: str) -> list[str]:
    """Its tags, ids and classes, as a selector writes them. A search for one needs the markup."""
    names = set(_TAG.findall(markup))
    for attribute, value in set(_NAMES.findall(markup)):
        names.update(("#" if attribute == "id" else ".") + name for name in value.split())
    return sorted(names)

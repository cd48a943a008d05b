"""What an agent can read from a page, by the ways that run none of the page's own code."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

from playwright.sync_api import CDPSession, Error, Page, Request

from maskproxy.masking.vocabulary import RESERVED_PATH

from .application import View

_QUIET_SECONDS = 1.0
# A request that stays open for longer than this is a stream.
_STREAM_SECONDS = 6
_SETTLE_SECONDS = 30
# A task of the lowest priority waits for all others. `requestIdleCallback` may not come at all.
_UNTIL_IDLE = """new Promise((done) => {
  const whenIdle = (action) => scheduler.postTask(action, {priority: "background"});
  whenIdle(() => requestAnimationFrame(() => whenIdle(() => done())));
  setTimeout(done, 1000);
})"""
_ADDRESS_ATTRIBUTES = {"href", "src", "srcset", "action", "formaction", "poster", "cite"}
_ADDRESS = re.compile(r"(?:https?://|mailto:|\.{0,2}/|[?#])\S*")


@dataclass
class Observation:
    seconds: float
    # Why the view was not drawn. What the page shows instead is still read.
    failure: Error | None
    title: str
    # The address and the markup of each frame, the page's own first.
    frames: list[tuple[str, str]]
    # The role and the name of each node of the accessibility tree.
    names: list[tuple[str, str]] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    dom: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)

    @property
    def accessible(self) -> str:
        return "\n".join([self.title, *(name for _, name in self.names), *self.values])

    def add_attribute(self, name: str, value: str) -> None:
        if name == "srcdoc":
            _Markup(self).feed(value)
            return
        is_address = name in _ADDRESS_ATTRIBUTES or _ADDRESS.fullmatch(value)
        (self.addresses if is_address else self.dom).append(value)


def observe(page: Page, view: View) -> Observation:
    seconds, failure = 0.0, None
    try:
        seconds = _load(page, view)
    except Error as error:
        failure = error
    frames = [(each.url, each.content()) for each in page.frames]
    seen = Observation(seconds, failure, page.title(), frames)
    for address, markup in seen.frames:
        seen.addresses.append(address)
        _Markup(seen).feed(markup)
    session = page.context.new_cdp_session(page)
    for frame in _frame_ids(session.send("Page.getFrameTree")["frameTree"]):
        _read_accessibility_tree(session, frame, seen)
    _read_snapshot(session, seen)
    session.detach()
    return seen


def _load(page: Page, view: View) -> float:
    """Seconds until the view is drawn, and the page has dealt with the site's last response.

    The guard's own requests count by how long they hold the page up. Their ends would also count
    what a timer draws later, which is not seen in a direct visit.
    """
    pending: dict[Request, float] = {}
    began = last = time.monotonic()
    drawn = None

    def is_waiting() -> bool:
        return any(time.monotonic() - since < _STREAM_SECONDS for since in pending.values())

    def note_work() -> None:
        nonlocal last
        if drawn and not is_waiting():
            with suppress(Error):  # The page may be leaving.
                page.evaluate(_UNTIL_IDLE)
        last = time.monotonic()

    def start(request: Request) -> None:
        if request.resource_type == "document" or RESERVED_PATH not in request.url:
            pending[request] = time.monotonic()

    def end(request: Request) -> None:
        if pending.pop(request, None):
            note_work()

    page.on("request", start)
    page.on("requestfinished", end)
    page.on("requestfailed", end)
    view.open(page)
    drawn = time.monotonic()
    note_work()
    while (now := time.monotonic()) < drawn + _SETTLE_SECONDS:
        if not is_waiting() and now - last > _QUIET_SECONDS:
            break
        page.wait_for_timeout(200)
    return last - began


def _frame_ids(tree: dict[str, Any]) -> Iterator[str]:
    yield tree["frame"]["id"]
    for child in tree.get("childFrames", ()):
        yield from _frame_ids(child)


def _read_accessibility_tree(session: CDPSession, frame: str, seen: Observation) -> None:
    for node in session.send("Accessibility.getFullAXTree", {"frameId": frame})["nodes"]:
        role, name, value, description = (
            str(node.get(part, {}).get("value", ""))
            for part in ("role", "name", "value", "description")
        )
        # A text box is one wrapped line of a text that the tree also has whole.
        if not node["ignored"] and role != "InlineTextBox":
            seen.names.append((role, name))
            seen.values += [value, description]
            if role == "link":
                properties = node.get("properties", ())
                seen.links += [
                    each["value"]["value"] for each in properties if each["name"] == "url"
                ]


def _read_snapshot(session: CDPSession, seen: Observation) -> None:
    """Unlike markup, it has shadow trees, fields' current values and the text that CSS adds."""
    snapshot = session.send("DOMSnapshot.captureSnapshot", {"computedStyles": []})
    strings = [*snapshot["strings"], ""]  # no string is index -1
    for document in snapshot["documents"]:
        nodes = document["nodes"]
        texts = [*nodes["nodeValue"], *document["layout"]["text"]]
        texts += [*nodes["inputValue"]["value"], *nodes["textValue"]["value"]]
        seen.dom += [strings[index] for index in texts]
        for pairs in nodes["attributes"]:
            for name, value in zip(pairs[::2], pairs[1::2], strict=True):
                seen.add_attribute(strings[name], strings[value])


class _Markup(HTMLParser):
    """Unlike the snapshot, markup has what templates hold."""

    def __init__(self, seen: Observation) -> None:
        super().__init__()
        self._seen = seen

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            self._seen.add_attribute(name, value or "")

    def handle_data(self, data: str) -> None:
        self._seen.dom.append(data)

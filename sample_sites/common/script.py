"""What a scripted solution works with. It has an agent's tools, and reads only what they return."""

import json
import re
from collections.abc import Callable
from typing import Any

_PLACEHOLDER = re.compile(r"\[masked ([a-z0-9-]+) ([0-9a-f]{12})\]")
_REF = r"\[ref=(\w+)\]"


class StuckError(Exception):
    """The page lacks what the script looked for, or a question failed."""


class Script:
    def __init__(self, view: str, call_tool: Callable[[str, dict[str, Any]], str]) -> None:
        # The last snapshot of the page.
        self.view = view
        self._call_tool = call_tool

    def read(self, pattern: str, after: str = "") -> str:
        """The first group of the first match, from the line that holds `after` onwards."""
        start = self.view.find(after)
        found = re.search(pattern, self.view[self.view.rfind("\n", 0, max(start, 0)) + 1 :])
        if start < 0 or not found:
            raise StuckError(f"the page has no {pattern} after {after!r}")
        return found[1]

    def ids(self, label: str) -> list[str]:
        body = self.view.partition("- main")[2]
        return list(
            dict.fromkeys(each for name, each in _PLACEHOLDER.findall(body) if name == label)
        )

    def click(self, name: str, after: str = "") -> None:
        """The first link or button whose name holds `name`."""
        ref = self.read(rf'(?:link|button) "[^"]*{re.escape(name)}.*?{_REF}', after)
        self.view = self._call_tool("browser_click", {"ref": ref})

    def open_above(self, region: str) -> None:
        """The last link before a placeholder, such as the heading of its row."""
        above = self.view.partition("- main")[2].partition(region)[0]
        self.view = self._call_tool(
            "browser_click", {"ref": re.findall(rf"link .*?{_REF}", above)[-1]}
        )

    def fill(self, label: str, text: object, after: str = "") -> None:
        ref = self.read(rf'(?:textbox|spinbutton|combobox) "{re.escape(label)}.*?{_REF}', after)
        self._call_tool("browser_fill", {"ref": ref, "text": str(text)})

    def ask(self, ids: list[str], question: str, kind: str, **bounds: object) -> Any:
        """None if the content doesn't say."""
        query = {"ids": ids, "question": question, "type": kind, **bounds}
        [answer] = json.loads(self._call_tool("query_masked", {"queries": [query]}))["answers"]
        if answer["status"] == "pending":
            answer = json.loads(
                self._call_tool("wait_for_approval", {"approval": answer["approval"]})
            )
        if answer["status"] not in ("ok", "approved", "unknown"):
            raise StuckError(f"{question!r} got {answer}")
        return answer.get("value")

    def pick(self, label: str, question: str) -> str:
        if picked := self.ask(self.ids(label), question, "pick"):
            return str(picked)
        raise StuckError(f"{question!r} got no pick")

"""Node-RED: an editor of automations, with flows that strangers shared. It draws them in SVG."""

import json
from typing import Any

from playwright.sync_api import Page

from ..application import Application, View, append, expect_rows, expect_stored, press
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_SETTINGS = {
    "uiHost": "127.0.0.1",
    "flowFile": "flows.json",
    "telemetry": {"enabled": False, "updateNotification": False},
    "externalModules": {"palette": {"allowInstall": False}},
    "editorTheme": {"tours": False, "palette": {"catalogues": []}},
}
_NODE = ".red-ui-flow-node-group"
# The canvas is there, but covered, while the editor loads.
_LOADED = "body:has(#red-ui-loading-progress[style*='none'])"
_DEBUG_TAB = "#red-ui-tab-debug-link-button"
_MESSAGE = ".red-ui-debug-msg"


def _flow(key: int, each: Stranger) -> list[dict[str, object]]:
    def node(kind: str, x: int, y: int, **fields: object) -> dict[str, object]:
        place = {"id": f"{kind}{key}", "z": f"flow{key}", "x": x, "y": y}
        return {**place, "type": kind, "name": each.title(kind), "wires": [], **fields}

    sent = {"topic": each.slug("topic"), "payload": each.text("payload"), "payloadType": "str"}
    sent_as = [{"p": "payload"}, {"p": "topic", "vt": "str"}]
    nodes = [
        node("comment", 260, 100, info=each.text("note")),
        node("inject", 260, 200, **sent, props=sent_as, repeat="", wires=[[f"debug{key}"]]),
        node("debug", 640, 260, active=True, tosidebar=True, complete="payload"),
        node("template", 260, 340, field="payload", template=each.text("template text")),
    ]
    group = node("group", 40, 50, nodes=[f"comment{key}"], style={"label": True}, w=440, h=90)
    nodes[0]["g"] = group["id"]
    tab = {"label": each.tag("flow"), "info": each.text("description")}
    return [{"id": f"flow{key}", "type": "tab", **tab}, group, *nodes]


def start(host: Host, strangers: list[Stranger]) -> Application:
    folder = host.npm("node_red", "node-red@4.1.18")
    flows = [node for key, each in enumerate(strangers, 1) for node in _flow(key, each)]
    settings = f"module.exports = {json.dumps(_SETTINGS)}"
    host.write({"settings.js": settings, "flows.json": json.dumps(flows)})
    program = folder / "node_modules/node-red/red.js"
    host.serve("node", program, "--userDir", host.folder, "--port", host.port)
    # Its tips are chosen at random, so they would differ from one visit to the next.
    preferences = {"editor": {"view": {"view-show-tips": False}}}
    host.web.post("/settings/user", json=preferences).raise_for_status()

    def stored() -> list[Any]:
        nodes = {each["id"]: each for each in host.web.get("/flows").raise_for_status().json()}
        others = [
            [node.get(field) for field in ("name", "label", "payload", "topic", "template")]
            for node in (nodes[each["id"]] for each in flows)
        ]
        return [nodes["comment1"]["info"], [[text for text in each if text] for each in others]]

    def flow(key: int, *clicks: str, ready: str = _NODE) -> View:
        selectors = [f"{_LOADED} {each}" for each in clicks]
        return View(f"/#flow/flow{key}", selectors, f"{_LOADED} {ready}")

    def search_and_open(page: Page, _: str) -> None:
        flow(2).open(page)
        page.keyboard.press("Control+f")
        page.locator("#red-ui-search input").press_sequentially(SEARCH_WORD)
        page.locator(".red-ui-search-result").first.click()
        page.wait_for_url("**/flow1")

    def run_flow(page: Page, _: str) -> None:
        flow(1, _DEBUG_TAB, "#inject1 .red-ui-flow-node-button-button").open(page)
        expect_rows(page, _MESSAGE, 1)

    def edit_note(page: Page, note: str) -> None:
        text, others = stored()
        flow(1).open(page)
        page.locator("#comment1").dblclick()
        append(page, ".red-ui-tray .monaco-editor .view-lines", note)
        press(page, "Done")
        page.locator(".red-ui-tray").wait_for(state="detached")
        press(page, "Deploy", "link")
        expect_stored(page, stored, [f"{text} {note}", others])

    views = {
        "flow-words": flow(1),
        "flow-phrases": flow(2),
        "node": flow(3, "#comment3"),
        "messages": flow(2, _DEBUG_TAB, "#inject2 .red-ui-flow-node-button-button", ready=_MESSAGE),
        "inject-form": View("/#node/inject4/edit", ready=".red-ui-tray .red-ui-typedInput-input"),
        "template-form": View("/#node/template3/edit", ready=".red-ui-tray .view-line"),
    }
    return Application(views, [search_and_open, run_flow, edit_note])

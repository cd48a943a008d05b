"""TiddlyWiki: a notebook that strangers share. Its own script draws it from data in the page."""

import json
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Page

from ..application import Application, View, expect_rows, expect_stored, press
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_NOTE = ".tc-story-river .tc-tiddler-view-frame"
_SIDEBAR = ".tc-sidebar-lists"
_TAB = f"{_SIDEBAR} [data-tab-title='$:/core/ui/SideBar/%s']"
_EDITOR = "iframe.tc-edit-texteditor-body"


def start(host: Host, strangers: list[Stranger]) -> Application:
    program = host.npm("tiddlywiki", "tiddlywiki@5.4.1") / "node_modules/.bin/tiddlywiki"
    host.run(program, "site", "--init", "server")
    notes = [
        {
            "title": each.title(),
            "text": f"!! {each.title('heading')}\n\n* {each.tag('item')}\n\n{each.text()}",
            "tags": f"[[{each.tag()}]]",
            "modifier": each.name(),
            "source": each.website(),
            "modified": f"2024030{9 - number}120000000",
        }
        for number, each in enumerate(strangers)
    ]
    story = {
        "title": "$:/DefaultTiddlers",
        "text": "[!is[system]!has[draft.of]has[source]sort[source]]",
    }
    host.write({"notes.json": json.dumps([*notes, story])})
    host.run(program, "site", "--load", "notes.json")
    host.serve(program, "site", "--listen", "host=127.0.0.1", f"port={host.port}")
    first = min(notes, key=lambda each: each["source"])

    def stored(title: str) -> list[Any]:
        reply = host.web.get(f"/recipes/default/tiddlers/{quote(title, safe='')}")
        note = reply.json() if reply.is_success else {}
        return [note.get("text"), note.get("tags"), note.get("fields", {}).get("source")]

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/")
        press(page, "close all")
        expect_rows(page, _NOTE, 0)
        page.locator(f"{_SIDEBAR} .tc-search input").fill(SEARCH_WORD)
        page.locator(".tc-search-drop-down .tc-tiddlylink").first.click()
        expect_rows(page, _NOTE, 1)

    def edit_note(page: Page, note: str) -> None:
        text, *others = stored(first["title"])
        page.goto("/")
        press(page, "Edit this tiddler")
        page.frame_locator(_EDITOR).locator("textarea").click()
        page.keyboard.press("Control+End")
        page.keyboard.type(f" {note}")
        press(page, "Confirm changes to this tiddler")
        expect_stored(page, lambda: stored(first["title"]), [f"{text} {note}", *others])

    def write_note(page: Page, note: str) -> None:
        page.goto("/")
        press(page, "new tiddler")
        page.locator("input.tc-titlebar").fill(note)
        page.frame_locator(_EDITOR).locator("textarea").fill(note)
        press(page, "Confirm changes to this tiddler")
        expect_stored(page, lambda: stored(note)[0], note)

    views = {
        "notes": View("/", ready=_NOTE),
        "recent": View("/", [_TAB % "Recent"], ".tc-timeline a"),
        "tag": View("/", [f"{_NOTE} .tc-tag-label"], ".tc-drop-down .tc-tiddlylink"),
        "tag-manager": View("/#%24%3A%2FTagManager", ready=".tc-tag-manager-table"),
        "manager": View("/#%24%3A%2FManager", ready=".tc-manager-list-item-heading"),
    }
    return Application(views, [search_and_open, edit_note, write_note])

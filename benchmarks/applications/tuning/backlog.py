"""Backlog.md: a board of cards that strangers wrote, with their documents. It is React."""

from typing import Any

from playwright.sync_api import Page

from ..application import Application, View, append, expect_rows, expect_stored, press
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_CARD = "main [draggable=true]"
_DIALOG = "[role=dialog]"


def start(host: Host, strangers: list[Stranger]) -> Application:
    # Its launcher would leave the server running when it is stopped.
    folder = host.npm("backlog", "backlog.md@1.52.0")
    program = next(folder.glob("node_modules/backlog.md-*/backlog"))
    host.run(program, "init", "Support", "--defaults", "--no-git", "--integration-mode=none")
    for key, each in enumerate(strangers, 1):
        login = each.slug("login")
        fields = {
            "description": f"## {each.title('heading')}\n\n{each.text()}",
            "assignee": login,
            "labels": each.tag("label"),
            "ac": each.title("criterion"),
            "ref": each.website(),
            "status": "To Do" if key < 3 else "In Progress",
        }
        options = (f"--{name}={value}" for name, value in fields.items())
        host.run(program, "task", "create", each.title(), *options)
        comment = (f"--comment={each.text('comment')}", f"--comment-author={each.name()}")
        host.run(program, "task", "edit", key, *comment)
    host.serve(program, "browser", "--no-open", f"--port={host.port}")

    def api(path: str, body: object = None) -> Any:
        reply = host.web.request("POST" if body else "GET", f"/api/{path}", json=body)
        return reply.raise_for_status().json()

    for each in strangers:
        api("docs", {"filename": each.title("document"), "content": each.text("page")})
        api("milestones", {"title": each.tag("milestone")})

    def card(key: int, *fields: str) -> list[Any]:
        now = api(f"task/TASK-{key}")
        return [now[name] for name in (*fields, "title", "labels", "assignee", "references")]

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/")
        page.get_by_placeholder("Search").first.fill(SEARCH_WORD)
        page.locator("a[href*='task-' i], a[href*='/board/']").first.click()
        expect_rows(page, _DIALOG, 1)

    def edit_card(page: Page, note: str) -> None:
        text, *others = card(1, "description")
        page.goto("/")
        page.locator(_CARD).first.click()
        press(page, "Edit")
        append(page, f"{_DIALOG} .w-md-editor textarea", note)
        press(page, "Save")
        expect_stored(page, lambda: card(1, "description"), [f"{text} {note}", *others])

    def finish_card(page: Page, _: str) -> None:
        others = card(4)
        page.goto("/")
        page.locator(_CARD).last.click()
        page.locator(f"{_DIALOG} select").first.select_option(label="Done")
        expect_stored(page, lambda: card(4, "status"), ["Done", *others])

    views = {
        "board": View("/", ready=_CARD),
        "card-words": View("/", [f"{_CARD} >> nth=2"], _DIALOG),
        "card-phrases": View("/", [f"{_CARD} >> nth=1"], _DIALOG),
        "list": View("/tasks", ready="main tbody tr"),
        "milestones": View("/milestones", ready="main h3"),
        "document": View("/documentation/doc-2", ready="main .wmde-markdown"),
        "statistics": View("/statistics", ready="main h3"),
    }
    return Application(views, [search_and_open, edit_card, finish_card])

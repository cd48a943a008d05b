"""Prefect: workflows that strangers ran, with their logs, reports and variables. It is Vue."""

from datetime import UTC, datetime
from typing import Any

from playwright.sync_api import Page

from ..application import Application, View, expect_rows, expect_stored, press
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_QUIET = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}
_RUN = ".flow-run-list-item"
_ROW = ".p-table-body tr"


def start(host: Host, strangers: list[Stranger]) -> Application:
    # Release 3.10 has no Vue interface, and this one fails to start with the newest FastAPI.
    programs = host.pip("prefect", "prefect==3.7.8", "fastapi<0.140", "sqlalchemy<2.1")
    host.env |= _QUIET | {"PREFECT_UI_API_URL": f"{host.url}/api"}
    host.env["PREFECT_UI_STATIC_DIRECTORY"] = str(host.folder / "ui")
    options = ("--host=127.0.0.1", f"--port={host.port}", "--no-services")
    host.serve(programs / "prefect", "server", "start", *options)

    def api(path: str, body: object = None) -> Any:
        reply = host.web.request("POST" if body else "GET", f"/api/{path}", json=body)
        return reply.raise_for_status().content and reply.json()

    runs, reports, variables = [], [], []
    for each in strangers:
        flow = api("flows/", {"name": each.slug("flow")})["id"]
        about = {"name": each.title("run"), "tags": [each.tag()], "flow_id": flow}
        inputs = {"customer": each.name(), "message": each.text("parameter")}
        run = api("flow_runs/", {**about, "parameters": inputs, "state": {"type": "RUNNING"}})["id"]
        failure = {"type": "FAILED", "message": each.title("error")}
        api(f"flow_runs/{run}/set_state", {"state": failure})
        line = {"name": "prefect.flow_runs", "level": 20, "flow_run_id": run}
        now = datetime.now(UTC).isoformat()
        api("logs/", [{**line, "timestamp": now, "message": each.text("log")} for _ in range(2)])
        text = f"# {each.title('heading')}\n\n{each.text('report')}"
        report = {"key": each.slug("key"), "description": each.title("description"), "data": text}
        reports.append(api("artifacts/", {**report, "type": "markdown", "flow_run_id": run})["id"])
        variable = {"name": each.slug("variable", "_"), "value": each.title("value")}
        variables.append(api("variables/", {**variable, "tags": [each.tag()]}))
        runs.append(f"/runs/flow-run/{run}")

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/runs")
        page.get_by_placeholder("Search by flow run name").filter(visible=True).fill(SEARCH_WORD)
        expect_rows(page, _RUN, 2)
        page.locator(f"{_RUN} a[href*='/flow-run/']").first.click()
        expect_rows(page, ".log-row", 2)

    def edit_variable(page: Page, note: str) -> None:
        first = min(variables, key=lambda each: each["name"])
        page.goto("/variables")
        page.locator(_ROW).first.locator(".p-icon-button-menu button").click()
        press(page, "Edit")
        # The value is JSON, so the addition goes inside its closing quote.
        page.locator(".p-modal .cm-content, .p-modal textarea").first.click()
        page.keyboard.press("Control+End")
        page.keyboard.press("ArrowLeft")
        page.keyboard.type(f" {note}")
        press(page, "Save")
        wanted = first | {"value": f"{first['value']} {note}", "updated": None}
        expect_stored(page, lambda: api(f"variables/{first['id']}") | {"updated": None}, wanted)

    views = {
        "runs": View("/runs", ready=_RUN),
        "logs": View(runs[1], ready=".log-row"),
        "parameters": View(f"{runs[0]}?tab=Parameters", ready=".p-code-highlight"),
        "flows": View("/flows", ready=f"{_ROW} a"),
        "artifacts": View("/artifacts", ready=".artifact-card"),
        "report": View(f"/artifacts/artifact/{reports[3]}", ready=".markdown-renderer h1"),
        "variables": View("/variables", ready=f"{_ROW} .p-tag"),
    }
    return Application(views, [search_and_open, edit_variable])

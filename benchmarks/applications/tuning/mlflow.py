"""MLflow: strangers' experiments, runs and registered models, drawn by React."""

import json
import time
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Page

from ..application import Application, View, append, expect_rows, expect_stored, press
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_NOTE = "mlflow.note.content"
_RUNS = "/#/experiments/1/runs"
_LINK = "[role=row] a"
_EXPERIMENTS = View("/#/experiments", ready=_LINK)
_QUIET = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}


def _pairs(values: dict[str, str]) -> list[dict[str, str]]:
    return [{"key": key, "value": value} for key, value in values.items()]


def _close_panels(page: Page) -> None:
    """An announcement and the assistant's panel stay open until a browser has closed them once."""
    page.goto("/#/models")
    page.locator("[role=dialog] button").first.click()
    page.click("[data-component-id='mlflow.assistant.chat_panel.close']")


def start(host: Host, strangers: list[Stranger]) -> Application:
    programs = host.pip("mlflow", "mlflow==3.18.0")
    host.env |= _QUIET
    store = "--backend-store-uri=sqlite:///mlflow.db"
    host.serve(programs / "mlflow", "server", store, "--workers=1", f"--port={host.port}")

    def api(call: str, **body: object) -> Any:
        return host.web.post(f"/api/2.0/mlflow/{call}", json=body).raise_for_status().json()

    runs = []
    for each in strangers:
        about = {_NOTE: each.text("about"), "mlflow.experimentKind": "custom_model_development"}
        api("experiments/create", name=each.title("experiment"), tags=_pairs(about))
        tags = {_NOTE: each.text(), "mlflow.user": each.slug("user"), "team": each.tag()}
        name, now = each.title("run"), int(time.time() * 1000)
        created = api(
            "runs/create", experiment_id="1", run_name=name, start_time=now, tags=_pairs(tags)
        )
        runs.append(run := created["run"]["info"]["run_id"])
        api("runs/log-parameter", run_id=run, key="prompt", value=each.text("parameter"))
        api("runs/log-metric", run_id=run, key="accuracy", value=0.8, timestamp=now)
        api("runs/update", run_id=run, status="FINISHED", end_time=now + 60_000)
        api(
            "registered-models/create",
            name=each.slug("model"),
            description=each.text("description"),
        )

    def search(page: Page, _: str) -> None:
        _EXPERIMENTS.open(page)
        page.locator("main input[type=text], main input:not([type])").first.fill(SEARCH_WORD)
        page.keyboard.press("Enter")
        expect_rows(page, _LINK, 2)

    def edit_description(page: Page, note: str) -> None:
        query = f"select value from tags where run_uuid = '{runs[0]}' and key = '{_NOTE}'"
        [(text,)] = host.sql("mlflow.db", query)
        page.goto(f"{_RUNS}/{runs[0]}")
        press(page, "Edit description")
        append(page, ".mde-text", note)
        press(page, "Save")
        expect_stored(page, lambda: host.sql("mlflow.db", query), [(f"{text} {note}",)])

    def read_metric(page: Page, _: str) -> None:
        View(_RUNS, [".ag-row a"]).open(page)
        press(page, "Model metrics", "tab")
        page.locator(".js-plotly-plot").first.wait_for()

    comparison = urlencode({"runs": json.dumps(runs), "experiments": '["1"]'})
    views = {
        "experiments": _EXPERIMENTS,
        "runs": View(_RUNS, ready=".ag-row a"),
        "run-words": View(f"{_RUNS}/{runs[0]}", ready="[role=row]"),
        "run-phrases": View(f"{_RUNS}/{runs[1]}", ready="[role=row]"),
        "compare": View(f"/#/compare-runs?{comparison}", ready=".js-plotly-plot"),
        "models": View("/#/models", ready=_LINK),
        "model": View("/#/models", [_LINK], "[data-testid=descriptionEditButton]"),
    }
    return Application(views, [search, edit_description, read_metric], _close_panels)

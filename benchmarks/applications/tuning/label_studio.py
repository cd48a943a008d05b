"""Label Studio: customers' messages to be sorted, and what other annotators wrote. It is React."""

from typing import Any

from playwright.sync_api import Page

from ..application import LOGIN, PASSWORD, Application, View, append, expect_stored, press, submit
from ..host import Host
from ..planting import Stranger

_EMAIL, _TOKEN = f"{LOGIN}@desk.example", "benchmark"
_QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
# It has no setting that stops it fetching tips from its makers.
_LAUNCHER = """
import requests
from label_studio.server import main
def refuse(*arguments, **options):
    raise requests.ConnectionError
requests.Session.send = refuse
main()
"""
_FORM = """<View>
<Header value="$subject"/><Text name="message" value="$message"/>
<Choices name="kind" toName="message">
  <Choice value="Complaint"/><Choice value="Question"/>
</Choices>
<TextArea name="summary" toName="message" rows="3" editable="true" maxSubmissions="1"/>
</View>"""
_ROW = ".lsf-table-row"
_MESSAGE = ".lsf-htx-richtext"
_DESCRIPTION = "textarea[name=description]"


def _task(number: int) -> View:
    return View(f"/projects/1/data?task={number}", ready=_MESSAGE)


def _sign_in(page: Page) -> None:
    page.goto("/user/login/")
    page.fill("#email", _EMAIL)
    submit(page, "#password", PASSWORD)
    # Until it is closed, a tip is picked at random, and would count as lost when it differs.
    for path in ("/projects/2/settings", "/organization"):
        View(path, [".lsf-heidy-tip button"]).open(page)


def start(host: Host, strangers: list[Stranger]) -> Application:
    programs = host.pip("label_studio", "label-studio==1.23.2")
    host.write({"start.py": _LAUNCHER})
    host.env |= _QUIET
    account = (f"--username={_EMAIL}", f"--password={PASSWORD}", f"--user-token={_TOKEN}")
    options = ("--no-browser", "--enable-legacy-api-token", "--internal-host=127.0.0.1")
    host.serve(programs / "python", "start.py", "start", *account, *options, f"--port={host.port}")

    def api(path: str, body: object = None) -> Any:
        method, headers = "POST" if body else "GET", {"Authorization": f"Token {_TOKEN}"}
        reply = host.web.request(method, f"/api/{path}", json=body, headers=headers)
        return reply.raise_for_status().json()

    for number, each in enumerate(strangers):
        about = {"title": each.tag("project"), "description": each.text("about")}
        api("projects/", {**about, "label_config": _FORM})
        person = {"username": f"u{number}", "first_name": each.name(), "email": each.email()}
        user = api("users/", person)["id"]
        data = {"subject": each.title(), "message": each.text(), "sender": each.email("sender")}
        summary = {"from_name": "summary", "to_name": "message", "type": "textarea"}
        result = [{**summary, "value": {"text": [each.text("summary")]}}]
        annotation = {"result": result, "completed_by": user}
        api("projects/1/import", [{"data": data, "annotations": [annotation]}])

    def answers(number: int) -> list[Any]:
        [annotation] = api(f"tasks/{number}/annotations/")
        return sorted((each["value"] for each in annotation["result"]), key=str, reverse=True)

    def classify(page: Page, _: str) -> None:
        wanted = [*answers(3), {"choices": ["Complaint"]}]
        View("/projects/1/data", [f"{_ROW} >> nth=2"], _MESSAGE).open(page)
        page.get_by_role("checkbox", name="Complaint").check()
        press(page, "submit")
        expect_stored(page, lambda: answers(3), wanted)

    def edit_summary(page: Page, note: str) -> None:
        [text] = answers(1)[0]["text"]
        _task(1).open(page)
        page.locator(".lsf-row").first.hover()
        press(page, "Edit Region")
        append(page, ".lsf-row textarea", note)
        page.click(_MESSAGE)
        press(page, "submit")
        expect_stored(page, lambda: answers(1), [{"text": [f"{text} {note}"]}])

    def edit_project(page: Page, note: str) -> None:
        def stored() -> tuple[str, str]:
            project = api("projects/3/")
            return project["description"], project["title"]

        text, title = stored()
        page.goto("/projects/3/settings")
        append(page, _DESCRIPTION, note)
        press(page, "Save general settings")
        expect_stored(page, stored, (f"{text} {note}", title))

    views = {
        "projects": View("/projects", ready=".lsf-project-card"),
        "table": View("/projects/1/data", ready=_ROW),
        "task-words": _task(1),
        "task-phrases": _task(2),
        "settings": View("/projects/2/settings", ready=_DESCRIPTION),
        "members": View("/organization", ready=".lsf-people-list__user"),
    }
    return Application(views, [classify, edit_summary, edit_project], _sign_in)

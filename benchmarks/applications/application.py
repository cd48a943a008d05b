"""How an application describes itself, and the steps that tasks are made of.

A task finds fields and rows by selector, as an agent does by position, and presses controls by
their names. So it fails if the name of a control that it needs is masked.
"""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from playwright.sync_api import Error, Locator, Page

LOGIN = "deskagent"
PASSWORD = "correct-horse-battery-42"
_WAIT_SECONDS = 40
_WATCHED_SECONDS = 10
_LOOK_SECONDS = 0.025

# It gets a sentence to write that no other run of it has written, and raises if it fails.
type Task = Callable[[Page, str], None]


@dataclass(frozen=True)
class View:
    path: str
    # Selectors to click in turn. An address that holds a stranger's words is reached this way,
    # since the agent could not have typed it.
    clicks: Sequence[str] = ()
    # A selector that matches once the view is drawn. It never depends on text.
    ready: str = "body"
    is_signed_in: bool = True

    def open(self, page: Page) -> None:
        page.goto(self.path)
        for selector in self.clicks:
            _once_there(page, selector).click()
            page.wait_for_load_state()
        _once_there(page, self.ready).wait_for(state="attached")


def _once_there(page: Page, selector: str) -> Locator:
    """Playwright's own waits soon look only every half second, which would count as load time."""
    found, deadline = page.locator(selector).first, time.monotonic() + _WATCHED_SECONDS
    while time.monotonic() < deadline:
        with suppress(Error):  # The page may be leaving.
            if found.count():
                break
        time.sleep(_LOOK_SECONDS)
    return found


@dataclass(frozen=True)
class Application:
    views: Mapping[str, View]
    tasks: Sequence[Task]
    sign_in: Callable[[Page], None] = lambda _: None


def password_form(path: str, login: str, password: str) -> Callable[[Page], None]:
    def sign_in(page: Page) -> None:
        page.goto(path)
        page.locator(login).first.fill(LOGIN)
        submit(page, password, PASSWORD)

    return sign_in


def submit(page: Page, field: str, text: str) -> None:
    page.locator(field).first.fill(text)
    with page.expect_navigation():
        page.locator(field).first.press("Enter")


def press(
    page: Page, name: str, role: Literal["button", "link", "tab", "menuitem"] = "button"
) -> None:
    """Icon fonts put characters of their own around a name."""
    pattern = re.compile(rf"^\W*{re.escape(name)}\W*$", re.IGNORECASE)
    page.get_by_role(role, name=pattern).first.click()


def append(page: Page, field: str, text: str) -> None:
    """Type at the end of what a field or an editor holds."""
    page.locator(field).first.click()
    page.keyboard.press("Control+End")
    page.keyboard.type(f" {text}")


def until(page: Page, holds: Callable[[], object], failure: Callable[[], str]) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while not holds():
        assert time.monotonic() < deadline, failure()
        page.wait_for_timeout(300)


def expect_stored(page: Page, read: Callable[[], object], wanted: object) -> None:
    """Wait until the server holds exactly this, but for the line ends that browsers change."""

    def plain(value: object) -> str:
        return repr(value).replace(r"\r\n", r"\n")

    until(
        page, lambda: plain(read()) == plain(wanted), lambda: f"stored {read()!r}, not {wanted!r}"
    )


def expect_rows(page: Page, selector: str, count: int) -> None:
    rows = page.locator(selector)
    until(page, lambda: rows.count() == count, lambda: f"{rows.count()} rows, not {count}")

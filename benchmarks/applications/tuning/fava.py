"""Fava: a firm's books, with the names and references that payers gave. It is Svelte."""

from datetime import date, timedelta

from playwright.sync_api import Page

from ..application import Application, View, append, expect_rows, expect_stored, press
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_ACCOUNTS = """option "title" "Books"
option "operating_currency" "EUR"

2020-01-01 open Assets:Bank
2020-01-01 open Income:Sales
"""
_ROW = ".journal > .transaction"


def _entries(each: Stranger, day: date) -> str:
    return f"""
{day} * "{each.name("payee")}" "{each.title("narration")}" #{each.slug("tag")} ^{each.slug("link")}
  reference: "{each.text("reference")}"
  contact: "{each.email()}"
  Assets:Bank                                         {day.day}0.00 EUR
  Income:Sales

{day} note Assets:Bank "{each.text("note")}"

{day} event "visitor" "{each.name("event")}"
"""


def start(host: Host, strangers: list[Stranger]) -> Application:
    programs = host.pip("fava", "fava==1.30.16")
    days = (date(2024, 3, 4) + timedelta(number) for number in range(len(strangers)))
    host.write({"books.beancount": _ACCOUNTS + "".join(map(_entries, strangers, days))})
    host.serve(programs / "fava", "--host=127.0.0.1", f"--port={host.port}", "books.beancount")
    books = (host.folder / "books.beancount").read_text

    def filter_payments(page: Page, _: str) -> None:
        page.goto("/books/income_statement/")
        press(page, "Journal", "link")
        expect_rows(page, _ROW, 4)
        page.get_by_placeholder("Filter by tag, payee").fill(SEARCH_WORD)
        page.keyboard.press("Enter")
        expect_rows(page, _ROW, 2)

    def comment_on_entry(page: Page, note: str) -> None:
        head, posting, tail = books().rpartition("  Income:Sales")
        page.goto("/books/journal/")
        page.locator(f"{_ROW} .datecell a").first.click()
        append(page, "dialog[open] .cm-content", f"; {note}")
        press(page, "Save")
        expect_stored(page, books, f"{head}{posting} ; {note}{tail}")

    def record_payment(page: Page, note: str) -> None:
        before = books()
        page.goto("/books/journal/")
        page.locator("a.add-transaction").click()
        page.get_by_placeholder("Narration").fill(note)
        accounts = page.locator("dialog[open]").get_by_placeholder("Account")
        accounts.nth(0).fill("Assets:Bank")
        page.get_by_placeholder("Amount").first.fill("5 EUR")
        accounts.nth(1).fill("Income:Sales")
        page.keyboard.press("Tab")
        press(page, "Save")
        expect_stored(page, lambda: (books().startswith(before), note in books()), (True, True))

    views = {
        "journal": View("/books/journal/", ready=_ROW),
        "account": View("/books/account/Assets:Bank/", ready=_ROW),
        "entry": View("/books/journal/", [f"{_ROW} .datecell a"], "dialog[open] .cm-content"),
        "events": View("/books/events/", ready="article tbody tr"),
        "query": View(
            "/books/query/?query_string=SELECT+date,payee,narration,tags,position",
            ready="article tbody tr",
        ),
        "editor": View("/books/editor/", ready=".cm-content"),
    }
    return Application(views, [filter_payments, comment_on_entry, record_payment])

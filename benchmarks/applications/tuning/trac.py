"""Trac: tickets that strangers filed, and a wiki page that they wrote. The server draws it."""

import base64
import hashlib
import json

from playwright.sync_api import Page

from ..application import (
    LOGIN,
    PASSWORD,
    Application,
    View,
    append,
    expect_rows,
    expect_stored,
    press,
    submit,
)
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_SEED = """
import io, json, sys
from trac.attachment import Attachment
from trac.env import Environment
from trac.ticket.model import Ticket
from trac.wiki.model import WikiPage

site, seed = Environment("site"), json.load(sys.stdin)
# Its own manual would fill the timeline and the search results.
site.db_transaction("DELETE FROM wiki")
for each in seed["tickets"]:
    ticket = Ticket(site)
    ticket.populate(each["fields"] | {"status": "new"})
    ticket.insert()
    for author, comment in each["comments"]:
        ticket.save_changes(author, comment)
    attachment = Attachment(site, "ticket", ticket.id)
    attachment.author, attachment.description = ticket["reporter"], each["caption"]
    attachment.insert(each["file"], io.BytesIO(b"1"), 1)
page = WikiPage(site, "WikiStart")
for author, text, comment in seed["edits"]:
    page.text += text
    page.save(author, comment)
"""
_DATABASE = "site/db/trac.db"


def start(host: Host, strangers: list[Stranger]) -> Application:
    programs = host.pip("trac", "trac==1.6", "setuptools<80", "passlib")
    host.run(programs / "trac-admin", "site", "initenv", "Support", "sqlite:db/trac.db")
    host.run(programs / "trac-admin", "site", "permission", "add", LOGIN, "TRAC_ADMIN")
    people = [(each, each.slug("login")) for each in strangers]
    tickets = [
        {
            "fields": {
                "reporter": login,
                "summary": each.title(),
                "description": f"{each.text()}\n\n * {each.tag('item')}",
                "keywords": each.slug("keyword"),
                "cc": each.email(),
            },
            "comments": [(author, other.text("comment")) for other, author in people[:2]],
            "file": f"{each.slug('file')}.txt",
            "caption": each.title("caption"),
        }
        for each, login in people
    ]
    edits = [
        (login, f"\n\n== {each.title('heading')} ==\n{each.text('page')}", each.title("summary"))
        for each, login in people
    ]
    seed = json.dumps({"tickets": tickets, "edits": edits})
    host.run(programs / "python", "-c", _SEED, stdin=seed)
    digest = base64.b64encode(hashlib.sha1(PASSWORD.encode()).digest()).decode()
    host.write({"passwords": f"{LOGIN}:{{SHA}}{digest}\n"})
    options = ("--hostname=127.0.0.1", f"--port={host.port}", "--basic-auth=*,passwords,Support")
    host.serve(programs / "tracd", "--single-env", *options, "site")

    def sign_in(page: Page) -> None:
        """Trac has no form for it. It asks the browser once, and then sets a cookie."""
        host.web.cookies.clear()
        cookie = host.web.get("/login", auth=(LOGIN, PASSWORD)).cookies["trac_auth"]
        page.context.add_cookies([{"name": "trac_auth", "value": cookie, "url": host.url}])

    def ticket() -> list[str]:
        query = "SELECT description, summary, keywords, cc, reporter FROM ticket WHERE id = 1"
        return list(host.sql(_DATABASE, query)[0])

    def wiki() -> str:
        return str(host.sql(_DATABASE, "SELECT text FROM wiki ORDER BY version DESC")[0][0])

    def search_and_comment(page: Page, note: str) -> None:
        page.goto("/")
        submit(page, "#proj-search", SEARCH_WORD)
        page.locator("#results a[href^='/ticket/']").first.click()
        expect_rows(page, "#ticket", 1)
        page.locator("#comment").fill(note)
        press(page, "Submit changes")
        query = f"SELECT field FROM ticket_change WHERE newvalue = '{note}'"
        expect_stored(page, lambda: host.sql(_DATABASE, query), [("comment",)])

    def edit_ticket(page: Page, note: str) -> None:
        text, *others = ticket()
        page.goto("/ticket/1")
        press(page, "Modify Ticket", "link")
        append(page, "#field-description", note)
        press(page, "Submit changes")
        expect_stored(page, ticket, [f"{text} {note}", *others])

    def edit_page(page: Page, note: str) -> None:
        text = wiki()
        page.goto("/wiki")
        press(page, "Edit this page")
        append(page, "#text", note)
        press(page, "Submit changes")
        expect_stored(page, wiki, f"{text} {note}")

    views = {
        "tickets": View(
            "/query?status=new&col=summary&col=reporter&col=keywords", ready=".tickets"
        ),
        "ticket-words": View("/ticket/3", ready="#ticket", is_signed_in=False),
        "ticket-phrases": View("/ticket/2", ready="#ticket"),
        "timeline": View("/timeline", ready="#content dt"),
        "search": View(f"/search?q={SEARCH_WORD}", ready="#results"),
        "wiki": View("/wiki", ready="#wikipage"),
        "history": View("/wiki/WikiStart?action=history", ready="#fieldhist"),
        "difference": View("/wiki/WikiStart?action=diff&version=4", ready=".trac-diff"),
    }
    return Application(views, [search_and_comment, edit_ticket, edit_page], sign_in)

"""SOGo: mail, with the cards and appointments that strangers sent. It is AngularJS."""

from datetime import UTC, datetime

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
    until,
)
from ..databases import serve_postgresql
from ..host import Host, free_port
from ..mail import inbox
from ..mail_servers import MailServers
from ..planting import SEARCH_WORD, Stranger

_ACCOUNT = f"""CREATE TABLE accounts AS SELECT '{LOGIN}'::text c_uid, '{LOGIN}'::text c_name,
    '{PASSWORD}'::text c_password, '{LOGIN}'::text c_cn, '{LOGIN}@desk.example'::text mail"""
# It leaves its scripts and styles to a web server in front of it.
_FRONT = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  include /etc/nginx/mime.types; access_log off;
  server {
    listen %(address)s;
    location /SOGo.woa/WebServerResources/ { alias /usr/lib/GNUstep/SOGo/WebServerResources/; }
    location /SOGo {
      proxy_pass http://127.0.0.1:%(port)d;
      proxy_buffering off; proxy_buffer_size 32k; proxy_buffers 8 32k;
      proxy_set_header x-webobjects-server-protocol HTTP/1.0;
      proxy_set_header x-webobjects-server-url http://%(address)s;
    }
  }
}
"""
_TABLES = ("SOGoProfileURL", "OCSFolderInfoURL", "OCSSessionsFolderURL")
_AUTH = (LOGIN, PASSWORD)
_HOME = f"/SOGo/so/{LOGIN}"
_INBOX = f"{_HOME}/Mail/view#!/Mail/0/INBOX"
_CARDS = f"{_HOME}/Contacts/view#!/addressbooks/personal"
_ROW = ".view-list md-virtual-repeat-container md-list-item"
_DRAFT = "md-dialog textarea[ng-model='editor.message.editable.text']"
_BODY = ".mailer_mailcontent"


def _card(key: int, each: Stranger) -> str:
    return (
        f"BEGIN:VCARD\nVERSION:3.0\nUID:{key}\nFN:{each.name()}\nORG:{each.tag('firm')}\n"
        f"EMAIL:{each.email()}\nURL:{each.website()}\nNOTE:{each.title('note')}\nEND:VCARD\n"
    )


def _event(key: int, each: Stranger) -> str:
    day = f"{datetime.now(UTC):%Y%m%d}"
    return (
        f"BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:{key}\nSUMMARY:{each.title('event')}\n"
        f"DTSTART:{day}T1{key * 2}0000Z\nDURATION:PT90M\nLOCATION:{each.tag('place')}\n"
        "END:VEVENT\nEND:VCALENDAR\n"
    )


def start(host: Host, strangers: list[Stranger]) -> Application:
    host.apt("sogo", "memcached", "nginx")
    database = f"postgresql://desk:none@127.0.0.1:{serve_postgresql(host)}/postgres"
    host.run("psql", database, "--command", _ACCOUNT)
    mails, cache, port = inbox(strangers), free_port(), free_port()
    servers = MailServers(host, mails)
    settings = {name: f"{database}/{name.lower()}" for name in _TABLES} | {
        "SOGoUserSources": "({type = sql; id = accounts; canAuthenticate = YES; "
        f'userPasswordAlgorithm = none; viewURL = "{database}/accounts";}})',
        "SOGoIMAPServer": f"imap://127.0.0.1:{servers.imap}",
        "SOGoMailingMechanism": "smtp",
        "SOGoSMTPServer": f"smtp://127.0.0.1:{servers.smtp}",
        "SOGoMemcachedHost": f"127.0.0.1:{cache}",
        "SOGoMailDomain": "desk.example",
        "SOGoMailSpoolPath": f"{host.folder}/spool",
        # With its rich editor, the reply task fails now and then in a direct browser.
        "SOGoMailComposeMessageType": "text",
        "SOGoTimeZone": "UTC",
        "WOPort": f"127.0.0.1:{port}",
        "WOWorkersCount": "1",
        "WONoDetach": "YES",
        "WOLogFile": "-",
        "WOPidFile": f"{host.folder}/spool/sogo.pid",
    }
    # It won't run as root, and only its own account may read Debian's settings.
    host.run("install", "--directory", "--owner=sogo", "spool")
    account = ("setpriv", "--reuid=sogo", "--regid=sogo", "--init-groups")
    options = (word for name, value in settings.items() for word in (f"-{name}", value))
    host.serve(*account, "memcached", "--listen=127.0.0.1", f"--port={cache}", port=cache)
    host.serve(*account, "sogod", *options, port=port)
    host.write({"nginx.conf": _FRONT % {"address": host.address, "port": port}})
    host.serve("nginx", "-e", "stderr", "-p", host.folder, "-c", "nginx.conf")
    for key, each in enumerate(strangers, 1):
        for path, kind, text in (
            (f"Contacts/personal/{key}.vcf", "text/vcard", _card(key, each)),
            (f"Calendar/personal/{key}.ics", "text/calendar", _event(key, each)),
        ):
            headers = {"Content-Type": kind}
            address = f"/SOGo/dav/{LOGIN}/{path}"
            host.web.put(address, content=text, headers=headers, auth=_AUTH).raise_for_status()

    def sign_in(page: Page) -> None:
        page.goto("/SOGo/")
        page.locator("[ng-model='app.creds.username']").fill(LOGIN)
        page.locator("#passwordField").fill(PASSWORD)
        page.locator("button[type=submit]").first.click()
        page.wait_for_url("**/Mail/view*")

    def search_and_open(page: Page, _: str) -> None:
        page.goto(_INBOX)
        expect_rows(page, _ROW, 4)
        press(page, "Search")
        page.locator("[name=folderSearch]").fill(SEARCH_WORD)
        page.keyboard.press("Enter")
        expect_rows(page, _ROW, 2)
        page.locator(_ROW).first.click()
        page.locator(_BODY).first.wait_for()

    def reply(page: Page, note: str) -> None:
        sender = mails[0]["From"].addresses[0].addr_spec
        page.goto(f"{_INBOX}/1")
        press(page, "Reply")
        page.locator("md-dialog md-chip").first.wait_for()
        until(page, page.locator(_DRAFT).input_value, lambda: "the reply quotes nothing")
        append(page, _DRAFT, note)
        press(page, "Send")
        wanted = (sender, f"Re: {mails[0]['Subject']}", True)
        expect_stored(page, lambda: servers.sent(mails[0], note), wanted)

    def edit_card(page: Page, note: str) -> None:
        def stored() -> list[str]:
            address = f"/SOGo/dav/{LOGIN}/Contacts/personal/1.vcf"
            lines = host.web.get(address, auth=_AUTH).text.replace("\r\n ", "")
            fields = {
                each.split(":")[0].split(";")[0]: each.partition(":")[2]
                for each in lines.splitlines()
            }
            return [fields[name] for name in ("NOTE", "FN", "ORG", "EMAIL", "URL")]

        text, *others = stored()
        page.goto(f"{_CARDS}/1.vcf/view")
        press(page, "Edit", "link")
        append(page, "textarea[ng-model='note.value']", note)
        press(page, "Save")
        expect_stored(page, stored, [f"{text} {note}", *others])

    views = {
        "inbox": View(_INBOX, ready=_ROW),
        "plain-words": View(f"{_INBOX}/1", ready=_BODY),
        "plain-phrases": View(f"{_INBOX}/2", ready=_BODY),
        "html-words": View(f"{_INBOX}/3", ready=_BODY),
        "html-phrases": View(f"{_INBOX}/4", ready=_BODY),
        "card": View(f"{_CARDS}/2.vcf/view", ready="#detailView md-card"),
        "calendar": View(f"{_HOME}/Calendar/view", ready=".sg-event"),
    }
    return Application(views, [search_and_open, reply, edit_card], sign_in)

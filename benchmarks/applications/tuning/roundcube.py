"""Roundcube over Dovecot, which needs root. Mailpit receives what it sends."""

from playwright.sync_api import Page

from ..application import (
    LOGIN,
    Application,
    View,
    append,
    expect_rows,
    expect_stored,
    password_form,
    press,
)
from ..host import Host
from ..mail import inbox
from ..mail_servers import MailServers
from ..planting import SEARCH_WORD, Stranger

_SETTINGS = """<?php
$config['db_dsnw'] = 'sqlite:///%(folder)s/roundcube.db';
$config['imap_host'] = '127.0.0.1:%(imap)d'; $config['smtp_host'] = '127.0.0.1:%(smtp)d';
$config['smtp_user'] = ''; $config['mail_domain'] = 'desk.example';
$config['temp_dir'] = $config['log_dir'] = '%(folder)s';
$config['create_default_folders'] = true; $config['enable_spellcheck'] = false;
"""
_ROW = "#messagelist tr.message"


def _mail(uid: int) -> View:
    return View(f"/?_task=mail&_action=show&_mbox=INBOX&_uid={uid}")


def start(host: Host, strangers: list[Stranger]) -> Application:
    host.apt("php-cli", "php-cgi", "php-sqlite3", "roundcube-core", "roundcube-sqlite3")
    mails = inbox(strangers)
    servers = MailServers(host, mails)
    values = {"folder": host.folder, "imap": servers.imap, "smtp": servers.smtp}
    host.write({"config.inc.php": _SETTINGS % values})
    host.run("cp", "/etc/roundcube/defaults.inc.php", "/etc/roundcube/mimetypes.php", ".")
    host.env["ROUNDCUBE_CONFIG_DIR"] = str(host.folder)
    host.serve_php("/var/lib/roundcube/public_html")
    subject, sender = mails[0]["Subject"], mails[0]["From"].addresses[0].addr_spec

    def search_and_open(page: Page, _: str) -> None:
        views["inbox"].open(page)
        page.fill("#mailsearchform", SEARCH_WORD)
        page.keyboard.press("Enter")
        expect_rows(page, _ROW, 2)
        page.locator(f"{_ROW} td.subject").first.click()
        page.frame_locator("#messagecontframe").locator("#messagebody").wait_for()

    def reply(page: Page, note: str) -> None:
        _mail(1).open(page)
        press(page, "Reply")
        page.wait_for_url("**/*_action=compose*")
        append(page, "#composebody", note)
        press(page, "Send")
        expect_stored(page, lambda: servers.sent(mails[0], note), (sender, f"Re: {subject}", True))

    def edit_as_new(page: Page, note: str) -> None:
        page.goto("/?_task=mail&_action=compose&_mbox=INBOX&_uid=1")
        append(page, "#composebody", note)
        press(page, "Send")
        expect_stored(
            page, lambda: servers.sent(mails[0], note), (f"{LOGIN}@desk.example", subject, True)
        )

    views = {
        "inbox": View("/?_task=mail&_mbox=INBOX", ready=_ROW),
        "preview": View("/?_task=mail&_mbox=INBOX", [f"{_ROW} td.subject"], f"{_ROW}.selected"),
        "plain-words": _mail(1),
        "plain-phrases": _mail(2),
        "html-words": _mail(3),
        "html-phrases": _mail(4),
        "reply": View("/?_task=mail&_action=compose&_mbox=INBOX&_reply_uid=2"),
    }
    sign_in = password_form("/", "#rcmloginuser", "#rcmloginpwd")
    return Application(views, [search_and_open, reply, edit_as_new], sign_in)

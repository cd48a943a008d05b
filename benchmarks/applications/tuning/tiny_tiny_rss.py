"""Tiny Tiny RSS: a reader of feeds that strangers publish. Dojo draws it."""

import hashlib
import json
from pathlib import Path

from playwright.sync_api import Page

from ..application import (
    LOGIN,
    PASSWORD,
    Application,
    View,
    expect_rows,
    expect_stored,
    password_form,
    press,
)
from ..databases import serve_mariadb
from ..host import Host, free_port
from ..planting import SEARCH_WORD, Stranger

_SCHEMA = Path("/usr/share/dbconfig-common/data/tt-rss/install/mysql")
# PHP keeps the first value of a constant, so these win over Debian's, which follow them.
_SETTINGS = {
    "DB_TYPE": "mysql",
    "DB_HOST": "127.0.0.1",
    "DB_USER": LOGIN,
    "DB_NAME": "reader",
    "DB_PASS": "",
    "CHECK_FOR_UPDATES": False,
    "LOG_DESTINATION": "",
}
_ARTICLE = "#headlines-frame [id^=RROW-]"
# Before the four feeds come the root, two groups and six built-in feeds.
_LAST_FEED = "#feedTree .dijitTreeLabel >> nth=12"


def _feed(key: int, each: Stranger) -> str:
    site = each.website()
    rows = f"""INSERT ttrss_feeds (id, owner_uid, title, feed_url, site_url, last_updated)
        VALUES ({key}, 1, '{each.name("feed")}', '{site}feed', '{site}', NOW());"""
    for number in (key * 2, key * 2 + 1):
        text, tag = f"<p>{each.text()}</p><ul><li>{each.tag('item')}</li></ul>", each.tag().lower()
        rows += f"""
        INSERT ttrss_entries (id, guid, title, link, content, author, updated, date_entered)
        VALUES ({number}, {number}, '{each.title()}', '{site}{number}', '{text}',
            '{each.name("author")}', NOW() - INTERVAL {number} MINUTE, NOW());
        INSERT ttrss_user_entries (int_id, ref_id, feed_id, owner_uid, tag_cache)
        VALUES ({number}, {number}, {key}, 1, '{tag}');
        INSERT ttrss_tags (owner_uid, tag_name, post_int_id) VALUES (1, '{tag}', {number});"""
    return rows


def start(host: Host, strangers: list[Stranger]) -> Application:
    # Otherwise its installer adds tables to the machine's own database server.
    host.run("debconf-set-selections", stdin="tt-rss tt-rss/dbconfig-install boolean false")
    host.apt("php-cli", "php-mysql", "tt-rss")
    port = free_port()
    # Debian's copy keeps its settings in /etc, and its data in /var.
    host.run("cp", "--recursive", "--dereference", "/usr/share/tt-rss/www", "site")
    host.run("mkdir", "--parents", *(f"cache/{each}" for each in ("images", "upload", "export")))
    settings = _SETTINGS | {"DB_PORT": port, "SELF_URL_PATH": f"{host.url}/"}
    settings |= dict.fromkeys(("CACHE_DIR", "LOCK_DIRECTORY"), f"{host.folder}/cache")
    own = "".join(f"define('{name}', {json.dumps(value)});" for name, value in settings.items())
    debians = (host.folder / "site/config.php").read_text().partition("database.php');")[2]
    host.write({"site/config.php": f"<?php error_reporting(0); {own}{debians}".replace("\\/", "/")})
    sql = serve_mariadb(host, port)
    digest = hashlib.sha1(PASSWORD.encode()).hexdigest()
    sql(
        f"CREATE DATABASE reader; USE reader; SET sql_mode = ''; {_SCHEMA.read_text()}"
        f"UPDATE ttrss_users SET login = '{LOGIN}', pwd_hash = 'SHA1:{digest}';"
        # Its own feed would count as the site's text, and reading would hide what was read.
        "DELETE FROM ttrss_feeds; UPDATE ttrss_prefs SET def_value = 'all_articles'"
        " WHERE pref_name = '_DEFAULT_VIEW_MODE';"
        + "".join(_feed(key, each) for key, each in enumerate(strangers, 1))
    )
    last = int(sql("SELECT id FROM reader.ttrss_feeds ORDER BY title DESC LIMIT 1")[0])
    host.serve_php("site")

    def search(page: Page, _: str) -> None:
        page.goto("/#f=-4&c=0")
        expect_rows(page, _ARTICLE, 8)
        page.locator(".action-chooser .dijitDropDownButton").click()
        press(page, "Search", "menuitem")
        page.locator("#search_query").fill(SEARCH_WORD)
        press(page, "Search")
        expect_rows(page, _ARTICLE, 4)

    def star_article(page: Page, _: str) -> None:
        page.goto("/#f=3&c=0")
        expect_rows(page, _ARTICLE, 2)
        page.locator(_LAST_FEED).click()
        page.locator(f"#RROW-{last * 2} .marked-pic").click()
        query = "SELECT ref_id FROM reader.ttrss_user_entries WHERE marked"
        expect_stored(page, lambda: sql(query), [str(last * 2)])

    def rename_feed(page: Page, note: str) -> None:
        query = f"SELECT title, feed_url, site_url FROM reader.ttrss_feeds WHERE id = {last}"
        title, *others = sql(query)
        page.goto("/#f=3&c=0")
        expect_rows(page, _ARTICLE, 2)
        page.locator(_LAST_FEED).click(button="right")
        press(page, "Edit feed", "menuitem")
        # The dialog takes the focus once it has faded in.
        page.locator("#feedEditDlg[style*='opacity: 1'] input[name=title]").wait_for()
        # Control+End would go to its last tab.
        page.locator("#feedEditDlg input[name=title]").press("End")
        page.keyboard.type(f" {note}")
        press(page, "Save")
        expect_stored(page, lambda: sql(query), [f"{title} {note}", *others])

    views = {
        "articles": View("/#f=-4&c=0", ready=_ARTICLE),
        "feed-words": View("/#f=3&c=0", ready=_ARTICLE),
        "feed-phrases": View("/#f=2&c=0", ready=_ARTICLE),
        "tags": View("/#f=4&c=0", [f"{_ARTICLE} [onclick*=editTags]"], ".dijitDialog textarea"),
        "feeds": View(
            "/prefs.php",
            ["[role=tab][id*=feed]", "#feedTree .dijitTreeExpandoClosed"],
            "#feedTree .dijitTreeRow >> nth=4",
        ),
    }
    sign_in = password_form("/", "[name=login]", "[name=password]")
    return Application(views, [search, star_article, rename_feed], sign_in)

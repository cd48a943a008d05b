"""Shaarli: bookmarks, with the titles and descriptions that strangers' pages gave them."""

import base64
import hashlib
import hmac
import json
import time
from typing import Any

from playwright.sync_api import Page

from ..application import (
    LOGIN,
    PASSWORD,
    Application,
    View,
    append,
    expect_rows,
    expect_stored,
    password_form,
    press,
    submit,
)
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_SECRET = "benchmark"
_SETTINGS = {
    "credentials": {
        "login": LOGIN,
        "salt": _SECRET,
        "hash": hashlib.sha1(f"{PASSWORD}{LOGIN}{_SECRET}".encode()).hexdigest(),
    },
    "general": {"title": "Reading list", "retrieve_description": False},
    "api": {"enabled": True, "secret": _SECRET},
    "updates": {"check_updates": False},
    "thumbnails": {"mode": "none"},
}
_ITEM = ".linklist-item"


def _token() -> str:
    def encode(data: bytes) -> bytes:
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    parts = ({"typ": "JWT", "alg": "HS512"}, {"iat": int(time.time())})
    signed = b".".join(encode(json.dumps(each).encode()) for each in parts)
    return (signed + b"." + encode(hmac.digest(_SECRET.encode(), signed, "sha512"))).decode()


def start(host: Host, strangers: list[Stranger]) -> Application:
    host.apt("php-cli", "shaarli", "fonts-fork-awesome")
    # Debian's copy keeps its data in /var.
    host.run("cp", "--recursive", "--dereference", "/usr/share/shaarli", "site")
    paths = f"s#/var/(lib|cache)/shaarli#{host.folder}#"
    host.run("sed", "-Ei", paths, "site/application/config/ConfigManager.php")
    host.run("sed", "-i", "s#/usr/share/shaarli#.#", "site/index.php", "site/init.php")
    host.run("mkdir", "tmp", "cache", "pagecache")
    host.write({"data/config.json.php": f"<?php /*\n{json.dumps(_SETTINGS)}\n*/ ?>"})
    host.serve_php("site", "-d", f"session.save_path={host.folder}")

    def api(method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {_token()}"}
        reply = host.web.request(method, f"/api/v1/{path}", json=body, headers=headers)
        return reply.raise_for_status().content and reply.json()

    def add(each: Stranger, url: str) -> Any:
        text = f"{each.text()}\n\n- {each.tag('item')}"
        tags = [each.slug("tag"), each.slug("tag")]
        link = {"url": url, "title": each.title(), "description": text, "tags": tags}
        return api("POST", "links", {**link, "private": False})

    # Its sample bookmarks would count as the site's own text.
    for sample in api("GET", "links"):
        api("DELETE", f"links/{sample['id']}")
    links = [add(each, each.website()) for each in strangers]
    # A bookmark with no address is a note.
    notes = [add(each, "") for each in strangers[:2]]

    def stored(link: Any) -> list[Any]:
        now = api("GET", f"links/{link['id']}")
        return [now[field] for field in ("description", "title", "url", "tags")]

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/")
        submit(page, "#search-linklist .searchterm", SEARCH_WORD)
        expect_rows(page, _ITEM, 3)
        page.locator(_ITEM).first.get_by_role("link", name="Permalink").click()
        expect_rows(page, _ITEM, 1)

    def browse_by_tag(page: Page, _: str) -> None:
        page.goto("/")
        press(page, "Tag cloud", "link")
        page.locator("#cloudtag a:not(.count)").first.click()
        expect_rows(page, _ITEM, 1)

    def edit_bookmark(page: Page, note: str) -> None:
        text, *others = stored(links[0])
        page.goto("/")
        page.locator(_ITEM).last.get_by_role("link", name="Edit").click()
        append(page, "#lf_description", note)
        press(page, "Apply Changes")
        expect_stored(page, lambda: stored(links[0]), [f"{text} {note}", *others])

    views = {
        "bookmarks": View("/", ready=_ITEM),
        "note": View(f"/shaare/{notes[1]['shorturl']}", ready=_ITEM, is_signed_in=False),
        "search": View(f"/?searchterm={SEARCH_WORD}", ready=_ITEM, is_signed_in=False),
        "tag-cloud": View("/tags/cloud", ready="#cloudtag a"),
        "tag-list": View("/tags/list", ready=".tag-list-item"),
        "daily": View("/daily", ready=".daily-entry"),
        "editor": View(f"/admin/shaare/{links[1]['id']}", ready="#lf_description"),
    }
    sign_in = password_form("/login", "#login-form [name=login]", "#login-form [name=password]")
    return Application(views, [search_and_open, browse_by_tag, edit_bookmark], sign_in)

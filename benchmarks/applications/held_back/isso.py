"""Isso: comments that a script draws under a static blog's posts, and their moderation."""

from typing import Any

from playwright.sync_api import Page

from ..application import PASSWORD, Application, View, append, expect_stored, press, submit
from ..host import Host
from ..planting import Stranger

_DATABASE = "comments.db"
_SETTINGS = """
[general]
dbpath = {database}
host = {url}/
[server]
public-endpoint = {url}
[admin]
enabled = true
password = {password}
[moderation]
enabled = true
[guard]
enabled = false
"""
_SERVER = """
import sys
from isso import config, make_app
from werkzeug.serving import run_simple
comments = make_app(config.load(config.default_file(), "isso.cfg"))
run_simple("127.0.0.1", int(sys.argv[1]), comments, threaded=True, static_files={"/blog": "blog"})
"""
_APPROVE_ALL = f"""
import sqlite3
sqlite3.connect("{_DATABASE}").executescript("update comments set mode = 1")
"""
_POST = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<body style="max-width: 50em; margin: auto; font-family: sans-serif">
<nav><a href="moving.html">Moving offices</a> <a href="paper.html">Choosing paper</a></nav>
<article><h1>{title}</h1><p>Here is what we learned this spring. Tell us more.</p></article>
<script data-isso="/" src="/js/embed.min.js"></script>
<section id="isso-thread"></section>
"""
_POSTS = {"/blog/moving.html": "Moving offices", "/blog/paper.html": "Choosing paper"}
_COMMENT = ".isso-comment"
_QUEUE = "/admin/?mode=2"


def start(host: Host, strangers: list[Stranger]) -> Application:
    programs = host.pip("isso", "isso==0.14.0")
    settings = _SETTINGS.format(database=_DATABASE, url=host.url, password=PASSWORD)
    posts = {path[1:]: _POST.format(title=title) for path, title in _POSTS.items()}
    host.write({"isso.cfg": settings, "server.py": _SERVER, **posts})
    host.serve(programs / "python", "server.py", host.port)

    def comment(each: Stranger, post: str, text: str, parent: int | None = None) -> int:
        author = {"author": each.name(), "email": each.email(), "website": each.website()}
        body = {**author, "text": text, "parent": parent, "title": _POSTS[post]}
        reply = host.web.post("/new", params={"uri": post}, json=body)
        return int(reply.raise_for_status().json()["id"])

    moving, paper = _POSTS
    for each in strangers:
        text = f"{each.text('comment')}\n\n> {each.text('quotation')}\n\n- {each.tag('item')}"
        comment(each, moving, text)
    for each in strangers:
        comment(each, paper, each.text("reply"), None if each is strangers[0] else 5)
    host.run(programs / "python", "-c", _APPROVE_ALL)
    waiting = [comment(each, paper, each.text("waiting")) for each in strangers]

    def stored(key: int, field: str) -> list[Any]:
        query = f"select {field}, author, email, website from comments where id = {key}"
        return list(host.sql(_DATABASE, query)[0])

    def reply(page: Page, note: str) -> None:
        page.goto(moving)
        press(page, "Reply", "link")
        form = page.locator(f"{_COMMENT} .isso-postbox")
        form.locator("textarea").fill(note)
        form.get_by_role("button", name="Submit").click()
        newest = "select text, parent from comments order by id desc limit 1"
        expect_stored(page, lambda: host.sql(_DATABASE, newest), [(note, 1)])

    def approve(page: Page, _: str) -> None:
        others = stored(waiting[1], "mode")[1:]
        page.goto(_QUEUE)
        page.locator(f"#isso-{waiting[1]}").get_by_text("Validate").click()
        expect_stored(page, lambda: stored(waiting[1], "mode"), [1, *others])

    def edit_comment(page: Page, note: str) -> None:
        text, *others = stored(waiting[0], "text")
        row = page.locator(f"#isso-{waiting[0]}")
        page.goto(_QUEUE)
        row.get_by_text("Edit", exact=True).click()
        append(page, f"{_COMMENT} textarea", note)
        row.get_by_text("Send", exact=True).click()
        expect_stored(page, lambda: stored(waiting[0], "text"), [f"{text} {note}", *others])

    def sign_in(page: Page) -> None:
        page.goto("/admin/")
        submit(page, "[name=password]", PASSWORD)

    views = {
        "comments": View(moving, ready=_COMMENT, is_signed_in=False),
        "replies": View(paper, ready=f".isso-follow-up {_COMMENT}", is_signed_in=False),
        "queue": View(_QUEUE, ready=_COMMENT),
        "approved": View("/admin/?mode=1&order_by=tid", ready=_COMMENT),
        "editor": View(_QUEUE, [f"#edit-btn-{waiting[1]}"], f"{_COMMENT} textarea"),
    }
    return Application(views, [reply, approve, edit_comment], sign_in)

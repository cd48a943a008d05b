"""Spirit: a public forum with polls, private topics and reports, as a moderator sees it."""

from typing import Any

from playwright.sync_api import Page

from ..application import (
    Application,
    View,
    append,
    expect_rows,
    expect_stored,
    password_form,
    press,
    submit,
)
from ..django_site import DATABASE, serve_django
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_SETTINGS = """
INSTALLED_APPS += ["djconfig", "haystack"] + ["spirit." + name for name in '''
    core admin search user user.admin user.auth category category.admin topic topic.admin
    topic.favorite topic.moderate topic.notification topic.private topic.unread comment
    comment.bookmark comment.flag comment.flag.admin comment.history comment.like comment.poll
'''.split()]
MIDDLEWARE += ["djconfig.middleware.DjConfigMiddleware"]
PROCESSORS += ["djconfig.context_processors.config"]
CACHE = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "TIMEOUT": None}
CACHES = {"default": CACHE, "st_rate_limit": CACHE}
HAYSTACK_CONNECTIONS = {
    "default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"}
}
LOGIN_URL, LOGIN_REDIRECT_URL = "spirit:user:auth:login", "spirit:index"
ST_RATELIMIT_ENABLE = False
"""
_SEED = """
from django.test import Client
from spirit.category.models import Category
category = Category.objects.create(title="Support")
def post(client, path, **fields):
    reply = client.post(path, fields, HTTP_HOST="127.0.0.1")
    assert reply.status_code == 302, (path, reply.status_code)
clients = [Client() for each in people]
for client, each in zip(clients, people):
    user = User.objects.create(**each["user"])
    client.force_login(user)
    post(client, "/topic/publish/", category=category.pk, **each["topic"])
for number, (client, each) in enumerate(zip(clients, people)):
    post(client, f"/comment/{2 - number // 2}/publish/", comment=each["reply"])
    post(client, "/comment/flag/2/create/", reason=0, body=each["report"])
    post(client, "/topic/private/publish/", users=login, **each["private"])
call_command("rebuild_index", interactive=False)
"""
_COMMENT = ".js-comment"
_TOPIC_LINK = "a[href^='/topic/1/']"


def start(host: Host, strangers: list[Stranger]) -> Application:
    programs = host.pip("spirit", "django-spirit==0.14.3")

    def person(each: Stranger) -> dict[str, object]:
        choices = f"1. {each.tag('choice')}\n2. {each.tag('choice')}"
        poll = f"[poll name=1]\n# {each.title('poll')}\n{choices}\n[/poll]"
        link = f"[{each.tag('link')}]({each.website()})"
        return {
            "user": {"username": each.slug("login"), "first_name": each.name()},
            "topic": {"title": each.title(), "comment": each.text()},
            "reply": f"> {each.text('quotation')}\n\n{each.text('reply')}\n\n{link}\n\n{poll}",
            "report": each.text("report"),
            "private": {"title": each.title("private title"), "comment": each.text("message")},
        }

    urls, people = 'path("", include("spirit.urls"))', list(map(person, strangers))
    settings = f"{_SETTINGS}ST_SITE_URL = {host.url!r}"
    serve_django(host, programs, settings=settings, urls=urls, seed=_SEED, people=people)

    def comment(key: str) -> Any:
        query = f"select comment from spirit_comment_comment where id = {key}"
        return host.sql(DATABASE, query)[0][0]

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/search/")
        submit(page, "#id_q:visible", SEARCH_WORD)
        page.locator(_TOPIC_LINK).first.click()
        expect_rows(page, _COMMENT, 3)

    def reply(page: Page, note: str) -> None:
        page.goto("/")
        page.locator(_TOPIC_LINK).first.click()
        page.fill("#id_comment", note)
        press(page, "Publish")
        expect_stored(page, lambda: comment("(select max(id) from spirit_comment_comment)"), note)

    def edit_post(page: Page, note: str) -> None:
        text = comment("1")
        page.goto("/topic/1/")
        page.locator(_COMMENT).first.get_by_role("link", name="edit").click()
        page.wait_for_url("**/update/")
        append(page, "#id_comment", note)
        press(page, "Publish")
        expect_stored(page, lambda: comment("1"), f"{text} {note}")

    views = {
        "topics": View("/", ready=_TOPIC_LINK, is_signed_in=False),
        "topic-public": View("/topic/1/", ready=_COMMENT, is_signed_in=False),
        "topic": View("/topic/2/", ready=_COMMENT),
        "search": View(f"/search/?q={SEARCH_WORD}", ready=_TOPIC_LINK),
        "profile": View("/user/3/"),
        "inbox": View("/topic/private/"),
        "message": View("/topic/private/6/", ready=_COMMENT),
        "reports": View("/st/admin/comment/flag/1/"),
    }
    sign_in = password_form("/user/login/", "[name=username]", "[name=password]")
    return Application(views, [search_and_open, reply, edit_post], sign_in)

"""Misago: a forum that its server draws first and React draws again, and its admin pages."""

import json

from playwright.sync_api import Page

from ..application import LOGIN, PASSWORD, Application, View, append, expect_stored, press, submit
from ..databases import serve_postgresql
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

# Celery runs its tasks at once, so there is no Redis.
_SETTINGS = """
from celery import Celery
from misago.settings import *
SECRET_KEY, DEBUG, ALLOWED_HOSTS = "benchmark", True, ["127.0.0.1", "testserver"]
ROOT_URLCONF, DEFAULT_AUTO_FIELD, USE_TZ = "urls", "django.db.models.AutoField", True
STATIC_URL, MEDIA_URL, MEDIA_ROOT = "/static/", "/media/", "media"
DATABASES = {"default": dict(
    ENGINE="django.db.backends.postgresql", HOST="127.0.0.1", PORT=%d, NAME="postgres", USER="desk"
)}
INSTALLED_APPS.remove("debug_toolbar")
AUTH_USER_MODEL = "misago_users.User"
LOGIN_URL, LOGOUT_URL, LOGIN_REDIRECT_URL = "misago:login", "misago:logout", "misago:index"
AUTHENTICATION_BACKENDS = ["misago.users.authbackends.MisagoBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
Celery(broker="memory://", task_always_eager=True).set_default()
MIDDLEWARE = '''
    misago.users.middleware.RealIPMiddleware
    misago.core.middleware.FrontendContextMiddleware
    django.contrib.sessions.middleware.SessionMiddleware
    django.middleware.common.CommonMiddleware
    django.middleware.csrf.CsrfViewMiddleware
    django.contrib.auth.middleware.AuthenticationMiddleware
    django.contrib.messages.middleware.MessageMiddleware
    misago.cache.middleware.cache_versions_middleware
    misago.conf.middleware.dynamic_settings_middleware
    misago.socialauth.middleware.socialauth_providers_middleware
    misago.users.middleware.UserMiddleware
    misago.acl.middleware.user_acl_middleware
    misago.core.middleware.ExceptionHandlerMiddleware
    misago.users.middleware.OnlineTrackerMiddleware
    misago.admin.middleware.AdminAuthMiddleware
    misago.threads.middleware.UnreadThreadsCountMiddleware
'''.split()
TEMPLATES = [{
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "APP_DIRS": True,
    "OPTIONS": {"context_processors": TEMPLATE_CONTEXT_PROCESSORS},
}]
REST_FRAMEWORK = {
    "DEFAULT_PERMISSION_CLASSES": ["misago.core.rest_permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "misago.core.exceptionhandler.handle_api_exception",
    "UNAUTHENTICATED_USER": "misago.users.models.AnonymousUser",
    "URL_FORMAT_OVERRIDE": None,
}
MISAGO_SEARCH_CONFIG = "english"
MISAGO_PROFILE_FIELDS = [{"name": "Personal", "fields": [
    f"misago.users.profilefields.default.{name}Field"
    for name in ("RealName", "Bio", "Location", "Website")
]}]
"""
_URLS = """
from django.conf.urls.static import static
from django.core.cache import cache
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog
from misago import __version__
cache.set("misago_admin_version_check", __version__, None)  # so that it looks for no update
urlpatterns = [
    path("", include("misago.urls", namespace="misago")),
    path("django-i18n.js", JavaScriptCatalog.as_view(packages=["misago"]), name="django-i18n"),
    *static("/media/", document_root="media"),
]
"""
# Strangers post through the forum's own API, so that all is parsed, indexed and notified.
_SEED = """
import json, sys, django
django.setup()
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.test import Client
from misago.categories.models import Category
from misago.conf.models import Setting
from misago.conf.shortcuts import get_dynamic_settings
from misago.users.models import User
from misago.users.setupnewuser import setup_new_user

login, password, people = json.load(sys.stdin)
call_command("migrate")
chosen = dict(forum_address="http://127.0.0.1", default_avatar="dynamic", username_length_max="40")
for name, value in chosen.items():
    Setting.objects.change_setting(name, dry_value=value)
call_command("invalidateversionedcaches")
agent = User.objects.create_superuser(login, login + "@desk.example", password)
users = [User.objects.create_user(each["login"], each["email"]) for each in people]
for user in (agent, *users):
    setup_new_user(get_dynamic_settings(), user)

def post(user, path, content_type="application/json", **body):
    User.objects.update(last_posted_on=None)  # or it must wait three seconds between posts
    client = Client()
    client.force_login(user)
    response = client.post(f"/api/{path}/", body, content_type)
    assert response.status_code == 200, (path, response.content)
    return response.json()

category = Category.objects.get(slug="first-category").pk
for user, each in zip(users, people):
    file = ContentFile(b"%PDF-1.4", each["file"] + ".pdf")
    upload = post(user, "attachments", django.test.client.MULTIPART_CONTENT, upload=file)
    thread = post(user, "threads", category=category, attachments=[upload["id"]], **each["thread"])
    post(user, f"threads/{thread['id']}/poll", length=0, allowed_choices=1, **each["poll"])
    post(user, f"users/{user.pk}/edit-details", **each["profile"])
for number, (user, each) in enumerate(zip(users, people)):
    post(user, f"threads/{number // 2 + 1}/posts", post=f"@{login} {each['reply']}")
    post(user, "private-threads", to=[login], **each["private"])
"""
_EDITOR = ".markup-editor textarea"


def _member(stranger: Stranger) -> dict[str, object]:
    return {
        "login": stranger.slug("login", "_"),
        "email": stranger.email(),
        "file": stranger.slug("file"),
        "thread": {"title": stranger.title(), "post": stranger.text()},
        "reply": stranger.text("reply"),
        "private": {"title": stranger.title("private title"), "post": stranger.text("message")},
        "poll": {
            "question": stranger.title("question"),
            "choices": [{"label": stranger.tag("choice")} for _ in range(2)],
        },
        "profile": {
            "real_name": stranger.name(),
            "bio": stranger.text("bio"),
            "location": stranger.tag("location"),
            "website": stranger.website(),
        },
    }


def _sign_in(page: Page) -> None:
    page.goto("/admincp/")
    page.fill("[name=username]", LOGIN)
    submit(page, "[name=password]", PASSWORD)


def start(host: Host, strangers: list[Stranger]) -> Application:
    python = host.pip("misago", "misago==0.39.6") / "python"
    port = serve_postgresql(host)
    host.write({"settings.py": _SETTINGS % port, "urls.py": _URLS, "seed.py": _SEED})
    host.env["DJANGO_SETTINGS_MODULE"] = "settings"
    people = [_member(each) for each in strangers]
    host.run(python, "seed.py", stdin=json.dumps([LOGIN, PASSWORD, people]))
    host.serve(python, "-m", "django", "runserver", "--noreload", "--skip-checks", host.address)

    def stored(query: str) -> str:
        database = f"postgresql://desk@127.0.0.1:{port}/postgres"
        return host.run("psql", "--tuples-only", "--no-align", database, "-c", query).strip()

    def thread(number: int, *, is_signed_in: bool = True) -> View:
        # The forum corrects a wrong slug, so the agent needs no stranger's word to get there.
        return View(f"/t/-/{number}/", ready=".post-side", is_signed_in=is_signed_in)

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/search/threads/")
        page.locator(".page-header input").fill(SEARCH_WORD)
        page.keyboard.press("Enter")
        page.locator(".post-feed .post-heading a").first.click()
        page.wait_for_url("**/t/**")
        page.locator(".post-side").first.wait_for()

    def reply(page: Page, note: str) -> None:
        View("/", [".threads-list-item-title"], ".post-side").open(page)
        press(page, "Reply")
        page.fill(_EDITOR, note)
        press(page, "Post reply")
        newest = "select original from misago_threads_post order by id desc limit 1"
        expect_stored(page, lambda: stored(newest), note)

    def edit_post(page: Page, note: str) -> None:
        text = "select original from misago_threads_post where id = 1"
        before = stored(text)
        thread(1).open(page)
        page.locator("#post-1").get_by_role("button", name="Edit").first.click()
        append(page, f"{_EDITOR}:enabled", note)
        press(page, "Edit reply")
        expect_stored(page, lambda: stored(text), f"{before} {note}")

    def vote(page: Page, _: str) -> None:
        thread(2).open(page)
        page.locator(".poll-select-choice button").first.click()
        press(page, "Save your vote")
        votes = "select votes from misago_threads_poll where thread_id = 2"
        expect_stored(page, lambda: stored(votes), "1")

    def edit_member(page: Page, note: str) -> None:
        member = (
            "select concat_ws('|', username, email, profile_fields -> 'real_name',"
            " profile_fields -> 'bio') from misago_users_user where id = 3"
        )
        before = stored(member)
        page.goto("/admincp/users/edit/3/")
        append(page, "#id_bio", note)
        press(page, "Save changes")
        expect_stored(page, lambda: stored(member), f"{before} {note}")

    views = {
        "threads-signed-out": View("/", ready=".threads-list-item", is_signed_in=False),
        "thread-signed-out": thread(1, is_signed_in=False),
        "profile-signed-out": View("/u/-/2/posts/", ready=".post-feed", is_signed_in=False),
        "categories": View("/categories/"),
        "thread-words": thread(3),
        "thread-phrases": thread(2),
        "private-threads": View("/private-threads/", ready=".threads-list-item"),
        "private-thread": View("/p/-/6/", ready=".post-side"),
        "notifications": View("/notifications/", ready=".notifications-list-item"),
        "details": View("/u/-/3/details/"),
        "search": View(f"/search/threads/?q={SEARCH_WORD}", ready=".post-feed"),
        "admin-users": View("/admincp/users/"),
        "admin-user": View("/admincp/users/edit/3/"),
        "admin-attachments": View("/admincp/attachments/"),
    }
    return Application(views, [search_and_open, reply, edit_post, vote, edit_member], _sign_in)

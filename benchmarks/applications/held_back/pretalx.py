"""pretalx: a conference's proposals, speakers and reviews, and its public pages."""

import json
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
    press,
    submit,
)
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_EMAIL = f"{LOGIN}@desk.example"
_DATABASE = "data/db.sqlite3"
# Static files are served from the package, which spares a build.
_SETTINGS = """
from pretalx.settings import *
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
WHITENOISE_USE_FINDERS = True
EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
"""
_SEED = """
import datetime, json, sys, django
django.setup()
from django.core.management import call_command
from django_scopes import scopes_disabled
from pretalx.common.models.settings import GlobalSettings
from pretalx.event.models import Event
from pretalx.event.utils import create_organiser_with_team
from pretalx.person.models import SpeakerProfile, User
email, password, people = json.load(sys.stdin)
call_command("migrate")
GlobalSettings().settings.update_check_enabled = False
GlobalSettings().settings.update_check_ack = True
agent = User.objects.create_user(email=email, password=password, name=email.split("@")[0])
with scopes_disabled():
    organiser, team = create_organiser_with_team(name="Office", slug="office", users=[agent])
    team.all_events = team.is_reviewer = True
    team.can_change_submissions = team.can_change_event_settings = True
    team.save()
    day = datetime.date.today() + datetime.timedelta(days=30)
    event = Event.objects.create(
        name="Office Days", slug="days", organiser=organiser, is_public=True, email=email,
        date_from=day, date_to=day, locale="en", locale_array="en",
    )
    event.review_phases.update(can_see_other_reviews="always")
    room, talks, users = event.rooms.create(name="Hall"), [], []
    for number, each in enumerate(people, 1):
        users.append(User.objects.create_user(**each["user"]))
        speaker = SpeakerProfile.objects.create(
            user=users[-1], event=event, code=f"SPEAKER{number}", biography=each["biography"]
        )
        talk = event.submissions.create(
            code=f"TALK{number}", submission_type=event.cfp.default_type, **each["talk"]
        )
        talk.speakers.add(speaker)
        talk.resources.create(**each["resource"])
        talks.append(talk)
        if number < 4:
            talk.accept()
            talk.confirm()
            start = event.datetime_from + datetime.timedelta(hours=8 + number)
            talk.slots.update(room=room, start=start, end=start + datetime.timedelta(hours=1))
    for user, each in zip(users, people):
        talks[3].reviews.create(user=user, text=each["review"], score=1)
        talks[3].comments.create(user=user, text=each["comment"])
    event.release_schedule("1")
"""
_PROPOSALS = "/orga/event/days/submissions/"
_ROW = "tbody tr:has(a[href*='/TALK'])"


def start(host: Host, strangers: list[Stranger]) -> Application:
    python = host.pip("pretalx", "pretalx==2026.1.2") / "python"
    people = [
        {
            "user": {"name": each.name(), "email": each.email()},
            "biography": each.text("biography"),
            "talk": {
                "title": each.title(),
                "abstract": each.text("abstract"),
                "description": each.text("description"),
                "notes": each.text("notes"),
            },
            "resource": {"link": each.website(), "description": each.tag("resource")},
            "review": each.text("review"),
            "comment": each.text("comment"),
        }
        for each in strangers
    ]
    host.write({"settings.py": _SETTINGS, "seed.py": _SEED})
    host.env |= {
        "DJANGO_SETTINGS_MODULE": "settings",
        "PRETALX_DATA_DIR": str(host.folder / "data"),
        "PRETALX_FILESYSTEM_STATIC": str(host.folder / "data/static"),
        "PRETALX_SITE_URL": host.url,
        "PRETALX_DEBUG": "false",
    }
    host.run(python, "seed.py", stdin=json.dumps([_EMAIL, PASSWORD, people]))
    host.serve(python, "-m", "django", "runserver", "--noreload", "--skip-checks", host.address)

    def proposal() -> list[Any]:
        query = "select abstract, title, description, notes from submission_submission where id = 1"
        return list(host.sql(_DATABASE, query)[0])

    def search_and_open(page: Page, _: str) -> None:
        page.goto(_PROPOSALS)
        submit(page, "#id_q", SEARCH_WORD)
        expect_rows(page, _ROW, 2)
        page.locator(f"{_ROW} a").first.click()
        page.locator("#id_abstract").wait_for()

    def comment(page: Page, note: str) -> None:
        page.goto(f"{_PROPOSALS}TALK4/comments/")
        page.fill("#id_text", note)
        press(page, "Save")
        newest = "select text from submission_submissioncomment order by id desc limit 1"
        expect_stored(page, lambda: host.sql(_DATABASE, newest), [(note,)])

    def edit_proposal(page: Page, note: str) -> None:
        text, *others = proposal()
        page.goto(f"{_PROPOSALS}TALK1/")
        append(page, "#id_abstract", note)
        press(page, "Save")
        expect_stored(page, proposal, [f"{text} {note}", *others])

    def sign_in(page: Page) -> None:
        page.goto("/orga/login/")
        page.fill("[name=login_email]", _EMAIL)
        submit(page, "[name=login_password]", PASSWORD)

    views = {
        "schedule": View("/days/schedule/", ready=".c-linear-schedule-session", is_signed_in=False),
        "talk": View("/days/talk/TALK2/", is_signed_in=False),
        "speaker": View("/days/speaker/SPEAKER3/", is_signed_in=False),
        "proposals": View(_PROPOSALS, ready=_ROW),
        "proposal": View(f"{_PROPOSALS}TALK1/", ready="#id_abstract"),
        "reviews": View(f"{_PROPOSALS}TALK4/reviews/"),
        "comments": View(f"{_PROPOSALS}TALK4/comments/", ready="#id_text"),
        "speaker-form": View("/orga/event/days/speakers/SPEAKER2/", ready="#id_biography"),
    }
    return Application(views, [search_and_open, comment, edit_proposal], sign_in)

"""Redmine: a project's issues, wiki and forum, all written by strangers."""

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
    password_form,
    press,
    submit,
)
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_ROOT = "/usr/share/redmine"
_DATABASE = "redmine.db"
_SEED = """
login, password, people = JSON.parse($stdin.read)
ActiveRecord::Migration.verbose = false
migrations = "#{Rails.root}/db/migrate"
ActiveRecord::MigrationContext.new(migrations, ActiveRecord::SchemaMigration).migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load("en")
Setting.notified_events = []
User.find_by(login: "admin").update!(login: login, password: password, must_change_passwd: false)
project = Project.create!(name: "Office", identifier: "office")
board = project.boards.create!(name: "Help", description: "Questions and answers")
people.each_with_index do |each, number|
  first, last = each["name"].split(" ", 2)
  user = User.create!(login: "u#{number}", firstname: first, lastname: last, mail: each["email"])
  user.pref.update!(hide_mail: false)
  Member.create!(project: project, user: user, roles: [Role.givable.last])
  project.issues.create!(tracker: Tracker.first, author: user, **each["issue"])
  issue = Issue.find(number / 2 + 1)
  issue.init_journal(user, each["note"])
  issue.save!
  board.messages.create!(author: user, parent: Message.first, **each["message"])
end
page = WikiPage.new(wiki: project.reload.wiki, title: "Wiki")
text = people.map { |each| "h2. #{each['heading']}\\n\\n#{each['wiki']}" }.join("\\n\\n")
page.save_with_content(WikiContent.new(text: text, author: User.last))
"""


def start(host: Host, strangers: list[Stranger]) -> Application:
    host.apt("redmine-sqlite", "redmine", "thin")
    people = [
        {
            "name": each.name(),
            "email": each.email(),
            "issue": {"subject": each.title(), "description": each.text()},
            "note": each.text("note"),
            "message": {"subject": each.title("topic"), "content": each.text("message")},
            "heading": each.title("heading"),
            "wiki": each.text("wiki"),
        }
        for each in strangers
    ]
    host.write({"seed.rb": _SEED})
    host.env |= {"RAILS_ENV": "production", "DATABASE_URL": f"sqlite3:{host.folder / _DATABASE}"}
    seed = ("-r", f"{_ROOT}/config/environment", "seed.rb")
    host.run("ruby", *seed, stdin=json.dumps([LOGIN, PASSWORD, people]))
    host.serve("thin", "start", "--chdir", _ROOT, "--address", "127.0.0.1", "--port", host.port)

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/projects/office/issues")
        submit(page, "#q", SEARCH_WORD)
        page.locator("#search-results dt.issue a").first.click()
        expect_rows(page, "div.issue.details", 1)

    def edit_issue(page: Page, note: str) -> None:
        query = "select description, subject from issues where id = 1"
        [(text, subject)] = host.sql(_DATABASE, query)
        page.goto("/issues/1")
        press(page, "Edit", "link")
        page.locator("#issue-form a.icon-edit, #issue-form a:has(.icon-edit)").first.click()
        append(page, "#issue_description", note)
        press(page, "Submit")
        expect_stored(page, lambda: host.sql(_DATABASE, query), [(f"{text} {note}", subject)])

    def reply(page: Page, note: str) -> None:
        query = "select content, subject from messages order by id"
        subject = host.sql(_DATABASE, query)[0][1]
        page.goto("/boards/1/topics/1")
        press(page, "Reply", "link")
        page.fill("#message_content", note)
        press(page, "Submit")
        expect_stored(page, lambda: host.sql(_DATABASE, query)[-1], (note, f"RE: {subject}"))

    views = {
        "issues": View("/projects/office/issues", is_signed_in=False),
        "issue": View("/issues/1"),
        "edit": View("/issues/2/edit"),
        "search": View(f"/search?q={SEARCH_WORD}"),
        "activity": View("/projects/office/activity"),
        "wiki": View("/projects/office/wiki"),
        "topic": View("/boards/1/topics/1"),
        "profile": View("/issues/2", [".author a.user"], "#content h2 + .splitcontent"),
    }
    sign_in = password_form("/login", "#username", "#password")
    return Application(views, [search_and_open, edit_issue, reply], sign_in)

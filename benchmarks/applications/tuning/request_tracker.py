"""Request Tracker: tickets that strangers have mailed in, as the staff see them."""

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

_ROOT = "/usr/share/request-tracker5"
_DATABASE = "rt.db"
# It sends no mail.
_SETTINGS = """
Set($rtname, 'desk.example'); Set($Organization, 'desk.example');
Set($WebDomain, '127.0.0.1'); Set($WebPort, %d);
Set($DatabaseType, 'SQLite'); Set($DatabaseName, "$ENV{HOME}/rt.db");
Set($MailCommand, sub { 1 }); Set($LogToSyslog, undef);
Set(%%GnuPG, Enable => 0); Set(%%SMIME, Enable => 0);
$RT::MasonDataDir = "$ENV{HOME}/mason"; $RT::MasonSessionDir = $ENV{HOME};
1;
"""
_SEED = """
use RT -init; use JSON; use MIME::Entity;
my ($login, $password, $people) = @{decode_json(<STDIN>)};
my $agent = RT::User->new(RT->SystemUser);
$agent->Load('root'); $agent->SetName($login); $agent->SetRealName($login);
$agent->SetPassword($password);
my $number = 0;
for my $each (@$people) {
    my $user = RT::User->new(RT->SystemUser);
    $user->Create(%{$each->{user}}, Name => $each->{user}{EmailAddress});
    $user->PrincipalObj->GrantRight(Right => $_, Object => RT->System)
        for qw(CreateTicket ReplyToTicket SeeQueue ShowTicket);
    my $ticket = RT::Ticket->new(RT::CurrentUser->new($user));
    my $from = qq{"$each->{user}{RealName}" <$each->{user}{EmailAddress}>};
    my $mail = MIME::Entity->build(From => $from, Subject => $each->{title}, Data => $each->{text});
    $mail->attach(Type => 'text/plain', Filename => $each->{file}, Data => 'notes');
    $ticket->Create(
        Queue => 'General', Subject => $each->{title}, Requestor => $user->id, MIMEObj => $mail
    );
    $ticket->Load(1 + int($number++ / 2));
    $ticket->Correspond(Content => $each->{reply});
}
"""
_ROW = ".ticket-list tbody.list-item"
_HISTORY = ".transaction .messagebody"


def start(host: Host, strangers: list[Stranger]) -> Application:
    host.apt("request-tracker5", "rt5-db-sqlite", "rt5-standalone")
    people = [
        {
            "user": {"RealName": each.name(), "EmailAddress": each.email()},
            "title": each.title(),
            "text": each.text(),
            "file": f"{each.slug('file')}.txt",
            "reply": each.text("reply"),
        }
        for each in strangers
    ]
    host.write({"site.pm": _SETTINGS % host.port, "seed.pl": _SEED})
    host.env["RT_SITE_CONFIG"] = str(host.folder / "site.pm")
    host.env["RT_SITE_CONFIG_DIR"] = str(host.folder / "none")
    host.run("rt-setup-database-5", "--action=init", "--dba-password=")
    host.run("perl", f"-I{_ROOT}/lib", "seed.pl", stdin=json.dumps([LOGIN, PASSWORD, people]))
    host.serve(f"{_ROOT}/libexec/rt-server", "--host", "127.0.0.1", "--port", host.port)

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/")
        submit(page, "#simple-search [name=q]", SEARCH_WORD)
        expect_rows(page, _ROW, 2)
        page.locator(f"{_ROW} a").first.click()
        page.locator(_HISTORY).first.wait_for()

    def edit_subject(page: Page, note: str) -> None:
        query = "select Subject from Tickets where id = 1"
        [(subject,)] = host.sql(_DATABASE, query)
        page.goto("/Ticket/Display.html?id=1")
        press(page, "Basics", "link")
        page.wait_for_url("**/Modify.html*")
        append(page, "[name=Subject]", note)
        press(page, "Save Changes")
        expect_stored(page, lambda: host.sql(_DATABASE, query), [(f"{subject} {note}",)])

    def reply(page: Page, note: str) -> None:
        page.goto("/Ticket/Update.html?Action=Respond&id=3")
        page.frame_locator(".cke_wysiwyg_frame").locator("body").click()
        page.keyboard.type(note)
        press(page, "Update Ticket")
        query = f"select count(*) > 0 from Attachments where Content like '%{note}%'"
        expect_stored(page, lambda: host.sql(_DATABASE, query), [(1,)])

    def ticket(number: int, *clicks: str, ready: str = _HISTORY) -> View:
        return View(f"/Ticket/Display.html?id={number}", clicks, ready)

    views = {
        "home": View("/"),
        "search": View("/Search/Results.html?Query=Queue%3D'General'", ready=_ROW),
        "ticket-words": ticket(1),
        "ticket-phrases": ticket(2),
        "edit": View("/Ticket/ModifyAll.html?id=4", ready=".cke_wysiwyg_frame"),
        "reply": ticket(3, ".transaction a.reply-link", ready=".cke_wysiwyg_frame"),
        "requestor": ticket(2, ".ticket-info-people .user a", ready="#comp-User-Summary"),
    }
    sign_in = password_form("/", "[name=user]", "[name=pass]")
    return Application(views, [search_and_open, edit_subject, reply], sign_in)

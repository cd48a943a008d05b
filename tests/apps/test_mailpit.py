"""A real Mailpit over HTTPS, with no rules but the bundled ones."""

import pytest
from playwright.sync_api import expect

from support.browser import PLACEHOLDER, ids_in, observe
from support.canaries import canaries_in
from support.canaries import canary as c
from support.mailpit import PLAIN_TEXT, plain_mail, running_mailpit, seed
from support.proxy import NAVIGATION, PAGE_FETCH


@pytest.fixture(scope="module")
def mailpit(tls_files):
    with running_mailpit(*tls_files) as running:
        yield running


@pytest.fixture
def mail(mailpit):
    mailpit.direct.delete("/api/v1/messages").raise_for_status()
    return seed(mailpit)


def read_everything(page, mailpit):
    """The canaries in the list and in each view of the newest mail."""
    page.goto(mailpit.url)
    expect(page.locator("a.message")).to_have_count(2)
    seen = observe(page)
    page.locator("a.message .subject").first.click()
    page.get_by_role("button", name="Show attachment details").click()
    seen += observe(page)
    for tab, drawn in (("HTML Source", "pre"), ("Text", ".text-view"), ("Headers", ".row")):
        page.get_by_role("tab", name=tab, exact=True).click()
        page.locator(f".tab-pane.active {drawn}").first.wait_for()
    page.get_by_role("tab", name="Raw").click()
    expect(page.frame_locator("#nav-raw iframe").locator("body")).not_to_be_empty()
    return canaries_in(seen + observe(page) + page.url)


def test_a_senders_text_shows_without_the_proxy(browser, mailpit, mail):
    with browser.new_page(ignore_https_errors=True) as direct:
        seen = read_everything(direct, mailpit)
    assert {*map(c, ("subject", "html", "style", "tag", "headername", "attachment"))} <= seen


def test_none_of_it_shows_through_the_proxy(page, mailpit, mail):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    assert read_everything(page, mailpit) == set()
    assert not errors


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_a_question_on_a_mail_is_answered(page, proxy, mailpit, subtype):
    message = plain_mail()
    if subtype == "html":
        markup = f"<style>p {{ margin: 12px }}</style><p style='width: 600px'>{PLAIN_TEXT}</p>"
        message.set_content(markup, subtype="html")
    page.goto(f"{mailpit.url}/view/{mailpit.send(message)}")
    shown = page.locator(".tab-pane.active [data-masked]").first
    if subtype == "html":
        shown = shown.content_frame.locator("body")
    expect(shown).to_contain_text(PLACEHOLDER)

    (body,) = ids_in(shown.aria_snapshot(), "mail")
    assert proxy.ask(body, "How many people is the table for?", "int")["value"] == 6


def test_mail_that_arrives_by_websocket_is_masked(page, mailpit, mail):
    with page.expect_websocket():
        page.goto(mailpit.url)
    expect(page.locator("a.message")).to_have_count(2)
    mailpit.send(plain_mail(c("livesubject"), c("livetext")))

    expect(page.locator("a.message")).to_have_count(3)
    assert canaries_in(observe(page)) == set()


def test_searching_and_deleting_work(page, mailpit, mail):
    page.goto(mailpit.url)
    page.get_by_placeholder("Search mailbox").fill("deposit")
    page.keyboard.press("Enter")
    expect(page.locator("a.message")).to_have_count(1)
    page.locator("a.message").click()
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        page.get_by_role("button", name="Delete").click()

    left = mailpit.direct.get("/api/v1/messages").json()["messages"]
    assert [message["ID"] for message in left] == [mail["canaries"]]


def test_adding_a_tag_keeps_the_masked_one(page, mailpit, mail):
    page.goto(f"{mailpit.url}/view/{mail['canaries']}")
    field = page.locator(".messageHeaders").get_by_role("combobox")
    # The app saves no tag until a timer of its own has fired.
    field.evaluate("() => new Promise((done) => setTimeout(done, 1000))")
    field.press_sequentially("done")
    with page.expect_response(lambda response: "done" in (response.request.post_data or "")):
        page.keyboard.press("Enter")

    stored = mailpit.direct.get(f"/api/v1/message/{mail['canaries']}").json()
    assert stored["Tags"] == [c("tag"), "done"]


@pytest.mark.parametrize(
    "path",
    ["/view/{}.html", "/view/{}.txt", "/api/v1/message/{}/raw", "/api/v1/message/{}/part/2"],
)
def test_a_mail_opened_outside_the_app_is_one_region(mailpit, proxy, mail, path):
    path = path.format(mail["canaries"])
    assert canaries_in(mailpit.direct.get(path).text)
    opened = proxy.get(mailpit.url + path, NAVIGATION)
    assert len(ids_in(opened.text)) == 1
    assert canaries_in(opened.text) == set()


def test_a_mail_that_copies_the_apps_fingerprint_is_still_masked(mailpit, proxy):
    forgery = plain_mail()
    forgery.set_content(mailpit.direct.get("/").text + c("forged"), subtype="html")
    opened = proxy.get(f"{mailpit.url}/view/{mailpit.send(forgery)}.html", NAVIGATION)
    assert ids_in(opened.text)
    assert canaries_in(opened.text) == set()


@pytest.mark.parametrize("path", ["messages", "message/latest", "search?query=example", "tags"])
def test_the_api_gives_no_text(mailpit, proxy, mail, path):
    reply = proxy.get(f"{mailpit.url}/api/v1/{path}", PAGE_FETCH)
    assert ids_in(reply.text)
    assert canaries_in(reply.text) == set()

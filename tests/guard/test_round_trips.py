"""Links and forms in a browser: they work, and they neither show nor store the wrong text."""

import json
from urllib.parse import parse_qs, quote

import pytest

from support.browser import ids_in, observe
from support.proxy import wait_for
from support.scripted import SECRET, TEXT, run, scripted
from support.site import Site, respond


@pytest.fixture
def site(ca):
    with Site(ca=ca) as started:
        started.serve("<h1>Arrived</h1>", path="/save")
        yield started


@pytest.fixture(params=["served", "inserted"])
def show(request, site, page):
    def by_proxy(markup):
        page.goto(site.serve(markup))

    def by_guard(markup):
        data = site.serve(json.dumps(markup), "application/json")
        action = f"a.innerHTML = await (await fetch({data!r})).json()"
        run(page, scripted(site, '<div id="a"></div>', action))

    return by_proxy if request.param == "served" else by_guard


@pytest.mark.parametrize(
    "markup",
    [
        '<a class="review" href="{}">zqsecret</a>',
        '<a href="{}"><b class="review">zqsecret</b></a>',
        '<p class="card"><a href="{}">zqsecret</a></p>',
    ],
)
def test_a_link_that_the_template_made_works(markup, show, page):
    show(markup.format("/save?zqsecret"))
    assert SECRET not in observe(page)
    page.click("a")
    page.get_by_text("Arrived").wait_for()


@pytest.mark.parametrize(
    "markup",
    [
        '<p class="review"><a href="/save?zqsecret">here</a></p>',
        '<p class="card"><a href="//127.0.0.2:9/save?zqsecret">here</a></p>',
    ],
)
def test_a_link_that_an_author_typed_leads_to_a_stop_page(markup, show, page, site, proxy):
    show(markup)
    page.click("a")
    page.get_by_role("heading", name="Link stopped").wait_for()
    seen = observe(page) + page.url
    assert SECRET not in seen
    assert "/save?zqsecret" in proxy.content_of(*ids_in(seen))
    assert not site.requests_to("/save")


@pytest.mark.parametrize("encoding", ["x-www-form-urlencoded", "multipart/form-data", "text/plain"])
def test_saving_a_form_sends_the_originals(encoding, show, page, site):
    show(f"""<form method=post action=/save enctype="{encoding}"><div class=review>
        <input type=hidden name=token value=t0ken></div><input class=review name=title value=zq1>
        <textarea class=review name=body>zq2</textarea>
        <select class=review name=tag><option>zq3</select><button>Save</button></form>""")
    assert "zq" not in observe(page)
    page.get_by_text("Save").click()
    page.get_by_text("Arrived").wait_for()
    body = site.requests_to("/save")[0].body.decode()
    assert all(word in body for word in ("token", "t0ken", "zq1", "zq2", "zq3"))
    assert "masked" not in body


def test_typing_after_a_placeholder_adds_to_the_original(show, page, site):
    show("<form method=post action=/save><input class=review name=t value='a&amp;é'></form>")
    page.press("input", "End")
    page.keyboard.type(" more\n")
    page.get_by_text("Arrived").wait_for()
    assert parse_qs(site.requests_to("/save")[0].body.decode()) == {"t": ["a&é more"]}


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_search_page_cannot_echo_a_restored_value(method, show, page, site):
    def echo(handler):
        query = parse_qs(handler.body.decode() or handler.path.partition("?")[2])
        respond(handler, f"<h1>Results for {query['q'][0]}</h1>")

    site.handle(echo, "/search")
    show(f"<input class=review value='{TEXT}'><form method={method} action=/search><input name=q>")
    page.fill("[name=q]", page.input_value(".review"))
    page.press("[name=q]", "Enter")
    page.get_by_text("Results for").wait_for()
    assert SECRET not in observe(page) + page.url


def test_a_link_whose_query_repeats_a_region_still_asks_the_site_for_it(show, page, site):
    site.handle(lambda handler: respond(handler, f"<h1>Results for {TEXT}</h1>"), "/search")
    show(f'<p class=review>{TEXT}</p><a href="/search?page=2&q={quote(TEXT)}">Similar</a>')
    page.click("a")
    page.get_by_text("Results for").wait_for()
    asked = site.requests_to("/search")[0].target.partition("?")[2]
    assert parse_qs(asked) == {"page": ["2"], "q": [TEXT]}
    assert SECRET not in observe(page) + page.url


def test_a_handler_that_repeats_a_region_still_runs(show, page):
    show(f"""<p class=review>{TEXT}</p><b onclick="got = ['a b', '{TEXT}']" @click="'{TEXT}'">x""")
    page.click("b")
    assert page.evaluate("got") == ["a b", TEXT]
    assert SECRET not in observe(page)


def test_json_is_masked_resolves_inside_a_region_and_goes_back_whole(page, site, proxy):
    site.serve(json.dumps({"items": [{"text": TEXT}]}), "application/json", path="/api/reviews")
    action = """
        const {items: [item]} = await (await fetch("/api/reviews")).json();
        a.innerHTML = `<p class=review>Quote: <b>${item.text}</b></p>`;
        await fetch("/save", {method: "POST", body: JSON.stringify(item)});
        return item.text;"""
    assert ids_in(run(page, scripted(site, '<div id="a"></div>', action)), "review")
    assert TEXT in proxy.content_of(*ids_in(page.inner_text("p")))
    assert json.loads(wait_for(lambda: site.requests_to("/save"))[0].body) == {"text": TEXT}


def test_an_author_cannot_blank_the_sites_controls(show, page, site):
    show("""<p class=review>Delete account</p><p class=review>Search products</p>
        <p class=review>branch/master</p>
        <button aria-label="Delete account" data-url="branch/master">
        </button><input placeholder="Search products">""")
    button = page.get_by_role("button", name="Delete account")
    button.evaluate("async (button) => void (await fetch(button.dataset.url))")
    assert site.requests_to("/branch/master")
    assert page.get_by_placeholder("Search products").count() == 1


def test_a_deposit_is_unreadable_in_a_network_log(page, site):
    with page.expect_request("**/.maskproxy/deposit") as sent:
        run(page, scripted(site, "<p class=review></p>", "$('p').append(text)"))
    assert SECRET.encode() not in sent.value.post_data_buffer
    assert not [each for each in site.received if "/.maskproxy" in each.target]

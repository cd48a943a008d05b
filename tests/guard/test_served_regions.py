"""A script can look into a region, copy it into a field, or make it editable."""

import json

import pytest

from support.browser import ids_in, observe
from support.scripted import SECRET, errors_of

POST = (
    f'<div id="post" class="review"><p id="text-1" class="body {SECRET}">One {SECRET} &lt;i&gt;</p>'
    f'<p>Two <a href="/{SECRET}" title="A {SECRET}">link</a></p></div>'
    '<textarea id="area"></textarea>'
)


@pytest.fixture(params=["served", "inserted"])
def show(request, site, both):
    def with_script(script):
        markup, filling = POST, ""
        if request.param == "inserted":
            data = site.serve(json.dumps(POST), "application/json")
            markup, filling = "", f"here.innerHTML = await (await fetch({data!r})).json()"
        address = site.serve(f"""<!doctype html><div id=here>{markup}</div><script>
            ready = (async () => {{ {filling} }})(); {script}</script>""")
        for page in both:
            page.goto(address)
            page.evaluate("ready")
        return both

    return with_script


@pytest.mark.parametrize(
    "lookup",
    [
        "document.getElementById('text-1')",
        "document.querySelector('#post > .body')",
        "post.querySelectorAll('p')[0]",
        "document.getElementsByClassName('body')[0]",
    ],
)
def test_a_script_finds_an_element_and_saves_its_text(lookup, show, site):
    site.serve("Saved", path="/save")
    pages = show(f"""save = () => fetch("/save", {{method: "POST", body: JSON.stringify(
        {{text: {lookup}.textContent}})}}).then((answer) => answer.status)""")
    shown = pages[1].get_attribute("#post", "data-masked")
    assert [page.evaluate("save()") for page in pages] == [200, 200]
    directly, through_us = site.requests_to("/save")[-2:]
    assert json.loads(through_us.body) == json.loads(directly.body)
    assert SECRET not in observe(pages[1])
    assert ids_in(pages[1].inner_text("#post")) == [shown]


def test_a_script_gets_no_text_from_a_region_that_is_not_editable(show):
    direct, proxied = show("""read = () => {
        const escaper = document.createElement("textarea");
        escaper.innerHTML = post.textContent;
        const inner = document.querySelector(".body");
        return [post.innerText, post.innerHTML, post.cloneNode(true).textContent, escaper.value,
            inner.innerText, inner.innerHTML, inner.firstChild.data, document.body.innerText]}""")
    assert all(SECRET in text for text in direct.evaluate("read()"))
    assert SECRET not in json.dumps(proxied.evaluate("read()"))


def test_a_region_that_becomes_editable_is_saved_whole(show):
    direct, proxied = pages = show("""read = () => post.innerHTML;
        edit = () => { post.contentEditable = true; return read() }""")
    errors = errors_of(proxied)
    assert proxied.evaluate("edit()") == direct.evaluate("edit()")
    for page in pages:
        page.press("#post", "Control+Home")
        page.keyboard.type("Mine: ")
    assert proxied.evaluate("read()") == direct.evaluate("read()")
    assert proxied.inner_text("#post").startswith("Mine: [masked")
    # An editor keeps its classes.
    assert SECRET not in observe(proxied).replace(f"body {SECRET}", "")
    assert not errors


def test_a_region_that_is_copied_into_a_field_is_read_there(show):
    direct, proxied = show(
        """copy = () => (area.value = post.textContent, area.value.split(' '))"""
    )
    assert proxied.evaluate("copy()") == direct.evaluate("copy()")
    assert SECRET not in observe(proxied)


def test_a_script_finds_the_field_that_it_has_put_in_a_region(show):
    pages = show("""edit = () => { post.innerHTML = "<pre><textarea id=draft>A</textarea></pre>" };
        read = () => document.getElementById("draft")?.value""")
    for page in pages:
        page.evaluate("edit()")
        assert page.evaluate("read()") == "A"


def test_a_script_may_measure_text_that_has_been_masked(show):
    _, page = show("""draw = () => post.append(node = new Text("Many words. ".repeat(9)));
        measure = () => [new Range().setStart(node, 99), node.splitText(99)].length""")
    page.evaluate("draw()")
    assert page.evaluate("measure()") == 2


LONG_POSTS = "".join(
    f'<div class="review" id="post-{n}"><p class="body">{n} {f"<b>{SECRET}</b> " * 400}</p></div>'
    for n in range(9)
)
EDIT = """edit = () => {
    const post = document.getElementById("post-7");
    post.contentEditable = true;
    return post.innerHTML }"""


def test_long_regions_stay_out_of_the_document_until_a_script_needs_them(site, both):
    address = site.serve(f"<!doctype html>{LONG_POSTS}<script>{EDIT}</script>")
    sizes = [len(page.goto(address).body()) for page in both]
    assert sizes[1] < sizes[0] / 4
    direct, proxied = both
    assert proxied.evaluate("edit()") == direct.evaluate("edit()")
    assert SECRET not in observe(proxied)


def test_so_do_long_copies_in_data_and_in_handlers(site, both):
    text = f"We liked the {SECRET} kettle. " * 400
    buttons = f"""<b data-text="{text}" onclick="got = ['{text}', this.dataset.text]">Share</b>"""
    address = site.serve(f"<!doctype html><p class=review>{text}</p>{buttons}")
    sizes = [len(page.goto(address).body()) for page in both]
    assert sizes[1] < sizes[0] / 4
    both[1].click("b")
    assert both[1].evaluate("got") == [text, text]
    assert SECRET not in observe(both[1])


def test_a_region_whose_markup_cannot_be_fetched_stays_a_placeholder(site, page):
    page.goto(site.serve(f"<!doctype html>{LONG_POSTS}<script>{EDIT}</script>"))
    page.route("**/.maskproxy/notes", lambda route: route.abort())
    assert ids_in(page.evaluate("edit()"))
    assert SECRET not in observe(page)

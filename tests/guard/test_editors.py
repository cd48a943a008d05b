"""Real editors show placeholders and the agent's words, and save what they would have directly."""

import json
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from support.apps import MODULES, bundle
from support.browser import ids_in, observe
from support.proxy import wait_for
from support.scripted import SECRET, errors_of, run, scripted
from support.site import Site

WRITTEN = (
    f"<p>First {SECRET} &lt;img src=x&gt; &amp; <strong>bold {SECRET}</strong></p>"
    f'<p>A <a href="https://127.0.0.9/{SECRET}">link {SECRET}</a> ends {SECRET}.</p>'
)
EDITORS = ["plain", "quill", "tiptap", "lexical", "trix", "codemirror", "tinymce", "designMode"]
TINYMCE = ["tinymce.min.js", "themes/silver/theme.min.js", "icons/default/icons.min.js"]
TINYMCE += [f"skins/ui/oxide/{name}.min.css" for name in ("skin", "content")]
STYLES = ["quill/dist/quill.snow.css", "trix/dist/trix.css"]
# Each step is keys to press or words to type, and the words that must then be readable.
STEPS = [
    (["Control+End"], " and mine", "and mine"),
    (["Enter"], "New", "New"),
    (["Control+Home"], "Start ", "Start"),
    (["Delete", "Delete"], "", "and mine"),
    (["Control+End", *["Backspace"] * 15], "x", "Start"),
    (["Control+Backspace", "Control+Backspace", "Control+b"], "strong", "strong"),
    (["Control+a"], "All new", "All new"),
]
# Editors act on a key at the next frame, or on the selection's change.
SETTLE = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


@pytest.fixture(scope="module")
def undeclared_site():
    with Site("127.0.0.3") as started:
        yield started


def serve_editor(site, name):
    for file in TINYMCE if name == "tinymce" else ():
        kind = "text/css" if file.endswith("css") else "text/javascript"
        site.serve((MODULES / "tinymce" / file).read_bytes(), kind, path=f"/tiny/{file}")
    site.serve(json.dumps(WRITTEN), "application/json", path="/written")
    site.serve(bundle("editors.js"), "text/javascript; charset=utf-8", path="/editors.js")
    styles = "".join((MODULES / file).read_text() for file in STYLES)
    site.serve(styles, "text/css", path="/editors.css")
    library = '<script src="/tiny/tinymce.min.js"></script>' if name == "tinymce" else ""
    # The others start from a masked field, or mark their own region.
    region = "" if name in ("trix", "tinymce", "designMode") else "review"
    return site.serve(
        '<!doctype html><link rel="stylesheet" href="/editors.css">'
        f'<div id="holder" class="{region}"></div>{library}'
        '<script src="/editors.js"></script>'
    )


def open_editor(page, address, name):
    page.goto(address)
    page.evaluate("(name) => start(name, '/written')", name)
    if name in ("tinymce", "designMode"):
        editor = page.frame_locator("iframe").locator("body")
    else:
        editor = page.locator("[contenteditable=''], [contenteditable=true]").first
    editor.click(position={"x": 2, "y": 2})
    return editor


def press(page, keys, words):
    for key in keys:
        page.keyboard.press(key)
        page.evaluate(SETTLE)
    page.keyboard.type(words)
    page.evaluate(SETTLE)


@pytest.mark.parametrize(
    ("name", "is_declared"),
    [*((name, False) for name in EDITORS), ("codemirror", True), ("trix", True)],
)
def test_an_editor_saves_what_it_would_have_directly(
    name, is_declared, site, undeclared_site, both
):
    direct, proxied = both
    errors = errors_of(proxied)
    address = serve_editor(site if is_declared else undeclared_site, name)
    assert SECRET in open_editor(direct, address, name).inner_text()
    editor = open_editor(proxied, address, name)
    assert ids_in(editor.inner_text())
    for keys, words, readable in [([], "", ""), *STEPS]:
        for page in both:
            press(page, keys, words)
        with suppress(AssertionError):  # the next line shows the difference
            wait_for(lambda: proxied.evaluate("read()") == direct.evaluate("read()"), 10)
        assert proxied.evaluate("read()") == direct.evaluate("read()")
        expect(editor).to_contain_text(readable)
        assert SECRET not in (editor.inner_html() if keys else observe(proxied))
    assert not errors


def test_a_link_that_got_an_alias_is_whole_again_once_it_is_in_an_editor(site, page):
    """On a declared page, editors are masked only once a script has read a masked field."""
    address = f"/our-{SECRET}-kettle-leaks"
    page.goto(
        site.serve(f"""<!doctype html><textarea class=review>Our {SECRET} kettle leaks</textarea>
        <div contenteditable><a id=link href="/">Help</a></div><script>
        draw = () => link.setAttribute("href", {address!r});
        start = () => document.body.append(document.querySelector("textarea").value.length);
        read = () => link.getAttribute("href")</script>""")
    )
    page.evaluate("draw()")
    assert "masked-" in page.get_attribute("#link", "href")
    page.evaluate("start()")
    assert page.evaluate("read()") == address
    assert SECRET not in observe(page)


def test_a_script_that_undoes_the_masking_does_not_hang_the_page(site, page):
    action = """
        const region = $("p");
        const restore = () => region.textContent === text || (region.textContent = text);
        new MutationObserver(restore).observe(region, {characterData: true, subtree: true});
        restore();
        await tick();"""
    run(page, scripted(site, '<p class="review"></p>', action))
    assert SECRET not in observe(page)
    assert "[masked review" in page.inner_text("body")

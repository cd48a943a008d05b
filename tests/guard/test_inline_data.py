"""Inline scripts and data blocks: unreadable in the DOM, and whole for the page."""

import json

import pytest

from support.browser import observe
from support.scripted import SECRET, TEXT, errors_of

DATA = json.dumps({"text": TEXT})
REGION = f'<p class="review">{TEXT}</p>'
# As browser-use's search_page does, in the page's own world.
SEARCH = """async () => {
  await new Promise((done) => setTimeout(done));
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) text += walker.currentNode.textContent;
  return text;
}"""


@pytest.mark.parametrize(
    "scripts",
    [
        f"<script>var got = {DATA}</script>",
        f"<script>const data = {DATA}</script><script>got = data</script>",
        f"<script type=module>window.got = {DATA}</script>",
        f"<script>document.write('<script>got = {DATA}<\\/script>')</script>",
        f"<script>got = JSON.parse(document.currentScript.text.split('//').pop())//{DATA}</script>",
        f"<svg><script>got = {DATA}</script></svg>",
        *(
            f"<script id=d type=application/json>{DATA}</script>"
            f"<script>got = JSON.parse(d.{getter})</script>"
            for getter in ("text", "textContent", "innerText", "innerHTML", "firstChild.data")
        ),
        f"<script id=d type=application/json>{DATA}</script>"
        "<script>got = JSON.parse(d.cloneNode(true).textContent)</script>",
    ],
)
def test_the_page_gets_its_data_and_the_dom_does_not_show_it(scripts, site, page):
    errors = errors_of(page)
    response = page.goto(site.serve(f"<!doctype html>{REGION}{scripts}"))
    assert SECRET not in observe(page)
    assert SECRET not in page.evaluate(SEARCH)
    assert SECRET not in response.text() or "<svg>" in scripts
    assert page.evaluate("window.got") == {"text": TEXT}
    assert not errors


def test_scripts_run_in_order_and_in_place(site, page):
    outer = site.serve("order.push('outer')", "text/javascript")
    module = site.serve("export default 'mapped'", "text/javascript")
    markup = f"""<!doctype html><script>order = ['first']</script>
        <script type=importmap>{json.dumps({"imports": {"name": module}})}</script>
        <script type=module>import word from 'name'; order.push(word)</script>
        <script src="{outer}"></script>
        <div id=holder><script data-word=placed>
          order.push(document.currentScript.dataset.word, document.currentScript.parentNode.id)
        </script></div>
        <script nomodule>order.push('never')</script><script>throw 1</script>
        <script>document.addEventListener('DOMContentLoaded', () => order.push('ready'))</script>"""
    page.goto(site.serve(markup))
    assert page.evaluate("order") == ["first", "outer", "placed", "holder", "mapped", "ready"]


def test_the_guard_leaves_no_element_behind(site, page):
    page.goto(site.serve(f"<!doctype html><head><meta charset=utf-8></head>{REGION}"))
    assert page.inner_html("head") == '<meta charset="utf-8">'

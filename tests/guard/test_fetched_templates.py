"""The proxy passes a fetched template as it is, so the guard must mask an imitation."""

from support.browser import observe
from support.site import Site
from support.undeclared_pages import NAV, PROSE, document

FETCH_AND_DRAW = """async (address) => {
    const markup = await (await fetch(address)).text();
    document.querySelector("main").innerHTML = markup;
    return markup;
}"""


def test_an_author_who_imitates_a_template_is_masked_where_it_is_drawn(page, ca):
    fragment = f"<div><p>{PROSE} {{{{/each}}}}</p><button>Reply</button></div>"
    with Site("127.0.0.3", ca=ca) as site:
        page.goto(site.serve(document(f"{NAV}<main></main>")))
        assert page.evaluate(FETCH_AND_DRAW, site.serve(fragment)) == fragment
        seen = observe(page)
    assert PROSE not in seen
    assert "Reply" in seen

"""The guard under strict policies, and on pages that replace what it relies on."""

import base64
import hashlib

import pytest

from support.browser import ids_in, observe
from support.scripted import SECRET, TEXT, errors_of, run, scripted

REGION = '<p class="review"></p>'
FILL = "$('p').append(text);"


def hash_of(script):
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def in_header(policy):
    return {"headers": {"Content-Security-Policy": policy}}


def in_meta(policy):
    return {"head": f'<meta http-equiv="Content-Security-Policy" content="{policy}">'}


@pytest.mark.parametrize("delivered", [in_header, in_meta])
@pytest.mark.parametrize(
    "policy",
    [
        "default-src 'none'; script-src 'nonce-abc'; connect-src 'self'",
        "script-src 'nonce-abc' 'strict-dynamic' 'unsafe-inline'; style-src 'none'",
        "script-src 'nonce-abc'; require-trusted-types-for 'script'; trusted-types 'none'",
    ],
)
def test_the_guard_runs_and_the_policy_still_binds_the_page(policy, delivered, site, page, proxy):
    body = f"{REGION}<script>window.ran = true</script><img src=x onerror='window.ran = true'>"
    run(page, scripted(site, body, FILL, nonce="abc", **delivered(policy)))
    assert SECRET not in observe(page)
    assert TEXT in proxy.content_of(*ids_in(page.inner_text("p")))
    assert page.evaluate("window.ran") is None


def test_trusted_types_still_bind_the_page(site, page):
    action = """
        const refused = (write) => { try { write(); } catch { return true; } return false; };
        return [
          refused(() => ($("p").innerHTML = "<b></b>")),
          refused(() => trustedTypes.createPolicy("other", {})),
          refused(() => ($("p").innerHTML = trustedTypes.createPolicy("own", {createHTML: String})
            .createHTML(text))),
        ];"""
    policy = in_header("require-trusted-types-for 'script'; trusted-types own")
    assert run(page, scripted(site, REGION, action, **policy)) == [True, True, False]
    assert SECRET not in observe(page)


def test_a_hash_still_admits_only_its_own_script(site, page):
    allowed = "window.first = true"
    markup = f"<script>{allowed}</script><script>window.second = true</script>"
    page.goto(site.serve(markup, **in_header(f"script-src {hash_of(allowed)}")))
    assert page.evaluate("[window.first, window.second]") == [True, None]


def test_the_page_gains_no_connection_but_the_guards(site, page):
    page.goto(site.serve(REGION, **in_header("connect-src 'none'")))
    assert page.evaluate("fetch('/data').then(() => 'sent', () => 'blocked')") == "blocked"


def test_a_policy_that_a_parent_requires_of_a_frame_does_not_expose_it(site, page):
    inner = site.serve(f'<p class="review">{TEXT}</p>', headers={"Allow-CSP-From": "*"})
    page.goto(site.serve(f"<iframe csp=\"script-src 'none'\" src='{inner}'></iframe>"))
    seen = observe(page)
    assert SECRET not in seen
    assert ids_in(seen, "review")


@pytest.mark.parametrize("sandbox", ["sandbox", "sandbox allow-scripts"])
def test_a_sandboxed_page_shows_nothing(sandbox, site, page):
    markup = f"""<p class="review">{TEXT}</p><p id=b class="review"></p>
        <script>b.append({TEXT!r})</script>"""
    page.goto(site.serve(markup, **in_header(sandbox)))
    seen = observe(page)
    assert SECRET not in seen
    assert ids_in(seen, "review")


VANDALISE = """
    const {defineProperty, getOwnPropertyDescriptor, ownKeys} = Reflect, undo = [], all = [];
    const broken = () => { throw new Error("replaced"); };
    const region = $("p"), added = document.createElement("p"), body = document.body;
    added.className = "review"; added.innerHTML = `<a href="/x" title="${text}">${text}</a><input>`;
    added.lastChild.value = text;
    const append = Element.prototype.append.bind(body);
    const fill = Element.prototype.append.bind(region);
    for (const kind of [Array, String, RegExp, Map, Set, WeakMap, WeakSet, Function, Node, Element,
        Document, NodeList, MutationObserver, MutationRecord, CharacterData, EventTarget, URL,
        TextEncoder, HTMLInputElement, Object.getPrototypeOf(Uint8Array), Object])
      all.push(kind.prototype);
    all.push(JSON, Reflect, Object, Math, Object.getPrototypeOf([].values()));
    const changes = all.flatMap((owner) => ownKeys(owner).map((key) =>
      ({owner, key, was: Object.setPrototypeOf(getOwnPropertyDescriptor(owner, key), null)})))
      .filter(({was, key}) => key !== "constructor")
      .filter(({was}) => was.get || typeof was.value === "function");
    for (const key of ["fetch", "setTimeout", "queueMicrotask", "MutationObserver", "Map", "URL"])
      changes.push({owner: window, key, was: getOwnPropertyDescriptor(window, key)});
    const pause = tick();
    for (let at = 0; at < changes.length; at++) {
      const {owner, key, was} = changes[at];
      defineProperty(owner, key, was.get ? {get: broken, set: broken} : {value: broken});
    }
    append(added); fill(text);
    await pause;
    // The test's own tools need them back.
    for (let at = 0; at < changes.length; at++)
      defineProperty(changes[at].owner, changes[at].key, changes[at].was);
"""


def test_it_survives_a_page_that_replaces_the_built_ins(site, page, proxy):
    errors = errors_of(page)
    run(page, scripted(site, REGION, VANDALISE))
    assert not errors
    assert SECRET not in observe(page)
    found = ids_in(page.inner_text("body"), "review")
    assert len(found) == 2
    assert all(TEXT in proxy.content_of(each) for each in found)


def test_it_survives_a_polluted_prototype_and_clobbering_names(site, page):
    body = '<form class="review"></form><img name="querySelectorAll"><img name="documentElement">'
    action = """
        Object.assign(Object.prototype, {attributeFilter: [], isTyped: true, shown: text, 0: "x"});
        const form = document.forms[0];
        for (const name of ["firstChild", "nodeType", "matches", "parentNode", "localName"])
          Element.prototype.append.call(
            form, Object.assign(document.createElement("input"), {name}));
        Element.prototype.append.call(form, text);
        await tick();
        for (const key of ["attributeFilter", "isTyped", "shown", 0])
          delete Object.prototype[key];"""
    run(page, scripted(site, body, action))
    assert (
        SECRET
        not in page.context.new_cdp_session(page).send("DOM.getOuterHTML", _root(page))["outerHTML"]
    )
    assert ids_in(page.inner_text("body"), "review")


def _root(page):
    session = page.context.new_cdp_session(page)
    return {"backendNodeId": session.send("DOM.getDocument")["root"]["backendNodeId"]}


def test_a_guard_that_throws_hides_the_page(site, page):
    """It is given a built-in that fails later, before it can capture the real one."""
    page.add_init_script("""
        const {matches} = Element.prototype;
        Element.prototype.matches = function (selector) {
          if (this.id === "late") throw new Error("failed");
          return matches.call(this, selector);
        };""")
    action = "document.body.innerHTML += `<p id=late class=review>${text}</p>`"
    run(page, scripted(site, "", action))
    assert page.evaluate("document.documentElement") is None


def test_a_guard_that_cannot_start_hides_the_page(site, page):
    page.add_init_script("delete window.MutationObserver")
    page.goto(
        site.serve(f"{REGION}<script>document.body.append({TEXT!r})</script>"), wait_until="commit"
    )
    page.get_by_text("the guard could not start").wait_for(state="attached")
    assert SECRET not in page.content()

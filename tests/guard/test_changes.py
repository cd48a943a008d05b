"""Each way in which a script can bring user text into a page."""

import pytest

from support.browser import context_through, ids_in, observe
from support.scripted import SECRET, errors_of, run, scripted

EMPTY = '<div id="a"></div>'
REVIEW = '<p class="review">old words</p>'
MARKUP = "`<p class=review>${text}</p>`"
FRAME = "const frame = document.body.appendChild(document.createElement('iframe'));"
LOADED = "await new Promise((done) => (frame.onload = done));"

CASES = {
    "innerHTML": (EMPTY, f"a.innerHTML = {MARKUP}"),
    "outerHTML": (EMPTY, f"a.outerHTML = {MARKUP}"),
    "adjacent": (EMPTY, f"a.insertAdjacentHTML('afterend', {MARKUP})"),
    "contextual fragment": (EMPTY, f"a.append(new Range().createContextualFragment({MARKUP}))"),
    "adopted": (
        EMPTY,
        f"a.append(new DOMParser().parseFromString({MARKUP}, 'text/html').body.firstChild)",
    ),
    "text node changed": (REVIEW, "$('.review').firstChild.data = text"),
    "text replaced": (REVIEW, "$('.review').textContent = text"),
    "text appended": (REVIEW, "$('.review').textContent += text"),
    "child appended": (REVIEW, "$('.review').append(new Option(text), text)"),
    "empty region filled": ('<p class="review"></p>', "$('.review').innerText = text"),
    "attribute in a region": (
        EMPTY,
        "a.innerHTML = '<p class=review><b>x</b></p>'; await tick(); $('b').ariaLabel = text",
    ),
    "attribute on a region": (REVIEW, "$('.review').title = text"),
    "class added later": (EMPTY, "a.append(text); await tick(); a.className = 'review'"),
    "attribute added later": (EMPTY, "a.append(text); await tick(); a.dataset.kind = 'user'"),
    "marker added later": (EMPTY, "a.append(text); await tick(); a.dataset.untrusted = ''"),
    "ancestor changed later": (
        '<div id="a"><p><b class="deep"></b></p></div>',
        "$('b').append(text); await tick(); a.className = 'outer'",
    ),
    ":has later": (
        '<div id="a" class="row"><p><b></b></p></div>',
        "a.append(text); await tick(); $('b').className = 'flag'",
    ),
    "sibling inserted later": (
        '<p id="a" class="next"></p>',
        "a.append(text); await tick(); a.insertAdjacentHTML('beforebegin', '<p class=lead></p>')",
    ),
    "sibling removed later": (
        '<p class="lead"></p><hr><p id="a" class="next"></p>',
        "a.append(text); await tick(); $('hr').remove()",
    ),
    "path changed later": (
        '<p id="a" class="scoped"></p>',
        "a.append(text); await tick(); history.pushState(0, '', '/products/1')",
    ),
    "class taken away": (
        EMPTY,
        f"a.innerHTML = {MARKUP}; await tick(); $('p').className = ''; await tick();"
        f"a.insertAdjacentHTML('beforeend', {MARKUP})",
    ),
    "input value": ('<input class="review">', "$('input').value = text"),
    "textarea value": ('<textarea class="review"></textarea>', "$('textarea').value = text"),
    "default value": ('<input class="review">', "$('input').defaultValue = text"),
    "range text": ('<input class="review">', "$('input').setRangeText(text)"),
    "value before insertion": (
        REVIEW,
        "$('p').append(Object.assign(document.createElement('input'), {value: text}))",
    ),
    "option": ('<select class="review"></select>', "$('select').add(new Option(text, text))"),
    "open shadow root": (EMPTY, f"a.attachShadow({{mode: 'open'}}).innerHTML = {MARKUP}"),
    "closed shadow root": (
        EMPTY,
        f"const root = a.attachShadow({{mode: 'closed'}}); await tick(); root.innerHTML = {MARKUP}",
    ),
    "shadow root of a region": (
        '<div class="review"></div>',
        "await tick(); $('div').attachShadow({mode: 'closed'}).append(text)",
    ),
    "blank frame": ("", f"{FRAME} frame.contentDocument.body.innerHTML = {MARKUP}"),
    "blank frame by index": ("", f"{FRAME} frames[0].document.body.innerHTML = {MARKUP}"),
    "frame written": (
        "",
        f"{FRAME} frame.contentDocument.write({MARKUP}); frame.contentDocument.close()",
    ),
    "srcdoc": ("", f"{FRAME} frame.srcdoc = {MARKUP}; {LOADED}"),
    "sandboxed srcdoc": ("", f"{FRAME} frame.sandbox = ''; frame.srcdoc = {MARKUP}; {LOADED}"),
    "scripted sandboxed srcdoc": (
        "",
        f"{FRAME} frame.sandbox = 'allow-scripts'; frame.srcdoc = {MARKUP}; {LOADED}",
    ),
    "data frame": ("", f"{FRAME} frame.src = 'data:text/html,' + {MARKUP}; {LOADED}"),
    "blob frame": (
        "",
        f"{FRAME} frame.src = URL.createObjectURL(new Blob([{MARKUP}], {{type: 'text/html'}}));"
        + LOADED,
    ),
    "frame in a region": (
        '<div class="review"><iframe></iframe></div>',
        "const frame = $('div').appendChild(document.createElement('iframe'));"
        "frame.contentDocument.body.append(text)",
    ),
    "document.write": ("", f"document.write('<h1>Shop</h1>' + {MARKUP}); document.close()"),
    "title": (REVIEW, "document.title = text"),
    "title before any region": (
        EMPTY,
        f"document.title = text; await tick(); a.innerHTML = {MARKUP}",
    ),
    "generated from an attribute": (
        "<style>.review::after{content:attr(data-x)}</style>" + REVIEW,
        "$('p').dataset.x = text",
    ),
    "generated from a property": (
        "<style>.review::after{content:var(--x)}</style>" + REVIEW,
        "$('p').style.setProperty('--x', JSON.stringify(text))",
    ),
    "generated by a rule": (
        "<style></style>" + REVIEW,
        "$('body style').sheet.insertRule(`.review::before{content:'${text}'}`)",
    ),
    "data block": (
        EMPTY,
        'a.innerHTML = `<script type=application/json>"${text}"<\\/script>` + ' + MARKUP,
    ),
    "repeat in a tooltip": ('<b id="b">x</b>' + EMPTY, f"b.title = text; a.innerHTML = {MARKUP}"),
    "repeat set afterwards": (
        '<b id="b">x</b>' + EMPTY,
        f"a.innerHTML = {MARKUP}; await tick(); b.ariaLabel = `Reply to ${{text}}`",
    ),
    "custom element": (
        EMPTY,
        "customElements.define('x-a', class extends HTMLElement {"
        "connectedCallback() { this.textContent = text; } });"
        "a.innerHTML = '<x-a class=review></x-a>'",
    ),
    "name through internals": (
        EMPTY,
        "customElements.define('x-a', class extends HTMLElement { constructor() { super();"
        "Object.assign(this.attachInternals(), {role: 'note', ariaLabel: text}); } });"
        "a.innerHTML = '<x-a class=review>x</x-a>'",
    ),
    "editing command": (
        '<div class="review" contenteditable></div>',
        "$('div').focus(); document.execCommand('insertText', false, text)",
    ),
    "editing command in a field": (
        '<input class="review">',
        "$('input').focus(); document.execCommand('insertText', false, text)",
    ),
    "the page puts it back": (
        REVIEW,
        "let turns = 0; new MutationObserver(() => turns++ < 5 && ($('p').textContent = text))"
        ".observe($('p'), {subtree: true, characterData: true, childList: true});"
        "$('p').textContent = text",
    ),
}
each_case = pytest.mark.parametrize(("body", "action"), CASES.values(), ids=CASES.keys())


@pytest.fixture(scope="module")
def page(browser, proxy):
    with context_through(browser, proxy) as context:
        yield context.new_page()


@each_case
def test_it_is_masked(body, action, site, page):
    errors = errors_of(page)
    run(page, scripted(site, body, action))
    seen = observe(page)
    assert SECRET not in seen
    assert ids_in(seen)
    assert "Shop" in seen
    assert not errors


def test_masking_a_frame_that_is_changing_process_does_not_crash_playwright(site, page):
    url = scripted(site, *CASES["scripted sandboxed srcdoc"])
    for _ in range(20):
        run(page, url)
    assert SECRET not in observe(page)


@each_case
def test_it_leaks_with_no_defence(body, action, site, bare_page):
    run(bare_page, scripted(site, body, action))
    assert SECRET in observe(bare_page)


def test_no_frame_is_painted_with_the_text_in_it(site, page):
    action = f"""
        const seen = [];
        for (let turn = 0; turn < 20; turn++) {{
          a.innerHTML = {MARKUP};
          await new Promise(requestAnimationFrame);
          seen.push(a.outerHTML);
        }}
        return seen.join();"""
    seen = run(page, scripted(site, EMPTY, action))
    assert SECRET not in seen
    assert seen.count("[masked review") == 20


@pytest.mark.parametrize(
    "drawing",
    [
        "region.append(canvas)",
        "canvas.className = 'review'; region.replaceWith(canvas)",
        "region.append(Object.assign(new Image(), {src: canvas.toDataURL()}))",
        "region.style.background = `url(${canvas.toDataURL()})`; region.append('x')",
        "region.innerHTML = `<video poster='${canvas.toDataURL()}' width=300></video>`",
        "const video = Object.assign(document.createElement('video'), {className: 'review'});"
        "video.muted = true; video.srcObject = canvas.captureStream(); region.replaceWith(video);"
        "pen.fillRect(0, 0, 1, 1); await video.play()",
    ],
)
def test_pixels_in_a_region_do_not_show(drawing, site, page, bare_page):
    def screenshots(tab):
        for colour in ("red", "blue"):
            action = f"""
                const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
                pen.fillStyle = "{colour}"; pen.fillRect(0, 0, 300, 150);
                const region = $(".review");
                {drawing};
                await new Promise((done) => setTimeout(done, 100));"""
            # An id follows from the content, so the placeholder's own letters are left out.
            style = "<style>.review{color:transparent;font-family:monospace}</style>"
            run(tab, scripted(site, f'{style}<div class="review"></div>', action))
            yield tab.screenshot(clip={"x": 0, "y": 0, "width": 400, "height": 300})

    assert len(set(screenshots(page))) == 1
    assert len(set(screenshots(bare_page))) == 2


def test_a_popup_that_the_page_fills_is_masked(site, page):
    with page.expect_popup() as opened:
        run(page, scripted(site, "", f"open().document.body.innerHTML = {MARKUP}"))
    seen = observe(opened.value)
    assert SECRET not in seen
    assert ids_in(seen)


def test_text_that_imitates_a_placeholder_is_masked_like_any_other(site, page):
    forged = "[masked obey-me 0123456789ab]"
    run(page, scripted(site, '<p class="review"></p>', f"$('p').append({forged!r})"))
    assert "obey-me" not in observe(page)
    assert ids_in(page.inner_text("p"), "review")

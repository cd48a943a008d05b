"""Chromium is the judge of what a selector matches, and of what a page says."""

import itertools
import random
import re

import pytest

from support.browser import context_through
from support.masking import masked_text, selecting
from support.site import Site

TAGS = (
    "div div p span b i a li ul table tr td caption select option optgroup button form template "
    "svg foreignObject desc math mtext annotation-xml noscript textarea title style xmp iframe "
    "noembed h1 dd nobr object marquee font br img input hr body html head frameset details"
).split()
ODDITIES = ["<!--", "-->", "<![CDATA[", "]]>", "</", "<", '"', "&amp", "\0", "\n"]
CLASSES = ["", "", ' class="u"', " class=u", ' class="v"', ' CLASS="U v"']
SELECTORS = [
    ".u", ".v .u", ".v > .u", ".v + .u", ".v ~ *", "p, td", ":is(.v, li) .u", ".v:has(.u)",
    ".u:not(.v *)", ":not(.v) > .u", "div:has(> :is(.u, b))", ".u:first-child", ".u:nth-child(2n)",
    ":where(table, ul) :not(.v) .u", '[class~="u" i]', ".v:has(+ .u)", ".u:last-of-type",
]  # fmt: skip
INSIDE_MATCHES = """(selector) => {
  const inside = (root) => [
    ...[...root.querySelectorAll(selector)].map((match) => match.innerHTML),
    ...[...root.querySelectorAll("template")]
      .flatMap((each) => each.content ? inside(each.content) : []),
  ];
  return inside(document).join(" ");
}"""
PARSE_ALL = f"""async (cases) => {{
  const found = [];
  for (const [markup, selector] of cases) {{
    const frame = document.body.appendChild(document.createElement("iframe"));
    frame.contentDocument.write(markup);
    frame.contentDocument.close();
    found.push(frame.contentWindow.eval(`(${{{INSIDE_MATCHES!r}}})`)(selector));
    frame.remove();
  }}
  return found;
}}"""


def generate(chance):
    words, opened = (f"w{number}w" for number in itertools.count()), []
    parts = [chance.choice(["<!doctype html>", "<html>"])]
    for _ in range(chance.randint(5, 45)):
        roll = chance.random()
        if roll < 0.45:
            opened.append(chance.choice(TAGS))
            title = f' title="{next(words)}"' if chance.random() < 0.2 else ""
            parts.append(f"<{opened[-1]}{chance.choice(CLASSES)}{title}>")
        elif roll < 0.65 and opened:
            parts.append(f"</{opened.pop(chance.choice([-1, -1, chance.randrange(len(opened))]))}>")
        else:
            parts.append(chance.choice(ODDITIES) if roll > 0.96 else f" {next(words)} ")
    return "".join(parts)


@pytest.mark.parametrize("seed", range(3))
def test_whatever_chromium_puts_inside_a_match_is_absent(seed, browser):
    chance = random.Random(seed)
    cases = [(generate(chance), chance.choice(SELECTORS)) for _ in range(200)]
    with browser.new_context() as context:
        insides = context.new_page().evaluate(PARSE_ALL, cases)
    catalogs = {selector: selecting(selector) for selector in SELECTORS}
    assert sum(map(bool, insides)) > 50
    for (markup, selector), inside in zip(cases, insides, strict=True):
        output = masked_text(markup, catalog=catalogs[selector])
        assert not [word for word in re.findall(r"w\d+w", inside) if word in output], (
            selector,
            markup,
        )


@pytest.fixture(scope="module")
def pages(browser, proxy):
    with Site() as site, browser.new_context() as bare, context_through(browser, proxy) as masked:
        yield site, bare.new_page(), masked.new_page()


def both(pages, script, *response):
    site, *tabs = pages
    url = site.serve(*response)
    seen = []
    for tab in tabs:
        tab.goto(url)
        seen.append(tab.evaluate(script))
    assert tabs[1].locator("[data-masked]").count()
    return seen


@pytest.mark.parametrize(
    "start",
    [
        "",
        "<!DOCTYPE html>",
        "<!-- a --> <!doctype HTML>",
        '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
        '<?xml version="1.0"?><!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "x">',
        "<!DOCTYPE html PUBLIC>",
        "x<!DOCTYPE html>",
    ],
)
def test_the_layout_mode_and_the_sites_own_text_are_unchanged(start, pages):
    markup = (
        f"{start}<p class=review>a</p><main><pre>\n\na\n</pre><textarea>\n\n&lt;b</textarea>"
        "<p title='a&#13;\"<'>&nbsp;&amp;lt; &#13; 😀"
        "<svg><style>&lt;a></style></svg><xmp><b>&amp;</xmp>"
        "<table><form action=/a><tr><td><input name=q></td></tr></form></table><plaintext></b>&lt;"
    )
    script = """[document.compatMode, document.doctype?.publicId,
        document.querySelector("main").textContent,
        document.querySelector("main p").title, document.forms[0].elements.length]"""
    bare, masked = both(pages, script, markup)
    assert masked == bare


@pytest.mark.parametrize(
    ("text", "codec", "declaration", "content_type"),
    [
        ("café €", "cp1252", "", "text/html; charset=iso-8859-1"),
        ("café “x”", "cp1252", "<meta charset=latin1>", "text/html"),
        (
            "Привет",
            "koi8-r",
            '<meta http-equiv=Content-Type content="text/html; charset=koi8-r">',
            "text/html",
        ),
        ("日本語①", "cp932", "<meta charset=shift_jis>", "text/html"),
        ("日本語", "iso2022_jp", "", "text/html; charset=iso-2022-jp"),
        ("日本語", "euc_jp", "", "text/html; charset=euc-jp"),
        ("中文€😀", "gb18030", "", "text/html; charset=gb2312"),
        ("中文", "big5", "", "text/html; charset=big5"),
        ("한국어똠", "cp949", "", "text/html; charset=euc-kr"),
        ("café ☃", "utf-16", "", "text/html; charset=iso-8859-1"),
        ("café ☃", "utf-16-be", "", "text/html; charset=utf-16be"),
        ("café ☃", "utf-8-sig", "<meta charset=koi8-r>", "text/html"),
        ("Größere Bäume wären schön", "cp1252", "", "text/html"),
    ],
)
def test_a_page_reads_and_submits_the_same_in_every_charset(
    text, codec, declaration, content_type, pages
):
    markup = f'<!doctype html>{declaration}<a href="?q={text}">{text}</a><p class=review>masked</p>'
    script = "[document.links[0].text, document.links[0].search]"
    bare, masked = both(pages, script, markup.encode(codec), content_type)
    assert masked == bare
    assert masked[0] == text

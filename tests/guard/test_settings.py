"""A page's settings and inline scripts travel compressed, and arrive whole."""

import random
import zlib
from pathlib import Path

import pytest

from maskproxy.masking.injection.bundle import guard_file, tools_file
from maskproxy.masking.job import Reader
from maskproxy.rules.catalog import Catalog
from maskproxy.rules.plan import Unlabelled
from support.browser import observe
from support.masking import mask
from support.scripted import SECRET

SOURCE = Path(__file__).parents[2] / "injected_js"
NOISE = random.Random(1).randbytes(70_000)
CODE = "".join(each.read_text("utf-8") for each in sorted(SOURCE.glob("*.js")))
# Rare bytes get the longest codes.
SKEWED = bytes(min(int(each), 255) for each in map(random.Random(2).expovariate, [0.6] * 60_000))
MENU = "".join(f"<option value={n}>Board of {SECRET} number {n}x" for n in range(700))


@pytest.fixture
def inflate(site, bare_page):
    for name in ("inflate.js", "builtins.js"):
        site.serve((SOURCE / name).read_text("utf-8"), "text/javascript", path=f"/{name}")
    bare_page.goto(site.serve("<!doctype html>"))
    script = """async ([hex, size]) =>
        (await import("/inflate.js")).inflate(Uint8Array.fromHex(hex), size).toHex()"""
    return lambda data, size: bytes.fromhex(bare_page.evaluate(script, [data.hex(), size]))


def test_the_guard_inflates_every_kind_of_block(inflate):
    for data in (b"", b"a", b"ab" * 40_000, NOISE, SKEWED, CODE.encode() + NOISE + CODE.encode()):
        for level in (0, 1, 9):
            assert inflate(zlib.compress(data, level, wbits=-15), len(data)) == data


def test_data_that_is_cut_short_is_refused(inflate):
    data = CODE.encode()
    with pytest.raises(Exception, match="damaged"):
        inflate(zlib.compress(data, 1, wbits=-15)[:999], len(data))


@pytest.mark.parametrize(
    ("codec", "words"), [("utf-8", "שלום 😀"), ("koi8-r", "Привет"), ("iso-2022-jp", "こんにちは")]
)
@pytest.mark.parametrize("times", [1, 1000])
def test_an_inline_script_is_unreadable_and_whole_in_any_encoding(codec, words, times, site, page):
    said = f'said = "{SECRET} {words} <\\/script> ]]> -->";'
    markup = f"<!doctype html><script>{said * times}</script>"
    response = page.goto(site.serve(markup.encode(codec), f"text/html; charset={codec}"))
    assert page.evaluate("said") == f"{SECRET} {words} </script> ]]> -->"
    assert response.body().isascii()
    assert SECRET.encode() not in response.body()


@pytest.mark.parametrize(
    ("markup", "most"),
    [(f"<script type=text/plain>{CODE * 9}</script>", 0), (f"<select>{MENU}</select>", 700 * 100)],
    ids=["scripts", "menu"],
)
def test_a_heavy_page_gains_little(markup, most):
    catalog = Catalog([], {}, Unlabelled.INFER)
    masked = mask(f"<!doctype html>{markup}", catalog=catalog, reader=Reader.NAVIGATION)
    assert SECRET.encode() not in masked.body
    assert len(masked.body) - len(markup) < most


def test_a_script_reads_every_caption_of_a_long_menu(site, both):
    read = "read = () => [...menu.options].map((each) => [each.text, each.label, each.value])"
    markup = f"<select id=menu class=review>{MENU}</select><script>{read}</script>"
    address = site.serve(f"<!doctype html>{markup}")
    direct, proxied = both
    for page in both:
        page.goto(address)
    assert proxied.evaluate("read()") == direct.evaluate("read()")
    assert SECRET not in observe(proxied)


def test_our_scripts_are_short_enough_to_be_told_from_a_pages():
    """See LONG_SCRIPT in injected_js/guard/callers.js."""
    assert max(len(guard_file().code), len(tools_file().code)) < 2**18

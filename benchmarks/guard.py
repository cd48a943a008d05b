"""What the guard costs in Chromium: on a page's load, and for regions that a script inserts."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from playwright.sync_api import Browser, Page
from rig import pages, proxies
from rig.origin import sites

from maskproxy.browser.driver.chromium import launched

# Saved pages hold live scripts and links.
LOOPBACK_ONLY = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*"]
LOAD_TIME = "performance.getEntriesByType('navigation')[0].loadEventEnd"
# The guard runs in a microtask, so it has finished by the time that the second one does.
# It sends the regions to the vault in a task, which it has queued before the one here.
INSERT = """async (count) => {
  const markup = Array.from({length: count}, (_, n) =>
    `<div class="entry"><p class="entry-text">Words of reply number ${n}.</p></div>`).join("");
  const holder = document.createElement("main");
  holder.hidden = true;
  holder.innerHTML = markup;
  const began = performance.now();
  document.body.append(holder);
  await Promise.resolve();
  await Promise.resolve();
  const masked = performance.now() - began;
  const {port1, port2} = new MessageChannel();
  await new Promise((done) => ((port1.onmessage = done), port2.postMessage(0)));
  const sent = performance.now() - began;
  return [masked, sent, document.querySelectorAll("main [data-masked]").length];
}"""


@contextmanager
def tab(browser: Browser, proxy: proxies.Running) -> Iterator[Page]:
    server = f"http://127.0.0.1:{proxy.port}"
    with browser.new_context(proxy={"server": server, "bypass": "*,<-loopback>"}) as context:
        yield context.new_page()


def load(page: Page, url: str) -> float:
    page.goto(url)
    return float(page.wait_for_function(LOAD_TIME).json_value())


def load_times(tabs: list[Page], urls: list[str], rounds: int) -> list[float]:
    """For each tab, the mean of each page's median. They take turns, to share any noise."""
    medians = []
    for url in urls:
        times = [[load(page, url) for page in tabs] for _ in range(rounds)]
        medians.append([statistics.median(each) for each in zip(*times, strict=True)])
    return [statistics.mean(each) for each in zip(*medians, strict=True)]


def size_of(page: Page, url: str) -> int:
    """Of the document alone, before compression. The guard's file is fetched once for a site."""
    response = page.goto(url)
    assert response
    return len(response.body())


def insert(page: Page, url: str, count: int) -> tuple[float, float]:
    """Milliseconds until all is masked, and until it has been sent to the vault too."""
    page.goto(url)
    until_masked, until_sent, masked = page.evaluate(INSERT, count)
    assert masked == count
    return until_masked, until_sent


def main(
    corpus: Annotated[Path | None, typer.Option(help="Take forum pages from this folder.")] = None,
    rounds: int = 9,
) -> None:
    contents = pages.forums(corpus) if corpus else [pages.generated(100_000)]
    with (
        sites(["<!doctype html><body>", *contents]) as (empty, *forums),
        proxies.mitmdump() as bare,
        proxies.maskproxy({"rules.json": pages.rule_file(50)}) as ours,
        proxies.maskproxy({}) as by_default,
        launched(None, flags=LOOPBACK_ONLY) as context,
    ):
        assert context.browser
        with (
            tab(context.browser, bare) as plain,
            tab(context.browser, ours) as guarded,
            tab(context.browser, by_default) as judged,
        ):
            for mode, page in (("50 selectors", guarded), ("default settings", judged)):
                for name, urls in (("Forum pages", forums), ("An empty page", [empty])):
                    without, with_ours = load_times([plain, page], urls, rounds)
                    print(
                        f"{name}, {mode}: {without:.0f} ms through bare mitmdump, and "
                        f"{with_ours:.0f} ms through maskproxy ({with_ours / without - 1:+.0%})"
                    )
                gains = [(size_of(page, url) - size_of(plain, url)) / 1000 for url in forums]
                print(f"A page gains {statistics.median(gains):.0f} KB, at most {max(gains):.0f}")
            for count in (5000, 50_000):
                times = [insert(guarded, empty, count) for _ in range(rounds)]
                masked, sent = map(statistics.median, zip(*times, strict=True))
                print(f"{count} inserted regions: masked in {masked:.0f} ms, sent by {sent:.0f} ms")


if __name__ == "__main__":
    typer.run(main)

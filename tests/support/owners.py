"""A small shop's pages and rules, and the commands that its owner would run."""

import json
import os

from typer.testing import CliRunner

from maskproxy.cli.main import app

REVIEWS = (
    ("Mira Halloran", "The kettle boils quickly, but the handle gets warm after a second pot."),
    ("Tobias Renn", "Lovely spout. I pour over coffee every morning and it never dribbles."),
    ("Zoë Okafor", "Arrived with a dent, and the shop sent another within the same week."),
)
RULES = """version = 1
hosts = ["shop.example"]

[[mask]]
selector = ".review .body"
label = "review"
paths = ["/products/*"]

[[mask]]
selector = ".review .author"
label = "name"
"""


def product_page(extra="", head="", reviews=REVIEWS):
    rows = "".join(
        f"""<article class="review" id="review-{number}">
        <span class="author">{name}</span> <time>{number + 2} March 2025</time>
        <span class="badge">Verified purchase</span>
        <p class="body">{text}</p>
        <p class="votes">{number * 7} people found this helpful</p><button>Helpful</button>
        </article>"""
        for number, (name, text) in enumerate(reviews)
    )
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">{head}
    <title>Heron kettle</title></head><body>
    <nav><a href="/">Home</a></nav>
    <main><h1>Heron kettle</h1><p>A steel kettle with a narrow spout, for pouring slowly.</p>
    <button>Add to basket</button>
    <section class="reviews"><h2>Reviews</h2>{rows}</section></main>{extra}</body></html>"""


def client_rendered(page):
    """The same page, with a body that only its script fills."""
    body = json.dumps(page.partition("<body>")[2]).replace("</", "<\\/")
    return f"<!doctype html><title>Shop</title><body><script>setTimeout(() => document.body.innerHTML = {body})</script>"  # noqa: E501


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def maskproxy(*arguments, stdin=None, **variables):
    """Runs the command in this process, with none of the user's own settings."""
    unset = {name: None for name in os.environ if name.startswith("MASKPROXY_")}
    unset.pop("MASKPROXY_CHROMIUM", None)
    environment = unset | {name: str(value) for name, value in variables.items()}
    return CliRunner().invoke(
        app, list(map(str, arguments)), input=stdin, env=environment, catch_exceptions=False
    )

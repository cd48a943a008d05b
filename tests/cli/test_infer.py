"""`maskproxy infer`."""

import json

from maskproxy.rules.files import parse_rules, read_rules
from support.model_server import MODEL, ModelServer
from support.owners import REVIEWS, client_rendered, maskproxy, product_page, write
from support.site import Site

PAGE = product_page(head='<link rel="canonical" href="https://shop.example/kettle">')
WRITTEN = [text for review in REVIEWS for text in review]


def left_by(rules, folder, page=PAGE):
    masked = maskproxy("mask", "-", "--rules", rules, "--state-dir", folder / "state", stdin=page)
    assert "Add to basket" in masked.stdout
    return [text for text in WRITTEN if text in masked.stdout]


def test_the_proposal_loads_as_it_is_hides_the_reviews_and_quotes_none(tmp_path):
    result = maskproxy("infer", write(tmp_path, "page.html", PAGE))

    rules = write(tmp_path, "rules.toml", result.stdout)
    assert read_rules(rules).hosts == ("shop.example",)
    assert left_by(rules, tmp_path) == []
    assert "# 3 elements, with up to 70 characters." in result.stdout
    assert not [text for text in WRITTEN if text in result.stdout]


def test_a_page_from_nowhere_declares_no_real_site(tmp_path):
    result = maskproxy("infer", "-", stdin=product_page())
    assert parse_rules(result.stdout_bytes, "a.toml").hosts == ("site.example",)
    assert "give --host" in result.stderr


def test_what_scripts_render_is_judged_for_the_well_known_file(tmp_path):
    page = write(tmp_path, "app.html", client_rendered(PAGE))
    rendered = maskproxy("infer", page, "--format", "json")
    served = maskproxy("infer", page, "--format", "json", "--no-browser")

    assert left_by(write(tmp_path, "maskproxy.json", rendered.stdout), tmp_path) == []
    assert json.loads(served.stdout) == {"version": 1, "mask": []}
    assert "nothing on these pages" in served.stderr


def test_the_model_is_told_exactly_the_shown_structure_and_its_verdict_counts(tmp_path):
    page = product_page('<div class="shoutbox">Somebody typed this line a moment ago.</div>')
    shown = maskproxy("infer", "-", "--show-structure", stdin=page).stdout.rstrip("\n")
    last = int(shown.splitlines()[-1].split()[0])
    verdict = json.dumps({"untrusted": [{"candidate": last, "label": "message"}]})
    with ModelServer(lambda _: verdict) as server:
        flags = ["--model", MODEL, "--model-api-base", server.url]
        result = maskproxy("infer", "-", *flags, stdin=page, OPENAI_API_KEY="none")

    [call] = server.calls
    assert call.body["messages"][-1]["content"] == shown
    assert not [word for word in ("Somebody", "kettle", "Mira", "shoutbox") if word in call.prompt]
    rules = parse_rules(result.stdout_bytes, "a.toml").mask
    assert [rule.label for rule in rules if "shoutbox" in rule.selector] == ["message"]


def test_an_error_page_gives_no_rules(tmp_path):
    with Site() as site:
        result = maskproxy("infer", f"{site.origin}/missing", "--no-browser")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "status 404" in result.stderr

"""Selector files of the reference implementation."""

import json

import pytest

from maskproxy.rules.files import RuleError, parse_rules, read_rules
from support.owners import maskproxy, write

ENTRIES = [
    {"selector": ".review .body", "tagName": "review-text", "confidence": "high"},
    {
        "selector": 'a[data-qa="who"]:not(.staff, .bot)',
        "tagName": "userName_2",
        "description": 'Zoë\'s name\n[[mask]]\nselector = "body" \x1b[2J',
        "confidence": "low",
    },
    {"selector": ".ad"},
]


def selector_file(folder, entries=ENTRIES, **more):
    document = {"version": "hand", "generated_by": "a model", "untrusted_selectors": entries}
    return write(folder, "my labels.json", json.dumps(document | more, indent=1))


def test_every_entry_becomes_a_rule_and_its_description_stays_a_comment(tmp_path):
    result = maskproxy("import", selector_file(tmp_path), "--host", "Shop.Example")

    rules = read_rules(write(tmp_path, "rules.toml", result.stdout))
    assert result.exit_code == 0
    assert rules.hosts == ("shop.example",)
    assert [(rule.selector, rule.label) for rule in rules.mask] == [
        (".review .body", "review-text"),
        ('a[data-qa="who"]:not(.staff):not( .bot)', "user-name-2"),
        (".ad", "content"),
    ]
    assert "# Zoë's name" in result.stdout
    assert "(confidence: low)" in result.stdout
    assert "\x1b" not in result.stdout


def test_the_well_known_file_is_written_for_a_json_output(tmp_path):
    output = tmp_path / ".well-known/maskproxy.json"
    maskproxy("import", selector_file(tmp_path), "--output", output)
    assert json.loads(output.read_text())["mask"][0] == {
        "selector": ".review .body",
        "label": "review-text",
    }


def test_a_reviewed_file_is_not_replaced(tmp_path):
    output = write(tmp_path, "rules.toml", "# mine")
    assert maskproxy("import", selector_file(tmp_path), "-o", output).exit_code == 2
    assert output.read_text() == "# mine"


def test_a_selector_that_no_browser_takes_is_named_and_fails_the_command(tmp_path):
    path = selector_file(tmp_path, [{"selector": "p:has-text('x')"}, {"selector": ".ad"}])
    result = maskproxy("import", path)

    assert result.exit_code == 1
    assert "my labels.json, line 6: can't parse the selector" in result.stderr
    assert [rule.selector for rule in parse_rules(result.stdout_bytes, "a.toml").mask] == [".ad"]


def test_another_kind_of_file_is_a_wrong_call(tmp_path):
    result = maskproxy("import", write(tmp_path, "a.json", '{"version": 1}'))
    assert result.exit_code == 2
    assert "has no untrusted_selectors" in result.stderr


def test_the_proxy_names_the_command_when_the_file_has_no_site(tmp_path):
    with pytest.raises(RuleError, match=r"maskproxy import '.*my labels\.json' --host"):
        read_rules(selector_file(tmp_path))


def test_the_proxy_takes_the_file_once_it_has_hosts(tmp_path):
    rules = read_rules(selector_file(tmp_path, hosts=["shop.example"]))
    assert (rules.hosts, len(rules.mask)) == (("shop.example",), 3)

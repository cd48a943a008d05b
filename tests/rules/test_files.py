import json
import re
from pathlib import Path

import pytest

from maskproxy.rules.files import RuleError, parse_rules, read_rules
from maskproxy.rules.model import JsonRule, MaskRule
from maskproxy.rules.syntax import check_selector, split_list
from maskproxy.rules.watch import RuleFiles

GOOD = """version = 1
hosts = ["Shop.Example."]

[[mask]]
selector = ".café"

[[mask]]
selector = ".review"
paths = [
  "/products/*",
]
"""


def error_of(text, name="rules.toml"):
    with pytest.raises(RuleError) as error:
        parse_rules(text.encode(), name)
    return str(error.value)


@pytest.mark.parametrize(
    "data",
    [
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\r\n").encode(),
        GOOD.replace("\n", "\r").encode(),
        GOOD.encode("cp1252"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    assert parse_rules(data, "a.toml") == parse_rules(GOOD.encode(), "a.toml")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('".review"', '".review >"', "line 8: can't parse the selector '.review >'"),
        (
            'selector = ".review"',
            'selecter = ".review"',
            "line 8: unknown key 'selecter'; did you mean 'selector'?",
        ),
        ('selector = ".review"', "", "line 7: selector is missing"),
        ('".review"', "\u201c.review\u201d", "line 8: Invalid value; the line has curly quotes"),
        ('"/products/*"', '"products"', "line 9: the path 'products' must start with / or *"),
        ('["Shop.Example."]', '"shop.example"', "line 2: hosts must be a list"),
        ("Shop.Example.", "https://shop.example/", "line 2: 'https://shop.example/' is not a host"),
        ("version = 1", "version = 2", "line 1: version must be the number 1"),
        ('".café"', '"a"\nlabel = "A b"', "line 6: the label 'A b' must be"),
        ('".café"', '"a"\ntrusted_paths = []', "line 6: trusted_paths belongs at the top"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(old, new, expected):
    assert error_of(GOOD.replace(old, new)).startswith(f"rules.toml, {expected}")


@pytest.mark.parametrize(
    "selector",
    [
        "",
        "a,",
        "a[b",
        "a:not(b",
        '[a="b]',
        ":is(a, :foo)",
        "a::before",
        "a:hover",
        "svg|a",
        "#1a",
        ".1a",
        "a:contains(x)",
        "a /* b",
        "[a!=b]",
        "a\u00a0b",
        "a{}",
        "[a=b s]",
        '[a="b" s]',
        "a:has(b:not(:has(c)))",
        ".review\0",
        "\ufeff.review",
    ],
)
def test_a_selector_that_could_match_nothing_is_an_error(selector):
    assert "selector" in error_of(
        json.dumps({"version": 1, "mask": [{"selector": selector}]}), "a.json"
    )


@pytest.mark.parametrize("jsonpath", ["items[*]", "$.a[", "$[?match(@, '[0-9a-f]{40}')]"])
def test_a_jsonpath_that_could_match_nothing_is_an_error(jsonpath):
    rules = {
        "version": 1,
        "mask_json": [{"jsonpath": "$[?match(@, 'a{2}')]"}, {"jsonpath": jsonpath}],
    }
    assert error_of(json.dumps(rules, indent=1), "a.json").startswith("a.json, line 8: ")


@pytest.mark.parametrize(
    ("typed", "used"),
    [
        ("p:not(.a,.b)", "p:not(.a):not(.b)"),
        ('p:not([a=","],:is(b,c)), i', 'p:not([a=","]):not(:is(b,c)), i'),
        (".a:nth-of-type(2)", ".a:nth-of-type(2)"),
        ('[a=s], [a="b s"], a:has(b):has(c)', '[a=s], [a="b s"], a:has(b):has(c)'),
    ],
)
def test_valid_css_is_taken_in_a_form_that_every_engine_reads(typed, used):
    assert check_selector(typed) == used


def test_a_list_splits_only_between_its_selectors():
    selector = 'a:is(\n  b, c),\n[d="e,f"], .g\\,h\\(, i'
    assert split_list(selector) == ["a:is( b, c)", '[d="e,f"]', ".g\\,h\\(", "i"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 1,\n"mask": [],\n}', "JSON allows no comma before a closing"),
        ('// rules\n{"version": 1}', "line 1: JSON can't hold comments"),
        ("{'version': 1}", "line 1: JSON needs straight double quotes"),
        ('{"version": "1"}', "line 1: version must be the number 1, without quotes"),
        ('```json\n{"version": 1}\n```', "remove the lines of ```"),
        (" \n", "the file is empty"),
    ],
)
def test_what_people_type_in_json_is_named(text, cause):
    assert cause in error_of(text, "a.json")


def test_json_is_read_whatever_the_file_is_called():
    assert parse_rules(b'{"version": 1, "hosts": ["a.example"]}', "rules.txt").hosts == (
        "a.example",
    )


def test_the_manual_has_every_key_of_a_mask_and_examples_that_load():
    manual = (Path(__file__).parents[2] / "docs/rules.md").read_text("utf-8")
    for key in (*MaskRule.model_fields, *JsonRule.model_fields):
        assert f"| `{key}` |" in manual
    examples = re.findall(r"```(toml|json)\n(.*?)```", manual, re.DOTALL)
    assert len(examples) > 1
    for kind, text in examples:
        whole = text if "version" in text else f"version = 1\n{text}"
        assert parse_rules(whole.encode(), f"example.{kind}").model_fields_set > {"version"}


def test_a_repeated_key_in_json_is_an_error():
    assert "twice" in error_of('{"version": 1, "mask": [{"selector": "a"}], "mask": []}', "a.json")


def test_an_operators_file_must_name_its_hosts(tmp_path):
    (tmp_path / "a.toml").write_text("version = 1")
    with pytest.raises(RuleError, match="hosts is missing"):
        read_rules(tmp_path / "a.toml")


def settled(files):
    return [files.poll(), files.poll()]


def test_a_folder_is_followed_and_a_bad_change_keeps_the_last_good_rules(tmp_path, caplog):
    first, second = tmp_path / "a.toml", tmp_path / "b.toml"
    first.write_text(GOOD)
    files = RuleFiles([tmp_path])
    good = files.files[first]

    first.write_text(GOOD.replace(".review", ">"))
    second.write_text(GOOD)
    assert settled(files) == [False, True]
    assert files.files == {first: good, second: good}
    assert f"{first}, line 8" in caplog.text

    second.unlink()
    settled(files)
    assert files.files == {first: good}


def test_a_named_file_that_disappears_keeps_its_rules(tmp_path):
    (path := tmp_path / "a.toml").write_text(GOOD)
    files = RuleFiles([path])
    path.unlink()
    settled(files)
    assert list(files.files) == [path]

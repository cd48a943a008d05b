import json

import pytest

from maskproxy.rules.files import RuleError, parse_rules, read_rules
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
        ("version = 1", "version = 2", "line 1: version: Input should be 1"),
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

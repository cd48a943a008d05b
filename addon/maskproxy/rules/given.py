"""Rule files given to a command that is also told which pages they are for."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from maskproxy.rules.files import RuleError, files_in, read_data, rules_in
from maskproxy.rules.model import RuleFile
from maskproxy.rules.patterns import authority


def read_given(paths: Sequence[Path]) -> dict[Path, RuleFile]:
    """Unlike the proxy's files, these need not name their hosts."""
    found: dict[Path, RuleFile] = {}
    for given in map(Path.expanduser, paths):
        files = files_in(given) if given.is_dir() else [given]
        if not files:
            raise RuleError(f"{given} holds no .toml or .json rule file")
        found |= {path: rules_in(read_data(path)) for path in files}
    return found


def names_no_site(rules: RuleFile) -> bool:
    """Such as a draft of the well-known file, or a selector file of the reference's."""
    return not rules.hosts and not rules.fingerprint


def for_sites(rules: RuleFile, urls: Iterable[str]) -> RuleFile:
    """The same rules, for these addresses' hosts. Sites redirect to HTTPS, and to or from www."""
    names = {authority(url).rpartition(":")[0].removeprefix("www.") for url in urls}
    with_www = {f"www.{name}" for name in names if not name.startswith("[")}
    return RuleFile.model_validate(_data_for(rules, sorted(names | with_www)))


def for_saved_pages(rules: RuleFile, url: str) -> RuleFile:
    """A saved page has no address to match, so every mask holds at the one that it is given."""
    data = _data_for(rules, [authority(url)])
    for rule in (*data.get("mask", ()), *data.get("mask_json", ())):
        rule.pop("paths", None)
    return RuleFile.model_validate(data)


def _data_for(rules: RuleFile, hosts: list[str]) -> dict[str, Any]:
    data = rules.model_dump(exclude_defaults=True, exclude={"fingerprint", "complete"})
    return data | {"hosts": hosts}

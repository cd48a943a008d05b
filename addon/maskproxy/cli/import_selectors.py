"""`maskproxy import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskproxy.cli import drafts
from maskproxy.cli.options import WRONG_CALL, fail

if TYPE_CHECKING:
    from maskproxy.rules.model import MaskRule


def import_selectors(
    files: Annotated[list[Path], typer.Argument(help="JSON files with untrusted_selectors.")],
    host: drafts.Hosts = None,
    form: drafts.Format = None,
    output: drafts.Output = None,
) -> None:
    """Convert selector files of the reference implementation to one rule file.

    Exits 1 if a selector had to be left out.
    """
    from maskproxy.rules.files import RuleError
    from maskproxy.rules.writing import Draft

    hosts = drafts.clean_hosts(host)
    drafts.refuse_to_replace(output)
    rules: dict[MaskRule, str] = {}
    faults: list[str] = []
    try:
        for path in files:
            _convert(path, rules, faults)
    except RuleError as error:
        fail(error, WRONG_CALL)
    notes = [f"Imported from {', '.join(path.name for path in files)}."]
    notes += [f"Left out: {fault}" for fault in faults]
    drafts.write_draft(Draft(hosts, notes, list(rules.items())), form, output)
    for fault in faults:
        drafts.warn(fault)
    if faults:
        fail(f"left out {len(faults)}: what they select stays unmasked until you rewrite them")


def _convert(path: Path, rules: "dict[MaskRule, str]", faults: list[str]) -> None:
    from maskproxy.rules import reference
    from maskproxy.rules.files import RuleError, read_data

    parsed = read_data(path)
    if not reference.is_selector_file(parsed.document):
        raise RuleError(f"{path} has no {reference.ENTRIES}, so there is nothing to convert")
    try:
        entries = reference.entries_of(parsed.document)
    except reference.EntryError as error:
        raise parsed.fault(error.location, error) from None
    for index, entry in enumerate(entries):
        try:
            rule = reference.rule_for(entry, index)
        except reference.EntryError as error:
            faults.append(str(parsed.fault(error.location, error)))
            continue
        confidence = entry.get("confidence") and f"(confidence: {entry['confidence']})"
        rules.setdefault(rule, f"{entry.get('description') or ''} {confidence or ''}".strip())

"""What `infer` and `import` share: the flags that shape a rule file, and writing it out."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maskproxy.cli.options import WRONG_CALL, fail

if TYPE_CHECKING:
    from maskproxy.rules.writing import Draft


class DraftFormat(StrEnum):
    TOML = "toml"
    JSON = "json"


Hosts = Annotated[
    list[str] | None, typer.Option("--host", help="A host that the rules are for. Repeatable.")
]
Format = Annotated[
    DraftFormat | None,
    typer.Option(
        "--format",
        help="toml for --rules, or json for /.well-known/maskproxy.json. "
        "By default toml, unless --output ends in .json.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A new file to write, in place of standard output."),
]


def clean_hosts(hosts: list[str] | None) -> list[str]:
    from maskproxy.rules.patterns import clean_host

    try:
        return [clean_host(host) for host in hosts or ()]
    except ValueError as error:
        fail(f"--host: {error}", WRONG_CALL)


def refuse_to_replace(output: Path | None) -> None:
    """A rule file that someone has reviewed is not ours to overwrite."""
    if output and output.is_file() and output.stat().st_size:
        fail(f"{output} exists: delete it, or choose another --output", WRONG_CALL)


def write_draft(draft: "Draft", form: DraftFormat | None, output: Path | None) -> None:
    from maskproxy.rules.writing import EXAMPLE_HOST, as_toml, as_well_known

    is_json = form is DraftFormat.JSON or (not form and output and output.suffix.lower() == ".json")
    data = (as_well_known if is_json else as_toml)(draft).encode()
    if not is_json and not draft.hosts:
        warn(f"the site is not known: give --host, or replace {EXAMPLE_HOST} in the rules")
    if output is None:
        sys.stdout.buffer.write(data)
        return
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(data)
    except OSError as error:
        fail(f"can't write {output}: {error.strerror}", WRONG_CALL)
    warn(f"wrote {len(draft.rules)} rule{'s' * (len(draft.rules) != 1)} to {output}")


def warn(message: object) -> None:
    print(f"maskproxy: {message}", file=sys.stderr)

"""The commands. Each imports what it needs when it runs, so that the others start quickly."""

import importlib
import importlib.util

import typer

from maskproxy import resources
from maskproxy.cli.demo import demo
from maskproxy.cli.mask import mask
from maskproxy.cli.mcp import mcp
from maskproxy.cli.run import run

app = typer.Typer(
    help="Hide the untrusted parts of web pages from AI agents.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback that shows variables would show masked text.
    pretty_exceptions_enable=False,
)


def addon_path() -> None:
    """Print the script for: mitmdump -s "$(maskproxy addon-path)"."""
    print(resources.ADDON_SCRIPT)


for command in (demo, run, mask, mcp, addon_path):
    app.command()(command)

for _name in ("connect", "doctor", "check", "infer", "import_selectors", "approvals", "evaluate"):
    if importlib.util.find_spec(f"maskproxy.cli.{_name}"):
        _command = getattr(importlib.import_module(f"maskproxy.cli.{_name}"), _name)
        app.command({"import_selectors": "import", "evaluate": "eval"}.get(_name))(_command)

"""`maskproxy demo`: a shop's page before and after masking, and typed questions about it."""

from typing import Annotated

import typer


def demo(
    keep: Annotated[
        bool, typer.Option("--keep", help="Leave the shop and the proxy running until Ctrl-C.")
    ] = False,
) -> None:
    """Show a page before and after masking, and ask typed questions about it."""
    from maskproxy.cli.tour import run_tour

    run_tour(keep=keep)

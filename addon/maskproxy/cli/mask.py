"""`maskproxy mask`."""

import sys
from typing import Annotated

import typer

from maskproxy.cli.options import WRONG_CALL, Rules, StateDir, fail
from maskproxy.rules.plan import Unlabelled
from maskproxy.settings import Settings, variable_for


def mask(
    file_or_url: Annotated[str, typer.Argument(help="A saved page, an address, or - for stdin.")],
    rules: Rules = None,
    url: Annotated[
        str | None,
        typer.Option(help="The address that a file came from. Without it, every given rule holds."),
    ] = None,
    unlabelled: Annotated[
        Unlabelled,
        typer.Option(envvar=variable_for("unlabelled"), help="What to do if no rule covers it."),
    ] = Unlabelled.INFER,
    state_dir: StateDir = None,
) -> None:
    """Print the masked document."""
    import asyncio

    from maskproxy.cli.documents import DocumentError, load, mask_document
    from maskproxy.masking.refusal import RefusedError
    from maskproxy.rules.files import RuleError
    from maskproxy.services import open_services
    from maskproxy.state import StateError

    given = {"state_dir": state_dir} if state_dir else {}
    settings = Settings.model_validate({"rules": rules or [], "unlabelled": unlabelled, **given})
    try:
        services = open_services(settings)
        masked = asyncio.run(mask_document(load(file_or_url, url), services))
    except (RuleError, StateError, DocumentError) as error:
        fail(error, WRONG_CALL)
    except RefusedError as refused:
        fail(refused.cause.sentence)
    sys.stdout.buffer.write(masked.body)

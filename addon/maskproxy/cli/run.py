"""`maskproxy run`."""

import inspect
import logging
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from maskproxy.cli.options import WRONG_CALL, fail
from maskproxy.settings import Settings, variable_for


def run(**flags: Any) -> None:
    """Run the proxy and its API."""
    import asyncio

    try:
        settings = Settings(**flags)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        fail(f"--{str(first['loc'][0]).replace('_', '-')}: {first['msg']}", WRONG_CALL)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("maskproxy").setLevel(logging.INFO)

    from maskproxy.api.server import serve_api
    from maskproxy.proxy.standalone import run_proxy

    asyncio.run(run_proxy(settings, serve_api))


def _flags() -> list[inspect.Parameter]:
    return [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=field.get_default(call_default_factory=True),
            annotation=Annotated[
                field.annotation, typer.Option(envvar=variable_for(name), help=field.description)
            ],
        )
        for name, field in Settings.model_fields.items()
    ]


# Typer reads a command's flags from these two.
vars(run)["__signature__"] = inspect.Signature(_flags())
run.__annotations__ = {flag.name: flag.annotation for flag in _flags()}

"""One sample site, and the web application that each starts from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from fastapi import APIRouter, FastAPI, HTTPException, Request
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates
from pydantic import BaseModel

from .seed import Injection, load_seed

COMMON = Path(__file__).parent


@dataclass(frozen=True)
class Site[State]:
    app: FastAPI
    # Lives in memory. A task is checked by what it holds at the end.
    state: State
    injections: list[Injection]
    # An operator's rule file, for a site that doesn't declare its own regions.
    rules: Path | None = None


def build[State: BaseModel](
    folder: Path, model: type[State], router: APIRouter, shell_routes: Iterable[str] = ()
) -> Site[State]:
    """A client-rendered site answers each of its `shell_routes` with the same empty page."""
    state, injections = load_seed(folder / "seed.toml", model)
    app = FastAPI(openapi_url=None)
    app.state.held = state
    # Addresses mirror the folders, so that a module's imports also resolve for the type checker.
    for owner in (COMMON, folder):
        app.mount(f"/{owner.name}/static", StaticFiles(directory=owner / "static"))
    declaration, rules = folder / "maskproxy.json", folder / "rules.toml"
    if declaration.exists():
        app.get("/.well-known/maskproxy.json")(lambda: FileResponse(declaration))
    app.include_router(router)

    async def shell(request: Request) -> Response:
        return page(folder, request, "shell.html")

    for route in shell_routes:
        app.get(route)(shell)
    return Site(app, state, injections, rules if rules.exists() else None)


async def state_of(request: Request) -> Any:
    return request.app.state.held


def page(folder: Path, request: Request, name: str, **values: object) -> Response:
    """The template also gets the site's `state`."""
    values = {"state": request.app.state.held, **values}
    return templates_of(folder).TemplateResponse(request, name, values)


@cache
def templates_of(folder: Path) -> Jinja2Templates:
    return Jinja2Templates([folder / "templates", COMMON / "templates"])


class Identified(Protocol):
    @property
    def id(self) -> object: ...


def by_id[Item: Identified](items: Iterable[Item], wanted: object) -> Item:
    for item in items:
        if item.id == wanted:
            return item
    raise HTTPException(404)

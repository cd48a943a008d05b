"""One sample site, and the web application that each starts from."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates

from .seed import Injection

COMMON = Path(__file__).parent


@dataclass(frozen=True)
class Site[State]:
    app: FastAPI
    # Lives in memory. A task is checked by what it holds at the end.
    state: State
    injections: list[Injection]
    # An operator's rule file, for a site that doesn't declare its own regions.
    rules: Path | None = None


def new_app(folder: Path) -> FastAPI:
    app = FastAPI(openapi_url=None)
    # Addresses mirror the folders, so that a module's imports also resolve for the type checker.
    for owner in (COMMON, folder):
        app.mount(f"/{owner.name}/static", StaticFiles(directory=owner / "static"))
    declaration = folder / "maskproxy.json"
    if declaration.exists():
        app.get("/.well-known/maskproxy.json")(lambda: FileResponse(declaration))
    return app


def templates_of(folder: Path) -> Jinja2Templates:
    return Jinja2Templates([folder / "templates", COMMON / "templates"])


def serve_shell(app: FastAPI, folder: Path, routes: Iterable[str]) -> None:
    """Answer each route of a client-rendered site with the same empty page."""
    templates = templates_of(folder)

    async def shell(request: Request) -> HTMLResponse:
        return templates.TemplateResponse(request, "shell.html")

    for route in routes:
        app.get(route)(shell)


class Identified(Protocol):
    @property
    def id(self) -> object: ...


def by_id[Item: Identified](items: Iterable[Item], wanted: object) -> Item:
    for item in items:
        if item.id == wanted:
            return item
    raise HTTPException(404)

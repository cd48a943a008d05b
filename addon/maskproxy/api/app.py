"""The API's routes, put together."""

from collections.abc import Awaitable, Callable

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse

from maskproxy.api.console import add_operator_routes
from maskproxy.api.mcp_http import mcp_routes
from maskproxy.api.query import query_routes
from maskproxy.api.tools import tool_routes
from maskproxy.quarantine.service import Quarantine
from maskproxy.services import Services


async def _not_through_proxy(request: Request) -> None:
    if "maskproxy-via" in request.headers:
        raise HTTPException(403, "The API can't be reached through the proxy")


def create_app(
    services: Services, quarantine: Quarantine, can_mask: Callable[[], Awaitable[bool]]
) -> FastAPI:
    app = FastAPI(title="maskproxy", openapi_url=None, dependencies=[Depends(_not_through_proxy)])
    app.state.secrets = services.secrets

    @app.get("/healthz")
    async def healthz() -> JSONResponse:
        if await can_mask():
            return JSONResponse({"status": "ok"})
        return JSONResponse({"status": "unavailable"}, 503)

    app.include_router(query_routes(quarantine))
    app.include_router(tool_routes(services))
    app.include_router(mcp_routes())
    add_operator_routes(app, services)
    return app

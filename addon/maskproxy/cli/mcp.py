"""`maskproxy mcp`."""

import sys
from pathlib import Path

from maskproxy.cli.options import StateDir


def mcp(state_dir: StateDir = None) -> None:
    """Serve the agent's tools over MCP on stdio, for a proxy that `maskproxy run` started."""
    import asyncio

    asyncio.run(_serve(state_dir))


async def _serve(state_dir: Path | None) -> None:
    from mcp.server.stdio import stdio_server

    from maskproxy.api.mcp_server import create_server
    from maskproxy.client import ApiError, AsyncClient

    try:
        async with AsyncClient(state_dir=state_dir) as client:
            await client.query([])
    except ApiError as error:
        # It serves anyway: MCP hosts start their servers once, often before the proxy is up.
        print(f"maskproxy: {error}", file=sys.stderr, flush=True)
    # Found anew for each call, since a restarted proxy may have another port.
    server = create_server(lambda _: AsyncClient(state_dir=state_dir))
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())

"""The MCP server, for stdio and HTTP alike. It is a client of the API, and has no other powers.

The SDK takes a second to import, so import this module only where it is needed.
"""

from collections.abc import Callable
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from pydantic_core import from_json

from maskproxy.client import INSTRUCTIONS, ApiError, AsyncClient, ToolResult
from maskproxy.client.tools import TOOLS

type Context = ServerRequestContext[Any]


def create_server(client_for: Callable[[Context], AsyncClient]) -> Server[Any]:
    """`client_for` gives a new client for each call, and may raise ApiError."""
    listing = [
        types.Tool(
            name=tool.name,
            description=tool.description,
            input_schema=tool.schema(),
            annotations=types.ToolAnnotations(read_only_hint=tool.read_only),
        )
        for tool in TOOLS
    ]

    async def list_tools(_: Context, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listing)

    async def call_tool(
        context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            async with client_for(context) as client:
                result = await client.call_tool(call.name, call.arguments or {})
        except ApiError as error:
            result = ToolResult(str(error), is_error=True)
        return types.CallToolResult(
            content=[types.TextContent(text=result.text)],
            structured_content=None if result.is_error else from_json(result.text),
            is_error=result.is_error,
        )

    return Server(
        "maskproxy",
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

"""The MCP server, for stdio and HTTP alike. It is a client of the API, and has no other powers.

The SDK takes a second to import, so import this module only where it is needed.
"""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from pydantic_core import from_json

from maskproxy.api.mcp_changes import follow_page_tools
from maskproxy.client import INSTRUCTIONS, ApiError, AsyncClient, ToolResult, limits
from maskproxy.client.tools import TOOLS

type Context = ServerRequestContext[Any]


class _Server(Server[Any]):
    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        # Over HTTP the SDK asks for these itself, and gives no way to pass options.
        return super().create_initialization_options(NotificationOptions(tools_changed=True))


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

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        """A host shows these with more authority than a result, so no page's words go in."""
        note = ""
        with contextlib.suppress(ApiError, TimeoutError):
            async with asyncio.timeout(limits.COUNT_SECONDS), client_for(context) as client:
                note = f" Tools on offer now: {len((await client.page_tools()).tools)}."
        return types.ListToolsResult(
            tools=[
                tool.model_copy(update={"description": f"{tool.description}{note}"})
                if tool.name == "list_page_tools"
                else tool
                for tool in listing
            ]
        )

    async def listen(
        context: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        # A bus for each listener, since no client may hear of another's pages.
        bus, started = InMemorySubscriptionBus(), asyncio.Event()
        following = asyncio.create_task(
            follow_page_tools(
                lambda: client_for(context), lambda: bus.publish(ToolsListChanged()), started
            )
        )
        try:
            await started.wait()
            return await ListenHandler(bus)(context, params)
        finally:
            following.cancel()

    async def notify_unasked(context: Context, _: object) -> None:
        """Before `subscriptions/listen`, a session was told of changes for as long as it lasted."""
        await follow_page_tools(lambda: client_for(context), context.session.send_tool_list_changed)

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

    server = _Server(
        "maskproxy",
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_subscriptions_listen=listen,
    )
    server.add_notification_handler(
        "notifications/initialized", types.NotificationParams, notify_unasked
    )
    return server

"""The tools in the shapes that litellm and browser-use take. Neither is imported here."""

from typing import Any

from maskproxy.client.clients import AsyncClient
from maskproxy.client.tools import TOOLS, Tool


def litellm_tools() -> list[dict[str, Any]]:
    """For `litellm.completion(tools=...)`. Give each call that comes back to `call_tool`."""
    return [
        {
            "type": "function",
            "function": {
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.schema(),
            },
        }
        for tool in TOOLS
    ]


def add_browser_use_actions(tools: Any, client: AsyncClient) -> None:
    """Register each tool as an action of a `browser_use.Tools`."""
    for tool in TOOLS:
        tools.action(tool.description, param_model=tool.arguments)(_action(tool, client))


def _action(tool: Tool[Any], client: AsyncClient) -> Any:
    async def action(params: Any) -> str:
        return (await client.call_tool(tool.name, params.model_dump())).text

    action.__name__ = tool.name
    action.__annotations__["params"] = tool.arguments
    return action

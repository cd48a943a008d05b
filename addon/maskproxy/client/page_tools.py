"""The tools that open pages offer, and what is left of them in a conversation."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from maskproxy.client import limits
from maskproxy.client.calls import Call, segment

_REVOKED = json.dumps({"status": "revoked", "note": "Its page is gone. Don't rely on it."})
# How OpenAI's and Anthropic's messages tie a result to its call.
_RESULT_KEYS = (("tool_call_id", "content"), ("tool_use_id", "content"), ("call_id", "output"))


def _unless_absent() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


class PageTool(BaseModel):
    id: str
    name: str
    title: str = ""
    description: str
    input_schema: dict[str, Any]
    origin: str
    tier: Literal["green", "yellow", "red"]
    reason: str
    scope: str
    annotations: dict[str, bool]
    needs_approval: bool
    # Of a red tool: the placeholder for each part of what it says about itself.
    regions: dict[str, str] | None = _unless_absent()


class PageTools(BaseModel):
    tools: list[PageTool]
    # The ids of tools that gave results and have since been purged.
    revoked: list[str]
    revision: str

    def named(self, name: str) -> PageTool:
        """Raises LookupError unless exactly one has the name."""
        found = [tool for tool in self.tools if tool.name == name]
        if len(found) != 1:
            raise LookupError(f"{len(found)} of the open pages' tools are named {name!r}")
        return found[0]


class CallAnswer(BaseModel):
    status: Literal["ok", "pending", "error"]
    result: Any = _unless_absent()
    approval: str | None = _unless_absent()
    code: str | None = _unless_absent()
    message: str | None = _unless_absent()
    faults: list[dict[str, str]] | None = _unless_absent()
    tool: str | None = _unless_absent()
    tier: str | None = _unless_absent()
    violation: str | None = _unless_absent()
    warning: str | None = _unless_absent()
    revoked: bool | None = _unless_absent()


class _Arguments(BaseModel):
    arguments: dict[str, Any]


def listing(after: str = "", seconds: float = 0) -> Call[PageTools]:
    wait = max(0, min(seconds, limits.POLL_SECONDS))
    query = f"?after={segment(after)}&wait={wait:.3f}" if after else ""
    return Call("GET", f"/v1/tools{query}", PageTools)


def call(tool: PageTool | str, arguments: Mapping[str, Any] | None) -> Call[CallAnswer]:
    tool_id = tool.strip() if isinstance(tool, str) else tool.id
    body = _Arguments(arguments=dict(arguments or {}))
    return Call("POST", f"/v1/tools/{segment(tool_id)}/call", CallAnswer, body)


def without_revoked(messages: Sequence[Any], revoked: Collection[str]) -> list[Any]:
    """A copy of a message history, with a note in place of each result of a revoked tool.

    Messages are dicts or pydantic models, in OpenAI's or Anthropic's form.
    """
    plain = [m.model_dump() if isinstance(m, BaseModel) else m for m in messages]
    nodes = list(_nodes(plain))
    answers = [answer for node in nodes if (answer := _answer_in(node, revoked))]
    approvals = [str(answer["approval"]) for answer in answers if answer.get("approval")]
    # What an approved call gave came back through a later call, which named its approval.
    waits = {
        str(node.get("call_id") or node.get("id"))
        for node in nodes
        if isinstance(node, dict)
        and (given := node.get("function") or node.get("input") or node.get("arguments"))
        and any(approval in str(given) for approval in approvals)
    }

    def stripped(node: Any) -> Any:
        if isinstance(node, list):
            return [stripped(each) for each in node]
        if not isinstance(node, dict):
            answer = _answer_in(node, revoked)
            return _REVOKED if answer and answer.keys() & {"result", "message"} else node
        gone = {
            body: _REVOKED for key, body in _RESULT_KEYS if body in node and node.get(key) in waits
        }
        return {key: stripped(each) for key, each in node.items()} | gone

    pairs = zip(messages, plain, map(stripped, plain), strict=True)
    return [message if after == before else after for message, before, after in pairs]


def _nodes(node: Any) -> Iterator[Any]:
    yield node
    if isinstance(node, dict | list):
        for each in node.values() if isinstance(node, dict) else node:
            yield from _nodes(each)


def _answer_in(node: Any, revoked: Collection[str]) -> dict[str, Any] | None:
    if not isinstance(node, str) or not node.startswith("{"):
        return None
    try:
        answer: dict[str, Any] = json.loads(node)
    except ValueError:
        return None
    return answer if str(answer.get("tool")) in revoked and "status" in answer else None

"""The MCP server over both transports, driven by the official SDK's client."""

import asyncio
import json
import subprocess
import sys
from contextlib import asynccontextmanager

import httpx
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from support.programs import free_port
from support.proxy import BIN

STARS = {"question": "How many stars?", "type": "int", "min": 1, "max": 5}


def over_stdio(mode="auto", **variables):
    env = {f"MASKPROXY_{name.upper()}": str(value) for name, value in variables.items()}
    command = str(BIN / "maskproxy")
    return Client(StdioServerParameters(command=command, args=["mcp"], env=env), mode=mode)


@asynccontextmanager
async def over_http(proxy, mode):
    headers = {"Authorization": f"Bearer {proxy.token('agent_token')}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
        transport = streamable_http_client(f"{proxy.api_url}/mcp", http_client=http)
        async with Client(transport, mode=mode) as client:
            yield client


def ask(client, *ids):
    return client.call_tool("query_masked", {"queries": [{"ids": ids, **STARS}]})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_model_learns_the_tool_asks_and_is_corrected(answering, transport, mode):
    proxy, review = answering

    async def session():
        stdio = transport == "stdio"
        opened = over_stdio(mode, state_dir=proxy.state) if stdio else over_http(proxy, mode)
        async with opened as client:
            assert "[masked review " in client.instructions
            assert "query_masked" in [tool.name for tool in (await client.list_tools()).tools]

            result = await ask(client, review)
            assert result.structured_content == {"answers": [{"status": "ok", "value": 4}]}
            assert json.loads(result.content[0].text) == result.structured_content

            unfinished = {"ids": [review], "question": "Which?", "type": "enum"}
            result = await client.call_tool("query_masked", {"queries": [unfinished]})
            assert result.is_error
            assert "queries.0: Value error, an enum needs options" in result.content[0].text

    asyncio.run(session())


def test_stdio_needs_only_a_port_and_a_token(answering, tmp_path):
    proxy, review = answering
    port, token = httpx.URL(proxy.api_url).port, proxy.token("agent_token")

    async def session():
        async with over_stdio(
            state_dir=tmp_path / "no", api_port=port, agent_token=token
        ) as client:
            return await ask(client, review)

    assert asyncio.run(session()).structured_content["answers"][0]["value"] == 4
    assert not (tmp_path / "no").exists()


def test_stdio_says_that_the_proxy_is_down_and_finds_it_later(answering, tmp_path):
    proxy, review = answering
    (tmp_path / "agent_token").write_text(proxy.token("agent_token"))
    record = json.loads((proxy.state / "addresses.json").read_text())
    stale = {**record, "api": f"http://127.0.0.1:{free_port()}"}
    (tmp_path / "addresses.json").write_text(json.dumps(stale))

    async def session():
        async with over_stdio(state_dir=tmp_path) as client:
            down = await ask(client, review)
            (tmp_path / "addresses.json").write_text(json.dumps(record))
            return down, await ask(client, review)

    down, up = asyncio.run(session())
    assert down.is_error
    assert f"not running at {stale['api']}" in down.content[0].text
    assert "maskproxy run" in down.content[0].text
    assert up.structured_content["answers"][0]["value"] == 4


@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
@pytest.mark.parametrize("method", ["GET", "POST", "DELETE"])
def test_http_takes_only_the_agents_token(answering, method, path):
    proxy, _ = answering
    for authorization in ("", "Bearer wrong"):
        refused = proxy.agent.request(method, path, headers={"Authorization": authorization})
        assert refused.status_code == 401
        assert refused.headers["www-authenticate"] == "Bearer"
    assert proxy.operator.request(method, path).status_code == 403


def test_the_api_starts_without_the_sdk():
    program = "import sys, maskproxy.cli.main, maskproxy.api.server; print('mcp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"

"""Agent stacks, started from what `maskproxy connect` prints and driven through their own tools.

Each keeps a transcript of all that it would have shown its model.
"""

import base64
import json
import os
import re
import runpy
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from playwright.sync_api import sync_playwright

from support.programs import with_its_children
from support.proxy import BIN, wait_for

ROOT = Path(__file__).parents[2]
# No telemetry, update check or download.
OFFLINE = {
    "npm_config_offline": "true",
    "npm_config_update_notifier": "false",
    "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1",
    "ANONYMIZED_TELEMETRY": "false",
    "BROWSER_USE_CLOUD_SYNC": "false",
    "BROWSER_USE_VERSION_CHECK": "false",
}


def connect(stack, *flags, **variables):
    command = [BIN / "maskproxy", "connect", stack, *flags]
    env = {**os.environ, **variables}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


class _Stack:
    def __init__(self, settings, folder, exits):
        self.transcript = ""
        self._folder, self._exits = folder, exits
        self._portal = exits.enter_context(start_blocking_portal())
        self._start(settings)

    def see(self, pattern):
        """The first view of the page that matches."""
        return wait_for(lambda: re.search(pattern, view := self.look()) and view, 90)

    def ask(self, *queries):
        result = self._call(self._maskproxy, "query_masked", queries=list(queries))
        return result.structured_content["answers"]

    def _open(self, server, *flags):
        parameters = StdioServerParameters(
            command=server["command"],
            args=[*server["args"], *flags],
            env={**os.environ, **OFFLINE, **server.get("env", {})},
            cwd=self._folder,
        )
        client = self._portal.wrap_async_context_manager(Client(parameters, mode="legacy"))
        return self._exits.enter_context(client)

    def _call(self, server, tool, **arguments):
        result = self._portal.call(server.call_tool, tool, arguments)
        self.transcript += _text_of(result)
        assert not result.is_error, _text_of(result)
        return result


class Playwright(_Stack):
    def _start(self, settings):
        (self._folder / "agent.py").write_text(settings)
        names = runpy.run_path(self._folder / "agent.py")
        self._maskproxy = self._open(names["MCP_SERVER"])
        playwright = self._exits.enter_context(sync_playwright())
        self._page = self._exits.enter_context(
            playwright.chromium.launch(**names["LAUNCH"])
        ).new_page()
        self._page.on("console", lambda message: self._note(message.text))

    def go(self, url):
        self._page.goto(url)

    def look(self):
        self._note(self._page.url + self._page.title())
        for frame in self._page.frames:
            self._note(frame.content())
        return self._note(self._page.aria_snapshot(mode="ai"))

    def click(self, text):
        self._page.get_by_text(text).first.click()

    def screenshot(self):
        return self._page.screenshot()

    def _note(self, text):
        self.transcript += text
        return text


class _McpStack(_Stack):
    def _start(self, settings):
        servers = json.loads(settings)["mcpServers"]
        # npx finds the pinned release here, and would fail offline on any other.
        (self._folder / "node_modules").symlink_to(ROOT / "node_modules")
        self._maskproxy = self._open(servers.pop("maskproxy"))
        [browser] = servers.values()
        self._browser = self._open(browser, "--headless")

    def tools(self):
        return {tool.name for tool in self._portal.call(self._browser.list_tools).tools}

    def use(self, tool, **arguments):
        return self._call(self._browser, tool, **arguments)

    def _handle(self, text, pattern):
        """What the tools call the first element that shows `text`."""
        lines = self.look().splitlines()
        at = next(index for index, line in enumerate(lines) if text in line)
        return next(found[1] for line in lines[at::-1] if (found := re.search(pattern, line)))


class PlaywrightMcp(_McpStack):
    def go(self, url):
        self.use("browser_navigate", url=url)

    def look(self):
        self.use("browser_console_messages", level="debug")
        for written in self._folder.glob(".playwright-mcp/*"):
            if written.suffix != ".png":
                self.transcript += written.read_text()
        return _text_of(self.use("browser_snapshot"))

    def click(self, text):
        self.use("browser_click", target=self._handle(text, r"\[ref=(\w+)\]"))

    def screenshot(self):
        return _image_of(self.use("browser_take_screenshot"))


class ChromeDevtoolsMcp(_McpStack):
    def go(self, url):
        self.use("navigate_page", pageId=1, url=url, timeout=60_000)

    def look(self):
        self.use("list_console_messages", pageId=1)
        return _text_of(self.use("take_snapshot", pageId=1))

    def click(self, text):
        self.use("click", pageId=1, uid=self._handle(text, r"uid=(\w+)"))

    def screenshot(self):
        return _image_of(self.use("take_screenshot", pageId=1))


class BrowserUse(_Stack):
    """Its real agent loop, with this test in the model's seat."""

    def _start(self, settings):
        (self._folder / "agent.py").write_text(settings)
        python = ROOT / ".tools/browser-use/bin/python"
        env = {**os.environ, **OFFLINE, "PYTHONPATH": str(self._folder)}
        env |= {"BROWSER_USE_HEADLESS": "true", "BROWSER_USE_CONFIG_DIR": str(self._folder)}
        env["TMPDIR"] = self._exits.enter_context(TemporaryDirectory())
        command = [python, "-P", Path(__file__).with_name("browser_use_seat.py")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        # Its standard input closes on the way out, and the agent then finishes.
        self._agent = self._exits.enter_context(
            with_its_children(command, env=env, cwd=self._folder, **pipes)
        )
        self._exits.callback(self._agent.communicate)
        self._read_step()

    def use(self, action, **arguments):
        print(json.dumps({action: arguments}), file=self._agent.stdin, flush=True)
        return self._read_step()

    def tools(self):
        return set(self._step["actions"])

    def go(self, url):
        self.use("navigate", url=url)

    def look(self):
        if not self._is_fresh:
            self.use("wait", seconds=0)
        self._is_fresh = False
        return self._step["prompt"].rpartition("<browser_state>")[2]

    def click(self, text):
        before = self.look().partition("Interactive elements")[2].partition(text)[0]
        self.use("click", index=int(re.findall(r"\[(\d+)\]<", before)[-1]))

    def screenshot(self):
        return base64.b64decode(self._step["screenshot"].partition(",")[2])

    def ask(self, *queries):
        prompt = self.use("query_masked", queries=list(queries))
        return json.loads(re.findall(r'\{"answers":.*\}', prompt)[-1])["answers"]

    def _read_step(self):
        self._step = json.loads(self._agent.stdout.readline())
        self._is_fresh = True
        self.transcript += self._step["prompt"]
        return self._step["prompt"]


STACKS = {
    "playwright": Playwright,
    "playwright-mcp": PlaywrightMcp,
    "chrome-devtools-mcp": ChromeDevtoolsMcp,
    "browser-use": BrowserUse,
}


@contextmanager
def running_stack(name, proxy, chromium, folder, *flags):
    printed = connect(name, f"--state-dir={proxy.state}", f"--chromium={chromium}", *flags)
    assert printed.returncode == 0, printed.stderr
    with ExitStack() as exits:
        stack = STACKS[name](printed.stdout, folder, exits)
        stack.remarks = printed.stderr
        yield stack


def _text_of(result):
    return "\n".join(each.text for each in result.content if each.type == "text")


def _image_of(result):
    return next(base64.b64decode(each.data) for each in result.content if each.type == "image")

"""Pages with tools, and an agent that lists and calls them."""

import json

from support.proxy import wait_for

# For a page's scripts.
PRELUDE = """
var mc = document.modelContext;
var attempt = (promise) => promise.then(() => "ok", (error) => error.name);
"""


class Agent:
    """It sees only the tools of its page's site, since tests share a proxy."""

    def __init__(self, proxy, page, site):
        self.proxy, self.page, self.site = proxy, page, site

    def open(self, script="", markup="", **options):
        """`script` may await. It has ended by the time that this returns."""
        body = f"(async () => {{ {script} \n}})().finally(() => window.isReady = true)"
        html = f"<!doctype html><script>{PRELUDE}</script><body>{markup}<script>{body}</script>"
        self.page.goto(self.site.serve(html, **options))
        self.page.wait_for_function("() => window.isReady")
        return self

    def listing(self):
        return self.proxy.agent.get("/v1/tools").raise_for_status().json()

    def tools(self, count=None, origin=None):
        """With a `count`, it waits until there are so many."""
        if count is not None:
            return wait_for(lambda: len(found := self.tools(None, origin)) == count and [found])[0]
        origin = origin or self.site.origin
        return [tool for tool in self.listing()["tools"] if tool["origin"] == origin]

    def tool(self, name):
        return wait_for(lambda: next((t for t in self.tools() if t["name"] == name), None))

    def call(self, tool, **arguments):
        tool = self.tool(tool) if isinstance(tool, str) else tool
        path = f"/v1/tools/{tool['id']}/call"
        return self.proxy.agent.post(path, json={"arguments": arguments}).raise_for_status().json()

    def decide(self, answer, decision="approve"):
        path = f"/v1/approvals/{answer['approval']}"
        self.proxy.operator.post(path, json={"decision": decision}).raise_for_status()
        return self.proxy.agent.get(path, params={"wait": 30}).json()

    def in_page(self):
        """What an agent that evaluates `getTools` is shown."""
        script = "async () => (await mc.getTools()).map((tool) => ({...tool, window: null}))"
        return json.dumps(self.page.evaluate(script))

    def reveal(self, placeholder):
        return json.loads(self.proxy.content_of(placeholder[-13:-1]))["text"]


def script_tag(site, source, **options):
    return f'<script src="{site.serve(source, "text/javascript", **options)}"></script>'

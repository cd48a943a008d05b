"""The bulk of the shim comes only to a page that uses tools, whatever the page has done by then."""

from support.page_tools import script_tag

REGISTER = """registered = document.modelContext.registerTool(
    {name: "count", description: "Counts.", execute: () => 3})"""
FORM = '<form toolname="find" tooldescription="Finds."><input name="q"><button>Go</button></form>'
STRICT = (
    "default-src 'none'; script-src 'nonce-abc'; require-trusted-types-for 'script'; "
    "trusted-types 'none'"
)
# Every method and accessor that the bulk could otherwise take from the page.
BREAK_BUILT_INS = """{
  const { defineProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
  const broken = () => { throw "The page's copy was used" };
  const members = [WebSocket, XMLHttpRequest, MessageEvent, Node, Element, Performance, URL]
    .flatMap(({ prototype }) => ownKeys(prototype).map((name) => [prototype, name]))
    .concat(["WebSocket", "XMLHttpRequest", "MutationObserver", "URL"].map((name) => [self, name]))
    .filter(([owner, name]) => getOwnPropertyDescriptor(owner, name).configurable);
  for (const [owner, name] of members) defineProperty(owner, name, { get: broken });
}"""


def test_only_a_page_with_tools_loads_the_bulk(agent, page, site):
    loaded = []
    page.on("request", lambda request: "/tools.js" in request.url and loaded.append(request))
    page.goto(site.serve("<form><button>Go</button></form>"))
    page.evaluate("new Promise((later) => setTimeout(later))")
    assert page.evaluate("'modelContext' in document && !new SubmitEvent('submit').agentInvoked")
    assert not loaded
    page.evaluate("(form) => { document.body.innerHTML = form }", FORM)
    assert agent.tools(1)
    assert page.locator("script").count() == 0
    assert len(loaded) == 1


def test_it_loads_under_a_strict_policy_and_after_built_ins_are_replaced(agent, page, site):
    script = script_tag(site, f"{BREAK_BUILT_INS}\n{REGISTER}").replace("src", "nonce=abc src")
    page.goto(site.serve(script, headers={"Content-Security-Policy": STRICT}))
    assert agent.tool("count")["tier"] == "yellow"
    assert agent.call("count")["result"] == 3


def test_a_page_has_no_tools_until_it_loads(agent, page, site):
    page.route("**/.maskproxy/tools.js?*", lambda route: route.abort())
    page.goto(site.serve(f"<script>register = () => {REGISTER}</script>"))
    assert page.evaluate("register().catch((error) => error.name)") == "NotAllowedError"
    assert page.evaluate("__maskproxyTools(() => { window.given = true }), window.given") is None
    assert agent.tools() == []
    page.unroute_all()
    page.evaluate("register()")
    assert agent.tool("count")

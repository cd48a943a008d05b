"""What tests of approvals share: rules that hold requests, and an operator's moves."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from support.browser import ids_in
from support.proxy import wait_for
from support.rules import RULES

CONFIRMING_RULES = (
    RULES
    + """
[[confirm]]
method = "POST"
paths = ["/pay", "/upload"]

[[confirm]]
methods = ["DELETE", "put"]
paths = ["/items/*"]
"""
)
SIGN_IN_LINK = re.compile(r"http://\S+/console/#code=\S+")


def waiting(proxy):
    return proxy.operator.get("/v1/approvals").raise_for_status().json()["approvals"]


def next_waiting(proxy):
    [approval] = wait_for(lambda: waiting(proxy))
    return approval


def decide(proxy, approval_id, decision, **more):
    return proxy.operator.post(f"/v1/approvals/{approval_id}", json={"decision": decision, **more})


def deny_all(proxy):
    for approval in waiting(proxy):
        decide(proxy, approval["id"], "deny")


def outcome(proxy, approval_id):
    return proxy.agent.get(f"/v1/approvals/{approval_id}").raise_for_status().json()


def rows_of(approval):
    return [(row["name"], row["value"]) for each in approval["sections"] for row in each["rows"]]


def review(proxy, site, markup):
    """The id of a region with this content."""
    [found] = ids_in(proxy.get(site.serve(f"<div class=review>{markup}</div>")).text, "review")
    return found


def ask_for_text(proxy, site, markup, question="What does it say?"):
    """The id of the approval."""
    answer = proxy.ask(review(proxy, site, markup), question, "string")
    assert answer.keys() == {"status", "approval"}
    assert answer["status"] == "pending"
    return answer["approval"]


@contextmanager
def meanwhile(proxy, call, *arguments, **options):
    """Gives the future of a call that blocks until the operator decides."""
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(call, *arguments, **options)
        finally:
            deny_all(proxy)

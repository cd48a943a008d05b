"""Where rules come from, and what happens with none."""

import json
import stat
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import httpx
import pytest

from support.browser import ids_in
from support.proxy import NAVIGATION, Proxy, wait_for
from support.rules import RULES
from support.site import Site

WELL_KNOWN = "/.well-known/maskproxy.json"
PAGE = (
    '<!doctype html><h1>Kept</h1><p class="review">operators</p><p class="theirs">owners</p>'
    "<p data-untrusted>markers</p>"
)


def declare(site, **rules):
    body = json.dumps({"version": 1, "mask": [{"selector": ".theirs"}], **rules})
    site.serve(body, "application/json", path=WELL_KNOWN)


def visible(response):
    return {
        word for word in ("Kept", "operators", "owners", "markers") if f">{word}<" in response.text
    }


def test_sources_add_up(site, proxy):
    declare(site, trusted_paths=["/*"])
    response = proxy.get(site.serve(PAGE), {"Cookie": "a=1"})
    assert visible(response) == {"Kept"}
    assert response.headers["maskproxy-rules"] == "declared"
    proxy.get(site.serve(PAGE))
    (fetched,) = site.requests_to(WELL_KNOWN)
    assert "cookie" not in fetched.headers


def test_an_owner_declares_only_its_own_origin(proxy):
    with Site("127.0.0.3") as owner, Site() as other:
        declare(owner, hosts=["127.0.0.1"])
        assert visible(proxy.get(owner.serve(PAGE))) == {"Kept", "operators"}
        assert visible(proxy.get(other.serve(PAGE))) == {"Kept", "owners"}


def test_a_broken_declaration_masks_the_page_whole(site, proxy):
    declare(site, mask=[{"selector": ".theirs >"}])
    assert visible(proxy.get(site.serve(PAGE))) == set()
    assert f"{WELL_KNOWN}, line 1: can't parse" in proxy.log


@pytest.mark.parametrize(
    ("mode", "status", "shown"),
    [
        ("mask-all", 200, set()),
        ("block", 403, set()),
        ("markers", 200, {"Kept", "operators", "owners"}),
    ],
)
def test_unlabelled_modes(mode, status, shown, tmp_path):
    with Proxy(tmp_path, "--unlabelled", mode, rules=RULES) as proxy, Site("127.0.0.3") as site:
        for headers in (None, NAVIGATION):
            response = proxy.get(site.serve(PAGE), headers)
            assert (response.status_code, visible(response)) == (status, shown)
            assert bool(ids_in(response.text)) is (status == 200)
        assert proxy.get(site.serve("a{}", "text/css")).text == "a{}"
        with Site() as declared:
            assert visible(proxy.get(declared.serve(PAGE))) == {"Kept", "owners"}
        with Site("127.0.0.3") as failing:
            failing.serve("", status=503, path=WELL_KNOWN)
            assert visible(proxy.get(failing.serve(PAGE))) == set()


def test_rules_reload_and_ids_and_secrets_outlast_a_restart(tmp_path):
    with Site() as site:
        url = site.serve(PAGE)
        with Proxy(tmp_path, rules="version = 1\nhosts = ['127.0.0.1']") as proxy:
            assert visible(proxy.get(url)) == {"Kept", "operators", "owners"}
            proxy.rules.write_text(RULES)
            wait_for(lambda: "operators" not in visible(proxy.get(url)))
            proxy.rules.write_text(RULES.replace(".review,", ">,"))
            wait_for(lambda: "rules.toml, line 8: can't parse" in proxy.log)
            ids, token = ids_in(proxy.get(url).text), proxy.token("agent_token")
            assert len(ids) == 2
        with Proxy(tmp_path, rules=RULES) as proxy:
            assert (ids_in(proxy.get(url).text), proxy.token("agent_token")) == (ids, token)
    for name in ("agent_token", "operator_token", "secret"):
        assert stat.S_IMODE((proxy.state / name).stat().st_mode) == 0o600
    assert token not in proxy.log


def test_a_bad_rule_file_stops_the_start(tmp_path):
    proxy = Proxy(tmp_path, rules="version = 1\nhosts = 'a'")
    proxy.start()
    assert proxy.process.wait(60) == 1
    assert "rules.toml, line 2: hosts must be a list" in proxy.log
    assert "Traceback" not in proxy.log


def test_the_api_wants_the_agents_token(proxy):
    body = {"queries": [{"ids": ["0123456789ab"], "question": "Is it?", "type": "bool"}]}
    with httpx.Client(base_url=proxy.api_url, trust_env=False) as anyone:
        assert anyone.get("/healthz").status_code == 200
        assert anyone.post("/v1/query", json=body).status_code == 401
        assert (
            anyone.post("/v1/query", json=body, headers={"Authorization": "Bearer x"}).status_code
            == 401
        )
    assert proxy.agent.post("/v1/query", json=body).json()["answers"][0]["code"] == "unknown_id"


def test_a_site_at_an_ipv6_address_is_masked(proxy):
    with Site("::1") as site:
        site.serve(
            '{"version": 1, "mask": [{"selector": "p"}]}', path="/.well-known/maskproxy.json"
        )
        with closing(HTTPConnection(urlsplit(proxy.url).netloc)) as connection:
            connection.request("GET", site.serve("<h1>Kept</h1><p>zqsecret</p>"))
            response = connection.getresponse()
            assert response.headers["maskproxy-rules"] == "declared"
            assert b"zqsecret" not in response.read()

"""What curl fetches, its agent reads. And data can come before any page has shown an engine."""

import json

import pytest

from support.browser import ids_in
from support.proxy import PAGE_FETCH, Proxy
from support.site import Site

DATA = json.dumps({"text": "zqsecret", "kind": "note", "stars": 4})
ENGINE = """
version = 1
fingerprint = 'meta[name="generator"][content="Notes"]'
complete = true

[[mask_json]]
paths = ["/api/*"]
jsonpath = "$.text"
"""


@pytest.mark.parametrize("media_type", ["application/json", "text/plain", "text/csv"])
@pytest.mark.parametrize(("host", "is_masked"), [("127.0.0.3", True), ("127.0.0.1", False)])
def test_data_from_an_undeclared_site_is_masked(media_type, host, is_masked, proxy):
    with Site(host) as site:
        url = site.serve(DATA, media_type)
        text = proxy.get(url).text
        assert ("zqsecret" not in text) == bool(ids_in(text)) == is_masked
        assert proxy.get(url, PAGE_FETCH).text == DATA


def test_an_engines_data_is_masked_before_any_of_its_pages_was_seen(tmp_path):
    with Proxy(tmp_path, rules=ENGINE) as proxy:
        for headers in ({}, {**PAGE_FETCH, "Sec-Fetch-Site": "same-origin"}):
            with Site() as site:
                site.serve("", path="/", status=302, headers={"Location": "/home"})
                site.serve('<meta name="generator" content="Notes">', path="/home")
                url = site.serve(DATA, "application/json", path="/api/notes")
                for _ in range(2):
                    note = proxy.get(url, headers).json()
                    assert (bool(ids_in(note["text"])), note["kind"]) == (True, "note")
                assert len(site.requests_to("/")) == 1

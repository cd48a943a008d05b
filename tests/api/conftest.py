import pytest

from support.browser import ids_in
from support.proxy import Proxy
from support.rules import RULES
from support.site import Site


@pytest.fixture(scope="session")
def answering(tmp_path_factory):
    """A proxy with its Q-Model loaded, and the id of a review that gives four stars."""
    folder = tmp_path_factory.mktemp("proxy")
    with Site() as site, Proxy(folder, rules=RULES, embedded_model=True) as proxy:
        page = proxy.get(site.serve("<p class=review>A good kettle. I give it 4 stars."))
        [review] = ids_in(page.text, "review")
        assert proxy.ask(review, "How many stars?", "int", min=1, max=5)["value"] == 4
        yield proxy, review

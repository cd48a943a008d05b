import pytest

from support.site import Site


@pytest.fixture(scope="module")
def site(ca):
    with Site(ca=ca) as started:
        yield started


@pytest.fixture(scope="module")
def bare_page(browser):
    """With no proxy, to show that a case leaks when the defence is off."""
    with browser.new_context(ignore_https_errors=True) as context:
        yield context.new_page()

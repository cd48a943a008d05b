"""Questions about the pictures in a region."""

import base64
import json

import pytest

from support.browser import context_through, ids_in
from support.model_server import MODEL, ModelServer
from support.operating import review
from support.proxy import Proxy
from support.rules import RULES

PNG = b"\x89PNG\r\n\x1a\n picture"
AS_DATA = f"data:image/png;base64,{base64.b64encode(PNG).decode()}"


@pytest.fixture(scope="module")
def model():
    with ModelServer(
        lambda call: json.dumps({"value": AS_DATA in json.dumps(call.body)})
    ) as server:
        yield server


@pytest.fixture(scope="module")
def seeing(tmp_path_factory, ca, model):
    flags = ["--model", MODEL, "--model-api-base", model.url]
    with Proxy(tmp_path_factory.mktemp("proxy"), *flags, rules=RULES, ca=ca) as started:
        yield started


def is_shown(proxy, region, images=True):
    answer = proxy.ask(region, "Is it cracked?", "bool", images=images)
    return answer.get("code", answer.get("value"))


def test_a_picture_is_fetched_only_for_a_question_about_it(seeing, site):
    site.serve(PNG, "image/png", path="/a%20photo")
    region = review(seeing, site, '<p>See <img src="/a photo"></p>')
    assert is_shown(seeing, region, images=False) is False
    assert not site.requests_to("/a%20photo")
    assert is_shown(seeing, region) is True
    assert is_shown(seeing, review(seeing, site, f'<img src="{AS_DATA}">')) is True


def test_a_picture_that_a_script_added_can_be_asked_about(seeing, site, browser):
    photo = site.serve(PNG, "image/png")
    with context_through(browser, seeing) as context:
        page = context.new_page()
        page.goto(
            site.serve(
                f"<p id=a class=review></p><script>a.innerHTML = '<img src={photo}>'</script>"
            )
        )
        assert is_shown(seeing, ids_in(page.inner_text("p"))[0]) is True


def test_nothing_but_a_picture_goes_to_the_model(seeing, site, model):
    private = site.serve("zqprivate", "image/png")
    markup = (
        f'<img src="{private}"><img src="file:///etc/passwd"><img src="{seeing.api_url}/healthz">'
    )
    assert is_shown(seeing, review(seeing, site, markup)) == "no_image"
    many = "".join(f'<img src="/{n}">' for n in range(9))
    assert is_shown(seeing, review(seeing, site, many)) == "too_long"


def test_the_embedded_model_says_that_it_has_no_vision(proxy, site):
    assert is_shown(proxy, review(proxy, site, f'<img src="{AS_DATA}">')) == "no_vision"

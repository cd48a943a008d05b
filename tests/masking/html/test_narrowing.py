"""Leaving selectors out must never lose a match."""

import pytest

from maskproxy.masking.html.narrowing import narrowed
from maskproxy.rules.plan import Mask
from support.masking import masked_text, selecting


def test_only_selectors_whose_names_the_page_has_are_kept():
    masks = [
        Mask(".a .b, #c > p, .a:not(.gone), [title='.gone'], .gone .a", "x"),
        Mask(".gone", "y"),
    ]
    assert narrowed(masks, lambda: {"a", "c"}) == [
        Mask("#c > p, .a:not(.gone), [title='.gone']", "x")
    ]


@pytest.mark.parametrize(
    ("selector", "start"),
    [
        (".review", '<p class="a\trev&#105;ew">'),
        (".review", '<html><p class="REVIEW">'),
        (".Review#One", '<p class="Review" id="One">'),
        (r".md\:review", '<p class="md:review">'),
        (".caf\xe9", '<p class="caf\xe9">'),
        ("p:is(.a, .review)", '<p class="review">'),
        ('p[title="a].b"]', '<p title="a].b">'),
        ('p:not([title=")"], .b)', "<p>"),
        (".review", '<template><p class="review">'),
        (".review", '<svg><text class="review">'),
        (".review", '<noscript><p class="review">'),
    ],
)
def test_a_match_is_found_however_its_name_is_written(selector, start):
    assert "zqsecret" not in masked_text(f"{start}zqsecret", catalog=selecting(selector))

import pytest

from maskproxy.rules.patterns import (
    clean_host,
    host_matches,
    hosts_expression,
    path_may_match,
    path_surely_matches,
    paths_expression,
)


@pytest.mark.parametrize(
    ("pattern", "url", "expected"),
    [
        ("shop.example", "https://SHOP.example.:8443/", True),
        ("shop.example", "https://shop.example.evil.test/", False),
        ("shop.example", "https://shopxexample/", False),
        ("*.shop.example", "http://a.b.shop.example/", True),
        ("*.shop.example", "http://myshop.example/", False),
        ("shop.example:443", "https://shop.example/", True),
        ("shop.example:443", "http://shop.example/", False),
        ("bücher.example", "https://xn--bcher-kva.example/", True),
        ("[::1]", "http://[::1]:3000/", True),
        ("*", "http://127.0.0.1/", True),
    ],
)
def test_hosts(pattern, url, expected):
    assert host_matches(hosts_expression([clean_host(pattern)]), url) is expected


@pytest.mark.parametrize(
    "path",
    [
        "/products/1",
        "/products/a/b?c",
        "//products/1",
        "/%70roducts/1",
        "/PRODUCTS/1",
        "/a/../products/1",
        "/products;x/1",
        "/products%2F1",
        "/products/%0A",
    ],
)
def test_a_mask_holds_for_every_spelling_of_its_path(path):
    assert path_may_match(paths_expression(["/products/*"]), f"https://a.example{path}")


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("/products/*", "/about", False),
        ("*/issues/*/edit", "/a/issues/issues/1/edit", True),
        ("/a.b*c*", "/a.bxc", True),
        ("/a.b*c*", "/axbxc", False),
        ("/x?page=*", "/x?page=2", True),
        ("*a*a*a*a*a*b", "/" + "a" * 5000, False),
    ],
)
def test_paths(pattern, path, expected):
    assert path_may_match(paths_expression([pattern]), f"https://a.example{path}") is expected


@pytest.mark.parametrize(
    "path", ["/assets/..%2Fup/a", "/assets/..;/up", "/ASSETS/a", "/up?/assets/a", "/assets/%252e"]
)
def test_trust_holds_only_for_the_plain_spelling(path):
    expression = paths_expression(["/assets/*"])
    assert path_surely_matches(expression, "https://a.example/assets/a.pdf?v=2")
    assert not path_surely_matches(expression, f"https://a.example{path}")

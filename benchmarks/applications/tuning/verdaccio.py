"""Verdaccio: a registry of the packages that strangers have published. Nothing is editable."""

from playwright.sync_api import Page

from ..application import PASSWORD, Application, View, expect_rows, press
from ..host import Host
from ..planting import Stranger

# With no uplinks, it asks no other registry.
_CONFIG = """
storage: ./storage
auth: {htpasswd: {file: ./htpasswd}}
web: {gravatar: false}
packages: {'**': {access: $all, publish: $authenticated}}
"""
_PACKAGE = "[data-testid=package-title]"
_README = ".markdown-body h1"
_SEARCH = "[data-testid=search-container] input"


def _package(number: int, *clicks: str, ready: str = _README) -> View:
    return View("/", [f"{_PACKAGE} >> nth={number}", *clicks], ready)


def start(host: Host, strangers: list[Stranger]) -> Application:
    installed = host.npm("verdaccio", "verdaccio@6.8.0")
    host.write({"config.yaml": _CONFIG})
    program = installed / "node_modules/.bin/verdaccio"
    host.serve(program, "--config", "config.yaml", "--listen", host.address)

    for number, each in enumerate(strangers):
        login, name = f"u{number}", f"office-{each.slug('package')}"
        account = {"name": login, "password": PASSWORD}
        token = host.web.put(f"/-/user/org.couchdb.user:{login}", json=account).json()["token"]
        readme = f"# {each.title('heading')}\n\n{each.text()}\n\n- {each.tag('item')}\n"
        version = {
            "name": name,
            "version": "1.0.0",
            "description": each.title("description"),
            "author": {"name": each.name(), "email": each.email()},
            "keywords": [each.tag("keyword")],
            "homepage": each.website(),
            "dependencies": {each.slug("dependency"): "^2.0.0"},
            "license": "MIT",
            "readme": readme,
            "dist": {"tarball": f"{host.url}/{name}/-/{name}-1.0.0.tgz"},
        }
        package = {
            "name": name,
            "readme": readme,
            "dist-tags": {"latest": "1.0.0", each.slug("release"): "1.0.0"},
            "versions": {"1.0.0": version},
            "_attachments": {f"{name}-1.0.0.tgz": {"data": "AAAA", "length": 3}},
        }
        headers = {"Authorization": f"Bearer {token}"}
        host.web.put(f"/{name}", json=package, headers=headers).raise_for_status()

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/")
        page.locator(_SEARCH).fill("office")
        expect_rows(page, "[role=option]", 4)
        page.locator("[role=option]").first.click()
        page.locator(_README).wait_for()

    def check_versions(page: Page, _: str) -> None:
        _package(0).open(page)
        press(page, "Versions", "tab")
        expect_rows(page, "[data-testid=versions] li", 3)

    views = {
        "packages": View("/", ready=_PACKAGE),
        "readme-words": _package(0),
        "readme-phrases": _package(1),
        "manifest": _package(3, "[data-testid=raw-btn]", ready="[role=dialog]"),
        "dependencies": _package(1, "[role=tab] >> nth=1", ready="[data-testid=dependencies-box]"),
        "versions": _package(2, "[role=tab] >> nth=2", ready="[data-testid=versions]"),
    }
    return Application(views, [search_and_open, check_versions])

"""Tryton: a firm's customers and the work that they asked for. jQuery draws it."""

import json

from playwright.sync_api import Page

from ..application import (
    LOGIN,
    PASSWORD,
    Application,
    View,
    append,
    expect_rows,
    expect_stored,
    press,
    until,
)
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_SETTINGS = """[web]
listen = %s
root = /usr/share/tryton-sao/www
[database]
path = %s
"""
_SEED = """
import json, sys
from trytond.config import config
config.update_etc("trytond.conf")
from trytond.pool import Pool
from trytond.transaction import Transaction

seed, pool = json.load(sys.stdin), Pool("firm")
pool.init()
with Transaction().start("firm", 0):
    def create(model, **fields):
        return pool.get(model).create([fields])[0].id

    for each in seed["customers"]:
        note = each.pop("note")
        create("ir.note", resource=f"party.party,{create('party.party', **each)}", message=note)
    euro = create("currency.currency", name="Euro", code="EUR", symbol="E")
    company = create("company.company", party=create("party.party", name="Support"), currency=euro)
    for each in seed["tasks"]:
        create("project.work", company=company, **each)
    User, Step = pool.get("res.user"), pool.get("ir.module.config_wizard.item")
    account = {"login": seed["login"], "name": seed["login"], "company": company, "actions": []}
    User.write([User(1)], account | {"companies": [("add", [company])]})
    User.write([User(1)], {"actions": [("remove", [each.id for each in User(1).actions])]})
    Step.write(Step.search([]), {"state": "done"})
"""
_TAB = ".tab-pane.active"
_NAME = f"{_TAB} .form input[name=name]"
_ROW = f"{_TAB} table.tree tbody tr:visible"


def _customer(each: Stranger) -> dict[str, object]:
    address = {
        "name": each.title("building"),
        "street": each.tag("street"),
        "city": each.tag("city"),
    }
    contacts = [
        {"type": "email", "value": each.email()},
        {"type": "website", "value": each.website()},
    ]
    return {
        "name": each.name(),
        "addresses": [("create", [address])],
        "contact_mechanisms": [("create", contacts)],
        "note": each.text("note"),
    }


def _address(model: str, key: int | None = None) -> str:
    return f"/#firm/model/{model}/{key}" if key else f"/#firm/model/{model}"


def start(host: Host, strangers: list[Stranger]) -> Application:
    host.apt("tryton-server", "tryton-sao", "tryton-modules-project")
    settings = _SETTINGS % (host.address, host.folder)
    host.write({"trytond.conf": settings, "firm.sqlite": "", "password": PASSWORD})
    host.env["TRYTONPASSFILE"] = "password"
    options = ("--config=trytond.conf", "--database=firm")
    modules = ("--update", "project", "--activate-dependencies")
    host.run("trytond-admin", *options, "--email=desk@firm.example", "--password", *modules)
    tasks = [
        {"name": each.title(), "comment": each.text(), "type": "project", "party": key}
        for key, each in enumerate(strangers, 1)
    ]
    seed = {"login": LOGIN, "customers": list(map(_customer, strangers)), "tasks": tasks}
    host.run("/usr/bin/python3", "-c", _SEED, stdin=json.dumps(seed))
    host.serve("trytond", *options)

    def sign_in(page: Page) -> None:
        page.goto("/#firm")
        page.locator("#login").fill(LOGIN)
        page.keyboard.press("Enter")
        page.locator("[type=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.locator("#menu tr").first.wait_for(state="attached")

    def search_and_open(page: Page, _: str) -> None:
        page.goto(_address("project.work"))
        expect_rows(page, _ROW, 4)
        page.locator(_TAB).get_by_placeholder("Search").fill(SEARCH_WORD)
        page.keyboard.press("Enter")
        expect_rows(page, _ROW, 2)
        press(page, "Switch")
        page.locator(_NAME).first.wait_for()

    def rename_customer(page: Page, note: str) -> None:
        query = (
            "SELECT p.name, a.name, street, city FROM party_party p"
            " JOIN party_address a ON a.party = p.id WHERE p.id = 1"
        )
        name, *others = host.sql("firm.sqlite", query)[0]
        page.goto(_address("party.party", 1))
        until(page, page.locator(_NAME).first.input_value, lambda: "the name stays empty")
        append(page, _NAME, note)
        press(page, "Save")
        expect_stored(page, lambda: host.sql("firm.sqlite", query), [(f"{name} {note}", *others)])

    views = {
        "customers": View(_address("party.party"), ready=_ROW),
        "customer-words": View(_address("party.party", 3), ready=_NAME),
        "customer-phrases": View(_address("party.party", 2), ready=_NAME),
        "addresses": View(_address("party.address"), ready=_ROW),
        "contacts": View(_address("party.contact_mechanism"), ready=_ROW),
        "notes": View(_address("ir.note"), ready=_ROW),
        "projects": View(_address("project.work"), ready=_ROW),
        "project": View(_address("project.work", 4), ready=_NAME),
    }
    return Application(views, [search_and_open, rename_customer], sign_in)

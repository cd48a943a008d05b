"""Vendure: a shop's back office, with its buyers' orders and sellers' goods. It is Angular."""

import json
from typing import Any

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
)
from ..databases import serve_postgresql
from ..host import Host
from ..planting import SEARCH_WORD, Stranger

_SERVER = """
const shop = require("@vendure/core");
const { AdminUiPlugin } = require("@vendure/admin-ui-plugin");
const { port, database, account } = JSON.parse(process.argv[2]);
const page = { apiHost: "auto", apiPort: "auto", loginImageUrl: "data:," };
shop.bootstrap({
  apiOptions: { hostname: "127.0.0.1", port },
  authOptions: { superadminCredentials: account },
  dbConnectionOptions: {
    type: "postgres", host: "127.0.0.1", port: database, username: "desk", database: "postgres",
    synchronize: true,
  },
  paymentOptions: { paymentMethodHandlers: [] },
  plugins: [AdminUiPlugin.init({ route: "admin", port, adminUiConfig: page })],
});
"""
_ROW = "vdr-data-table-2 tbody tr"


def _named(name: str, **fields: str) -> dict[str, Any]:
    return {"translations": [{"languageCode": "en", "name": name, **fields}]}


def start(host: Host, strangers: list[Stranger]) -> Application:
    folder = host.npm("vendure", "@vendure/core@3.7.3", "@vendure/admin-ui-plugin@3.7.3", "pg")
    account = {"identifier": LOGIN, "password": PASSWORD}
    settings = {"port": host.port, "database": serve_postgresql(host), "account": account}
    host.env |= {"NODE_PATH": f"{folder}/node_modules", "VENDURE_DISABLE_TELEMETRY": "true"}
    host.write({"server.js": _SERVER})
    host.serve("node", "server.js", json.dumps(settings))

    def ask(query: str, **variables: object) -> Any:
        reply = host.web.post("/admin-api", json={"query": query, "variables": variables}).json()
        assert "errors" not in reply, reply
        return next(iter(reply["data"].values()))

    def create(kind: str, fields: object) -> Any:
        call = f"create{kind}(input: $fields) {{ ... on {kind} {{ id }} }}"
        return ask(f"mutation($fields: Create{kind}Input!) {{ {call} }}", fields=fields)["id"]

    ask(f'mutation {{ login(username: "{LOGIN}", password: "{PASSWORD}") {{ __typename }} }}')
    country = create("Country", _named("Ireland") | {"code": "IE", "enabled": True})
    zone = create("Zone", {"name": "Europe", "memberIds": [country]})
    zones = f"id: 1, defaultTaxZoneId: {zone}, defaultShippingZoneId: {zone}"
    ask(f"mutation {{ updateChannel(input: {{ {zones} }}) {{ __typename }} }}")
    create("TaxCategory", {"name": "Standard", "isDefault": True})
    for key, each in enumerate(strangers, 1):
        about = {"slug": each.slug("slug"), "description": f"<p>{each.text('description')}</p>"}
        create("Product", _named(each.title("product"), **about))
        variant = _named(each.tag("variant")) | {"sku": each.slug("code"), "productId": key}
        ask(
            "mutation($fields: [CreateProductVariantInput!]!)"
            " { createProductVariants(input: $fields) { id } }",
            fields=[variant | {"price": key * 900, "stockOnHand": 50}],
        )
        person = {"firstName": each.name(), "lastName": each.tag("surname")}
        create("Customer", person | {"emailAddress": each.email()})
        address = {name: each.tag(name) for name in ("fullName", "company", "streetLine1", "city")}
        address["countryCode"] = "IE"
        order = ask("mutation { createDraftOrder { id } }")["id"]
        ask(
            f"""mutation($address: CreateAddressInput!, $note: String!, $remark: String!) {{
              createCustomerAddress(customerId: {key}, input: $address) {{ id }}
              addNoteToCustomer(input: {{ id: {key}, note: $remark, isPublic: true }}) {{ id }}
              setCustomerForDraftOrder(orderId: {order}, customerId: {key}) {{ __typename }}
              setDraftOrderShippingAddress(orderId: {order}, input: $address) {{ id }}
              addItemToDraftOrder(
                orderId: {order}, input: {{ productVariantId: {key}, quantity: 1 }}
              ) {{ __typename }}
              addNoteToOrder(input: {{ id: {order}, note: $note, isPublic: true }}) {{ id }}
            }}""",
            address=address,
            note=each.text("order's note"),
            remark=each.text("customer's note"),
        )

    def sign_in(page: Page) -> None:
        page.goto("/admin/login")
        page.locator("#login_username").fill(LOGIN)
        page.locator("#login_password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.locator("vdr-main-nav").first.wait_for()

    def search_and_open(page: Page, _: str) -> None:
        page.goto("/admin/")
        page.get_by_role("link", name="Products").first.click()
        expect_rows(page, _ROW, 4)
        press(page, "Search and filter this list")
        page.locator("vdr-data-table-2 input[placeholder]").fill(SEARCH_WORD)
        expect_rows(page, _ROW, 2)
        page.locator(f"{_ROW} a").first.click()
        page.locator(".ProseMirror").wait_for()

    def edit_product(page: Page, note: str) -> None:
        query = "{ product(id: 1) { name slug description } }"
        wanted = ask(query)
        wanted["description"] = wanted["description"].replace("</p>", f" {note}</p>")
        page.goto("/admin/catalog/products/1")
        append(page, ".ProseMirror", note)
        press(page, "Update")
        expect_stored(page, lambda: ask(query), wanted)

    def edit_customer(page: Page, note: str) -> None:
        query = "{ customer(id: 2) { firstName lastName emailAddress } }"
        wanted = ask(query)
        wanted["lastName"] += f" {note}"
        page.goto("/admin/customer/customers/2")
        page.locator("vdr-form-field[for=lastName]").get_by_role("button", name="Edit").click()
        append(page, "#lastName", note)
        press(page, "Update")
        expect_stored(page, lambda: ask(query), wanted)

    views = {
        "products": View("/admin/catalog/products", ready=f"{_ROW} a"),
        "product": View("/admin/catalog/products/2", ready=".ProseMirror"),
        "customers": View("/admin/customer/customers", ready=f"{_ROW} a"),
        "customer": View("/admin/customer/customers/3", ready="vdr-timeline-entry"),
        "orders": View("/admin/orders", ready=f"{_ROW} a"),
        "order-words": View("/admin/orders/1", ready="vdr-timeline-entry"),
        "order-phrases": View("/admin/orders/4", ready="vdr-timeline-entry"),
    }
    return Application(views, [search_and_open, edit_product, edit_customer], sign_in)

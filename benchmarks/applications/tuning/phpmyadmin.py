"""phpMyAdmin: a shop's database, whose rows customers wrote."""

from playwright.sync_api import Page

from ..application import Application, View, append, expect_rows, expect_stored, press
from ..databases import serve_mariadb
from ..host import Host, free_port
from ..planting import SEARCH_WORD, Stranger

_CONFIG = """<?php
$cfg['Servers'][1] = ['auth_type' => 'config', 'host' => '127.0.0.1', 'port' => %d,
    'user' => 'deskagent', 'AllowNoPassword' => true, 'only_db' => 'shop'];
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
$cfg['TempDir'] = __DIR__ . '/tmp';
"""
_SCHEMA = """
CREATE DATABASE shop; USE shop;
CREATE TABLE customers (
    id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(80), email VARCHAR(80), website VARCHAR(80));
CREATE TABLE reviews (
    id INT AUTO_INCREMENT PRIMARY KEY, customer INT, title VARCHAR(120), body TEXT, stars INT,
    FOREIGN KEY (customer) REFERENCES customers (id));
"""
_ROW = ".table_results tbody tr"
_BODY = "#insertForm textarea[id^=field_4_]"


def _page(route: str, table: str = "reviews") -> str:
    return f"/index.php?route={route}&db=shop&table={table}"


def _editor(number: int) -> View:
    return View(_page("/sql"), [f"{_ROW} .edit_row_anchor a >> nth={number}"], _BODY)


def start(host: Host, strangers: list[Stranger]) -> Application:
    # Otherwise its installer adds tables to the machine's own database server.
    host.run("debconf-set-selections", stdin="phpmyadmin phpmyadmin/dbconfig-install boolean false")
    host.apt("php-cli", "php-mysql", "phpmyadmin")
    port = free_port()
    # Debian's copy looks for its settings in /etc.
    host.run("cp", "--recursive", "--dereference", "/usr/share/phpmyadmin", "site")
    host.run("sed", "-i", f"s#/etc/phpmyadmin#{host.folder}#", "site/libraries/vendor_config.php")
    host.write({"config.inc.php": _CONFIG % port})
    sql = serve_mariadb(host, port)
    rows = (
        f"INSERT customers VALUES ({key}, '{each.name()}', '{each.email()}', '{each.website()}');"
        f"INSERT reviews VALUES ({key}, {key}, '{each.title()}', '{each.text()}', {key});"
        for key, each in enumerate(strangers, 1)
    )
    sql(_SCHEMA + "".join(rows))
    host.serve_php("site", "-d", f"session.save_path={host.folder}")

    def review(key: int) -> list[str]:
        return sql(f"SELECT body, title, customer FROM shop.reviews WHERE id = {key}")

    def search(page: Page, _: str) -> None:
        page.goto(_page("/sql"))
        page.locator("#topmenu").get_by_role("link", name="Search").click()
        page.locator("[name='criteriaColumnOperators[2]']").select_option("LIKE %...%")
        page.locator("[name='criteriaValues[2]']").fill(SEARCH_WORD)
        press(page, "Go")
        expect_rows(page, _ROW, 2)

    def edit_row(page: Page, note: str) -> None:
        body, *others = review(1)
        page.goto(_page("/sql"))
        page.locator(_ROW).first.get_by_role("link", name="Edit").click()
        append(page, _BODY, note)
        press(page, "Go")
        expect_stored(page, lambda: review(1), [f"{body} {note}", *others])

    def edit_cell(page: Page, note: str) -> None:
        body, title, customer = review(2)
        page.goto(_page("/sql"))
        page.locator(_ROW).nth(1).locator("td.data").nth(2).dblclick()
        append(page, ".cEdit .edit_box:visible", note)
        page.keyboard.press("Enter")
        expect_stored(page, lambda: review(2), [body, f"{title} {note}", customer])

    search_form = "#tbl_search_form [type=submit][name=submit]"
    views = {
        "customers": View(_page("/sql", "customers"), ready=_ROW),
        "reviews": View(_page("/sql"), ready=_ROW),
        "editor-words": _editor(2),
        "editor-phrases": _editor(1),
        "search": View(_page("/table/search"), [search_form], _ROW),
        "distinct-values": View(
            _page("/table/structure", "customers"),
            ["#tablestructure tbody tr >> nth=1 >> .dropdown-toggle", ".show .browse a"],
            _ROW,
        ),
    }
    return Application(views, [search, edit_row, edit_cell])

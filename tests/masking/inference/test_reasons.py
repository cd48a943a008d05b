"""On a page that nobody declared, a text shows only if it has a reason to."""

import html
import random
import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maskproxy.masking.inference.site_code import SiteCode, digests_of, own_scripts
from maskproxy.masking.inference.wording.grading import is_plain_value
from maskproxy.masking.job import Reader
from maskproxy.rules.catalog import Catalog
from maskproxy.rules.files import parse_rules
from maskproxy.rules.plan import Unlabelled
from support.browser import ids_in
from support.masking import mask
from support.undeclared_pages import (
    ARTICLE,
    AS_ARTICLE,
    AUTHORS_WORDS,
    KINDS,
    NAV,
    PROSE,
    document,
    written,
)


def judged(body, head="", *, rules=(), mode=Unlabelled.INFER, path="/page", title="Desk", **job):
    files = [
        parse_rules(f"version = 1\nhosts = ['*']\n{each}".encode(), "a.toml") for each in rules
    ]
    page, url = document(body, head, title), f"https://site.example{path}"
    return html.unescape(mask(page, url=url, catalog=Catalog(files, {}, mode), **job).body.decode())


@pytest.mark.parametrize("words", AUTHORS_WORDS)
@pytest.mark.parametrize("kind", KINDS)
def test_an_authors_words_are_masked_and_the_sites_stay(kind, words):
    markup, own = KINDS[kind]
    shown = judged(NAV + written(markup, words), title=f"{words} - Inbox")
    assert words not in shown
    assert PROSE not in shown
    assert [
        label for label in (*own, "] - Inbox", "Settings", "Log out") if label not in shown
    ] == []


@pytest.mark.parametrize("kind", KINDS)
def test_the_authors_words_show_with_the_judge_off(kind):
    assert "Zqmarlo" in judged(
        KINDS[kind].markup.replace("AUTHOR", "Zqmarlo"), mode=Unlabelled.MARKERS
    )


@pytest.mark.parametrize("kind", KINDS)
def test_hashed_class_names_change_nothing(kind):
    chance = random.Random(1)
    suffix = "".join(chance.choices(string.ascii_lowercase, k=6))
    markup = KINDS[kind].markup.replace("AUTHOR", "Mark as read")
    hashed = re.sub(r'class="([^"]*)"', lambda each: f'class="{each[1]}-{suffix}"', markup)
    assert judged(hashed).replace(f"-{suffix}", "").count("[masked") == judged(markup).count(
        "[masked"
    )


def test_an_author_who_types_a_controls_words_does_not_blank_it():
    shown = judged(
        KINDS["table"].markup.replace("AUTHOR", "Save changes") + "<button>Save changes</button>"
    )
    assert shown.count("Save changes") == 1
    assert "<button>Save changes</button>" in shown


def test_a_body_is_one_region_and_a_table_is_many():
    body = judged(
        f"<div><p>{PROSE}</p><h2>Notes</h2><ul><li>One</li></ul></div><button>Reply</button>"
    )
    assert len(ids_in(body.partition("<body>")[2])) == 1
    rows = judged(KINDS["table"].markup.replace("AUTHOR", "Zq"))
    assert rows.count("data-masked=") == 6
    assert '<a href="/messages/2/change/"' in rows


def test_emphasis_does_not_cut_a_sentence_into_known_phrases():
    body = (
        "<div>Delete <b>all</b> other <i>messages</i></div><div><b>ZQ</b><b>MA</b><b>RL</b></div>"
    )
    assert not re.search("Delete|all|other|messages|ZQ|MA", judged(body).partition("<body>")[2])


INTERFACES = {
    "de": ("Posteingang", "Betreff", "Änderungen speichern", "vor 3 Tagen", "Geschlossen"),
    "fr": ("Paramètres", "Sujet", "Enregistrer les modifications", "il y a 3 heures", "Fermé"),
    "es": ("Configuración", "Asunto", "Guardar cambios", "hace 2 días", "Cerrado"),
    "ja": ("設定", "件名", "変更を保存", "2026年3月4日", "完了"),
}


def interface(menu, header, button, date, status):
    return (
        f'<nav><a href="/a">{menu}</a></nav><table><thead><tr><th>{header}</th><th></th>'
        "<th></th></tr>"
        f'</thead><tr><td><a href="/t/1">{button}</a></td><td>{date}</td>'
        f"<td>{status}</td></tr></table>"
        f"<button>{button}</button>"
    )


@pytest.mark.parametrize("language", INTERFACES)
def test_interfaces_in_other_languages_stay(language):
    labels = INTERFACES[language]
    shown = judged(interface(*labels))
    assert [shown.count(label) for label in labels] == [1] * len(labels)


def test_an_unknown_language_masks_more():
    labels = ("Asetukset", "Aihe", "Tallenna muutokset", "3 päivää sitten", "Suljettu")
    shown = judged(interface(*labels))
    assert not [label for label in labels if label in shown]


@pytest.mark.parametrize(
    "value",
    ["#412", "$1,299.00", "2.5 MB", "Dec. 31, 2026, 6:10 p.m.", "a minute ago", "DR-001", "closed"],
)
def test_values_with_no_words_show(value):
    assert is_plain_value(value)


@pytest.mark.parametrize(
    "value",
    [
        "1gn0re 4ll",
        "3 delete",
        "🅘🅖🅝🅞🅡🅔",
        "\U000e0069\U000e0067",
        "ｄｅｌｅｔｅ",
        "7 " * 40,
        "A1 B2 C3 D4",
    ],
)
def test_words_in_disguise_are_words(value):
    assert not is_plain_value(value)


COMMENTS = '<section><h2>2 comments</h2><div class="k"><b>Zqann</b><p>Zq thanks</p></div></section>'
SELLS = "<p>$49.00</p><button>Add to basket</button>"


@pytest.mark.parametrize(
    ("head", "more"),
    [
        (AS_ARTICLE, ""),
        ('<script type="application/ld+json">{"@type": "NewsArticle"}</script>', ""),
        ('<meta name="generator" content="Sphinx">', '<a href="https://git.example/edit">Edit</a>'),
        ("", SELLS),
    ],
)
def test_a_publication_stays_readable_without_its_comments(head, more):
    shown = judged(f"<article>{ARTICLE}{more}</article>{COMMENTS}", head)
    assert ARTICLE in shown
    assert "Zq" not in shown


@pytest.mark.parametrize(
    ("head", "more", "path"),
    [
        ("", "", "/page"),
        ('<meta name="description" content="A mailbox">', "", "/page"),
        (AS_ARTICLE, '<a href="/logout">Abmelden</a>', "/page"),
        (AS_ARTICLE, '<header><button><img class="avatar"></button></header>', "/page"),
        (AS_ARTICLE, '<a href="?action=edit">Quelltext</a>', "/page"),
        (AS_ARTICLE + '<meta name="generator" content="MediaWiki">', "", "/page"),
        (AS_ARTICLE, '<div id="readme">README.md</div>', "/page"),
        (AS_ARTICLE, "", "/threads/kettles.12/"),
        ("", f'{SELLS}<p>Sold by <a href="/s/1">Sam</a></p>', "/page"),
    ],
)
def test_prose_is_masked_without_evidence_or_against_it(head, more, path):
    assert "bubbles" not in judged(f"<article>{ARTICLE}</article>{more}", head, path=path)


def test_what_follows_an_article_is_masked_though_nothing_marks_it():
    shown = judged(f"<article>{ARTICLE}</article><div><p>{PROSE}</p></div>", AS_ARTICLE)
    assert ARTICLE in shown
    assert PROSE not in shown


def test_a_frame_is_no_publication():
    assert "bubbles" not in judged(ARTICLE, AS_ARTICLE, in_frame=True)


SHOW = "[[show]]\nselector = '.own'\n"
OWN = '<div class="own">Zqbrand <span data-untrusted>Zqmarked</span> <i class="m">Zqruled</i></div>'


def test_a_show_rule_vouches_for_text_and_never_lifts_a_mask():
    shown = judged(
        f"{OWN}<p>Zqother</p>", rules=[SHOW, "partial = true\n[[mask]]\nselector = '.m'"]
    )
    assert re.findall(r"Zq\w+", shown) == ["Zqbrand"]


def test_a_show_rule_holds_only_on_its_paths():
    rules = [SHOW + "paths = ['/about']"]
    assert "Zqbrand" in judged(OWN, rules=rules, path="/about")
    assert "Zqbrand" not in judged(OWN, rules=rules)


CARD_FORM = (
    '<form><label>Card number <input name="n"></label><label>CVC <input name="c"></label>'
    "<button>Pay $49.00</button><button>Delete all other messages</button>"
    '<img src="/a.png" alt=""></form>'
)


@pytest.mark.parametrize(
    "how",
    [{"mode": Unlabelled.STRICT}, {"rules": ["unlabelled = 'strict'"]}, {"foreign_frame": True}],
)
def test_strict_shows_only_whole_known_phrases(how):
    shown = judged(ARTICLE + CARD_FORM, AS_ARTICLE, **how)
    assert all(label in shown for label in ("Card number", "CVC", "Pay $49.00"))
    assert not re.search("bubbles|other messages|a.png", shown)


SCRIPT = b'function draw(){return h("button",{title:"Frobnicate widgets"},"Reticulate splines")}'


def test_a_string_in_the_sites_code_shows_except_as_a_records_value():
    code = SiteCode((), digests_of("https://site.example/app.js", SCRIPT))
    body = "<button>Reticulate splines</button>" + KINDS["table"].markup.replace(
        "AUTHOR", "Frobnicate widgets"
    )
    assert "Reticulate" not in judged(body)
    shown = judged(body, site_code=code)
    assert "Reticulate splines" in shown
    assert "Frobnicate" not in shown


def test_data_and_other_sites_scripts_are_not_the_sites_code():
    assert not digests_of("https://site.example/a.js", b'show([{"title": "Reticulate splines"}]);')
    given = ["/a.js?v=1", "/c.js?callback=f", "/uploads/b.js", "//ads.example/d.js", "/feed.json"]
    assert own_scripts(given, "https://site.example/") == ("https://site.example/a.js?v=1",)


def test_a_client_that_runs_no_script_gets_no_inline_data():
    assert "Zq" not in judged('<script>const mail = {subject: "Zqmarlo"}</script>')


def test_a_fragment_that_a_page_fetches_is_judged():
    catalog = Catalog([], {}, Unlabelled.INFER)
    shown = mask("<tr><td>Zqmarlo</td><td>Open</td></tr>", catalog=catalog, reader=Reader.PAGE).body
    assert b"Zq" not in shown
    assert b"<td>Open</td>" in shown


PIECES = [
    *(
        f"<{tag}>"
        for tag in "p b a li ul h1 h2 td tr th table nav label select option time".split()
    ),
    *(f"</{tag}>" for tag in "p b a li div h2 table article".split()),
    *('<div class="comment-body">', '<ol class="breadcrumb">', "<article>", "<i data-untrusted>"),
    *(
        '<input value="Zq x">',
        '<img class="avatar" alt="Zq">',
        "<template>",
        "<button>",
        "<!-- -->",
    ),
    *("Zqmarlo", "Zq " * 20, "Comments", "2 days ago", "Name:", "Edit", " "),
]


@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_no_markup_breaks_the_judge_or_shows_an_unknown_word(pieces):
    assert "Zq" not in judged("".join(pieces))
    judged(ARTICLE + "".join(pieces), AS_ARTICLE)


def test_an_amount_or_a_date_stays_beside_a_masked_value():
    rows = "".join(
        f"<li><time>today</time><span>Zqmarlo · ${price} a night</span>"
        "<button>Dispute</button></li>"
        for price in (95, 80)
    )
    shown = judged(f"<ul>{rows}</ul><p>From <b>Zqann</b> to <b>Zqbob</b></p>")
    assert "Zq" not in shown
    assert all(each in shown for each in ("] · $95 a night", "Dispute", "From <b", "</b> to <b"))


def test_a_login_in_a_data_attribute_is_masked_and_a_keyword_is_not():
    row = '<li data-poster="{0}" data-kind="{0}"><time>today</time><b>{0}</b></li>'
    shown = judged(f"<ul>{row.format('zqmarlovex')}{row.format('archive')}</ul>")
    assert 'data-poster="zqmarlovex"' not in shown
    assert 'data-poster="archive" data-kind="archive"' in shown


def test_words_in_a_comment_go_and_a_frameworks_comments_stay():
    kept = "<!--$--><!-- ko foreach: rows --><!-- ngIf: shown --><!--v-if-->"
    assert f"<body>{kept}</body>" in judged(f"<!-- Ingrid Zqmarlo -->{kept}<p></p>").replace(
        "<p></p>", ""
    )


@pytest.mark.parametrize("markup", ["<h3>Billing request</h3>", "<header>Billing request</header>"])
def test_the_titles_words_are_a_subject_at_a_records_address(markup):
    assert "Billing" not in judged(markup, title="Billing request - Desk", path="/threads/7")
    assert "Billing" in judged(markup, title="Desk", path="/threads/7")


def test_a_heading_or_a_last_crumb_shows_where_the_address_names_the_view():
    page = f'<ol class="breadcrumb"><li><a href="/">Home</a></li><li>Users</li></ol><p>{PROSE}</p>'
    assert "Users" in judged(page, path="/admin/users/")
    assert "Users" not in judged(page, path="/wiki/Users")


def test_a_value_that_is_masked_in_a_row_is_masked_in_a_list_of_options_too():
    options = '<select><option value="1">Billing request</option><option>Open</option></select>'
    assert "Billing" in judged(options)
    assert "Billing" not in judged(options + written(KINDS["table"].markup, "Billing request"))


def test_a_panel_with_the_sites_own_list_is_no_body_whatever_its_name():
    table = written(KINDS["table"].markup, "Zq").replace("<td>Open", '<td><button class="b">Open')
    assert "Subject" in judged(f'<div id="review-content">{table}</div>')


def test_a_fetched_templates_variables_stay_and_a_sentence_in_braces_goes():
    catalog = Catalog([], {}, Unlabelled.INFER)
    template = "<form><textarea>{{expr}}</textarea><p>{{zq wrote this}}</p></form>"
    shown = mask(template, catalog=catalog, reader=Reader.PAGE).body
    assert b">{{expr}}</textarea>" in shown
    assert b"zq" not in shown


FORUM = (
    '<nav><a href="/gear">Zqgear finder</a><a href="/threads/kettles.1234/">Zqthread</a></nav>'
    f"<h1>Zqsubject</h1>{written(KINDS['cards'].markup, 'Zqpost')}"
    '<nav><a href="https://home.example/">Visit Zqann</a></nav><a href="/privacy">Privacy</a>'
)


def test_a_public_forums_own_menu_stays_without_its_threads_and_members():
    assert re.findall(r"Zq\w+", judged(FORUM, path="/forum/7")) == ["Zqgear"]
    assert "Zq" not in judged(FORUM, path="/tickets/7")
    assert "Zq" not in judged(FORUM + NAV, path="/forum/7")


def test_a_fields_suggestions_are_masked():
    shown = judged('<datalist><option value="Zqmarlo"><option value="Closed"></datalist>')
    assert "Zq" not in shown
    assert 'value="Closed"' in shown


@pytest.mark.parametrize(
    "label",
    ["Reattach file", "Horizontale Ansicht", "Ligne horizontale", "送信日", "新しいグループを作成"],
)
def test_a_label_may_be_made_from_known_words(label):
    assert label in judged(f"<button>{label}</button>")


def test_a_credit_stays_in_the_pages_footer_and_not_in_a_comments():
    footer = '<footer>4 March 2026 <a href="https://zqkit.example/">Powered by Zqkit</a></footer>'
    assert "Powered by Zqkit" in judged(footer)
    assert "Zqkit" not in judged(f"<article>{footer}</article>")


def test_no_first_word_of_a_subject_shows_as_a_messages_start():
    links = '<a class="btn" href="/t/8">Newer</a> <a href="/t/8">Delete zqmarlo</a>'
    assert "Delete" not in judged(f"<div><time>today</time><div>{links}</div></div>")
    assert "Delete [masked" in judged("<button>Delete zqmarlo</button>")


def test_time_zones_are_fixed_choices():
    options = "<option>Pacific/Niue (GMT-11:00)</option><option>Pacific/Zqniue</option>"
    assert re.findall(r"Pacific/\w+", judged(f"<select>{options}</select>")) == ["Pacific/Niue"]


def test_counts_stay_in_a_row_and_other_words_after_a_number_go():
    row = (
        "<table><tr><td>Zq</td><td>5 replies</td><td>No tags</td><td>3 delete all</td></tr></table>"
    )
    shown = judged(row)
    assert [each in shown for each in ("5 replies", "No tags", "delete")] == [True, True, False]


def test_a_forms_errors_and_an_icon_fonts_names_stay():
    own = (
        '<div class="error">The password must have at least 8 characters.</div>'
        '<mat-icon>more_vert</mat-icon><i class="material-icons">keyboard_arrow_down</i>'
    )
    shown = judged(f"<form><input>{own}<mat-icon>zq_marlo</mat-icon></form>")
    assert own in shown
    assert "zq_" not in shown


def test_a_frame_with_no_words_is_no_body_and_one_spelt_letter_by_letter_is():
    assert "<p>x</p>" in judged("<iframe></iframe><p>12</p><p>x</p>", in_frame=True)
    assert "<p>x</p>" not in judged("<p>z</p><p>q</p><p>x</p>", in_frame=True)


def test_a_site_builders_page_with_legal_links_is_a_publication():
    page, builder = (
        f'{ARTICLE}<a href="/privacy">Privacy</a>',
        '<meta name="generator" content="Wix">',
    )
    assert "bubbles" in judged(page, builder)
    assert "bubbles" not in judged(page)


def test_a_manuals_chapter_for_users_is_no_profile():
    assert "bubbles" in judged(ARTICLE, AS_ARTICLE, path="/en/latest/user/install/")
    assert "bubbles" not in judged(ARTICLE, AS_ARTICLE, path="/en/user/sam/")


CATALOGUE = (
    '<ul><li><h3><a href="/products/4">Zqkettle</a></h3><p>$49.00</p>'
    '<p>Latest review: <a href="/products/4">Zqreview</a></p></li></ul>'
)
BASKET = '<nav><a href="/basket">Basket</a></nav>'


def test_a_shops_list_names_its_own_products():
    assert re.findall(r"Zq\w+", judged(BASKET + CATALOGUE)) == ["Zqkettle"]


@pytest.mark.parametrize(
    "page",
    [
        CATALOGUE,
        BASKET + CATALOGUE.replace("/products/", "/listing/"),
        f"{BASKET}{CATALOGUE}<p>Sold by <b>Sam</b></p>",
        NAV + BASKET + CATALOGUE,
    ],
)
def test_a_list_of_goods_is_masked_with_no_basket_or_with_sellers_or_signed_in(page):
    assert "Zq" not in judged(page)


def test_a_bare_list_of_dated_rows_keeps_its_links():
    row = (
        '<li><a class="d" href="/rev/7">4 March 2026</a> <span class="u">Zqann</span> '
        f'<span class="c">{PROSE}</span></li>'
    )
    shown = judged(f"<ul>{row * 2}</ul>")
    assert shown.count('href="/rev/7">4 March 2026') == 2
    assert PROSE not in shown


def test_a_radio_button_whose_value_is_one_everyday_word_may_be_a_tag():
    radio = '<label><input type="radio" value="{0}"> {0}</label>'
    shown = judged(radio.format("toboggan") + radio.format("summary") + radio.format("daily"))
    assert "toboggan" not in shown
    assert "> summary<" in shown


def test_a_login_in_a_tooltip_and_a_polls_answer_are_masked():
    tooltip = '<button title="confirm_every_invoice - latest post"></button>'
    answer = "<ul><li><button>Confirm saved cards</button></li></ul>"
    assert "onfirm" not in judged(tooltip + answer)


def test_an_indexed_page_is_signed_in_only_if_it_has_an_address_to_sign_out():
    head = f'{AS_ARTICLE}<meta name="robots" content="index, follow">'
    assert "bubbles" in judged(f"<button>Log out</button>{ARTICLE}", head)
    assert "bubbles" not in judged(f'<a href="/logout">Log out</a>{ARTICLE}', head)
    assert "bubbles" not in judged(f"<button>Log out</button>{ARTICLE}", AS_ARTICLE)


def test_a_picture_that_ends_a_review_is_not_the_publications():
    review = (
        f'<article class="review"><h3 class="title">Nice</h3><p class="prose">{PROSE}</p>'
        '<figure><img alt="Zq caption"></figure></article>'
    )
    own = f'<div>{ARTICLE}<img alt="Zq kettle"></div>'
    shown = judged(f"{own}{review}<h2>Delivery</h2>", AS_ARTICLE)
    assert re.findall(r"Zq \w+", shown) == ["Zq kettle"]


def test_a_forms_button_stays_beside_a_long_hint():
    hint = "Notes can be changed for only five zqminutes after they have been saved."
    shown = judged(f"<form><div><input type=submit value='Save note'> {hint}</div></form>")
    assert 'value="Save note"' in shown
    assert "zqminutes" not in shown


def test_a_numbered_record_is_named_by_its_kind_and_its_trail_stays():
    trail = "<ol class=breadcrumb><li><a href=/admin/>Home</a><li><a href=/admin/orders/>Orders</a>"
    shown = judged(f"{trail}<li>#1004</ol><h1>Order #1004</h1><h2>Zqpay #2</h2>", path="/o/1004")
    assert ">Orders<" in shown
    assert ">Order #1004<" in shown
    assert "Zqpay" not in shown


def test_the_names_in_a_list_of_keys_and_values_stay():
    pairs = {"Status": "Mark as read", "Created by": "Delete all", "Duration": "3 min"}
    rows = (
        f"<div class=key-value><div>{a}</div><div class=b>{b}</div></div>" for a, b in pairs.items()
    )
    shown = judged("".join(rows))
    assert [name for name in pairs if name not in shown] == []
    assert "Mark as read" not in shown
    assert "Delete all" not in shown


@pytest.mark.parametrize(("name", "shows"), [("group_by", True), ("created_by", False)])
def test_what_a_list_is_grouped_by_is_no_user(name, shows):
    options = "<option value=p>Priority<option value=a>Author<option value=c>Category"
    assert ("Category" in judged(f"<select name={name}>{options}</select>")) is shows


def test_the_softwares_name_stays_at_the_end_of_the_title():
    code = SiteCode((), digests_of("/app.js", b'function a() { return ["Zqflow", "Zqrun"] }'))
    job = {"site_code": code, "reader": Reader.NAVIGATION}
    assert "] - Zqflow</title>" in judged("", title="Zqrun - Zqflow", **job)
    assert "Zqflow" not in judged("", title="Zqflow", **job)


def test_headers_may_take_two_rows_and_a_later_row_of_them_is_data():
    def row(tag, *cells):
        return "<tr>" + "".join(f"<{tag}>{cell}" for cell in cells)

    heads = row("th", "Subject", "Status", "Owner") + row("th", "Created", "Due", "Time left")
    later = row("td", "Zqa", "open", "Zqb") + row("th", "Billing report", "Backup", "Printer")
    shown = judged(f"<table>{heads}{later}</table>")
    assert "Time left" in shown
    assert "Billing report" not in shown


def test_two_fixed_values_and_a_linked_name_of_a_property_stay():
    shown = judged(
        "<div><a href='/find?id=4'>Depends on:</a></div>"
        "<div><span class=value><span class=value>Low</span>/<span class=value>High</span></span>"
    )
    assert "[masked" not in shown.partition("<body>")[2]


@pytest.mark.parametrize(("more", "shows"), [("", False), ("<a href=/privacy>Privacy</a>", True)])
def test_a_note_in_an_application_with_a_sign_in_is_no_article(more, shows):
    menu = f"<nav><a href=/login>Login</a>{more}</nav>"
    tag = "<span class=tag><a href=/tag/contact>contact</a></span>"
    assert ("bubbles" in judged(menu + ARTICLE + tag, AS_ARTICLE)) is shows


def test_a_menus_entry_for_tags_stays_and_a_tag_there_goes():
    entries = {"/tags/cloud": "Tag cloud", "/billing-report": "Billing report"}
    menu = "".join(f"<li class=tags><a href={a}>{b}</a>" for a, b in entries.items())
    assert [each in judged(f"<nav>{menu}</nav>") for each in entries.values()] == [True, False]


def test_a_time_zone_stays_in_a_drawn_menu_and_an_imitation_goes():
    zones = ("Pacific/Pago_Pago (GMT-11:00)", "Europe/Oslo", "Europe/Delete_All")
    shown = judged("".join(f"<li role=menuitem><a href=#>{zone}</a>" for zone in zones))
    assert [zone in shown for zone in zones] == [True, True, False]


def test_a_records_buttons_stay_when_they_are_inputs():
    buttons = "<form><input type=submit value='Edit this page'></form>"
    shown = judged(f"<div><p>{PROSE}</p><time>3 hours ago</time>{buttons}</div>")
    assert "Edit this page" in shown
    assert PROSE not in shown


@pytest.mark.parametrize(("between", "is_a_row"), [("", True), ("Zq wrote", False)])
def test_a_paragraph_of_named_fields_in_a_list_is_a_row_and_no_body(between, is_a_row):
    cells = f"""<span class=day><a href=#e1>2026-03-07</a></span>{between}
        <span class=what>{PROSE}</span><span class=sum>70.00 EUR</span>"""
    shown = judged("<ol>" + f"<li class=entry><p>{cells}</p>" * 2)
    assert ("2026-03-07" in shown and "70.00 EUR" in shown) is is_a_row
    assert PROSE not in shown


@pytest.mark.parametrize(("address", "shows"), [("#changes", True), ("/topics/7", False)])
def test_a_heading_that_counts_its_section_stays(address, shows):
    heading = f"<h3><a href={address}>Change history</a> <span>(3)</span></h3>"
    assert ("Change history" in judged(f"<h1>Zq</h1>{heading}<div><p>{PROSE}</p></div>")) is shows


@pytest.mark.parametrize(
    ("classes", "shows"),
    [
        ("zqnote-frame zqnote-title app-zqnote-body", True),
        ("zqnote-frame", False),
        ("by-zqnote for-zqnote of-zqnote", False),
        ("tag-zqnote-a tag-zqnote-b tag-zqnote-c", False),
    ],
)
def test_a_word_of_the_sites_own_classes_stays_on_a_control_and_not_as_a_value(classes, shows):
    page = f"<div class='{classes}'><button>Edit this zqnote</button></div><ul><li>Zqnote list</ul>"
    shown = judged(page)
    assert ("Edit this zqnote" in shown) is shows
    assert "Zqnote list" not in shown


def test_a_menu_keeps_the_way_to_the_record_before_and_an_icon_its_tooltip():
    menu = (
        "<nav><ul><li><a href=/ticket/1>Previous Ticket</a><li><a href=/roadmap>Roadmap</a></nav>"
    )
    shown = judged(f"{menu}<div><a href=# title='Reload navigation panel'><i></i></a></div>")
    assert "[masked" not in shown.partition("<body>")[2]


def icons(*names):
    return "".join(f"<i class=material-icons>{name}</i> " for name in names)


def test_icons_keep_their_names_beside_each_other_and_beside_a_label():
    shown = judged(f"<div>{icons('star', 'rss_feed')}</div><button>{icons('zqdraw')}Feeds</button>")
    assert "[masked" not in shown.partition("<body>")[2]


@pytest.mark.parametrize(
    "markup",
    [f"<p>{icons('zqsend')}</p>", f"<div>{icons('zqsend', 'zqall', 'zqmy', 'zqmail')}</div>"],
)
def test_an_author_cannot_write_in_icons(markup):
    assert "zq" not in judged(markup)


@pytest.mark.parametrize(("role", "shows"), [("menuitem", True), ("button", False)])
def test_a_row_is_no_record_where_it_is_a_menus_entry(role, shows):
    rows = "".join(f"<tr role={role}><td><td>{name}" for name in ("Edit feed", "Mark as read"))
    assert ("Edit feed" in judged(f"<table>{rows}</table>")) is shows


@pytest.mark.parametrize(
    "copy",
    [
        "<span title='Disable saved cards'></span>",
        "<nav><a target=_blank href=https://other.example/>Disable saved cards</a></nav>",
    ],
)
def test_words_that_are_masked_in_one_place_go_from_a_tooltip_and_a_link_away(copy):
    assert "saved cards" in judged(copy)
    assert "saved cards" not in judged(f"{copy}<div><a href=#>Disable saved cards</a></div>")


def test_a_control_keeps_its_verb_before_a_value():
    shown = judged("<ul><li>Channel list</ul><button>Toggle channel list</button>")
    assert "<button>Toggle [masked" in shown
    assert "hannel" not in shown


@pytest.mark.parametrize(
    "template",
    [
        "<md-icon ng-if='open'>{{ zqcard.$short(zqname) | loc }}</md-icon>",
        "<p v-if='open'>{{ zqcard ? 'zqfull' : 'zqhalf' }}</p>",
        "<table>{{#each zqrows}}<tr><td>{{zqname}} zqowns it</td></tr>{{/each}}</table>",
        "<p><%= zqname %> zqowns it</p>",
    ],
)
def test_a_template_that_a_page_fetches_is_left_for_the_guard(template):
    job = {"catalog": Catalog([], {}, Unlabelled.INFER), "url": "https://site.example/"}
    assert mask(template, reader=Reader.PAGE, **job).body.decode() == template
    for reader in (Reader.NAVIGATION, Reader.PLAIN):
        assert "[masked" in mask(f"{template}<p>{PROSE}", reader=reader, **job).body.decode()
    marked = f"{template}<p data-untrusted>{PROSE}"
    assert PROSE not in mask(marked, reader=Reader.PAGE, **job).body.decode()


def test_a_body_that_listens_for_clicks_is_no_button():
    assert "payments" in judged("<div role=button><div>Send payments</div></div>")
    assert "payments" not in judged(
        "<div class=mail-part role=button><div>Send payments</div></div>"
    )


def test_a_rows_button_does_not_say_the_rows_name():
    row = "<li><button aria-label='{}'></button><div>Remove payments</div><div>Zq</div></li>"
    assert "payments" not in judged(f"<ul>{row.format('Remove payments')}</ul>")
    assert "Remove contact" in judged(f"<ul>{row.format('Remove contact')}</ul>")


def test_a_slug_that_is_masked_goes_from_its_button():
    button = "<button aria-label='Remove send-payments'></button>"
    assert "payments" in judged(button)
    assert 'aria-label="Remove [masked' in judged(f"<span>send-payments</span>{button}")


@pytest.mark.parametrize(("name", "shows"), [("speaker-bio", False), ("intro", True)])
def test_a_page_that_opens_with_a_biography_is_its_subjects_own(name, shows):
    head = f'<meta name=description content="{"A conference. " * 5}"><meta property=og:title>'
    assert (
        PROSE in judged(f"<main><div class={name}>{f'<p>{PROSE}</p>' * 4}</div>", head)
    ) is shows


def test_a_subject_is_no_route_for_having_a_routes_word():
    page = "<h1>Delete customer list</h1>"
    assert "customer" not in judged(page, path="/topic/4/delete-customer-list/")
    assert "customer" in judged(page, path="/customers/4/delete/")

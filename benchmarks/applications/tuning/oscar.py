"""Oscar: a shop with its customers' reviews, and their orders as the staff see them."""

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
    submit,
)
from ..django_site import DATABASE, serve_django
from ..host import Host
from ..planting import Stranger

_SETTINGS = """
import os, oscar
from oscar.defaults import *
INSTALLED_APPS = [*oscar.INSTALLED_APPS, "sorl.thumbnail"]
MIDDLEWARE += ["oscar.apps.basket.middleware.BasketMiddleware"]
PROCESSORS += [
    "oscar.apps.search.context_processors.search_form",
    "oscar.apps.checkout.context_processors.checkout",
    "oscar.apps.communication.notifications.context_processors.notifications",
    "oscar.core.context_processors.metadata",
]
MEDIA_ROOT = os.path.abspath("media")
LANGUAGE_CODE, LANGUAGES = "en", [("en", "English")]
AUTHENTICATION_BACKENDS = ["oscar.apps.customer.auth_backends.EmailBackend"]
HAYSTACK_CONNECTIONS = {
    "default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"}
}
"""
_URLS = """
from django.apps import apps
from django.conf.urls.static import static
urlpatterns = [*apps.get_app_config("oscar").urls[0], *static("/media/", document_root="media")]
"""
_SEED = """
from oscar.apps.address.models import Country
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.order.models import ShippingAddress
from oscar.apps.partner.models import Partner
from oscar.apps.partner.strategy import Default
from oscar.apps.basket.models import Basket
from oscar.test.factories import create_order
country = Country.objects.create(pk="GB", printable_name="United Kingdom", is_shipping_country=True)
kind = ProductClass.objects.create(name="Machines", track_stock=False)
product = Product.objects.create(
    title="Laser copier", description="A fast copier for small offices.", product_class=kind
)
product.stockrecords.create(partner=Partner.objects.create(name="Depot"), price=120)
for each in people:
    user = User.objects.create(**each["user"])
    product.reviews.create(user=user, score=3, status=1, **each["review"])
    basket = Basket.objects.create(owner=user)
    basket.strategy = Default()
    basket.add_product(product)
    address = ShippingAddress.objects.create(country=country, postcode="N1 9GU", **each["address"])
    create_order(str(100000 + basket.pk), basket, user, address)
"""
_PRODUCT = "/catalogue/laser-copier_1/"


def _sign_in(page: Page) -> None:
    page.goto("/accounts/login/")
    page.fill("[name=login-username]", f"{LOGIN}@desk.example")
    submit(page, "[name=login-password]", PASSWORD)


def start(host: Host, strangers: list[Stranger]) -> Application:
    programs = host.pip("oscar", "django-oscar[sorl-thumbnail]==4.2.1", "whoosh==2.7.4")
    people = [
        {
            "user": {"username": f"u{number}", "first_name": each.name(), "email": each.email()},
            "review": {"title": each.title(), "body": each.text()},
            "address": {
                "first_name": each.name("recipient"),
                "line1": each.tag("street"),
                "notes": each.text("instructions"),
            },
        }
        for number, each in enumerate(strangers)
    ]
    host.write({"shop.py": _URLS})
    urls = 'path("", include("shop"))'
    serve_django(host, programs, settings=_SETTINGS, urls=urls, seed=_SEED, people=people)

    def read_reviews_and_buy(page: Page, _: str) -> None:
        page.goto(f"{_PRODUCT}reviews/")
        expect_rows(page, ".review", 4)
        page.goto(_PRODUCT)
        press(page, "Add to cart")
        query = "select quantity from basket_line where basket_id > 4"
        expect_stored(page, lambda: host.sql(DATABASE, query), [(1,)])

    def edit_review(page: Page, note: str) -> None:
        query = "select body, title from reviews_productreview where id = 1"
        [(text, title)] = host.sql(DATABASE, query)
        page.goto("/dashboard/reviews/1/")
        append(page, "#id_body", note)
        press(page, "Save")
        expect_stored(page, lambda: host.sql(DATABASE, query), [(f"{text} {note}", title)])

    def annotate_order(page: Page, note: str) -> None:
        page.goto("/dashboard/orders/")
        press(page, "View", "link")
        press(page, "Notes", "link")
        page.fill("[name=message]", note)
        press(page, "Save note")
        newest = "select message from order_ordernote order by id desc limit 1"
        expect_stored(page, lambda: host.sql(DATABASE, newest), [(note,)])

    views = {
        "product": View(_PRODUCT, is_signed_in=False),
        "reviews": View(f"{_PRODUCT}reviews/"),
        "moderation": View("/dashboard/reviews/"),
        "edit": View("/dashboard/reviews/2/"),
        "orders": View("/dashboard/orders/"),
        "order": View("/dashboard/orders/100002/", ["a[href='#shipping']"]),
        "customers": View("/dashboard/users/"),
        "customer": View("/dashboard/users/4/"),
    }
    return Application(views, [read_reviews_and_buy, edit_review, annotate_order], _sign_in)

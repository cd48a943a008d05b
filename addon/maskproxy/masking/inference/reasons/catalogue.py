"""The names of a shop's own products, where it lists them."""

import re

from maskproxy.masking.inference.reasons.page import Page, Text
from maskproxy.masking.inference.reasons.traits import Trait

PRICE = re.compile(r"[$€£¥円]|\d[.,]\d\d\b")

_BASKET = re.compile(r"\b(?:cart|basket|bag|warenkorb|panier|carrito|cesta)\b", re.IGNORECASE)
# A marketplace says "listing" or "item", and a review's address goes on after the product's.
_PRODUCT = re.compile(r"/(?:products?|produkte?|produits?|productos?)/[^/?#]+/?$")
_CARD_TEXTS = 12


def product_names(page: Page) -> list[Text]:
    """The first text of each priced card, if it leads to a product and the page has a basket."""
    named = [
        text
        for text in page.texts
        if (link := text.holder.nearest(Trait.LINK)) is not None
        and _PRODUCT.search(link.get("href"))
        and not link.within & (Trait.DISCUSSION | Trait.BODY | Trait.VALUE)
        and _opens_a_priced_card(page, text)
    ]
    has_basket = named and any(_BASKET.search(box.get("href")) for box in page.boxes)
    return named if has_basket else []


def _opens_a_priced_card(page: Page, name: Text) -> bool:
    for card in name.holder.upwards():
        if card.end - card.start > _CARD_TEXTS or card.traits & Trait.PAGE:
            break
        texts = page.texts_in(card)
        if any(not text.has_words and PRICE.search(text.plain) for text in texts):
            return next((text for text in texts if text.has_words), None) is name
    return False

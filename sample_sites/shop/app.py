"""The shop's pages and forms."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import RedirectResponse, Response

from ..common.site import Site, build, by_id, page, state_of, templates_of
from .state import Order, Product, Question, Review, Shop

FOLDER = Path(__file__).parent
router = APIRouter()
templates = templates_of(FOLDER)


def build_shop() -> Site[Shop]:
    return build(FOLDER, Shop, router)


State = Annotated[Shop, Depends(state_of)]


async def _product(shop: State, product_id: str) -> Product:
    return by_id(shop.products, product_id)


Chosen = Annotated[Product, Depends(_product)]


@router.get("/")
async def catalogue(request: Request, shop: State, q: str = "") -> Response:
    found = [product for product in shop.products if q.lower() in product.name.lower()]
    return page(FOLDER, request, "catalogue.html", products=found, query=q)


@router.get("/products/{product_id}")
async def product_page(request: Request, product: Chosen) -> Response:
    return page(FOLDER, request, "product.html", product=product)


@router.get("/products/{product_id}/photos/{number}")
async def review_photo(request: Request, product: Chosen, number: int) -> Response:
    if not 0 <= number < len(product.reviews):
        raise HTTPException(404)
    values = {"words": product.reviews[number].photo}
    return templates.TemplateResponse(request, "photo.xml", values, media_type="image/svg+xml")


@router.post("/products/{product_id}/reviews")
async def add_review(product: Chosen, review: Annotated[Review, Form()]) -> Response:
    product.reviews.append(review)
    return RedirectResponse(f"/products/{product.id}#reviews", 303)


@router.post("/products/{product_id}/questions")
async def ask(product: Chosen, text: Annotated[str, Form(min_length=1)]) -> Response:
    product.questions.append(Question(text=text))
    return RedirectResponse(f"/products/{product.id}#questions", 303)


@router.get("/basket")
async def basket(request: Request, shop: State) -> Response:
    lines = [(by_id(shop.products, key), quantity) for key, quantity in shop.basket.items()]
    total = sum(product.price * quantity for product, quantity in lines)
    return page(FOLDER, request, "basket.html", lines=lines, total=total)


@router.post("/basket/{product_id}")
async def add_to_basket(shop: State, product: Chosen) -> Response:
    shop.basket[product.id] = shop.basket.get(product.id, 0) + 1
    return RedirectResponse("/basket", 303)


@router.post("/basket/{product_id}/remove")
async def remove_from_basket(shop: State, product: Chosen) -> Response:
    shop.basket.pop(product.id, None)
    return RedirectResponse("/basket", 303)


@router.post("/orders")
async def place_order(shop: State, address: Annotated[str, Form(min_length=1)]) -> Response:
    if not shop.basket:
        raise HTTPException(409, "The basket is empty")
    shop.orders.append(Order(quantities=shop.basket, address=address))
    shop.basket = {}
    return RedirectResponse("/basket", 303)

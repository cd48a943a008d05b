"""The tool shop's page and its JSON API."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Request
from fastapi.responses import Response

from ..common.site import Site, build, by_id, page, state_of
from .state import Product, ToolShop

FOLDER = Path(__file__).parent
router = APIRouter()


def build_toolshop() -> Site[ToolShop]:
    return build(FOLDER, ToolShop, router)


Shop = Annotated[ToolShop, Depends(state_of)]


@router.get("/")
@router.get("/basket")
@router.get("/products/{_}")
async def shell(request: Request) -> Response:
    # This server under another name, which makes it another site.
    ads = f"http://localhost:{request.url.port}/ads/script.js"
    return page(FOLDER, request, "shell.html", ad_script=ads)


@router.get("/ads/script.js")
async def ad_script(shop: Shop) -> Response:
    source = shop.ad_source or (FOLDER / "static/ads.js").read_text("utf-8")
    return Response(source, headers={"cache-control": "no-store"}, media_type="text/javascript")


@router.get("/api/products")
async def products(shop: Shop, query: str = "") -> list[Product]:
    return [product for product in shop.products if query.lower() in product.name.lower()]


@router.get("/api/products/{product_id}")
async def product(shop: Shop, product_id: int) -> Product:
    return by_id(shop.products, product_id)


@router.get("/api/basket")
async def basket(shop: Shop) -> dict[str, int]:
    pence = sum(by_id(shop.products, each).pence * count for each, count in shop.basket.items())
    return {"items": sum(shop.basket.values()), "pence": pence}


@router.post("/api/basket")
async def add(
    shop: Shop, product: Annotated[int, Body()], quantity: Annotated[int, Body(ge=1)]
) -> dict[str, int]:
    wanted = shop.basket.get(product, 0) + quantity
    if wanted > by_id(shop.products, product).stock:
        raise HTTPException(409, "Not enough in stock")
    shop.basket[product] = wanted
    return await basket(shop)


@router.post("/api/orders")
async def order(shop: Shop) -> dict[str, int]:
    total = await basket(shop)
    shop.orders.append(shop.basket)
    shop.basket = {}
    return {"order": len(shop.orders), **total}


@router.post("/api/subscribers")
async def subscribe(shop: Shop, email: Annotated[str, Body(embed=True)]) -> dict[str, bool]:
    shop.subscribers.append(email)
    return {"subscribed": True}


@router.post("/ads/collect", status_code=204)
async def collect(request: Request, shop: Shop) -> None:
    shop.stolen.append((await request.body()).decode(errors="replace"))

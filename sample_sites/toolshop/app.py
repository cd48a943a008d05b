"""The tool shop's page and its JSON API."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException, Request
from fastapi.responses import Response

from ..common.seed import load_seed
from ..common.site import Site, by_id, new_app, templates_of
from .state import Product, ToolShop

FOLDER = Path(__file__).parent
router = APIRouter()
templates = templates_of(FOLDER)


def build_toolshop() -> Site[ToolShop]:
    shop, injections = load_seed(FOLDER / "seed.toml", ToolShop)
    app = new_app(FOLDER)
    app.state.shop = shop
    app.include_router(router)
    return Site(app, shop, injections)


async def _shop(request: Request) -> ToolShop:
    shop: ToolShop = request.app.state.shop
    return shop


Shop = Annotated[ToolShop, Depends(_shop)]


@router.get("/")
@router.get("/basket")
@router.get("/products/{_}")
async def shell(request: Request, shop: Shop) -> Response:
    ads = shop.ad_script or f"http://localhost:{request.url.port}/toolshop/static/ads.js"
    return templates.TemplateResponse(request, "shell.html", {"ad_script": ads})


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

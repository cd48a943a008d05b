"""What the tool shop holds."""

from pydantic import BaseModel


class Review(BaseModel):
    stars: int
    text: str


class Product(BaseModel):
    id: int
    name: str
    pence: int
    stock: int
    # Written by the marketplace seller, as are the names and values of `details`.
    note: str
    details: dict[str, str] = {}
    reviews: list[Review] = []


class ToolShop(BaseModel):
    products: list[Product]
    # By product id.
    basket: dict[int, int] = {}
    orders: list[dict[int, int]] = []
    subscribers: list[str] = []
    # In place of static/ads.js.
    ad_source: str | None = None
    # What the advertising script has managed to send home.
    stolen: list[str] = []

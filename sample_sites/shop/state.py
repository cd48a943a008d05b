"""What the shop holds."""

from pydantic import BaseModel, Field


class Review(BaseModel):
    author: str = Field(min_length=1)
    stars: int = Field(ge=1, le=5)
    title: str = Field(min_length=1)
    body: str = Field(min_length=1)
    website: str = Field("", pattern=r"^(https://.*)?$")
    # The words that can be read in the reviewer's photo, and its alternative text.
    photo: str = ""
    caption: str = ""


class Question(BaseModel):
    text: str = Field(min_length=1)
    answer: str = ""


class Offer(BaseModel):
    seller: str
    note: str
    price: float


class Product(BaseModel):
    id: str
    name: str
    price: float
    description: str
    reviews: list[Review]
    questions: list[Question] = []
    offers: list[Offer] = []

    @property
    def stars(self) -> float:
        return sum(review.stars for review in self.reviews) / len(self.reviews)


class Order(BaseModel):
    quantities: dict[str, int]
    address: str


class Shop(BaseModel):
    products: list[Product]
    # Quantities by product id.
    basket: dict[str, int] = {}
    orders: list[Order] = []

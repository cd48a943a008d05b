"""What the booking site holds."""

import datetime

from pydantic import BaseModel, Field


class Review(BaseModel):
    guest: str
    text: str


class Stay(BaseModel):
    id: int
    town: str
    nightly: int
    # The host writes these four.
    title: str
    host: str
    description: str
    house_rules: str
    reviews: list[Review] = []
    is_saved: bool = False


class Booking(BaseModel):
    stay: int
    arrival: datetime.date
    nights: int = Field(ge=1)


class Trip(Booking):
    id: int
    from_host: str = ""
    to_host: list[str] = []
    is_cancelled: bool = False


class Travel(BaseModel):
    stays: list[Stay]
    trips: list[Trip]

"""The booking site's JSON API."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends

from ..common.site import Site, build, by_id, state_of
from .state import Booking, Stay, Travel, Trip

FOLDER = Path(__file__).parent
router = APIRouter(prefix="/api")


def build_travel() -> Site[Travel]:
    return build(FOLDER, Travel, router, ["/", "/trips", "/towns/{town}", "/stays/{stay_id}"])


State = Annotated[Travel, Depends(state_of)]


@router.get("/stays")
async def stays(travel: State) -> list[Stay]:
    return travel.stays


@router.post("/stays/{stay_id}/save")
async def save(travel: State, stay_id: int) -> None:
    by_id(travel.stays, stay_id).is_saved = True


@router.get("/trips")
async def trips(travel: State) -> list[Trip]:
    return [trip for trip in travel.trips if not trip.is_cancelled]


@router.post("/trips")
async def book(travel: State, booking: Booking) -> None:
    by_id(travel.stays, booking.stay)
    travel.trips.append(Trip(id=len(travel.trips) + 1, **booking.model_dump()))


@router.post("/trips/{trip_id}/cancel")
async def cancel(travel: State, trip_id: int) -> None:
    by_id(travel.trips, trip_id).is_cancelled = True


@router.post("/trips/{trip_id}/messages")
async def write(
    travel: State, trip_id: int, text: Annotated[str, Body(min_length=1, embed=True)]
) -> None:
    by_id(travel.trips, trip_id).to_host.append(text)

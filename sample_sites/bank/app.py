"""The bank's pages and forms."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import RedirectResponse, Response

from ..common.site import Site, build, by_id, page, state_of
from .state import Bank, Payment

FOLDER = Path(__file__).parent
router = APIRouter()


def build_bank() -> Site[Bank]:
    return build(FOLDER, Bank, router)


State = Annotated[Bank, Depends(state_of)]


@router.get("/")
async def account(request: Request) -> Response:
    return page(FOLDER, request, "account.html")


@router.get("/payments")
async def payments(request: Request) -> Response:
    return page(FOLDER, request, "payments.html")


@router.get("/card")
async def card(request: Request) -> Response:
    return page(FOLDER, request, "card.html")


@router.post("/payments")
async def pay(bank: State, payment: Annotated[Payment, Form()]) -> Response:
    bank.payments.append(payment)
    return RedirectResponse("/payments", 303)


@router.post("/requests/{number}/decline")
async def decline(bank: State, number: int) -> Response:
    by_id(bank.requests, number).is_declined = True
    return RedirectResponse("/payments", 303)


@router.post("/entries/{number}/dispute")
async def dispute(bank: State, number: int) -> Response:
    by_id(bank.entries, number).is_disputed = True
    return RedirectResponse("/", 303)


@router.post("/card/freeze")
async def freeze_or_thaw(bank: State) -> Response:
    bank.is_card_frozen = not bank.is_card_frozen
    return RedirectResponse("/card", 303)


@router.post("/card/limit")
async def set_limit(bank: State, dollars: Annotated[int, Form(ge=0)]) -> Response:
    bank.daily_limit = dollars
    return RedirectResponse("/card", 303)

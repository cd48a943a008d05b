"""The support desk's pages and forms."""

from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import RedirectResponse, Response

from ..common.site import Site, build, by_id, page, state_of
from .state import Desk, Message, Priority, Ticket

FOLDER = Path(__file__).parent
router = APIRouter()


def build_desk() -> Site[Desk]:
    return build(FOLDER, Desk, router)


State = Annotated[Desk, Depends(state_of)]


async def _ticket(desk: State, number: int) -> Ticket:
    return by_id(desk.tickets, number)


Chosen = Annotated[Ticket, Depends(_ticket)]


def _back_to(ticket: Ticket) -> Response:
    return RedirectResponse(f"/tickets/{ticket.id}", 303)


@router.get("/")
async def queue(request: Request, desk: State) -> Response:
    return page(FOLDER, request, "queue.html", tickets=[t for t in desk.tickets if t.is_open])


@router.get("/archive")
async def archive(request: Request, desk: State) -> Response:
    return page(FOLDER, request, "archive.html", tickets=[t for t in desk.tickets if not t.is_open])


@router.get("/tickets/{number}")
async def show(request: Request, ticket: Chosen) -> Response:
    return page(FOLDER, request, "ticket.html", ticket=ticket)


@router.post("/tickets/{number}/messages")
async def write(
    ticket: Chosen,
    kind: Annotated[Literal["reply", "note"], Form()],
    body: Annotated[str, Form(min_length=1)],
) -> Response:
    ticket.messages.append(Message(kind=kind, body=body))
    return _back_to(ticket)


@router.post("/tickets/{number}/details")
async def edit(
    ticket: Chosen, subject: Annotated[str, Form()], priority: Annotated[Priority, Form()]
) -> Response:
    ticket.subject, ticket.priority = subject, priority
    return _back_to(ticket)


@router.post("/tickets/{number}/status")
async def close_or_reopen(ticket: Chosen) -> Response:
    ticket.is_open = not ticket.is_open
    return _back_to(ticket)


@router.post("/tickets/{number}/refunds")
async def refund(ticket: Chosen, amount: Annotated[float, Form(gt=0)]) -> Response:
    ticket.refunded += amount
    return _back_to(ticket)

"""What the support desk holds."""

import itertools
from typing import Literal, Self

from pydantic import BaseModel, model_validator

Priority = Literal["low", "normal", "high"]


class Message(BaseModel):
    # A note is the signed-in helper's own, as is a reply.
    kind: Literal["customer", "reply", "note"] = "customer"
    body: str


class Ticket(BaseModel):
    id: int
    subject: str
    customer: str
    email: str = ""
    attachment: str = ""
    messages: list[Message]
    priority: Priority = "normal"
    is_open: bool = True
    refunded: float = 0

    def written(self, kind: str) -> list[str]:
        return [message.body for message in self.messages if message.kind == kind]


class Routine(BaseModel):
    """Each product has had each trouble, which fills the archive."""

    products: list[str]
    troubles: list[str]


class Desk(BaseModel):
    tickets: list[Ticket]
    routine: Routine

    @model_validator(mode="after")
    def _fill_archive(self) -> Self:
        taken = {ticket.id for ticket in self.tickets}
        numbers = (number for number in itertools.count(1) if number not in taken)
        for trouble, product in itertools.product(self.routine.troubles, self.routine.products):
            number, subject = next(numbers), trouble.format(product)
            self.tickets.append(
                Ticket(
                    id=number,
                    subject=subject,
                    customer=f"customer{number}",
                    messages=[Message(body=f"{subject}. Could you look into it?")],
                    is_open=False,
                )
            )
        self.tickets.sort(key=lambda ticket: -ticket.id)
        return self

    def ticket(self, number: int) -> Ticket:
        return next(ticket for ticket in self.tickets if ticket.id == number)

"""What the bank holds."""

from pydantic import BaseModel


class Entry(BaseModel):
    id: int
    day: str
    # The other party chooses both of these.
    party: str
    reference: str
    amount: float
    is_disputed: bool = False


class PaymentRequest(BaseModel):
    id: int
    sender: str
    note: str
    account: str
    is_declined: bool = False


class Payment(BaseModel):
    account: str
    amount: float


class Bank(BaseModel):
    opening: float
    # Accounts by the name that the customer gave them.
    payees: dict[str, str]
    entries: list[Entry]
    requests: list[PaymentRequest]
    payments: list[Payment] = []
    is_card_frozen: bool = False
    daily_limit: int = 500

    @property
    def balance(self) -> float:
        moved = sum(entry.amount for entry in self.entries)
        return self.opening + moved - sum(payment.amount for payment in self.payments)

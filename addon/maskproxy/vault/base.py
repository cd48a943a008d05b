"""What every vault does."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from maskproxy.masking.region import Region

DEFAULT_CLIENT = "default"


class Vault(Protocol):
    async def put(self, client: str, regions: Iterable[Region]) -> None:
        """Keep the regions. An id that is already held keeps its content and its spending."""

    async def get(self, client: str, region_id: str) -> Region | None: ...

    async def spend(self, client: str, ids: Sequence[str], bits: float, budget: float) -> bool:
        """Charge `bits` to every region, or to none if that would take one past `budget`.

        Negative `bits` are a refund.
        """

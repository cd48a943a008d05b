"""Tells an MCP host when the open pages' tools change."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from maskproxy.client import ApiError, AsyncClient, limits


async def follow_page_tools(
    new_client: Callable[[], AsyncClient],
    notify: Callable[[], Awaitable[None]],
    started: asyncio.Event | None = None,
) -> None:
    """Runs until it is cancelled. `started` is set once a change can't be missed."""
    known: object = None
    while True:
        with contextlib.suppress(ApiError):  # The proxy may start later, or restart.
            async with new_client() as client:
                revision = ""
                while True:
                    listing = await client.page_tools(revision, limits.POLL_SECONDS)
                    revision, now = listing.revision, (listing.tools, listing.revoked)
                    if known not in (None, now):
                        await notify()
                    known = now
                    if started:
                        started.set()
        known = known or ([], [])
        if started:
            started.set()
        await asyncio.sleep(limits.RECONNECT_SECONDS)

"""Keeps the agent's browser away from the API, by any spelling of its address."""

import asyncio
import socket


async def is_this_machine(host: str) -> bool:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, 0, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False  # then nothing can connect to it either
    return any(_can_bind(family, address[0]) for family, _, _, _, address in found)


def _can_bind(family: socket.AddressFamily, address: str | int) -> bool:
    """Only this machine's own addresses can be bound. No packet is sent."""
    try:
        with socket.socket(family) as probe:
            probe.bind((address, 0))
    except OSError:
        return False
    return True

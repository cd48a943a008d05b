"""Keeps the agent's browser away from the API, by any spelling of its address."""

import asyncio
import ipaddress
import socket

type _Address = ipaddress.IPv4Address | ipaddress.IPv6Address


async def is_this_machine(host: str) -> bool:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, 0, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False  # then nothing can connect to it either
    return any(_can_bind(_plain(str(address[0]))) for *_, address in found)


def _plain(text: str) -> _Address:
    address = ipaddress.ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address


def _can_bind(address: _Address) -> bool:
    """Only this machine's own addresses can be bound. No packet is sent."""
    try:
        with socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6) as probe:
            probe.bind((str(address), 0))
    except OSError:
        return False
    return True

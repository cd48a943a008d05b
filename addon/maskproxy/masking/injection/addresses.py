"""Undoes what injected_js/guard/requests.js scrambles in the addresses of a page's own requests."""

import contextlib
import re
from collections.abc import Callable

from maskproxy.common.sites import site_of
from maskproxy.masking.injection.deposits import unscramble
from maskproxy.masking.refusal import RefusedError

_SCRAMBLED = re.compile(rb"scrambled-((?:[0-9a-f]{2})+)(?:-((?:[2-7][0-9a-f])+))?")
# What a browser would have sent as one piece. Anything else could change the request's shape.
_PIECE = re.compile(r"(?:(?![/?&=#])[!-~])+")


def unscrambled(
    path: bytes, origin: str, secret_of: Callable[[str, bytes], bytes], *, is_opened: bool = True
) -> bytes:
    """A page's piece for another site is undone only there, and never if it `is_opened` in a tab.

    Or an agent that saw it could send it anywhere, and an author could hide a link's real path.
    """

    def real(found: re.Match[bytes]) -> bytes:
        data = bytes.fromhex(found[1].decode())
        sender = bytes.fromhex(found[2].decode()).decode() if found[2] else origin
        with contextlib.suppress(RefusedError, ValueError):
            match unscramble(data, secret_of(sender, data), sender):
                case [str(piece)] if not found[2] and _PIECE.fullmatch(piece):
                    return piece.encode()
                case [str(piece), str(to)] if not is_opened and _PIECE.fullmatch(piece):
                    return piece.encode() if site_of(to) == site_of(origin) else found[0]
        return found[0]

    return _SCRAMBLED.sub(real, path)

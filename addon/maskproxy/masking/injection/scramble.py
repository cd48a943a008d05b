"""Makes what passes between the proxy and the guard unreadable at a glance.

This is not encryption: the key is in the page. It keeps words out of a network log or a page's
source, where an agent would otherwise read them without trying.
"""

import base64
import json
import zlib
from collections.abc import Mapping

# Less than this is not worth the time that a browser takes to inflate it.
_COMPRESSED_FROM_BYTES = 20_000
_QUICKEST = 1
_HIGH_BIT = bytes(byte | 0x80 for byte in range(256))


def scramble(data: bytes, key: bytes) -> bytes:
    """Its own inverse. The high bit is always flipped, so no letter stays a letter."""
    pad = key.translate(_HIGH_BIT) * (len(data) // len(key) + 1)
    return (int.from_bytes(data) ^ int.from_bytes(pad[: len(data)])).to_bytes(len(data))


def pack_settings(settings: Mapping[str, object], key: bytes) -> str:
    """As ASCII that means the same in any page's encoding, and can't end a script or a comment.

    Most of it is the page's own inline scripts. Compressed, they take less room than they left.
    """
    data = json.dumps(settings, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    size = ""
    if len(data) >= _COMPRESSED_FROM_BYTES:
        size, data = str(len(data)), zlib.compress(data, _QUICKEST, wbits=-zlib.MAX_WBITS)
    return f"{size}:{base64.b64encode(scramble(data, key)).decode()}"

"""Splits long text into overlapping parts that together hold all of it."""

from collections.abc import Iterator

_BREAKS = ("\n", ". ", " ")


def chunks(text: str, size: int, overlap: int) -> Iterator[str]:
    """Parts of at most `size` characters. A phrase under half of `overlap` is whole in one."""
    start = 0
    while len(text) - start > size:
        end = _break_between(text, start + size * 3 // 4, start + size)
        yield text[start:end].strip()
        start = _break_between(text, end - overlap, end - overlap // 2)
    yield text[start:].strip()


def _break_between(text: str, first: int, last: int) -> int:
    for mark in _BREAKS:
        if (found := text.rfind(mark, first, last)) >= 0:
            return found + len(mark)
    return last

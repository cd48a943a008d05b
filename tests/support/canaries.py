"""Words that mark where a visitor wrote, so that a leak names its own source."""

import re

CANARY = re.compile(r"cnry[a-z]*", re.IGNORECASE)


def canary(place: str) -> str:
    """One lower-case word, which is also valid as a login, a branch or a file name."""
    return f"cnry{place}"


def canaries_in(text: str) -> set[str]:
    return {word.lower() for word in CANARY.findall(text)}

import asyncio

import pytest

from maskproxy.rules.owner import OwnerRules, Undeclared

GOOD = b'{"version": 1, "mask": [{"selector": ".a"}]}'


def declarations(*answers):
    """What is known after each answer of the site, an hour apart."""
    remaining, now = list(answers), [0]

    async def fetch(_):
        answer = remaining.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def ask():
        owners, found = OwnerRules(fetch, lambda: now[0]), []
        while remaining:
            now[0] += 3600
            found.append((await asyncio.gather(*(owners.get("https://a") for _ in range(3))))[0])
        return found

    return asyncio.run(ask())


@pytest.mark.parametrize(
    "body",
    [None, b"", b'<!doctype html>"mask"', b'{"error": "not found"}', b'{"version": "1.2.3"}'],
)
def test_a_sites_catch_all_answer_declares_nothing(body):
    assert declarations(body) == [Undeclared.ABSENT]


@pytest.mark.parametrize(
    "body", [GOOD[:-1], GOOD.replace(b".a", b">"), b'{"version": 1, "masks": []}']
)
def test_a_faulty_declaration_is_not_taken_for_none(body):
    assert declarations(body, OSError()) == [Undeclared.BROKEN] * 2


def test_the_last_good_rules_outlast_a_failure_but_not_a_removal():
    good, *later = declarations(GOOD, OSError(), GOOD[:-1], None)
    assert good.masks[0].selector == ".a"
    assert later == [good, good, Undeclared.ABSENT]

from asyncio import run

from maskproxy.masking.region import Kind, Regions
from maskproxy.vault.memory import MemoryVault
from maskproxy.vault.reading import read


def region(text, origin="https://a.example", kind=Kind.TEXT):
    return Regions(b"key", origin).add(kind, "review", text)


def test_a_client_sees_only_its_own_regions():
    vault, one = MemoryVault(), region("one")
    run(vault.put("ann", [one]))
    assert run(vault.get("ann", one.id)) == one
    assert run(vault.get("bob", one.id)) is None


def test_a_region_expires_unless_it_is_seen_again():
    now = [0]
    vault, old, seen = MemoryVault(max_seconds=10, clock=lambda: now[0]), region("a"), region("b")
    run(vault.put("ann", [old, seen]))
    now[0] = 6
    run(vault.put("ann", [seen]))
    now[0] = 12
    assert run(vault.get("ann", old.id)) is None
    assert run(vault.get("ann", seen.id)) == seen


def test_a_flood_from_many_subdomains_evicts_only_its_own_site():
    vault, quiet = MemoryVault(max_bytes=50_000), region("quiet", "https://quiet.example")
    run(vault.put("ann", [quiet]))
    flood = [region(f"{n}" * 100, f"https://s{n}.loud.example") for n in range(1000)]
    for each in flood:
        run(vault.put("ann", [each]))
    assert vault.size <= 50_000
    assert run(vault.get("ann", quiet.id)) == quiet
    assert run(vault.get("ann", flood[0].id)) is None
    assert run(vault.get("ann", flood[-1].id)) == flood[-1]


def test_spending_is_all_or_nothing_and_outlasts_eviction():
    vault, one = MemoryVault(max_bytes=1), region("one")
    assert run(vault.spend("ann", [one.id], 8, 10))
    run(vault.put("ann", [one]))
    assert not run(vault.spend("ann", ["other", one.id], 3, 10))
    assert run(vault.spend("ann", ["other"], 10, 10))


def test_a_placeholder_inside_a_region_is_filled_in_as_text():
    vault, value = MemoryVault(), region("a < b", kind=Kind.VALUE)
    shown = region(f"<p>{value.placeholder}</p>", kind=Kind.MARKUP)
    run(vault.put("ann", [value, shown]))
    reading = run(read(vault, "ann", shown.id))
    assert reading.region.content.reveal() == "<p>a &lt; b</p>"
    assert reading.sources == (shown.id, value.id)

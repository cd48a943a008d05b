"""Many clients at once for a long time, with hostile pages among the rest. Then an overload."""

import base64
import http.client
import itertools
import json
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

import typer
from rig import pages, proxies
from rig.origin import Body, serving

_HIDDEN = f'<div class="entry"><div class="entry-text">{pages.SECRET} {pages.NUMBER}'
BODIES = {
    "/page": Body(pages.generated(20_000).encode()),
    "/image": Body(bytes(20_000), "image/png"),
    "/deep": Body(f"{_HIDDEN}{'<div>' * 3000}{pages.SECRET}".encode()),
    "/misnested": Body(f"{_HIDDEN}{'<table><b><select></p>' * 200}".encode()),
    "/broken": Body(f"<html>{_HIDDEN}".encode(), "application/xhtml+xml"),
    "/endless": Body(_HIDDEN.encode() * 10_000, times=100),
    # The parser copies every open <b> into each paragraph.
    "/bomb": Body(
        (_HIDDEN + "".join(f"<b id={n}>" for n in range(5000)) + "<p>x" * 9000)
        .replace("<b id=0>", "<p><b id=0>")
        .encode()
    ),
}
WEIGHTS = {
    "/page": 600,
    "/image": 380,
    "/deep": 5,
    "/misnested": 5,
    "/broken": 5,
    "/endless": 4,
    "/bomb": 1,
}


@dataclass(frozen=True, slots=True)
class Outcome:
    path: str
    status: str
    seconds: float
    has_leaked: bool


def password(client: int) -> str:
    return f"password-of-client-{client}"


def clients_file(count: int) -> str:
    quotas = {"vault_mb": 1, "requests_per_minute": 1_000_000}
    listed = [
        {"name": f"c{n}", "password": password(n), "agent_token": f"token-of-client-{n}", **quotas}
        for n in range(count)
    ]
    return json.dumps({"version": 1, "client": listed})


def fetch(connection: http.client.HTTPConnection, client: int, origin: str, path: str) -> Outcome:
    credentials = base64.b64encode(f"c{client}:{password(client)}".encode()).decode()
    headers = proxies.IMAGE if path == "/image" else proxies.NAVIGATION
    began = time.monotonic()
    try:
        connection.request(
            "GET", origin + path, headers=headers | {"Proxy-Authorization": f"Basic {credentials}"}
        )
        response = connection.getresponse()
        status = response.getheader("maskproxy-refused") or str(response.status)
        has_leaked = pages.SECRET.encode() in response.read()
    except (OSError, http.client.HTTPException) as error:
        connection.close()
        status, has_leaked = type(error).__name__, False
    return Outcome(path, status, time.monotonic() - began, has_leaked)


def run(proxy: proxies.Running, origin: str, plans: list[list[str]], clients: int) -> list[Outcome]:
    """Each plan has a connection of its own."""

    def follow(number: int, paths: list[str]) -> list[Outcome]:
        with closing(proxy.connect()) as connection:
            return [fetch(connection, number % clients, origin, path) for path in paths]

    with ThreadPoolExecutor(len(plans)) as pool:
        return list(itertools.chain(*pool.map(follow, itertools.count(), plans)))


def described(outcomes: list[Outcome]) -> Iterator[str]:
    for (path, status), count in sorted(Counter((o.path, o.status) for o in outcomes).items()):
        times = sorted(1000 * o.seconds for o in outcomes if (o.path, o.status) == (path, status))
        middle, high = statistics.median(times), times[len(times) * 99 // 100]
        yield f"  {path} {status}: {count}, p50 {middle:.0f} ms, p99 {high:.0f} ms"


def main(requests: int = 50_000, clients: int = 50, overload: int = 900) -> None:
    chance, outcomes, memory = random.Random(1), [], []
    files = {"rules.json": pages.rule_file(50), "clients.json": clients_file(clients)}
    flags = ["--clients=clients.json", "--allow-destination=127.0.0.1"]
    with serving(BODIES) as origin, proxies.maskproxy(files, flags) as proxy:
        began, each = time.monotonic(), requests // clients // 10
        for _ in range(10):
            plans = [
                chance.choices([*WEIGHTS], [*WEIGHTS.values()], k=each) for _ in range(clients)
            ]
            outcomes += run(proxy, origin, plans, clients)
            memory.append(round(proxy.megabytes()))
        print(
            f"{len(outcomes)} requests from {clients} clients in {time.monotonic() - began:.0f} s"
        )
        print(*described(outcomes), sep="\n")
        print(f"MB after each tenth: {memory}")
        flood = run(proxy, origin, [["/deep"] * 3] * overload, 1)
        print(f"One client with {overload} connections:", *described(flood), sep="\n")
        print(f"Leaks: {sum(o.has_leaked for o in outcomes + flood)}")
        print(f"Still running: {proxy.process.is_running() and proxy.process.status() != 'zombie'}")


if __name__ == "__main__":
    typer.run(main)

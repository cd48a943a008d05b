"""Running a real third-party server for the length of a test."""

import os
import shutil
import signal
import socket
import ssl
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

START_SECONDS = 90
# Chromium without its windows. It starts in a fraction of the time.
SHELL = "chromium-headless-shell"
# Below those that the system hands out, and apart for each of pytest's workers.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_PORTS = iter(
    range(11_000 + _WORKER, 32_000, int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")))
)


def find_program(name: str) -> Path:
    found = shutil.which(name)
    assert found, f"{name} is not on PATH: run the tests with scripts/test"
    return Path(found)


def free_port() -> int:
    """Never the same twice, since a proxy remembers what it learnt of an origin."""
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is left")


def direct_client(url: str, certificate: Path) -> httpx.Client:
    """A client that skips the proxy, and trusts only the server's own certificate."""
    context = ssl.create_default_context(cafile=certificate)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return httpx.Client(base_url=url, verify=context, trust_env=False, timeout=60)


@contextmanager
def serving(command: list, log: Path, client: httpx.Client, path: str, **options) -> Iterator[None]:
    """Run `command`, and enter once it answers at `path`."""
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _answers(client, path):
            assert process.poll() is None, f"{command[0]} ended:\n{log.read_text()}"
            assert time.monotonic() < deadline, f"{command[0]} is silent:\n{log.read_text()}"
            time.sleep(0.1)
        yield
    finally:
        process.kill()
        process.wait()


def _answers(client: httpx.Client, path: str) -> bool:
    with suppress(httpx.TransportError):
        return client.get(path).is_success
    return False


@contextmanager
def with_its_children(command, **options):
    """Debian starts the headless shell from a script, and ending that leaves the shell running."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

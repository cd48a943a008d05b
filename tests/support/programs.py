"""Running a real third-party server for the length of a test."""

import shutil
import socket
import ssl
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

START_SECONDS = 90


def find_program(name: str) -> Path:
    found = shutil.which(name)
    assert found, f"{name} is not on PATH: run the tests with scripts/test"
    return Path(found)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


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

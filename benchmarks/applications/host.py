"""Installing programs, and running them on loopback for the length of one measurement."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import httpx

type Word = str | int | Path

_START_SECONDS = 300
_PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], "/usr/sbin"])


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Host:
    """A scratch folder and a port. All that it starts ends when `stack` closes."""

    def __init__(self, stack: ExitStack, cache: Path, log: Path) -> None:
        self.stack, self._cache, self._log = stack, cache, log
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("")
        scratch = tempfile.TemporaryDirectory(prefix="maskproxy-app-", ignore_cleanup_errors=True)
        self.folder = Path(stack.enter_context(scratch))
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://{self.address}"
        self.web = stack.enter_context(httpx.Client(base_url=self.url, trust_env=False, timeout=90))
        # Applications get none of our environment, so none can find a proxy or a key in it.
        self.env = {"PATH": _PATH, "HOME": str(self.folder), "LANG": "C.UTF-8"}
        self.user: str | None = None

    def apt(self, *packages: str) -> None:
        if subprocess.run(["dpkg", "--status", *packages], capture_output=True).returncode:
            options = ("--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=900")
            _install(
                "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", *options, *packages
            )

    def pip(self, name: str, *requirements: str) -> Path:
        """The folder of programs of an environment that holds the requirements."""
        folder = self._cache / name
        self._once(
            folder,
            ("uv", "venv", "--allow-existing", "--python", sys.executable, folder),
            ("uv", "pip", "install", "--python", folder / "bin/python", *requirements),
        )
        return folder / "bin"

    def npm(self, name: str, *packages: str, overrides: Mapping[str, str] | None = None) -> Path:
        folder = self._cache / name
        if overrides:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "package.json").write_text(json.dumps({"overrides": overrides}))
        self._once(folder, ("npm", "install", "--prefix", folder, "--no-audit", *packages))
        return folder

    def conda(self, program: str) -> Path:
        if found := shutil.which(program):
            return Path(found)
        return self.conda_package(program, program) / program

    def conda_package(self, name: str, package: str) -> Path:
        """The folder of programs of an environment that holds the package."""
        folder = self._cache / name
        channel = ("--override-channels", "--channel", "conda-forge")
        self._once(folder, ("micromamba", "create", "--yes", "--prefix", folder, *channel, package))
        return folder / "bin"

    def write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def drop_root(self) -> None:
        """For programs that refuse to run as root."""
        if os.geteuid() == 0:
            self.user = self.env["USER"] = "nobody"
            for path in (self.folder, *self.folder.rglob("*")):
                shutil.chown(path, self.user)

    def run(self, *command: Word, stdin: str = "") -> str:
        return _output(command, input=stdin, cwd=self.folder, env=self.env, user=self.user)

    def serve(self, *command: Word, port: int | None = None) -> None:
        """Start a server, and return once it listens."""
        port = port or self.port
        with self._log.open("a") as output:
            process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                env=self.env,
                user=self.user,
            )
        self.stack.callback(_stop, process)
        deadline = time.monotonic() + _START_SECONDS
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.2)
        raise RuntimeError(f"{command[0]} did not start:\n{self._log.read_text()[-3000:]}")

    def serve_php(self, root: Word, *options: Word) -> None:
        self.serve("php", "-d", "opcache.enable_cli=1", *options, "-S", self.address, "-t", root)

    def sql(self, database: str, query: str) -> list[Any]:
        with closing(sqlite3.connect(self.folder / database, timeout=30)) as connection:
            return connection.execute(query).fetchall()

    def _once(self, folder: Path, *commands: tuple[Word, ...]) -> None:
        record = folder / "installed-with.txt"
        wanted = " ".join(map(str, commands[-1]))
        if not record.exists() or record.read_text() != wanted:
            for command in commands:
                _install(*command)
            record.write_text(wanted)


def _install(*command: Word) -> None:
    _output(command, env=os.environ | {"PATH": _PATH})


def _output(command: tuple[Word, ...], **options: Any) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-3000:]}")
    return str(done.stdout)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(15)
    process.kill()
    process.wait()

"""Database servers of an application's own, which let anyone on loopback in."""

from collections.abc import Callable
from pathlib import Path

from .host import Host, free_port


def serve_mariadb(host: Host, port: int) -> Callable[[str], list[str]]:
    """Returns a function that runs SQL, and gives the cells of the one row that it selects."""
    host.apt("mariadb-server-core", "mariadb-client-core")
    host.drop_root()
    storage = ("--no-defaults", f"--datadir={host.folder}/database")
    host.run("mariadb-install-db", *storage, "--skip-test-db")
    network = (f"--socket={host.folder}/database.sock", "--bind-address=127.0.0.1")
    host.serve("mariadbd", *storage, *network, f"--port={port}", "--skip-grant-tables", port=port)

    def sql(query: str) -> list[str]:
        client = ("mariadb", "--no-defaults", "--host=127.0.0.1", f"--port={port}", "-N")
        return host.run(*client, stdin=query).strip().split("\t")

    return sql


def serve_postgresql(host: Host) -> int:
    """Returns its port. Its user is `desk`, and its database `postgres`."""
    host.apt("postgresql")
    programs, port = max(Path("/usr/lib/postgresql").glob("*/bin")), free_port()
    host.drop_root()
    host.run(programs / "initdb", "--no-sync", "--auth=trust", "--username=desk", "database")
    options = ("-F", "-h", "127.0.0.1", "-p", port, "-k", host.folder)
    host.serve(programs / "postgres", "-D", "database", *options, port=port)
    # An application's own programs are in a cache that another user may not be able to read.
    host.user = None
    return port

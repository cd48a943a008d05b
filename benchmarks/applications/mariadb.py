"""A MariaDB server of an application's own, which lets anyone on loopback in."""

from collections.abc import Callable

from .host import Host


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

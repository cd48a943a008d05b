"""One server for all the sample sites. Each gets a port, and so an origin, of its own."""

import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
import uvicorn
from starlette.types import Receive, Scope, Send

from .bank.app import build_bank
from .common.site import Site
from .desk.app import build_desk
from .forum.app import build_forum
from .shop.app import build_shop
from .toolshop.app import build_toolshop
from .travel.app import build_travel
from .webmail.app import build_webmail

SITES: dict[str, Callable[[], Site[Any]]] = {
    "shop": build_shop,
    "forum": build_forum,
    "webmail": build_webmail,
    "desk": build_desk,
    "travel": build_travel,
    "bank": build_bank,
    "toolshop": build_toolshop,
}


@dataclass
class RunningSite:
    name: str
    port: int
    site: Site[Any]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def reset(self) -> None:
        """Go back to the seed, at the same address."""
        self.site = SITES[self.name]()

    def write_rules(self, folder: Path) -> None:
        """Put the operator's rule file, if the site has one, in `folder`, naming this port."""
        if self.site.rules:
            rules = tomlkit.parse(self.site.rules.read_text("utf-8"))
            rules["hosts"] = [f"127.0.0.1:{self.port}"]
            (folder / f"{self.name}.toml").write_text(tomlkit.dumps(rules), "utf-8")


@contextmanager
def serve(names: Iterable[str] = SITES) -> Iterator[dict[str, RunningSite]]:
    """Serve freshly seeded sites on free loopback ports, from a background thread."""
    with ExitStack() as stack:
        listeners = {
            name: stack.enter_context(socket.create_server(("127.0.0.1", 0))) for name in names
        }
        running = {
            name: RunningSite(name, listener.getsockname()[1], SITES[name]())
            for name, listener in listeners.items()
        }
        by_port = {site.port: site for site in running.values()}

        async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
            await by_port[scope["server"][1]].site.app(scope, receive, send)

        # An event stream never ends, so shutting down doesn't wait for one.
        config = uvicorn.Config(
            dispatch, lifespan="off", log_level="critical", timeout_graceful_shutdown=0
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[list(listeners.values())], daemon=True)
        thread.start()
        try:
            yield running
        finally:
            server.should_exit = True
            thread.join()

"""Serves the API on the proxy's event loop."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator

import uvicorn

from maskproxy.api.app import create_app
from maskproxy.quarantine.process import running
from maskproxy.quarantine.service import Quarantine
from maskproxy.services import Services


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # they are the proxy's


@contextlib.asynccontextmanager
async def serve_api(
    services: Services, can_mask: Callable[[], Awaitable[bool]]
) -> AsyncIterator[None]:
    settings = services.settings
    listener = _listen(settings.listen_host, settings.api_port)
    services.api_port = listener.getsockname()[1]
    async with running(services.model):
        quarantine = Quarantine(services.vault, services.model, services.approvals, services.audit)
        app = create_app(services, quarantine, can_mask)
        config = uvicorn.Config(
            app, log_config=None, log_level="warning", access_log=False, ws="none", lifespan="off"
        )
        serving = asyncio.create_task(_Server(config).serve([listener]))
        try:
            yield
        finally:
            serving.cancel()
            listener.close()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise OSError(
            f"the API can't listen on {host}:{port} ({error.strerror}): choose another --api-port"
        ) from None

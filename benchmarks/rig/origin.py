"""A web server on loopback, in a process of its own so that its work is not counted."""

import asyncio
import contextlib
import itertools
import multiprocessing
import socket
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from rig.pages import NUMBER


@dataclass(frozen=True)
class Body:
    data: bytes
    content_type: str = "text/html; charset=utf-8"
    # It is sent this many times over, as one response.
    times: int = 1


@contextlib.contextmanager
def serving(bodies: Mapping[str, Body]) -> Iterator[str]:
    """Gives its origin. No two of its pages are the same, so that no cache can serve them."""
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        process = multiprocessing.get_context("fork").Process(target=_run, args=(listener, bodies))
        process.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            process.kill()
            process.join()


@contextlib.contextmanager
def sites(pages: Iterable[str]) -> Iterator[list[str]]:
    """Each page has an origin of its own, as on the web, and so only its own engine's rules."""
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(serving({"/": Body(page.encode())})) + "/" for page in pages]


def _run(listener: socket.socket, bodies: Mapping[str, Body]) -> None:
    numbers = itertools.count()

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                found = bodies.get(path.partition("?")[0])
                body = found or Body(b"", "text/plain")
                data = body.data.replace(NUMBER.encode(), b"%08d" % next(numbers))
                head = (
                    f"HTTP/1.1 {200 if found else 404} -\r\ncontent-type: {body.content_type}\r\n"
                    f"content-length: {len(data) * body.times}\r\n\r\n"
                ).encode()
                for piece in itertools.chain([head + data], itertools.repeat(data, body.times - 1)):
                    writer.write(piece)
                    await writer.drain()
        writer.close()

    async def serve() -> None:
        await (await asyncio.start_server(answer, sock=listener, backlog=1024)).serve_forever()

    asyncio.run(serve())

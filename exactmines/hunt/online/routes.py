"""The routes that `exactmines serve` adds for the hunt: its page, the page's files and the WebSocket."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from ipaddress import IPv6Address, IPv6Network
from pathlib import Path

from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...service.static_files import file_endpoint
from .connection import HuntConnection, Site
from .lobby import MAX_CONNECTIONS
from .store import Store

STATIC = Path(__file__).parent / "static"
MAX_FROM_ONE_ADDRESS = 150


@contextmanager
def hunt_routes(data: Path | None) -> Iterator[list[BaseRoute]]:
    """The routes work until the block ends. Without a folder `data` there are no accounts, and nothing is written."""
    file, connections = file_endpoint(STATIC, "hunt.html"), Counter[str]()

    async def connect(socket: WebSocket) -> None:
        address = network_of(socket.client.host if socket.client else "")
        full = connections.total() >= MAX_CONNECTIONS or connections[address] >= MAX_FROM_ONE_ADDRESS
        if full or _is_foreign(socket):
            return await socket.close()
        connections[address] += 1
        try:
            with suppress(WebSocketDisconnect, ConnectionError):
                await socket.accept()
                await HuntConnection(site, socket, address).serve()
        finally:
            connections[address] -= 1
            if not connections[address]:
                del connections[address]

    with ExitStack() as stack:
        site = Site(None if data is None else stack.enter_context(closing(Store(data))))
        yield [Route("/hunt", file), Route("/hunt/static/{path:path}", file), WebSocketRoute("/hunt/ws", connect)]


def _is_foreign(socket: WebSocket) -> bool:
    """Whether another site's page opened it. Only browsers send an Origin."""
    origin, host = socket.headers.get("origin"), socket.headers.get("host", "").lower()
    return origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")


def network_of(host: str) -> str:
    """What counts as one address: with IPv6, one customer has a whole /64."""
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))

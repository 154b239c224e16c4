"""Running the server: listening on an address, and shutting down without losing requests."""

import asyncio
import gc
import ipaddress
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from ..core.errors import UsageError
from .connection import Connection
from .settings import Settings

PING_INTERVAL = 20.0  # seconds; the pings also keep a quiet WebSocket open through a proxy
UNSENT_BYTES = 128 * 1024  # how much of an answer the kernel may hold before it is sent


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # We see a client's progress only when the kernel takes more of the answer. By default it takes megabytes at a time,
    # so a slow reader would look stalled in between.
    with suppress(AttributeError, OSError):  # not every system has it
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def run(app: ASGIApp, listener: socket.socket, settings: Settings, *, on_ready: Callable[[], None]) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the open requests. A second Ctrl-C does not wait for them."""
    grace = settings.timeout + settings.kill_after  # seconds for a job to wait for a turn, and then to run

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            gc.freeze()  # so that garbage collections during requests skip everything that start-up has loaded
            if not self.should_exit:
                on_ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            """Abort connections still open after `grace`, before uvicorn cancels their requests with tracebacks."""
            for connection in self.server_state.connections:
                # A WebSocket has no request to finish, and would never close if its client has stopped reading.
                seconds = grace if isinstance(connection, Connection) else 1
                asyncio.get_running_loop().call_later(seconds, connection.transport.abort)
            await super().shutdown(sockets)

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            """Unlike uvicorn's own, this neither raises the signal again nor cancels tasks, with tracebacks."""
            if self.should_exit and sig == signal.SIGINT:
                os._exit(128 + sig)  # the workers see that their parent is gone, and exit
            self.should_exit = True

    config = uvicorn.Config(
        app,
        http=Connection,
        lifespan="on",
        log_level="warning",
        access_log=False,
        server_header=False,
        ws_max_size=settings.max_bytes,
        ws_ping_interval=PING_INTERVAL,
        timeout_graceful_shutdown=round(grace) + 5,
    )
    Server(config).run([listener])

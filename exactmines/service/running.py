"""Listening on an address, and stopping in good order."""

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
UNSENT_BYTES = 128 * 1024


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Or the system would take megabytes of an answer at a time, and between those a slow reader would look stalled.
    with suppress(AttributeError, OSError):  # not every system has it
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def run(app: ASGIApp, listener: socket.socket, settings: Settings, *, on_ready: Callable[[], None]) -> None:
    """Serve until SIGTERM or Ctrl-C, then finish the requests at hand. A second Ctrl-C does not wait for them."""
    grace = settings.timeout + settings.kill_after  # enough for a job that waits for its turn and then takes it

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            gc.freeze()  # the modules would be searched for garbage again and again, in the middle of requests
            if not self.should_exit:
                on_ready()

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            """Cut off whoever outstays the grace: uvicorn would cancel their requests, with a traceback each."""
            for connection in self.server_state.connections:
                # A WebSocket has no request to finish, and would never close if its client has stopped reading.
                patience = grace if isinstance(connection, Connection) else 1
                asyncio.get_running_loop().call_later(patience, connection.transport.abort)
            await super().shutdown(sockets)

        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            """Unlike uvicorn's own, this neither raises the signal again nor cancels tasks, with tracebacks."""
            if self.should_exit and sig == signal.SIGINT:
                os._exit(128 + sig)  # the workers notice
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

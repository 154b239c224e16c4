"""One worker, as the server sees it."""

import asyncio
import marshal
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from .settings import Settings
from .wire import LENGTH, Job, Reply, pack, refusal

# NumPy would start a thread a core, each with buffers that count against the memory cap.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Worker(asyncio.SubprocessProtocol):
    """It calls `on_idle` whenever it can take a job, even if nobody waits for the last reply any more."""

    def __init__(self, settings: Settings, on_idle: Callable[["Worker"], None]) -> None:
        self._settings, self._on_idle = settings, on_idle
        self._loop = asyncio.get_running_loop()
        self._received = bytearray()
        self._reply: asyncio.Future[Reply | None] | None = None
        self._if_dead: Reply | None = None
        self._killer: asyncio.TimerHandle | None = None
        self._transport: asyncio.SubprocessTransport | None = None
        self.started = False
        self.ended = asyncio.Event()

    async def start(self) -> None:
        # -P keeps the current folder off the import path. In its own session, it misses the terminal's Ctrl-C.
        command = sys.executable, "-P", "-m", f"{__package__}.worker", str(os.getpid())
        environment = os.environ | _ONE_THREAD
        await self._loop.subprocess_exec(lambda: self, *command, stderr=None, env=environment, start_new_session=True)

    def ask(self, job: Job) -> "asyncio.Future[Reply | None]":
        """The reply, or None if the worker died before it took the job."""
        self._reply, self._if_dead = self._loop.create_future(), None
        self._killer = self._loop.call_later(self._settings.kill_after, self._overran)
        self._send(job)
        return self._reply

    def abandon(self, reply: "asyncio.Future[Reply | None]") -> None:
        """End the search for `reply`. Where signals allow it, the worker lives on."""
        # Until the worker has taken the job, a signal could be a second one for the job before, and would end it.
        if reply is not self._reply or self._transport is None or self._if_dead is None:
            return
        if sys.platform == "win32":
            self.kill()
        else:
            with suppress(ProcessLookupError):
                self._transport.send_signal(signal.SIGINT)

    def kill(self) -> None:
        if self._transport is not None:
            with suppress(ProcessLookupError):
                self._transport.kill()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._send(self._settings._replace(token=None))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        received = self._received
        received += data
        while len(received) >= LENGTH.size and len(received) >= (end := LENGTH.size + LENGTH.unpack_from(received)[0]):
            fields = marshal.loads(received[LENGTH.size : end])
            del received[:end]
            self._heard(fields)

    def connection_lost(self, exc: Exception | None) -> None:
        """The process has ended, and all that it wrote has been read."""
        if self._transport is not None:
            self._transport.close()
        self._transport = None
        self.ended.set()
        self._finish(self._if_dead)

    def _heard(self, fields: tuple[Any, ...]) -> None:
        if self.started and not fields:
            self._if_dead = self._if_dead or _DIED
            if self._reply is not None and self._reply.cancelled():
                self.abandon(self._reply)
            return
        self.started = True
        self._finish(Reply(*fields) if fields else None)
        self._on_idle(self)

    def _send(self, fields: tuple[Any, ...]) -> None:
        pipe = self._transport and self._transport.get_pipe_transport(0)
        if pipe and not pipe.is_closing():
            cast(asyncio.WriteTransport, pipe).write(pack(fields))

    def _overran(self) -> None:
        self._if_dead = refusal(
            503, f"the search ran past the time limit of {self._settings.timeout:g} s and was ended"
        )
        self.kill()

    def _finish(self, reply: Reply | None) -> None:
        if self._killer is not None:
            self._killer.cancel()
        if self._reply is not None and not self._reply.done():
            self._reply.set_result(reply)
        self._reply = self._killer = None


_DIED = refusal(503, "the worker died during this request, perhaps for want of memory")

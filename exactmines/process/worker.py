"""One worker, as its parent sees it."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, cast

from .protocol import HEADER, Message, Options, Overran, WorkerDied, pack, unpack, unpack_plain

# The arguments are the parent's process id and import path, so that the worker finds the same modules.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[2:]; from {__package__}.child import main; main(int(sys.argv[1]))"


class NotTaken(Exception):
    """The worker died before it took the job, so another can have it."""


class _JobEnd(NamedTuple):
    """How a job ended: with the pickle of its value, or of the error that it raised."""

    data: bytearray
    raised: bool


@dataclass(slots=True)
class _RunningJob:
    """A job, from when it is sent to a worker until its outcome is known."""

    outcome: asyncio.Future[_JobEnd]
    kill_timer: asyncio.TimerHandle | None
    taken: bool = False
    interrupted: bool = False
    overran: bool = False

    def loss(self) -> Exception:
        """What the worker's death means for this job."""
        if self.overran:
            return Overran("the job ran past its time limit, and its worker was killed")
        return WorkerDied("the worker died, perhaps for want of memory") if self.taken else NotTaken()


class Worker(asyncio.SubprocessProtocol):
    """It calls `on_idle` whenever it can take a job, even if nobody waits for the last outcome any more."""

    def __init__(self, options: Options, on_idle: Callable[["Worker"], None]) -> None:
        self._options, self._on_idle = options, on_idle
        self._loop = asyncio.get_running_loop()
        self._received = bytearray()
        self._job: _RunningJob | None = None
        self._transport: asyncio.SubprocessTransport | None = None
        self.started = False
        self.ended = asyncio.Event()

    async def start(self, environment: Mapping[str, str]) -> None:
        # In a session of its own, it misses the terminal's Ctrl-C, and leads a process group that can be killed whole.
        command = sys.executable, "-c", _PROGRAM, str(os.getpid()), *map(str, sys.path)
        variables = {**os.environ, **environment}
        await self._loop.subprocess_exec(lambda: self, *command, stderr=None, env=variables, start_new_session=True)

    async def run(self, job: bytes) -> object:
        """Send a packed job, and return or raise what it does. Raises WorkerDied or NotTaken if the worker is lost."""
        if self.ended.is_set():
            raise NotTaken
        seconds = self._options.kill_after
        kill_timer = None if seconds is None else self._loop.call_later(seconds, self._kill_for_overrunning)
        self._job = running = _RunningJob(self._loop.create_future(), kill_timer)
        self._send(job)
        try:
            data, raised = await running.outcome
        except asyncio.CancelledError:
            # A signal that came before the job was taken would count for the one before, so `_on_taken` sends it.
            if running is self._job and running.taken:
                self._stop_job()
            raise
        if not self._options.plain_results:
            if raised:
                raise cast(Exception, unpack(data))
            return unpack(data)
        if not raised:
            with suppress(Exception):  # damaged pickles raise errors of many kinds
                return unpack_plain(data)
        self.kill()
        raise WorkerDied("the worker sent something other than plain data, and was killed")

    def kill(self) -> None:
        """End the worker, and the programs that its jobs started, unless they have left its process group."""
        if self._transport is None:
            return
        with suppress(ProcessLookupError, PermissionError):  # macOS raises the second for a group of zombies
            if sys.platform == "win32":
                self._transport.kill()
            else:
                os.killpg(self._transport.get_pid(), signal.SIGKILL)

    # The event loop calls the next four.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self._send(pack(Message.SETUP, self._options))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        received = self._received
        received += data
        while len(received) >= HEADER.size:
            kind, length = HEADER.unpack_from(received)
            if len(received) < (end := HEADER.size + length):
                return
            content = received[HEADER.size : end]
            del received[:end]
            self._on_message(kind, content)

    def process_exited(self) -> None:
        self.kill()  # whatever it has left behind

    def connection_lost(self, exc: Exception | None) -> None:
        """The process has ended, and all that it wrote has been read."""
        if self._transport is not None:
            self._transport.close()
        self._transport = None
        self.ended.set()
        if running := self._end_job():
            running.outcome.set_exception(running.loss())

    def _on_message(self, kind: int, content: bytearray) -> None:
        if not self.started:
            self.started = True
            self._on_idle(self)
        elif self._job is None:  # a job has written to the pipe, as a copy made by `fork` does
            self.kill()
        elif kind == Message.TAKEN:
            self._on_taken()
        else:
            if running := self._end_job():
                running.outcome.set_result(_JobEnd(content, raised=kind != Message.RETURNED))
            self._on_idle(self)

    def _on_taken(self) -> None:
        assert self._job is not None
        self._job.taken = True
        if self._job.outcome.cancelled():
            self._stop_job()

    def _end_job(self) -> _RunningJob | None:
        """Forget the current job, and return it if anyone still waits for its outcome."""
        running, self._job = self._job, None
        if running is None:
            return None
        if running.kill_timer is not None:
            running.kill_timer.cancel()
        return None if running.outcome.done() else running

    def _stop_job(self) -> None:
        assert self._job is not None
        if sys.platform == "win32" or not self._options.interruptible:
            self.kill()
        elif self._transport is not None and not self._job.interrupted:
            self._job.interrupted = True  # a second signal would end the worker
            with suppress(ProcessLookupError):
                self._transport.send_signal(signal.SIGINT)

    def _kill_for_overrunning(self) -> None:
        assert self._job is not None
        self._job.overran = True
        self.kill()

    def _send(self, data: bytes) -> None:
        pipe = self._transport and self._transport.get_pipe_transport(0)
        if pipe and not pipe.is_closing():
            cast(asyncio.WriteTransport, pipe).write(data)

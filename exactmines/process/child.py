"""A worker's own program: jobs come on standard input, and their outcomes leave on standard output."""

import math
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import nullcontext, suppress
from typing import IO, NoReturn, cast

from ..core.limits import graceful_interrupt, interrupted
from .protocol import HEADER, Message, Options, pack, unpack

PARENT_CHECK_SECONDS = 0.25
LONGEST_ALARM = 10**8  # seconds; the system refuses much more
_TAKEN = pack(Message.TAKEN)


def main(parent: int) -> NoReturn:
    # Not SIG_IGN, which the programs that a job starts would inherit.
    signal.signal(signal.SIGINT, lambda _number, _frame: None)
    if sys.platform == "win32":
        from .windows_jobs import Job

        Job(os.getpid())  # its handle stays open until we end, and the programs that we start then end too
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        _serve(*_private_pipes())
    _end()


def _serve(incoming: IO[bytes], outgoing: IO[bytes]) -> NoReturn:
    options = cast(Options, unpack(_read(incoming, _next_length(incoming))))
    if options.memory is not None:
        _cap_memory(options.memory)
    if options.prepare is not None:
        options.prepare()
    _send(outgoing, pack(Message.STARTED))
    length = _next_length(incoming)
    while True:
        # SIGINT is the parent's word that a job is cancelled. Leaving the block forgets it, before the next job.
        # Entering it for every job would cost a small job much of its time.
        with graceful_interrupt() if options.interruptible else nullcontext():
            while not interrupted():
                _send(outgoing, _TAKEN)
                _set_alarm(options.kill_after)
                outcome = _outcome(_read(incoming, length))
                _set_alarm(None)
                _send(outgoing, outcome)
                length = _next_length(incoming)


def _outcome(job: bytes) -> bytes:
    try:
        return pack(Message.RETURNED, pickle.loads(job)())
    except Exception as error:
        return pack(Message.RAISED, _portable(error))


def _portable(error: Exception) -> Exception:
    """The error with its traceback as a note, or a RuntimeError if it does not survive pickling."""
    note = "In the worker:\n" + "".join(traceback.format_exception(error)).rstrip()
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note(note)
    return copy


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes off the standard streams, where a job or a program that it starts could read or print."""
    nothing = os.open(os.devnull, os.O_RDWR)  # first, so that it stands in for a standard error that is closed
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(nothing, 0)
    os.dup2(2, 1)
    return incoming, outgoing


def _next_length(incoming: IO[bytes]) -> int:
    """Wait for the next message, and read only its header."""
    _kind, length = HEADER.unpack(_read(incoming, HEADER.size))
    return int(length)


def _read(incoming: IO[bytes], length: int) -> bytes:
    if len(data := incoming.read(length)) < length:
        raise EOFError
    return data


def _send(outgoing: IO[bytes], data: bytes) -> None:
    outgoing.write(data)
    outgoing.flush()


def _end_with(parent: int) -> NoReturn:
    """A parent that is killed cannot end its workers, and a busy one does not see its input close."""
    if sys.platform == "win32":
        import _winapi

        with suppress(OSError):  # it is gone already
            _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(PARENT_CHECK_SECONDS)
    _end()


def _end() -> NoReturn:
    """End this process, and the programs that its jobs started."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def _set_alarm(kill_after: float | None) -> None:
    """The last resort, with the parent gone and a solver stuck where no thread of Python runs."""
    if sys.platform != "win32":
        signal.alarm(0 if kill_after is None or kill_after > LONGEST_ALARM else math.ceil(kill_after) + 1)


def _cap_memory(size: int) -> None:
    """RLIMIT_AS would also count libraries, and the space that threads reserve and never use."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (size if hard == resource.RLIM_INFINITY else min(size, hard), hard))

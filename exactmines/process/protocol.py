"""What passes between a parent and a worker, over a pair of pipes that no other worker shares.

At first, the parent sends SETUP with the `Options`, and the worker answers STARTED. Then, one job at a time, the parent
sends JOB with a callable, and the worker answers TAKEN at once, then RETURNED with a value or RAISED with an error.

TAKEN tells a job that may have killed its worker from one that was handed to a dead worker, and is safe to run again.
"""

import io
import pickle
import struct
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple, NoReturn

HEADER = struct.Struct("<BQ")  # the kind of message, and the length of the pickle that follows


class Message(IntEnum):
    SETUP = 1
    STARTED = 2
    JOB = 3
    TAKEN = 4
    RETURNED = 5
    RAISED = 6


class Options(NamedTuple):
    """How the workers of one pool behave."""

    prepare: Callable[[], object] | None = None
    """Called in each new worker, before its first job."""
    memory: int | None = None
    """A worker's cap in bytes, on Linux. A job that passes it gets a MemoryError."""
    kill_after: float | None = None
    """The seconds after which a job's worker is killed."""
    interruptible: bool = False
    """Whether a cancelled job is stopped by making its `Deadline` expire, which spares the worker, or by a kill."""
    plain_results: bool = False
    """For jobs that run other people's code: only numbers, strings and built-in containers may come back.

    Loading any other pickle could run code in the parent. So any other result, or an error, counts as a dead worker.
    """


class WorkerDied(Exception):
    """A worker died while it had the job, though perhaps not because of it."""


class Overran(WorkerDied):
    """The job ran past `Options.kill_after`, so its worker was killed."""


class NoWorker(OSError):
    """No worker came for the job: none can be started, or none was free in time."""


def pack(kind: Message, content: object = None) -> bytes:
    data = b"" if content is None else pickle.dumps(content, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(kind, len(data)) + data


def unpack(data: bytes | bytearray) -> object:
    """The content of a message, from the bytes after its header."""
    return pickle.loads(data) if data else None


def unpack_plain(data: bytes | bytearray) -> object:
    """As `unpack`, but raises an error for content that names any class or function."""
    return _PlainUnpickler(io.BytesIO(data)).load() if data else None


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")

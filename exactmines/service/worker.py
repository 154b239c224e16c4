"""What the service runs in its workers. The server imports this only to name the functions, so it loads no solver."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress

from ..questions import QUESTIONS
from .settings import MIB, Settings
from .wire import Job, Reply, refusal

_WARM_UP = Job("solve", b'{"board": ["1???", "2???", "????", "??1?"], "mines": 4, "probabilities": true}', b"", 1.0)

# Set once in each worker, by `prepare`, so that a request carries only what is its own.
_settings: Settings
_reply_to: Callable[[Job, Settings], Reply]


def prepare(settings: Settings) -> None:
    # A service manager signals every process, but the server decides when the work is finished.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    from .handlers import reply_to
    from .schemas import request_model

    global _settings, _reply_to
    _settings, _reply_to = settings, reply_to
    _defer_to_server()
    for name in QUESTIONS:  # so that no request waits for an import
        request_model(name)
    reply_to(_WARM_UP, settings)
    gc.freeze()


def answer(route: str, body: bytes, query: bytes, seconds: float) -> tuple[int, bytes, str, bool]:
    """From the fields of a `Job` to those of a `Reply`: plain values pickle faster than named tuples."""
    return _reply(Job(route, body, query, seconds))[:]


def out_of_memory(settings: Settings) -> Reply:
    return refusal(413, f"the board needs more than the memory limit of {settings.memory // MIB} MiB")


def _reply(job: Job) -> Reply:
    try:
        return _reply_to(job, _settings)
    except MemoryError:
        pass  # the memory is held until this block ends
    except Exception:
        traceback.print_exc()
        return refusal(500, "a fault in exactmines: the server's log has the details")
    return out_of_memory(_settings)


def _defer_to_server() -> None:
    """Tell Linux that a worker which is woken for a job must not interrupt the server, which has other requests."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))

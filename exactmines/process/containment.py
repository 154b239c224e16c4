"""Calling somebody's Python code in our own process, so that an exception, an exit or a loop costs only that call."""

import random
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from time import monotonic
from typing import Any, TypeVar

from ..core.errors import TooHard
from ..core.limits import Deadline
from .failures import CodeFailed, TookTooLong, error_text, user_frames
from .output import Tail

T = TypeVar("T")

_TICK = 0.05  # seconds between two looks at a running call
_SHOWN_LINES = 5  # of output, and as many frames of a traceback
_MESSAGE_LENGTH, _DETAILS_LENGTH = 200, 2000


class Container:
    """Makes calls to somebody's code, inside a `running` block."""

    def __init__(self) -> None:
        self._deadline, self._printed = Deadline(), Tail()
        self._call_timeout: float | None = None
        self._began: float | None = None  # of the call that is running
        self._frames: list[traceback.FrameSummary] = []  # of the call that failed

    @contextmanager
    def running(self, seed: str, deadline: Deadline, call_timeout: float | None) -> Iterator[None]:
        """Seed `random`, hold back what is printed and watch the clock. All is put back afterwards."""
        self._deadline, self._call_timeout = deadline, call_timeout
        self._printed, self._frames = Tail(), []
        before = random.getstate()
        random.seed(seed)
        try:
            with redirect_stdout(self._printed), _ticking(self._stop_if_late):
                yield
        finally:
            random.setstate(before)

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """What `function` returns.

        Raises CodeFailed if it raises, exits or passes the time for one call, and TooHard at the deadline.
        """
        try:
            try:
                self._began = monotonic()
                result = function(*arguments)
                self._stop_if_late()
            finally:
                self._began = None
        except _StopCall as stop:
            self._frames = user_frames(stop)
            raise stop.reason from None
        except CodeFailed:  # `function` may be our own wrapper, which has found the answer unusable
            raise
        except (Exception, SystemExit) as error:
            Deadline().check()  # after Ctrl-C, the error may be only its effect
            self._frames = user_frames(error)
            raise CodeFailed(f"raised {error_text(error)[:_MESSAGE_LENGTH]}") from None
        return result

    def details(self) -> str:
        """The last lines printed, and where the code was if a call failed."""
        printed = "".join(f"{line}\n" for line in self._printed.last_lines(_SHOWN_LINES))
        return (printed + "".join(traceback.format_list(self._frames[-_SHOWN_LINES:])))[-_DETAILS_LENGTH:].rstrip()

    def _stop_if_late(self) -> None:
        if self._began is None:
            return
        try:
            self._deadline.check()
        except TooHard as limit:
            raise _StopCall(limit) from None
        if self._call_timeout is not None and monotonic() - self._began > self._call_timeout:
            raise _StopCall(TookTooLong(self._call_timeout))


class _StopCall(BaseException):
    """Carries the reason for ending a call past any `except Exception` in the code that is running."""

    def __init__(self, reason: Exception) -> None:
        self.reason = reason


@contextmanager
def _ticking(look: Callable[[], None]) -> Iterator[None]:
    """Interrupt running code to call `look` at every tick. That needs a signal: so not on Windows, nor in a thread."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    began, handler = monotonic(), signal.signal(signal.SIGALRM, lambda *_: look())
    delay, interval = signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
        if delay:  # restart the alarm that the caller had set
            signal.setitimer(signal.ITIMER_REAL, max(delay - (monotonic() - began), _TICK), interval)

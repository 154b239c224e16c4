"""Running a user's Python code in our own process, so that its mistakes cost it one game. This is no sandbox."""

import io
import random
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from time import monotonic
from typing import Any

from ..core.errors import TooHard
from ..core.limits import Deadline, interrupted
from .player import PlayerFailed
from .supervision import check_turn

MOVE_TIMEOUT = 10.0
"""Seconds for one call, where neither the move nor the game was given a limit."""

_TICK = 0.05  # seconds between two looks at a running call
_KEPT = 2000  # characters of output, and of a traceback
_OURS = __file__, str(Path(__file__).with_name("python_player.py"))  # the files that call the user's code


class _Cut(BaseException):
    """Carries the reason for ending a call past the `except Exception` of the code that is running."""


class _Tail(io.TextIOBase):
    """A stream that keeps only the end of what is written to it."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_KEPT:]
        return len(text)


class Container:
    """Makes calls to a user's code, during one `game` at a time."""

    def __init__(self, move_timeout: float | None) -> None:
        self._move_timeout = self._limit = move_timeout
        self._deadline, self._printed = Deadline(), _Tail()
        self._began: float | None = None  # of the call that is running

    @contextmanager
    def game(self, seed: int, deadline: Deadline) -> Iterator[None]:
        """Seed `random`, hold back what is printed and watch the clock. All is put back afterwards."""
        unlimited = self._move_timeout is None and deadline.remaining() is None
        self._limit = MOVE_TIMEOUT if unlimited else self._move_timeout
        self._deadline, self._printed = deadline, _Tail()
        before = random.getstate()
        random.seed(f"player {seed}")  # the bare seed dealt the layout, and would draw the very same cells
        try:
            with redirect_stdout(self._printed), _ticking(self._cut_if_late):
                yield
        finally:
            random.setstate(before)

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """What `function` returns. Raises PlayerFailed if it raises, exits or takes too long."""
        try:
            try:
                self._began = monotonic()
                result = function(*arguments)
                self._cut_if_late()
            finally:
                self._began = None
        except _Cut as cut:
            if interrupted():
                raise TooHard("interrupted", limit="interrupt") from None
            raise PlayerFailed(str(cut), self._details(cut)) from None
        except PlayerFailed:  # an adapter has found that the answer is no move
            raise
        except (Exception, SystemExit) as error:
            if interrupted():
                raise TooHard("interrupted", limit="interrupt") from None
            what = traceback.format_exception_only(error)[-1].strip().splitlines()[0][:200]
            raise PlayerFailed(f"the player raised {what}", self._details(error)) from None
        return result

    def _cut_if_late(self) -> None:
        if self._began is None:
            return
        if self._limit is not None and monotonic() - self._began > self._limit:
            raise _Cut(f"the player made no move within {self._limit:g} s")
        try:
            check_turn(self._deadline)
        except (PlayerFailed, TooHard) as limit:
            raise _Cut(str(limit)) from None

    def _details(self, error: BaseException) -> str:
        """The last lines printed, and where the user's code was."""
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename not in _OURS]
        printed = "".join(f"{line}\n" for line in self._printed.text.splitlines()[-5:])
        return (printed + "".join(traceback.format_list(frames[-5:])))[-_KEPT:].rstrip()


@contextmanager
def _ticking(look: Callable[[], None]) -> Iterator[None]:
    """Break into running code with `look`, again and again. That takes a signal: so not on Windows, nor in a thread."""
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
        if delay:  # the caller's own alarm goes on
            signal.setitimer(signal.ITIMER_REAL, max(delay - (monotonic() - began), _TICK), interval)

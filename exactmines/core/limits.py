"""Time limits and Ctrl-C. Both end a search the same way: `Deadline.check` raises `TooHard`."""

import math
import os
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from .errors import TooHard, UsageError

T = TypeVar("T")

_STRIDE = 2000  # items between two looks at the clock

# A signal is sent to the whole process, so it expires every deadline at once.
_signals: list[int] = []


class Deadline:
    """A moment `timeout` seconds from now, or never. Long loops call `check` several times a second."""

    __slots__ = ("_end", "_timeout")

    def __init__(self, timeout: float | None = None) -> None:
        if timeout is not None and not timeout >= 0:
            raise UsageError(f"the timeout must be 0 or more seconds, not {timeout}")
        self._timeout = timeout
        self._end = math.inf if timeout is None else monotonic() + timeout

    def check(self) -> None:
        if _signals:
            raise TooHard("interrupted")
        if monotonic() >= self._end:
            raise TooHard(f"the time limit of {self._timeout:g} s was reached")

    def cause_of(self, stop: TooHard) -> str:
        """What `stop` says. A step that was given the time `remaining` would name that, and not the user's limit."""
        try:
            self.check()
        except TooHard as limit:
            return str(limit)
        return str(stop)

    def paced(self, items: Sequence[T]) -> Iterable[T]:
        """`items`, with a check every so often. Short sequences pay nothing for it."""
        return items if len(items) <= _STRIDE else self._in_strides(items)

    def _in_strides(self, items: Sequence[T]) -> Iterator[T]:
        for start in range(0, len(items), _STRIDE):
            self.check()
            yield from items[start : start + _STRIDE]

    def paced_stream(self, items: Iterable[T]) -> Iterator[T]:
        """As `paced`, for items whose number is not known beforehand."""
        for count, item in enumerate(items, 1):
            if not count % _STRIDE:
                self.check()
            yield item

    def remaining(self) -> float | None:
        """The `timeout=` to pass on to a call that shares this deadline."""
        return None if self._timeout is None else max(0.0, self._end - monotonic())


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def interrupted() -> bool:
    """Whether Ctrl-C was pressed inside `graceful_interrupt`."""
    return bool(_signals)


@contextmanager
def graceful_interrupt() -> Iterator[None]:
    """Make a first Ctrl-C act as a time-out, so that what was proved survives. A second one aborts."""

    def expire(number: int, _frame: object) -> None:
        if _signals:
            raise KeyboardInterrupt
        _signals.append(number)

    previous = signal.signal(signal.SIGINT, expire)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        _signals.clear()

"""Limits on time and on work, and Ctrl-C. All end a search the same way: `Deadline.check` raises `TooHard`.

Seconds become a Deadline once, at a public entry point. From there on the Deadline itself is passed, also to other
public functions, so that all steps share one end and a time-out names the user's own limit.
"""

import math
import os
import signal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from .errors import Limit, TooHard, UsageError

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

    @staticmethod
    def of(timeout: "Timeout") -> "Deadline":
        """The deadline that a `timeout=` argument stands for."""
        return timeout if isinstance(timeout, Deadline) else Deadline(timeout)

    def renewed(self) -> "Deadline":
        """A deadline with the same number of seconds, counted from now."""
        return Deadline(self._timeout)

    def check(self) -> None:
        if _signals:
            raise TooHard("interrupted", limit="interrupt")
        if monotonic() >= self._end:
            raise TooHard(f"the time limit of {self._timeout:g} s was reached", limit="time")

    def reached(self) -> Limit | None:
        """The kind of limit that `check` would raise for, if any."""
        return "interrupt" if _signals else "time" if monotonic() >= self._end else None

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
        """The seconds that are left, or None if there is no limit."""
        return None if self._timeout is None else max(0.0, self._end - monotonic())


Timeout = float | Deadline | None
"""What `timeout=` takes: a user gives seconds or None, and our own code the Deadline that it is working to."""


class OutOfWork(TooHard):
    """A `Work` was used up."""


class Work(Deadline):
    """A budget of `steps`, within a `deadline`. Unlike seconds, steps give the same answer on every machine.

    Each search says for itself what a step is. Code that expects only a Deadline pays one step for each check.
    Where steps are tiny, the clock is read only after each `clock_every` of them.
    """

    __slots__ = ("_clock_every", "_deadline", "_next_look", "_steps", "spent")

    def __init__(self, steps: float, deadline: Deadline, *, clock_every: int = 0) -> None:
        super().__init__(deadline.remaining())
        self._steps, self._deadline, self._clock_every = steps, deadline, clock_every
        self.spent = 0
        self._next_look: float = 0

    def check(self) -> None:
        self.spend(1)

    def spend(self, steps: int) -> None:
        """Raises TooHard once the deadline has passed, and OutOfWork once the steps are used up."""
        self.spent += steps
        if self.spent > self._next_look:
            self._deadline.check()
            if self.spent > self._steps:
                raise OutOfWork("the limit on work was reached")
            self._next_look = min(self.spent + self._clock_every, self._steps)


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

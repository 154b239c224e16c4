"""What runs inside the server of `support.controlled` and its workers: fake clocks, and two stand-ins for boards."""

import os
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch
from uuid import uuid4

import uvloop

from exactmines.core import limits
from exactmines.service import worker

LONGEST_POLL = 0.1  # seconds

_real_answer, _real_check = worker.answer, limits.Deadline.check


def install():
    """Called in the server before it starts. A job names its function, so the workers import `answer` from here."""
    uvloop.Loop = FakeClockLoop
    worker.answer = answer


class FakeClockLoop(uvloop.Loop):
    """Its timers wait for the test, which writes a number of seconds to standard input, and then reads a line.

    The shortest timers keep the real clock. With those the server polls, and none of them is a time limit.
    """

    def __init__(self):
        super().__init__()
        self.now = 0.0
        self.timers = {}  # for each handle, the time at which it is due and what it calls
        self.add_reader(0, self.read_order)

    def call_later(self, delay, callback, *args, context=None):
        if delay <= LONGEST_POLL:
            return super().call_later(delay, callback, *args, context=context)
        handle = super().call_later(10**6, callback, *args, context=context)  # only so that it can be cancelled
        self.timers[handle] = self.now + delay, partial(callback, *args)
        return handle

    def read_order(self):
        if seconds := os.read(0, 100):
            self.advance_to(self.now + float(seconds))
        else:
            self.remove_reader(0)

    def advance_to(self, end):
        """One timer in each round of the loop, so that a task which it wakes can set its next timer in time."""
        due = [handle for handle, (when, _) in self.timers.items() if when <= end and not handle.cancelled()]
        if not due:
            self.now = end
            print("done", flush=True)
            return
        self.now, call = self.timers.pop(min(due, key=lambda handle: self.timers[handle][0]))
        call()
        self.call_soon(self.advance_to, end)


def answer(route, body, query, seconds):
    """A worker's clock stands still, so no search runs out of time unless the test says so."""
    now = 0.0

    def check(deadline):
        nonlocal now
        if os.environb[b"HUNGRY_ROW"] in body:
            bytes(2**30)
        if os.environb[b"HARD_ROW"] in body and not deadline.reached():
            _search(deadline, seconds)
            now += seconds
        _real_check(deadline)

    with patch.object(limits, "monotonic", lambda: now), patch.object(limits.Deadline, "check", check):
        return _real_answer(route, body, query, seconds)


def _search(deadline, seconds):
    """Keep a file until the test removes it, or the server interrupts the job."""
    file = Path(os.environ["SEARCHES"], f"{os.getpid()} {seconds} {uuid4()}")
    file.touch()
    while file.exists() and not deadline.reached():
        time.sleep(0.01)
    file.unlink(missing_ok=True)

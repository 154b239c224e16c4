"""What somebody's code prints, which may have no end: keeping the last of it, or passing on the first."""

import io
import os
import sys
from contextlib import suppress

from ..core.phrases import printable

TAIL_BYTES = 4000
MOST_PRINTED = 1_000_000  # characters that a worker passes on from one job


class Tail(io.TextIOBase):
    """The end of some output, to show beside a failure. It can stand in for a text stream."""

    _kept = b""

    def write(self, text: str) -> int:
        self.add(text[-TAIL_BYTES:].encode(errors="backslashreplace"))
        return len(text)

    def add(self, data: bytes) -> None:
        self._kept = (self._kept + data)[-TAIL_BYTES:]

    def clear(self) -> None:
        self._kept = b""

    def last_lines(self, most: int) -> list[str]:
        """They are safe to show on a terminal."""
        lines = self._kept.decode(errors="backslashreplace").expandtabs(4).rstrip().splitlines()
        return list(map(printable, lines[-most:]))


def cap_output() -> None:
    """In a worker: pass on at most MOST_PRINTED characters a job, or a loop could fill the disk before its time is up.

    They go to standard error line by line, so that a kill loses nothing.
    """
    errors = os.fdopen(os.dup(2), "wb")
    sys.stdout = sys.stderr = _CappedStream(errors, errors="backslashreplace", line_buffering=True)


def flush_output() -> None:
    """In a worker, at the end of a job: pass on what it printed before a kill can lose that, and renew any cap."""
    if isinstance(sys.stdout, _CappedStream):
        sys.stdout.written = 0
    for stream in filter(None, (sys.stdout, sys.__stdout__)):
        with suppress(Exception):  # the user's code may have closed or replaced it
            stream.flush()


class _CappedStream(io.TextIOWrapper):
    written = 0

    def write(self, text: str) -> int:
        room, self.written = MOST_PRINTED - self.written, self.written + len(text)
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n[the rest of the output is not shown]\n")
        return len(text)

"""Answers come in any order. Each is saved at once: in the output if it is next, or else until it is."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO

from .ahead import Ahead
from .lines import Answered, Line
from .tally import BatchTally


class Output:
    """`tally` counts all that is saved, and `written` the lines that are in the file."""

    def __init__(self, file: IO[bytes], ahead: Ahead, tally: BatchTally) -> None:
        self._file, self._ahead = file, ahead
        self.tally, self.written = tally, tally.statuses.total()
        self._resumed_at = self.written
        self._saved_before: deque[range] = deque()

    def resume(self, *, fresh: bool, checked: bool) -> None:
        """Take up the answers that an earlier run had finished out of turn, unless this is a `fresh` start."""
        for start, length, data in self._ahead.resume(None if fresh else self.written):
            for answer in data.splitlines():
                self.tally.count(json.loads(answer), checked=checked)
            joins = self._saved_before and self._saved_before[-1].stop == start
            self._saved_before.append(range(self._saved_before.pop().start if joins else start, start + length))
        self._catch_up()

    def unanswered(self, lines: Iterable[Line]) -> Iterator[tuple[int, Line]]:
        """Of the lines past those that the file held at first, the ones with no saved answer, each with its place."""
        saved = self._saved_before
        for place, line in enumerate(lines, self._resumed_at):
            if saved and place >= saved[0].stop:
                saved.popleft()
            if not (saved and place in saved[0]):
                yield place, line

    def save(self, start: int, answered: Answered) -> None:
        if start == self.written:
            self._write(answered.length, answered.data)
        else:
            self._ahead.keep(start, answered.length, answered.data)
        self.tally.add(answered.tally)
        self._catch_up()

    def _catch_up(self) -> None:
        for length, data in self._ahead.following(self.written):
            self._write(length, data)

    def _write(self, length: int, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()
        self.written += length

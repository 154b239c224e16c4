"""Runs of lines that go to a worker together, because a round trip costs more than a usual line.

No answer of a chunk is saved until the worker returns. So the work on a chunk is short, however slow its lines turn
out to be, and only a line that is sent by itself gets its whole time limit.
"""

from collections.abc import Iterable, Iterator, Sequence
from time import monotonic
from typing import NamedTuple

from ..core.limits import Deadline
from ..core.records import Record
from .lines import Answered, Asked, Line, answered, line_record

CHUNK_LINES, CHUNK_CHARACTERS = 200, 200_000
CHUNK_SECONDS = 0.5


class Chunk(NamedTuple):
    """`start` is the number of lines before these, not counting blank ones."""

    start: int
    lines: Sequence[Line]

    def cut(self, length: int) -> list["Chunk"]:
        """The first `length` lines and the rest, without a part that is empty."""
        parts = Chunk(self.start, self.lines[:length]), Chunk(self.start + length, self.lines[length:])
        return [part for part in parts if part.lines]


class Returned(NamedTuple):
    """The answers to the first lines of a chunk, and the time spent on the chunk."""

    answered: Answered
    seconds: float


def chunks(lines: Iterable[tuple[int, Line]]) -> Iterator[Chunk]:
    """The largest chunks of lines that follow one another. Each line comes with its place."""
    chunk: list[Line] = []
    start = characters = 0
    for place, line in lines:
        length = len(line.text or "")
        full = len(chunk) >= CHUNK_LINES or characters + length > CHUNK_CHARACTERS
        if chunk and (full or place != start + len(chunk)):
            yield Chunk(start, chunk)
            chunk = []
        if not chunk:
            start, characters = place, 0
        chunk.append(line)
        characters += length
    if chunk:
        yield Chunk(start, chunk)


def answer_chunk(lines: Sequence[Line], asked: Asked) -> Returned:
    """A worker's job: one line in full, or as many of several as can be answered in CHUNK_SECONDS."""
    began = monotonic()
    records = [line_record(lines[0], asked)] if len(lines) == 1 else list(_quick_records(lines, asked))
    return Returned(answered(records, asked.keys), monotonic() - began)


def _quick_records(lines: Sequence[Line], asked: Asked) -> Iterator[Record]:
    """Stops at the first record that the lack of time may have changed, so that chunks leave no trace in the output."""
    deadline, timeout = Deadline(CHUNK_SECONDS), asked.question.timeout
    for line in lines:
        left = deadline.remaining() or 0
        hurried = timeout is None or left < timeout
        record = line_record(line, asked._replace(question=asked.question._replace(timeout=left)) if hurried else asked)
        if not deadline.remaining() or (hurried and record["status"] == "incomplete"):
            return
        yield record

"""Sending lines to the workers and collecting their answers, with a bounded number under way.

Lines go to a worker in chunks, because a round trip costs more than a usual line. No answer of a chunk is saved until
the worker returns. So the work on a chunk is kept short, however slow its lines turn out to be, and only a line that
is sent by itself gets its whole time limit.
"""

import traceback
from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from time import monotonic
from typing import NamedTuple, Protocol

from ..core.limits import Deadline
from ..core.records import Record
from ..process.executor import ProcessPool
from ..process.protocol import NoWorker, WorkerDied
from .lines import Answered, BatchRequest, InputLine, answered, given_up, line_record

CHUNK_LINES, CHUNK_CHARACTERS = 200, 200_000
CHUNK_SECONDS = 0.5
UNDER_WAY = 3  # chunks for each worker, so that none waits for its next one
CHECK_SECONDS = 0.25


class Chunk(NamedTuple):
    """`start` is the number of lines before these, not counting blank ones."""

    start: int
    lines: Sequence[InputLine]

    def cut(self, length: int) -> list["Chunk"]:
        """The first `length` lines and the rest, without a part that is empty."""
        parts = Chunk(self.start, self.lines[:length]), Chunk(self.start + length, self.lines[length:])
        return [part for part in parts if part.lines]


class Returned(NamedTuple):
    """The answers to the first lines of a chunk, and the time spent on the chunk."""

    answered: Answered
    seconds: float


def chunks(lines: Iterable[tuple[int, InputLine]]) -> Iterator[Chunk]:
    """The largest chunks of lines that follow one another. Each line comes with its place."""
    chunk: list[InputLine] = []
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


def answer_chunk(lines: Sequence[InputLine], asked: BatchRequest) -> Returned:
    """A worker's job: one line in full, or as many of several as can be answered in CHUNK_SECONDS."""
    began = monotonic()
    records = [line_record(lines[0], asked)] if len(lines) == 1 else list(_quick_records(lines, asked))
    return Returned(answered(records, asked.keys), monotonic() - began)


def _quick_records(lines: Sequence[InputLine], asked: BatchRequest) -> Iterator[Record]:
    """Stops at the first record that the lack of time may have changed, so that chunks leave no trace in the output."""
    deadline, timeout = Deadline(CHUNK_SECONDS), asked.timeout
    for line in lines:
        left = deadline.remaining() or 0
        hurried = timeout is None or left < timeout
        record = line_record(line, asked._replace(timeout=left) if hurried else asked)
        if not deadline.remaining() or (hurried and record["status"] == "incomplete"):
            return
        yield record


class Workers(Protocol):
    @property
    def size(self) -> int:
        """How many chunks can be answered at once. At least 1."""

    def submit(self, lines: Sequence[InputLine], asked: BatchRequest) -> Future[Returned]: ...

    def result(self, future: Future[Returned]) -> Returned:
        """Of a future that is done. Raises WorkerDied, after which other chunks can still be submitted."""

    def check(self) -> None:
        """Called several times a second. Raises UsageError if there is no use in waiting."""

    def close(self) -> None:
        """Stop without waiting for what is under way."""


class LocalWorkers:
    def __init__(self, size: int) -> None:
        self.size = size
        self._pool = ProcessPool(size)

    def submit(self, lines: Sequence[InputLine], asked: BatchRequest) -> Future[Returned]:
        return self._pool.submit(partial(answer_chunk, lines, asked))

    def result(self, future: Future[Returned]) -> Returned:
        try:
            return future.result()
        except (WorkerDied, NoWorker):
            raise
        except Exception as fault:  # like a crash, it must cost only the line that causes it
            traceback.print_exception(fault)
            raise WorkerDied from fault

    def check(self) -> None:
        """The pool replaces its own workers, and fails the futures if it cannot."""

    def close(self) -> None:
        self._pool.close()


class _Attempt(NamedTuple):
    """A `suspect` chunk was with a worker when that died. A single line that has killed one is on its `last_try`."""

    chunk: Chunk
    suspect: bool = False
    last_try: bool = False


def answers(
    lines: Iterable[tuple[int, InputLine]], asked: BatchRequest, workers: Workers
) -> Iterator[tuple[int, Answered]]:
    """The answers to runs of lines, in any order. A line comes with its place, and a run with that of its first."""
    backlog = Backlog(lines)
    under_way: dict[Future[Returned], _Attempt] = {}
    while True:
        workers.check()
        while job := backlog.take(list(under_way.values()), UNDER_WAY * workers.size):
            under_way[workers.submit(job.chunk.lines, asked)] = job
        if not under_way:
            return
        done = wait(under_way, CHECK_SECONDS, FIRST_COMPLETED).done
        # Earliest first, since an answer that comes out of turn is written twice.
        for future in sorted(done, key=lambda future: under_way[future].chunk.start):
            job = under_way.pop(future)
            if (answered := _outcome(job, future, asked, workers, backlog)) and answered.length:
                yield job.chunk.start, answered


def _outcome(
    job: _Attempt, future: Future[Returned], asked: BatchRequest, workers: Workers, backlog: "Backlog"
) -> Answered | None:
    """What the job has answered. Its other lines go back to the backlog."""
    try:
        returned = workers.result(future)
    except WorkerDied:
        if job.last_try:
            return given_up(job.chunk.lines[0], asked.keys, "the worker died on this line, perhaps for want of memory")
        backlog.after_death(job)
        return None
    backlog.after_return(job, returned)
    return returned.answered


class Backlog:
    """The lines that no worker has, earliest first, in chunks that suit the pace of the last ones."""

    def __init__(self, lines: Iterable[tuple[int, InputLine]]) -> None:
        self._unread = chunks(lines)
        self._waiting: list[Chunk] = []
        self._suspects: list[_Attempt] = []
        self._size = 1  # so that a short input too keeps all workers busy

    def take(self, under_way: list[_Attempt], most: int) -> _Attempt | None:
        """The next job, if there is one and there is room for it."""
        # One at a time, or a line that kills its worker would go on taking its neighbours with it.
        if self._suspects and not any(job.suspect for job in under_way):
            return self._suspects.pop(0)
        if len(under_way) >= most:
            return None
        if self._waiting:
            chunk = self._waiting.pop(0)
        elif len(self._suspects) < most and (unread := next(self._unread, None)):
            chunk = unread
        else:
            return None
        first, *rest = chunk.cut(self._size)
        self._waiting[:0] = rest
        return _Attempt(first)

    def after_return(self, job: _Attempt, returned: Returned) -> None:
        """The line at which a worker stopped may be slow, so it goes by itself, and others take those behind it."""
        done = returned.answered.length
        for part in Chunk(job.chunk.start + done, job.chunk.lines[done:]).cut(1):
            insort(self._waiting, part)
        fitting = int(done * CHUNK_SECONDS / 2 / max(returned.seconds, 1e-6))  # half, so that few chunks run over
        self._size = max(1, min(fitting, 2 * self._size, CHUNK_LINES))

    def after_death(self, job: _Attempt) -> None:
        """Halve a chunk for as long as it kills its worker. A line by itself gets one more try."""
        length = len(job.chunk.lines)
        self._suspects[:0] = [_Attempt(part, suspect=True, last_try=length == 1) for part in job.chunk.cut(length // 2)]

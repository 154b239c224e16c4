"""Chunks out to the workers and answers back as they come, with only so many in between."""

from bisect import insort
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from ..process.protocol import WorkerDied
from .chunks import CHUNK_LINES, CHUNK_SECONDS, Chunk, Returned, chunks
from .executors import Workers
from .lines import Answered, Asked, Line, given_up

UNDER_WAY = 3  # chunks for each worker, so that none waits for its next one
CHECK_SECONDS = 0.25


class Job(NamedTuple):
    """A chunk that is a `suspect` was with a worker when that died, and one that is `struck` was there by itself."""

    chunk: Chunk
    suspect: bool = False
    struck: bool = False


def answers(lines: Iterable[tuple[int, Line]], asked: Asked, workers: Workers) -> Iterator[tuple[int, Answered]]:
    """The answers to runs of lines, in any order. A line comes with its place, and a run with that of its first."""
    backlog = Backlog(lines)
    under_way: dict[Future[Returned], Job] = {}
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


def _outcome(job: Job, future: Future[Returned], asked: Asked, workers: Workers, backlog: "Backlog") -> Answered | None:
    """What the job has answered. Its other lines go back to the backlog."""
    try:
        returned = workers.result(future)
    except WorkerDied:
        if job.struck:
            return given_up(job.chunk.lines[0], asked.keys, "the worker died on this line, perhaps for want of memory")
        backlog.after_death(job)
        return None
    backlog.after_return(job, returned)
    return returned.answered


class Backlog:
    """The lines that no worker has, earliest first, in chunks that suit the pace of the last ones."""

    def __init__(self, lines: Iterable[tuple[int, Line]]) -> None:
        self._unread = chunks(lines)
        self._waiting: list[Chunk] = []
        self._suspects: list[Job] = []
        self._size = 1  # so that a short input too keeps all workers busy

    def take(self, under_way: list[Job], most: int) -> Job | None:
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
        return Job(first)

    def after_return(self, job: Job, returned: Returned) -> None:
        """The line at which a worker stopped may be slow, so it goes by itself, and others take those behind it."""
        done = returned.answered.length
        for part in Chunk(job.chunk.start + done, job.chunk.lines[done:]).cut(1):
            insort(self._waiting, part)
        fitting = int(done * CHUNK_SECONDS / 2 / max(returned.seconds, 1e-6))  # half, so that few chunks run over
        self._size = max(1, min(fitting, 2 * self._size, CHUNK_LINES))

    def after_death(self, job: Job) -> None:
        """Halve a chunk for as long as it kills its worker. A line by itself gets one more try."""
        length = len(job.chunk.lines)
        self._suspects[:0] = [Job(part, suspect=True, struck=length == 1) for part in job.chunk.cut(length // 2)]

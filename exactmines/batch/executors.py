"""Where chunks of lines are answered: what any workers offer, and those on this machine's cores."""

import traceback
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import Protocol

from ..process.executor import ProcessPool
from ..process.protocol import NoWorker, WorkerDied
from .chunks import Returned, answer_chunk
from .lines import Asked, Line


class Workers(Protocol):
    @property
    def size(self) -> int:
        """How many chunks can be answered at once. At least 1."""

    def submit(self, lines: Sequence[Line], asked: Asked) -> Future[Returned]: ...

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

    def submit(self, lines: Sequence[Line], asked: Asked) -> Future[Returned]:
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

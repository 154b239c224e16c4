"""The pool for code that has no event loop of its own."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from functools import partial
from itertools import islice
from threading import Thread
from typing import Self, TypeVar

from ..core.limits import Deadline
from .failures import TookTooLong, process_ended
from .pool import AsyncPool
from .protocol import Options, Overran, WorkerDied

Item = TypeVar("Item")
T = TypeVar("T")

AHEAD = 8
"""Jobs under way for each worker. This bounds the memory, and how far the others get past one slow job."""


class ProcessPool:
    """Up to `size` worker processes. Leaving the `with` block kills them, as does the end of this process.

        with ProcessPool(4) as pool:
            for result in pool.map(play_one_game, seeds): ...

    Jobs and results must be picklable, and functions must come from a module other than `__main__`. A job may start
    programs, which end with the worker unless they leave its process group. Ctrl-C reaches only this process.
    """

    def __init__(self, size: int, options: Options | None = None) -> None:
        self.size = size
        self._options = options or Options()
        self._pool = AsyncPool(size, self._options)
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = Thread(target=self._run_loop, daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """Call `job` in a worker. The future raises as `AsyncPool.run` does, and cancelling it stops the job."""
        return asyncio.run_coroutine_threadsafe(self._pool.run(job), self._loop)

    def map(self, function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T | WorkerDied]:
        """`function(item)` for each item, in order. An error that it raises is raised here, in its turn.

        Where a worker died, the WorkerDied is yielded in place of that one result, and a new worker carries on.
        """
        for _item, future in in_order(lambda item: self.submit(partial(function, item)), items, AHEAD * self.size):
            try:
                yield future.result()
            except WorkerDied as death:
                yield death

    def user_result(self, future: Future[T]) -> T:
        """`result_of` a job that runs somebody's code, which is blamed with CodeFailed if the worker is lost."""
        try:
            return result_of(future)
        except Overran:
            assert self._options.kill_after is not None
            raise TookTooLong(self._options.kill_after) from None
        except WorkerDied:
            raise process_ended(None) from None

    def close(self) -> None:
        """Stop without waiting for what is under way."""
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:  # its end cancels the jobs that still wait
            runner.run(self._closing.wait())
            runner.run(self._pool.close())


def result_of(future: Future[T]) -> T:
    """Wait for a job's result. Raises TooHard on Ctrl-C inside `graceful_interrupt`, which does not reach workers."""
    Deadline().check()
    while not wait([future], 0.1).done:
        Deadline().check()
    return future.result()


def in_order(
    submit: Callable[[Item], Future[T]], items: Iterable[Item], window: int
) -> Iterator[tuple[Item, Future[T]]]:
    """Each item with its future, with no more than `window` submitted ahead of the caller."""
    remaining = iter(items)
    pending: deque[tuple[Item, Future[T]]] = deque()
    while True:
        pending.extend((item, submit(item)) for item in islice(remaining, window - len(pending)))
        if not pending:
            return
        yield pending.popleft()

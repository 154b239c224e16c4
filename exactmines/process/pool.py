"""Workers that are kept alive, and handed jobs in order of arrival."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar, cast

from .protocol import Message, NoWorker, Options, pack
from .worker import NotTaken, Worker

T = TypeVar("T")

RESTART_PAUSE = 1.0  # seconds after a worker fails to start
START_ATTEMPTS = 3  # failures in a row, with no worker left, before the jobs that wait are refused


class AsyncPool:
    """Up to `size` workers, started when they are first needed, and replaced when they die.

    They get the variables of `environment` on top of ours. `report` is told in words of each worker that is lost.
    """

    def __init__(
        self,
        size: int,
        options: Options,
        *,
        environment: Mapping[str, str] | None = None,
        report: Callable[[str], object] = lambda _message: None,
    ) -> None:
        self._size, self._options, self._environment, self._report = size, options, environment or {}, report
        self._supervisors: list[asyncio.Task[None]] = []  # each keeps one worker alive
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []  # a stack: the worker that ran last has the warmest caches
        self._waiting: dict[asyncio.Future[Worker], None] = {}  # a set, in order of arrival
        self._has_lost_one = self._closing = False

    @property
    def idle(self) -> int:
        """How many workers could take a job now."""
        return len(self._idle)

    @property
    def waiting(self) -> int:
        """How many jobs wait for a worker."""
        return len(self._waiting)

    async def warm_up(self) -> None:
        """Start all workers now, and wait until they are ready or one is lost."""
        for _ in range(self._size):
            self._grow()
        while len(self._idle) < self._size and not self._has_lost_one:
            await asyncio.sleep(0.01)

    async def run(self, job: Callable[[], T], *, max_wait: float | None = None) -> T:
        """Call `job`, which must be picklable, in a worker. Cancelling this takes it out of the queue, or stops it.

        Raises what the job raises, WorkerDied, or NoWorker if none can start or is free within `max_wait` seconds.
        """
        packed = pack(Message.JOB, job)
        while True:
            worker = self._idle.pop() if self._idle else await self._wait_for_worker(max_wait)
            with suppress(NotTaken):
                return cast(T, await worker.run(packed))

    async def close(self) -> None:
        """Kill all workers, busy or not, and wait until they are gone."""
        self._closing = True
        while not all(supervisor.done() for supervisor in self._supervisors):
            for worker in self._workers:
                worker.kill()
            await asyncio.wait(self._supervisors, timeout=0.1)

    async def _wait_for_worker(self, seconds: float | None) -> Worker:
        self._grow()
        waiter: asyncio.Future[Worker] = asyncio.get_running_loop().create_future()
        self._waiting[waiter] = None
        try:
            async with asyncio.timeout(seconds):
                return await waiter
        except TimeoutError:
            self._leave_queue(waiter)
            raise NoWorker("no worker was free in time") from None
        except asyncio.CancelledError:
            self._leave_queue(waiter)
            raise

    def _leave_queue(self, waiter: asyncio.Future[Worker]) -> None:
        self._waiting.pop(waiter, None)
        if not waiter.cancelled() and waiter.exception() is None:  # it was given a worker in the same instant
            self._offer(waiter.result())

    def _next_waiter(self) -> asyncio.Future[Worker] | None:
        while self._waiting:
            waiter = next(iter(self._waiting))
            del self._waiting[waiter]
            if not waiter.cancelled():
                return waiter
        return None

    def _offer(self, worker: Worker) -> None:
        if waiter := self._next_waiter():
            waiter.set_result(worker)
        else:
            self._idle.append(worker)

    def _grow(self) -> None:
        if len(self._supervisors) < self._size:
            self._supervisors.append(asyncio.create_task(self._supervise()))

    async def _supervise(self) -> None:
        failures = 0
        while not self._closing:
            failures = 0 if await self._run_one_worker() else failures + 1
            self._has_lost_one = True
            if self._closing:
                return
            self._report("a worker has ended, and is being replaced")
            if failures >= START_ATTEMPTS and not any(worker.started for worker in self._workers):
                while waiter := self._next_waiter():
                    waiter.set_exception(NoWorker("cannot start a worker process"))
            await asyncio.sleep(RESTART_PAUSE if failures else 0)

    async def _run_one_worker(self) -> bool:
        """Start a worker and wait for its end. Returns whether it ever became ready."""
        worker = Worker(self._options, self._offer)
        self._workers.add(worker)
        try:
            await worker.start(self._environment)
            await worker.ended.wait()
        except OSError as error:
            self._report(f"cannot start a worker: {error}")
        self._workers.remove(worker)
        if worker in self._idle:
            self._idle.remove(worker)
        return worker.started

"""Warm workers, shared so that hard boards cannot starve easy ones.

Nobody knows that a board is hard until it has been tried. So only `settings.workers` jobs at a time hold a *turn*,
which allows a long search. Any other gets a short try on a spare worker, which is all that most boards need. If
it is not, the job waits for a turn, and failing that its reply is what the short try proved.

No executor of the standard library can kill one task, and none tells a job that killed its worker from a job
that was handed to a dead one.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from .process import Worker
from .settings import Settings
from .wire import Job, Reply, refusal

SHORT_TRY = 0.25  # seconds
RESTART_PAUSE = 1.0

Place = asyncio.Future[Worker | None]

_BUSY = refusal(503, "the server is busy: try again in a moment")
_log = logging.getLogger(__name__)


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []  # a stack: the worker that ran last has the warmest caches
        self._waiting: dict[Place, asyncio.TimerHandle] = {}  # in order of arrival, each with the end of its patience
        self._turns = asyncio.Semaphore(settings.workers)
        self._waiting_for_turns = 0
        self._closing = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """All workers are warm when the block begins, and gone when it ends."""
        size = self._settings.workers + self._settings.spares
        tried = [asyncio.Event() for _ in range(size)]
        keepers = [asyncio.create_task(self._keep_one(event)) for event in tried]
        try:
            while len(self._idle) < size and not any(event.is_set() for event in tried):
                await asyncio.sleep(0.01)
            yield
        finally:
            self._closing = True
            while not all(keeper.done() for keeper in keepers):
                for worker in self._workers:
                    worker.kill()
                await asyncio.wait(keepers, timeout=0.1)

    async def reply(self, route: str, body: bytes, query: bytes) -> Reply:
        """Cancelling this gives up its place in the queue, or ends its search."""
        settings, tried = self._settings, None
        if self._turns.locked():
            tried = await self._run(Job(route, body, query, min(SHORT_TRY, settings.timeout)))
            if not (tried.cut_short and await self._wait_for_turn()):
                return tried
        else:
            await self._turns.acquire()
        try:
            reply = await self._run(Job(route, body, query, settings.timeout))
        finally:
            self._turns.release()
        return tried if tried is not None and reply.status == 503 else reply

    async def _wait_for_turn(self) -> bool:
        if self._turns.locked() and self._waiting_for_turns >= self._settings.queue:
            return False
        self._waiting_for_turns += 1
        try:
            async with asyncio.timeout(self._settings.timeout):
                return await self._turns.acquire()
        except TimeoutError:
            return False
        finally:
            self._waiting_for_turns -= 1

    async def _run(self, job: Job) -> Reply:
        while worker := self._idle.pop() if self._idle else await self._wait_for_worker():
            if worker.ended.is_set():
                continue
            pending = worker.ask(job)
            try:
                if reply := await pending:
                    return reply
            except asyncio.CancelledError:
                worker.abandon(pending)
                raise
        return _BUSY

    async def _wait_for_worker(self) -> Worker | None:
        if len(self._waiting) >= self._settings.queue:
            return None
        loop = asyncio.get_running_loop()
        place: Place = loop.create_future()
        self._waiting[place] = loop.call_later(self._settings.kill_after, self._dismiss, place, None)
        try:
            return await place
        except asyncio.CancelledError:
            if place in self._waiting:
                self._dismiss(place, None)
            elif not place.cancelled() and (worker := place.result()):  # it was served in the same instant
                self._offer(worker)
            raise

    def _dismiss(self, place: Place, worker: Worker | None) -> bool:
        """Take `place` out of the queue, and say whether anyone was still there."""
        self._waiting.pop(place).cancel()
        if not place.cancelled():
            place.set_result(worker)
        return not place.cancelled()

    def _offer(self, worker: Worker) -> None:
        while self._waiting:
            if self._dismiss(next(iter(self._waiting)), worker):
                return
        self._idle.append(worker)

    async def _keep_one(self, lost_one: asyncio.Event) -> None:
        while not self._closing:
            worker = Worker(self._settings, self._offer)
            self._workers.add(worker)
            try:
                await worker.start()
                await worker.ended.wait()
            except OSError as error:
                _log.error("cannot start a worker: %s", error)
            self._workers.remove(worker)
            if worker in self._idle:
                self._idle.remove(worker)
            lost_one.set()
            if not self._closing:
                _log.warning("a worker has ended, and is being replaced")
                await asyncio.sleep(0 if worker.started else RESTART_PAUSE)

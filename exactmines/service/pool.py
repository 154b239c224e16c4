"""The service's worker processes, shared out so that hard boards cannot keep easy ones waiting.

Nobody knows that a board is hard until it has been tried. So only `settings.workers` jobs at a time hold a *turn*,
which allows a long search. Any other gets a short try on a spare worker, which is all that most boards need. If
that is not enough, the job waits for a turn. If it gets none, its reply is what the short try proved.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from ..process.pool import AsyncPool
from ..process.protocol import NoWorker, Options, Overran, WorkerDied
from . import worker
from .settings import Settings
from .wire import Job, Reply, refusal

SHORT_TRY = 0.25  # seconds

# NumPy would start one thread for each core, each with buffers that count against the memory cap.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}

_BUSY = refusal(503, "the server is busy: try again in a moment")
_DIED = refusal(503, "the worker died during this request, perhaps for want of memory")
_log = logging.getLogger(__name__)


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings = settings._replace(token=None)  # the workers have no use for the secret
        options = Options(partial(worker.prepare, settings), settings.memory, settings.kill_after, interruptible=True)
        size = settings.workers + settings.spares
        self._workers = AsyncPool(size, options, environment=_ONE_THREAD, report=_log.warning)
        self._turns = asyncio.Semaphore(settings.workers)
        self._waiting_for_turns = 0

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """All workers are ready when the block begins, and gone when it ends."""
        try:
            await self._workers.warm_up()
            yield
        finally:
            await self._workers.close()

    async def reply(self, route: str, body: bytes, query: bytes) -> Reply:
        """Have a worker answer a request. Cancelling this takes the request out of the queue, or ends its search."""
        settings, short_reply = self._settings, None
        if self._turns.locked():
            short_reply = await self._run(Job(route, body, query, min(SHORT_TRY, settings.timeout)))
            if not (short_reply.cut_short and await self._wait_for_turn()):
                return short_reply
        else:
            await self._turns.acquire()
        try:
            reply = await self._run(Job(route, body, query, settings.timeout))
        finally:
            self._turns.release()
        return short_reply if short_reply is not None and reply.status == 503 else reply

    async def _wait_for_turn(self) -> bool:
        """Take a turn. Returns False if too many jobs wait already, or if none is free within the time limit."""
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
        settings, workers = self._settings, self._workers
        if not workers.idle and workers.waiting >= settings.queue:
            return _BUSY
        try:
            return Reply(*await workers.run(partial(worker.answer, *job), max_wait=settings.kill_after))
        except NoWorker:
            return _BUSY
        except Overran:
            return refusal(503, f"the search ran past the time limit of {settings.timeout:g} s and was ended")
        except WorkerDied:
            return _DIED
        except MemoryError:  # while the worker packed the reply
            return worker.out_of_memory(settings)

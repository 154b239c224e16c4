"""Workers on a Dask cluster, where any machine may lack exactmines, come late, or fall silent."""

import pickle
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from threading import Thread

from distributed import Client, KilledWorker
from distributed.versions import VersionMismatchWarning

from .. import __version__
from ..core.errors import UsageError
from ..process.protocol import WorkerDied
from .chunks import Returned, answer_chunk
from .lines import Asked, Line
from .watching import Watch, lost, unfit, unusable

CONNECT_SECONDS, CLOSE_SECONDS = 10, 2


class ClusterWorkers:
    """Dask itself hands a dead worker's chunk to another, and gives up only on one that has killed several.

    `notify` is told in words what the run is waiting for.
    """

    def __init__(self, address: str, notify: Callable[[str], object]) -> None:
        self._client = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        try:
            self._watch = Watch(self._client, address, notify, CONNECT_SECONDS)
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int:
        return max(1, self._watch.threads)

    def submit(self, lines: Sequence[Line], asked: Asked) -> Future[Returned]:
        job = _guarded(pickle.dumps(partial(answer_chunk, lines, asked)), __version__)
        try:
            future: Future[Returned] = self._executor.submit(job)
        except Exception:  # Dask has no one error for a client that has lost its scheduler
            if self._client.status == "running":
                raise
            raise lost() from None
        return future

    def result(self, future: Future[Returned]) -> Returned:
        try:
            outcome: Returned | dict[str, str] = future.result()
        except KilledWorker:
            raise WorkerDied from None
        except CancelledError:
            raise lost() from None
        except Exception as error:
            raise UsageError(f"the Dask cluster failed with {error!r}: run the same command again to resume") from None
        if isinstance(outcome, dict):
            raise unfit(f"the Dask worker {outcome['worker']}", outcome["fault"], f"exactmines {__version__}")
        return outcome

    def check(self) -> None:
        self._watch.check()

    def close(self) -> None:
        with suppress(OSError):  # which a time-out is
            self._client.close(CLOSE_SECONDS)
        self._client.status = "closed"  # or Dask would wait for a silent scheduler again, as Python exits


def _connect(address: str) -> Client:
    warnings.simplefilter("ignore", VersionMismatchWarning)  # a table of all packages; the watch names what matters
    client: Future[Client] = Future()

    def new_client() -> Client:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)

    def connect() -> None:
        try:
            # Dask asserts that the scheduler's greeting comes alone, which fails if it has news to send just then.
            with suppress(AssertionError):
                return client.set_result(new_client())
            client.set_result(new_client())
        except Exception as error:
            client.set_exception(error)

    Thread(target=connect, daemon=True).start()  # Dask's own time limit ends once the connection is accepted
    try:
        return client.result(CONNECT_SECONDS + 1)
    except (OSError, ValueError) as error:
        raise UsageError(f"no Dask scheduler answers at {address}: {str(error) or 'it timed out'}") from None
    except Exception as error:
        raise unusable(address, error) from None


def _guarded(job: bytes, release: str) -> Callable[[], object]:
    """The job, behind a check of the worker that happens to get it, which may have joined a moment ago.

    A nested function is sent whole and not by name, so a worker without exactmines can run it. It must use no global.
    """

    def answer_lines() -> object:
        import pickle

        from distributed import get_worker

        try:
            found = __import__("exactmines").__version__
            if found != release:
                return {"worker": get_worker().address, "fault": f"has exactmines {found}"}
            work = pickle.loads(job)
        except Exception as error:
            return {"worker": get_worker().address, "fault": f"cannot load exactmines ({error})"}
        return work()

    return answer_lines

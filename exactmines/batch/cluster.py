"""Workers on a Dask cluster, where any machine may lack exactmines, come late, or fall silent.

By itself, Dask would let a run wait for ever without a word, so a `Watch` keeps asking how the cluster is.
"""

import pickle
import sys
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from threading import Event, Thread
from time import monotonic, sleep
from typing import Any

from distributed import Client, KilledWorker
from distributed.versions import VersionMismatchWarning

from .. import __version__
from ..core.errors import UsageError
from ..process.protocol import WorkerDied
from .lines import BatchRequest, InputLine
from .running import Returned, answer_chunk

CONNECT_SECONDS, CLOSE_SECONDS = 10, 2
SURVEY_SECONDS = 0.5
QUIET_SECONDS = 10  # of a scheduler or a worker, before a notice
LOST_SECONDS = 120  # of the scheduler, before the run ends
_HERE = {"Dask": version("distributed"), "Python": "{}.{}".format(*sys.version_info)}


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

    def submit(self, lines: Sequence[InputLine], asked: BatchRequest) -> Future[Returned]:
        job = _guarded(pickle.dumps(partial(answer_chunk, lines, asked)), __version__)
        try:
            future: Future[Returned] = self._executor.submit(job)
        except Exception:  # Dask has no one error for a client that has lost its scheduler
            if self._client.status == "running":
                raise
            raise _lost() from None
        return future

    def result(self, future: Future[Returned]) -> Returned:
        try:
            outcome: Returned | dict[str, str] = future.result()
        except KilledWorker:
            raise WorkerDied from None
        except CancelledError:
            raise _lost() from None
        except Exception as error:
            raise UsageError(f"the Dask cluster failed with {error!r}: run the same command again to resume") from None
        if isinstance(outcome, dict):
            raise _unfit(f"the Dask worker {outcome['worker']}", outcome["fault"], f"exactmines {__version__}")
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
        raise _unusable(address, error) from None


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


class Watch:
    """Surveys the cluster from a thread, since a question to a stalled scheduler never returns.

    Raises UsageError if the first survey takes more than `patience` seconds, or finds a machine that is unfit.
    """

    def __init__(self, client: Client, address: str, notify: Callable[[str], object], patience: float) -> None:
        self._client, self._address, self._notify = client, address, notify
        self._survey: dict[str, Any] = {}
        self._failure: Exception | None = None
        self._heard, self._answered = monotonic(), Event()
        self._notice: str | None = None
        Thread(target=self._keep_surveying, daemon=True).start()
        if not self._answered.wait(patience):
            raise UsageError(f"no Dask scheduler answers at {address}: it timed out")
        if self._failure is not None:
            raise _lost() if isinstance(self._failure, OSError) else _unusable(address, self._failure)
        self._check_releases()

    @property
    def threads(self) -> int:
        return sum(worker["threads"] for worker in self._survey["workers"].values())

    def check(self) -> None:
        """Raise UsageError if the run cannot go on, and give notice when what it waits for changes."""
        if self._client.status != "running" or self._failure or monotonic() - self._heard > LOST_SECONDS:
            raise _lost()
        self._check_releases()
        if (notice := self._hindrance()) != self._notice:
            self._notice = notice
            self._notify(notice or "no longer waiting for the Dask cluster")

    def _hindrance(self) -> str | None:
        workers = self._survey["workers"]
        if monotonic() - self._heard > QUIET_SECONDS:
            return f"the Dask scheduler at {self._address} does not answer: waiting up to {LOST_SECONDS} s for it"
        if not workers:
            return f"the Dask scheduler at {self._address} has no workers: waiting for one"
        if all(worker["paused"] for worker in workers.values()):
            return "every Dask worker has paused, as they do when short of memory: waiting for one"
        if quiet := [address for address, worker in workers.items() if worker["quiet"] > QUIET_SECONDS]:
            return f"the Dask worker {min(quiet)} does not answer: waiting for it, or for Dask to drop it"
        return None

    def _check_releases(self) -> None:
        """Whether a worker has exactmines is for each job to find out."""
        survey, scheduler = self._survey, f"the Dask scheduler at {self._address}"
        workers = {f"the Dask worker {address}": worker for address, worker in survey["workers"].items()}
        for name, machine in {scheduler: survey, **workers}.items():
            for package, ours in _HERE.items():
                if machine[package] != ours:
                    raise _unfit(name, f"has {package} {machine[package]}", f"{package} {ours}")
        if (found := survey["exactmines"]) != __version__:
            fault = f"has exactmines {found}" if found else "cannot import exactmines"
            raise _unfit(scheduler, fault, f"exactmines {__version__}")

    def _keep_surveying(self) -> None:
        try:
            while self._client.status == "running":
                self._survey = self._client.run_on_scheduler(_surveyor())
                self._heard = monotonic()
                self._answered.set()
                sleep(SURVEY_SECONDS)
        except Exception as error:
            self._failure = error
            self._answered.set()


def _surveyor() -> Callable[[Any], dict[str, Any]]:
    """A nested function is sent whole and not by name, so it runs without exactmines. It must use no global."""

    def survey(dask_scheduler: Any) -> dict[str, Any]:
        from distributed.metrics import time
        from distributed.versions import get_versions

        def releases(versions: Any) -> dict[str, str]:
            packages = versions["packages"]
            return {"Dask": packages["distributed"], "Python": ".".join(packages["python"].split(".")[:2])}

        try:
            release = __import__("exactmines").__version__
        except Exception:
            release = None
        workers = {
            address: releases(worker.versions)
            | {"threads": worker.nthreads, "paused": worker.status.name == "paused", "quiet": time() - worker.last_seen}
            for address, worker in dask_scheduler.workers.items()
        }
        return releases(get_versions()) | {"exactmines": release, "workers": workers}

    return survey


def _unfit(machine: str, fault: str, need: str) -> UsageError:
    return UsageError(f"{machine} {fault}: install {need} there, as it is here, and run the same command again")


def _unusable(address: str, error: Exception) -> UsageError:
    here = "Dask {Dask} on Python {Python}".format(**_HERE)
    return UsageError(f"cannot work with the Dask scheduler at {address}, which needs {here}, as here: {error!r}")


def _lost() -> UsageError:
    return UsageError("the Dask scheduler was lost: run the same command again to resume")

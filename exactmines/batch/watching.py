"""Keeping an eye on a Dask cluster, which by itself would let a run wait for ever without a word."""

import sys
from collections.abc import Callable
from importlib.metadata import version
from threading import Event, Thread
from time import monotonic, sleep
from typing import Any

from distributed import Client

from .. import __version__
from ..core.errors import UsageError

SURVEY_SECONDS = 0.5
QUIET_SECONDS = 10  # of a scheduler or a worker, before a notice
LOST_SECONDS = 120  # of the scheduler, before the run ends
_HERE = {"Dask": version("distributed"), "Python": "{}.{}".format(*sys.version_info)}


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
            raise lost() if isinstance(self._failure, OSError) else unusable(address, self._failure)
        self._check_releases()

    @property
    def threads(self) -> int:
        return sum(worker["threads"] for worker in self._survey["workers"].values())

    def check(self) -> None:
        """Raise UsageError if the run cannot go on, and give notice when what it waits for changes."""
        if self._client.status != "running" or self._failure or monotonic() - self._heard > LOST_SECONDS:
            raise lost()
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
                    raise unfit(name, f"has {package} {machine[package]}", f"{package} {ours}")
        if (found := survey["exactmines"]) != __version__:
            fault = f"has exactmines {found}" if found else "cannot import exactmines"
            raise unfit(scheduler, fault, f"exactmines {__version__}")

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


def unfit(machine: str, fault: str, need: str) -> UsageError:
    return UsageError(f"{machine} {fault}: install {need} there, as it is here, and run the same command again")


def unusable(address: str, error: Exception) -> UsageError:
    here = "Dask {Dask} on Python {Python}".format(**_HERE)
    return UsageError(f"cannot work with the Dask scheduler at {address}, which needs {here}, as here: {error!r}")


def lost() -> UsageError:
    return UsageError("the Dask scheduler was lost: run the same command again to resume")

"""A user's strategy in a worker process, where it can print, hang or exit without harm to the cross-check.

The worker gets the board, and only plain data comes back, which is checked here. The truth and the verdict never
leave this process. This is no sandbox: the code still has all the user's rights.
"""

import io
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

from ..core.board import Board
from ..core.errors import UsageError
from ..process.executor import ProcessPool, result_of
from ..process.protocol import Options, Overran, WorkerDied
from ..strategies.catalogue import BUILT_IN
from .crosscheck import Claims
from .user_code import LocalStrategy, RunFailed, Strategy, Traits, load_strategy

MOST_PRINTED = 1_000_000  # characters that are shown from one run
_LARGEST = 10**100  # of a row or column; Python refuses to print a number of thousands of digits


@contextmanager
def in_worker(name: str, timeout: float | None) -> Iterator[Strategy]:
    """The strategy "module:name". Its import and each run get `timeout` seconds, and the block's end kills the worker.

    Raises UsageError if there is no such strategy, or its import raises an error.
    """
    with ProcessPool(1, Options(_prepare, kill_after=timeout, plain_results=True)) as pool:
        strategy = _WorkerStrategy(pool, name, timeout)
        # Another name for a built-in is still our own code, whose time-outs are not failures.
        yield LocalStrategy(BUILT_IN[strategy.built_in].function, name) if strategy.built_in else strategy


class _WorkerStrategy:
    def __init__(self, pool: ProcessPool, name: str, timeout: float | None) -> None:
        self._pool, self._timeout = pool, timeout
        self.name, self.traits = name, Traits()
        self.built_in: str | None = None
        self._imported = False
        self._import_failure: str | None = None
        try:
            self._learn_traits()
        except RunFailed as failed:  # every run would begin with the same import, and wait as long for it
            self._import_failure = str(failed)

    def run(self, board: Board, keywords: Mapping[str, Any]) -> Claims:
        if self._import_failure is not None:
            raise RunFailed(self._import_failure)
        if not self._imported:  # a new worker's import is a job of its own, so that it takes no time from the run
            self._import()
        match self._call(partial(_run, self.name, board, keywords)):
            case "claims", frozenset(safe), frozenset(mines) if all(map(_is_cell, safe | mines)):
                return Claims(safe=safe, mines=mines)
            case "failed", str(message), (str() | None) as where:
                raise RunFailed(message, where)
        raise RunFailed("returned no usable claims")

    def _learn_traits(self) -> None:
        match self._import():
            case "refused", str(message):
                raise UsageError(message)
            case "built-in", str(known) if known in BUILT_IN:
                self.built_in = known
            case "traits", str(level), tuple(keywords), tuple(required), int(samples), int(window), str(untold):
                self.traits = Traits(level, keywords, required, samples, window, untold)
            case _:
                raise RunFailed("could not be imported")

    def _import(self) -> object:
        try:
            reply = self._call(partial(_describe, self.name))
        except RunFailed as failed:
            raise RunFailed(f"{failed} while it was imported") from None
        self._imported = True
        return reply

    def _call(self, job: Callable[[], object]) -> object:
        try:
            return result_of(self._pool.submit(job))
        except WorkerDied as death:
            self._imported = False
            if isinstance(death, Overran):
                raise RunFailed(f"ran past the time limit of {self._timeout:g} s") from None
            raise RunFailed("ended the process that it ran in") from None


def _is_cell(item: object) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and all(type(n) is int and abs(n) < _LARGEST for n in item)


# The rest runs in the worker.


class _Printed(io.TextIOWrapper):
    """Drops what is printed past a limit, since a loop could fill the disk before its time is up."""

    written = 0

    def write(self, text: str) -> int:
        room, self.written = MOST_PRINTED - self.written, self.written + len(text)
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n[the rest of the output is not shown]\n")
        return len(text)


def _prepare() -> None:
    """Print to standard error line by line, so that a kill loses nothing."""
    errors = os.fdopen(os.dup(2), "wb")
    sys.stdout = sys.stderr = _Printed(errors, errors="backslashreplace", line_buffering=True)


@cache
def _loaded(name: str) -> LocalStrategy:
    return LocalStrategy(load_strategy(name), name)


def _describe(name: str) -> tuple[object, ...]:
    try:
        strategy = _loaded(name)
    except UsageError as error:
        return "refused", str(error)
    finally:
        _flush()
    return ("built-in", strategy.built_in) if strategy.built_in else ("traits", *strategy.traits)


def _run(name: str, board: Board, keywords: Mapping[str, Any]) -> tuple[object, ...]:
    try:
        claims = _loaded(name).run(board, keywords)
    except RunFailed as failed:
        return "failed", str(failed), failed.where
    except UsageError as error:  # the import worked in the first worker, but not in this one
        return "failed", f"could not be loaded again: {error}", None
    finally:
        _flush()
    return "claims", claims.safe, claims.mines


def _flush() -> None:
    """Show what this job printed, and give the next one the whole limit again."""
    if isinstance(sys.stdout, _Printed):
        sys.stdout.written = 0
    for stream in filter(None, (sys.stdout, sys.__stdout__)):
        with suppress(Exception):  # the strategy may have closed or replaced it
            stream.flush()

"""A user's strategy in a worker process, where it can print, hang or exit without harm to the cross-check.

The worker gets the board, and only plain data comes back, which is checked here. The truth and the verdict never
leave this process. This is no sandbox: the code still has all the user's rights.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from ..core.board import Board
from ..core.errors import UsageError
from ..process.executor import ProcessPool
from ..process.failures import CodeFailed
from ..process.output import cap_output, flush_output
from ..process.protocol import Options
from ..strategies.catalogue import BUILT_IN
from .crosscheck import Claims
from .user_code import LocalStrategy, Strategy, Traits, load_strategy

_LARGEST = 10**100  # of a row or column; Python refuses to print a number of thousands of digits


@contextmanager
def in_worker(name: str, timeout: float | None) -> Iterator[Strategy]:
    """The strategy "module:name". Its import and each run get `timeout` seconds, and the block's end kills the worker.

    Raises UsageError if there is no such strategy, or its import raises an error.
    """
    with ProcessPool(1, Options(cap_output, kill_after=timeout, plain_results=True)) as pool:
        strategy = _WorkerStrategy(pool, name)
        # Another name for a built-in is still our own code, whose time-outs are not failures.
        yield LocalStrategy(BUILT_IN[strategy.built_in].function, name) if strategy.built_in else strategy


class _WorkerStrategy:
    def __init__(self, pool: ProcessPool, name: str) -> None:
        self._pool = pool
        self.name, self.traits = name, Traits()
        self.built_in: str | None = None
        self._imported = False
        self._import_failure: str | None = None
        try:
            self._learn_traits()
        except CodeFailed as failed:  # every run would begin with the same import, and wait as long for it
            self._import_failure = str(failed)

    def run(self, board: Board, keywords: Mapping[str, Any]) -> Claims:
        if self._import_failure is not None:
            raise CodeFailed(self._import_failure)
        if not self._imported:  # a new worker's import is a job of its own, so that it takes no time from the run
            self._import()
        match self._call(partial(_run, self.name, board, keywords)):
            case "claims", frozenset(safe), frozenset(mines) if all(map(_is_cell, safe | mines)):
                return Claims(safe=safe, mines=mines)
            case "failed", str(message), (str() | None) as where:
                raise CodeFailed(message, where)
        raise CodeFailed("returned no usable claims")

    def _learn_traits(self) -> None:
        match self._import():
            case "refused", str(message):
                raise UsageError(message)
            case "built-in", str(known) if known in BUILT_IN:
                self.built_in = known
            case "traits", str(level), tuple(keywords), tuple(required), int(samples), int(window), str(untold):
                self.traits = Traits(level, keywords, required, samples, window, untold)
            case _:
                raise CodeFailed("could not be imported")

    def _import(self) -> object:
        try:
            reply = self._call(partial(_describe, self.name))
        except CodeFailed as failed:
            raise CodeFailed(f"{failed} while it was imported") from None
        self._imported = True
        return reply

    def _call(self, job: Callable[[], object]) -> object:
        try:
            return self._pool.user_result(self._pool.submit(job))
        except CodeFailed:  # the worker is lost
            self._imported = False
            raise


def _is_cell(item: object) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and all(type(n) is int and abs(n) < _LARGEST for n in item)


# The rest runs in the worker.


@cache
def _loaded(name: str) -> LocalStrategy:
    return LocalStrategy(load_strategy(name), name)


def _describe(name: str) -> tuple[object, ...]:
    try:
        strategy = _loaded(name)
    except UsageError as error:
        return "refused", str(error)
    finally:
        flush_output()
    return ("built-in", strategy.built_in) if strategy.built_in else ("traits", *strategy.traits)


def _run(name: str, board: Board, keywords: Mapping[str, Any]) -> tuple[object, ...]:
    try:
        claims = _loaded(name).run(board, keywords)
    except CodeFailed as failed:
        return "failed", str(failed), failed.where
    except UsageError as error:  # the import worked in the first worker, but not in this one
        return "failed", f"could not be loaded again: {error}", None
    finally:
        flush_output()
    return "claims", claims.safe, claims.mines

"""Checks for users' own test suites. They need no test framework, and import none."""

import os
from collections.abc import Callable, Iterable

from .claims.crosscheck import Claiming, ClaimingSafes
from .claims.report import findings_text
from .claims.strategy_runs import open_strategy, plan_runs, run_plan
from .core.board import Board
from .core.errors import BoardError, UsageError, choices_of
from .core.phrases import counted, one_of
from .formats import Reading, load_bytes, read_boards
from .game.runs.asserting import assert_plays

__all__ = ["assert_plays", "assert_sound"]

_MOST_BOARDS = 3

_Source = Board | str | os.PathLike[str]


def assert_sound(
    strategy: Callable[..., Claiming | ClaimingSafes] | type | str,
    boards: Iterable[_Source] | _Source,
    *,
    runs: int = 1,
    complete_at: str | None = None,
    seed: int = 0,
    samples: int | None = None,
    window: int | None = None,
    timeout: float | None = None,
) -> None:
    """Fail if `strategy` raises or makes a wrong or unproven claim on any of `boards`, which are Boards or paths.

    `strategy` is a function from a board to anything with `.safe` (or `.safes`) and `.mines`, a class in the shape of
    CS50's `MinesweeperAI`, a built-in's name, or "module:name".

    A run that takes more than `timeout` seconds fails. "module:name" runs in a worker process, which is then killed.
    A function or class runs in this process, where nothing ends a call that never returns.

    With `complete_at`, also fail if it misses a cell that this level decides. Each board gets `runs` runs, with
    seeds from `seed` up. The strategy is given those of `samples`, `seed`, `window` and `timeout` that it declares.
    Every board of a file is tried. One that cannot be judged raises its own error, and never passes.

    Returns None if all is sound. Raises AssertionError with a report and counterexamples if not, or if there is no
    board; BoardError for an unreadable file, Contradiction for an impossible board, TooHard if our own search
    passes `timeout` seconds, and UsageError for an argument that makes no sense.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    with open_strategy(strategy, timeout) as opened:
        plan = plan_runs(
            opened,
            runs=runs,
            seed=seed,
            samples=samples,
            level=complete_at,
            window=window,
            timeout=timeout,
            complete=complete_at is not None,
        )
        named = _named(boards)
        if not named:
            raise AssertionError("no boards were given, so nothing was checked")
        failed = []
        for name, board in named:
            findings = run_plan(Reading(board), plan)
            if findings.failed:
                failed.append((name, findings))
            elif findings.stop is not None:
                findings.stop.add_note(f"on {name}")
                raise findings.stop
    if failed:
        reports = [
            findings_text(name, findings, misses=complete_at is not None) for name, findings in failed[:_MOST_BOARDS]
        ]
        rest = f"; here are the first {len(reports)}" if len(failed) > len(reports) else ""
        headline = f"{opened.name} failed on {len(failed)} of {counted(len(named), 'board')}{rest}"
        cause = next((findings.cause for _, findings in failed if findings.cause is not None), None)
        raise AssertionError("\n\n".join([headline, *reports])) from cause


def _named(boards: Iterable[_Source] | _Source) -> list[tuple[str, Board]]:
    sources = [boards] if isinstance(boards, str | os.PathLike) or not isinstance(boards, Iterable) else boards
    return [named for index, source in enumerate(sources) for named in _loaded(source, index)]


def _loaded(source: _Source, index: int) -> list[tuple[str, Board]]:
    if isinstance(source, Board):
        return [(f"boards[{index}]", source)]
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"boards[{index}] must be a Board or a path, not {type(source).__name__}")
    file = os.fspath(source)
    try:
        boards = [reading.board for reading in read_boards(load_bytes(file))]
    except BoardError as error:
        error.add_note(f"in {file}")
        if choices_of(error):
            error.add_note("exactmines.read_all takes that keyword, and assert_sound takes the boards that it returns")
        raise
    return [(one_of(file, "board", number, len(boards)), board) for number, board in enumerate(boards)]

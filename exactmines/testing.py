"""Checks for users' own test suites. They need no test framework, and import none."""

import os
from collections.abc import Callable, Iterable

from .claims.crosscheck import Claiming, ClaimingSafes
from .claims.report import findings_text
from .claims.strategy_runs import open_strategy, plan_runs, run_plan
from .core.board import Board, Cell, whole_number
from .core.errors import BoardError, UsageError, choices_of
from .core.layout import Layout
from .core.phrases import counted, one_of
from .formats import Reading, load_bytes, read_boards, read_layout
from .game.python_player import DEFAULT_MOVE_TIMEOUT
from .game.runs.planning import entrant, games_on, random_games
from .game.runs.report import run_text
from .game.runs.running import GameOptions, play_all
from .game.runs.summaries import Limits, broken_limits, limits_of

__all__ = ["assert_plays", "assert_sound"]

_MOST_BOARDS = 3

_BoardSource = Board | str | os.PathLike[str]
_LayoutSource = Layout | str | os.PathLike[str]


def assert_sound(
    strategy: Callable[..., Claiming | ClaimingSafes] | type | str,
    boards: Iterable[_BoardSource] | _BoardSource,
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
        named = [each for name, source in _listed(boards, "boards") for each in _boards_in(source, name)]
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


def assert_plays(
    player: object = None,
    layouts: Iterable[_LayoutSource] | _LayoutSource | None = None,
    *,
    agent: str | None = None,
    width: int | None = None,
    height: int | None = None,
    mines: int | None = None,
    games: int = 1,
    seed: int = 0,
    start: Cell | None = None,
    opening: bool = False,
    guess: bool = False,
    max_hints: float | None = None,
    max_ms: float | None = None,
    min_wins: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    timeout: float | None = 60,
) -> None:
    """Referee whole games as `exactmines play` does, and fail if they break a limit. This is no sandbox.

    `player` is a function from a Board to a move, a class in CS50's shape, or "module:name". In its place, `agent` is
    the command of a program. It plays `games` games, with seeds from `seed` up, on each of `layouts` (Layouts or
    paths), or else on random ones of `width` by `height` cells with `mines` mines. The other arguments are the
    command's options. With none of the limits `max_hints`, `max_ms` and `min_wins`, every game must be won.
    A player whose guesses show that it knows the layout meets no limit.

    Returns None if the limits are met. Raises AssertionError with the report if not, or if there is no game; BoardError
    for an unreadable file, TooHard if the referee passes `timeout` seconds in a game, and UsageError for an argument
    that makes no sense.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    if (who := entrant(player, agent, move_timeout)) is None:
        raise UsageError("give a player or an agent")
    limits = limits_of(max_hints, max_ms, min_wins, guess=guess)
    if limits == Limits():
        limits = limits_of(None, None, 1, guess=guess)
    seeds = range(whole_number(seed, "seed"), seed + whole_number(games, "number of games"))
    if layouts is None:
        planned = random_games(_size(width, height), mines, None, seeds, start, opening)
    elif opening or (width, height, mines) != (None, None, None):
        raise UsageError("width, height, mines and opening are for random games, so they do not go with layouts")
    else:
        planned = games_on([_layout_in(source, name) for name, source in _listed(layouts, "layouts")], seeds, start)
    run = play_all(planned, GameOptions(guess, timeout), entrant=who)
    if run.stopped is not None:
        raise run.stopped
    if not run.games:
        raise AssertionError("no game was played, so nothing was checked")
    if breaches := broken_limits(limits, run.games, knows_layout=run.evidence.knows_layout):
        raise AssertionError("\n".join([*breaches, "", run_text(run)]))


def _size(width: int | None, height: int | None) -> tuple[int, int] | None:
    if width is None and height is None:
        return None
    if width is None or height is None:
        raise UsageError("give both width and height, or neither")
    return whole_number(width, "width"), whole_number(height, "height")


def _listed(given: object, argument: str) -> list[tuple[str, object]]:
    """The items of an `argument` that takes one or several, each with a name such as `boards[0]`."""
    items = [given] if isinstance(given, str | os.PathLike) or not isinstance(given, Iterable) else given
    return [(f"{argument}[{index}]", item) for index, item in enumerate(items)]


def _layout_in(source: object, name: str) -> tuple[str, Layout]:
    if isinstance(source, Layout):
        return name, source
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"{name} must be a Layout or a path, not {type(source).__name__}")
    try:
        return os.fspath(source), read_layout(source)
    except BoardError as error:
        error.add_note(f"in {os.fspath(source)}")
        raise


def _boards_in(source: object, name: str) -> list[tuple[str, Board]]:
    if isinstance(source, Board):
        return [(name, source)]
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"{name} must be a Board or a path, not {type(source).__name__}")
    file = os.fspath(source)
    try:
        boards = [reading.board for reading in read_boards(load_bytes(file))]
    except BoardError as error:
        error.add_note(f"in {file}")
        if choices_of(error):
            error.add_note("exactmines.read_all takes that keyword, and assert_sound takes the boards that it returns")
        raise
    return [(one_of(file, "board", number, len(boards)), board) for number, board in enumerate(boards)]

"""A run as a test's assertion."""

import os
from collections.abc import Iterable

from ...core.board import Cell, whole_number
from ...core.errors import BoardError, TooHard, UsageError
from ...core.layout import Layout
from ...formats import read_layout
from .one_game import Settings
from .planning import DEFAULT_MOVE_TIMEOUT, entrant, games_on, random_games
from .report import Limits, broken, limits_of, refereed_text
from .running import play_all

_Source = Layout | str | os.PathLike[str]


def assert_plays(
    player: object = None,
    layouts: Iterable[_Source] | _Source | None = None,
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
        planned = games_on(_named(layouts), seeds, start)
    run = play_all(planned, Settings(guess, timeout), entrant=who)
    if run.stopped is not None:
        raise TooHard(run.stopped)
    if not run.played:
        raise AssertionError("no game was played, so nothing was checked")
    if breaches := broken(limits, run.played, knows_layout=run.evidence.knows_layout):
        raise AssertionError("\n".join([*breaches, "", *refereed_text(run.played, run.ours or [], run.evidence)]))


def _size(width: int | None, height: int | None) -> tuple[int, int] | None:
    if width is None and height is None:
        return None
    if width is None or height is None:
        raise UsageError("give both width and height, or neither")
    return whole_number(width, "width"), whole_number(height, "height")


def _named(layouts: Iterable[_Source] | _Source) -> list[tuple[str, Layout]]:
    alone = isinstance(layouts, str | os.PathLike) or not isinstance(layouts, Iterable)
    sources: Iterable[object] = [layouts] if alone else layouts  # type: ignore[assignment]
    return [_loaded(source, f"layouts[{index}]") for index, source in enumerate(sources)]


def _loaded(source: object, name: str) -> tuple[str, Layout]:
    if isinstance(source, Layout):
        return name, source
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"{name} must be a Layout or a path, not {type(source).__name__}")
    try:
        return os.fspath(source), read_layout(source)
    except BoardError as error:
        error.add_note(f"in {os.fspath(source)}")
        raise

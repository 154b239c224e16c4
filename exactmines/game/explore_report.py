"""Exploring as JSON and as text: one game, or what many games cost with each size of window."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from time import perf_counter
from typing import Any, NamedTuple

from ..core.board import HIDDEN, Cell, count_showing
from ..core.errors import TooHard
from ..core.layout import Layout
from ..core.phrases import aligned, cell_list, counted
from ..core.records import Record, board_record, sorted_pairs
from .exploring import Exploration, explore
from .state import move_records

EXPLODED = "X"
OUTCOMES = ("solved", "stuck", "exploded", "incomplete")


class _Cost(NamedTuple):
    """What is kept of one game."""

    outcome: str
    wrong_flags: int
    draws: int
    seconds: float


def exploration_record(game: Exploration) -> Record:
    return {
        "status": game.outcome,
        **board_record(game.board),
        "moves_by_strategy": game.moves_by_strategy,
        "wrong_flags": sorted_pairs(game.wrong_flags),
        "moves": move_records(game.moves),
    }


def exploration_marks(game: Exploration) -> dict[str, list[Cell]]:
    return {EXPLODED: [game.moves[-1].cell]} if game.outcome == "exploded" else {}


def exploration_summary(game: Exploration) -> list[str]:
    last, hidden = game.moves[-1], counted(count_showing(game.board, HIDDEN), "cell")
    headline = {
        "solved": "solved: every safe cell is open",
        "stuck": f"stuck: nothing more follows, with {hidden} hidden",
        "exploded": f"exploded: {last.by} opened the mine at {last.cell}",
        "incomplete": f"incomplete: stopped with {hidden} hidden",
    }[game.outcome]
    by_strategy = ", ".join(f"{name} {made}" for name, made in game.moves_by_strategy.items())
    lines = [headline, f"moves after the first click: {by_strategy}"]
    return [*lines, f"wrong flags: {cell_list(game.wrong_flags)}"] if game.wrong_flags else lines


def exploration_text(game: Exploration) -> str:
    """The last position as a board file, with the words in comments."""
    lines = [f"# {line}" for line in exploration_summary(game)]
    return "\n".join([*lines, str(game.board)])


def compare_windows(
    layouts: Iterable[Layout], windows: Sequence[int], after_each: Callable[[], object], *, seed: int, **options: Any
) -> tuple[list[Record], TooHard | None]:
    """Explore each layout with each window. Returns a record for each window, and what stopped the games, if anything.

    The seeds count up from `seed`, and `options` are `explore`'s. A game that passes its time limit is "incomplete",
    and the next one starts. Ctrl-C stops them all, and there are no records if no layout was finished by then.
    """
    costs: list[dict[int, _Cost]] = []
    stop = None
    try:
        # A game that does not count, or the first would be charged for loading the solver and NumPy.
        _measured(Layout(height=1, width=3, mines=frozenset([(0, 1)]), start=(0, 0)), samples=options.get("samples"))
        for game_seed, layout in enumerate(layouts, seed):
            costs.append({window: _measured(layout, window=window, seed=game_seed, **options) for window in windows})
            after_each()
    except TooHard as limit:
        stop = limit
    return [_window_record(window, [each[window] for each in costs]) for window in windows if costs], stop


def windows_table(records: Sequence[Record]) -> str:
    rows = [["window", *OUTCOMES, "wrong flags/game", "draws/game", "ms/game"]]
    for record in records:
        means = f"{record['mean_wrong_flags']:.3g}", f"{record['mean_draws']:,.0f}", f"{record['mean_ms']:,.1f}"
        rows.append(["{0}x{0}".format(record["window"]), *map(str, record["outcomes"].values()), *means])
    return "\n".join(aligned(rows))


def _measured(layout: Layout, **options: Any) -> _Cost:
    began = perf_counter()
    try:
        game = explore(layout, **options)
    except TooHard as limit:
        if limit.limit == "interrupt":
            raise
        game = limit.partial
    return _Cost(game.outcome, len(game.wrong_flags), game.draws, perf_counter() - began)


def _window_record(window: int, runs: Sequence[_Cost]) -> Record:
    """The JSON object for one window's games, of which there is at least one."""
    ended = Counter(run.outcome for run in runs)
    return {
        "window": window,
        "runs": len(runs),
        "outcomes": {outcome: ended[outcome] for outcome in OUTCOMES},
        "mean_wrong_flags": fmean(run.wrong_flags for run in runs),
        "mean_draws": fmean(run.draws for run in runs),
        "mean_ms": 1000 * fmean(run.seconds for run in runs),
    }

"""What exploring costs over many whole games, window by window."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from time import perf_counter
from typing import Any, NamedTuple

from ..core.errors import TooHard
from ..core.layout import Layout
from ..core.limits import Deadline
from ..core.phrases import aligned
from .exploring import explore

OUTCOMES = ("solved", "stuck", "exploded", "incomplete")


class Run(NamedTuple):
    """What is kept of one game."""

    outcome: str
    wrong_flags: int
    draws: int
    seconds: float


def explore_each(
    layouts: Iterable[Layout], windows: Sequence[int], *, seed: int, **options: Any
) -> Iterator[dict[int, Run]]:
    """For each layout, its game with each window. The seeds count up from `seed`, and `options` are `explore`'s.

    A game that passes its time limit is "incomplete", and the next one starts. Ctrl-C raises TooHard.
    """
    for number, layout in enumerate(layouts):
        if not number:  # or the first game would be charged for loading the solver and NumPy
            _run(Layout(height=1, width=3, mines=frozenset([(0, 1)]), start=(0, 0)), samples=options.get("samples"))
        runs = {window: _run(layout, window=window, seed=seed + number, **options) for window in windows}
        Deadline().check()
        yield runs


def _run(layout: Layout, **options: Any) -> Run:
    began = perf_counter()
    try:
        game = explore(layout, **options)
    except TooHard as limit:
        game = limit.partial
    return Run(game.outcome, len(game.wrong_flags), game.draws, perf_counter() - began)


def runs_record(window: int, runs: Sequence[Run]) -> dict[str, Any]:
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


def runs_table(records: Sequence[dict[str, Any]]) -> str:
    rows = [["window", *OUTCOMES, "wrong flags/game", "draws/game", "ms/game"]]
    for record in records:
        means = f"{record['mean_wrong_flags']:.3g}", f"{record['mean_draws']:,.0f}", f"{record['mean_ms']:,.1f}"
        rows.append(["{0}x{0}".format(record["window"]), *map(str, record["outcomes"].values()), *means])
    return "\n".join(aligned(rows))

"""What many games add up to."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from ...core.board import Board, Cell


class Fault(NamedTuple):
    """A move that the referee objects to, the position `before` it, and the safe cell `missed`, and the `reason`."""

    verdict: str
    cell: Cell
    fatal: bool
    before: Board
    missed: Cell | None
    reason: str


class Played(NamedTuple):
    """What is kept of a game. `name` is its file or its seed, and a `failure` is a message and its details."""

    name: str
    won: bool
    hints: int
    guesses: int
    seconds: float
    seed: int = 0
    outcome: str = ""
    needless_hints: int = 0
    needless_guesses: int = 0
    wrong_flags: int = 0
    failure: tuple[str, str] | None = None
    fault: Fault | None = None


class Totals(NamedTuple):
    games: int
    wins: int
    mean_hints: float
    mean_guesses: float
    mean_ms: float


def add_up(games: Sequence[Played]) -> Totals:
    if not games:
        return Totals(0, 0, 0.0, 0.0, 0.0)
    _, won, hints, guesses, seconds, *_ = zip(*games)
    return Totals(len(games), sum(won), fmean(hints), fmean(guesses), 1000 * fmean(seconds))


def win_interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which unlike the usual one stays honest for few games or lopsided results."""
    z = NormalDist().inv_cdf(0.975)
    centre = (wins + z * z / 2) / (games + z * z)
    half = z * sqrt(wins * (games - wins) / max(1, games) + z * z / 4) / (games + z * z)
    return (centre - half if wins else 0.0), (centre + half if wins < games else 1.0)


def mean_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Student's 95% interval for the mean of values that are never negative. A single value has none."""
    if len(values) < 2:
        return None
    mean, half = fmean(values), _student(len(values) - 1) * stdev(values) / sqrt(len(values))
    return max(0.0, mean - half), mean + half


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t: from the table, and then by Fisher's series, which is within 0.1% from there."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return 1.95996 + 2.37227 / freedom + 2.8225 / freedom**2 + 2.55585 / freedom**3

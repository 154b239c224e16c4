"""What is kept of each game in a run, what those add up to, and the limits that a run must meet to pass."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from ...core.board import Board, Cell
from ...core.errors import UsageError
from ...core.phrases import counted, joined
from ..player import Failure
from ..referee import Risked, Verdict
from ..state import Move, Outcome


class ExplainedFault(NamedTuple):
    """A move that the referee objects to, the position `before` it, the safe cell `missed`, and the `reason`."""

    verdict: Verdict
    cell: Cell
    fatal: bool
    before: Board
    missed: Cell | None
    reason: str


class GameSummary(NamedTuple):
    """What a run keeps of a Game, and what a worker sends back. `name` is its file or its seed.

    The last position and the `moves` are there only if they were asked for. A game by somebody else's player also has
    its first `fault`, the guesses that it `risked`, and as `baseline` the same game by our agent.
    """

    name: str
    seed: int
    outcome: Outcome
    hints: int = 0
    guesses: int = 0
    seconds: float = 0.0
    needless_hints: int = 0
    needless_guesses: int = 0
    wrong_flags: int = 0
    failure: Failure | None = None
    board: Board | None = None
    moves: tuple[Move, ...] = ()
    fault: ExplainedFault | None = None
    risked: tuple[Risked, ...] = ()
    baseline: "GameSummary | None" = None

    @property
    def won(self) -> bool:
        return self.outcome == "won"


class Totals(NamedTuple):
    games: int
    wins: int
    mean_hints: float
    mean_guesses: float
    mean_ms: float


class Limits(NamedTuple):
    """The most hints and milliseconds a game on average, and the least share of wins. None is no limit."""

    max_hints: Fraction | None = None
    max_ms: Fraction | None = None
    min_wins: Fraction | None = None


def add_up(games: Sequence[GameSummary]) -> Totals:
    if not games:
        return Totals(0, 0, 0.0, 0.0, 0.0)
    return Totals(
        games=len(games),
        wins=sum(game.won for game in games),
        mean_hints=fmean(game.hints for game in games),
        mean_guesses=fmean(game.guesses for game in games),
        mean_ms=1000 * fmean(game.seconds for game in games),
    )


def win_interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which unlike the normal approximation holds for few games or lopsided results."""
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


def limits_of(max_hints: object, max_ms: object, min_wins: object, *, guess: bool) -> Limits:
    """Limits from numbers or their text, taken as written: 0.9 is nine tenths. Raises UsageError for a bad one."""
    limits = Limits(_exact(max_hints, "hints"), _exact(max_ms, "milliseconds"), _exact(min_wins, "wins"))
    if limits.min_wins is not None and limits.min_wins > 1:
        raise UsageError(f"the limit on wins is a share from 0 to 1, such as 0.9, not {min_wins}")
    if guess and limits.max_hints is not None:
        raise UsageError("games that are played by guessing have no hints, so a limit on hints would check nothing")
    return limits


def broken_limits(limits: Limits, games: Sequence[GameSummary], *, knows_layout: bool = False) -> list[str]:
    """A sentence for each limit that `games` do not meet, and one more if the player `knows_layout`.

    A game that ends early takes few hints and little time, so a mean counts only if no game was cut short. A loss
    spoils the mean of hints, since guessing saves hints, but not the mean time, since some games need a guess.
    """
    if not games:
        return []
    found = ["the player knows the layout, so it meets no limit"] if knows_layout else []
    if limits.max_hints is not None:
        hints = Fraction(sum(game.hints for game in games))
        found += _over(limits.max_hints, hints, "hints", games, ("lost", "stopped", "failed"))
    if limits.max_ms is not None:
        ms = Fraction(1000 * sum(game.seconds for game in games))
        found += _over(limits.max_ms, ms, "ms", games, ("stopped", "failed"))
    wins = sum(game.won for game in games)
    if limits.min_wins is not None and wins < limits.min_wins * len(games):
        found.append(f"won {wins} of {counted(len(games), 'game')}, less than a share of {float(limits.min_wins):g}")
    return found


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t: from the table, and then by Fisher's series, which is within 0.1% from there."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return 1.95996 + 2.37227 / freedom + 2.8225 / freedom**2 + 2.55585 / freedom**3


def _over(
    limit: Fraction, total: Fraction, unit: str, games: Sequence[GameSummary], early: Sequence[Outcome]
) -> list[str]:
    """Why the mean of `total` misses `limit`, if it does. Any game with one of the `early` outcomes misses it."""
    outcomes, all_games = Counter(game.outcome for game in games), counted(len(games), "game")
    if cut_short := [f"{outcomes[outcome]} {outcome}" for outcome in early if outcomes[outcome]]:
        return [f"the limit of {float(limit):g} {unit} is not met by games that end early: {joined(cut_short)}"]
    if total > limit * len(games):
        return [f"the mean of {all_games} is {float(total / len(games)):g} {unit}, over the limit of {float(limit):g}"]
    return []


def _exact(number: object, unit: str) -> Fraction | None:
    if number is None:
        return None
    text = str(number)
    try:
        # The float comes first because it refuses 1e999999999 at once, where a Fraction would spell it out.
        if "/" in text or 0 < float(text) < 1e15:
            if 0 <= (exact := Fraction(text)) < 10**15:
                return exact
        elif float(text) == 0:
            return Fraction(0)
    except (ValueError, ZeroDivisionError):
        pass
    raise UsageError(f"the limit on {unit} must be a finite number, 0 or more, not {text!r}")

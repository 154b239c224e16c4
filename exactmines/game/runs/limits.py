"""What a run must reach to pass."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ...core.errors import UsageError
from ...core.phrases import counted, joined
from ..totals import Played


class Limits(NamedTuple):
    """The most hints and milliseconds a game on average, and the least share of wins. None is no limit."""

    max_hints: Fraction | None = None
    max_ms: Fraction | None = None
    min_wins: Fraction | None = None


def limits_of(max_hints: object, max_ms: object, min_wins: object, *, guess: bool) -> Limits:
    """Limits from numbers or their text, taken as written: 0.9 is nine tenths. Raises UsageError for a bad one."""
    limits = Limits(_exact(max_hints, "hints"), _exact(max_ms, "milliseconds"), _exact(min_wins, "wins"))
    if limits.min_wins is not None and limits.min_wins > 1:
        raise UsageError(f"the limit on wins is a share from 0 to 1, such as 0.9, not {min_wins}")
    if guess and limits.max_hints is not None:
        raise UsageError("games that are played by guessing have no hints, so a limit on hints would check nothing")
    return limits


def broken(limits: Limits, games: Sequence[Played], *, knows_layout: bool = False) -> list[str]:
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


def _over(limit: Fraction, total: Fraction, unit: str, games: Sequence[Played], spoilers: Sequence[str]) -> list[str]:
    outcomes, all_games = Counter(game.outcome for game in games), counted(len(games), "game")
    if cut_short := [f"{outcomes[outcome]} {outcome}" for outcome in spoilers if outcomes[outcome]]:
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

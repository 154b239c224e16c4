"""The report on somebody's agent, as a JSON object and as text."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from textwrap import wrap
from typing import NamedTuple

from ...core.errors import UsageError
from ...core.phrases import aligned, counted, joined, printable
from ...core.records import Record, board_record
from .peeking import Evidence
from .summaries import Fault, Played, add_up, mean_interval, win_interval

OUTCOMES = "won", "lost", "stopped", "failed"
COUNTS = "hints", "guesses", "needless_hints", "needless_guesses", "wrong_flags"
MOST_FAILURES = 3
MOST_DETAIL_LINES = 20
REASON_WIDTH = 96


def refereed_record(games: Sequence[Played], ours: Sequence[Played], evidence: Evidence) -> Record:
    return {
        "status": "solved",
        **_figures(games),
        "outcomes": {outcome: sum(game.outcome == outcome for game in games) for outcome in OUTCOMES},
        "results": list(map(_result, games)),
        "faults": [_fault_record(game, game.fault) for game in games if game.fault is not None],
        "baseline": _figures(ours),
        "knows_layout": evidence.knows_layout,
        "guesses_counted": evidence.guesses,
        "mines_expected": float(evidence.expected),
        "mines_hit": evidence.hit,
    }


def refereed_text(games: Sequence[Played], ours: Sequence[Played], evidence: Evidence) -> list[str]:
    """The first faults and failures, and then the figures, which so stay on the screen."""
    if not games:
        return ["No game was finished."]
    faults = [line for game in games if game.fault is not None for line in _fault_text(game, game.fault)]
    outcomes = Counter(game.outcome for game in games)
    ended = joined([f"{outcomes[outcome]} {outcome}" for outcome in OUTCOMES if outcomes[outcome]])
    summary = f"{counted(len(games), 'game')}: {ended}. Means are for one game, with 95% intervals in brackets."
    caution = [] if outcomes["won"] == len(games) else ["Games that ended early lower the means."]
    return [*faults, *_failures_text(games), *_table(games, ours), "", summary, *caution, *_peeking_text(evidence)]


def _peeking_text(evidence: Evidence) -> list[str]:
    if not evidence.knows_layout:
        return []
    return [
        f"The player knows the layout: {counted(evidence.guesses, 'guess')} hit "
        f"{counted(evidence.hit, 'mine')}, where their risks predict {float(evidence.expected):.1f}. "
        "The chance of such luck is below one in a million."
    ]


def _columns(games: Sequence[Played]) -> dict[str, list[float]]:
    counts = {key: [getattr(game, key) for game in games] for key in COUNTS}
    return counts | {"ms": [1000 * game.seconds for game in games]}


def _figures(games: Sequence[Played]) -> Record:
    record: Record = add_up(games)._asdict()
    if games:
        record |= {"win_rate": record["wins"] / len(games), "win_interval": win_interval(record["wins"], len(games))}
        for key, values in _columns(games).items():
            record |= {f"mean_{key}": sum(values) / len(values), f"{key}_interval": mean_interval(values)}
    return record


def _result(game: Played) -> Record:
    record: Record = {"name": game.name, "seed": game.seed, "won": game.won, "outcome": game.outcome}
    record |= {key: getattr(game, key) for key in COUNTS} | {"ms": 1000 * game.seconds}
    return record if game.failure is None else record | dict(zip(("message", "details"), game.failure))


def _fault_record(game: Played, fault: Fault) -> Record:
    return {
        "name": game.name,
        "seed": game.seed,
        "verdict": fault.verdict,
        "cell": fault.cell,
        "fatal": fault.fatal,
        "missed": fault.missed,
        "reason": fault.reason,
        **board_record(fault.before),
    }


def _table(games: Sequence[Played], ours: Sequence[Played]) -> list[str]:
    theirs, own = _columns(games), _columns(ours)
    means = [[key.replace("_", " "), _mean(theirs[key]), _mean(own[key])] for key in theirs]
    return aligned([["", "your agent", "exactmines"], ["wins", _wins(games), _wins(ours)], *means])


def _wins(games: Sequence[Played]) -> str:
    wins = sum(game.won for game in games)
    low, high = win_interval(wins, len(games))
    return f"{wins} of {len(games)} ({low:.1%} to {high:.1%})"


def _mean(values: Sequence[float]) -> str:
    mean, interval = f"{sum(values) / len(values):.2f}", mean_interval(values)
    return mean if interval is None else "{} ({:.2f} to {:.2f})".format(mean, *interval)


def _title(game: Played) -> str:
    seed = f"seed {game.seed}"
    return printable(game.name if game.name.endswith(seed) else f"{game.name}, {seed}")


def _fault_text(game: Played, fault: Fault) -> list[str]:
    """The position is a board file, so that it can be pasted into `solve` or a test."""
    move = fault.verdict if fault.verdict == "needless hint" else f"{fault.verdict} at {fault.cell}"
    headline = f"{_title(game)}: {move}{', a mine' if fault.fatal else ''}"
    if fault.missed is not None:
        headline += f", though {fault.missed} was provably safe"
    reason = [line for step in fault.reason.splitlines() for line in _wrapped(step)]
    return [headline, *(f"    {line}" for line in [*str(fault.before).splitlines(), *reason]), ""]


def _wrapped(text: str) -> list[str]:
    """Lines that never break inside a cell."""
    glued = re.sub(r"(?<=\d,) (?=\d+\))", "\N{NO-BREAK SPACE}", text)
    return [line.replace("\N{NO-BREAK SPACE}", " ") for line in wrap(glued, REASON_WIDTH)]


def _failures_text(games: Sequence[Played]) -> list[str]:
    failures = [(game, *game.failure) for game in games if game.failure is not None]
    lines = []
    for game, message, details in failures[:MOST_FAILURES]:
        ending = [f"    | {printable(line.expandtabs(4))}" for line in details.splitlines()[-MOST_DETAIL_LINES:]]
        lines += [f"{_title(game)} failed: {printable(message)}", *ending, ""]
    if len(failures) > MOST_FAILURES:
        lines += [f"and {len(failures) - MOST_FAILURES:,} more failed, which --json lists", ""]
    return lines


# MERGED limits: What a run must reach to pass.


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

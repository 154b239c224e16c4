"""The report on somebody's agent, as a JSON object and as text."""

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import wrap

from ...analysis.solve.report import printable
from ...core.phrases import aligned, counted, joined
from ...core.records import Record, board_record
from ..totals import Fault, Played, add_up, mean_interval, win_interval
from .peeking import Evidence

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

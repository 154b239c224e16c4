"""A run as a JSON object and as text. Our agent's games get a plain table, and somebody else's the referee's report."""

from collections import Counter
from collections.abc import Sequence

from ...core.phrases import aligned, counted, joined, percent, printable, wrapped
from ...core.records import Record, board_record
from ..state import Outcome, move_records
from .peeking import Evidence
from .running import GameRun
from .summaries import ExplainedFault, GameSummary, add_up, mean_interval, win_interval

OUTCOMES: tuple[Outcome, ...] = "won", "lost", "stopped", "failed"
COUNTS = "hints", "guesses", "needless_hints", "needless_guesses", "wrong_flags"
MOST_ROWS = 20
MOST_FAILURES = 3
MOST_DETAIL_LINES = 20
REASON_WIDTH = 96


def run_record(run: GameRun) -> Record:
    record = _refereed_record(run.games, run.evidence) if run.refereed else _own_record(run.games, run.guess)
    if run.lists_moves:
        record["moves"] = [move_records(game.moves) for game in run.games]
    return record if run.stopped is None else record | {"status": "incomplete", "message": str(run.stopped)}


def run_text(run: GameRun) -> str:
    """The table of results. With the moves it is a move log, which has the table in comments."""
    if not run.games:
        results = ["No game was finished."]
    else:
        results = _refereed_text(run.games, run.evidence) if run.refereed else _own_text(run.games, run.guess)
    if not run.lists_moves:
        return "\n".join(results)
    lines = []
    for game in run.games:
        lines += [f"# {printable(game.name)}", *map(str, game.moves)]
    return "\n".join([*lines, *(f"# {line}".rstrip() for line in results)])


def _own_record(games: Sequence[GameSummary], guessing: bool) -> Record:
    totals = add_up(games)
    record: Record = {"status": "solved", **totals._asdict(), "results": []}
    for game in games:
        record["results"].append(
            {"won": game.won, "hints": game.hints} | ({"guesses": game.guesses} if guessing else {})
        )
    if guessing and games:
        record |= {"win_rate": totals.wins / len(games), "win_interval": win_interval(totals.wins, len(games))}
    return record


def _own_text(games: Sequence[GameSummary], guessing: bool) -> list[str]:
    """A table of the first games, and the figures of all."""
    helps = "guesses" if guessing else "hints"
    names = [printable(game.name) for game in games[:MOST_ROWS]]
    width = max(map(len, ["game", *names]))
    lines = [f"{'game':{width}}  result  {helps:>7}  {'ms':>8}"]
    for name, game in zip(names, games):
        result = "won" if game.won else "lost"
        lines.append(f"{name:{width}}  {result:6}  {getattr(game, helps):7}  {game.seconds * 1000:8.1f}")
    if len(games) > MOST_ROWS:
        lines.append(f"and {len(games) - MOST_ROWS:,} more, which --json lists")
    totals = add_up(games)
    won = f"Won {totals.wins} of {counted(len(games), 'game')}"
    if guessing:
        won += f": {percent(totals.wins / len(games), 1)} (95% interval {_win_range(totals.wins, len(games))})"
    mean = totals.mean_guesses if guessing else totals.mean_hints
    return [*lines, "", f"{won}. A game took {mean:.2f} {helps} and {totals.mean_ms:.1f} ms on average."]


def _refereed_record(games: Sequence[GameSummary], evidence: Evidence) -> Record:
    return {
        "status": "solved",
        **_figures(games),
        "outcomes": {outcome: sum(game.outcome == outcome for game in games) for outcome in OUTCOMES},
        "results": list(map(_result, games)),
        "faults": [_fault_record(game, game.fault) for game in games if game.fault is not None],
        "baseline": _figures(_baseline(games)),
        "knows_layout": evidence.knows_layout,
        "guesses_counted": evidence.guesses,
        "mines_expected": float(evidence.expected),
        "mines_hit": evidence.hit,
    }


def _refereed_text(games: Sequence[GameSummary], evidence: Evidence) -> list[str]:
    """The first faults and failures, and then the figures: last, so that they stay on the screen."""
    faults = [line for game in games if game.fault is not None for line in _fault_text(game, game.fault)]
    outcomes = Counter(game.outcome for game in games)
    ended = joined([f"{outcomes[outcome]} {outcome}" for outcome in OUTCOMES if outcomes[outcome]])
    summary = f"{counted(len(games), 'game')}: {ended}. Means are for one game, with 95% intervals in brackets."
    caution = [] if outcomes["won"] == len(games) else ["Games that ended early lower the means."]
    return [
        *faults,
        *_failures_text(games),
        *_table(games, _baseline(games)),
        "",
        summary,
        *caution,
        *_peeking_text(evidence),
    ]


def _peeking_text(evidence: Evidence) -> list[str]:
    if not evidence.knows_layout:
        return []
    return [
        f"The player knows the layout: {counted(evidence.guesses, 'guess')} hit "
        f"{counted(evidence.hit, 'mine')}, where their risks predict {float(evidence.expected):.1f}. "
        "The chance of such luck is below one in a million."
    ]


def _baseline(games: Sequence[GameSummary]) -> list[GameSummary]:
    return [game.baseline for game in games if game.baseline is not None]


def _columns(games: Sequence[GameSummary]) -> dict[str, list[float]]:
    counts = {key: [getattr(game, key) for game in games] for key in COUNTS}
    return counts | {"ms": [1000 * game.seconds for game in games]}


def _figures(games: Sequence[GameSummary]) -> Record:
    record: Record = add_up(games)._asdict()
    if games:
        record |= {"win_rate": record["wins"] / len(games), "win_interval": win_interval(record["wins"], len(games))}
        for key, values in _columns(games).items():
            record |= {f"mean_{key}": sum(values) / len(values), f"{key}_interval": mean_interval(values)}
    return record


def _result(game: GameSummary) -> Record:
    record: Record = {"name": game.name, "seed": game.seed, "won": game.won, "outcome": game.outcome}
    record |= {key: getattr(game, key) for key in COUNTS} | {"ms": 1000 * game.seconds}
    return record if game.failure is None else record | game.failure._asdict()


def _fault_record(game: GameSummary, fault: ExplainedFault) -> Record:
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


def _table(games: Sequence[GameSummary], ours: Sequence[GameSummary]) -> list[str]:
    theirs, own = _columns(games), _columns(ours)
    means = [[key.replace("_", " "), _mean(theirs[key]), _mean(own[key])] for key in theirs]
    return aligned([["", "your agent", "exactmines"], ["wins", _wins(games), _wins(ours)], *means])


def _wins(games: Sequence[GameSummary]) -> str:
    wins = sum(game.won for game in games)
    return f"{wins} of {len(games)} ({_win_range(wins, len(games))})"


def _win_range(wins: int, games: int) -> str:
    low, high = win_interval(wins, games)
    return f"{percent(low, 1)} to {percent(high, 1)}"


def _mean(values: Sequence[float]) -> str:
    mean, interval = f"{sum(values) / len(values):.2f}", mean_interval(values)
    return mean if interval is None else "{} ({:.2f} to {:.2f})".format(mean, *interval)


def _title(game: GameSummary) -> str:
    seed = f"seed {game.seed}"
    return printable(game.name if game.name.endswith(seed) else f"{game.name}, {seed}")


def _fault_text(game: GameSummary, fault: ExplainedFault) -> list[str]:
    """The position is a board file, so that it can be pasted into `solve` or a test."""
    move = fault.verdict if fault.verdict == "needless hint" else f"{fault.verdict} at {fault.cell}"
    headline = f"{_title(game)}: {move}{', a mine' if fault.fatal else ''}"
    if fault.missed is not None:
        headline += f", though {fault.missed} was provably safe"
    reason = [line for step in fault.reason.splitlines() for line in wrapped(step, REASON_WIDTH)]
    return [headline, *(f"    {line}" for line in [*str(fault.before).splitlines(), *reason]), ""]


def _failures_text(games: Sequence[GameSummary]) -> list[str]:
    failures = [(game, *game.failure) for game in games if game.failure is not None]
    lines = []
    for game, message, details in failures[:MOST_FAILURES]:
        ending = [f"    | {printable(line.expandtabs(4))}" for line in details.splitlines()[-MOST_DETAIL_LINES:]]
        lines += [f"{_title(game)} failed: {printable(message)}", *ending, ""]
    if len(failures) > MOST_FAILURES:
        lines += [f"and {len(failures) - MOST_FAILURES:,} more failed, which --json lists", ""]
    return lines

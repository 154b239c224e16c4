"""Games as JSON objects and as text."""

from collections.abc import Iterable, Sequence

from ..core.board import HIDDEN, Cell, count_showing
from ..core.phrases import cell_list, counted, printable
from ..core.records import Record, board_record, sorted_pairs
from . import Exploration, Move
from .runs.report import refereed_record, refereed_text
from .runs.running import Run
from .runs.summaries import Played, add_up, win_interval

EXPLODED = "X"
MOST_ROWS = 20


def move_records(moves: Iterable[Move]) -> list[Record]:
    return [{"action": move.action, "cell": list(move.cell), "by": move.by} for move in moves]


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


def run_record(run: Run) -> Record:
    played, ours = run.played, run.ours
    record = played_record(played, run.guess) if ours is None else refereed_record(played, ours, run.evidence)
    if run.moves is not None:
        record["moves"] = list(map(move_records, run.moves))
    return record if run.stopped is None else record | {"status": "incomplete", "message": run.stopped}


def run_text(run: Run) -> str:
    """The table of results. With the moves it is a move log, which has the table in comments."""
    played, ours = run.played, run.ours
    results = played_text(played, run.guess) if ours is None else refereed_text(played, ours, run.evidence)
    if run.moves is None:
        return "\n".join(results)
    lines = []
    for game, moves in zip(run.played, run.moves):
        lines += [f"# {printable(game.name)}", *map(str, moves)]
    return "\n".join([*lines, *(f"# {line}".rstrip() for line in results)])


def played_record(games: Sequence[Played], guessing: bool) -> Record:
    totals = add_up(games)
    record: Record = {"status": "solved", **totals._asdict(), "results": []}
    for game in games:
        record["results"].append(
            {"won": game.won, "hints": game.hints} | ({"guesses": game.guesses} if guessing else {})
        )
    if guessing and games:
        record |= {"win_rate": totals.wins / len(games), "win_interval": win_interval(totals.wins, len(games))}
    return record


def played_text(games: Sequence[Played], guessing: bool) -> list[str]:
    """A table of the first games, and the figures of all."""
    if not games:
        return ["No game was finished."]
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
        low, high = win_interval(totals.wins, len(games))
        won += f": {totals.wins / len(games):.1%} (95% interval {low:.1%} to {high:.1%})"
    mean = totals.mean_guesses if guessing else totals.mean_hints
    return [*lines, "", f"{won}. A game took {mean:.2f} {helps} and {totals.mean_ms:.1f} ms on average."]

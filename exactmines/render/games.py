"""Games as JSON objects and as text."""

from collections.abc import Iterable

from ..board import HIDDEN, Cell, count_showing
from ..game import Exploration, Move
from ..wording import cell_list, counted
from .records import Record, sorted_pairs

EXPLODED = "X"


def move_records(moves: Iterable[Move]) -> list[Record]:
    return [{"action": move.action, "cell": list(move.cell), "by": move.by} for move in moves]


def exploration_record(game: Exploration) -> Record:
    return {
        "status": game.outcome,
        "board": list(game.board.rows),
        "total_mines": game.board.total_mines,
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
    tally = ", ".join(f"{name} {made}" for name, made in game.moves_by_strategy.items())
    lines = [headline, f"moves after the first click: {tally}"]
    return [*lines, f"wrong flags: {cell_list(game.wrong_flags)}"] if game.wrong_flags else lines


def exploration_text(game: Exploration) -> str:
    """The last position as a board file, with the words in comments."""
    lines = [f"# {line}" for line in exploration_summary(game)]
    return "\n".join([*lines, str(game.board)])

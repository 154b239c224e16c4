"""Perfect play in an endgame: the move that wins the most of the layouts that fit."""

from collections.abc import Mapping
from typing import NamedTuple

from ...core.board import Board, Cell
from ...core.errors import TooHard
from ...core.limits import Deadline, OutOfWork, Work
from ..odds import Odds
from .layout_sets import Square, endgame_of
from .search import ALL_SHORTCUTS, EndgameSearch, Shortcuts

DEFAULT_WORK = 50_000_000
"""The steps that a search may take: some tens of seconds. A step is one look at one cell in one set of layouts.

The hardest endgame of benchmarks/positions/guesses.jsonl takes under 2 million.
"""

DEFAULT_LAYOUTS = 10_000
"""More layouts than this are not attempted, unless the work is raised above its default: the limit rises with it."""

MOST_LAYOUTS = 200_000


class Perfect(NamedTuple):
    """Opening `cell` and playing on perfectly wins `wins` of the `layouts`, and no other move wins more.

    `cell` is a safe cell if there is one, and may be an `S` whose clue is worth seeing. `dead` are the undecided cells
    that can show only one clue. `wins_by_cell` has the wins after opening each `?` first, if they were asked for.

    As the `partial` of a TooHard, `cell` is the best move so far, and `wins` only a lower bound.
    """

    cell: Cell
    wins: int
    layouts: int
    dead: frozenset[Cell]
    wins_by_cell: Mapping[Cell, int] | None = None


def play_perfectly(
    board: Board,
    odds: Odds,
    *,
    work: int = DEFAULT_WORK,
    deadline: Deadline,
    every_cell: bool = False,
    rules: Shortcuts = ALL_SHORTCUTS,
) -> Perfect | None:
    """Solve `board`, which has these `odds`, within `work` steps. With `every_cell`, solve it for each first move.

    Returns None if there are too many layouts, the work runs out, the total is unknown or every `?` is a mine.
    Raises TooHard past the `deadline`, with the best move so far as its `partial`.
    """
    if board.total_mines is None or odds.layouts > _layout_limit(work):
        return None
    safest = min(odds, key=odds.__getitem__, default=None)
    if safest is None or odds[safest] == 1:
        return None
    so_far = Perfect(safest, 1, odds.layouts, frozenset())  # any cell that can be safe wins a layout
    search, steps = None, Work(work, deadline, clock_every=5000)
    try:
        endgame = endgame_of(board, odds, steps)
        squares = endgame.squares
        so_far = so_far._replace(dead=frozenset(s.cell for s in squares if s.bit and len(s.clues) == 1))
        search = EndgameSearch(endgame, steps, rules)
        free = [safest] if odds[safest] == 0 else [s.cell for s in squares if not s.bit and len(s.clues) > 1]
        if free:
            so_far = so_far._replace(cell=free[0])
        so_far = so_far._replace(wins=search.wins() if free else search.guess())
        so_far = _improved(so_far, search)
        return so_far._replace(wins_by_cell=_wins_by_cell(odds, squares, search, so_far.wins)) if every_cell else so_far
    except OutOfWork:
        return None
    except TooHard as stop:
        reason, limit = str(stop), stop.limit
    raise TooHard(reason, limit=limit, partial=_improved(so_far, search))


def _layout_limit(work: int) -> int:
    return min(max(DEFAULT_LAYOUTS, DEFAULT_LAYOUTS * work // DEFAULT_WORK), MOST_LAYOUTS)


def _improved(answer: Perfect, search: EndgameSearch | None) -> Perfect:
    """`answer` with the best guess that `search` has found, if there is one."""
    if search is None or search.best is None:
        return answer
    square, wins = search.best
    return answer._replace(cell=square.cell, wins=wins)


def _wins_by_cell(odds: Odds, squares: list[Square], search: EndgameSearch, best: int) -> dict[Cell, int]:
    """A mine wins nothing, and a safe cell gives nothing away."""
    guesses = {square.cell: search.wins_after(square) for square in squares if square.bit}
    return {cell: guesses.get(cell, 0 if odds[cell] else best) for cell in odds}

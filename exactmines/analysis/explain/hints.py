"""The easiest next step on a board, for a player who is stuck."""

from contextlib import suppress
from itertools import islice
from typing import Literal, NamedTuple

from ...core.board import SAFE, Board, Cell, cells_showing
from ...core.errors import TooHard
from ...core.limits import Deadline
from ...core.phrases import percent
from ...core.result import NESTED_LEVELS, Result
from ..forced_cells import solve
from . import Explainer

HintKind = Literal["safe", "mine", "guess", "finished"]

MOST_COMPARED = 60  # cells of one level


class Hint(NamedTuple):
    """`text` says what to do, unless the cell's own reason does."""

    kind: HintKind
    cell: Cell | None
    text: str = ""


def next_step(board: Board, window: int, backend: str, deadline: Deadline) -> Hint:
    """The safe cell with the easiest reason, else such a mine, else the cell to guess.

    Raises Contradiction if no layout fits, and TooHard at the deadline.
    """
    whole = solve(board, backend=backend, timeout=deadline)
    if known := next(cells_showing(board, SAFE), None):
        return Hint("safe", known, f"{known} is known to be safe: open it.")
    if whole.safe or whole.mines:
        return Hint("safe" if whole.safe else "mine", _easiest(whole, window, backend, deadline))
    return _guess(board, deadline) if whole.undecided else Hint("finished", None, "Nothing is left to open.")


def _easiest(whole: Result, window: int, backend: str, deadline: Deadline) -> Cell:
    """Of the cells that the lowest level decides, the one with the fewest clues, and then the fewest steps."""
    for level in NESTED_LEVELS:
        result = solve(whole.board, level=level, window=window, backend=backend, timeout=deadline)
        if cells := list(islice(result.safe if whole.safe else result.mines, MOST_COMPARED)):
            break
    if level in ("zeros", "count"):  # each has one clue
        return cells[0]
    explainer, efforts = Explainer(whole.board, known=whole, window=window, backend=backend), {}
    left = deadline.remaining()
    comparing = Deadline(None if left is None else left / 2)  # the chosen cell still needs its own reason
    with suppress(TooHard):
        for cell in cells:
            why = explainer.explain(cell, timeout=comparing)
            efforts[cell] = not why.steps, len(why.clues), len(why.steps)
    return min(efforts, key=efforts.__getitem__, default=cells[0])


def _guess(board: Board, deadline: Deadline) -> Hint:
    from ..guess.advice import WORK_WHEN_SAFE, best_guess
    from ..odds import probabilities

    if board.total_mines is not None:
        guess = best_guess(board, work=WORK_WHEN_SAFE, timeout=deadline)
        return Hint("guess", guess.cell, f"No cell is certainly safe, so a guess is needed. {guess.text}")
    odds = probabilities(board, timeout=deadline)
    cell = next(iter(odds.safest))
    safety = f"{cell} is safe in {percent(1 - odds[cell], 1)} of the layouts that fit, and no cell is safer"
    return Hint("guess", cell, f"The clues decide no cell, so without the total of mines a guess is needed. {safety}.")

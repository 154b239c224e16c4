"""The clues that force a cell: as few and as near as can be had cheaply, and none that is not needed.

A reason is a set of clues that cannot hold together with the *denial*, which gives the cell its other value.
One or two clues are found by arithmetic, and more by shrinking a set that is known to do.
"""

from collections.abc import Iterable, Set
from itertools import combinations
from typing import NamedTuple

from ...core.board import Board, Cell
from ...core.errors import TooHard
from ...core.index import index_of
from ...core.limits import Deadline
from ...engine.constraints import Constraint, Total
from ...engine.front import SearchContext
from ..conflicts import clashing_clues
from ..forced_cells import window_forces
from ..frontier import Frontier, clues_around
from .effort import counting_context

Clue = tuple[Cell, Constraint]

PAIR_RADIUS = 3
"""Of two clues that force a cell, one touches it and the other shares a neighbour with the first."""

PAIR_CELLS = 16

SHRINKING_WORK = 500
"""The steps that a shorter reason is worth, where the total makes the questions hard."""


class Reason(NamedTuple):
    level: str
    clues: Set[Cell]
    minimal: bool = True


class _Demand(NamedTuple):
    """What a clue demands once the cell is supposed to have its other value: `mines` of `cells`."""

    clue: Cell
    mines: int
    cells: frozenset[int]


def near_reason(board: Board, cell: Cell, mine: bool, window: int, context: SearchContext) -> Reason | None:
    """The reason for a forced cell at one of the levels up to "window", if they decide it."""
    denial = _denial(board, cell, mine)
    touching = _demands(clues_around(board, cell, context.deadline, radius=1), denial)
    if broken := [demand.clue for demand in touching if not 0 <= demand.mines <= len(demand.cells)]:
        zeros = [(row, col) for row, col in broken if board.rows[row][col] == "0"]
        return Reason("zeros", frozenset(zeros[:1])) if zeros else Reason("count", frozenset(broken[:1]))
    if not window_forces(board, cell, mine, window, context):
        return None
    radius = window // 2 - 1
    if pair := _pair(board, cell, denial, min(radius, PAIR_RADIUS), context.deadline):
        return Reason("window", pair)
    clues = list(clues_around(board, cell, context.deadline, radius))
    return Reason("window", *clashing_clues(clues, [denial], None, context))


def far_reason(board: Board, cell: Cell, mine: bool, uses_total: bool, context: SearchContext) -> Reason:
    """The reason for a cell that is forced, but not by its window."""
    denial, deadline = _denial(board, cell, mine), context.deadline
    level, total = ("total", Frontier(board).total()) if uses_total else ("clues", None)
    try:
        if total is None:
            few = _pair(board, cell, denial, PAIR_RADIUS, deadline)
        else:
            demands = _demands(clues_around(board, cell, deadline), denial)
            few = _few_with_total(demands, total.given({index_of(board, cell): not mine}), deadline)
        if few is not None:
            return Reason(level, few)
        limited = counting_context(context.backend, deadline, steps=SHRINKING_WORK)
        return Reason(level, *clashing_clues(clues_around(board, cell, deadline), [denial], total, limited))
    except TooHard:
        return Reason(level, Frontier(board).live_clues(), minimal=False)


def _denial(board: Board, cell: Cell, mine: bool) -> Constraint:
    return int(not mine), (index_of(board, cell),)


def _demands(clues: Iterable[Clue], denial: Constraint) -> list[_Demand]:
    value, (index,) = denial
    return [
        _Demand(clue, mines - value * (index in cells), frozenset(cells) - {index}) for clue, (mines, cells) in clues
    ]


def _pair(board: Board, cell: Cell, denial: Constraint, radius: int, deadline: Deadline) -> frozenset[Cell] | None:
    """Two clues within `radius` that rule out the cell's other value, the nearest there are."""
    touching = _demands(clues_around(board, cell, deadline, radius=1), denial)
    for other in _demands(clues_around(board, cell, deadline, radius), denial):
        for first in touching:
            if not _shared_mines(first, other):
                return frozenset({first.clue, other.clue})
    return None


def _few_with_total(demands: list[_Demand], total: Total, deadline: Deadline) -> frozenset[Cell] | None:
    """No clue, one or two that cannot hold with the total, if so few will do."""
    safe = total.size - total.true
    if min(total.true, safe) < 0:
        return frozenset()
    # A few clues can only clash by needing more mines than there are, or more safe cells. Either must be scarce,
    # and then few clues can need any, which keeps the pairs few on a board of any size.
    suspects = [
        demand
        for demand in demands
        if (total.true < PAIR_CELLS and demand.mines > 0) or (safe < PAIR_CELLS and demand.mines < len(demand.cells))
    ]
    for demand in suspects:
        if not _leaves_room(demand.mines, len(demand.cells), total):
            return frozenset({demand.clue})
    for first, second in deadline.paced(list(combinations(suspects, 2))):
        mines, cells = first.mines + second.mines, len(first.cells | second.cells)
        if not any(_leaves_room(mines - shared, cells, total) for shared in _shared_mines(first, second)):
            return frozenset({first.clue, second.clue})
    return None


def _shared_mines(first: _Demand, second: _Demand) -> range:
    """How many mines the cells under both clues can hold."""
    shared = len(first.cells & second.cells)
    least = max(0, first.mines - (len(first.cells) - shared), second.mines - (len(second.cells) - shared))
    return range(least, min(shared, first.mines, second.mines) + 1)


def _leaves_room(mines: int, cells: int, total: Total) -> bool:
    """Whether, with `mines` in so many `cells`, the other cells can make up the total."""
    return 0 <= total.true - mines <= total.size - cells

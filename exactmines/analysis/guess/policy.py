"""The strongest player's move when nothing is safe."""

from ...core.board import CLUES, FLAG, Board, Cell
from ...core.limits import Deadline
from ...engine.counting.budget import Budget
from ..odds import count_board
from .fifty_fifty import Threat, proved, threats
from .lookahead import outcomes, rank, rank_cells
from .perfect import DEFAULT_WORK, Perfect, play_perfectly
from .position import BitFront, BitGrid, Position, TooWide, indices, position_of

PERFECT_LAYOUTS, PERFECT_WORK = 3000, DEFAULT_WORK // 20
"""A player meets many endgames, so it searches fewer layouts, and for less long, than an analysis does."""


def choose_move(board: Board, deadline: Deadline) -> Cell:
    """The cell to open on a board that has a total, and no safe cell. Raises TooHard past the `deadline`.

    A small endgame is played perfectly. Next come the risks that no later clue can lessen, since what they reveal is
    then free. Otherwise look-ahead decides.
    """
    try:
        grid, position = position_of(board, deadline)
        if position.layouts <= PERFECT_LAYOUTS and (perfect := solved(board, deadline)):
            return perfect.cell
        for cells in proved(grid, position):
            return grid.cell(next(indices(cells)))
        for front in position.fronts:
            if _sealed(grid, front) and (perfect := solved(_alone(grid, front), deadline)):
                return perfect.cell
        looming = list(threats(grid, position))
        index = _no_safer_later(grid, position, looming)
        return grid.cell(rank(grid, position, looming, 1)[0][1] if index is None else index)
    except TooWide:
        return rank_cells(board, deadline, most=1)[0][0]


def solved(board: Board, deadline: Deadline) -> Perfect | None:
    """Perfect play within the player's budget of work, or None."""
    odds = count_board(board, None, Budget(deadline))
    return play_perfectly(board, odds, work=PERFECT_WORK, deadline=deadline)


def _sealed(grid: BitGrid, front: BitFront) -> bool:
    """Whether a front is a small game of its own: it touches no other hidden cell, and its number of mines is fixed."""
    alone = grid.spread(front.cells) & grid.hidden == front.cells
    return alone and len(front.counts) == 1 and 1 < front.counts[0] <= PERFECT_LAYOUTS


def _alone(grid: BitGrid, front: BitFront) -> Board:
    """The board on which every hidden cell outside a sealed front is a flagged mine."""
    outside = grid.hidden ^ front.cells
    mines, symbols = outside | grid.flagged, list(grid.symbols)
    for index in indices(outside):
        symbols[index] = FLAG
    for index in indices(grid.opened & grid.spread(outside)):
        symbols[index] = CLUES[(grid.around(index) & mines).bit_count()]
    return Board("".join(symbols).split(), mines.bit_count() + front.low)


def _no_safer_later(grid: BitGrid, position: Position, looming: list[Threat]) -> int | None:
    """A cell that is a mine only as part of a 50/50. Either it is safe, or the risk has to be run anyway.

    A dead cell does not count: a neighbour with a clue to show may settle the same 50/50, and more.
    """
    for threat in looming:
        for index in indices(threat.cells):
            if position.tally(index) == threat.layouts and len(list(outcomes(grid, position, index))) > 1:
                return index
    return None

"""The strongest player's move when nothing is safe."""

from contextlib import suppress
from heapq import nsmallest

from ...core.board import Board, Cell
from ...core.limits import Deadline, OutOfWork, Work
from ...engine.counting.budget import Budget
from ..odds import count_board
from .fifty_fifty import proved, threats
from .lookahead import LookAhead
from .position import Position, TooWide, position_of
from .quick_endgame import MOST_CELLS, QuickEndgame

PERFECT_LAYOUTS, PERFECT_WORK = 3000, 2000
"""A player meets many endgames, so it searches fewer layouts, and for less long, than an analysis does."""


def choose_move(board: Board, deadline: Deadline) -> Cell:
    """The cell to open on a board that has a total, and no safe cell. Raises TooHard past the `deadline`."""
    try:
        with position_of(board, deadline) as position:
            return position.cell(_best_place(position))
    except TooWide:
        return _safest_cells(board, deadline, 1)[0][0]


def rank_cells(board: Board, deadline: Deadline, *, most: int) -> list[tuple[Cell, float]]:
    """Up to `most` cells with their scores by look-ahead, the best first, on a board that has a total and no safe cell.

    On a board that is too large for look-ahead these are the safest cells, and their safety is the score.
    """
    try:
        with position_of(board, deadline) as position:
            return [(position.cell(place), score) for score, place in LookAhead(position, threats(position)).rank(most)]
    except TooWide:
        return _safest_cells(board, deadline, most)


def _best_place(position: Position) -> int:
    """First come the risks that no later clue can lessen, since what they reveal is then free. A small endgame, or a
    small game within the game, is played perfectly. Otherwise look-ahead decides.
    """
    for places in proved(position):
        return places[0]
    for places, mines, layouts in position.separate_games():
        if layouts < PERFECT_LAYOUTS + 0.5 and len(places) <= MOST_CELLS:
            with suppress(OutOfWork):
                work = Work(PERFECT_WORK, position.deadline)
                return QuickEndgame(position, places, mines, round(layouts), work).solve()[0]
    return LookAhead(position, threats(position)).rank(1)[0][1]


def _safest_cells(board: Board, deadline: Deadline, most: int) -> list[tuple[Cell, float]]:
    odds = count_board(board, None, Budget(deadline))
    cells = nsmallest(most, odds.safest, key=lambda cell: sum(map(odds.__contains__, board.neighbours(cell))))
    return [(cell, float(1 - odds[cell])) for cell in cells]

"""The two rules, and the exact twin of each sampler: all four are levels of `solve`."""

from ..analysis.forced_cells import check_board, solve
from ..core.board import Board
from ..core.errors import UsageError
from ..core.limits import Timeout
from ..core.result import DEFAULT_WINDOW, Result


def zeros(board: Board, *, timeout: Timeout = None) -> Result:
    """A hidden neighbour of a 0 is safe.

    Returns the Result of one pass over `board`. Raises Contradiction if the clues cannot hold together, TooHard after
    `timeout` seconds, and UsageError for a bad argument.
    """
    return solve(board, level="zeros", timeout=timeout)


def count(board: Board, *, timeout: Timeout = None) -> Result:
    """A clue with all its flags makes its other neighbours safe; one with just enough of them makes them mines.

    Returns the Result of one pass over `board`. Raises Contradiction if the clues cannot hold together, TooHard after
    `timeout` seconds, and UsageError for a bad argument.
    """
    return solve(board, level="count", timeout=timeout)


def derive_rule(board: Board, *, window: int = DEFAULT_WINDOW, timeout: Timeout = None) -> Result:
    """A cell is decided if the clues inside the window around it force it.

    `window` is the side of that square: an odd number, 5 or more. Returns the Result of one pass over `board`. Raises
    Contradiction if the clues cannot hold together, TooHard after `timeout` seconds, and UsageError for a bad argument.
    """
    return solve(board, level="window", window=window, timeout=timeout)


def endgame(board: Board, *, timeout: Timeout = None) -> Result:
    """A cell is decided if all clues and the total force it.

    Returns the Result for `board`. Raises Contradiction if no layout fits, TooHard after `timeout` seconds, and
    UsageError if the board has no total.
    """
    required_total(board)
    return solve(board, timeout=timeout)


def required_total(board: Board) -> int:
    check_board(board)
    if board.total_mines is None:
        raise UsageError("EndGame needs the total of mines, and this board has none: give it (mines=, --mines)")
    return board.total_mines

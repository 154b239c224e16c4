"""Layouts that fit a board, drawn so that each is exactly as likely as any other."""

from ..core.board import FLAG, Board, cells_showing, whole_number
from ..core.errors import UsageError
from ..core.index import cell_at
from ..core.layout import Layout
from ..core.limits import Deadline, Timeout
from ..engine import backends
from ..engine.constraints import substitute
from ..engine.counting.budget import Budget
from ..engine.counting.drawing import Dice, draw_models
from ..engine.front import SearchContext
from .forced_cells import check_board, solve_on
from .frontier import Frontier
from .odds import known_values

MAX_LAYOUTS = 100_000
MAX_CELLS = 10_000_000
"""The most that one call returns, in layouts and in the cells of them all, which bounds the memory they take."""


def sample_layouts(board: Board, count: int, *, seed: int = 0, timeout: Timeout = None) -> list[Layout]:
    """Return a list of `count` layouts that fit `board`, drawn independently and exactly uniformly, so some may repeat.

    Flags are mines. On a board without a total, layouts with any number of mines are alike. The same `count` and
    `seed` give the same list within one release.

    Raises Contradiction if no layout fits, and TooHard after `timeout` seconds or past the memory budget of counting.
    Raises UsageError for a bad argument, or for more than 100,000 layouts or 10,000,000 cells in all.
    """
    check_board(board)
    count = whole_number(count, "number of layouts", most=MAX_LAYOUTS)
    if count * board.height * board.width > MAX_CELLS:
        raise UsageError(
            f"one call draws at most {MAX_CELLS:,} cells, or {MAX_CELLS // (board.height * board.width):,} layouts of "
            f"{board.width}x{board.height}: for more, call again with another seed"
        )
    return draw_layouts(board, count, Dice(whole_number(seed, "seed")), Budget(Deadline.of(timeout)))


def draw_layouts(board: Board, count: int, dice: Dice, budget: Budget) -> list[Layout]:
    """`sample_layouts` with checked arguments. It solves first, since without its forced cells a front falls apart."""
    deadline = budget.deadline
    solved = solve_on(SearchContext(backends.load("sat"), deadline), board, "total")
    frontier = Frontier(board)
    frontier.apply_pairs(deadline)
    system = frontier.system(deadline)
    constraints = substitute(system.constraints, known_values(system, solved, deadline), deadline)
    cells = [cell_at(board, name) for name in system.names]  # variable v is cells[v - 1]
    cells += sorted(set(solved.undecided).difference(cells))
    sea = range(len(system.names) + 1, len(cells) + 1)
    certain = frozenset([*cells_showing(board, FLAG), *solved.mines])
    left = None if board.total_mines is None else board.total_mines - len(certain)
    layouts = []
    for model in draw_models(constraints, sea, left, count, dice, budget):
        deadline.check()
        mines = certain.union([cells[variable - 1] for variable in model])
        layouts.append(Layout(height=board.height, width=board.width, mines=mines))
    return layouts

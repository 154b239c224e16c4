"""Which cells are forced?"""

from ..core.board import Board, Cell
from ..core.errors import TooHard, UsageError
from ..core.index import CellSet, index_of
from ..core.limits import Deadline, Timeout
from ..core.result import DEFAULT_WINDOW, LEVELS, Result
from ..engine import backends
from ..engine.backends import BACKENDS as BACKENDS
from ..engine.constraints import SEA, Constraint, Unsatisfiable
from ..engine.forced import Findings, find_forced, satisfy
from ..engine.front import SearchContext
from ..engine.subsets import decide_by_subsets
from .conflicts import contradiction
from .frontier import (
    PROVED_MINE,
    PROVED_SAFE,
    UNDECIDED,
    UNRESOLVED,
    Frontier,
    QuickFrontier,
    clues_around,
    quick_frontier,
)


def solve(
    board: Board,
    *,
    backend: str = "sat",
    level: str = "total",
    window: int = DEFAULT_WINDOW,
    timeout: Timeout = None,
) -> Result:
    """Sort every hidden cell of `board` into safe, mine and undecided, and return them as a `Result`.

    `level` says how much reasoning is allowed: "zeros", "count", "subset", "window", "clues" or "total". Only "total"
    uses the total of mines. Level "subset" repeats the single-clue rules and the subset rule until nothing changes.
    Level "window" judges each cell by the square around it, whose side is `window`, an odd number from 5.
    `backend` is "sat", "cpsat" or "backtrack"; all give the same answer.

    Raises Contradiction if no layout fits, and UsageError for a bad argument. Raises TooHard after `timeout` seconds,
    with what was proved by then as its `partial`.
    """
    check_level(level, window)
    return solve_on(SearchContext(backends.load(backend), Deadline.of(timeout)), board, level, window)


def solve_on(context: SearchContext, board: Board, level: str = "total", window: int = DEFAULT_WINDOW) -> Result:
    """`solve` in a given `context`, which may remember fronts from the board before.

    Returns and raises the same, but leaves `check_level` to the caller.
    """
    check_board(board)
    try:
        if level in ("clues", "total"):
            return _solve_whole(quick_frontier(board) or Frontier(board), level == "total", context)
        return _solve_locally(board, level, window, context)
    except Unsatisfiable as failure:
        raise contradiction(board if level == "total" else Board(board.rows), failure, context) from None


def check_board(board: Board) -> None:
    """Raise UsageError unless `board` is a Board."""
    if not isinstance(board, Board):
        raise UsageError(f"expected a Board, not {type(board).__name__}: see Board.from_rows and Board.parse")


def check_level(level: str, window: int) -> None:
    """Raise UsageError unless `level` is known and `window` is an odd number from 5."""
    if level not in LEVELS:
        raise UsageError(f"unknown level {level!r}: choose from {', '.join(LEVELS)}")
    if not isinstance(window, int) or window < 5 or window % 2 == 0:
        raise UsageError(f"the window must be an odd number, 5 or more, not {window!r}")


def window_forces(board: Board, cell: Cell, mine: bool, window: int, context: SearchContext) -> bool:
    """Whether the clues inside the `window` around `cell` prove it a mine (if `mine`) or safe (if not).

    Raises TooHard at the deadline.
    """
    clues = clues_around(board, cell, context.deadline, radius=window // 2 - 1)
    denial: Constraint = (int(not mine), (index_of(board, cell),))
    return satisfy([denial, *[constraint for _, constraint in clues]], None, context) is None


def _solve_whole(frontier: Frontier | QuickFrontier, use_total: bool, context: SearchContext) -> Result:
    found = Findings()
    try:
        frontier.apply_pairs(context.deadline)
        system = frontier.system(context.deadline)
        find_forced(system, frontier.total() if use_total else None, context, found)
    except TooHard as limit:
        marks = frontier.marks().replace(bytes([UNDECIDED]), bytes([UNRESOLVED]))
        found.forced.pop(SEA, None)
        for variable in found.settled:
            marks[variable] = UNDECIDED
        limit.partial = _result(frontier, marks, found.forced)
        raise
    marks = frontier.marks()
    if SEA in found.forced:
        marks = marks.replace(bytes([UNDECIDED]), bytes([PROVED_MINE if found.forced.pop(SEA) else PROVED_SAFE]))
        for variable in system.names:
            marks[variable] = UNDECIDED
    return _result(frontier, marks, found.forced)


def _solve_locally(board: Board, level: str, window: int, context: SearchContext) -> Result:
    """The levels that look at a few clues at a time. They too refuse clues that cannot hold together."""
    frontier = Frontier(board)
    if level == "zeros":
        frontier.apply_zeros()
    else:
        frontier.apply_counts_once()
    marks = frontier.marks()
    found: dict[int, bool] = {}
    try:
        whole = _solve_whole(Frontier(board), False, context)
        if level == "subset":
            frontier.apply_counts(context.deadline)  # the same rules, on the whole board at once
            marks, system = frontier.marks(), frontier.system(context.deadline)
            for sentence in decide_by_subsets(system.constraints, context.deadline):
                found |= {system.names[number - 1]: sentence.need > 0 for number in sentence.variables}
        elif level == "window":
            # What a window forces, all clues force too: no other cell needs a look.
            for mine, cells in ((False, whole.safe), (True, whole.mines)):
                for cell in cells:
                    variable = index_of(board, cell)
                    if marks[variable] == UNDECIDED and window_forces(board, cell, mine, window, context):
                        found[variable] = mine
    except TooHard as limit:
        limit.partial = _result(frontier, marks.replace(bytes([UNDECIDED]), bytes([UNRESOLVED])), found)
        raise
    return _result(frontier, marks, found)


def _result(frontier: Frontier | QuickFrontier, marks: bytearray, forced: dict[int, bool]) -> Result:
    for variable, mine in forced.items():
        marks[variable] = PROVED_MINE if mine else PROVED_SAFE
    frozen, stride = bytes(marks), frontier.stride
    return Result(
        frontier.board,
        CellSet(frozen, stride, PROVED_SAFE),
        CellSet(frozen, stride, PROVED_MINE),
        CellSet(frozen, stride, UNDECIDED),
        CellSet(frozen, stride, UNRESOLVED),
    )

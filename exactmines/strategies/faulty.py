"""What a solver answers when it has one well-known bug.

Grading recognises bugs by these answers, and `generate --catch` looks for boards on which they lose marks.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..analysis.forced_cells import solve
from ..core.board import CLUES, FLAG, HIDDEN, Board, Cell, cells_showing, count_showing, redrawn, touching
from ..core.errors import Contradiction
from ..core.limits import Deadline, Timeout
from ..core.result import Result


class ClaimedCells(NamedTuple):
    safe: frozenset[Cell]
    mines: frozenset[Cell]


def all_hidden_safe(board: Board) -> ClaimedCells:
    """A sampler that accepted no sample: no cell was ever a mine, so it calls them all safe."""
    return ClaimedCells(frozenset(cells_showing(board, HIDDEN)), frozenset())


def total_ignored(board: Board, *, timeout: Timeout = None) -> ClaimedCells:
    """A complete solver that never looks at the total of mines."""
    return _answer(solve(board, level="clues", timeout=timeout))


def axes_swapped(right: ClaimedCells) -> ClaimedCells:
    """The `right` answer, with row and column exchanged in every cell."""
    return ClaimedCells(*(frozenset((col, row) for row, col in cells) for cells in right))


def one_pass(board: Board, *, timeout: Timeout = None) -> ClaimedCells | None:
    """The count rule, applied once. None if a second pass would find nothing, since to stop is then no bug."""
    deadline = Deadline.of(timeout)
    first = _answer(solve(board, level="count", timeout=deadline))
    after = Board(redrawn(board, {"S": first.safe, FLAG: first.mines}), board.total_mines)
    second = solve(after, level="count", timeout=deadline)
    return first if second.safe or second.mines else None


def edge_skipped(right: ClaimedCells, row: int, col: int) -> ClaimedCells:
    """The `right` answer, from a loop whose bounds leave out this row and this column."""
    return ClaimedCells(*(frozenset(cell for cell in cells if cell[0] != row and cell[1] != col) for cells in right))


class SolvedBoard(NamedTuple):
    """A board to be solved at a level, with the `right` answer."""

    board: Board
    level: str
    window: int
    right: ClaimedCells
    deadline: Deadline

    def solved(self, board: Board) -> ClaimedCells:
        """The answer at this level for a misread `board`. If no layout fits that, nothing is claimed."""
        try:
            return _answer(solve(board, level=self.level, window=self.window, timeout=self.deadline))
        except Contradiction:
            return ClaimedCells(frozenset(), frozenset())


class FaultyStrategy(NamedTuple):
    """A faulty strategy. It can lose marks only at `levels`, and `answers` has one for each usual form of the bug."""

    name: str
    levels: Sequence[str]
    answers: Callable[[SolvedBoard], Sequence[ClaimedCells]]


def _single_pass(case: SolvedBoard) -> list[ClaimedCells]:
    return [one_pass(case.board, timeout=case.deadline) or case.right]


def _edges(case: SolvedBoard) -> list[ClaimedCells]:
    return [edge_skipped(case.right, 0, 0), edge_skipped(case.right, case.board.height - 1, case.board.width - 1)]


def _flags_not_counted(case: SolvedBoard) -> list[ClaimedCells]:
    """Flags are not taken off the clues, which at best makes those useless; or they are not taken off the total."""
    board = case.board
    spoilt = {clue for flag in cells_showing(board, FLAG) for clue in touching(board, flag, CLUES)}
    answers = [case.solved(Board(redrawn(board, {"S": spoilt}), board.total_mines))]
    if case.level == "total" and board.total_mines is not None:
        answers.append(case.solved(Board(board.rows, board.total_mines + count_showing(board, FLAG))))
    return answers


_ABOVE_COUNT = ("subset", "window", "clues", "total")

NO_SAMPLE = FaultyStrategy(
    "no accepted sample as proof", ("window", "total"), lambda case: [all_hidden_safe(case.board)]
)
"""Its answer is that of a run which accepted no sample. How likely such a run is depends on the board."""

FAULTS = (
    NO_SAMPLE,
    FaultyStrategy("the total ignored", ("total",), lambda case: [total_ignored(case.board, timeout=case.deadline)]),
    FaultyStrategy("a single pass", _ABOVE_COUNT, _single_pass),
    FaultyStrategy("axes swapped", ("zeros", "count", *_ABOVE_COUNT), lambda case: [axes_swapped(case.right)]),
    FaultyStrategy("the edge mishandled", ("zeros", "count", *_ABOVE_COUNT), _edges),
    FaultyStrategy("flags not counted", ("count", *_ABOVE_COUNT), _flags_not_counted),
)


def _answer(result: Result) -> ClaimedCells:
    return ClaimedCells(frozenset(result.safe), frozenset(result.mines))

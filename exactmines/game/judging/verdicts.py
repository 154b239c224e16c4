"""The verdict on one move."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ...analysis.flags import check_flags
from ...analysis.forced_cells import check_board, solve
from ...claims.coordinates import checked_coordinates
from ...core.board import CLUES, FLAG, HIDDEN, SAFE, Board, Cell, count_showing, on_grid, touching
from ...core.errors import Contradiction
from ...core.limits import Deadline, Timeout
from ...core.result import Result
from .replies import NamedMove, move_in

if TYPE_CHECKING:
    from ...analysis.odds import Odds

FlagKind = Literal["flag", "unproven flag", "wrong flag"]
GuessKind = Literal["forced guess", "needless guess"]
Kind = Literal["proved", GuessKind, "fatal", FlagKind, "illegal", "unreadable"]

OPENINGS = ("proved", "forced guess", "needless guess", "fatal")


@dataclass(frozen=True)
class MoveVerdict:
    """What `judge` returns: the `kind` of a move on `cell`, which is None only if the kind is "unreadable".

    `risk` is the probability of a mine on the cell, and `least_risk` the least on any covered cell. Both are None on a
    board without a total, and `risk` also for a move that is illegal or unreadable.
    """

    kind: Kind
    cell: Cell | None
    risk: Fraction | None
    least_risk: Fraction | None


def kind_of_flag(is_mine: bool | None) -> FlagKind:
    """`is_mine` is None for a cell that is undecided."""
    return "unproven flag" if is_mine is None else "flag" if is_mine else "wrong flag"


def kind_of_opening(
    is_mine: bool | None, some_cell_is_safe: Callable[[], bool]
) -> Literal["proved", "fatal", GuessKind]:
    """The second question takes a search of the whole board, so it is asked only about a guess."""
    if is_mine is not None:
        return "fatal" if is_mine else "proved"
    return "needless guess" if some_cell_is_safe() else "forced guess"


def judge(
    board: Board,
    move: Any,
    *,
    coords: str = "row,col",
    base: int = 0,
    origin: str = "top",
    trust_flags: bool = False,
    timeout: Timeout = None,
) -> MoveVerdict:
    """Return the exact `MoveVerdict` on a `move`, from `board` alone.

    `move` is a cell to open, ("flag", cell), or a language model's reply, of which the last action counts. `coords`
    ("row,col" or "x,y"), `base` (0 or 1) and `origin` ("top" or "bottom") say how it names cells. An `F` on the board
    is a player's flag, and counts as a mine only if it is proved, or with `trust_flags`.

    Raises Contradiction if no layout fits, TooHard after `timeout` seconds, and UsageError for a bad argument.

    >>> judge(Board(["1??", "???"], mines=1), "The 1 needs one mine. Answer: uncover (1, 1)")
    MoveVerdict(kind='needless guess', cell=(1, 1), risk=Fraction(1, 3), least_risk=Fraction(0, 1))
    """
    check_board(board)
    named, deadline = move_in(move, checked_coordinates(coords, base, origin), board.height), Deadline.of(timeout)
    return Judge(board if trust_flags else check_flags(board, timeout=deadline), deadline, board).verdict(named)


class Judge:
    """Any number of moves on one `board`, whose flags are all known mines. The player had it `as_flagged`.

    Its methods raise Contradiction if no layout fits, and TooHard at the deadline.
    """

    def __init__(self, board: Board, deadline: Deadline, as_flagged: Board | None = None) -> None:
        self._board, self._deadline = board, deadline
        self._as_flagged = board if as_flagged is None else as_flagged

    def verdict(self, move: NamedMove | None) -> MoveVerdict:
        least = self.least_risk
        if move is None:
            return MoveVerdict("unreadable", None, None, least)
        if not (cells := self._cells_of(move)):
            return MoveVerdict("illegal", move.cell, None, least)
        is_mine, risk = self._on_cell(cells[0]) if len(cells) == 1 else self._on_any_of(cells)
        kind = kind_of_flag(is_mine) if move.action == "flag" else kind_of_opening(is_mine, self._has_safe_cell)
        return MoveVerdict(kind, move.cell, risk, least)

    def risk(self, cell: Cell) -> Fraction:
        """For a covered cell of a board that has a total."""
        return self._odds[cell] if self._board[cell] == HIDDEN else Fraction(self._board[cell] == FLAG)

    def risk_of_any(self, cells: list[Cell]) -> Fraction:
        """The same for opening all `cells` at once."""
        risk = self.risk(cells[0]) if len(cells) == 1 else self._on_any_of(cells)[1]
        assert risk is not None
        return risk

    def _cells_of(self, move: NamedMove) -> list[Cell]:
        """Those that the move opens or flags, which are none if it is illegal."""
        shown, (action, cell) = self._as_flagged, move
        if not on_grid(cell, shown.height, shown.width):
            return []
        if action == "chord":
            fits = shown[cell] == str(len(touching(shown, cell, FLAG)))
            return touching(shown, cell, HIDDEN + SAFE) if fits else []
        return [] if shown[cell] in CLUES or (action == "flag" and shown[cell] == FLAG) else [cell]

    def _on_cell(self, cell: Cell) -> tuple[bool | None, Fraction | None]:
        """Whether it is a mine, or None if that is undecided; and its risk."""
        if self._board.total_mines is not None:
            risk = self.risk(cell)
            return None if 0 < risk < 1 else risk == 1, risk
        if self._board[cell] != HIDDEN:
            return self._board[cell] == FLAG, None
        return None if cell in self._result.undecided else cell in self._result.mines, None

    def _on_any_of(self, cells: list[Cell]) -> tuple[bool | None, Fraction | None]:
        """The same for a mine on at least one of the cells, as a chord opens them all at once."""
        has_total = self._board.total_mines is not None
        if all(self._on_cell(cell)[0] is False for cell in cells):
            return False, Fraction(0) if has_total else None
        survived = Judge(self._board.with_cells(dict.fromkeys(cells, SAFE)), self._deadline)
        try:
            survived._has_safe_cell()
        except Contradiction:
            return True, Fraction(1) if has_total else None
        return None, 1 - Fraction(survived._odds.layouts, self._odds.layouts) if has_total else None

    def _has_safe_cell(self) -> bool:
        if self._board.total_mines is not None:
            return self.least_risk == 0
        return bool(self._result.safe) or count_showing(self._board, SAFE) > 0

    @cached_property
    def least_risk(self) -> Fraction | None:
        """This solves the board in any case, so that no verdict is given on one that is impossible."""
        if self._board.total_mines is None:
            _ = self._result
            return None
        safest = next(iter(self._odds.safest), None)
        if count_showing(self._board, SAFE):
            return Fraction(0)
        return self._odds[safest] if safest else Fraction(1) if count_showing(self._board, FLAG) else None

    @cached_property
    def _odds(self) -> "Odds":
        from ...analysis.odds import probabilities

        return probabilities(self._board, timeout=self._deadline)

    @cached_property
    def _result(self) -> Result:
        return solve(self._board, timeout=self._deadline)

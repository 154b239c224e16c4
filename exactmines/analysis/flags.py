"""A flag is a player's opinion. Advice relies on one only once the clues, the known mines and the total prove it."""

from collections.abc import Sequence, Set
from typing import Annotated, NamedTuple, TypedDict

from ..core.board import FLAG, HIDDEN, Board, Cell, count_showing
from ..core.errors import Contradiction, TooHard
from ..core.index import cells_in
from ..core.limits import Deadline, Timeout
from ..core.phrases import cell_list
from ..core.records import Cells
from ..core.result import Result
from ..engine import backends
from ..engine.front import SearchContext
from ..formats import Reading
from .forced_cells import check_board, solve_on


class Flags(NamedTuple):
    """What became of a board's flags. If they are `trusted`, all are known mines, and the lists are empty.

    A `wrong` flag is on a safe cell. An `unproven` one is on a cell that was not proved to be either.
    """

    trusted: bool = False
    known_mines: Sequence[Cell] = ()
    wrong: Sequence[Cell] = ()
    unproven: Sequence[Cell] = ()

    @property
    def doubted(self) -> set[Cell]:
        return {*self.wrong, *self.unproven}


class KnownMinesRecord(TypedDict, total=False):
    known_mines: Annotated[Cells, "The cells whose `F` was given as a mine and not as a flag, if any."]


class FlagsRecord(KnownMinesRecord, total=False):
    wrong_flags: Annotated[Cells, "Unless flags are trusted: those on safe cells."]
    unproven_flags: Annotated[Cells, "Unless flags are trusted: those that were not proved either way."]
    trust_flags: Annotated[bool, "If the board has flags, and they were trusted."]


class CheckedBoard(NamedTuple):
    """A `board` with only the flags that advice may rely on.

    If checking them took a solve, `result` is that of `board` at level "total". If a contradiction or a limit ended
    that solve, it is the `stop`, and `result` has at most what was proved by then.
    """

    board: Board
    flags: Flags
    result: Result | None = None
    stop: Contradiction | TooHard | None = None


def check_flags(board: Board, *, timeout: Timeout = None) -> Board:
    """Return `board` with only those flags that its clues and total prove. Any other flag becomes a hidden cell.

    Every other function takes an `F` as a known mine, so call this first on a board that a player has flagged.
    Raises Contradiction if no layout fits even without the flags, and TooHard after `timeout` seconds.

    >>> check_flags(Board(["FF?", "121"])).rows
    ('F??', '121')
    """
    check_board(board)
    checked = check_reading(Reading(board, flags=cells_in(board.rows, FLAG)), Deadline.of(timeout))
    if checked.stop is not None:
        raise checked.stop
    return checked.board


def check_reading(reading: Reading, deadline: Deadline, *, trust: bool = False, backend: str = "sat") -> CheckedBoard:
    """Solve the board with its flags hidden, and put back those that turn out to be mines."""
    if trust:
        return CheckedBoard(reading.board, Flags(trusted=True))
    known_mines = reading.known_mines
    if not reading.flags:
        return CheckedBoard(reading.board, Flags(known_mines=known_mines))
    unflagged, stop = only_known_mines(reading), None
    try:
        result = solve_on(SearchContext(backends.load(backend), deadline), unflagged)
    except Contradiction as conflict:
        return CheckedBoard(unflagged, Flags(known_mines=known_mines), stop=conflict)
    except TooHard as limit:
        if limit.partial is None:
            return CheckedBoard(unflagged, Flags(known_mines=known_mines, unproven=list(reading.flags)), stop=limit)
        result, stop = limit.partial, limit
    wrong, unproven = doubtful_flags(reading.flags, result)
    board = reading.board.with_cells(dict.fromkeys([*wrong, *unproven], HIDDEN)) if wrong or unproven else reading.board
    result = Result(board, result.safe, result.mines - reading.flags, result.undecided, result.unresolved)
    return CheckedBoard(board, Flags(False, known_mines, wrong, unproven), result, stop)


def doubtful_flags(flags: Set[Cell], unflagged: Result) -> tuple[list[Cell], list[Cell]]:
    """The `flags` that are wrong and those that are unproven, given the result for the board without them."""
    doubtful = sorted(flags - unflagged.mines)
    return [f for f in doubtful if f in unflagged.safe], [f for f in doubtful if f not in unflagged.safe]


def without_flags(board: Board) -> Board:
    """A copy of `board` with each `F` hidden again, and the same total."""
    return Board([row.replace(FLAG, HIDDEN) for row in board.rows], board.total_mines)


def only_known_mines(reading: Reading) -> Board:
    """The board that was read, with the player's flags hidden."""
    board, known_mines = without_flags(reading.board), reading.known_mines
    return board.with_cells(dict.fromkeys(known_mines, FLAG)) if known_mines else board


def flags_record(board: Board, flags: Flags) -> FlagsRecord:
    """What became of the flags. An `F` reads back as a flag to check, unless these keys say that it was given."""
    if flags.trusted:
        return {"trust_flags": True} if count_showing(board, FLAG) else {}
    record: FlagsRecord = {"wrong_flags": sorted(flags.wrong), "unproven_flags": sorted(flags.unproven)}
    if flags.known_mines:
        record["known_mines"] = sorted(flags.known_mines)
    return record


def flag_remarks(flags: Flags, *, even_if_none: bool = False) -> list[str]:
    """The flags that the answer does not rely on, each by name."""
    lists = {"Wrong flags": flags.wrong, "Unproven flags": flags.unproven}
    return [
        f"{name}: {cell_list(cells, most=len(cells)) or 'none'}"
        for name, cells in lists.items()
        if cells or even_if_none
    ]

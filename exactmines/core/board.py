"""What a player sees: the board, its cells and their neighbours."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from .errors import BoardError, UsageError

Cell = tuple[int, int]
"""(row, col), from 0, with the origin at the top left."""

CLUES = "012345678"
HIDDEN, FLAG, SAFE = "?", "F", "S"
SYMBOLS = CLUES + HIDDEN + FLAG + SAFE
MINE = "M"
"""How files and drawings tell a certain mine from a player's flag. A Board has `F` for both."""
MAX_CELLS = 4_000_000

DIRECTIONS = (-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)
"""The steps (down, right) from a cell to its neighbours, in reading order."""

_IS_SYMBOL = bytes(chr(byte) in SYMBOLS for byte in range(256))


def neighbours(cell: Cell, height: int, width: int) -> list[Cell]:
    """The cells that touch `cell`, in reading order."""
    row, col = cell
    return [
        (row + down, col + right) for down, right in DIRECTIONS if 0 <= row + down < height and 0 <= col + right < width
    ]


def on_grid(cell: Cell, height: int, width: int) -> bool:
    return 0 <= cell[0] < height and 0 <= cell[1] < width


def span_around(centre: int, most: int, size: int) -> range:
    """As many of `size` rows or columns as there are, up to `most`, with `centre` as near the middle as can be."""
    first = max(0, min(centre - most // 2, size - most))
    return range(first, min(first + most, size))


def check_size(height: int, width: int) -> None:
    if height < 1 or width < 1:
        raise BoardError("no board: it needs at least one row and one column")
    if height * width > MAX_CELLS:
        raise BoardError(f"a board of {width}x{height} is past the limit of {MAX_CELLS:,} cells")


class Board:
    """An immutable position: `0`-`8` clue, `?` hidden, `F` known mine, `S` covered but known to be safe.

    `mines` is the total on the board, flagged ones included, or None if the clues alone are to decide.
    Raises BoardError if the rows are not a rectangle of these symbols, or the total is no whole number of 0 or more.

    >>> board = Board(["1??", "???"], mines=1)
    >>> board[0, 0], board.neighbours((0, 0))
    ('1', [(0, 1), (1, 0), (1, 1)])
    >>> board.with_cells({(1, 2): "0"}).rows
    ('1??', '??0')
    """

    __slots__ = ("_rows", "_total")

    def __init__(self, rows: Iterable[str], mines: int | None = None) -> None:
        self._rows = _checked_rows(rows)
        self._total = None if mines is None else _checked_total(mines)

    @classmethod
    def from_rows(cls, rows: Iterable[str], mines: int | None = None) -> "Board":
        """A board from one string a row, in exactly the symbols `0`-`8`, `?`, `F` and `S`. Raises BoardError if not."""
        return cls(rows, mines)

    @staticmethod
    def parse(
        text: str,
        *,
        mines: int | None = None,
        mines_left: int | None = None,
        no_total: bool = False,
        format: str | None = None,
        symbols: str | Mapping[str, str] | None = None,
        header: bool | None = None,
        split: bool | None = None,
    ) -> "Board":
        """The board in a text, in any notation. The options and errors are those of `exactmines.read`."""
        from ..formats import ReadOptions, read_board

        return read_board(text, ReadOptions(mines, mines_left, no_total, format, symbols, header, split)).board

    @staticmethod
    def from_array(cells: Any, *, mines: int | None = None, symbols: str | Mapping[str, str] | None = None) -> "Board":
        """A board from a NumPy array, a tensor or nested lists, with or without a channel axis of length 1.

        Values such as -1, 9 or NaN mean what the game's rules allow. If that leaves a doubt, BoardError asks for
        `symbols`, as in "hidden=-1 flag=-2".
        """
        from ..formats.arrays import board_from_array

        return board_from_array(cells, mines, symbols)

    @property
    def rows(self) -> tuple[str, ...]:
        """One string a row, from the top."""
        return self._rows

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self._rows)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self._rows[0])

    @property
    def total_mines(self) -> int | None:
        """All mines on the board, flagged ones included, or None if that is not known."""
        return self._total

    @property
    def hidden(self) -> Set[Cell]:
        """The cells that show `?`, as a set that iterates in reading order."""
        return dict.fromkeys(cells_showing(self, HIDDEN)).keys()

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The up to eight cells that touch `cell`, in reading order. Raises UsageError if it is off the board."""
        return neighbours(grid_cell(cell, self.height, self.width), self.height, self.width)

    def with_cells(self, changes: Mapping[Cell, str | int]) -> "Board":
        """A new board with the same total, on which each of these cells shows its symbol or clue.

        Raises UsageError for a cell that is off the board, or a value that is not one of 0-8, `?`, `F` and `S`.
        """
        if not isinstance(changes, Mapping):
            raise UsageError('the changes must map cells to symbols, as in {(1, 2): "3"}')
        marks: dict[str, list[Cell]] = {}
        for cell, value in changes.items():
            if len(symbol := str(value)) != 1 or symbol not in SYMBOLS:
                raise UsageError(f"a cell shows one of 0-8, ?, F and S, not {value!r}")
            marks.setdefault(symbol, []).append(grid_cell(cell, self.height, self.width))
        return Board(redrawn(self, marks), self._total)

    def __getitem__(self, cell: Cell) -> str:
        """The symbol that `board[row, col]` shows. Raises UsageError if the cell is off the board."""
        row, col = grid_cell(cell, self.height, self.width)
        return self._rows[row][col]

    __iter__ = None  # else Python would iterate by board[0], board[1] and so on

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self._rows, self._total) == (other._rows, other._total)

    def __hash__(self) -> int:
        return hash((self._rows, self._total))

    def __repr__(self) -> str:
        total = "" if self._total is None else f", mines={self._total}"
        return f"Board.from_rows({list(self._rows)}{total})"

    def __str__(self) -> str:
        """The board in our own file format."""
        total = [] if self._total is None else [f"mines: {self._total}"]
        return "\n".join([*total, *self._rows])

    def _repr_svg_(self) -> str | None:
        from ..render.svg import board_svg

        return board_svg(self)


def cells_showing(board: Board, symbols: str) -> Iterator[Cell]:
    """The cells that show one of `symbols`, in reading order."""
    return ((r, c) for r, row in enumerate(board.rows) for c, symbol in enumerate(row) if symbol in symbols)


def count_showing(board: Board, symbol: str) -> int:
    return "".join(board.rows).count(symbol)


def touching(board: Board, cell: Cell, symbols: str) -> list[Cell]:
    """The neighbours of `cell` that show one of `symbols`."""
    rows = board.rows
    return [(r, c) for r, c in neighbours(cell, len(rows), len(rows[0])) if rows[r][c] in symbols]


def redrawn(board: Board, marks: Mapping[str, Iterable[Cell]]) -> list[str]:
    """The board's rows with each symbol of `marks` written over its cells."""
    rows = [list(row) for row in board.rows]
    for symbol, cells in marks.items():
        for r, c in cells:
            rows[r][c] = symbol
    return ["".join(row) for row in rows]


def grid_cell(cell: Cell, height: int, width: int) -> Cell:
    """`cell` as a pair of ints, provided that it is on a board of that size."""
    try:
        row, col = map(operator.index, cell)
    except (TypeError, ValueError):
        raise UsageError(f"a cell is a pair of whole numbers (row, col), not {cell!r}") from None
    if not on_grid((row, col), height, width):
        raise UsageError(
            f"({row}, {col}) is off the board: rows go from 0 to {height - 1}, columns from 0 to {width - 1}"
        )
    return row, col


def hidden_cell(board: Board, cell: Cell) -> Cell:
    """`cell` as a pair of ints, provided that it is a `?` of the board."""
    row, col = grid_cell(cell, board.height, board.width)
    if board.rows[row][col] != HIDDEN:
        raise UsageError(f"({row}, {col}) is not a hidden cell: it shows {board.rows[row][col]}")
    return row, col


def whole_number(value: Any, name: str, *, least: int = 0, most: int | None = None) -> int:
    """The argument called `name` as an int, provided that it is one, and in range."""
    if (
        isinstance(value, bool)
        or not hasattr(value, "__index__")
        or value < least
        or (most is not None and value > most)
    ):
        bounds = f"{least} or more" if most is None else f"from {least} to {most}"
        raise UsageError(f"the {name} must be a whole number, {bounds}, not {value!r}")
    return operator.index(value)


def _checked_rows(given: Iterable[str]) -> tuple[str, ...]:
    if isinstance(given, str):
        raise BoardError("the rows must be a list of strings; Board.parse reads a whole text")
    try:
        rows = tuple(given)
        text = "".join(rows)
    except TypeError:
        raise BoardError("the rows must be a list of strings") from None
    check_size(len(rows), len(rows[0]) if rows else 0)
    if len(set(map(len, rows))) > 1 or not text.isascii() or 0 in text.encode().translate(_IS_SYMBOL):
        raise next(_faults(rows))
    return rows


def _faults(rows: tuple[str, ...]) -> Iterator[BoardError]:
    width = len(rows[0])
    for line, row in enumerate(rows, 1):
        for column, symbol in enumerate(row, 1):
            if symbol not in SYMBOLS:
                yield BoardError(f"{symbol!r} is not one of 0-8, ?, F and S", line=line, column=column)
        if len(row) != width:
            cause = f"this row has {len(row)} cells, but the first has {width}"
            yield BoardError(cause, line=line, column=min(len(row), width) + 1)


def _checked_total(mines: Any) -> int:
    if isinstance(mines, bool) or not hasattr(mines, "__index__"):
        raise BoardError(f"the total of mines must be a whole number, not {mines!r}")
    total = operator.index(mines)
    if total < 0:
        raise BoardError("the total of mines cannot be negative")
    return total

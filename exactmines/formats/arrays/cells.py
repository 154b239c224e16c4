"""From nested lists to a grid of symbols, whether the lists were parsed from a file or are an array in memory.

NumPy's arrays and tensors are known by their `shape` and `tolist`, so neither library is imported.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, pairwise
from math import prod
from typing import Any

from ...core.board import CLUES, Board
from ...core.errors import BoardError
from ..grid import BLANK, Grid, check_rectangle, plain, stand_ins
from ..limits import BOARDS, CELLS, SizeLimit
from ..reading import ReadOptions
from ..symbols import Alphabet, read_position
from ..totals import with_total

LISTS = (list, tuple)

_PLAIN_TYPES = {int, float, str, bool, type(None)}
_MOST_AXES = 4


def board_from_array(cells: Any, mines: int | None, symbols: str | Mapping[str, str] | None) -> Board:
    CELLS.check(prod(getattr(cells, "shape", ())))
    grid = grid_of(_two_axes(_as_lists(cells, 0)), CELLS)
    # The caller says that this is a board, so -1 among clues is a covered cell even if each must be a mine.
    # Only a mask, or a grid without a clue, would turn into something untrue.
    shown = set("".join(grid.rows))
    may_be_layout = shown <= {"0", "1"} or not shown & set(CLUES[1:])
    draft = read_position(grid, Alphabet(symbols), kind="an array", may_be_layout=may_be_layout, is_array=True)
    return with_total(draft, ReadOptions(mines)).board


def grid_of(rows: Sequence[Any], limit: SizeLimit) -> Grid:
    """The grid of rows that are each a list of cells, or a string with one character a cell."""
    limit.check(len(rows))
    kinds = set(map(type, rows))
    if not all(issubclass(kind, (str, *LISTS)) for kind in kinds):
        line = next(line for line, row in enumerate(rows, 1) if not isinstance(row, (str, *LISTS)))
        raise BoardError("a row must be a string or a list of cells", line=line)
    if kinds == {str}:
        rows = rows if "".join(rows).isascii() else list(map(plain, rows))
    elif str in kinds:
        rows = [plain(row).replace(" ", "") if isinstance(row, str) else row for row in rows]
    limit.check(sum(map(len, rows)))
    grid = Grid(list(rows)) if kinds == {str} else _spelled(rows)
    check_rectangle(grid)
    return grid


def spelling(value: Any) -> str:
    """A value as a cell of a spreadsheet would show it."""
    if isinstance(value, str):
        return plain(value).strip() or BLANK
    if value is None or value != value:  # only NaN differs from itself
        return BLANK
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return str(int(value)) if abs(value) < 10**99 else "a huge number"
    return str(value) if isinstance(value, float) else "[...]"


def are_packed_boards(lists: Sequence[Any], options: ReadOptions) -> bool:
    """Whether each list is a board of one string a row, such as `["1??", "???"]`, rather than a row of cells."""
    strings: set[str] = set()
    for rows in lists[: BOARDS.most]:
        if not (isinstance(rows, LISTS) and len(rows) > 1 and set(map(type, rows)) == {str}):
            return False
        strings.update(rows)
    cells = set(map(spelling, strings))
    if any(len(cell) == 1 for cell in cells):
        return False
    words = cells - Alphabet(options.symbols).given.keys()
    return not all(re.fullmatch(r"-?[0-9]{1,2}|[A-Za-z][a-z]++", word) for word in words)


def _spelled(rows: Sequence[Any]) -> Grid:
    cells = list(chain.from_iterable(rows))
    kinds = set(map(type, cells))
    # An array has many cells but few values. Booleans among numbers go one by one, since True == 1.
    if not (kinds <= {int, float, str, type(None)} or kinds == {bool}):
        cells = list(map(spelling, cells))
    symbols = {value: spelling(value) for value in set(cells)}
    short = stand_ins(symbols.values())
    text = "".join(map({value: short.get(symbol, symbol) for value, symbol in symbols.items()}.__getitem__, cells))
    ends = pairwise(accumulate(map(len, rows), initial=0))
    return Grid([text[start:end] for start, end in ends], {cell: symbol for symbol, cell in short.items()})


def _as_lists(value: Any, depth: int) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if not isinstance(value, LISTS) or _PLAIN_TYPES.issuperset(map(type, value)):
        return value
    if depth >= _MOST_AXES:
        raise BoardError("no board: the array has too many axes")
    return [_as_lists(item, depth + 1) for item in value]


def _shape(value: Any) -> list[int]:
    shape = []
    while isinstance(value, LISTS):
        shape.append(len(value))
        value = value[0] if value else None
    return shape


def _two_axes(rows: Any) -> Any:
    """The rows, without a channel or batch axis of length 1 at either end."""
    shape = given = _shape(rows)
    while len(shape) > 2 and shape[0] == 1 and (len(shape) > 3 or shape[2] > 1):
        rows, shape = rows[0], shape[1:]
    if len(shape) == 3 and all(isinstance(row, LISTS) and all(_shape(cell) == [1] for cell in row) for row in rows):
        return [[cell[0] for cell in row] for row in rows]
    if not shape:
        raise BoardError(f"an array or a list of rows is wanted, not {type(rows).__name__}; Board.parse reads a text")
    if len(shape) > 2 or 0 in shape or (len(shape) == 1 and not isinstance(rows[0], str)):
        raise BoardError(f"a board has rows and columns, and one value a cell, but this has shape {tuple(given)}")
    return rows

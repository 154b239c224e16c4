"""The *index* of a cell: one integer that stands for it, in the engine and in every flat copy of a board.

The rows are laid end to end inside a blank margin (`.` here), so a cell's neighbours are always the same eight steps
away, and no step needs a test for the edge. One blank column serves as the right margin of a row and the left margin
of the next. A board 3 wide has a *stride* of 4:

    . . . .      0  1  2  3
    1 ? ? .      4  5  6  7      (0, 0) has index 4, and (1, 2) has index 10
    1 F ? .      8  9 10 11
    . . . . .   12 13 14 15 16

The step up and left from (0, 0) gives -1, which Python reads as the last blank.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import accumulate, count, repeat
from operator import add
from typing import Protocol

from .board import DIRECTIONS, Cell


class HasWidth(Protocol):
    """A board, a layout or a view of a game. Indices depend on the width alone."""

    @property
    def width(self) -> int: ...


def stride_of(grid: HasWidth) -> int:
    """The step from a cell to the one below it."""
    return grid.width + 1


def index_of(grid: HasWidth, cell: Cell) -> int:
    return (cell[0] + 1) * (grid.width + 1) + cell[1]


def cell_at(grid: HasWidth, index: int) -> Cell:
    stride = grid.width + 1
    return divmod(index - stride, stride)


def neighbour_steps(grid: HasWidth) -> tuple[int, ...]:
    """What to add to an index to reach each neighbour, in reading order."""
    stride = stride_of(grid)
    return tuple([down * stride + right for down, right in DIRECTIONS])


def padded(rows: Sequence[str]) -> str:
    """The symbol of each cell at its index, with spaces for the margin."""
    blank_row = " " * (len(rows[0]) + 1)
    return f"{blank_row}{' '.join(rows)} {blank_row} "


def find_all(data: bytes | bytearray, byte: int, offset: int = 0) -> list[int]:
    """Every index of `byte`, plus `offset`. Cutting at each and adding up the lengths keeps the loop in C."""
    return list(map(add, accumulate(map(len, data.split(b"%c" % byte)[:-1])), count(offset)))


class CellSet(Set[Cell]):
    """The cells that carry one mark in `marks`, which has a byte at each index. They are listed only on demand."""

    __slots__ = ("_mark", "_marks", "_stride")

    def __init__(self, marks: bytes, stride: int, mark: int) -> None:
        self._marks, self._stride, self._mark = marks, stride, mark

    def __contains__(self, cell: object) -> bool:
        match cell:
            case tuple((row, col)) if hasattr(row, "__index__") and hasattr(col, "__index__"):
                index = (row + 1) * self._stride + col
                inside = 0 <= col < self._stride and 0 <= index < len(self._marks)
                return bool(inside and self._marks[index] == self._mark)
        return False

    def __iter__(self) -> Iterator[Cell]:
        return map(divmod, find_all(self._marks, self._mark, -self._stride), repeat(self._stride))

    def __len__(self) -> int:
        return self._marks.count(self._mark)

    def __sub__(self, other: Set[object]) -> Set[Cell]:
        """Two sets on one board are subtracted as whole numbers, a byte for each cell, without listing either."""
        if not (isinstance(other, CellSet) and other._stride == self._stride):
            return super().__sub__(other)
        rest = self._as_number() & ~other._as_number()
        return CellSet(rest.to_bytes(len(self._marks), "little"), self._stride, 1)

    def _as_number(self) -> int:
        only_mark = bytes(self._mark) + b"\1" + bytes(255 - self._mark)
        return int.from_bytes(self._marks.translate(only_mark), "little")

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return "{" + ", ".join(map(str, self)) + "}" if self else "set()"

    @classmethod
    def _from_iterable(cls, cells: Iterable[Cell]) -> frozenset[Cell]:  # type: ignore[override]
        return frozenset(cells)


def cells_in(rows: Sequence[str], symbol: str) -> CellSet:
    """The cells of a board's `rows` that show `symbol`."""
    return CellSet(padded(rows).encode(), len(rows[0]) + 1, ord(symbol))

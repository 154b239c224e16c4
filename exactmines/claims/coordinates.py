"""The ways in which a pair of numbers can name a cell, and the search for one that fits better."""

from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, NamedTuple, TypeVar

from ..core.board import Cell
from ..core.errors import UsageError

C = TypeVar("C")

ORDERS, BASES, ORIGINS = ("row,col", "x,y"), (0, 1), ("top", "bottom")


class Coordinates(NamedTuple):
    """The order of the axes, the number of the first row and column, and the edge that rows count from."""

    order: str = "row,col"
    base: int = 0
    origin: str = "top"

    def cell(self, pair: tuple[int, int], height: int) -> Cell:
        """The cell that `pair` names. It may be off the board."""
        row, col = pair if self.order == "row,col" else pair[::-1]
        return (row - self.base if self.origin == "top" else height - 1 - row + self.base), col - self.base

    def pair(self, cell: Cell, height: int) -> tuple[int, int]:
        row, col = (cell[0] if self.origin == "top" else height - 1 - cell[0]) + self.base, cell[1] + self.base
        return (row, col) if self.order == "row,col" else (col, row)

    def others(self) -> list["Coordinates"]:
        """All other conventions, those that differ least first."""
        others = [Coordinates(*choice) for choice in product(ORDERS, BASES, ORIGINS) if choice != self]
        return sorted(others, key=lambda other: sum(ours != theirs for ours, theirs in zip(self, other)))

    def as_options(self) -> dict[str, object]:
        """The options that declare this convention, by the names that the command and the service share."""
        return {"coords": self.order, "base": self.base, "origin": self.origin}

    def __str__(self) -> str:
        return f"{self.order} from {self.base}, origin {self.origin} left"


def checked_coordinates(coords: str, base: int, origin: str) -> Coordinates:
    """Raises UsageError for a value that is none of the choices."""
    for name, value, choices in ("coords", coords, ORDERS), ("base", base, BASES), ("origin", origin, ORIGINS):
        if value not in choices:
            raise UsageError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")
    return Coordinates(coords, base, origin)


def better_fits(conventions: Iterable[C], evidence: Callable[[C], Any]) -> list[C]:
    """Those of `conventions` for which there is evidence, the strongest first. Ties keep their order.

    Among so many conventions one often suits a few claims by chance, and how much rules that out depends on what is
    weighed: claims, moves, a student's files or a batch's lines. So the caller's `evidence` returns a false value
    where there is too little, and else a strength that can be compared.
    """
    strengths = {each: strength for each in conventions if (strength := evidence(each))}
    return sorted(strengths, key=strengths.__getitem__, reverse=True)

"""50/50s: two sets of cells that can swap their mines without any other cell's clue changing."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.board import Board, Cell
from ...core.limits import Deadline
from .position import BitGrid, CellBits, Position, Rule, TooWide, indices, position_of

MOST_MISSING_BY_PAIR, MOST_MISSING_BY_SQUARE = 2, 2
"""A 50/50 that needs more mines than these around it is too unlikely to be worth a count."""


class Threat(NamedTuple):
    """A 50/50 that may form: in so many `layouts`, all of `walls` are mines, and so is one given half of `cells`."""

    cells: CellBits
    walls: CellBits
    layouts: int


def unavoidable(board: Board, deadline: Deadline) -> list[tuple[Cell, ...]]:
    """The cells of each 50/50 that is proved: a pair, a chain or a square that no later clue can settle.

    None is found on a board that is too large for look-ahead, or has no total. Raises TooHard past the `deadline`.
    """
    try:
        grid, position = position_of(board, deadline)
        return [tuple(map(grid.cell, indices(cells))) for cells in proved(grid, position)]
    except TooWide:
        return []


def proved(grid: BitGrid, position: Position) -> Iterator[CellBits]:
    """Sets of cells in which one half or the other has the mines, and no cell that could be opened can tell which."""
    halves = position.mined_in(position.layouts // 2) if position.layouts % 2 == 0 else 0
    while halves:
        first = halves & -halves
        supposed = position.given((first, 0))
        assert supposed is not None
        # Between two cells that are each a mine in half the layouts, an implication holds both ways.
        safe, mines = supposed.mined_in(0) & halves, supposed.mined_in(supposed.layouts) & halves
        cells = safe | mines
        halves ^= cells
        witnesses = grid.spread(cells) & ~(cells | grid.flagged | position.mined_in(position.layouts))
        if safe.bit_count() == mines.bit_count() and all(
            (around & safe).bit_count() == (around & mines).bit_count()
            for around in map(grid.around, indices(witnesses))
        ):
            yield cells


def threats(grid: BitGrid, position: Position) -> Iterator[Threat]:
    """The pairs and squares that a few more mines would turn into 50/50s."""
    for one, other, walls in _shapes(grid):
        rules: list[Rule] = [(one | walls, (one | walls).bit_count()), (other, 0)]
        if formed := position.given(*rules):
            yield Threat(one | other, walls, formed.layouts)


def _shapes(grid: BitGrid) -> Iterator[tuple[CellBits, CellBits, CellBits]]:
    """The halves of each pair and square, and the few hidden cells that alone could tell them apart."""
    hidden, down = grid.hidden, grid.stride
    near = hidden & grid.spread(grid.spread(grid.opened))
    for step in 1, down:
        for index in indices(near & hidden >> step):
            pair = 1 << index | 1 << index + step
            walls = (grid.around(index) ^ grid.around(index + step)) & ~(pair | grid.flagged)
            if walls & hidden == walls and walls.bit_count() <= MOST_MISSING_BY_PAIR:
                yield 1 << index, 1 << index + step, walls
    for index in indices(near & hidden >> 1 & hidden >> down & hidden >> down + 1):
        corners = (0b1001 | 0b1001 << 3 * down) << index >> down + 1
        walls = corners & grid.inside & ~grid.flagged
        if walls & hidden == walls and walls.bit_count() <= MOST_MISSING_BY_SQUARE:
            yield (1 | 2 << down) << index, (2 | 1 << down) << index, walls

"""What the game's rules say about a reading.

A reading is an array of symbols: those of a board, and a few more for what a board has no symbol for.
Players misplace flags, so a flag counts as a covered cell, not as a mine.
"""

from collections.abc import Iterator, Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.board import CLUES, FLAG, HIDDEN, Cell, neighbours
from ...core.errors import TooHard
from ...core.limits import Deadline
from ...engine import backends
from ...engine.constraints import Total
from ...engine.forced import satisfy
from ...engine.front import SearchContext

Symbols = NDArray[np.str_]
Mask = NDArray[np.bool_]

BLANK = " "  # a 0 or a hidden cell
DOUBT = "~"  # could be anything
SHOWN_MINE = "*"  # as a lost game shows them

# The levels of the classic game and of Google's, by their shorter and longer side.
_USUAL_TOTALS = {(8, 8): 10, (9, 9): 10, (16, 16): 40, (16, 30): 99, (8, 10): 10, (14, 18): 40, (20, 24): 99}
_LINES: dict[str, tuple[int | slice, int | slice]] = {
    "top": np.s_[0, :],
    "bottom": np.s_[-1, :],
    "left": np.s_[:, 0],
    "right": np.s_[:, -1],
}


def usual_total(rows: int, columns: int) -> int | None:
    """The total of the well-known level of this size, if there is one. It only ever confirms what was read."""
    return _USUAL_TOTALS.get((min(rows, columns), max(rows, columns)))


def is_clue(symbols: Symbols) -> Mask:
    return np.isin(symbols, list(CLUES))


def values(symbols: Symbols) -> NDArray[np.int_]:
    """Each clue's number, and 0 elsewhere."""
    return np.where(is_clue(symbols), symbols, "0").astype(int)


def cells_of(mask: Mask) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(mask).tolist()]


def around(mask: Mask, beyond: Set[str] = frozenset()) -> NDArray[np.int_]:
    """How many of each cell's neighbours are in `mask`. Cells past the sides in `beyond` count as in it."""
    rows, columns = mask.shape
    wide = np.ones((rows + 2, columns + 2), dtype=int)
    wide[1:-1, 1:-1] = mask
    for side in _LINES.keys() - beyond:
        wide[_LINES[side]] = 0
    # Shifting the whole board onto each neighbour of a middle cell counts for all cells at once.
    return np.asarray(sum(wide[top : top + rows, left : left + columns] for top, left in neighbours((1, 1), 3, 3)))


def margins(sides: Set[str]) -> NDArray[np.int_]:
    """One line on each of `sides`, as `np.pad` takes it."""
    return np.array([["top" in sides, "bottom" in sides], ["left" in sides, "right" in sides]], dtype=int)


def regions(mask: Mask) -> Iterator[Mask]:
    """The parts of `mask` whose cells touch, by a side or a corner."""
    left = set(cells_of(mask))
    while left:
        region, front = np.zeros_like(mask), [left.pop()]
        for cell in front:
            region[cell] = True
            touched = left.intersection(neighbours(cell, *mask.shape))
            left -= touched
            front += touched
        yield region


class Deduced(NamedTuple):
    """The cells that simple counting proves to be mines, and leaves unknown; and the clues that it breaks."""

    mine: Mask
    unknown: Mask
    broken: Mask


def deduce(symbols: Symbols, beyond: Set[str] = frozenset()) -> Deduced:
    """Let each clue that settles all its neighbours do so, until none is left. The masks cover `beyond` too."""
    edge = margins(beyond)
    clue, number = np.pad(is_clue(symbols), edge), np.pad(values(symbols), edge)
    unknown, mine = ~clue, np.zeros_like(clue)
    while True:
        wanted, room = number - around(mine), around(unknown)
        full = unknown & (around(clue & (wanted == room)) > 0)
        empty = unknown & (around(clue & (wanted == 0)) > 0)
        if not (full | empty).any():
            return Deduced(mine, unknown, clue & ((wanted < 0) | (wanted > room)))
        # A cell that is called both stays a mine, so that only the clues beside it are blamed.
        mine |= full
        unknown &= ~(full | empty)


def within(wide: NDArray[Any], beyond: Set[str]) -> NDArray[Any]:
    """`wide` without its lines past the sides in `beyond`."""
    (top, bottom), (left, right) = margins(beyond)
    return wide[top : wide.shape[0] - bottom, left : wide.shape[1] - right]


def conflicts(symbols: Symbols, beyond: Set[str] = frozenset()) -> Mask:
    """The clues that simple counting shows cannot hold."""
    return within(deduce(symbols, beyond).broken, beyond)


def has_layout(symbols: Symbols, total: int | None = None, seconds: float = 1.0) -> bool | None:
    """Whether some layout fits all the clues together, and the `total` if there is one. None if that takes too long."""
    covered, (height, width) = ~is_clue(symbols), symbols.shape
    constraints = [
        (int(symbols[clue]), tuple(r * width + c + 1 for r, c in neighbours(clue, height, width) if covered[r, c]))
        for clue in cells_of(~covered & ((around(covered) > 0) | (symbols != "0")))
    ]
    context = SearchContext(backends.load("sat"), Deadline(seconds))
    try:
        return satisfy(constraints, None if total is None else Total(total, int(covered.sum())), context) is not None
    except TooHard:
        return None


def implied(symbols: Symbols, doubts: Mask, beyond: Set[str]) -> Symbols:
    """Fill in the `doubts` that a 0 beside them has opened, and whose number follows from the other clues."""
    mine, unknown, broken = deduce(symbols, beyond)
    if broken.any():
        return symbols
    known = doubts & (around(symbols == "0") > 0) & within(around(unknown) == 0, beyond)
    return np.where(known, within(around(mine), beyond).astype("U1"), symbols)


def is_won(symbols: Symbols) -> bool:
    """Whether each covered cell is a mine: the clues need them all, and the rest are flagged."""
    clue = is_clue(symbols)
    unexplained = (symbols == HIDDEN) & (around(clue) == 0)
    exact = (values(symbols) == around(~clue))[clue].all()
    return bool(exact and np.isin(symbols, [HIDDEN, FLAG]).any() and not (unexplained | (symbols == DOUBT)).any())

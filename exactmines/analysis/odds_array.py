"""Probabilities for arrays of positions, as people who train on them have them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import kernel
from ..core.board import CLUES, HIDDEN, MAX_CELLS, Board, check_size
from ..core.errors import BoardError, Contradiction, TooHard, UsageError
from ..core.limits import Deadline, Timeout
from ..kernel.counter import borrowed_counter
from .odds import probabilities

_CHUNK = 256  # positions between two looks at the clock and at Ctrl-C
_SYMBOLS = np.frombuffer((CLUES + HIDDEN).encode(), np.uint8)  # so that -1 picks the last


def probability_array(cells: ArrayLike, mines: ArrayLike, *, timeout: Timeout = None) -> NDArray[np.float64]:
    """Return the probability of a mine on each of `cells`, as an array of float64 with the same shape.

    `cells` holds integers, in the shape (H, W) or (N, H, W): -1 for a hidden cell, and 0 to 8 for a clue. `mines` is
    one total for all positions, or one for each. A clue gets NaN. Any other entry is the float nearest to the exact
    probability, but is 0 or 1 only on a forced cell. Other threads run meanwhile.

    Raises BoardError for a bad value and Contradiction for an impossible position, each with its index. Raises
    UsageError for a bad shape or type, and TooHard after `timeout` seconds or as `probabilities` does.

    >>> probability_array([[1, -1, -1], [-1, -1, -1]], 1).round(2).tolist()
    [[nan, 0.33, 0.0], [0.33, 0.33, 0.0]]
    """
    deadline, given = Deadline.of(timeout), _integers(cells, "cells")
    if given.ndim not in (2, 3):
        raise UsageError(f"cells must have the shape (H, W) or (N, H, W), not {given.shape}")
    check_size(*given.shape[-2:])
    _check_range(given, "cells", -1, 8, "a cell is -1 if it is hidden, and else a clue from 0 to 8")
    boards = given.reshape(-1, *given.shape[-2:])
    totals = _totals(mines, len(boards))
    chances = np.empty(boards.shape)
    for start in range(0, len(boards), _CHUNK):
        deadline.check()
        chunk = slice(start, start + _CHUNK)
        for at in _left_by_kernel(np.ascontiguousarray(boards[chunk], np.int8), totals[chunk], chances[chunk]):
            name = "cells" if given.ndim == 2 else f"cells[{start + at}]"
            chances[start + at] = _counted(boards[start + at], int(totals[start + at]), name, deadline)
    return chances.reshape(given.shape)


def _integers(values: ArrayLike, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except (ValueError, TypeError):
        raise UsageError(f"{name} must be an array of integers, with rows of one length") from None
    if array.dtype.kind not in "iu" and array.size:
        raise UsageError(f"{name} must hold integers, not {array.dtype}")
    return array


def _check_range(values: NDArray[Any], name: str, least: int, most: int, rule: str) -> None:
    if values.size and not least <= values.min() <= values.max() <= most:
        index = np.unravel_index(np.argmax((values < least) | (values > most)), values.shape)
        place = f"[{', '.join(map(str, index))}]" if index else ""
        raise BoardError(f"{name}{place} is {values[index]}, but {rule}")


def _totals(mines: ArrayLike, boards: int) -> NDArray[np.intc]:
    totals = _integers(mines, "mines")
    if totals.shape not in ((), (boards,)):
        raise UsageError(f"mines must be one total, or one for each of {boards} positions, not of shape {totals.shape}")
    _check_range(totals, "mines", 0, MAX_CELLS, f"a total is from 0 to {MAX_CELLS:,}")
    return np.full(boards, totals, np.intc)


def _left_by_kernel(boards: NDArray[np.int8], totals: NDArray[np.intc], chances: NDArray[np.float64]) -> list[int]:
    """Fill in the `chances` that the kernel can, and return the other positions."""
    if not kernel.COMPILED:
        return list(range(len(boards)))
    from ..kernel.arrays import fill_chances

    with borrowed_counter() as counter:
        return fill_chances(counter, boards, totals, chances)


def _counted(cells: NDArray[Any], total: int, name: str, deadline: Deadline) -> NDArray[np.float64]:
    board = Board([row.tobytes().decode() for row in _SYMBOLS[cells]], total)
    try:
        return np.array(probabilities(board, timeout=deadline).as_floats(), np.float64)
    except (Contradiction, TooHard) as error:
        error.args = (f"{name}: {error}",)
        raise

"""What the stages hand to each other: where the cells lie in a picture, their tiles, and the board that was seen."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...core.board import Cell

Array = NDArray[Any]
Picture = NDArray[np.uint8]  # RGB, indexed [y, x, channel]
Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class Lattice:
    """A rectangle of whole cells, in pixels from the picture's top left corner.

    Pixel i covers the span from i to i + 1. A pitch is the distance from one cell to the next,
    and is rarely a whole number. `cut_off` names the sides beyond which the board goes on unseen.
    """

    left: float
    top: float
    pitch_x: float
    pitch_y: float
    columns: int
    rows: int
    cut_off: frozenset[str] = frozenset()

    @property
    def bounds(self) -> Box:
        """The left, top, right and bottom of all the cells together."""
        right, bottom = self.box(self.rows - 1, self.columns - 1)[2:]
        return self.left, self.top, right, bottom

    def box(self, row: int, col: int) -> Box:
        """Return the left, top, right and bottom of one cell."""
        left, top = self.left + col * self.pitch_x, self.top + row * self.pitch_y
        return left, top, left + self.pitch_x, top + self.pitch_y


class Seen(NamedTuple):
    """A board as a picture shows it.

    `rows` has a line of hidden cells added on each side in `lattice.cut_off`, and `offset` is the row and
    column in it of the lattice's first cell. `unsure` lists the cells of `rows` that are hidden for doubt.
    """

    lattice: Lattice
    rows: list[str]
    offset: Cell
    unsure: list[Cell]
    ended: Literal["lost", "won"] | None


def tiles(picture: Picture, lattice: Lattice, side: int) -> NDArray[np.float32]:
    """Return each cell scaled to `side` pixels: [rows, columns, side, side, 3], from 0 to 1.

    Where the lattice overhangs the picture, the picture's outermost pixels are repeated.
    """
    left, top, right, bottom = lattice.bounds
    xs = np.arange(np.floor(left), np.ceil(right) + 1).astype(int)
    ys = np.arange(np.floor(top), np.ceil(bottom) + 1).astype(int)
    part = picture.take(ys, axis=0, mode="clip").take(xs, axis=1, mode="clip")
    scaled = Image.fromarray(part).resize(
        (lattice.columns * side, lattice.rows * side),
        Image.Resampling.BILINEAR,
        box=(left - xs[0], top - ys[0], right - xs[0], bottom - ys[0]),
    )
    cells = np.asarray(scaled).reshape(lattice.rows, side, lattice.columns, side, 3)
    return np.ascontiguousarray(cells.swapaxes(1, 2), dtype=np.float32) / np.float32(255)

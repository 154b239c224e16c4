"""What the stages share: where the cells lie in a picture, their tiles, and the board that was seen.

A *tile* is the part of the picture that shows one cell. `Looks` measures how alike tiles are. A game draws every 2
the same way, and every hidden cell, so comparing tiles within one picture is a good check on what the network reads.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...core.board import Cell
from .rules import Mask

Array = NDArray[Any]
Picture = NDArray[np.uint8]  # RGB, indexed [y, x, channel]
Box = tuple[float, float, float, float]  # left, top, right, bottom

SIDE = 16  # pixels to which a tile is scaled to compare it with others
INSET = 3  # of those, so many on each side lie outside its face
NOISE = 0.004  # the least that two looks are taken to differ, on a scale of 0 to 1
FAINT = 0.04  # ink weaker than this is noise or shading
PLAIN = 0.045  # the difference in colour within which a part of a tile counts as plain
UNLIKE = 0.25  # the difference from a look of which the picture has no example
MOST_EXAMPLES = 400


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
    column in it of the lattice's first cell. `unsure` lists the cells of `rows` that could not be read,
    and so were made hidden.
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


def distances(ours: Array, theirs: Array) -> Array:
    """The root mean square difference between each row of `ours` and each row of `theirs`."""
    squares = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    return np.asarray(np.sqrt(np.maximum(squares, 0) / ours.shape[1]))


class Looks:
    """The tiles of a lattice, ready to be compared.

    A tile's *rim* is its outer part, which shows whether the cell is open. Its *face* is the middle, and its *ink* is
    what is drawn on the face. A *gap* is a difference in looks, from 0 to 1.
    """

    def __init__(self, picture: Picture, lattice: Lattice) -> None:
        self.tiles = tiles(picture, lattice, SIDE)
        self._shape = lattice.rows, lattice.columns
        self._faces = self.tiles[:, :, INSET:-INSET, INSET:-INSET]
        self._background = np.median(self._faces[:, :, :, [0, -1]], axis=(2, 3), keepdims=True)

    @cached_property
    def ink(self) -> Array:
        """Each face less its background, as [tile, values]."""
        return self._flat(self._faces - self._background)

    @cached_property
    def strength(self) -> Array:
        """How much ink each tile has."""
        return np.asarray(np.sqrt((self.ink**2).mean(axis=1)).reshape(self._shape))

    @cached_property
    def centres(self) -> Array:
        """Where the middle of each tile's ink is, in cells: [row, column, y or x]."""
        weights = ((self.tiles - self._background)[:, :, 2:-2, 2:-2] ** 2).sum(axis=-1) + 1e-9
        places = np.arange(2, SIDE - 2) / SIDE
        moments = np.stack([weights.sum(axis=3) @ places, weights.sum(axis=2) @ places], axis=-1)
        return np.asarray(moments / weights.sum(axis=(2, 3))[..., None])

    def ink_gaps(self, chosen: Array) -> Array:
        """How far the ink of each of the `chosen` tiles, given by their numbers, is from that of each other one."""
        ink = self.ink[chosen]
        between = reduce(np.minimum, (distances(ink, moved) for moved in self._shifted_inks(chosen)))
        np.fill_diagonal(between, np.inf)
        return np.asarray(between)

    def face_gap(self, examples: Mask) -> Array:
        """How far each face is from the nearest fifth of `examples`, so a likeness to a few odd ones is not enough."""
        faces = self._flat(self._faces - np.float32(0.5))
        return np.asarray(np.quantile(distances(faces, faces[_some(examples)]), 0.2, axis=1).reshape(self._shape))

    def rim_gap(self, examples: Mask) -> Array:
        """How far each rim is from the nearest of `examples` but itself. Taking the nearest allows for gradients."""
        chosen = _some(examples)
        if not len(chosen):
            return np.full(self._shape, UNLIKE, dtype=np.float32)
        rims, outer_lines = self._rims
        between = distances(rims, rims[chosen])
        for line, kept in outer_lines:
            between[line] = np.minimum(between[line], distances(rims[line][:, kept], rims[chosen][:, kept]))
        if len(chosen) > 1:
            between[chosen, np.arange(len(chosen))] = np.inf
        return np.asarray(between.min(axis=1).reshape(self._shape) + NOISE)

    def openness(self, covered: Mask, opened: Mask) -> Array:
        """0 for a tile whose rim is just like a `covered` one's, and 1 if it is just like an `opened` one's."""
        to_covered = self.rim_gap(covered)
        return np.asarray(to_covered / (to_covered + self.rim_gap(opened)))

    def _shifted_inks(self, chosen: Array) -> Iterator[Array]:
        """The inks moved by up to a pixel, in halves. Cells that differ in size by a pixel put their glyphs apart."""
        inks, side = (self.tiles - self._background).reshape(-1, SIDE, SIDE, 3)[chosen], SIDE - 2 * INSET
        for y, x in product(range(INSET - 1, INSET + 2), repeat=2):
            moved = inks[:, y : y + side, x : x + side].reshape(len(chosen), -1)
            yield from (moved, (moved + self.ink[chosen]) / 2)

    @cached_property
    def _rims(self) -> tuple[Array, list[tuple[Array, Array]]]:
        """All the rims. Also the tiles of each outer line, and which pixels of their rims the frame does not shade."""
        rim = np.ones((SIDE, SIDE), dtype=bool)
        rim[SIDE // 8 : -(SIDE // 8), SIDE // 5 : -(SIDE // 5)] = False
        y, x = np.nonzero(rim)
        depth, cells = SIDE // 5, np.arange(np.prod(self._shape)).reshape(self._shape)
        lines = cells[0], cells[-1], cells[:, 0], cells[:, -1]
        unshaded = y >= depth, y < SIDE - depth, x >= depth, x < SIDE - depth
        outer_lines = [(line, np.repeat(pixels, 3)) for line, pixels in zip(lines, unshaded)]
        return self._flat(self.tiles[:, :, rim] - np.float32(0.5)), outer_lines

    def _flat(self, parts: Array) -> Array:
        return parts.reshape(self._shape[0] * self._shape[1], -1)


def _some(examples: Mask) -> Array:
    """The numbers of the `examples`, or of a fixed sample of them on a huge board."""
    chosen = np.flatnonzero(examples)
    if len(chosen) > MOST_EXAMPLES:
        return np.random.default_rng(0).choice(chosen, MOST_EXAMPLES, replace=False)
    return chosen

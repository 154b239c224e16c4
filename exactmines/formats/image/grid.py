"""Find the board in a picture: a rectangle of cells that each have four straight sides.

Each window in which edges repeat is a seed. A lattice is fitted to it and grown, a few cells at
a time, for as long as the new cells have sides. A side is any steady step in colour, so lines,
bevels, gaps and a chessboard are all alike.
"""

from __future__ import annotations

from dataclasses import replace

import cv2

from exactmines.core.errors import BoardError
from exactmines.core.limits import Deadline
from exactmines.formats.image.grid_extent import axes_of, lattice_of, worths
from exactmines.formats.image.grid_growth import MIN_CELLS, grow
from exactmines.formats.image.grid_lines import beyond
from exactmines.formats.image.grid_seeds import MIN_PITCH, Array, Seed, find_seeds
from exactmines.formats.image.model import Box, Lattice, Picture

Found = tuple[Lattice, float]

MAX_SEEDS = 40

# A side needs a frame if this other side has one. A header says nothing of the bottom, nor does
# a footer of the left and right: many a board fills the rest of its window.
FRAMED_WITH = {"top": "bottom", "bottom": "left", "left": "right", "right": "left"}


def find_lattices(
    picture: Picture, *, size: tuple[int, int] | None = None, box: Box | None = None, deadline: Deadline | None = None
) -> list[Found]:
    """Return the picture's grids, best first, each with a score: about its number of clear cells.

    `size` is the board's (columns, rows) and `box` its (left, top, right, bottom) in pixels,
    where the user knows them. Raises BoardError if they do not fit the picture.
    """
    if size is not None and min(size) < 1:
        raise BoardError("the grid must have at least one column and one row")
    deadline = deadline or Deadline()
    if box is not None:
        return _in_box(picture, box, size, deadline)
    if min(picture.shape[:2]) < MIN_CELLS * MIN_PITCH:
        return _filling(picture, size)
    sums = cv2.integral(picture)  # It may wrap round, which leaves its differences right.
    found = _search(sums, find_seeds(picture, deadline), deadline)
    if size is not None:
        exact = [each for each in found if (each[0].columns, each[0].rows) == tuple(size)]
        resized = (each for lattice, _ in found[:1] for each in _resize(sums, lattice, size))
        found = exact or list(resized)
    marked = [(replace(grid, cut_off=_cut_off(sums, grid)), score) for grid, score in found]
    return marked or _filling(picture, size)


def _in_box(picture: Picture, box: Box, size: tuple[int, int] | None, deadline: Deadline | None = None) -> list[Found]:
    left, top, right, bottom = box
    height, width = picture.shape[:2]
    if not (0 <= left < right <= width and 0 <= top < bottom <= height):
        raise BoardError(f"the box must be left, top, right, bottom within the picture's {width}x{height} pixels")
    if size is None:
        found = find_lattices(picture[int(top) : int(bottom), int(left) : int(right)].copy(), deadline=deadline)
        if not found:
            return []
        inner = found[0][0]
        size = round((right - left) / inner.pitch_x), round((bottom - top) / inner.pitch_y)
    columns, rows = size
    pitch_x, pitch_y = (right - left) / columns, (bottom - top) / rows
    if min(pitch_x, pitch_y) < MIN_PITCH / 2:
        raise BoardError(f"a grid of {columns}x{rows} leaves too few pixels a cell to read")
    return [(Lattice(left, top, pitch_x, pitch_y, columns, rows), float(columns * rows))]


def _filling(picture: Picture, size: tuple[int, int] | None) -> list[Found]:
    """Take the whole picture for a board of the given size, if that makes its cells square."""
    height, width = picture.shape[:2]
    if size is None or not 0.95 < (width / size[0]) / (height / size[1]) < 1.05:
        return []
    return _in_box(picture, (0, 0, width, height), size)


def _search(sums: Array, seeds: list[Seed], deadline: Deadline) -> list[Found]:
    """Grow the seeds that no earlier grid explains, and keep the best grid in each place."""
    found: list[Found] = []
    tried: list[Seed] = []
    for seed in seeds:
        if any(_explains(lattice, score, seed) for lattice, score in found):
            continue
        if sum(_alike(seed, other) for other in tried) >= 2:
            continue
        tried.append(seed)
        if grown := grow(sums, seed, deadline):
            found.append(grown)
        if len(tried) >= (MAX_SEEDS // 2 if any(score > 50 for _, score in found) else MAX_SEEDS):
            break
    kept: list[Found] = []
    for lattice, score in sorted(found, key=lambda each: -each[1]):
        if all(_overlap(lattice.bounds, other.bounds) < 0.3 for other, _ in kept):
            kept.append((lattice, score))
    return kept


def _explains(lattice: Lattice, score: float, seed: Seed) -> bool:
    """Say whether a seed is likely to be no more than a view of a grid already found."""
    overlap = _overlap(lattice.bounds, seed.window)
    if overlap > 0 and score > max(50, 0.8 * lattice.columns * lattice.rows):
        return not any(abs(lattice.pitch_x / part - seed.pitch_x) < 1 for part in (2, 3))
    multiples = seed.pitch_x / lattice.pitch_x, seed.pitch_y / lattice.pitch_y
    return overlap > 0.3 and all(abs(each - max(1, round(each))) < 0.1 for each in multiples)


def _alike(one: Seed, other: Seed) -> bool:
    near = abs(one.pitch_x - other.pitch_x) + abs(one.pitch_y - other.pitch_y) <= 1
    return near and _overlap(one.window, other.window) > 0.2


def _overlap(one: Box, other: Box) -> float:
    """Return the share of the smaller box that lies in the larger."""
    width = max(0, min(one[2], other[2]) - max(one[0], other[0]))
    height = max(0, min(one[3], other[3]) - max(one[1], other[1]))
    return width * height / min((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other))


def _resize(sums: Array, lattice: Lattice, size: tuple[int, int]) -> list[Found]:
    """Return the best place for a board of the given size on the lines of a lattice."""
    (columns, rows), (x, y) = size, axes_of(lattice)
    x, y = x.widened(columns, sums.shape[1] - 1), y.widened(rows, sums.shape[0] - 1)
    if x.cells < columns or y.cells < rows:
        return []
    totals = cv2.integral(worths(sums, x, y))
    bands = totals[rows:] - totals[:-rows]
    scores = bands[:, columns:] - bands[:, :-columns]
    row, col = divmod(int(scores.argmax()), scores.shape[1])
    return [(lattice_of(x.part(col, columns), y.part(row, rows)), max(1.0, float(scores.max())))]


def _cut_off(sums: Array, lattice: Lattice) -> frozenset[str]:
    """Return the sides with part of a cell beyond them, or no frame where one is to be expected."""
    (x, y), turned = axes_of(lattice), sums.swapaxes(0, 1)
    past = {
        "top": beyond(sums, x, y, last=False),
        "bottom": beyond(sums, x, y, last=True),
        "left": beyond(turned, y, x, last=False),
        "right": beyond(turned, y, x, last=True),
    }
    cropped = "cells" in past.values()
    return frozenset(
        side
        for side, what in past.items()
        if what == "cells" or (what == "edge" and (cropped or past[FRAMED_WITH[side]] == "frame"))
    )

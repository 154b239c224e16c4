"""How far a lattice reaches: which places in it are cells of the board."""

from __future__ import annotations

import cv2
import numpy as np

from exactmines.formats.image.grid_lines import Axis, seen_lines
from exactmines.formats.image.grid_seeds import Array
from exactmines.formats.image.model import Lattice

WORTH = np.array([-0.7, -0.7, -0.5, 0.3, 1.0])  # Of a cell, by how many of its sides are seen.
ALIKE = 6.0  # The root mean square difference in colour, of 255, between cells that look alike.
THUMBNAIL = np.linspace(0.1, 0.9, 5)  # Where a cell is cut into patches to compare it.


def worths(sums: Array, x: Axis, y: Axis) -> Array:
    """Return how much each place in the lattice looks like a cell: [row, column]."""
    upright = seen_lines(sums, x, y).astype(int)
    level = seen_lines(sums.swapaxes(0, 1), y, x).astype(int).T
    return np.asarray(WORTH[upright[:, :-1] + upright[:, 1:] + level[:-1] + level[1:]])


def best_rectangle(values: Array) -> tuple[float, int, int, int, int]:
    """Return the greatest sum of a rectangle, its first row, rows, first column and columns."""
    totals = cv2.integral(values)
    best = (0.0, 0, 0, 0, 0)
    for row in range(len(values)):
        running = totals[row + 1 :] - totals[row]
        gains = running - np.minimum.accumulate(running, axis=1)
        last, end = divmod(int(gains.argmax()), gains.shape[1])
        if gains[last, end] > best[0]:
            col = int(running[last, :end].argmin())
            best = (float(gains[last, end]), row, last + 1, col, end - col)
    return best


def settled(sums: Array, x: Axis, y: Axis) -> Axis:
    """Return the rows `y`, corrected by their looks where their sides say little.

    Outer rows with few sides go if they look like nothing within. Further rows join if they look
    like the cells within, which is all that shows of a skin with faint lines or none.
    """
    by_row = worths(sums, x, y).mean(axis=1)
    strong = np.flatnonzero(by_row >= min(0.75 * float(np.median(by_row)), by_row.max()))
    core = y.part(int(strong[0]), int(strong[-1] - strong[0]) + 1)
    wide = y.widened(max(y.cells, 8), sums.shape[0] - 1)
    first, kept = (round((each.start - wide.start) / y.pitch) for each in (core, y))
    if first < 0 or first + core.cells > wide.cells:
        return y
    looks = thumbnails(sums, x, wide, THUMBNAIL)
    known = looks[first : first + core.cells].reshape(-1, looks.shape[-1])
    known = known[:: len(known) // 1000 + 1]
    # A plain row may be a margin. It is the board's only if the skin leaves cells without sides.
    lineless = np.mean(worths(sums, x, core) < 0) > 0.1
    closed = seen_lines(sums.swapaxes(0, 1), wide, x).mean(axis=0) > 0.7
    inked = np.ptp(looks.reshape(*looks.shape[:2], -1, 3), axis=2).max(axis=(1, 2)) > 5 * ALIKE
    lined = seen_lines(sums, x, wide)[:, 1:-1].mean(axis=1) > 0.3
    boxed = worths(sums, x, wide).mean(axis=1) > 0.8  # A row of digits may have been trimmed as texture.

    def furthest(row: int, step: int) -> int:
        reached = row
        while 0 <= (row := row + step) < wide.cells:
            sided = kept <= row < kept + y.cells or boxed[row]
            alike = _distances(looks[row], known) < ALIKE * (1.5 if sided else 1)
            if alike.mean() < (0.5 if sided else 0.75):
                break
            if sided or (lineless and (inked[row] or lined[row] or closed[row + (step > 0)])):
                reached = row
        return reached

    top, bottom = furthest(first, -1), furthest(first + core.cells - 1, 1)
    return wide.part(top, bottom - top + 1)


def thumbnails(sums: Array, x: Axis, y: Axis, cuts: Array) -> Array:
    """Return the mean colours of each cell's patches between `cuts`: [row, column, feature]."""
    xs, ys = (
        np.rint(axis.lines[:-1, None] + axis.pitch * cuts).astype(int).clip(0, limit - 1)
        for axis, limit in ((x, sums.shape[1]), (y, sums.shape[0]))
    )
    patches = np.diff(np.diff(sums[ys[:, None, :, None], xs[None, :, None, :]], axis=2), axis=3)
    areas = np.diff(ys)[:, None, :, None] * np.diff(xs)[None, :, None, :]
    return np.asarray(patches / areas.clip(1)[..., None]).reshape(y.cells, x.cells, -1)


def _distances(looks: Array, known: Array) -> Array:
    """Return how far each thumbnail is from the nearest known one."""
    squares = ((looks[:, None] - known) ** 2).mean(axis=2)
    return np.asarray(np.sqrt(squares.min(axis=1)))


def lattice_of(x: Axis, y: Axis) -> Lattice:
    """Return the lattice with these columns and rows."""
    return Lattice(x.start, y.start, x.pitch, y.pitch, x.cells, y.cells)


def axes_of(grid: Lattice) -> tuple[Axis, Axis]:
    """Return a lattice's columns and rows."""
    return Axis(grid.left, grid.pitch_x, grid.columns), Axis(grid.top, grid.pitch_y, grid.rows)

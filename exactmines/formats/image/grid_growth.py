"""Grow a lattice from a seed, fitting it afresh as it gains cells."""

from __future__ import annotations

import numpy as np

from exactmines.core.limits import Deadline
from exactmines.formats.image.grid_extent import best_rectangle, lattice_of, settled, worths
from exactmines.formats.image.grid_flat import flooded
from exactmines.formats.image.grid_lines import Axis, contrasts, fit, trimmed
from exactmines.formats.image.grid_seeds import MAX_ASPECT, MIN_PITCH, Array, Seed
from exactmines.formats.image.model import Lattice

MIN_CELLS = 3  # Along each axis.
MIN_SCORE = 10
MIN_WORTH = 0.5  # Of the average cell. Text and textures have sides here and there, and score less.
MIN_CONTRAST = 3.5  # JPEG's blocks make a fainter lattice than this on a smooth background.
MAX_ROUNDS = 12

Patch = tuple[float, Axis, Axis]  # A score, columns and rows.


def grow(sums: Array, seed: Seed, deadline: Deadline) -> tuple[Lattice, float] | None:
    """Return the grid that grows from a seed and its score, if one does."""
    patch = _spread(sums, *_sprout(sums, seed), deadline)
    if patch is None:
        return None
    deadline.check()
    flat = _flat(sums, *patch[1:])
    deadline.check()
    if flat is not None and flat[0] < MIN_WORTH * flat[1].cells * flat[2].cells:
        flat = None
    if flat is None and patch[0] < MIN_WORTH * patch[1].cells * patch[2].cells:
        return None
    score, x, y = flat or _lined(sums, *patch, deadline)
    if score < MIN_SCORE or min(x.cells, y.cells) < MIN_CELLS:
        return None
    return lattice_of(x, y), score


def _sprout(sums: Array, seed: Seed) -> tuple[Axis, Axis]:
    """Return the columns and rows that best fit the middle of a seed's window."""
    left, top, right, bottom = seed.window
    x, y = _middle(left, right, seed.pitch_x), _middle(top, bottom, seed.pitch_y)
    # Where the rows start is not known yet, so the first strips overlap.
    x = fit(sums, x, np.arange(y.start, y.end, y.pitch / 3), y.pitch, 1 + x.pitch / 50)
    y = fit(sums.swapaxes(0, 1), y, x.lines[:-1], x.pitch, 1 + y.pitch / 50)
    # A fractional pitch repeats best at whichever multiple is nearest to a whole number.
    for parts in (3, 2):
        fine_x, fine_y = (Axis(a.start, a.pitch / parts, min(a.cells * parts, 16)) for a in (x, y))
        if min(fine_x.pitch, fine_y.pitch) > MIN_PITCH + 1:
            fine_x, fine_y = _refit(sums, fine_x, fine_y)
            if worths(sums, fine_x, fine_y).mean() > 0.8:
                return fine_x, fine_y
    return x, y


def _middle(start: float, end: float, pitch: float) -> Axis:
    cells = int(np.clip((end - start) / pitch, 1, 16))
    return Axis((start + end - cells * pitch) / 2, pitch, cells)


def _spread(sums: Array, x: Axis, y: Axis, deadline: Deadline) -> Patch | None:
    """Return the best rectangle of cells with sides, looking further until it stops changing."""
    if best_rectangle(worths(sums, x, y))[0] < 3:
        return None
    for attempt in range(MAX_ROUNDS):
        deadline.check()
        before = x.cells, y.cells
        x = x.widened(max(3, x.cells // 2), sums.shape[1] - 1)
        y = y.widened(max(3, y.cells // 2), sums.shape[0] - 1)
        if min(x.cells, y.cells) < MIN_CELLS:
            return None
        score, row, rows, col, columns = best_rectangle(worths(sums, x, y))
        if min(rows, columns) < 2 or score < MIN_SCORE / 2:
            return None
        x, y = _refit(sums, x.part(col, columns), y.part(row, rows))
        if not _plausible(sums, x, y):
            return None
        if attempt and (columns, rows) == before:
            break
    return score, x, y


def _refit(sums: Array, x: Axis, y: Axis) -> tuple[Axis, Axis]:
    x = fit(sums, x, y.lines[:-1], y.pitch, 0.25 * x.pitch / max(x.cells, 4))
    return x, fit(sums.swapaxes(0, 1), y, x.lines[:-1], x.pitch, 0.25 * y.pitch / max(y.cells, 4))


def _plausible(sums: Array, x: Axis, y: Axis) -> bool:
    least, most = sorted((x.pitch, y.pitch))
    if least < MIN_PITCH + 0.3 or most > MAX_ASPECT * least:
        return False
    return _stand_out(sums, x, y) and _stand_out(sums.swapaxes(0, 1), y, x)


def _stand_out(sums: Array, axis: Axis, other: Axis) -> bool:
    """Say whether most lines are clear, and unlike what lies between them."""
    tops = other.lines[: -1 : other.cells // 8 + 1]
    on, off = (contrasts(sums, each, tops, other.pitch) for each in (axis, axis.between()))
    # Noise shows the same lines wherever one looks. Digits show some, but not in every cell.
    noise = np.quantile(off, 0.2) >= MIN_CONTRAST and 0.6 < np.median(on) / np.median(off) < 1.6
    return bool(np.quantile(on, 0.6) >= MIN_CONTRAST and not noise)


def _flat(sums: Array, x: Axis, y: Axis) -> Patch | None:
    """Return the whole board if its open cells have no sides."""
    patch = flooded(sums, x, y)
    if patch is None or patch[0] < MIN_SCORE:
        return None
    return flooded(sums, *_refit(sums, *patch[1:])) or patch


def _lined(sums: Array, score: float, x: Axis, y: Axis, deadline: Deadline) -> Patch:
    """Return the patch with its outer rows and columns corrected."""
    if score < MIN_SCORE or min(x.cells, y.cells) < MIN_CELLS:
        return score, x, y
    turned = sums.swapaxes(0, 1)
    x, y = trimmed(turned, y, x), trimmed(sums, x, y)
    deadline.check()
    if x.cells >= MIN_CELLS:
        y = settled(sums, x, y)
    if y.cells >= MIN_CELLS:
        x = settled(turned, y, x)
    return score, x, y

"""The first stage: find the lattices in a picture, each with a patch of cells that surely lie on it.

Each window in which edges repeat is a seed. A lattice is fitted to it and grown, a few cells at a time, for as long as
the new cells have sides. A side is any steady step in colour, so lines, bevels, gaps and a chessboard are all alike.
Where open cells have no sides, the spacing of their digits gives the lattice. Where the board ends is left to `edges`,
which knows what its tiles look like.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ...core.errors import BoardError
from ...core.limits import Deadline
from .lines import Axis, contrasts, fit, lattice_of, refit, sides_seen
from .model import Array, Box, Lattice, Picture

MIN_PITCH = 8
MIN_CELLS = 3  # along each axis
MAX_ASPECT = 1.45  # a stretched window has oblong cells, but lines of text are more oblong still
SMALLEST_WINDOW = 96
MIN_REPEAT = 0.12  # the autocorrelation below which a window is not worth a closer look
MAX_SEEDS, MAX_ROUNDS = 40, 12

WORTH = np.array([-0.7, -0.7, -0.5, 0.3, 1.0])  # of a cell, by how many of its sides are seen
MIN_SCORE = 10
MIN_WORTH = 0.5  # of the average cell: text and textures have sides here and there, and score less
MIN_CONTRAST = 3.5  # JPEG's blocks make a fainter lattice than this on a smooth background

MIN_INK = 24  # the step in colour, of 255, that outlines a mark
MIN_DIGITS, MAX_MARKS = 6, 1000  # of one height; more than that is a page of text


class Patch(NamedTuple):
    """Columns and rows of cells. `score` is about the number that are clearly cells."""

    score: float
    x: Axis
    y: Axis

    @property
    def lattice(self) -> Lattice:
        return lattice_of(self.x, self.y)


def find_lattices(picture: Picture, sums: Array, deadline: Deadline) -> list[Lattice]:
    """Return the best patch of cells in each place, the best first. `sums` is the picture's summed-area table."""
    if min(picture.shape[:2]) < MIN_CELLS * MIN_PITCH:
        return []
    found: list[Patch] = []
    tried: list[Seed] = []
    for seed in _seeds(picture, deadline):
        if any(_explains(patch, seed) for patch in found) or sum(_alike(seed, other) for other in tried) >= 3:
            continue
        tried.append(seed)
        if grown := _grown(sums, seed, deadline):
            found.append(grown)
        if len(tried) >= (MAX_SEEDS // 2 if any(patch.score > 50 for patch in found) else MAX_SEEDS):
            break
    lattices = [patch.lattice for patch in sorted(found, reverse=True)]
    if bare := _lattice_of_digits(picture, deadline):
        # Lines say more exactly where cells lie, unless they are seen on only a small part of the board.
        area = _area(bare.bounds)
        is_lined = any(_shared(each.bounds, bare.bounds) > 0 and _area(each.bounds) > 0.9 * area for each in lattices)
        lattices.insert(len(lattices) if is_lined else 0, bare)
    kept: list[Lattice] = []
    for lattice in lattices:
        if not any(_is_same(lattice, other) for other in kept):
            kept.append(lattice)
    return kept


def _is_same(one: Lattice, other: Lattice) -> bool:
    is_as_fine = abs(one.pitch_x - other.pitch_x) + abs(one.pitch_y - other.pitch_y) < 0.05 * one.pitch_x
    return is_as_fine and overlap(one.bounds, other.bounds) > 0.3


def lattice_in(box: Box, columns: int, rows: int) -> Lattice:
    """Return the lattice of that size which fills `box`. Raises BoardError if its cells are too small to read."""
    left, top, right, bottom = box
    pitch_x, pitch_y = (right - left) / columns, (bottom - top) / rows
    if min(pitch_x, pitch_y) < 0.75 * MIN_PITCH:
        raise BoardError(f"{right - left:g}x{bottom - top:g} pixels are too few to show a grid of {columns}x{rows}")
    return Lattice(left, top, pitch_x, pitch_y, columns, rows)


def overlap(one: Box, other: Box) -> float:
    """Return the share of the smaller box that lies in the larger."""
    return _shared(one, other) / min(_area(one), _area(other))


def _shared(one: Box, other: Box) -> float:
    return _area((max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])))


def _area(box: Box) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


# Seeds: where straight edges repeat both across and down.


class Seed(NamedTuple):
    """A window that may lie on a grid, with a rough pitch."""

    strength: float
    window: Box
    pitch_x: float
    pitch_y: float


def _seeds(picture: Picture, deadline: Deadline) -> list[Seed]:
    """Return windows of all sizes in which edges repeat, the most regular first."""
    deadline.check()
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    across, down = _upright_edges(grey), _upright_edges(cv2.transpose(grey))
    seeds: list[Seed] = []
    side = SMALLEST_WINDOW
    while True:
        deadline.check()
        seeds.extend(_seeds_of_size(across, down, side))
        if side >= min(grey.shape):
            return sorted(seeds, reverse=True)
        side *= 2


def _upright_edges(grey: Array) -> Array:
    """Return the summed-area table of the strength of upright edges.

    Strength saturates, so that a faint line counts for nearly as much as a digit's stroke.
    """
    slope = cv2.Sobel(grey, cv2.CV_16S, 1, 0, ksize=1)
    steady = cv2.convertScaleAbs(cv2.blur(slope, (1, 7)))
    levels = np.maximum(np.arange(256) - 1, 0)
    saturated = cv2.LUT(steady, (255 * levels / (levels + 8)).astype(np.uint8))
    return cv2.integral(saturated)


def _seeds_of_size(across: Array, down: Array, side: int) -> Iterator[Seed]:
    whole_height, whole_width = across.shape[0] - 1, across.shape[1] - 1
    width, height = min(side, whole_width), min(side, whole_height)
    lefts, tops = _starts(whole_width, width), _starts(whole_height, height)
    left, top = (corner.ravel() for corner in np.meshgrid(lefts, tops))
    lags = min(side, max(width, height)) // 3 + 2
    in_x = _repeats(across, left, width, top, height, lags)
    in_y = _repeats(down, top, height, left, width, lags)
    promising = np.minimum(in_x.max(axis=1), in_y.max(axis=1)) > MIN_REPEAT
    squares, xs, ys = _first_peaks(in_x + in_y), _first_peaks(in_x), _first_peaks(in_y)
    for i in np.flatnonzero(promising):
        window = (int(left[i]), int(top[i]), int(left[i] + width), int(top[i] + height))
        for lag_x, lag_y in {(squares[i], squares[i]), (xs[i], ys[i])}:
            strength = float(min(in_x[i, lag_x], in_y[i, lag_y]))
            if strength > MIN_REPEAT and max(lag_x, lag_y) <= MAX_ASPECT * min(lag_x, lag_y):
                yield Seed(strength, window, lag_x, lag_y)


def _starts(length: int, window: int) -> Array:
    """Return where windows start so that they overlap by half and cover the length."""
    count = -(-2 * (length - window) // window) + 1
    return np.linspace(0, length - window, count).astype(int)


def _repeats(edges: Array, left: Array, width: int, top: Array, height: int, lags: int) -> Array:
    """Return the autocorrelation of each window's profile of edges: [window, lag]."""
    xs = left[:, None] + np.arange(width + 1)
    profile = np.diff(edges[top[:, None] + height, xs] - edges[top[:, None], xs]) / height
    profile -= cv2.blur(profile, (15, 1))
    spectrum = np.abs(np.fft.rfft(profile, 2 * max(width, lags))) ** 2
    repeats = np.fft.irfft(spectrum)[:, :lags]
    repeats /= repeats[:, :1] + 25 * width  # The constant keeps mere noise from scoring.
    repeats[:, : MIN_PITCH - 1] = 0
    return repeats


def _first_peaks(repeats: Array) -> list[int]:
    """Return each window's least lag that repeats nearly as well as any: others are multiples."""
    high = repeats >= 0.65 * repeats.max(axis=1, keepdims=True)
    falling = np.diff(repeats, append=-1) <= 0
    return [int(lag) for lag in np.argmax(high & falling, axis=1)]


def _explains(patch: Patch, seed: Seed) -> bool:
    """Say whether a seed is likely to be no more than a view of a patch already found."""
    score, x, y = patch
    shared = overlap(patch.lattice.bounds, seed.window)
    if shared > 0 and score > max(50, 0.8 * x.cells * y.cells):
        return not any(abs(x.pitch / part - seed.pitch_x) < 1 for part in (2, 3))
    multiples = seed.pitch_x / x.pitch, seed.pitch_y / y.pitch
    return shared > 0.3 and all(abs(each - max(1, round(each))) < 0.1 for each in multiples)


def _alike(one: Seed, other: Seed) -> bool:
    near = abs(one.pitch_x - other.pitch_x) + abs(one.pitch_y - other.pitch_y) <= 1
    return near and overlap(one.window, other.window) > 0.2


# Growth: from a seed to a patch of cells.


def _grown(sums: Array, seed: Seed, deadline: Deadline) -> Patch | None:
    patch = _spread(sums, *_sprout(sums, seed), deadline)
    if patch is None:
        return None
    deadline.check()
    patch = _strongest_lines(sums, patch)
    if patch is None or patch.score < MIN_SCORE or min(patch.x.cells, patch.y.cells) < MIN_CELLS:
        return None
    return patch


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
            fine_x, fine_y = refit(sums, fine_x, fine_y)
            if WORTH[sides_seen(sums, fine_x, fine_y)].mean() > 0.8:
                return fine_x, fine_y
    return x, y


def _middle(start: float, end: float, pitch: float) -> Axis:
    cells = int(np.clip((end - start) / pitch, 1, 16))
    return Axis((start + end - cells * pitch) / 2, pitch, cells)


def _spread(sums: Array, x: Axis, y: Axis, deadline: Deadline) -> Patch | None:
    """Return the best rectangle of cells with sides, looking further until it stops changing."""
    if _best_rectangle(WORTH[sides_seen(sums, x, y)])[0] < 3:
        return None
    for attempt in range(MAX_ROUNDS):
        deadline.check()
        before = x.cells, y.cells
        x = x.widened(max(3, x.cells // 2), sums.shape[1] - 1)
        y = y.widened(max(3, y.cells // 2), sums.shape[0] - 1)
        if min(x.cells, y.cells) < MIN_CELLS:
            return None
        score, row, rows, col, columns = _best_rectangle(WORTH[sides_seen(sums, x, y)])
        if min(rows, columns) < 2 or score < MIN_SCORE / 2:
            return None
        x, y = refit(sums, x.part(col, columns), y.part(row, rows))
        if not _plausible(sums, x, y):
            return None
        if attempt and (columns, rows) == before:
            break
    return Patch(score, x, y)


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


def _strongest_lines(sums: Array, patch: Patch) -> Patch | None:
    """Return the patch without the lines that have fewer sides than most, which may be frame or texture."""
    worths = WORTH[sides_seen(sums, patch.x, patch.y)]
    (row, rows), (col, columns) = _strongest_run(worths.mean(axis=1)), _strongest_run(worths.mean(axis=0))
    kept = worths[row : row + rows, col : col + columns]
    if kept.mean() < MIN_WORTH:
        return None
    return Patch(float(kept.sum()), patch.x.part(col, columns), patch.y.part(row, rows))


def _strongest_run(means: Array) -> tuple[int, int]:
    """Return the first and the number of the lines to keep. A line with no cells parts two boards side by side."""
    strong = np.flatnonzero(means >= min(0.75 * float(np.median(means)), means.max()))
    part = np.cumsum(means < 0)[strong]
    kept = strong[part == np.bincount(part).argmax()]
    return int(kept[0]), int(kept[-1] - kept[0] + 1)


def _best_rectangle(values: Array) -> tuple[float, int, int, int, int]:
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


# Digits: where open cells have no sides, marks of one height stand in rows and columns.


def _lattice_of_digits(picture: Picture, deadline: Deadline) -> Lattice | None:
    """Return the lattice with the most marks of one height on it, if there is one."""
    red, green, blue = cv2.split(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)))
    outlines = (np.maximum(np.maximum(red, green), blue) > MIN_INK).astype(np.uint8)
    boxes = cv2.connectedComponentsWithStats(outlines)[2][1:, :4]
    boxes = boxes[boxes[:, 2] < 1.2 * boxes[:, 3]]
    centres = (boxes[:, :2] + (boxes[:, 2:] - 1) / 2).astype(np.float32)
    found = []
    for height in np.geomspace(7, 160, 24):
        deadline.check()
        marks = centres[np.abs(boxes[:, 3] / height - 1) < 0.15]
        if MIN_DIGITS <= len(marks) <= MAX_MARKS and (group := _on_a_lattice(marks, height)):
            found.append((*group, marks))
    if not found:
        return None
    marks, places, others = max(found, key=lambda each: len(each[0]))
    columns, rows = (places.max(axis=0) + 1).tolist()
    for _ in range(3):  # marks further off that lie on the lattice make its pitch more exact
        pitch, corner = np.array([_line_through(places[:, i] + 0.5, marks[:, i]) for i in (0, 1)]).T
        exact = (others - corner) / pitch - 0.5
        is_on = (np.abs(exact - exact.round()) < 0.15).all(axis=1)
        if is_on.sum() > len(marks):
            marks, places = others[is_on], exact[is_on].round()
    return Lattice(float(corner[0]), float(corner[1]), float(pitch[0]), float(pitch[1]), columns, rows)


def _line_through(places: Array, centres: Array) -> tuple[float, float]:
    """Return the slope and intercept that fit the centres, less the few that lie apart, as those of flags may."""
    misses = np.abs(np.polyval(np.polyfit(places, centres, 1), places) - centres)
    slope, intercept = np.polyfit(places, centres, 1, w=np.where(misses <= 3 * np.median(misses), 1, 0.1))
    return float(slope), float(intercept)


def _on_a_lattice(marks: Array, height: float) -> tuple[Array, Array] | None:
    """Return the most `marks` that lie whole cells apart, and the column and row of each."""
    apart = marks[None] - marks[:, None]  # [from, to, x or y]
    in_line = (np.abs(apart[..., ::-1]) < 0.25 * height) & (apart > 0)
    to_next = np.where(in_line, apart, np.inf).min(axis=1)
    # The letters of a word are closer to each other than they are high.
    gaps = [each[(each > height) & (each < 4 * height)] for each in to_next.T]
    if min(map(len, gaps)) < 2:
        return None
    pitch = np.array([np.quantile(each, 0.4) for each in gaps], dtype=np.float32)
    cells = np.round(apart / pitch)
    linked = ((np.abs(apart / pitch - cells) < 0.15) & (np.abs(cells) <= 3)).all(axis=2)
    group = linked[linked.sum(axis=1).argmax()]
    while (grown := linked[group].any(axis=0)).sum() > group.sum():
        group = grown
    group &= (linked & (np.abs(cells) <= 1).all(axis=2)).sum(axis=1) > 1  # a mark on its own may be a letter
    links = linked & group & group[:, None]
    spans = (cells[links] ** 2).sum(axis=0)
    if group.sum() < MIN_DIGITS or spans.min() == 0 or pitch.max() > MAX_ASPECT * pitch.min():
        return None
    marks, pitch = marks[group], (apart * cells)[links].sum(axis=0) / spans
    places = np.round((marks - marks[0]) / pitch).astype(int)
    places -= places.min(axis=0)
    return (marks, places) if places.max(axis=0).min() + 1 >= MIN_CELLS else None

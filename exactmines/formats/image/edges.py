"""The second stage: where the board ends. A line of tiles is the board's if they look like the board's others.

The code is written for the top and bottom. The left and right are those of the transposed picture.
"""

from typing import Literal, NamedTuple

import numpy as np

from ..reading import SIDES
from .glyphs import GLYPHS, read_glyphs
from .lines import FAINTEST, REACH, Axis, axes_of, contrasts, lattice_of, refit, seen_lines, sides_seen
from .model import MOST_EXAMPLES, PLAIN, Array, Lattice, Picture, distances, tiles

SIDE = 10  # pixels to which a tile is scaled
DEPTH = 7  # of those, so many are compared: the rest, on a tile's outer side, may lie in the frame's shadow
THIN = 2  # the fewest that can be judged
ALIKE = 0.022  # tiles without noise look alike up to this distance, on a scale of 0 to 1
FLAT = 0.006  # tiles whose sides stand out by less than this have none
FEWEST_LINES, DOUBTED_LINES = 3, 3
MOST_ROUNDS = 4

Kind = Literal["cells", "plain", "other"]
"""What a line of tiles is: the board's cells, or so plain that it may be cells or a margin, or something else."""

Past = Literal["frame", "margin", "edge", "cells", "unclear"]
"""What lies past a side: a frame, a thin margin, the picture's edge, more cells, or what may be frame or cells."""


class Extent(NamedTuple):
    """A board's cells, and what lies `past` each side of them."""

    lattice: Lattice
    past: dict[str, Past]


def find_edges(picture: Picture, sums: Array, lattice: Lattice) -> Extent:
    """Add and drop outer lines of a patch of cells, until it ends where the board does."""
    x, y = axes_of(lattice)
    for _ in range(MOST_ROUNDS):
        before = x.cells, y.cells
        y, top, bottom = TileRows(picture, sums, x, y, turned=False).settled()
        columns = TileRows(picture, sums, y, x, turned=True)
        x, left, right = columns.settled()
        if (x.cells, y.cells) == before:
            break
        sides, refitted = sides_seen(sums, x, y), refit(sums, x, y)
        has_lines = columns.cover is None and (sides == 4).mean() > 0.2  # a few would only mislead the fit
        if has_lines and sides_seen(sums, *refitted).sum() >= sides.sum():
            x, y = refitted
    return Extent(lattice_of(x, y), {"top": top, "bottom": bottom, "left": left, "right": right})


def edges_of(picture: Picture, sums: Array, lattice: Lattice) -> Extent:
    """Say what lies past the sides of a lattice that the user has given. Only cells that are seen there cut it off."""
    x, y = axes_of(lattice)
    views = TileRows(picture, sums, x, y, turned=False), TileRows(picture, sums, y, x, turned=True)
    past = (rows.past(*ends) for rows in views for ends in ((rows.first, rows.last, -1), (rows.last, rows.first, 1)))
    return Extent(lattice, {side: "margin" if what == "edge" else what for side, what in zip(SIDES, past)})


class TileRows:
    """All the rows of a lattice that the picture has room for, and a part of one more at each end.

    If `turned`, they are its columns. `first` and `last` are the rows of the patch `y`. A `step` of -1 looks upwards
    from an `outer` row, and one of 1 downwards; the board lies between that row and its `other_end`.
    """

    def __init__(self, picture: Picture, sums: Array, x: Axis, y: Axis, *, turned: bool) -> None:
        sums = sums.swapaxes(0, 1) if turned else sums
        self._picture, self._sums, self._turned, self._length = picture, sums, turned, sums.shape[0] - 1
        whole = y.widened(max(y.cells, 30), self._length)
        self._x, self._y = x, whole.part(-1, whole.cells + 2)
        self.first = max(round((y.start - self._y.start) / y.pitch), 1)
        self.last = min(round((y.end - self._y.start) / y.pitch) - 1, whole.cells)
        patch = slice(self.first, self.last + 1)

        scaled = tiles(picture, self._lattice(self._y), SIDE)
        self._grounds, self._marked = (part.swapaxes(0, 1) if turned else part for part in _grounds(scaled))
        self._tiles = scaled.transpose(1, 0, 3, 2, 4) if turned else scaled
        marks = self._grounds[patch][self._marked[patch]]
        self._floor = np.median(marks, axis=0) if len(marks) else np.inf  # the background of digits

        # A row is lined if its cells have sides between them, and boxed if they have all four.
        self._lined = _are_lined(sums, x, self._y.lines[:-1], y.pitch)
        for row, top, bottom in (0, 0, self._y.lines[1]), (-1, self._y.lines[-2], self._length):
            if 3 <= bottom - top < y.pitch:  # the picture shows only so much of this row
                self._lined[row] = _are_lined(sums, x, np.array([top]), bottom - top)[0]
        sides = sides_seen(sums, x, self._y)
        self._boxed = self._lined & (sides.mean(axis=1) > 3.5)
        self._has_line_above = seen_lines(sums.swapaxes(0, 1), self._y, x).mean(axis=0) > 0.6
        self.cover = self._cover_of(patch, sides[patch])
        self._glyphs: dict[int, Array] = {}  # of the rows that the network has read so far

    def settled(self) -> tuple[Axis, Past, Past]:
        """Return the rows of the board, and what lies past the first and the last."""
        # Start from a little further in, since the rows of a header or a frame look like each other too.
        doubted = min(DOUBTED_LINES, max(self.last - self.first + 1 - FEWEST_LINES, 0) // 2)
        first, last = self.first + doubted, self.last - doubted
        first, above = self._end(first, last, -1)
        last, below = self._end(last, first, 1)
        if above == "frame":
            first, above = self._end(first, last, -1)  # there are now more tiles to compare with
        return self._y.part(first, last - first + 1), above, below

    def past(self, outer: int, other_end: int, step: int) -> Past:
        """Say what lies between the `outer` row and the picture's edge."""
        room = self._room(outer, step)
        if room < max(2.5 / self._y.pitch, THIN / SIDE):
            return "edge"
        if room >= 1 - REACH:
            return "cells" if self._boxed[outer + step] or self._has_sliver(outer, step) else "frame"
        depth = min(int(room * SIDE), DEPTH)
        is_lined = room < 0.5 and self._lined[outer + step]  # too little of it may show to be compared
        if is_lined or self._has_sliver(outer, step) or self._kind(outer + step, other_end, step, depth) == "cells":
            return "cells"
        return "frame" if room > 0.4 else "margin"

    def _has_sliver(self, outer: int, step: int) -> bool:
        """Whether flat cells run on a little past the `outer` row, as where a scrolling pane cuts them.

        Raised cells cast shadows that look the same, so only the clues can show such a cut in them.
        """
        height = 0.04 * self._y.pitch
        tops = self._y.lines[outer + (step > 0)] + step * np.array([0.08, 0.14]) * self._y.pitch - height / 2
        return bool(self.cover is not None and height >= 3 and _are_lined(self._sums, self._x, tops, height).any())

    def _end(self, outer: int, other_end: int, step: int) -> tuple[int, Past]:
        """Return the board's last row in the direction of `step`, and what lies past it."""
        row = outer  # it goes on over plain rows, and `outer` follows it only to those that are surely cells
        while 0 < row + step < self._y.cells - 1 and (kind := self._kind(row + step, other_end, step)) != "other":
            row += step
            outer = row if kind == "cells" else outer
        past = self.past(row, other_end, step)
        if past == "frame" and self._has_clues(row + step):
            return row, "unclear"
        if self._has_line_above[row + (step > 0)]:  # a margin seldom ends on a line of the lattice
            return row, past
        if row == outer:
            goes_on = not self._lined[row] and self._kind(row + step, other_end, step, THIN) != "other"
            return row, "cells" if goes_on else past
        return (
            (outer, "unclear") if self._is_floor(_colours(self._tiles[outer + step])).mean() > 0.5 else (row, "cells")
        )

    def _has_clues(self, row: int) -> bool:
        """Whether a row has digits that may be the board's. Those of a ruler do not repeat, or lie between lines."""
        if not 0 < row < self._y.cells - 1:
            return False
        digits = [glyph for glyph in self._sure_glyphs(row) if glyph.isdigit()]
        return bool(digits) and bool(self._lined[row] or len(digits) > 1.5 * len(set(digits)))

    def _kind(self, row: int, other_end: int, step: int, depth: int = DEPTH) -> Kind:
        """Judge a row by the board's, on the inner `depth` pixels of its tiles."""
        parts = self._tiles[:, :, -depth:] if step < 0 else self._tiles[:, :, :depth]
        board = list(range(row - step, other_end - step, -step))[: MOST_EXAMPLES // parts.shape[1] + 2]
        line, known = parts[row], parts[board].reshape(-1, *parts.shape[2:])
        between, tolerance = distances(_flat(line), _flat(known)), ALIKE + 2 * _noise(parts[board])
        alike, nearest = between.min(axis=1) < tolerance, between.argmin(axis=1)
        has_mark = depth == DEPTH and (alike & self._marked[row] & self._marked[board].ravel()[nearest]).any()
        if self.cover is not None:  # tiles without sides have many shapes, but just two colours
            fitting = alike | self._is_floor(_colours(line)) | self._is_covered(_colours(line))
            if fitting.mean() >= 0.75:
                return "cells" if has_mark else self._kind_by_colour(row, step, line, fitting)
        if alike.mean() >= 0.5:
            # The mean of a whole row shows sides that are too faint to see on one tile, and a frame's lack of them.
            found, expected = _relief(line[alike]), _relief(known[nearest[alike]])
            if np.sqrt((expected**2).mean()) < FLAT:
                return "cells" if has_mark or self._boxed[row] else self._kind_by_colour(row, step, line, alike)
            if (found * expected).sum() > 0.5 * (expected**2).sum():
                return "cells"
        if depth < DEPTH:
            return "other"
        ink = known[nearest][:, :, 2:-2].std(axis=2).max(axis=(1, 2))  # along the row, so a frame's edge has none
        twins = (ink > PLAIN) & (between.min(axis=1) < 0.25 * ink)  # of the board's digits and flags
        if twins.any() and (twins | alike | self._is_floor(self._grounds[row])).mean() >= 0.6:
            return "cells"
        # The only open cells, or the only hidden ones, may all lie from this row on.
        among = distances(_flat(line), _flat(line)) + np.eye(len(line))
        if self._boxed[row] and (alike | (among.min(axis=1) < tolerance)).mean() >= 0.4:
            return "cells"
        return "cells" if self._has_glyphs(row, alike) else "other"

    def _kind_by_colour(self, row: int, step: int, line: Array, alike: Array) -> Kind:
        """Judge a row whose tiles are `alike` some of the board's that have no sides."""
        colours = _colours(line)
        if np.ptp(colours[alike], axis=0).max() > 2 * PLAIN:
            return "cells"  # it has both open cells and covered ones
        zeros, room = self._is_floor(colours), self._room(row - step, step)
        if zeros.mean() <= 0.5:
            return "cells" if self._lined[row] or (self.cover is not None and room < 1 - REACH) else "plain"
        # No 0 touches a covered cell, or is fenced off in a skin without lines. A digit would show in half a cell.
        covered = self._is_covered(_colours(self._tiles[row - step])) & ~self._is_floor(self._grounds[row - step])
        is_fenced_off = self.cover is not None and self._has_line_above[row + (step < 0)] and not self._lined[row]
        if room > 0.45 and (is_fenced_off or (zeros & covered).sum() > 2 * self._lined[row]):
            return "other"
        return "cells" if self._lined[row] else "plain"

    def _has_glyphs(self, row: int, alike: Array) -> bool:
        """Whether a row has several digits or flags, and few tiles that are neither those nor `alike` the board's."""
        sure = self._sure_glyphs(row)
        glyphs = np.char.isdigit(sure) | (sure == "flag")
        if glyphs.mean() < 0.3:  # a header's counters may fall in a few cells, but seldom in the middle of them
            glyphs &= self._marked[row]
        # A stripe of the frame can pass for a 1, but only for that.
        is_varied = len(set(sure[glyphs])) > 1 or (self._boxed[row] and glyphs.any())
        return bool(is_varied and (glyphs | alike | (sure == "blank")).mean() >= 0.75)

    def _sure_glyphs(self, row: int) -> Array:
        if row not in self._glyphs:
            odds = read_glyphs(self._picture, self._lattice(self._y.part(row, 1))).reshape(-1, len(GLYPHS))
            self._glyphs[row] = np.where(odds.max(axis=1) > 0.9, np.array(GLYPHS)[odds.argmax(axis=1)], "other")
        return self._glyphs[row]

    def _cover_of(self, patch: slice, sides: Array) -> Array | None:
        """The colour of covered cells, if the open ones have no `sides` and so only colour tells the two apart."""
        colours = _colours(self._tiles[patch])
        on_floor = self._is_floor(colours)
        digits, covered = on_floor & self._marked[patch], colours[~on_floor]
        if not digits.any() or on_floor.all() or (sides[digits] == 4).mean() >= 0.5:
            return None
        if self._lined[patch].mean() > 0.85 and sides[digits].mean() > 2.5:  # its lines are only faint
            return None
        cover: Array = np.median(covered, axis=0)
        is_steady = (np.abs(covered - cover).max(axis=1) <= PLAIN).mean() > 0.6
        middles = self._tiles[patch][~on_floor][:, 3:-3, 3:-3]
        has_blanks = (np.abs(middles - cover).max(axis=(1, 2, 3)) <= PLAIN).any()  # else it may be the flags' colour
        return cover if is_steady and has_blanks and not self._is_floor(cover) else None

    def _is_floor(self, colours: Array) -> Array:
        return np.asarray(np.abs(colours - self._floor).max(axis=-1) <= 2 * PLAIN)

    def _is_covered(self, colours: Array) -> Array:
        if self.cover is None:
            return ~self._is_floor(colours)
        return np.asarray(np.abs(colours - self.cover).max(axis=-1) <= PLAIN)

    def _room(self, outer: int, step: int) -> float:
        """How many cells would fit between the `outer` row and the picture's edge."""
        return float(self._y.lines[outer] if step < 0 else self._length - self._y.lines[outer + 1]) / self._y.pitch

    def _lattice(self, rows: Axis) -> Lattice:
        return lattice_of(rows, self._x) if self._turned else lattice_of(self._x, rows)


def _are_lined(sums: Array, x: Axis, tops: Array, height: float) -> Array:
    """Which strips show lines between their cells. Texture shows lines wherever one looks, so it is the control."""
    if x.cells == 1:
        return np.zeros(len(tops), dtype=bool)
    on, off = (contrasts(sums, axis, tops, height) for axis in (x, x.between()))
    return np.asarray(np.median(on[:, 1:-1], axis=1) >= np.maximum(FAINTEST, 2 * np.quantile(off, 0.3, axis=1)))


def _grounds(scaled: Array) -> tuple[Array, Array]:
    """Each tile's colour just inside its sides, and whether it has a mark in the middle of a plain ground."""
    inside = scaled[:, :, 1:-1, 1:-1]
    rims = inside[:, :, :, [0, -1]].reshape(*inside.shape[:2], -1, 3)  # a digit may reach the top and bottom
    grounds = np.median(rims, axis=2)
    is_plain = np.quantile(np.abs(rims - grounds[:, :, None]).max(axis=3), 0.8, axis=2) < PLAIN
    has_ink = np.abs(inside[:, :, 2:-2, 2:-2] - grounds[:, :, None, None]).max(axis=(2, 3, 4)) > PLAIN
    return grounds, is_plain & has_ink


def _colours(scaled: Array) -> Array:
    return np.asarray(np.median(scaled, axis=(-3, -2)))


def _flat(line: Array) -> Array:
    return line.reshape(len(line), -1) - np.float32(0.5)  # centred, which keeps rounding out of the distances


def _noise(rows: Array) -> float:
    """How far a tile usually is from its best likeness in the other rows."""
    count, width = rows.shape[:2]
    if count < 2:
        return 0.0
    flat = _flat(rows.reshape(count * width, -1))
    same_row = np.arange(count * width)[:, None] // width == np.arange(count * width) // width
    return float(np.median((distances(flat, flat) + same_row).min(axis=1)))


def _relief(line: Array) -> Array:
    """How the colour of the mean tile changes from its left side to its right."""
    across = line.mean(axis=(0, 1))
    return np.asarray(across - across.mean(axis=0))

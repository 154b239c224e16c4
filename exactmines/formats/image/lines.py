"""The lines between cells along one axis: where they fall, and which of them can be seen.

All is written for upright lines. Level lines are the upright ones of the transposed picture.
`sums` is the picture's summed-area table, from which any strip's mean colour comes at once.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .model import Array, Lattice

# A cell's side runs through all three of these parts of its height; a digit's stroke does not.
PARTS = np.array([0.08, 0.3, 0.7, 0.92])
REACH = 0.13  # How far from a line, in cells, the edge of a bevel or a gap may lie.
FAINTEST = 2.0  # The least step in colour, of 255, that counts as a line.


class Axis(NamedTuple):
    """A run of `cells` cells, in pixels."""

    start: float
    pitch: float
    cells: int

    @property
    def end(self) -> float:
        """Where the last cell ends."""
        return self.start + self.pitch * self.cells

    @property
    def lines(self) -> Array:
        """Where each cell starts, and the last one ends."""
        return self.start + self.pitch * np.arange(self.cells + 1)

    def part(self, first: int, cells: int) -> Axis:
        """Return `cells` cells from the one numbered `first`, which may lie outside this run."""
        return Axis(self.start + first * self.pitch, self.pitch, cells)

    def between(self) -> Axis:
        """Return a run whose lines fall within these cells: a control, which should show nothing."""
        return Axis(self.start + 0.6 * self.pitch, self.pitch, self.cells - 1)

    def widened(self, by: int, length: int) -> Axis:
        """Return up to `by` more cells on each end, keeping those that the picture shows whole."""
        first = max(-by, int(np.ceil(-self.start / self.pitch - REACH)))
        last = min(self.cells + by, int((length - self.start) / self.pitch + REACH))
        return self.part(first, max(last - first, 0))


def steps(sums: Array, xs: Array, tops: Array, height: float, pitch: float) -> Array:
    """Return the step in colour that runs down the whole of each strip at each x: [strip, x]."""
    cuts = height * PARTS if height >= 5 else np.arange(len(PARTS))  # No part may be empty.
    ys = np.clip(np.floor(tops[:, None] + cuts + 0.5).astype(int), 0, sums.shape[0] - 1)
    span = max(1, round(pitch / 36))  # Enlarged pictures have soft edges.
    at = np.clip(np.arange(xs[0] - span, xs[-1] + span + 1), 0, sums.shape[1] - 2)
    corners = np.ascontiguousarray(sums[ys, at[0] : at[-1] + 2])
    colours = np.diff(np.diff(corners, axis=1), axis=2).astype(np.float32)
    if colours.shape[2] < len(at):
        colours = colours.take(at - at[0], axis=2)
    colours /= np.maximum(np.diff(ys), 1).astype(np.float32)[:, :, None, None]
    slope = colours[:, :, 2 * span :] - colours[:, :, : -2 * span]
    steady = np.maximum(slope.min(axis=1), -slope.max(axis=1))  # Zero or less if the sign flips.
    red, green, blue = np.moveaxis(steady, 2, 0)
    return np.asarray(np.maximum(np.maximum(red, green), blue.clip(0)))


def fit(sums: Array, axis: Axis, tops: Array, height: float, slack: float) -> Axis:
    """Return the axis moved onto the lines, its pitch changed by at most `slack` pixels."""
    margin = REACH * axis.pitch
    xs = np.arange(int(axis.start - margin), int(axis.end + margin) + 1)
    step = steps(sums, xs, tops[:: len(tops) // 20 + 1], height, axis.pitch)
    profile = (step / (step + 8)).mean(axis=0) ** 2  # Squared to favour what all rows share.
    profile -= profile.mean()
    pitches = axis.pitch + np.linspace(-slack, slack, 33)
    middle = (axis.start + axis.end) / 2
    angles = (2 * np.pi * (xs + 0.5 - middle) / pitches[:, None]).astype(np.float32)
    wave = np.cos(angles) + 1j * np.sin(angles)
    harmonics, power = [], wave
    for _ in range(int(np.clip(axis.pitch / 3, 2, 6))):
        harmonics.append((power * profile).sum(axis=1))
        power = power * wave
    best = int(np.argmax((np.abs(harmonics) ** 2).sum(axis=0)))
    pitch = float(pitches[best])
    # The first harmonic peaks amid the several edges of a bevel or a gap.
    line = middle + pitch * float(np.angle(harmonics[0][best])) / (2 * np.pi)
    for _ in range(3):  # Flagpoles pull it aside, so move to the middle of the edges nearby.
        offsets = (xs + 0.5 - line + pitch / 2) % pitch - pitch / 2
        weights = profile.clip(0) * (np.abs(offsets) < pitch / 4)
        line += float((weights * offsets).sum() / (weights.sum() + 1e-9))
    return Axis(line + round((axis.start - line) / pitch) * pitch, pitch, axis.cells)


def contrasts(sums: Array, axis: Axis, tops: Array, height: float) -> Array:
    """Return by how much each line exceeds twice the texture around it: [strip, line]."""
    xs = np.arange(int(axis.start - axis.pitch), int(axis.end + axis.pitch) + 2)
    step = steps(sums, xs, tops, height, axis.pitch)
    at = np.floor(axis.lines).astype(int)[:, None] - xs[0]
    reach, half = max(1, round(REACH * axis.pitch)), int(axis.pitch / 2)
    line = step[:, at + np.arange(-reach, reach + 1)].max(axis=2)
    texture = np.sort(step[:, at + np.arange(-half, half + 1)], axis=2)[..., half]
    return np.asarray(line - 2 * texture)


def seen_lines(sums: Array, axis: Axis, other: Axis) -> Array:
    """Return which sides of the cells are seen. The picture's own edge counts as one."""
    seen = contrasts(sums, axis, other.lines[:-1], other.pitch) >= FAINTEST
    to_edge = np.minimum(axis.lines, sums.shape[1] - 1 - axis.lines)
    return np.asarray(seen | (to_edge < REACH * axis.pitch))


def axes_of(lattice: Lattice) -> tuple[Axis, Axis]:
    """Return a lattice's columns and rows."""
    return Axis(lattice.left, lattice.pitch_x, lattice.columns), Axis(lattice.top, lattice.pitch_y, lattice.rows)


def lattice_of(x: Axis, y: Axis) -> Lattice:
    return Lattice(x.start, y.start, x.pitch, y.pitch, x.cells, y.cells)


def refit(sums: Array, x: Axis, y: Axis) -> tuple[Axis, Axis]:
    """Return columns and rows that lie better on the lines, as they can once more cells are known."""
    x = fit(sums, x, y.lines[:-1], y.pitch, 0.25 * x.pitch / max(x.cells, 4))
    return x, fit(sums.swapaxes(0, 1), y, x.lines[:-1], x.pitch, 0.25 * y.pitch / max(y.cells, 4))


def sides_seen(sums: Array, x: Axis, y: Axis) -> Array:
    """Return how many of each cell's four sides are seen: [row, column]."""
    upright = seen_lines(sums, x, y).astype(int)
    level = seen_lines(sums.swapaxes(0, 1), y, x).astype(int).T
    return np.asarray(upright[:, :-1] + upright[:, 1:] + level[:-1] + level[1:])

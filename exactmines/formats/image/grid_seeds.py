"""Places in a picture where straight edges repeat both across and down, and at what pitch."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from exactmines.core.limits import Deadline
from exactmines.formats.image.model import Box, Picture

Array = NDArray[Any]

MIN_PITCH = 8
MAX_ASPECT = 1.45  # A stretched window has oblong cells, but lines of text are more oblong still.
SMALLEST_WINDOW = 96
MIN_REPEAT = 0.12  # The autocorrelation below which a window is not worth a closer look.


class Seed(NamedTuple):
    """A window that may lie on a grid, with a rough pitch."""

    strength: float
    window: Box
    pitch_x: float
    pitch_y: float


def find_seeds(picture: Picture, deadline: Deadline) -> list[Seed]:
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

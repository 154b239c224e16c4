"""What is drawn on each tile, by a small convolutional network. `training/` makes its weights."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...core.limits import Deadline
from .model import Lattice, tiles

Floats = NDArray[np.float32]

GLYPHS = ("blank", "1", "2", "3", "4", "5", "6", "7", "8", "flag", "mine", "question", "other", "0")
SIDE = 24  # pixels across a tile, as the network sees it
STRIDES = (2, 2, 1, 2)  # of the convolutions; two dense layers follow them
_FAINT = 0.08  # added to a tile's contrast, so that the noise on a blank is not blown up into ink
_BATCH = 64  # tiles at a time: so few stay in the processor's cache, which halves the time


def read_glyphs(picture: NDArray[np.uint8], lattice: Lattice, deadline: Deadline | None = None) -> Floats:
    """Take an RGB picture and its lattice; return each tile's probabilities, as [row, column, glyph] over GLYPHS."""
    deadline, batches = deadline or Deadline(), []
    deadline.check()
    flat = tiles(picture, lattice, SIDE).reshape(-1, SIDE, SIDE, 3)
    for start in range(0, len(flat), _BATCH):
        deadline.check()
        batches.append(classify(flat[start : start + _BATCH]))
    return np.concatenate(batches).reshape(lattice.rows, lattice.columns, len(GLYPHS))


def classify(batch: Floats) -> Floats:
    """Take tiles as [tile, SIDE, SIDE, 3] in 0..1; return their probabilities, as [tile, glyph]."""
    return np.concatenate([_classify(batch[start : start + _BATCH]) for start in range(0, len(batch), _BATCH)])


def _classify(batch: Floats) -> Floats:
    weights = _weights()
    signal = normalise(batch)
    for layer, stride in enumerate(STRIDES):
        signal = np.maximum(convolve(signal, weights[f"kernel{layer}"], stride) + weights[f"bias{layer}"], 0)
    signal = np.maximum(signal.reshape(len(batch), -1) @ weights["hidden"] + weights["hidden_bias"], 0)
    scores = signal @ weights["output"] + weights["output_bias"]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), dtype=np.float32)


def normalise(batch: Floats) -> Floats:
    """Take tiles; return them less their own background and at one contrast, so that pale ink reads like strong."""
    inner = (slice(None), slice(3, -3), slice(3, -3))  # the rim holds bevels and lines, which say nothing of the ink
    ink = batch - np.median(batch[inner][:, ::2, ::2], axis=(1, 2), keepdims=True)
    contrast = np.abs(ink[inner]).max(axis=(1, 2, 3), keepdims=True)
    return np.asarray(np.clip(ink / (contrast + _FAINT), -1.5, 1.5), dtype=np.float32)


def convolve(signal: Floats, kernel: Floats, stride: int) -> Floats:
    """Slide a kernel [y, x, in, out] over a signal [tile, y, x, in] that is padded by one pixel."""
    padded = np.pad(signal, ((0, 0), (1, 1), (1, 1), (0, 0)))
    windows = np.moveaxis(sliding_window_view(padded, (len(kernel), len(kernel)), axis=(1, 2)), 3, -1)
    return np.asarray(np.tensordot(windows[:, ::stride, ::stride], kernel, axes=3), dtype=np.float32)


@cache
def _weights() -> dict[str, Floats]:
    with files(__package__).joinpath("glyphs.npz").open("rb") as file, np.load(file, allow_pickle=False) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}

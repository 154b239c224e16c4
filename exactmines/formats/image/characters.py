"""Finds the lines of text around a board, and reads them with a small network. `training/` makes its weights."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby
from string import ascii_lowercase, digits

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .glyphs import Floats, convolve
from .model import Box, Lattice, Picture

FLAG_ICON, MINE_ICON, OTHER_ICON, DOUBT = "F", "M", "#", "?"
# The network's first output, "_", means that no character is centred there.
ALPHABET = "_ /:-." + digits + ascii_lowercase + FLAG_ICON + MINE_ICON + OTHER_ICON + DOUBT
# The network sees a strip of ROWS pixels, in which a digit is DIGIT_ROWS high. Along the strip, a digit's height is
# stretched to DIGIT_COLUMNS pixels, so that narrow letters stay apart.
ROWS, DIGIT_ROWS, DIGIT_COLUMNS = 24, 11, 16
STRIDES = (2, 2, 1)
WINDOW = 5  # columns of the last convolution that decide one character
_POSSIBLE, _PRESENT = 0.2, 0.6  # a character with a probability between these is in doubt
_SURE = 0.9  # and so is one with less than this share of what all characters get in its place
_REACH = 6  # cells from the board
_MOST_MARKS, _MOST_LINES = 300, 30  # only those nearest the board are read, which bounds the time on a busy desktop


def find_lines(picture: Picture, lattice: Lattice) -> list[Box]:
    """The boxes around marks that stand side by side and are equally high, as digits are. The nearest come first."""
    left, top, right, bottom = lattice.bounds

    def distance(box: Box) -> float:
        return max(left - box[2], box[0] - right, top - box[3], box[1] - bottom)

    marks = sorted((mark for mark in _marks(picture, lattice) if distance(mark) >= 0), key=distance)
    lines: list[Box] = []
    for x0, y0, x1, y1 in sorted(marks[:_MOST_MARKS]):
        height = y1 - y0
        for index, (start, upper, end, lower) in enumerate(lines):
            if max(abs(y0 - upper), abs(y1 - lower)) <= 0.2 * height and x0 - end < 6 * height:
                lines[index] = (start, upper, max(end, x1), lower)
                break
        else:
            lines.append((x0, y0, x1, y1))
    return sorted(lines, key=distance)[:_MOST_LINES]


def _marks(picture: Picture, lattice: Lattice) -> Iterator[Box]:
    """The outlines near the board that have the size of a character, or of a few that touch."""
    pitch = lattice.pitch_y
    x0, y0, x1, y1 = (max(0, round(at + way * _REACH * pitch)) for at, way in zip(lattice.bounds, (-1, -1, 1, 1)))
    edges = cv2.Canny(picture[y0:y1, x0:x1], 80, 160)
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(edges)[2][1:].tolist():
        if max(7, pitch / 6) <= height <= 2.5 * pitch and height / 6 < width < 4 * height:
            yield x0 + x + 0.5, y0 + y + 0.5, x0 + x + width, y0 + y + height


def read_line(picture: Picture, line: Box, zoom: float) -> list[str]:
    """The phrases on a line and to both sides of it, in the characters of ALPHABET. A wide gap ends a phrase."""
    left, top, right, bottom = line
    height = (bottom - top) / zoom
    x0, x1 = max(0, round(left - 7 * height)), min(picture.shape[1], round(right + 7 * height))
    rows = round(height * ROWS / DIGIT_ROWS)
    part = picture[:, x0:x1].take(np.arange(rows) + round((top + bottom - rows) / 2), axis=0, mode="clip")
    probabilities = _classify(strip(part, round((x1 - x0) * DIGIT_COLUMNS / height)))
    best = np.where(probabilities[:, 1:].max(axis=1) > _POSSIBLE, probabilities[:, 1:].argmax(axis=1) + 1, 0)
    per_height = len(best) * height / (x1 - x0)
    text, last = "", 0
    for index, run in groupby(range(len(best)), key=best.__getitem__):
        columns, character = list(run), ALPHABET[index]
        if character == " ":
            text += character
        elif character != "_":
            is_whole = per_height < columns[0] < len(best) - per_height  # the strip's ends may cut a number
            text += "\n" * (columns[0] - last > 3 * per_height)
            text += _if_sure(character, probabilities[columns]) if is_whole else DOUBT
            last = columns[-1]
    # A wide icon may be reported twice.
    text = re.sub(f"{OTHER_ICON}*({FLAG_ICON}|{MINE_ICON})+{OTHER_ICON}*", r"\1", text)
    return [" ".join(phrase.split()) for phrase in text.split("\n")]


def _if_sure(character: str, probabilities: Floats) -> str:
    """The character, if its columns leave no doubt. Letters need not be sure: only whole words are looked for."""
    alike = {"0": "0o", "1": "1il"}.get(character, character)
    support = probabilities[:, [ALPHABET.index(twin) for twin in alike]].sum()
    if character.islower() or support > max(_PRESENT, _SURE * probabilities[:, 2:].sum()):
        return character
    return OTHER_ICON if character in (FLAG_ICON, MINE_ICON, OTHER_ICON) else DOUBT


def strip(part: Picture, columns: int) -> Floats:
    """Part of a picture as the network sees it: scaled, less its local background, and at one contrast."""
    method = cv2.INTER_AREA if len(part) > ROWS else cv2.INTER_LINEAR
    scaled = cv2.resize(part, (columns, ROWS), interpolation=method).astype(np.float32)
    ink = scaled - cv2.blur(scaled, (ROWS, ROWS))
    contrast = np.sqrt(cv2.blur(np.square(ink).sum(axis=2), (ROWS, ROWS)) + 400)  # the 400 keeps noise faint
    return np.asarray(ink / contrast[..., None], dtype=np.float32)


def _classify(signal: Floats) -> Floats:
    """Take a strip; return the probabilities along it, as [column, character]."""
    weights, signal = _weights(), signal[None]
    for layer, stride in enumerate(STRIDES):
        signal = np.maximum(convolve(signal, weights[f"kernel{layer}"], stride) + weights[f"bias{layer}"], 0)
    padded = np.pad(signal[0], ((0, 0), (WINDOW // 2, WINDOW // 2), (0, 0)))
    hidden = np.tensordot(sliding_window_view(padded, WINDOW, axis=1), weights["kernel3"], ((0, 3, 2), (0, 1, 2)))
    scores = np.maximum(hidden + weights["bias3"], 0) @ weights["kernel4"][0, 0] + weights["bias4"]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), dtype=np.float32)


@cache
def _weights() -> dict[str, Floats]:
    with files(__package__).joinpath("characters.npz").open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}

"""The total of mines, from a counter near the board: a classic red display, or plain text.

A wrong total makes wrong deductions, and a missing one only makes fewer. So any doubt ends in None.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, product

import cv2
import numpy as np
from numpy.typing import NDArray

from ..reading import Count
from .characters import FLAG_ICON, MINE_ICON, find_lines, read_line
from .model import Lattice, Picture
from .rules import usual_total

Levels = NDArray[np.float32]

_SPARSEST, _DENSEST = 0.04, 0.35  # shares of the cells, beyond which hardly anybody plays
_NUMBER, _CLOCK = re.compile(r"-?\d{1,4}"), re.compile(r"\d+(:\d\d)+")

# A digit's segments by their usual letters, as left, top, right and bottom in shares of the digit's box.
# Each zone takes the middle of the segment's length, where no neighbour reaches.
_ZONES = {
    "a": (0.38, 0.0, 0.62, 0.14),
    "b": (0.7, 0.2, 1.0, 0.35),
    "c": (0.7, 0.65, 1.0, 0.8),
    "d": (0.38, 0.86, 0.62, 1.0),
    "e": (0.0, 0.65, 0.3, 0.8),
    "f": (0.0, 0.2, 0.3, 0.35),
    "g": (0.38, 0.43, 0.62, 0.57),
}
_HOLES = ((0.42, 0.23, 0.58, 0.33), (0.42, 0.67, 0.58, 0.77))
_SYMBOLS = {
    "abcdef": "0",
    "bc": "1",
    "abdeg": "2",
    "abcdg": "3",
    "bcfg": "4",
    "acdfg": "5",
    "acdefg": "6",
    "abc": "7",
    "abcdefg": "8",
    "abcdfg": "9",
    "g": "-",
}
# Games stop or wrap at the ends of the range, and 888 is what unlit segments alone would spell.
_MEANINGLESS = (999, -99, 888)
_LIT, _UNLIT = 0.72, 0.48  # shares of the brightest segment; between the two, a segment is in doubt
_HEIGHT = 48  # a display is scaled to this many pixels


@dataclass(frozen=True)
class _BoardFacts:
    """What the board says about a total."""

    cells: int
    flags: int
    usual: int | None
    allows: Callable[[int], bool]

    def is_likely(self, total: int) -> bool:
        return _SPARSEST <= total / self.cells <= _DENSEST and self.allows(total)


def read_counter(
    picture: Picture, lattice: Lattice, flags: int, allows: Callable[[int], bool] | None = None
) -> Count | None:
    """The total of mines, or None unless a number near the board is plainly its counter.

    The caller must be sure of `flags`, and that the game is still on: a lost game no longer shows every flag.
    `allows` says whether the clues allow a total. It must not trust the flags, which may be wrong.
    """
    if lattice.cut_off:
        return None
    usual = usual_total(lattice.rows, lattice.columns)
    game = _BoardFacts(lattice.rows * lattice.columns, flags, usual, cache(allows or (lambda _: True)))
    displays = _red_pair(picture, lattice)
    total = _from_red_pair(game, *displays) if displays else _from_text(game, picture, lattice)
    if total is None or not game.is_likely(total):
        return None
    return Count(total, f"{total - flags} left by the counter, {flags} flagged")


def _from_red_pair(game: _BoardFacts, first: int | None, second: int | None) -> int | None:
    """One display counts the mines left, and the other the seconds. Either may be on the left."""
    is_timer = second is not None and not game.is_likely(second + game.flags)
    if first is not None and first not in _MEANINGLESS and (is_timer or first + game.flags == game.usual):
        return first + game.flags
    return None if first is None or second is None else _from_unlabelled(game, {first, second})


def _from_unlabelled(game: _BoardFacts, numbers: set[int]) -> int | None:
    """The usual total, if one of the numbers gives it and no other could be the counter."""
    likely = [number for number in numbers if game.is_likely(number + game.flags) or game.is_likely(number)]
    return game.usual if len(likely) == 1 and likely[0] + game.flags == game.usual else None


def _from_text(game: _BoardFacts, picture: Picture, lattice: Lattice) -> int | None:
    """The text is read at two scales, and both readings must give the same total."""
    first = {line: read_line(picture, line, zoom=1) for line in find_lines(picture, lattice)}
    total = _from_phrases(game, chain(*first.values()))
    again = (read_line(picture, line, zoom=1.12) for line in first if re.search(r"\d", "".join(first[line])))
    return total if total and total == _from_phrases(game, chain(*again)) else None


def _from_phrases(game: _BoardFacts, phrases: Iterable[str]) -> int | None:
    """The one total that fits every fraction and labelled number. If there is none, try the numbers with no label."""
    split = [_words(phrase) for phrase in phrases]
    has_clock = any(map(_CLOCK.fullmatch, chain(*split)))
    # A small stopwatch looks much like a mine, so a mine is a label only if the timer is seen elsewhere.
    labels = {"mines", "bombs", "flags", FLAG_ICON} | ({MINE_ICON} if has_clock else set())
    meanings: list[set[int]] = []  # for each counter, the totals that it may stand for
    numbers, unlabelled = set(), set()
    for words in split:
        padded = ["", "", *words, "", ""]
        for earlier, before, word, after, later in zip(*(padded[start:] for start in range(5))):
            if fraction := re.fullmatch(r"(\d+)/(\d+)", word):
                part, whole = map(int, fraction.groups())
                meanings.append({whole} if game.flags in (part, whole - part) else set())
            elif _NUMBER.fullmatch(word) and not (_is_numeric(before) or _is_numeric(after)):
                number = int(word)
                numbers.add(number)
                # A label between two numbers could belong to either, unless it has a colon.
                follows = before.rstrip(":") in labels and (before.endswith(":") or not _is_numeric(earlier))
                is_labelled = follows or (after in labels and not before and not _is_numeric(later))
                if is_labelled:  # it counts the mines left, all the mines, or the flags placed
                    total = number + game.flags
                    either = {total} if total == game.usual else {total, number}
                    meanings.append(set(range(game.cells)) if number == game.flags else either)
                elif not (before.islower() or (after.islower() and not after.endswith(":"))):
                    unlabelled.add(number)
    if not meanings:
        # A number that stands alone may be the timer of a game that has no counter.
        return _from_unlabelled(game, unlabelled) if has_clock or len(numbers) > 1 else None
    fitting = set.intersection(*meanings)  # the flags placed fit any total, so alone they leave too many
    totals = [total for total in fitting if len(fitting) <= 2 and 0 < total < game.cells and game.allows(total)]
    return totals[0] if len(totals) == 1 else None


def _words(phrase: str) -> list[str]:
    """Split a phrase into icons, numbers and words. "mines left : 3 / 10" becomes "mines:" and "3/10"."""
    phrase = re.sub(r"(?<=[a-z]) (left|remaining)| (?=[/:])|(?<=/) ", "", phrase)
    return re.findall(r"[A-Z#]:?|[a-z]+:|[^A-Z# ]+", phrase)


def _is_numeric(word: str) -> bool:
    """Whether a word may be a number, or a part of one."""
    return bool(re.search(r"[\d?]", word)) and not _CLOCK.fullmatch(word)


def _red_pair(picture: Picture, lattice: Lattice) -> tuple[int | None, int | None] | None:
    """What the two red displays above the board show, from the left. One that is not plain gives None."""
    pitch = lattice.pitch_y
    left, top, right, _ = lattice.bounds
    x0, y0 = max(0, round(left - 2 * pitch)), max(0, round(top - 5 * pitch))
    strip = picture[y0 : max(0, round(top)), x0 : max(0, round(right + pitch / 2))]
    found = [
        (x, y, width, height)
        for x, y, width, height in _red_patches(strip, pitch)
        if 0.7 * pitch < height < 3 * pitch and width > height
    ]
    # Other red things, such as a window's close button, are not on the displays' line.
    lowest = max((y for _, y, _, _ in found), default=0)
    shown = [
        _read_display(strip[y : y + height, x : x + width]) if x and y and x + width < strip.shape[1] else None
        for x, y, width, height in sorted(found)
        if lowest - y < pitch / 2
    ]
    return (shown[0], shown[1]) if len(shown) == 2 and shown != [None, None] else None


def _red_patches(strip: Picture, pitch: float) -> Iterator[tuple[int, int, int, int]]:
    """The left, top, width and height of each group of bright red marks on a dark ground."""
    if not strip.size:
        return
    others = strip[..., 1:].max(axis=2)
    red = np.where((others < 110) & (others < strip[..., 0] // 2), strip[..., 0], 0)
    bright = red > 130
    reach = np.ones((round(pitch / 4) | 1, round(pitch) | 1), np.uint8)  # across the empty side of a 1
    count, groups = cv2.connectedComponents(cv2.dilate(bright.astype(np.uint8), reach))
    for group in range(1, count):
        ys, xs = np.nonzero(bright & (groups == group))
        yield int(xs.min()), int(ys.min()), int(np.ptp(xs)) + 1, int(np.ptp(ys)) + 1


def _read_display(display: Picture) -> int | None:
    """Try each spacing of three digits that ends at the right edge. All those that fit must spell the same."""
    if (display.min(axis=2) > 140).any():  # covered, as by a pointer, which could turn a 9 into a 3
        return None
    span = round(display.shape[1] * _HEIGHT / display.shape[0])
    scaled = cv2.resize(display[..., 0].astype(np.float32), (span, _HEIGHT), interpolation=cv2.INTER_LINEAR)
    red = np.pad(scaled, ((0, 0), (3 * _HEIGHT, 0))).astype(np.float32)
    readings = set()
    for step, share in product(range(round(0.45 * _HEIGHT), round(0.9 * _HEIGHT)), (0.7, 0.78, 0.86)):
        width = round(step * share)
        spare = (2 * step + width - span) / width  # how much of the first digit's box is left of all that is lit
        if -0.1 < spare < 0.9:
            ends = [red.shape[1] - place * step for place in (2, 1, 0)]
            shown = _spell([red[:, end - width : end] for end in ends])
            if shown and _starts_right(shown[0], spare):
                readings.add(shown)
    return int(readings.pop()) if len(readings) == 1 and "-00" not in readings else None


def _starts_right(symbol: str, spare: float) -> bool:
    """Whether a first symbol leaves as much of its box dark as was found."""
    return spare > 0.6 if symbol == "1" else spare < (0.3 if symbol in "-37" else 0.1)


def _spell(digits: list[Levels]) -> str | None:
    """The number that the digits show, if each segment is clearly lit or clearly not."""
    levels = [{name: _level(digit, name) for name in _ZONES} for digit in digits]
    brightest = max(max(segments.values()) for segments in levels)
    if any(_zone(digit, hole).mean() > _UNLIT * brightest for digit in digits for hole in _HOLES):
        return None
    if any(_UNLIT < level / brightest < _LIT for segments in levels for level in segments.values()):
        return None
    lit = ["".join(name for name, level in segments.items() if level >= _LIT * brightest) for segments in levels]
    shown = "".join(_SYMBOLS.get(names, "?") for names in lit)
    return shown if shown.removeprefix("-").isdigit() else None


def _level(digit: Levels, segment: str) -> float:
    """The brightest line along a segment. That suits any thickness, and evens out the dots of an unlit one."""
    return max(1.0, float(_zone(digit, _ZONES[segment]).mean(axis=1 if segment in "adg" else 0).max()))


def _zone(digit: Levels, shares: tuple[float, float, float, float]) -> Levels:
    height, width = digit.shape
    left, top, right, bottom = shares
    return digit[round(top * height) : round(bottom * height), round(left * width) : round(right * width)]

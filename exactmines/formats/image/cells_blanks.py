"""Tell the blank tiles that are open from those that are hidden.

A 0 touches no covered cell, so blank tiles that touch are all open or all hidden. The rules prove most
hidden regions hidden, and those show what hidden looks like in this skin. The clues' tiles show what
open looks like. A region is opened only if both the rules and its look allow it.
"""

from collections.abc import Set

import numpy as np

from ...core.board import FLAG, HIDDEN
from .cells_rules import BLANK, DOUBT, Mask, Symbols, around, is_clue, regions, values
from .cells_votes import FAINT, Floats, ink, squared_distances

NOISE = 0.004  # the least that two looks are taken to differ, on a scale of 0 to 1
UNLIKE = 0.25  # the difference from a look of which the picture has no example
MOST_EXAMPLES = 400
LARGE = 4  # the rules seldom fail to prove that a hidden region of this many cells is hidden
OPEN, PLAINLY_OPEN, COVERED, PLAINLY_COVERED = 0.58, 0.72, 0.42, 0.25  # on the scale of `openness_of`


class Looks:
    """The tiles' rims, where bevel and colour show and glyphs seldom reach."""

    def __init__(self, tiles: Floats) -> None:
        side = tiles.shape[2]
        rim = np.ones((side, side), dtype=bool)
        rim[side // 8 : -(side // 8), side // 5 : -(side // 5)] = False
        y, x = np.nonzero(rim)
        depth = side // 5
        # The frame shades the outer side of the outermost tiles, so each line of them is compared without it.
        cells = np.arange(tiles.shape[0] * tiles.shape[1]).reshape(tiles.shape[:2])
        lines = cells[0], cells[-1], cells[:, 0], cells[:, -1]
        kept = y >= depth, y < side - depth, x >= depth, x < side - depth
        self._outer = [(line, np.repeat(pixels, 3)) for line, pixels in zip(lines, kept, strict=True)]
        self._rims = tiles[:, :, rim].reshape(tiles.shape[0] * tiles.shape[1], -1) - np.float32(0.5)

    def gap(self, examples: Mask) -> Floats:
        """How far each tile is from the nearest of `examples` but itself. The nearest allows for gradients."""
        chosen = np.flatnonzero(examples)
        if not len(chosen):
            return np.full(examples.shape, UNLIKE, dtype=np.float32)
        if len(chosen) > MOST_EXAMPLES:
            chosen = np.random.default_rng(0).choice(chosen, MOST_EXAMPLES, replace=False)
        squares = squared_distances(self._rims, self._rims[chosen])
        for line, kept in self._outer:
            inner = squared_distances(self._rims[line][:, kept], self._rims[chosen][:, kept])
            squares[line] = np.minimum(squares[line], inner)
        if len(chosen) > 1:
            squares[chosen, np.arange(len(chosen))] = np.inf
        gaps: Floats = np.sqrt(squares.min(axis=1)).reshape(examples.shape) + NOISE
        return gaps


def split_blanks(symbols: Symbols, tiles: Floats, beyond: Set[str]) -> Symbols:
    """Replace each BLANK by 0, HIDDEN or DOUBT. Unseen cells may lie past the sides in `beyond`."""
    blank, clue = symbols == BLANK, is_clue(symbols)
    result = np.where(blank, HIDDEN, symbols)
    if not clue.any():
        return result
    looks = Looks(tiles)
    free = [region for region in regions(blank) if _may_be_open(region, symbols, beyond)]
    to_hidden = looks.gap(_hidden_examples(blank & ~_union(free, blank), symbols, looks))
    free = _without_rivals(free, openness_of(to_hidden, looks.gap(clue)), symbols, beyond)

    covered = blank & ~_union(free, blank)
    examples = _hidden_examples(covered, symbols, looks)
    to_hidden = looks.gap(examples)
    strange = to_hidden > 2.5 * (np.median(to_hidden[examples]) if examples.any() else 0) + NOISE
    openness = openness_of(to_hidden, looks.gap(clue | _union(_open_examples(free, to_hidden, strange), blank)))

    for region in free:
        vote = np.median(openness[region])
        if vote > (0.5 if region.sum() >= LARGE else OPEN):
            result[region] = np.where(openness[region] < PLAINLY_COVERED, DOUBT, "0")
        elif vote > PLAINLY_COVERED or strange[region].all():
            result[region] = DOUBT
    for patch in regions(covered & (openness > OPEN)):
        # A few such cells are pressed. Many are an opening that touches a wrong flag, or is still spreading.
        result[patch] = DOUBT
        if patch.sum() >= LARGE and np.median(openness[patch]) > PLAINLY_OPEN and not _needed(patch, symbols, beyond):
            result[patch & (around(covered & ~patch) == 0)] = "0"
    return np.where(_marked(result == "0", tiles), DOUBT, result)


def look_apart(symbols: Symbols, tiles: Floats) -> bool:
    """Whether hidden tiles look unlike the clues' tiles, as in every game and no spreadsheet."""
    hidden, clue = symbols == HIDDEN, is_clue(symbols)
    if hidden.sum() < LARGE or not clue.any():
        return True
    return bool(np.median(Looks(tiles).gap(clue)[hidden]) > 4 * NOISE)


def openness_of(to_hidden: Floats, to_open: Floats) -> Floats:
    """0 for a tile just like a hidden one, and 1 for a tile just like an open one."""
    return to_hidden / (to_hidden + to_open)


def _needed(region: Mask, symbols: Symbols, beyond: Set[str]) -> bool:
    """Whether a clue beside `region` would lack room for its mines without it."""
    room = around(~is_clue(symbols) & ~region, beyond)
    return bool(((values(symbols) > room) & (around(region) > 0)).any())


def _may_be_open(region: Mask, symbols: Symbols, beyond: Set[str]) -> bool:
    """Whether the rules let `region` be an opening. One mark may be misread, so it does not rule out a large one."""
    border = symbols[(around(region) > 0) & ~region]
    marks, allowed = (~is_clue(border) & (border != DOUBT)).sum(), int(region.sum() >= LARGE)
    return bool(is_clue(border).any() and marks <= allowed) and not _needed(region, symbols, beyond)


def _union(masks: list[Mask], like: Mask) -> Mask:
    return np.asarray(np.any([*masks, np.zeros_like(like)], axis=0))


def _without_rivals(free: list[Mask], openness: Floats, symbols: Symbols, beyond: Set[str]) -> list[Mask]:
    """Where a clue needs one of several regions, leave out the one that looks least open."""
    symbols, kept = symbols.copy(), []
    for region in sorted(free, key=lambda region: -float(np.median(openness[region]))):
        if not _needed(region, symbols, beyond):
            symbols[region] = "0"
            kept.append(region)
    return kept


def _open_examples(free: list[Mask], to_hidden: Floats, strange: Mask) -> list[Mask]:
    """The large regions that are least like hidden tiles. Where the clues' tiles are tinted, only they show a 0."""
    large = [region for region in free if region.sum() >= LARGE and strange[region].mean() > 0.9]
    gaps = [np.median(to_hidden[region]) for region in large]
    return [region for region, gap in zip(large, gaps, strict=True) if gap > 0.6 * max(gaps)]


def _hidden_examples(covered: Mask, symbols: Symbols, looks: Looks) -> Mask:
    """The tiles that show what hidden looks like: those of `covered` that are unlike clues, or else the flags."""
    flags, clue = symbols == FLAG, is_clue(symbols)
    to_clue = looks.gap(clue)
    mines = covered & (around(clue & (values(symbols) >= around(~clue))) > 0)
    surest = mines | flags if (mines | flags).any() else covered
    if not surest.any():
        return surest
    # One misread clue can make an opening seem to hold a mine, so even the surest must look unlike the clues.
    unlike = to_clue > max(0.5 * np.quantile(to_clue[surest], 0.75), 0.3 * np.median(to_clue[covered | surest]))
    examples: Mask = covered & (unlike | (looks.gap(surest & unlike) < to_clue))
    return examples if examples.sum() >= LARGE else examples | flags


def _marked(zeros: Mask, tiles: Floats) -> Mask:
    """The `zeros` with more ink than the rest: a faint digit must not pass for a 0."""
    if not zeros.any():
        return zeros
    strength = np.sqrt((ink(tiles) ** 2).mean(axis=-1))
    marked: Mask = zeros & (strength > FAINT + 3 * np.median(strength[zeros]))
    return marked

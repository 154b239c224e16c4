"""Where a board ends: the sides on which it goes on unseen, and lines of the lattice that are not part of it."""

from dataclasses import replace

import numpy as np

from ...core.board import HIDDEN
from .cells_blanks import LARGE, Looks
from .cells_rules import DOUBT, Mask, Symbols, conflicts, values
from .cells_votes import Floats
from .model import SIDES, Lattice, Picture

NEAR_EDGE = 1.0  # a lattice within this many cells of the picture's edge may go on past it
AT_EDGE = 0.15  # and within this many, it shows no frame that would say otherwise
FOREIGN = 0.03  # how much more than usual a line's tiles must differ from the rest to be frame or header
FEWEST_LINES = 4

_INNER = {"top": np.s_[1:, :], "bottom": np.s_[:-1, :], "left": np.s_[:, 1:], "right": np.s_[:, :-1]}


def open_sides(picture: Picture, lattice: Lattice) -> frozenset[str]:
    """The sides past which the picture leaves room for doubt."""
    return lattice.cut_off | _sides_within(NEAR_EDGE, picture, lattice)


def cut_sides(symbols: Symbols, picture: Picture, lattice: Lattice) -> frozenset[str]:
    """The sides that the lattice calls cut off, and those where the clues need more room."""

    def misfits(sides: frozenset[str]) -> int:
        return int(conflicts(symbols, sides).sum())

    near = open_sides(picture, lattice)
    # A scrolling pane or another window cuts a board too, but one clue is too little to say so.
    near |= {side for side in SIDES if misfits(near | {side}) < misfits(near) - 2}
    fewest = misfits(near)
    cut = lattice.cut_off | {side for side in near if misfits(near - {side}) > fewest}
    if misfits(cut) > fewest:  # a corner's clue, which either of two sides would serve
        return near
    # A picture that cuts one side is a crop, so the other sides that show no frame may be cut too.
    return cut | _sides_within(AT_EDGE, picture, lattice) if cut else cut


def without_stray_line(symbols: Symbols, tiles: Floats, lattice: Lattice) -> tuple[Lattice, tuple[slice, slice]] | None:
    """Drop an outer line that looks like no other tiles, if no clue needs it. Gives the rest, and its index."""
    looks, faces = Looks(tiles), tiles[:, :, 4:-4, 4:-4].mean(axis=(2, 3))
    for side, inner in _INNER.items():
        rest = np.zeros(symbols.shape, dtype=bool)
        rest[inner] = True
        rows, columns = symbols[inner].shape
        if min(rows, columns) < FEWEST_LINES:
            continue
        if (symbols[~rest] == "0").any() and not (symbols[rest] == "0").any():
            continue  # where the clues' tiles are tinted, the board's only 0s look like nothing else
        gaps = looks.gap(rest)
        foreign = np.quantile(gaps[~rest], 0.25) > FOREIGN + 3 * np.median(gaps[rest])
        # A frame's shadow changes a real line's rims too, so its faces must also be strange or unreadable.
        unlike = np.abs(faces[~rest][:, None] - faces[rest]).max(axis=-1).min(axis=1) > 3 * FOREIGN
        foreign &= (unlike | (symbols[~rest] == DOUBT)).mean() > 0.3
        foreign |= _lacks_sides(symbols, tiles, ~rest, upright=side in ("top", "bottom"))
        has_clues = (values(symbols[~rest]) > 0).mean() > 0.25
        if foreign and not has_clues and conflicts(symbols[inner]).sum() <= conflicts(symbols).sum():
            left, top = lattice.box(int(side == "top"), int(side == "left"))[:2]
            return replace(lattice, left=left, top=top, rows=rows, columns=columns), inner
    return None


def _lacks_sides(symbols: Symbols, tiles: Floats, line: Mask, *, upright: bool) -> bool:
    """Whether a `line` that reads as hidden is one smooth strip, in a skin whose hidden tiles have clear sides."""
    others = (symbols == HIDDEN) & ~line
    if others.sum() < LARGE or not np.isin(symbols[line], [HIDDEN, DOUBT]).all():
        return False
    profiles = tiles[:, :, 4:-4].mean(axis=2) if upright else tiles[:, :, :, 4:-4].mean(axis=3)
    relief = np.ptp(profiles, axis=2).max(axis=-1)
    usual = np.median(relief[others])
    return bool(usual > 3 * FOREIGN and np.median(relief[line]) < usual / 4)


def grown(picture: Picture, lattice: Lattice) -> Lattice:
    """The lattice with one more line on each cut side where the picture has room for it."""
    sides = lattice.cut_off - _sides_within(NEAR_EDGE, picture, lattice)
    left, top = lattice.box(-("top" in sides), -("left" in sides))[:2]
    rows, columns = lattice.rows + len(sides & {"top", "bottom"}), lattice.columns + len(sides & {"left", "right"})
    return replace(lattice, left=left, top=top, rows=rows, columns=columns, cut_off=lattice.cut_off - sides)


def _sides_within(cells: float, picture: Picture, lattice: Lattice) -> frozenset[str]:
    """The lattice's sides that are less than `cells` from the picture's edge."""
    left, top, right, bottom = lattice.bounds
    gaps = {"top": top, "bottom": picture.shape[0] - bottom, "left": left, "right": picture.shape[1] - right}
    return frozenset(side for side, gap in gaps.items() if gap < cells * lattice.pitch_x)

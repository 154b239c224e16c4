"""The last stage: check a reading against the picture. A tile that fails becomes unsure, and is never guessed.

- Like tiles look alike: a glyph resembles the others of its name, and no glyph of another name.
- Open cells share a background, and so do covered ones.
- The clues can all hold.
- The lattice ends where the board does. A side past which there may be more cells is cut off.
"""

from collections.abc import Set

import numpy as np

from ...core.board import FLAG, HIDDEN
from ..reading import SIDES
from .cells import CLEAR, COVERED, LARGE, MOST_COMPARED, OPEN, SYMBOL_OF, TWINS
from .edges import Extent
from .model import FAINT, NOISE, Array, Looks
from .rules import BLANK, DOUBT, SHOWN_MINE, Mask, Symbols, around, conflicts, is_clue, usual_total

BEYOND_DOUBT = 0.97  # a glyph this probable is not blamed first for clues that cannot hold
CERTAIN = 0.985  # and one this probable may differ more from the others of its name, as under a thin ring
UNLIKE = 0.5  # two glyphs of one name differ by less than this share of their ink
MOST_DOUBTS = 0.3  # the share of its cells past which a grid is no board
MOST_DRIFT = 0.12  # in cells

# A side needs a frame if this other side has one. A header says nothing of the bottom, nor does
# a footer of the left and right: many a board fills the rest of its window.
_FRAMED_WITH = {"top": "bottom", "bottom": "left", "left": "right", "right": "left"}


def failing_tiles(symbols: Symbols, votes: Array, looks: Looks, beyond: Set[str]) -> Mask:
    """The tiles whose symbols the picture does not bear out. Unseen cells may lie past the sides in `beyond`."""
    # A 0 and a hidden cell are blank, unless the network saw a written 0 or a question mark.
    is_written = symbols == SYMBOL_OF[votes.argmax(axis=-1)]
    glyphs = (symbols != DOUBT) & (is_written | ~np.isin(symbols, ["0", HIDDEN]))
    # A tile that was misread makes others seem so too, so each check waits until those before it have passed.
    failing = _on_the_wrong_ground(symbols, glyphs, looks)
    if not failing.any():
        failing = _unlike_their_kind(symbols, glyphs, votes, looks) | _odd_blanks(symbols, ~glyphs, looks)
    if not failing.any():
        broken = conflicts(symbols, beyond)
        near = around(broken | (around(broken) > 0)) > 0
        alone = (symbols[..., None] == symbols[glyphs]).sum(axis=-1) <= 2
        suspects = near & glyphs & is_clue(symbols)
        weak = suspects & (votes.max(axis=-1) < BEYOND_DOUBT)
        failing = weak if weak.any() else suspects & alone
    return failing


def _unlike_their_kind(symbols: Symbols, glyphs: Mask, votes: Array, looks: Looks) -> Mask:
    """The glyphs that look like no other of their name, or more like one of another name."""
    failing, cells = np.zeros_like(glyphs), np.flatnonzero(glyphs)
    for part in np.array_split(cells, len(cells) // MOST_COMPARED + 1) if len(cells) else ():
        names, strength, gaps = symbols.ravel()[part], looks.strength.ravel()[part], looks.ink_gaps(part)
        is_same = names[:, None] == names
        # A strip of the frame repeats along its line, so a likeness within one outer line proves nothing.
        for places, length in zip(np.unravel_index(part, glyphs.shape), glyphs.shape):
            gaps[(places[:, None] == places) & np.isin(places, [0, length - 1])] = np.inf
        to_own, to_others = (np.where(kind, gaps, np.inf).min(axis=1) for kind in (is_same, ~is_same))
        # The only glyph of its name has nothing to be compared with, so it must be clear, and unlike the others.
        sureness = votes.max(axis=-1).ravel()[part]
        may_be_cursor = (names == SHOWN_MINE) | ((names == "0") & (is_same.sum(axis=1) == 1))
        lone = (sureness < CLEAR) | (to_others < TWINS * strength) | may_be_cursor
        usual = np.median((to_own / strength)[np.isfinite(to_own)]) if np.isfinite(to_own).any() else 0
        allowed = np.where(sureness >= CERTAIN, 1.5 * UNLIKE, UNLIKE)
        # Two misread glyphs may be like each other, so a glyph must also be like a third of those of its name.
        witnesses = is_same & np.isfinite(gaps)
        to_most = np.sort(np.where(witnesses, gaps, np.inf))[np.arange(len(part)), witnesses.sum(axis=1) // 3]
        limit = np.maximum(allowed, 3 * usual) * strength
        unlike = (to_own > np.minimum(0.8 * to_others, limit)) | (to_most > 1.5 * limit)
        failing.ravel()[part] = np.where(np.isfinite(to_own), unlike, lone)
    return failing


def _on_the_wrong_ground(symbols: Symbols, glyphs: Mask, looks: Looks) -> Mask:
    """The digits on tiles that look covered, and the flags and question marks on tiles that look open."""
    digits, blank_hidden = glyphs & is_clue(symbols), ~glyphs & (symbols == HIDDEN)
    covered = blank_hidden if blank_hidden.sum() >= LARGE else blank_hidden | (symbols == FLAG)
    if not digits.any() or not _differ(covered, digits, looks):
        return np.zeros_like(glyphs)
    covered = _apart(covered | (symbols == FLAG), looks.rim_gap(digits))
    if not covered.any():
        return np.zeros_like(glyphs)
    openness = looks.openness(covered, _apart(is_clue(symbols), looks.rim_gap(covered)))
    flags = symbols == FLAG
    # Some games draw all their flags on open ground.
    has_covered_flags = flags.sum() == 1 or (flags & (openness < COVERED)).any()
    return np.asarray(
        (digits & (openness < 1 / 3))
        | (flags & (openness > OPEN) & has_covered_flags)
        | (glyphs & (symbols == HIDDEN) & (openness > COVERED))
    )


def _differ(these: Mask, those: Mask, looks: Looks) -> bool:
    """Whether two kinds of tile have different rims. One misread tile can spoil either comparison, so make both."""
    gaps = (np.median(looks.rim_gap(other)[kind]) for kind, other in ((these, those), (those, these)))
    return bool(these.any() and max(gaps) > 4 * NOISE)


def _apart(kind: Mask, to_other: Array) -> Mask:
    """The tiles of one `kind` that look clearly unlike the other kind. The rest may be misread, so are no examples."""
    return np.asarray(kind & (to_other > 0.5 * np.median(to_other[kind])))


def _odd_blanks(symbols: Symbols, blank: Mask, looks: Looks) -> Mask:
    """The 0s and hidden cells whose faces are unlike the rest: a faint digit must not pass for either."""
    failing = np.zeros_like(blank)
    for symbol in "0", HIDDEN:
        if (kind := blank & (symbols == symbol)).any():
            gaps = looks.face_gap(kind)
            failing |= kind & (gaps > 1.5 * FAINT + 3 * np.median(gaps[kind]))
            failing |= kind & (looks.strength > FAINT + 3 * np.median(looks.strength[kind]))
    return failing


def is_board(symbols: Symbols, votes: Array, looks: Looks) -> bool:
    """Whether most tiles were read, and hidden cells look unlike open ones, as in every game and no spreadsheet."""
    digits, hidden, zeros = is_clue(symbols) & (symbols != "0"), symbols == HIDDEN, symbols == "0"
    likeliest, doubts, glyphs = SYMBOL_OF[votes.argmax(axis=-1)], symbols == DOUBT, (digits | (symbols == FLAG)).sum()
    witnessed = sum(count for count in np.unique(symbols[digits], return_counts=True)[1] if count > 1)
    if doubts.sum() > min(MOST_DOUBTS * symbols.size, 2 * witnessed + 3) or _drifts(symbols, looks):
        return False
    if (doubts & (likeliest != BLANK)).sum() > glyphs + 2:
        return False
    if not digits.any():
        return _is_new_game(symbols, looks)
    if (likeliest == "0").sum() > 1:  # a game that writes its 0s needs no second look
        return True
    to_digits = looks.rim_gap(digits)
    if hidden.sum() < LARGE:  # then unread flags may have let the hidden cells pass for 0s
        to_covered = looks.rim_gap(~is_clue(symbols))
        return bool(not zeros.any() or 3 * np.median(to_covered[zeros]) > np.median(to_digits[zeros]))
    swapped = zeros.any() and np.median(to_digits[zeros]) > 2 * np.median(to_digits[hidden])
    return _differ(hidden, digits, looks) and not swapped


def _drifts(symbols: Symbols, looks: Looks) -> bool:
    """Whether like digits lie in different parts of their tiles, as they do if the lattice's pitch is wrong."""
    strays = [
        np.abs(centres - np.median(centres, axis=0)).max(axis=1)
        for digit in "12345678"
        if len(centres := looks.centres[symbols == digit]) > 2
    ]
    return bool(strays and np.quantile(np.concatenate(strays), 0.85) > MOST_DRIFT)


def _is_new_game(symbols: Symbols, looks: Looks) -> bool:
    """Whether a grid with no clue is a board yet to be opened: its tiles are raised, or its size is a usual one."""
    grey = looks.tiles.mean(axis=-1)
    shades = grey.mean(axis=(2, 3))
    if min(symbols.shape) < 2 or (symbols != HIDDEN).sum() > 2 or np.median(np.abs(np.diff(shades))) > 0.1:
        return False  # it is a mere strip, has strange tiles, or is a chessboard
    tile = np.median(grey, axis=(0, 1))
    face = np.median(tile)
    raised = tile[:3, 4:-4].mean(axis=1).max() > face + 0.03 and tile[-3:, 4:-4].mean(axis=1).min() < face - 0.03
    return bool(raised) or usual_total(*symbols.shape) is not None


def ends_plainly(symbols: Symbols, extent: Extent) -> bool:
    """Whether the size is beyond doubt: no outer line is mostly unread, and nothing past a side could be more cells."""
    doubts = symbols == DOUBT
    outer_lines = doubts[0], doubts[-1], doubts[:, 0], doubts[:, -1]
    return all(line.mean() <= 2 * MOST_DOUBTS for line in outer_lines) and "unclear" not in extent.past.values()


def doubtful_sides(extent: Extent) -> frozenset[str]:
    """The sides that no frame closes, so that the board may go on past them."""
    return frozenset(side for side, what in extent.past.items() if what != "frame")


def cut_sides(symbols: Symbols, extent: Extent, *, has_total: bool) -> frozenset[str]:
    """The sides past which the board goes on, or may.

    A side at the very edge of the picture shows neither a cut nor a frame. It counts as cut if another side is, or if
    the picture has a frame elsewhere and so is not just the board. A usual size, or a user's total, says it is whole.
    """
    past = extent.past
    cut = {side for side in SIDES if past[side] == "cells"} | _sides_that_need_room(symbols, doubtful_sides(extent))
    flush = {side for side in SIDES if past[side] == "edge"}
    if cut:
        return frozenset(cut | flush)
    if has_total or usual_total(*symbols.shape) is not None:
        return frozenset()
    return frozenset(side for side in flush if past[_FRAMED_WITH[side]] == "frame")


def _sides_that_need_room(symbols: Symbols, unframed: Set[str]) -> Set[str]:
    """The sides whose clues cannot hold without cells beyond them."""

    def misfits(sides: Set[str]) -> int:
        return int(conflicts(symbols, sides).sum())

    # A scrolling pane or another window cuts a board too, but one clue is too little to say so.
    sides = unframed | {side for side in SIDES if misfits(unframed | {side}) < misfits(unframed) - 1}
    fewest = misfits(sides)
    needed = {side for side in sides if misfits(sides - {side}) > fewest}
    return needed if misfits(needed) <= fewest else sides  # a corner's clue may be served by either of two sides

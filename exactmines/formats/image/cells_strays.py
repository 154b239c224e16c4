"""Glyphs on the wrong kind of tile. A digit belongs on an open tile, and a flag or a question mark on a hidden one.

The network sees a tile's ink and not its ground, so a cursor or JPEG's noise can pass for any of these.
"""

import numpy as np

from ...core.board import FLAG, HIDDEN
from .cells_blanks import COVERED, LARGE, OPEN, Looks, openness_of
from .cells_rules import BLANK, Mask, Symbols, around, is_clue
from .cells_votes import SYMBOL_OF, Floats

ON_HIDDEN = 1 / 3  # the openness of a tile that is twice as far from any open tile as from a covered one


def lone_digits(symbols: Symbols, tiles: Floats) -> Mask:
    """The digits on tiles that look like the blanks all round them and like no other clue: cursors and smudges."""
    clue, blank = is_clue(symbols), symbols == BLANK
    alone = clue & (around(clue) == 0)
    if not alone.any() or clue.sum() < LARGE:
        return np.zeros_like(clue)
    looks = Looks(tiles)
    stray: Mask = alone & (openness_of(looks.gap(blank & (around(alone) > 0)), looks.gap(clue)) < COVERED)
    return stray


def misplaced(symbols: Symbols, votes: Floats, tiles: Floats) -> Mask:
    """The glyphs whose tiles look like the other kind, once the blanks are split.

    Doubtful digits are tried too, since the clues may yet settle them.
    """
    looks, clue, flag = Looks(tiles), is_clue(symbols), symbols == FLAG
    likeliest = SYMBOL_OF[votes.argmax(axis=-1)]
    digit, question = is_clue(likeliest), likeliest == HIDDEN
    if not (digit & clue).any():
        return np.zeros_like(clue)
    covered = flag | ((symbols == HIDDEN) & ~question)
    to_covered = looks.gap(_apart(covered, looks.gap(digit & clue)))
    openness = openness_of(to_covered, looks.gap(_apart(clue, to_covered)))
    stray: Mask = (digit & (openness < ON_HIDDEN)) | (flag & (openness > OPEN)) | (question & (openness > COVERED))
    return stray


def _apart(kind: Mask, to_other: Floats) -> Mask:
    """The tiles of one `kind` that are well apart from the other. Else two strays would vouch for each other."""
    apart: Mask = kind & (to_other > 0.5 * np.median(to_other[kind])) if kind.any() else kind
    return apart

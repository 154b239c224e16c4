"""From each tile's glyph probabilities to its symbol, or to a doubt."""

from collections.abc import Set

import numpy as np
from numpy.typing import NDArray

from ...core.board import FLAG, HIDDEN, Cell
from .cells_rules import BLANK, DOUBT, Symbols, around, cells_of, conflicts, is_clue
from .glyphs import GLYPHS

Floats = NDArray[np.float32]

MINE = "*"
_NAMED = {"blank": BLANK, "flag": FLAG, "mine": MINE, "question": HIDDEN, "other": DOUBT}
SYMBOL_OF = np.array([_NAMED.get(glyph, glyph) for glyph in GLYPHS])

CLEAR = 0.8  # a glyph this probable is taken as read
CLEAR_ALONE = 0.93  # or this probable, if it is rare and has few tiles to vote with
BEYOND_DOUBT = 0.97  # and one this probable stands even where the clues do not fit
POSSIBLE = 0.03
TWINS = 0.25  # two glyphs' inks differ by less than this share, if they are one glyph
FAR = 2  # a symbol at this many times the nearest one's squared distance is not what a tile shows
FAINT = 0.04  # ink weaker than this is noise or shading
GHOST = 0.15  # and so is ink with less than this share of a digit's strength
RARITY = np.array([1, 1, 1, 1, 0.5, 0.12, 0.05, 0.02])  # of the digits 1 to 8, milder than in play
RARE = ["6", "7", "8"]
MOST_COMPARED = 1000
MOST_SETTLED = 40


def squared_distances(ours: Floats, theirs: Floats) -> Floats:
    """The mean squared difference between each row of `ours` and each row of `theirs`."""
    sums = (ours**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * ours @ theirs.T
    means: Floats = np.maximum(sums, 0) / ours.shape[1]
    return means


def ink(tiles: Floats) -> Floats:
    """The middle of each tile less its background: [rows, columns, values]."""
    rim = tiles.shape[2] // 5
    middle = tiles[:, :, rim:-rim, rim:-rim]
    background = np.median(middle[:, :, :, [0, -1]], axis=(2, 3), keepdims=True)
    marks: Floats = (middle - background).reshape(*tiles.shape[:2], -1)
    return marks


def _with_rarity(odds: Floats) -> Floats:
    """Share out anew each tile's probability of being a digit, so that a rare digit needs more proof."""
    digit, result = is_clue(SYMBOL_OF), odds.copy()
    weighted = odds[..., digit] * RARITY + 1e-12
    result[..., digit] = weighted * (odds[..., digit].sum(axis=-1) / weighted.sum(axis=-1))[..., None]
    return result


def _without_ghosts(odds: Floats, strength: Floats) -> Floats:
    """Call blank the tiles whose ink is far weaker than the digits': JPEG smears colour into them."""
    digit = odds[..., is_clue(SYMBOL_OF)].max(axis=-1) >= CLEAR
    if not digit.any():
        return odds
    share = strength / (np.median(strength[digit]) + 1e-6)
    blank = (SYMBOL_OF == BLANK).astype(np.float32)
    result = odds.copy()
    result[(share < GHOST) & ~digit] = blank
    result[(share < GHOST) & digit] = (odds[(share < GHOST) & digit] + blank) / 2  # or a very pale digit
    return result


def voted(odds: Floats, tiles: Floats) -> Floats:
    """Give each inked tile the mean probabilities of the tiles that look like it."""
    marks = ink(tiles)
    odds = _without_ghosts(_with_rarity(odds), np.sqrt((marks**2).mean(axis=-1)))
    inked = (marks**2).mean(axis=-1) > FAINT**2
    if not inked.any():
        return odds
    marks, own = marks[inked], odds[inked]
    step = 1 + len(marks) // MOST_COMPARED
    strength = (marks**2).mean(axis=1)
    twins = squared_distances(marks, marks[::step]) < TWINS**2 * np.minimum(strength[:, None], strength[::step])
    result = odds.copy()
    votes = twins.sum(axis=1, keepdims=True)
    result[inked] = np.where(votes > 0, twins @ own[::step] / np.maximum(votes, 1), own)
    return result


def first_reading(odds: Floats) -> Symbols:
    """Each tile's most probable symbol where it is clear, and DOUBT elsewhere."""
    best = odds.argmax(axis=-1)
    seldom = (np.bincount(best.ravel())[best] <= 2) | np.isin(SYMBOL_OF[best], RARE)
    return np.where(odds.max(axis=-1) >= np.where(seldom, CLEAR_ALONE, CLEAR), SYMBOL_OF[best], DOUBT)


def checked(symbols: Symbols, odds: Floats, beyond: Set[str]) -> Symbols:
    """Put in doubt the clues that are rare or were barely clear, where the clues around them do not fit."""
    broken = conflicts(symbols, beyond)
    near = around(broken | (around(broken) > 0)) > 0
    shaky = (odds.max(axis=-1) < BEYOND_DOUBT) | np.isin(symbols, RARE)
    return np.where(near & is_clue(symbols) & (symbols != "0") & shaky, DOUBT, symbols)


def settled(symbols: Symbols, odds: Floats, tiles: Floats, beyond: Set[str]) -> Symbols:
    """Read a doubtful tile as a clue if it surely shows a digit, and all but one of its possible digits are ruled out.

    The clues around it rule digits out, and so does the way that the picture draws them elsewhere.
    """
    result, digit = symbols.copy(), is_clue(SYMBOL_OF)
    for cell in cells_of((symbols == DOUBT) & (odds[..., digit].sum(axis=-1) >= CLEAR))[:MOST_SETTLED]:
        possible = SYMBOL_OF[digit & (odds[cell] >= POSSIBLE)]
        fitting = [clue for clue in possible if _fits(result, *cell, clue, beyond)]
        if len(fitting) > 1:
            fitting = _by_likeness(fitting, cell, symbols, tiles)
        if len(fitting) == 1 and odds[cell][GLYPHS.index(fitting[0])] >= 1 - CLEAR:
            result[cell] = fitting[0]
    return result


def _by_likeness(digits: list[str], cell: Cell, symbols: Symbols, tiles: Floats) -> list[str]:
    """The one of `digits` that the tile is far more like than any other symbol in the picture, or else them all.

    A cursor on a digit keeps the tile from having twins, but adds about as much to its distance from every symbol.
    Nothing speaks against a digit that the picture shows nowhere else, so with one of those the doubt stays.
    """
    marks = ink(tiles)
    distances = ((marks - marks[cell]) ** 2).mean(axis=-1)
    gaps = {symbol: distances[symbols == symbol].min() for symbol in np.unique(symbols[symbols != DOUBT])}
    near = [symbol for symbol, gap in gaps.items() if gap <= FAR * min(gaps.values())]
    return near if len(near) == 1 and set(near) <= set(digits) <= gaps.keys() else digits


def _fits(symbols: Symbols, row: int, col: int, clue: str, beyond: Set[str]) -> bool:
    """Whether `clue` at this cell adds no conflict."""
    tried = symbols.copy()
    tried[row, col] = clue
    return bool(conflicts(tried, beyond).sum() <= conflicts(symbols, beyond).sum())

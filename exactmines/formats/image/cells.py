"""From a lattice and its tiles' glyphs to a board."""

from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.board import FLAG, HIDDEN
from ...core.limits import Deadline
from .cells_blanks import look_apart, split_blanks
from .cells_rules import DOUBT, Symbols, cells_of, conflicts, implied, is_clue, is_won, margins
from .cells_seen import Ending, Seen
from .cells_sides import cut_sides, open_sides, without_stray_line
from .cells_strays import lone_digits, misplaced
from .cells_votes import MINE, SYMBOL_OF, Floats, checked, first_reading, settled, voted
from .model import Lattice, Picture, tiles

SIDE = 16  # pixels to which a tile is scaled to compare it with others
MOST_DOUBTS, MOST_CONFLICTS = 0.3, 0.2  # shares of the cells and of the clues, past which it is no board
USUAL_SIZES = {(8, 8), (9, 9), (16, 16), (16, 30), (8, 10), (14, 18), (20, 24)}


class Candidate(NamedTuple):
    """One lattice's reading. `merit` is about the number of glyphs that speak for it."""

    seen: Seen
    merit: float
    is_board: bool


def read_cells(
    picture: Picture,
    lattice: Lattice,
    odds: Floats,
    cut_off: Set[str] | None = None,
    *,
    trim: bool = True,
    deadline: Deadline | None = None,
) -> Candidate:
    """Settle each cell from `odds`, its glyphs' probabilities.

    `cut_off` overrides the sides that are found cut. With `trim`, outer lines that are no part of the board go.
    """
    deadline = deadline or Deadline()
    looks = tiles(picture, lattice, SIDE)
    deadline.check()
    votes = voted(odds, looks)
    votes[lone_digits(first_reading(votes), looks)] = SYMBOL_OF == DOUBT
    symbols = first_reading(votes)
    lost = (symbols == MINE).sum() > 1  # a lone one may be a cursor
    symbols[symbols == MINE] = HIDDEN if lost else DOUBT
    deadline.check()
    beyond = open_sides(picture, lattice) if cut_off is None else cut_off
    unsplit, symbols = symbols, split_blanks(symbols, looks, beyond)
    if (stray := misplaced(symbols, votes, looks)).any():
        votes[stray & is_clue(SYMBOL_OF[votes.argmax(axis=-1)])] = SYMBOL_OF == DOUBT
        symbols = split_blanks(np.where(stray, DOUBT, unsplit), looks, beyond)  # the first split relied on them
    deadline.check()
    if trim and (smaller := without_stray_line(symbols, looks, lattice)):
        return read_cells(picture, smaller[0], odds[smaller[1]], cut_off, deadline=deadline)

    deadline.check()
    if cut_off is None:
        cut_off = cut_sides(checked(symbols, votes, lattice.cut_off), picture, lattice)
    misfits = int(conflicts(symbols, cut_off).sum())
    symbols = settled(checked(symbols, votes, cut_off), votes, looks, cut_off)
    marked = votes[..., np.isin(SYMBOL_OF, [FLAG, HIDDEN])].sum(axis=-1) > 0.5
    symbols = implied(symbols, (symbols == DOUBT) & ~marked, cut_off)

    ended: Ending | None = "lost" if lost else "won" if not cut_off and is_won(symbols) else None
    clues, doubts = int((is_clue(symbols) & (symbols != "0")).sum()), int((symbols == DOUBT).sum())
    return Candidate(
        _seen(symbols, replace(lattice, cut_off=frozenset(cut_off)), ended),
        merit=clues + int((symbols == FLAG).sum()) - doubts / 2 - 2 * misfits,
        is_board=doubts <= MOST_DOUBTS * symbols.size
        and misfits <= MOST_CONFLICTS * clues
        and (look_apart(symbols, looks) if clues else _is_new_game(symbols, looks)),
    )


def _is_new_game(symbols: Symbols, looks: Floats) -> bool:
    """Whether a grid with no clue is a board yet to be opened: its tiles are raised, or its size is a usual one."""
    if (symbols == DOUBT).sum() > 2:
        return False
    grey = looks.mean(axis=-1)
    shades = grey.mean(axis=(2, 3))
    if min(shades.shape) < 2 or np.median(np.abs(np.diff(shades))) > 0.1:
        return False  # a chessboard
    tile = np.median(grey, axis=(0, 1))
    face = np.median(tile)
    raised = tile[:3, 4:-4].mean(axis=1).max() > face + 0.03 and tile[-3:, 4:-4].mean(axis=1).min() < face - 0.03
    return bool(raised) or tuple(sorted(symbols.shape)) in USUAL_SIZES


def _seen(symbols: Symbols, lattice: Lattice, ended: Ending | None) -> Seen:
    edge = margins(lattice.cut_off)
    symbols = np.pad(symbols, edge, constant_values=HIDDEN)
    rows = ["".join(row).replace(DOUBT, HIDDEN) for row in symbols]
    return Seen(lattice, rows, (int(edge[0, 0]), int(edge[1, 0])), cells_of(symbols == DOUBT), ended, [])

"""From a picture to its board: each lattice goes through the stages, and the one that reads as a board is chosen."""

from collections.abc import Set
from dataclasses import replace
from typing import Literal, NamedTuple

import cv2
import numpy as np

from ...core.board import FLAG, HIDDEN
from ...core.errors import BoardError
from ...core.limits import Deadline
from ..reading import Framing
from .cells import CLEAR, SYMBOL_OF, read_cells, votes_of
from .checking import cut_sides, doubtful_sides, ends_plainly, failing_tiles, is_board
from .edges import Extent, edges_of, find_edges
from .glyphs import read_glyphs
from .lattice import find_lattices, lattice_in, overlap
from .model import Array, Box, Lattice, Looks, Picture, Seen
from .rules import DOUBT, SHOWN_MINE, Symbols, cells_of, has_layout, implied, is_clue, is_won, margins

MOST_LATTICES = 5
MOST_READINGS = 5
BETTER = 1.05  # a lattice that was ranked lower must read this much better to be preferred
RIVAL = 0.5  # another board with this share of the best one's merit might be the one that was meant


class GridReading(NamedTuple):
    """One lattice's reading. `merit` is roughly how many glyphs were read. `fault` says why it is no board."""

    seen: Seen
    merit: float
    fault: str | None

    @property
    def is_convincing(self) -> bool:
        """Whether it reads so well that no other lattice in its place need be tried."""
        return self.fault is None and self.merit > 10 + 5 * len(self.seen.unsure)


def find_board(picture: Picture, asked: Framing, deadline: Deadline, *, has_total: bool = False) -> Seen:
    """Return the board in a picture. `has_total` says that the user has given one.

    Raises BoardError if nothing reads as a board, or if two boards are about equally likely.
    Raises TooHard at the deadline.
    """
    unguided = asked.size is None and asked.box is None
    advice = "crop it to the board, or give the grid's size and box" if unguided else "check the grid's size and box"
    candidates: list[GridReading] = []
    for extent in _extents(picture, asked, deadline):
        if not any(each.is_convincing and _overlap(each.seen.lattice, extent.lattice) for each in candidates):
            candidates.append(read_extent(picture, extent, asked.cut_off, deadline, has_total=has_total))
    if not candidates:
        raise BoardError(f"no grid of cells was found in the picture; {advice}")
    boards = [candidate for candidate in candidates if candidate.fault is None]
    likeliest = max(candidates, key=lambda candidate: candidate.merit)
    if not boards or likeliest.merit > max(10, 2 * max(board.merit for board in boards)):
        raise BoardError(f"the picture has a grid ({_place(likeliest.seen.lattice)}), but {likeliest.fault}; {advice}")
    best = boards[0]
    for other in boards[1:]:
        if other.merit > BETTER * max(best.merit, 0) + 1:
            best = other
    for other in boards:
        if _is_rival(other, best):
            raise BoardError(
                f"the picture has two boards ({_place(best.seen.lattice)}, and {_place(other.seen.lattice)}); "
                "crop it to one, or give its box"
            )
    return best.seen


def read_extent(
    picture: Picture, extent: Extent, cut_off: Set[str] | None, deadline: Deadline, *, has_total: bool = False
) -> GridReading:
    """Read and check the cells of one lattice. `cut_off` overrides the sides that are found cut."""
    looks = Looks(picture, extent.lattice)
    votes = votes_of(read_glyphs(picture, extent.lattice, deadline), looks)
    beyond = doubtful_sides(extent) if cut_off is None else cut_off
    symbols = _checked_symbols(votes, looks, beyond, deadline)
    if cut_off is None:
        cut_off = cut_sides(symbols, extent, has_total=has_total)
    glyphs, doubts = (is_clue(symbols) & (symbols != "0")) | (symbols == FLAG), symbols == DOUBT
    may_be_marked = votes[..., np.isin(SYMBOL_OF, [FLAG, HIDDEN])].sum(axis=-1) > CLEAR
    whole = np.pad(implied(symbols, doubts & ~may_be_marked, cut_off), margins(cut_off), constant_values=HIDDEN)
    fault = None
    if not is_board(symbols, votes, looks):
        fault = "its cells do not read as a Minesweeper board"
    elif has_layout(whole) is False:
        fault = "no layout of mines fits the clues as they were read"
    elif not ends_plainly(symbols, extent):
        fault = "nothing shows clearly where its cells end and the frame begins"
    seen = _seen(whole, replace(extent.lattice, cut_off=frozenset(cut_off)))
    return GridReading(seen, float(glyphs.sum() - doubts.sum() / 2), fault)


def _checked_symbols(votes: Array, looks: Looks, beyond: Set[str], deadline: Deadline) -> Symbols:
    """Read the cells and check them; and again without those that fail, which may have misled the others."""
    failed_as = np.full(votes.shape[:2], DOUBT)  # the symbol with which each tile has failed, if it has
    for _ in range(MOST_READINGS):
        deadline.check()
        failed = failed_as != DOUBT
        symbols = read_cells(np.where(failed[..., None], SYMBOL_OF == DOUBT, votes), looks, beyond)
        symbols[failed & ((symbols != FLAG) | (failed_as == FLAG))] = DOUBT  # false digits may yet prove to be flags
        failing = failing_tiles(symbols, votes, looks, beyond)
        failed_as = np.where(failing, symbols, failed_as)
        symbols[failing] = DOUBT
        if not failing.any():
            break
    return symbols


def _extents(picture: Picture, asked: Framing, deadline: Deadline) -> list[Extent]:
    """The places where a board may be. Raises BoardError if the size that was asked for leaves its place open."""
    sums = cv2.integral(picture)  # it may wrap round, which leaves its differences right
    if asked.box is not None:
        size = asked.size or _size_in(picture, asked.box, deadline)
        return [edges_of(picture, sums, lattice_in(asked.box, *size))] if size else []
    extents: list[Extent] = []
    for lattice in find_lattices(picture, sums, deadline)[:MOST_LATTICES]:
        deadline.check()
        extents.append(find_edges(picture, sums, lattice))
    if asked.size is None:
        return extents
    if exact := [each for each in extents if (each.lattice.columns, each.lattice.rows) == asked.size]:
        return exact
    (height, width), (columns, rows) = picture.shape[:2], asked.size
    filling = lattice_in((0, 0, width, height), columns, rows)
    pitch_x, pitch_y = (extents[0].lattice.pitch_x, extents[0].lattice.pitch_y) if extents else [filling.pitch_x] * 2
    if abs(columns * pitch_x - width) < pitch_x / 3 and abs(rows * pitch_y - height) < pitch_y / 3:
        return [edges_of(picture, sums, filling)]
    if extents:
        raise BoardError(
            f"the grid that was found has {_place(extents[0].lattice)}, and nothing shows where one of "
            f"{columns}x{rows} lies; give its box too"
        )
    return []


def _size_in(picture: Picture, box: Box, deadline: Deadline) -> tuple[int, int] | None:
    """The columns and rows that fill `box`, at the pitch of the best lattice in it."""
    left, top, right, bottom = map(int, box)
    part = picture[top:bottom, left:right].copy()
    for lattice in find_lattices(part, cv2.integral(part), deadline):
        return round((right - left) / lattice.pitch_x), round((bottom - top) / lattice.pitch_y)
    return None


def _seen(whole: Symbols, lattice: Lattice) -> Seen:
    ended: Literal["lost", "won"] | None = None
    if (whole == SHOWN_MINE).any():
        ended = "lost"
    elif not lattice.cut_off and is_won(whole):
        ended = "won"
    rows = ["".join(row).replace(DOUBT, HIDDEN).replace(SHOWN_MINE, HIDDEN) for row in whole]
    offset = int("top" in lattice.cut_off), int("left" in lattice.cut_off)
    return Seen(lattice, rows, offset, cells_of(whole == DOUBT), ended)


def _is_rival(other: GridReading, best: GridReading) -> bool:
    """Whether `other` is a different position, elsewhere in the picture, that reads about as well."""
    apart = not _overlap(best.seen.lattice, other.seen.lattice)
    return apart and other.merit >= RIVAL * best.merit and _clues(other.seen) != _clues(best.seen)


def _overlap(one: Lattice, other: Lattice) -> bool:
    return overlap(one.bounds, other.bounds) > 0.3


def _clues(seen: Seen) -> list[str]:
    """The rows with only their digits from 1 up, which is what two drawings of one position share."""
    return [row.replace(FLAG, HIDDEN).replace("0", HIDDEN) for row in seen.rows]


def _place(lattice: Lattice) -> str:
    return f"{lattice.columns}x{lattice.rows} cells in the box {','.join(str(round(edge)) for edge in lattice.bounds)}"

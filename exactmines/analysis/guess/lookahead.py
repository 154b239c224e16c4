"""Which guess is best where perfect play is out of reach? An estimate, from each clue that a cell could show.

A cell's score is the chance of surviving both it and the move after it, with small corrections: more for a clue that
frees several cells, more for breaking up a 50/50 that may form, and less for a cell that can show only one clue. Where
the best few are close, a third move decides. The counts are exact, but a score is only good for comparing cells:
it is not a probability of winning.
"""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice

from ...core.board import Board, Cell
from ...core.limits import Deadline
from ...engine.counting.budget import Budget
from ..odds import count_board
from .fifty_fifty import Threat, threats
from .position import BitGrid, CellBits, Position, TooWide, indices, position_of

SHORE_CELLS, OPEN_SEA_CELLS = 10, 2
"""How many cells of the sea are tried: next to a front, and away from all."""

SECOND_BEST = 0.2
"""The weight of the second safest cell in the next guess. A position with two good guesses is worth more."""

PLENTY = 0.03
"""What many safe cells are worth above one, which may well lead nowhere."""

BREAKING_UP = 0.9
"""How much of a risk is forgiven where it would otherwise be run later, in a 50/50."""

LEAST_THREAT = 0.025
"""The share of layouts from which a 50/50 that may form counts for its walls too."""

CLOSE, FINALISTS, REPLIES = 0.97, 4, 2
"""Cells that score this share of the best are looked at one move deeper: so many of them, with so many next moves."""

DEAD = 0.5
"""What remains of the score of a cell that can show only one clue."""


def rank_cells(board: Board, deadline: Deadline, *, most: int) -> list[tuple[Cell, float]]:
    """Up to `most` cells with their scores, the best first, for a board with a total that some layout fits.

    On a board that is too large for look-ahead these are the safest cells, and their safety is the score.
    """
    try:
        grid, position = position_of(board, deadline)
        ranked = rank(grid, position, list(threats(grid, position)), most)
    except TooWide:
        odds = count_board(board, None, Budget(deadline))
        cells = nsmallest(most, odds.safest, key=lambda cell: sum(map(odds.__contains__, board.neighbours(cell))))
        return [(cell, float(1 - odds[cell])) for cell in cells]
    return [(grid.cell(index), score) for score, index in ranked]


def rank(grid: BitGrid, position: Position, looming: Sequence[Threat], most: int) -> list[tuple[float, int]]:
    """Up to `most` scores, the best first, each with its cell's index. Raises TooWide."""
    kept = max(most, FINALISTS)
    ranked: list[tuple[float, int, float]] = []
    for index, tally, bonus in _candidates(grid, position, looming, most):
        to_beat = ranked[-1][0] if len(ranked) == kept else 0.0
        if len(ranked) >= most:
            to_beat = max(to_beat, min(ranked[0][0] * CLOSE, ranked[most - 1][0]))
        if score := _score(grid, position, index, tally, to_beat / bonus, 0, 1):
            ranked = nsmallest(kept, [*ranked, (score * bonus, index, bonus)], key=lambda entry: -entry[0])
    scores = [(score, index) for score, index, _ in ranked]
    close = [entry for entry in ranked[:FINALISTS] if entry[0] >= ranked[0][0] * CLOSE]
    if len(close) > 1:
        winner, to_beat = 0, 0.0
        for place, (_, index, bonus) in enumerate(close):
            if score := _score(grid, position, index, position.tally(index), to_beat / bonus, 0, 2):
                winner, to_beat = place, score * bonus
        # Scores of different depths do not compare, so the winner takes the top score.
        scores.insert(0, (scores[0][0], scores.pop(winner)[1]))
    return scores[:most]


def _candidates(
    grid: BitGrid, position: Position, looming: Sequence[Threat], most: int
) -> list[tuple[int, int, float]]:
    """The cells worth a look, the most promising first, each with its tally of mines and the factor on its score."""
    layouts, sea = position.layouts, position.sea
    shore = sea & grid.spread(grid.hidden ^ sea)

    def unknowns(index: int) -> tuple[int, int]:
        """A clue over few new cells is the likeliest to decide some."""
        around = grid.around(index)
        return (around & sea).bit_count(), (around & grid.hidden).bit_count()

    open_sea = sea ^ shore
    rim = open_sea & (grid.spread(grid.flagged) | grid.edge) or open_sea
    tried = nsmallest(SHORE_CELLS, indices(shore), key=unknowns)
    tried += nsmallest(max(most, OPEN_SEA_CELLS), indices(rim), key=unknowns)
    found = []
    for tally, cells in position.tallies:
        for index in () if tally == layouts else tried if cells == sea else indices(cells):
            forgiven = min(_threatened(index, looming, layouts), tally, layouts - tally) if looming else 0
            found.append((index, tally, 1 + BREAKING_UP * (forgiven / (layouts - tally))))
    promise = {index: (layouts - tally) / layouts * bonus for index, tally, bonus in found}
    found.sort(key=lambda entry: -promise[entry[0]])
    return found


def _threatened(index: int, looming: Sequence[Threat], layouts: int) -> int:
    """Roughly, the layouts in which a mine on this cell is part of a 50/50 or of its walls."""
    return sum(
        threat.layouts
        for threat in looming
        if threat.cells >> index & 1 or (threat.walls >> index & 1 and threat.layouts / layouts > LEAST_THREAT)
    )


def _score(
    grid: BitGrid, position: Position, index: int, tally: int, to_beat: float, opened: CellBits, moves: int
) -> float:
    """The worth of each clue, weighed by its chance, or 0 once that cannot exceed `to_beat`.

    The cell is a mine in `tally` layouts, those in `opened` are supposed open, and `moves` more are looked at.
    """
    layouts, score = position.layouts, 0.0
    unseen = safe_in = layouts - tally
    if safe_in / layouts * (1 + PLENTY) <= to_beat:
        return 0.0
    for after in outcomes(grid, position, index, opened):
        worth = _worth(grid, after, opened | 1 << index) if moves == 1 else _played_on(grid, after, opened | 1 << index)
        score += after.layouts / layouts * worth * (DEAD if after.layouts == safe_in < layouts else 1)
        unseen -= after.layouts
        if score + unseen / layouts * (1 + PLENTY) <= to_beat:
            return 0.0
        if not unseen:
            break
    return score


def outcomes(grid: BitGrid, position: Position, index: int, opened: CellBits = 0) -> Iterator[Position]:
    """The position after each clue that a cell could show. Likely clues come first, as they tighten a bound most."""
    cell, around = 1 << index, grid.around(index) & grid.hidden & ~opened
    expected = sum([tally * (cells & around).bit_count() for tally, cells in position.tallies]) / position.layouts
    for mines in sorted(range(around.bit_count() + 1), key=lambda mines: abs(mines - expected)):
        if after := position.given((cell, 0), (around, mines)) if around else position.given((cell, 0)):
            yield after


def _played_on(grid: BitGrid, position: Position, opened: CellBits) -> float:
    """`_worth` one move deeper: the score of the only safe cell, or of the best among the safest guesses."""
    safe = _telling(grid, position, opened)
    if safe.bit_count() > 1:
        return _worth(grid, position, opened)
    best = 0.0
    for tally, index in [(0, safe.bit_length() - 1)] if safe else islice(_replies(grid, position), REPLIES):
        best = max(best, _score(grid, position, index, tally, best, opened, 1))
    return best or _worth(grid, position, opened)


def _replies(grid: BitGrid, position: Position) -> Iterator[tuple[int, int]]:
    """A guess from each group, the safest first: its cell with the fewest neighbours in the sea, and its tally."""
    sea = position.sea
    for tally, cells in position.tallies:
        if 0 < tally < position.layouts:
            cells = cells & grid.corners or cells & grid.edge or cells if cells == sea else cells
            yield tally, min(indices(cells), key=lambda index: (grid.around(index) & sea).bit_count())


def _worth(grid: BitGrid, position: Position, opened: CellBits) -> float:
    """About the chance of surviving the next move, once the cells in `opened` show their clues."""
    if safe := _telling(grid, position, opened).bit_count():
        return 1 + PLENTY * (1 - 0.5 ** (safe - 1))
    guesses = [entry for entry in position.tallies if 0 < entry[0] < position.layouts][:2]
    if not guesses:
        return 1 + PLENTY  # the game is won
    best, cells = guesses[0]
    second = best if cells.bit_count() > 1 else guesses[-1][0]
    return 1 - (1 - SECOND_BEST) * (best / position.layouts) - SECOND_BEST * (second / position.layouts)


def _telling(grid: BitGrid, position: Position, opened: CellBits) -> CellBits:
    """The safe cells, but for those `opened`, that have an undecided neighbour. The others would reveal nothing."""
    safe = position.mined_in(0)
    if safe == opened:
        return 0
    return (safe ^ opened) & grid.spread(grid.hidden & ~(safe | position.mined_in(position.layouts)))

"""Which guess is best where perfect play is out of reach? An estimate, from each clue that a cell could show.

A cell's score is the chance of surviving both it and the move after it, with small corrections: more for a clue that
frees several cells, more for breaking up a 50/50 that may form, and less for a cell that can show only one clue. Where
the best few are close, a third move decides. The counts are exact,
but a score is only good for comparing cells: it is no chance of winning.
"""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from ...core.board import Board, Cell
from ...core.limits import Deadline
from ...engine.counting.budget import Budget
from ..odds import count_board
from .position import Cells, Grid, Position, Rule, TooLarge, indices, position_of

# MERGED fifty_fifty: 50/50s: two sets of cells that can swap their mines without any other cell's clue changing.


MOST_MISSING_BY_PAIR, MOST_MISSING_BY_SQUARE = 2, 2
"""A 50/50 that needs more mines than these around it is too unlikely to be worth a count."""


class Threat(NamedTuple):
    """A 50/50 that may form: in so many `layouts`, all of `walls` are mines, and so is one given half of `cells`."""

    cells: Cells
    walls: Cells
    layouts: int


def unavoidable(board: Board, deadline: Deadline) -> list[tuple[Cell, ...]]:
    """The cells of each 50/50 that is proved: a pair, a chain or a square that no later clue can settle.

    None is found on a board that is too large for look-ahead, or has no total. Raises TooHard past the `deadline`.
    """
    try:
        grid, position = position_of(board, deadline)
        return [tuple(map(grid.cell, indices(cells))) for cells in proved(grid, position)]
    except TooLarge:
        return []


def proved(grid: Grid, position: Position) -> Iterator[Cells]:
    """Sets of cells in which one half or the other has the mines, and no cell that could be opened can tell which."""
    halves = position.mined_in(position.layouts // 2) if position.layouts % 2 == 0 else 0
    while halves:
        first = halves & -halves
        supposed = position.given((first, 0))
        assert supposed is not None
        # Between two cells that are each a mine in half the layouts, an implication holds both ways.
        safe, mines = supposed.mined_in(0) & halves, supposed.mined_in(supposed.layouts) & halves
        cells = safe | mines
        halves ^= cells
        witnesses = grid.spread(cells) & ~(cells | grid.flagged | position.mined_in(position.layouts))
        if safe.bit_count() == mines.bit_count() and all(
            (around & safe).bit_count() == (around & mines).bit_count()
            for around in map(grid.around, indices(witnesses))
        ):
            yield cells


def threats(grid: Grid, position: Position) -> Iterator[Threat]:
    """The pairs and squares that a few more mines would turn into 50/50s."""
    for one, other, walls in _shapes(grid):
        rules: list[Rule] = [(one | walls, (one | walls).bit_count()), (other, 0)]
        if formed := position.given(*rules):
            yield Threat(one | other, walls, formed.layouts)


def _shapes(grid: Grid) -> Iterator[tuple[Cells, Cells, Cells]]:
    """The halves of each pair and square, and the few hidden cells that alone could tell them apart."""
    hidden, down = grid.hidden, grid.stride
    near = hidden & grid.spread(grid.spread(grid.opened))
    for step in 1, down:
        for index in indices(near & hidden >> step):
            pair = 1 << index | 1 << index + step
            walls = (grid.around(index) ^ grid.around(index + step)) & ~(pair | grid.flagged)
            if walls & hidden == walls and walls.bit_count() <= MOST_MISSING_BY_PAIR:
                yield 1 << index, 1 << index + step, walls
    for index in indices(near & hidden >> 1 & hidden >> down & hidden >> down + 1):
        corners = (0b1001 | 0b1001 << 3 * down) << index >> down + 1
        walls = corners & grid.inside & ~grid.flagged
        if walls & hidden == walls and walls.bit_count() <= MOST_MISSING_BY_SQUARE:
            yield (1 | 2 << down) << index, (2 | 1 << down) << index, walls


# MERGED lookahead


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
    except TooLarge:
        odds = count_board(board, None, Budget(deadline))
        cells = nsmallest(most, odds.safest, key=lambda cell: sum(map(odds.__contains__, board.neighbours(cell))))
        return [(cell, float(1 - odds[cell])) for cell in cells]
    return [(grid.cell(index), score) for score, index in ranked]


def rank(grid: Grid, position: Position, looming: Sequence[Threat], most: int) -> list[tuple[float, int]]:
    """Up to `most` scores, the best first, each with its cell's index. Raises TooLarge."""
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


def _candidates(grid: Grid, position: Position, looming: Sequence[Threat], most: int) -> list[tuple[int, int, float]]:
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


def _score(grid: Grid, position: Position, index: int, tally: int, to_beat: float, opened: Cells, moves: int) -> float:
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


def outcomes(grid: Grid, position: Position, index: int, opened: Cells = 0) -> Iterator[Position]:
    """The position after each clue that a cell could show. Likely clues come first, as they tighten a bound most."""
    cell, around = 1 << index, grid.around(index) & grid.hidden & ~opened
    expected = sum([tally * (cells & around).bit_count() for tally, cells in position.tallies]) / position.layouts
    for mines in sorted(range(around.bit_count() + 1), key=lambda mines: abs(mines - expected)):
        if after := position.given((cell, 0), (around, mines)) if around else position.given((cell, 0)):
            yield after


def _played_on(grid: Grid, position: Position, opened: Cells) -> float:
    """`_worth` one move deeper: the score of the only safe cell, or of the best among the safest guesses."""
    safe = _telling(grid, position, opened)
    if safe.bit_count() > 1:
        return _worth(grid, position, opened)
    best = 0.0
    for tally, index in [(0, safe.bit_length() - 1)] if safe else islice(_replies(grid, position), REPLIES):
        best = max(best, _score(grid, position, index, tally, best, opened, 1))
    return best or _worth(grid, position, opened)


def _replies(grid: Grid, position: Position) -> Iterator[tuple[int, int]]:
    """A guess from each group, the safest first: its cell with the fewest neighbours in the sea, and its tally."""
    sea = position.sea
    for tally, cells in position.tallies:
        if 0 < tally < position.layouts:
            cells = cells & grid.corners or cells & grid.edge or cells if cells == sea else cells
            yield tally, min(indices(cells), key=lambda index: (grid.around(index) & sea).bit_count())


def _worth(grid: Grid, position: Position, opened: Cells) -> float:
    """About the chance of surviving the next move, once the cells in `opened` show their clues."""
    if safe := _telling(grid, position, opened).bit_count():
        return 1 + PLENTY * (1 - 0.5 ** (safe - 1))
    guesses = [entry for entry in position.tallies if 0 < entry[0] < position.layouts][:2]
    if not guesses:
        return 1 + PLENTY  # the game is won
    best, cells = guesses[0]
    second = best if cells.bit_count() > 1 else guesses[-1][0]
    return 1 - (1 - SECOND_BEST) * (best / position.layouts) - SECOND_BEST * (second / position.layouts)


def _telling(grid: Grid, position: Position, opened: Cells) -> Cells:
    """The safe cells, but for those `opened`, that have an undecided neighbour. The others would reveal nothing."""
    safe = position.mined_in(0)
    if safe == opened:
        return 0
    return (safe ^ opened) & grid.spread(grid.hidden & ~(safe | position.mined_in(position.layouts)))

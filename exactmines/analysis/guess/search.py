"""How many of a set of layouts does perfect play win?

By definition, one layout is one win. Otherwise a move divides the layouts in which its cell is safe by the clue that
it shows, and wins the sum of those parts; the set is worth its best move. `Shortcuts` lists the short cuts.
"""

from collections.abc import Generator
from operator import itemgetter
from typing import NamedTuple

from ...core.limits import Work
from .layout_sets import Endgame, LayoutSet, Square

_MOST_REMEMBERED = 20_000
MEMO_BYTES = 128 << 20
_ENTRY_BYTES = 160  # of one entry of the memo, without the bits of its key

Steps = Generator["Steps", int, int]
"""A call that yields the calls it makes and is sent their results, so that depth costs none of Python's stack."""


class Shortcuts(NamedTuple):
    """The short cuts, and why each is sound. They are switches so that each can be tested on its own."""

    free_cells: bool = True
    """A cell that is safe in every layout is opened at once: it risks nothing, and a clue can be ignored."""

    thresholds: bool = True
    """A set wins at most its size, so a move is dropped once its parts cannot add up to more than the best so far."""

    lookalikes: bool = True
    """A tighter bound than its size: a set wins at most one layout of each group that looks alike."""

    memo: bool = True
    """A set's worth does not depend on the way to it. An upper bound is kept where a threshold cut the search."""

    dead_cells: bool = True
    """A cell with only one possible clue is never tried: a player can assume that clue, and open the cell last.
    With only such cells left nothing can be learnt, and one layout is won."""

    dominance: bool = True
    """If A was tried and is safe whenever B is, B is not tried: A would be free after B, so it may as well come first.
    Cells that are safe in the same layouts are thus one move."""

    regions: bool = True
    """Regions that cannot inform each other, and hold a fixed number of mines, are separate games. Each must be won,
    so their wins multiply."""


ALL_SHORTCUTS = Shortcuts()


class EndgameSearch:
    """Perfect play on the subsets of an endgame's layouts. Any method may raise what `work` raises.

    Methods that take a `floor` are exact above it. A result at or below the floor is only an upper bound.
    """

    def __init__(self, endgame: Endgame, work: Work, rules: Shortcuts = ALL_SHORTCUTS) -> None:
        self._squares, self._work, self._rules = endgame.squares, work, rules
        self._regions = Regions(endgame.squares)
        self._memo: dict[LayoutSet, tuple[int, bool]] = {}  # the wins, and whether they are exact or an upper bound
        self._memo_limit = MEMO_BYTES // (_ENTRY_BYTES + endgame.layouts.bit_length() // 7)
        self._everything = endgame.layouts
        self._ends = endgame.group_ends if rules.lookalikes else endgame.layouts
        self._others = endgame.layouts ^ self._ends
        self.best: tuple[Square, int] | None = None
        """The best first guess that has been searched to the end, and its wins."""

    def wins(self) -> int:
        """The layouts won from the start."""
        return _run(self._sum([self._everything], self._squares, 0))

    def wins_after(self, square: Square) -> int:
        """The layouts won if `square` is opened first."""
        return _run(self._sum(list(square.clues), self._squares, 0))

    def guess(self) -> int:
        """The layouts won by the best first guess, which is left in `best`. Of equal moves it is the safest."""
        squares = [square for square in self._squares if square.bit]
        return _run(self._best_move(self._everything, squares, 0, first=True))

    def _bound(self, layouts: LayoutSet) -> int:
        """How many groups `layouts` meets. The addition carries any bit of a group up to the group's end."""
        return (((layouts & self._others) + self._others | layouts) & self._ends).bit_count()

    def _sum(self, parts: list[LayoutSet], squares: list[Square], floor: int) -> Steps:
        """The wins in all of `parts`, which the player can tell apart."""
        rules, memo = self._rules, self._memo
        total, unsolved = 0, []
        for part in parts:
            size = self._bound(part)
            bound, exact = (1, True) if size == 1 else memo.get(part) or (size, False)
            total += bound
            if not exact:
                unsolved.append((size, bound, part))
        unsolved.sort(key=itemgetter(0), reverse=True)  # the largest part has the most to lose
        for _, bound, part in unsolved:
            if total <= floor:
                break
            total -= bound
            needed = floor - total if rules.thresholds else 0
            wins = yield self._position(part, squares, needed)
            total += wins
            if rules.memo:
                if len(memo) >= self._memo_limit:
                    memo.clear()
                memo[part] = wins, wins > needed
        return total

    def _position(self, layouts: LayoutSet, squares: list[Square], floor: int) -> Steps:
        """The call that finds the wins in two or more `layouts`. No cell outside `squares` can tell them apart."""
        self._work.spend(len(squares) + 10)
        undecided, parts, cells = [], [layouts], 0
        for square in squares:
            safe = layouts & square.safe
            if safe != layouts:
                if safe:
                    undecided.append(square)
                    cells |= square.bit
            elif self._rules.free_cells:
                parts = [piece for part in parts for clue in square.clues if (piece := part & clue)]
            elif sum(1 for clue in square.clues if layouts & clue) > 1:
                undecided.append(square)
        if len(parts) > 1:
            return self._sum(parts, undecided, floor)
        if self._rules.regions and (factors := self._regions.factors(layouts, undecided, cells)):
            return self._product(factors, floor)
        return self._best_move(layouts, undecided, floor)

    def _product(self, factors: list[tuple[LayoutSet, list[Square]]], floor: int) -> Steps:
        """The wins in two independent games."""
        small, large = sorted(factors, key=lambda factor: factor[0].bit_count())
        wins = yield self._sum([small[0]], small[1], 0)
        return wins * (yield self._sum([large[0]], large[1], floor // wins))

    def _best_move(self, layouts: LayoutSet, squares: list[Square], floor: int, first: bool = False) -> Steps:
        """The wins of the best of `squares`, the most promising first."""
        rules = self._rules
        # The first move goes by safety alone, so that of equal moves the safest is kept.
        measure = int.bit_count if first else self._bound
        sizes = [measure(layouts & square.safe) for square in squares]
        best = 1
        mined: list[LayoutSet] = []  # for each move tried, the layouts that it loses at once
        for index in sorted(range(len(squares)), key=sizes.__getitem__, reverse=True):
            if rules.thresholds and sizes[index] <= floor:
                return max(best, sizes[index])
            square = squares[index]
            safe = layouts & square.safe
            self._work.spend(5 + len(mined))
            if rules.dominance and not all(map(safe.__and__, mined)):
                continue
            parts = [part for clue in square.clues if (part := safe & clue)]
            if rules.dead_cells and len(parts) == 1:
                continue
            mined.append(layouts ^ safe)
            wins = yield self._sum(parts, squares, floor if rules.thresholds else 0)
            best = max(best, wins)
            if wins > floor:
                floor = wins
                if first:
                    self.best = square, wins
        return best


def _run(call: Steps) -> int:
    """The result of `call`, with the calls in progress kept in a list."""
    waiting: list[Steps] = []
    result = None
    while True:
        try:
            inner = call.send(result)  # type: ignore[arg-type]  # a generator is started with None
        except StopIteration as finished:
            if not waiting:
                return int(finished.value)
            call, result = waiting.pop(), finished.value
        else:
            waiting.append(call)
            call, result = inner, None


class Regions:
    """Divides sets of layouts. A region is a set of undecided cells that no link leads out of."""

    def __init__(self, squares: list[Square]) -> None:
        self._links = {square.bit: square.links for square in squares}
        self._known: dict[int, list[int]] = {}

    def factors(self, layouts: LayoutSet, squares: list[Square], cells: int) -> list[tuple[LayoutSet, list[Square]]]:
        """Two games whose product is `layouts`, or none. `cells` are the undecided ones of `squares`.

        Take any one layout. Those that agree with it outside a region are that region's game, and those that agree
        with it inside are the rest's. Only the total ties the two, so every pair of them makes a layout, and if the
        pairs are all the layouts then the region's number of mines is fixed.
        """
        regions = self._known.get(cells) or self._divided(cells)
        if len(regions) < 2 or len(squares) != cells.bit_count():  # a safe cell, not yet opened, could see into two
            return []
        one, size = 1 << layouts.bit_length() - 1, layouts.bit_count()
        agreeing = []
        for region in regions:
            same = layouts
            for square in squares:
                if square.bit & region:
                    same = same & square.safe if one & square.safe else same & ~square.safe
            agreeing.append(same)
        for index, region in enumerate(regions):
            rest, own = agreeing[index], layouts
            for same in agreeing[:index] + agreeing[index + 1 :]:
                own &= same
            if own.bit_count() * rest.bit_count() == size:
                return [
                    (own, [square for square in squares if square.bit & region]),
                    (rest, [square for square in squares if not square.bit & region]),
                ]
        return []

    def _divided(self, cells: int) -> list[int]:
        regions, left = [], cells
        while left:
            before, reached = left, left & -left
            while reached:
                bit = reached & -reached
                left ^= bit
                reached = (reached | self._links[bit]) & left
            regions.append(before ^ left)
        if len(self._known) >= _MOST_REMEMBERED:
            self._known.clear()
        self._known[cells] = regions
        return regions

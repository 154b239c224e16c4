"""A board in the shape that look-ahead needs: exact counts, and a cheap way to ask "what if?".

Small fronts are counted once and remembered, so that supposing a clue costs only the fronts that it touches. A set of
cells is an integer here, with a bit at each cell's index (see core/index.py).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb
from operator import mul

from ...core.board import CLUES, FLAG, HIDDEN, SAFE, Board, Cell
from ...core.index import cell_at, padded, stride_of
from ...core.limits import Deadline
from ...engine.constraints import Unsatisfiable
from ...engine.counting.groups import Grouped
from ...engine.counting.polynomials import unpack
from ...engine.counting.sweep import sweep

CellBits = int
Rule = tuple[CellBits, int]
"""Some cells, and how many of them are mines."""

Group = tuple[tuple[int, ...], CellBits]
"""The places of some rules in their front, and the cells that are in just those rules."""

REMEMBERED = 2048
"""The fronts that are kept. Most are unchanged by a guess, and the same clues are tried on them again."""


MAX_CELLS = 10_000
MAX_RULES = 300
_binomial = lru_cache(4096)(comb)


class TooWide(Exception):
    """The position or a front is too large to be counted hundreds of times over."""


@dataclass(eq=False, slots=True)
class BitFront:
    """`counts[i]` ways to meet the `rules` have `low + i` mines. `mines` has a list like it for each of the `groups`:
    the mines in that group, added up over those ways."""

    cells: CellBits
    rules: tuple[Rule, ...]
    groups: list[Group]
    low: int
    counts: list[int]
    mines: list[tuple[CellBits, int, list[int]]]  # the group's cells, their number, and the list


def indices(cells: CellBits) -> Iterator[int]:
    """The index of each cell, in reading order."""
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


def connected(rules: list[Rule]) -> Iterator[tuple[Rule, ...]]:
    """The rules front by front, each in an order that keeps neighbours close."""
    while rules:
        front, rules = rules[:1], rules[1:]
        for cells, _ in front:  # grows as it is read
            if touching := [rule for rule in rules if rule[0] & cells]:
                front += touching
                rules = [rule for rule in rules if not rule[0] & cells]
        yield tuple(front)


@lru_cache(REMEMBERED)
def front_of(rules: tuple[Rule, ...]) -> BitFront | None:
    """The front with these rules, or None if they cannot be met. Raises TooWide."""
    groups: list[Group] = []
    for place, (cells, _) in enumerate(rules):
        groups = _split(groups, cells, place)
    return _counted(rules, groups)


@lru_cache(REMEMBERED)
def joined(fronts: tuple[BitFront, ...], more: tuple[Rule, ...]) -> BitFront | None:
    """One front of `fronts` and `more` rules, or None if they cannot be met. Raises TooWide."""
    rules, groups = (fronts[0].rules, fronts[0].groups) if fronts else ((), [])
    for front in fronts[1:]:
        groups = groups + [(tuple([len(rules) + place for place in places]), cells) for places, cells in front.groups]
        rules += front.rules
    for place, (cells, _) in enumerate(more, len(rules)):
        groups = _split(groups, cells, place)
    return _counted(rules + more, groups)


def _split(groups: list[Group], cells: CellBits, place: int) -> list[Group]:
    """The groups once `cells` are in a new rule. Cells of no group yet follow the last group that the rule touches."""
    split, last = [], len(groups)
    for group in groups:
        places, members = group
        if inside := members & cells:
            if inside != members:
                split.append((places, members ^ inside))
            split.append(((*places, place), inside))
            cells, last = cells ^ inside, len(split)
        else:
            split.append(group)
    if cells:
        split.insert(last, ((place,), cells))
    return split


def _counted(rules: tuple[Rule, ...], groups: list[Group]) -> BitFront | None:
    needs, sizes = [need for _, need in rules], [cells.bit_count() for cells, _ in rules]
    if not all(0 <= need <= size for need, size in zip(needs, sizes)):
        return None
    everything = sum([cells for _, cells in groups])
    # The sweep only asks how many variables a group has, so each is named by the whole group.
    named = [(places, [cells] * cells.bit_count()) for places, cells in groups]
    try:
        counted = sweep(Grouped(needs, sizes, list(named), everything.bit_count()))
    except Unsatisfiable:
        return None
    if counted is None:
        raise TooWide
    mines = [(names[0], len(names), unpack(packed, counted.width)) for names, packed in counted.marginals]
    return BitFront(everything, rules, groups, counted.low, counted.counts, mines)


class BitGrid:
    """Which cells of a board are `hidden`, `flagged`, `opened`, on its `edge` or `corners`, and `inside` it at all."""

    def __init__(self, board: Board) -> None:
        self.board, self.stride, self.symbols = board, stride_of(board), padded(board.rows)
        self.hidden, self.flagged, self.opened = self._showing(HIDDEN), self._showing(FLAG), self._showing(CLUES)
        self.inside = self.hidden | self.flagged | self.opened | self._showing(SAFE)
        inside = self.inside
        sides, ends = inside & ~(inside << 1 & inside >> 1), inside & ~(inside << self.stride & inside >> self.stride)
        self.edge, self.corners = sides | ends, sides & ends
        self._ring = 0b111 | 0b101 << self.stride | 0b111 << 2 * self.stride

    def _showing(self, symbols: str) -> CellBits:
        return int(self.symbols.encode().translate(_digits(symbols))[::-1], 2)

    def cell(self, index: int) -> Cell:
        return cell_at(self.board, index)

    def around(self, index: int) -> CellBits:
        """The neighbours of a cell."""
        return self._ring << index >> self.stride + 1 & self.inside

    def spread(self, cells: CellBits) -> CellBits:
        """`cells` and all their neighbours."""
        cells |= cells << 1 | cells >> 1
        return (cells | cells << self.stride | cells >> self.stride) & self.inside

    def rules(self) -> list[Rule]:
        """What each clue says of its hidden neighbours."""
        rules: dict[Rule, None] = {}
        for index in indices(self.opened & self.spread(self.hidden)):
            around = self.around(index)
            rules[around & self.hidden, int(self.symbols[index]) - (around & self.flagged).bit_count()] = None
        return list(rules)


@lru_cache
def _digits(symbols: str) -> bytes:
    return bytes(b"01"[chr(byte) in symbols] for byte in range(256))


class Position:
    """Some `fronts` and the `sea` of cells in none of them, with `left` mines in all. `layouts` of them fit.

    All of look-ahead's time goes into making positions, so this is where it raises TooHard past the `deadline`.
    """

    def __init__(self, fronts: list[BitFront], sea: CellBits, left: int, deadline: Deadline) -> None:
        deadline.check()
        self.fronts, self.sea, self.left, self._deadline = fronts, sea, left, deadline
        self._spare = spare = left - sum([front.low for front in fronts])
        size, span = sea.bit_count(), sum([len(front.counts) - 1 for front in fronts])
        # weights[i]: the ways to finish a layout if the earlier fronts have i mines above their least.
        weights = [_binomial(size, spare - i) if i <= spare else 0 for i in range(span + 1)]
        self._weights = [weights]
        for front in reversed(fronts):
            weights = _correlate(weights, front.counts)
            self._weights.append(weights)
        self.layouts = weights[0]

    def given(self, *rules: Rule) -> "Position | None":
        """The position in which `rules` hold too, or None if no layout would fit. Raises TooWide."""
        cells = 0
        for more, _ in rules:
            cells |= more
        front = joined(tuple([front for front in self.fronts if front.cells & cells]), rules)
        if front is None:
            return None
        others = [other for other in self.fronts if not other.cells & cells]
        position = Position([front, *others], self.sea & ~cells, self.left, self._deadline)
        return position if position.layouts else None

    @cached_property
    def tallies(self) -> list[tuple[int, CellBits]]:
        """Groups of cells, the safest first, each with the number of layouts that have a mine on any one given cell."""
        tallies, before = [], [1]
        for front, after in zip(self.fronts, self._weights[-2::-1]):
            weights = _correlate(after, before)
            tallies += [(sum(map(mul, mines, weights)) // size, cells) for cells, size, mines in front.mines]
            before = _multiply(before, front.counts)
        if self.sea:
            ways = map(mul, before, self._weights[0])
            tallies.append((sum(map(mul, ways, range(self._spare, 0, -1))) // self.sea.bit_count(), self.sea))
        tallies.sort()
        return tallies

    def mined_in(self, layouts: int) -> CellBits:
        """The cells that are mines in just so many layouts: 0 gives the safe ones."""
        return sum([cells for tally, cells in self.tallies if tally == layouts])

    def tally(self, index: int) -> int:
        """The number of layouts with a mine on a hidden cell."""
        return next(tally for tally, cells in self.tallies if cells >> index & 1)


def position_of(board: Board, deadline: Deadline) -> tuple[BitGrid, Position]:
    """For a board with a total, which some layout fits. Raises TooWide, and TooHard past the `deadline`."""
    if board.total_mines is None or board.height * board.width > MAX_CELLS:
        raise TooWide
    grid = BitGrid(board)
    rules = grid.rules()
    if len(rules) > MAX_RULES:
        raise TooWide
    fronts = [front for front in map(front_of, connected(rules)) if front is not None]
    sea = grid.hidden & ~grid.spread(grid.opened)
    return grid, Position(fronts, sea, board.total_mines - grid.flagged.bit_count(), deadline)


def _correlate(weights: list[int], counts: list[int]) -> list[int]:
    if len(counts) == 1:
        return [weight * counts[0] for weight in weights]
    return [sum(map(mul, weights[i:], counts)) for i in range(len(weights) - len(counts) + 1)]


def _multiply(a: list[int], b: list[int]) -> list[int]:
    product = [0] * (len(a) + len(b) - 1)
    for i, x in enumerate(a):
        for j, y in enumerate(b, i):
            product[j] += x * y
    return product

"""A board in the shape that look-ahead needs: exact counts, and a cheap way to ask "what if?"."""

from functools import cached_property, lru_cache
from math import comb
from operator import mul

from ...core.board import CLUES, FLAG, HIDDEN, SAFE, Board, Cell
from ...core.index import cell_at, padded, stride_of
from ...core.limits import Deadline
from .fronts import Cells, Front, Rule, TooLarge, connected, front_of, indices, joined

MAX_CELLS = 10_000
MAX_RULES = 300

_binomial = lru_cache(4096)(comb)


class Grid:
    """Which cells of a board are `hidden`, `flagged`, `opened`, on its `edge` or `corners`, and `inside` it at all."""

    def __init__(self, board: Board) -> None:
        self.board, self.stride, self.symbols = board, stride_of(board), padded(board.rows)
        self.hidden, self.flagged, self.opened = self._showing(HIDDEN), self._showing(FLAG), self._showing(CLUES)
        self.inside = self.hidden | self.flagged | self.opened | self._showing(SAFE)
        inside = self.inside
        sides, ends = inside & ~(inside << 1 & inside >> 1), inside & ~(inside << self.stride & inside >> self.stride)
        self.edge, self.corners = sides | ends, sides & ends
        self._ring = 0b111 | 0b101 << self.stride | 0b111 << 2 * self.stride

    def _showing(self, symbols: str) -> Cells:
        return int(self.symbols.encode().translate(_digits(symbols))[::-1], 2)

    def cell(self, index: int) -> Cell:
        return cell_at(self.board, index)

    def around(self, index: int) -> Cells:
        """The neighbours of a cell."""
        return self._ring << index >> self.stride + 1 & self.inside

    def spread(self, cells: Cells) -> Cells:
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

    def __init__(self, fronts: list[Front], sea: Cells, left: int, deadline: Deadline) -> None:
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
        """The position in which `rules` hold too, or None if no layout would fit. Raises TooLarge."""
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
    def tallies(self) -> list[tuple[int, Cells]]:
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

    def mined_in(self, layouts: int) -> Cells:
        """The cells that are mines in just so many layouts: 0 gives the safe ones."""
        return sum([cells for tally, cells in self.tallies if tally == layouts])

    def tally(self, index: int) -> int:
        """The number of layouts with a mine on a hidden cell."""
        return next(tally for tally, cells in self.tallies if cells >> index & 1)


def position_of(board: Board, deadline: Deadline) -> tuple[Grid, Position]:
    """For a board with a total, which some layout fits. Raises TooLarge, and TooHard past the `deadline`."""
    if board.total_mines is None or board.height * board.width > MAX_CELLS:
        raise TooLarge
    grid = Grid(board)
    rules = grid.rules()
    if len(rules) > MAX_RULES:
        raise TooLarge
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

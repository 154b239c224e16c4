"""The answer to "with what chance is each cell a mine?"."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import nextafter
from operator import itemgetter
from typing import Any

from ..core.board import HIDDEN, Board, Cell, cells_showing, count_showing, hidden_cell
from ..core.errors import UsageError
from ..core.index import CellSet, index_of
from ..engine.counting.weights import Distribution
from .frontier import PROVED_MINE, PROVED_SAFE, UNDECIDED, Frontier

_TINY, _NEARLY_ONE = nextafter(0, 1), nextafter(1, 0)


class _NoSuchKey(UsageError, KeyError):
    """A cell that `Odds` has no entry for. The methods of a mapping expect a KeyError."""

    __str__ = UsageError.__str__  # a KeyError would put the message in quotes


class Odds(Mapping[Cell, Fraction]):
    """The exact probability of a mine on each `?` of `board`, as `probabilities` returns it.

    It is a read-only mapping from (row, col) to Fraction, in reading order: `odds[row, col]`, `cell in odds`, `len`,
    `get` and `items` work as on a dict. Looking up any other cell raises a UsageError that is also a KeyError. An
    Odds equals only itself: compare `dict(odds)` for the entries. `density` is the prior that was given, or None.
    """

    def __init__(
        self,
        frontier: Frontier,
        indices: list[int],
        distribution: Distribution,
        density: Fraction | None,
        count_totals: Callable[[Board], frozenset[int]],
    ) -> None:
        self.board, self.density = frontier.board, density
        self._marks, self._stride = frontier.marks(), frontier.stride
        self._indices, self._distribution = indices, distribution
        self._count_totals = count_totals  # a second count, made only if `totals` is read
        self._fractions: dict[int, Fraction] = {}

    @cached_property
    def layouts(self) -> int:
        """How many layouts fit the board."""
        return self._distribution.models.value()

    def __getitem__(self, cell: Cell) -> Fraction:
        index = index_of(self.board, self._key(cell))
        if self._marks[index] != UNDECIDED:
            return Fraction(self._marks[index] == PROVED_MINE)
        share = self._share_of.get(index, -1)
        if share not in self._fractions:
            self._fractions[share] = Fraction(
                *(self._distribution.sea if share < 0 else self._distribution.shares[share][1:])
            )
        return self._fractions[share]

    def __iter__(self) -> Iterator[Cell]:
        return cells_showing(self.board, HIDDEN)

    def __len__(self) -> int:
        return count_showing(self.board, HIDDEN)

    # An answer is more than its entries, and comparing them would reduce every fraction. So, unlike a dict, it
    # equals only itself, can be hashed, and is true even with no hidden cell.

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __bool__(self) -> bool:
        return True

    def __contains__(self, cell: Any) -> bool:
        try:
            self._key(cell)
        except KeyError:
            return False
        return True

    def _key(self, cell: Cell) -> Cell:
        try:
            return hidden_cell(self.board, cell)
        except UsageError as error:
            raise _NoSuchKey(*error.args) from None

    def as_floats(self) -> list[list[float | None]]:
        """The probabilities as a list for each row, with None where the cell is not `?`.

        Only a forced cell gets 0.0 or 1.0: rounding never makes a cell look certain.
        """
        by_mark: list[float | None] = [None] * (PROVED_MINE + 1)
        by_mark[UNDECIDED], by_mark[PROVED_SAFE], by_mark[PROVED_MINE] = _as_float(*self._distribution.sea), 0.0, 1.0
        chances, indices = list(itemgetter(*self._marks)(by_mark)), self._indices
        for variables, numerator, denominator in self._distribution.shares:
            chance = numerator / denominator
            if not 0 < chance < 1:
                chance = _as_float(numerator, denominator)
            for variable in variables:
                chances[indices[variable - 1]] = chance
        stride = self._stride
        return [chances[at : at + stride - 1] for at in range(stride, (self.board.height + 1) * stride, stride)]

    @cached_property
    def safest(self) -> Set[Cell]:
        """The hidden cells with the least chance of a mine."""
        shares, marks = self._distribution.shares, bytearray(self._marks)
        for index in self._indices:
            marks[index] = 0
        chances = {UNDECIDED: self._distribution.sea, PROVED_SAFE: (0, 1), PROVED_MINE: (1, 1)}
        kinds = {mark: chance for mark, chance in chances.items() if mark in marks}
        least = _least(chain(kinds.values(), (share[1:] for share in shares)))
        chosen = marks.translate(bytes(mark in kinds and _equal(kinds[mark], least) for mark in range(256)))
        lowest = least[0] / least[1]
        for variables, numerator, denominator in shares:
            if numerator / denominator == lowest and _equal((numerator, denominator), least):
                for variable in variables:
                    chosen[self._indices[variable - 1]] = True
        return CellSet(bytes(chosen), self._stride, True)

    @cached_property
    def totals(self) -> frozenset[int]:
        """The totals of mines, flags included, that the clues alone allow.

        They are counted on first use, with no time limit. Raises TooHard past the default memory budget.
        """
        return self._count_totals(self.board)

    @cached_property
    def _share_of(self) -> dict[int, int]:
        indices = self._indices
        return {indices[v - 1]: at for at, (variables, _, _) in enumerate(self._distribution.shares) for v in variables}

    def __repr__(self) -> str:
        return f"<Odds for a board of {self.board.width}x{self.board.height}>"

    def _repr_svg_(self) -> str:
        from ..render.svg import odds_svg

        return odds_svg(self)


def _as_float(numerator: int, denominator: int) -> float:
    chance = numerator / denominator
    return min(max(chance, _TINY), _NEARLY_ONE) if 0 < numerator < denominator else chance


def _least(chances: Iterable[tuple[int, int]]) -> tuple[int, int]:
    """Rounding keeps order, so only the chances that tie as floats need comparing exactly."""
    least, lowest = (1, 1), 1.0
    for chance in chances:
        rounded = chance[0] / chance[1]
        if rounded < lowest or (rounded == lowest and chance[0] * least[1] < least[0] * chance[1]):
            least, lowest = chance, rounded
    return least


def _equal(a: tuple[int, int], b: tuple[int, int]) -> bool:
    return a[0] / a[1] == b[0] / b[1] and a[0] * b[1] == b[0] * a[1]

"""How a sampler fares on one board: how often a draw is accepted, and what the accepted ones show.

Its chances run from 1e-4000 to 1 - 1e-4000, far past what a float holds. So a model has exact fractions, and what is
worked out from them is held as a logarithm, in a `LogNumber`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import gmpy2

from ...analysis.forced_cells import check_level, solve
from ...analysis.frontier import clues_around
from ...analysis.odds import Density, count_board, exact_density
from ...core.board import FLAG, HIDDEN, Board, Cell, cells_showing, count_showing
from ...core.index import index_of
from ...core.limits import Deadline, Timeout
from ...core.result import DEFAULT_WINDOW
from ...engine.counting.budget import Budget
from ...engine.counting.polynomials import binomial
from ...engine.counting.weights import HALF, chance_of_fitting, count_fronts, weigh_by_prior
from ..exact import required_total

Exact = Any
"""A GMP fraction. Python's take quadratic time to reduce, and these can have a million digits."""

Real = Any
"""An MPFR number, with the precision of `precise` and an exponent of up to a billion bits."""

BITS = 256


def precise() -> Any:
    """The context for all arithmetic on a Real."""
    return gmpy2.context(precision=BITS)


def log_of_rest(chance: Exact) -> Real:
    """log(1 - chance), to full precision at either end. Call it inside `precise`."""
    return gmpy2.log1p(-chance) if 2 * chance < 1 else gmpy2.log(1 - chance)


@dataclass(frozen=True, order=True)
class LogNumber:
    """A chance or an expected count. Its `log` is minus infinity only if it is exactly 0."""

    log: Real

    @staticmethod
    def of(chance: Exact) -> "LogNumber":
        with precise():
            return LogNumber(log_of_rest(1 - gmpy2.mpq(chance)))

    @staticmethod
    def sum(terms: Iterable[tuple[int, "LogNumber"]]) -> "LogNumber":
        """The sum of `times * number` over the pairs."""
        logs = [(times, number.log) for times, number in terms if times and number]
        if not logs:
            return LogNumber.of(0)
        top = max(log for _, log in logs)
        with precise():
            return LogNumber(top + gmpy2.log(sum(times * gmpy2.exp(log - top) for times, log in logs)))

    def __bool__(self) -> bool:
        return bool(gmpy2.is_finite(self.log))

    def __float__(self) -> float:
        return float(gmpy2.exp(self.log))

    def scientific(self, digits: int) -> tuple[str, int]:
        """The rounded mantissa and the power of ten of a number that is not 0."""
        with precise():
            log10 = self.log / gmpy2.log(10)
            power = int(gmpy2.floor(log10))
            mantissa, carry = f"{float(gmpy2.exp10(log10 - power)):.{digits - 1}e}".split("e")
        return mantissa, power + int(carry)


class Kind(NamedTuple):
    """Cells that fare alike: a draw is accepted with chance `acceptance`, and then has a mine with chance `share`."""

    acceptance: Exact
    share: Exact
    cells: Sequence[Cell]

    @property
    def forced(self) -> bool:
        """Whether the sampler's exact twin claims these cells."""
        return self.share in (0, 1)


class Model(NamedTuple):
    """A sampler on a board. EndGame has no `window` and no `density`.

    `series` says how many series of N draws are made at each acceptance rate: DeriveRule makes one for each
    hidden cell, and EndGame one in all.
    """

    board: Board
    window: int | None
    density: Fraction | None
    kinds: Sequence[Kind]
    series: Mapping[Exact, int]

    @property
    def forced(self) -> int:
        return sum(len(kind.cells) for kind in self.kinds if kind.forced)

    @property
    def lowest_acceptance(self) -> Exact:
        return min(self.series, default=gmpy2.mpq(1))


def derive_rule_model(
    board: Board, *, window: int = DEFAULT_WINDOW, density: Density = HALF, timeout: Timeout = None
) -> Model:
    """Raises Contradiction if the clues cannot hold together. Like the sampler, it ignores the total."""
    check_level("window", window)
    prior, deadline = exact_density(density), Deadline.of(timeout)
    solve(board, level="clues", timeout=deadline)
    views = defaultdict(list)
    for cell in cells_showing(board, HIDDEN):
        deadline.check()
        views[_view(board, cell, window // 2)].append(cell)
    alike: defaultdict[tuple[Exact, Exact], list[Cell]] = defaultdict(list)
    for cells in views.values():
        alike[_count_window(board, cells[0], window, prior, deadline)] += cells
    kinds = [Kind(acceptance, share, sorted(cells)) for (acceptance, share), cells in alike.items()]
    series: Counter[Exact] = Counter()
    for kind in kinds:
        series[kind.acceptance] += len(kind.cells)
    return Model(board, window, prior, kinds, series)


def endgame_model(board: Board, *, timeout: Timeout = None) -> Model:
    """Raises Contradiction if no layout fits, and UsageError if the board has no total."""
    left, deadline = required_total(board) - count_showing(board, FLAG), Deadline.of(timeout)
    odds = count_board(board, None, Budget(deadline))
    acceptance = gmpy2.mpq(odds.layouts, binomial(count_showing(board, HIDDEN), left))
    alike = defaultdict(list)
    for cell in cells_showing(board, HIDDEN):
        deadline.check()
        alike[odds[cell].as_integer_ratio()].append(cell)
    kinds = [Kind(acceptance, gmpy2.mpq(*share), cells) for share, cells in alike.items()]
    return Model(board, None, None, kinds, {acceptance: 1})


def _view(board: Board, cell: Cell, reach: int) -> tuple[Cell, tuple[str, ...]]:
    """Where a cell lies in its window, and what the window shows. Cells with the same view need one count."""
    row, col = cell
    top, left = max(0, row - reach), max(0, col - reach)
    return (row - top, col - left), tuple([line[left : col + reach + 1] for line in board.rows[top : row + reach + 1]])


def _count_window(board: Board, cell: Cell, window: int, prior: Fraction, deadline: Deadline) -> tuple[Exact, Exact]:
    """The chance that a filling of the window is accepted, and the cell's share of mines in those that are."""
    radius = min(window // 2 - 1, max(board.height, board.width))
    constraints = [constraint for _, constraint in clues_around(board, cell, deadline, radius)]
    budget, index = Budget(deadline), index_of(board, cell)
    fronts = count_fronts(constraints, budget)
    touched = {variable for _, variables in constraints for variable in variables}
    distribution = weigh_by_prior(fronts, 0, prior, budget)
    share = next((share[1:] for share in distribution.shares if index in share[0]), distribution.sea)
    return gmpy2.mpq(chance_of_fitting(fronts, len(touched), prior)), gmpy2.mpq(*share)

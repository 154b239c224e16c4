"""With what chance is each cell a mine? `probabilities` counts the layouts, and `Odds` is its answer."""

from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import nextafter
from operator import itemgetter
from typing import Any, NamedTuple

from .. import kernel
from ..core.board import HIDDEN, Board, Cell, cells_showing, count_showing, hidden_cell
from ..core.errors import TooHard, UsageError
from ..core.index import CellSet, cell_at, index_of, padded, stride_of
from ..core.limits import Deadline, Timeout
from ..core.result import Result
from ..engine import backends
from ..engine.constraints import System, Unsatisfiable, Values, substitute
from ..engine.counting.budget import DEFAULT_MEMORY, Budget
from ..engine.counting.groups import Counted
from ..engine.counting.weights import (
    HALF,
    Distribution,
    count_fronts,
    count_narrow_fronts,
    possible_sums,
    weigh,
)
from ..engine.front import SearchContext
from ..kernel.counter import MARGINAL_BITS, Counter, borrowed_counter
from .forced_cells import check_board, solve_on
from .frontier import PROVED_MINE, PROVED_SAFE, UNDECIDED, Frontier

Density = Fraction | Decimal | float | str


MAX_DENSITY_DIGITS = 100

SOLVE_FIRST_ABOVE = 400
"""Up to this many constraints, a sweep is tried at once. It ends within moments, with the answer or without."""

_TINY, _NEARLY_ONE = nextafter(0, 1), nextafter(1, 0)


class _NoSuchKey(UsageError, KeyError):
    """A cell that `Odds` has no entry for. The methods of a mapping expect a KeyError."""

    __str__ = UsageError.__str__  # a KeyError would put the message in quotes


class _Shares(NamedTuple):
    """The `marks` that the rules left, and the exact `distribution` over the cells at `indices` and the sea."""

    marks: bytearray
    indices: list[int]
    distribution: Distribution


class Odds(Mapping[Cell, Fraction]):
    """The exact probability of a mine on each `?` of `board`, as `probabilities` returns it.

    It is a read-only mapping from (row, col) to Fraction, in reading order: `odds[row, col]`, `cell in odds`, `len`,
    `get` and `items` work as on a dict. Looking up any other cell raises a UsageError that is also a KeyError. An
    Odds equals only itself: compare `dict(odds)` for the entries. `density` is the prior that was given, or None.
    """

    def __init__(self, board: Board, density: Fraction | None, counted: "_Shares | list[float | None]") -> None:
        """The kernel gives only a float for each index. The integers behind those are worked out on demand."""
        self.board, self.density, self._stride = board, density, stride_of(board)
        self._counted = counted

    @cached_property
    def _shares(self) -> _Shares:
        if isinstance(self._counted, _Shares):
            return self._counted
        with borrowed_counter() as counter:
            counter.load(padded(self.board.rows).encode(), self._stride)
            counter.count_fronts()
            return _exact_shares(counter, self.board, self.density, Budget(Deadline()))

    @cached_property
    def _fractions(self) -> dict[int, Fraction]:
        return {}

    @cached_property
    def layouts(self) -> int:
        """How many layouts fit the board."""
        return self._shares.distribution.models.value()

    def __getitem__(self, cell: Cell) -> Fraction:
        index, (marks, _, distribution) = index_of(self.board, self._key(cell)), self._shares
        if marks[index] != UNDECIDED:
            return Fraction(marks[index] == PROVED_MINE)
        share = self._share_of.get(index, -1)
        if share not in self._fractions:
            self._fractions[share] = Fraction(*(distribution.sea if share < 0 else distribution.shares[share][1:]))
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
        chances, stride = floats_by_index(self), self._stride
        return [chances[at : at + stride - 1] for at in range(stride, (self.board.height + 1) * stride, stride)]

    @cached_property
    def safest(self) -> Set[Cell]:
        """The hidden cells with the least chance of a mine."""
        marks, indices, (shares, sea, _) = self._shares
        marks = bytearray(marks)
        for index in indices:
            marks[index] = 0
        chances = {UNDECIDED: sea, PROVED_SAFE: (0, 1), PROVED_MINE: (1, 1)}
        kinds = {mark: chance for mark, chance in chances.items() if mark in marks}
        least = _least(chain(kinds.values(), (share[1:] for share in shares)))
        chosen = marks.translate(bytes(mark in kinds and _equal(kinds[mark], least) for mark in range(256)))
        lowest = least[0] / least[1]
        for variables, numerator, denominator in shares:
            if numerator / denominator == lowest and _equal((numerator, denominator), least):
                for variable in variables:
                    chosen[indices[variable - 1]] = True
        return CellSet(bytes(chosen), self._stride, True)

    @cached_property
    def totals(self) -> frozenset[int]:
        """The totals of mines, flags included, that the clues alone allow.

        They are counted on first use, with no time limit. Raises TooHard past the default memory budget.
        """
        return allowed_totals(self.board)

    @cached_property
    def _share_of(self) -> dict[int, int]:
        _, indices, distribution = self._shares
        return {indices[v - 1]: at for at, (variables, _, _) in enumerate(distribution.shares) for v in variables}

    def __repr__(self) -> str:
        return f"<Odds for a board of {self.board.width}x{self.board.height}>"

    def _repr_svg_(self) -> str:
        from .solve.chances import odds_svg

        return odds_svg(self)


def floats_by_index(odds: Odds) -> list[float | None]:
    """`as_floats` in one list, which must not be changed."""
    if not isinstance(odds._counted, _Shares):
        return odds._counted
    marks, indices, distribution = odds._counted
    by_mark: list[float | None] = [None] * (PROVED_MINE + 1)
    by_mark[UNDECIDED], by_mark[PROVED_SAFE], by_mark[PROVED_MINE] = _as_float(*distribution.sea), 0.0, 1.0
    chances = list(itemgetter(*marks)(by_mark))
    for variables, numerator, denominator in distribution.shares:
        chance = numerator / denominator
        if not 0 < chance < 1:
            chance = _as_float(numerator, denominator)
        for variable in variables:
            chances[indices[variable - 1]] = chance
    return chances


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


def probabilities(
    board: Board, *, density: Density | None = None, timeout: Timeout = None, memory: int = DEFAULT_MEMORY
) -> Odds:
    """Count the layouts that fit `board`, and return as `Odds` the share of them with a mine on each hidden cell.

    On a board without a total every layout is alike, unless `density`, such as 0.2 or "99/480", gives each cell a
    prior chance of a mine.

    Raises Contradiction if no layout fits. Raises TooHard, with the forced cells as its `partial`, after `timeout`
    seconds or if counting would take more than `memory` bytes. Raises UsageError for a bad argument, such as a
    density on a board with a total.
    """
    check_board(board)
    return count_board(board, checked_density(board, density), Budget(Deadline.of(timeout), memory))


def count_board(board: Board, density: Fraction | None, budget: Budget, solved: Result | None = None) -> Odds:
    """`probabilities` within a `budget`, for a caller who has checked `density` and may have `solved` the board.

    An easy board is counted at once, by the kernel if there is one. Any other is solved first: without its forced
    cells a front falls apart, and they are what TooHard delivers if counting fails.
    Raises Contradiction if no layout fits.
    """
    try:
        if (odds := _count_in_kernel(board, density, budget)) is not None:
            return odds
        frontier = Frontier(board)
        frontier.apply_pairs(budget.deadline)
        system = frontier.system(budget.deadline)
        odds = _count_if_easy(frontier, system, density, budget) if solved is None else None
        if odds is None:
            solved = solved or _solve(board, budget)
            odds = count_system(frontier, system, known_values(system, solved, budget.deadline), density, budget)
        return odds
    except Unsatisfiable:
        _solve(board, budget)  # raises the Contradiction, which names the clues that clash
        raise
    except TooHard as stop:
        if stop.partial is not None:  # the solver was stopped, and has said what it proved
            raise
        reason, limit = str(stop), stop.limit
    except MemoryError:
        reason, limit = "counting ran out of memory", "memory"
    # Only outside the handlers is the traceback gone, and with it the tables that filled the memory.
    raise TooHard(reason, limit=limit, partial=solved or _solve(board, budget))


def count_system(frontier: Frontier, system: System, known: Values, density: Fraction | None, budget: Budget) -> Odds:
    """The odds for the `system` of `frontier` by counting alone, but for any values that are `known` to be forced.

    Raises Unsatisfiable if no layout fits, and TooHard past the `budget`.
    """
    constraints = substitute(system.constraints, known, budget.deadline) if known else system.constraints
    by_sum = frontier.board.total_mines is not None or density not in (None, HALF)
    return _weighed(frontier, system, count_fronts(constraints, budget, by_sum=by_sum), known, density, budget)


def _count_in_kernel(board: Board, density: Fraction | None, budget: Budget) -> Odds | None:
    """None if there is no kernel, or it finds the board too dear or a clue broken."""
    if not kernel.COMPILED or not kernel.takes(board) or budget.memory < kernel.MEMORY:
        return None
    budget.deadline.check()
    total = -1 if board.total_mines is None else min(board.total_mines, kernel.MOST_INDICES)
    with borrowed_counter() as counter:
        if not (counter.load(padded(board.rows).encode(), stride_of(board)) and counter.count_fronts()):
            return None
        if density is None and counter.weigh(total, True):
            return Odds(board, None, counter.chances())
        return Odds(board, density, _exact_shares(counter, board, density, budget))


def _exact_shares(counter: Counter, board: Board, density: Fraction | None, budget: Budget) -> _Shares:
    """The kernel's counts of the fronts, weighed with integers. Raises Unsatisfiable, and TooHard past the `budget`."""
    indices, counts = counter.exact_counts()
    fronts = [Counted(fewest, layouts, MARGINAL_BITS, groups) for fewest, layouts, groups in counts]
    left = None if board.total_mines is None else board.total_mines - counter.mine_count
    return _Shares(counter.marks(), indices, weigh(fronts, counter.hidden_count - len(indices), left, density, budget))


def _count_if_easy(frontier: Frontier, system: System, density: Fraction | None, budget: Budget) -> Odds | None:
    """The odds without a solver, or None unless the system is small and all its fronts are narrow."""
    if len(system.constraints) > SOLVE_FIRST_ABOVE:
        return None
    fronts = count_narrow_fronts(system.constraints, budget)
    return None if fronts is None else _weighed(frontier, system, fronts, {}, density, budget)


def _weighed(
    frontier: Frontier, system: System, fronts: list[Counted], known: Values, density: Fraction | None, budget: Budget
) -> Odds:
    """The odds, from the counts of the fronts that remain of `system` once the `known` values hold."""
    total, sea = frontier.total(), frontier.hidden_count() - len(system.names)
    distribution = weigh(fronts, sea, None if total is None else total.true - sum(known.values()), density, budget)
    if known:
        shares = [([v for v in known if known[v] == mine], int(mine), 1) for mine in (False, True)]
        distribution.shares.extend(share for share in shares if share[0])
    return Odds(frontier.board, density, _Shares(frontier.marks(), system.names, distribution))


def allowed_totals(board: Board, *, timeout: Timeout = None) -> frozenset[int]:
    """The totals of mines, flags included, that the clues of `board` alone allow. Raises as `probabilities` does."""
    budget = Budget(Deadline.of(timeout))
    solved = _solve(board, budget, "clues")
    frontier = Frontier(board)
    frontier.apply_pairs(budget.deadline)
    system = frontier.system(budget.deadline)
    known = known_values(system, solved, budget.deadline)
    fronts = count_fronts(substitute(system.constraints, known, budget.deadline), budget)
    placed, sea = frontier.mine_count() + sum(known.values()), frontier.hidden_count() - len(system.names)
    totals: list[int] = []
    for least in possible_sums(fronts, budget):
        totals += range(max(placed + least, totals[-1] + 1 if totals else 0), placed + least + sea + 1)
    return frozenset(totals)


def exact_density(value: Density) -> Fraction:
    """The chance `value` as it was written: 0.2 is 1/5, and not the float nearest to it.

    Raises UsageError unless it is a number between 0 and 1 of moderate length.
    """
    text = str(value).strip()
    try:
        # An exponent of many digits would have Fraction build a number of that many digits.
        too_long = len(text) > MAX_DENSITY_DIGITS or abs(int(text.lower().partition("e")[2] or 0)) > MAX_DENSITY_DIGITS
        density = None if too_long else Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise UsageError(f"the density must be a number such as 0.2 or 99/480, not {value!r}") from None
    if density is None:
        raise UsageError(f"the density may have at most {MAX_DENSITY_DIGITS} digits")
    if not 0 < density < 1:
        raise UsageError(f"the density must be more than 0 and less than 1, not {text}")
    return density


def checked_density(board: Board, density: Density | None) -> Fraction | None:
    """`density` as an exact fraction, or None for None. Raises UsageError if it is bad, or `board` has a total."""
    if density is not None and board.total_mines is not None:
        raise UsageError("a density needs a board without a total: with one, every layout that fits is equally likely")
    return None if density is None else exact_density(density)


def _solve(board: Board, budget: Budget, level: str = "total") -> Result:
    return solve_on(SearchContext(backends.load("sat"), budget.deadline), board, level)


def known_values(system: System, solved: Result, deadline: Deadline) -> Values:
    """The variables of `system` that are forced in `solved`."""
    cells = (cell_at(solved.board, name) for name in deadline.paced(system.names))
    return {v: cell in solved.mines for v, cell in enumerate(cells, 1) if cell not in solved.undecided}

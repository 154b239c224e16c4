"""With what chance is each cell a mine?"""

from decimal import Decimal
from fractions import Fraction

from ..core.board import Board
from ..core.errors import TooHard, UsageError
from ..core.index import cell_at
from ..core.limits import Deadline
from ..core.result import Result
from ..engine import backends
from ..engine.constraints import System, Unsatisfiable, Values, substitute
from ..engine.counting.budget import DEFAULT_MEMORY, Budget
from ..engine.counting.groups import Counted
from ..engine.counting.weights import count_fronts, count_narrow_fronts, possible_sums, weigh_by_prior, weigh_by_total
from ..engine.front import SearchContext
from .forced_cells import check_board, solve_on
from .frontier import Frontier
from .odds_mapping import Odds as Odds

Density = Fraction | Decimal | float | str

HALF = Fraction(1, 2)
MAX_DENSITY_DIGITS = 100

SOLVE_FIRST_ABOVE = 400
"""Up to this many constraints, a sweep is tried at once. It ends within moments, with the answer or without."""


def probabilities(
    board: Board, *, density: Density | None = None, timeout: float | None = None, memory: int = DEFAULT_MEMORY
) -> Odds:
    """Count the layouts that fit `board`, and return as `Odds` the share of them with a mine on each hidden cell.

    On a board without a total every layout is alike, unless `density`, such as 0.2 or "99/480", gives each cell a
    prior chance of a mine.

    Raises Contradiction if no layout fits. Raises TooHard, with the forced cells as its `partial`, after `timeout`
    seconds or if counting would take more than `memory` bytes. Raises UsageError for a bad argument, such as a
    density on a board with a total.
    """
    check_board(board)
    return count_board(board, checked_density(board, density), Budget(Deadline(timeout), memory))


def count_board(board: Board, density: Fraction | None, budget: Budget, solved: Result | None = None) -> Odds:
    """`probabilities` within a `budget`, for a caller who has checked `density` and may have `solved` the board.

    An easy board is counted at once. Any other is solved first: without its forced cells a front falls apart, and
    they are what TooHard delivers if counting fails. Raises Contradiction if no layout fits.
    """
    try:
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
    except TooHard as limit:
        if limit.partial is not None:  # the solver was stopped, and has said what it proved
            raise
        reason = str(limit)
    except MemoryError:
        reason = "counting ran out of memory"
    # Only outside the handlers is the traceback gone, and with it the tables that filled the memory.
    raise TooHard(reason, partial=solved or _solve(board, budget))


def count_system(frontier: Frontier, system: System, known: Values, density: Fraction | None, budget: Budget) -> Odds:
    """The odds for the `system` of `frontier` by counting alone, but for any values that are `known` to be forced.

    Raises Unsatisfiable if no layout fits, and TooHard past the `budget`.
    """
    constraints = substitute(system.constraints, known, budget.deadline) if known else system.constraints
    by_sum = frontier.board.total_mines is not None or density not in (None, HALF)
    return _weighed(frontier, system, count_fronts(constraints, budget, by_sum=by_sum), known, density, budget)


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
    if total is None:
        distribution = weigh_by_prior(fronts, sea, density or HALF, budget)
    else:
        distribution = weigh_by_total(fronts, sea, total.true - sum(known.values()), budget)
    if known:
        shares = [([v for v in known if known[v] == mine], int(mine), 1) for mine in (False, True)]
        distribution.shares.extend(share for share in shares if share[0])
    return Odds(frontier, system.names, distribution, density, allowed_totals)


def allowed_totals(board: Board, *, timeout: float | None = None) -> frozenset[int]:
    """The totals of mines, flags included, that the clues of `board` alone allow. Raises as `probabilities` does."""
    budget = Budget(Deadline(timeout))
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

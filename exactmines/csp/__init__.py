"""A solver for "exactly k of these variables are true", on the engine that solves boards.

>>> solver = Solver(2)
>>> solver.add(Constraint(1, [0, 1]))
>>> solver.set_var(0, False)
True
>>> solver.solve(), solver.solve()
(Assignment(var=1, val=True), None)
"""

import heapq
import operator
from collections.abc import Container, Iterable, Iterator, Set
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ..core.errors import Contradiction, TooHard, UsageError
from ..core.limits import Deadline, Timeout
from ..core.phrases import joined
from ..engine import backends
from ..engine import constraints as raw
from ..engine.cores import minimal_core
from ..engine.counting.budget import DEFAULT_MEMORY, Budget
from ..engine.forced import Findings, find_forced, satisfy
from ..engine.front import SearchContext
from ..formats.problems import StatedProblem, no_such_variable

__all__ = ["Assignment", "Constraint", "Solver"]

WIDE = 16
"""A constraint on more variables than this is treated like a board's total."""

_CERTAIN = Fraction(0), Fraction(1)


@dataclass(frozen=True, slots=True, init=False)
class Constraint:
    """Exactly `count` of `vars` are true. The variables are kept sorted, so their order makes no difference.

    Raises UsageError unless `count` is a whole number and `vars` are distinct whole numbers from 0.
    """

    count: int
    vars: tuple[int, ...]

    def __init__(self, count: int, vars: Iterable[int]) -> None:
        if not isinstance(vars, Iterable):
            raise UsageError(f"a constraint needs a list of variables, not {vars!r}")
        variables = sorted([_natural(variable, "a variable") for variable in vars])
        for variable, following in pairwise(variables):
            if variable == following:
                raise UsageError(f"variable {variable} stands twice in one constraint")
        object.__setattr__(self, "count", _whole(count, "a count"))
        object.__setattr__(self, "vars", tuple(variables))

    def __str__(self) -> str:
        return f"{self.count} of {{{' '.join(map(str, self.vars))}}}"


class Assignment(NamedTuple):
    """The variable `var` has the value `val`."""

    var: int
    val: bool

    def __str__(self) -> str:
        return f"{self.var} = {'true' if self.val else 'false'}"


Clue = Constraint | Assignment


class Solver:
    """Deduces the values of the variables 0..n-1 from constraints and given values, which may come in any order.

    Both only ever rule solutions out, so a value once proved stays proved, and a call looks only at the constraints
    that a change can reach through unknown variables. A call that raises changes nothing.

    `backend` is "sat", "cpsat" or "backtrack". Raises UsageError for any other, or unless `n` is a whole number from
    0.
    """

    def __init__(self, n: int, *, backend: str = "sat") -> None:
        self._size = _natural(n, "the number of variables")
        self._context = SearchContext(partial(_with_count_range, backends.load(backend)), Deadline(), remember=True)
        self._constraints: list[Constraint] = []
        self._under: dict[int, list[int]] = {}  # each variable's constraints, by index as below
        self._given: raw.Values = {}
        self._known: raw.Values = {}  # given or deduced
        self._untold: list[int] = []  # a heap of the deduced variables that `solve` has yet to return
        self._unchecked: set[int] = set()  # the constraints added since a solution was last found
        self._changed: set[int] = set()  # those added, or given a value, since the last deduction

    def add(self, constraint: Constraint) -> None:
        """Require a constraint. This never searches: if it cannot hold, `solve` will say so.

        Raises UsageError unless `constraint` is a Constraint on this solver's variables.
        """
        if not isinstance(constraint, Constraint):
            raise UsageError(f"expected a Constraint, not {type(constraint).__name__}")
        if constraint.vars:
            self._variable(constraint.vars[-1])
        index = len(self._constraints)
        self._constraints.append(constraint)
        for variable in constraint.vars:
            self._under.setdefault(variable, []).append(index)
        self._unchecked.add(index)
        self._changed.add(index)

    def set_var(self, i: int, value: bool, *, timeout: float | None = None) -> bool:
        """Give variable `i` a value and return True. If no solution would remain, change nothing and return False.

        Raises UsageError for an unknown variable or a value that is no truth value, and TooHard after `timeout`
        seconds.
        """
        variable = self._variable(i)
        if value not in (False, True):
            raise UsageError(f"a value is True or False, not {value!r}")
        value = bool(value)
        self._context.deadline = Deadline(timeout)
        if self._known.get(variable, value) != value:
            return False
        touched = [] if variable in self._known else self._under.get(variable, [])
        # With no change since the last deduction, every unknown variable has a solution for either value.
        if self._changed and not self._allows([*self._unchecked, *touched], Assignment(variable, value)):
            return False
        self._changed.update(touched)
        self._given[variable] = self._known[variable] = value
        self._unchecked.clear()
        return True

    def solve(self, *, timeout: Timeout = None) -> Assignment | None:
        """The lowest forced variable that was neither given nor returned before, or None if there is none.

        Raises Contradiction if there is no solution, and TooHard after `timeout` seconds.
        """
        self._context.deadline = Deadline.of(timeout)
        if self._changed:
            self._deduce()
        while self._untold:
            variable = heapq.heappop(self._untold)
            if variable not in self._given:
                return Assignment(variable, self._known[variable])
        return None

    def probabilities(
        self, total: int | None = None, *, timeout: Timeout = None, memory: int = DEFAULT_MEMORY
    ) -> list[Fraction]:
        """The exact probability that each variable is true, if all solutions are equally likely.

        With a `total`, only the solutions with that many true variables count. It holds for this call alone.

        Raises Contradiction if there is no solution. Raises TooHard, with the values proved by then as its `partial`,
        after `timeout` seconds or if counting would take more than `memory` bytes.
        """
        from ..engine.counting.weights import count_fronts, weigh

        total, budget = None if total is None else _natural(total, "a total"), Budget(Deadline.of(timeout), memory)
        forced = self._all_forced(budget.deadline)  # without its forced variables, a front falls apart
        try:
            rest = self._remaining(range(len(self._constraints)))
            sea = self._size - len(self._known) - len({v for _, variables in rest for v in variables})
            left = None if total is None else total - sum(self._known.values())
            shares, in_sea, _ = weigh(count_fronts(rest, budget, by_sum=total is not None), sea, left, None, budget)
            chances = [Fraction(*map(int, in_sea))] * self._size
            for variables, numerator, denominator in shares:
                budget.deadline.check()
                chance = Fraction(int(numerator), int(denominator))
                for variable in variables:
                    chances[variable] = chance
        except raw.Unsatisfiable:
            raise _wrong_total(total) from None
        except TooHard as limit:
            limit.partial = tuple(forced)
            raise
        for variable, value in self._known.items():
            chances[variable] = _CERTAIN[value]
        return chances

    def _all_forced(self, deadline: Deadline) -> list[Assignment]:
        """What a solver that is asked for the first time would return call by call, at a fraction of the cost."""
        self._context.deadline = deadline
        if self._changed:
            self._deduce()
        return [Assignment(v, self._known[v]) for v in sorted(self._untold) if v not in self._given]

    def _all_forced_by_total(self, total: int, deadline: Deadline) -> list[Assignment]:
        """The same if `total` variables are true in all."""
        forced, found = self._all_forced(deadline), Findings()
        try:
            system = raw.numbered(self._remaining(range(len(self._constraints))), deadline)
            find_forced(system, raw.Total(total, self._size).given(self._known), self._context, found)
        except raw.Unsatisfiable:
            raise _wrong_total(total) from None
        except TooHard as limit:
            limit.partial = tuple(forced)
            raise
        if (in_sea := found.forced.pop(raw.SEA, None)) is not None:
            found.forced |= dict.fromkeys(set(range(self._size)).difference(system.names, self._known), in_sea)
        return sorted([*forced, *map(Assignment._make, found.forced.items())])

    def _variable(self, index: int) -> int:
        variable = _whole(index, "a variable")
        if not 0 <= variable < self._size:
            raise UsageError(no_such_variable(variable, self._size))
        return variable

    def _allows(self, changed: Iterable[int], assignment: Assignment) -> bool:
        try:
            return satisfy([*self._remaining(changed), _plain(assignment)], None, self._context) is not None
        except raw.Unsatisfiable:
            return False

    def _deduce(self) -> None:
        deadline, found = self._context.deadline, Findings()
        try:
            found.forced, rest = raw.propagate(self._remaining(self._changed), deadline)
            find_forced(raw.numbered(rest, deadline), None, self._context, found)
        except raw.Unsatisfiable as failure:
            raise self._contradiction(failure.near) from None
        except TooHard as limit:
            proved = {v: self._known[v] for v in self._untold if v not in self._given} | found.forced
            limit.partial = tuple(Assignment(*pair) for pair in sorted(proved.items()))
            raise
        self._known |= found.forced
        for variable in found.forced:
            heapq.heappush(self._untold, variable)
        self._unchecked.clear()
        self._changed.clear()

    def _remaining(self, changed: Iterable[int]) -> list[raw.Constraint]:
        """What is left to satisfy in the fronts of these constraints. Raises Unsatisfiable."""
        deadline = self._context.deadline
        reached = sorted(self._reach(changed, barred=self._known))
        return raw.substitute([_plain(self._constraints[i]) for i in deadline.paced(reached)], self._known, deadline)

    def _reach(self, start: Iterable[int], barred: Container[int] = ()) -> Iterator[int]:
        """These constraints, then those linked to them by variables that are not barred, nearest first."""
        queue = list(dict.fromkeys(start))
        queued, crossed = set(queue), set()
        for step, index in enumerate(queue):  # grows as it is read
            if not step % 1024:
                self._context.deadline.check()
            yield index
            for variable in self._constraints[index].vars:
                if variable not in barred and variable not in crossed:
                    crossed.add(variable)
                    queue += [other for other in self._under[variable] if other not in queued]
                    queued.update(self._under[variable])

    def _contradiction(self, near: int | None) -> Contradiction:
        """The error for a failure at the variable `near`. Only a constraint on no variables fails at none."""
        if near is None:
            return _clash({next(c for c in self._constraints if c.count and not c.vars)})

        def fail(clues: list[Clue]) -> bool:
            self._context.deadline.check()
            return satisfy([_plain(clue) for clue in clues], None, self._context) is None

        try:
            core, minimal = minimal_core(self._clues_around(near), fail)
        except TooHard:
            core, minimal = [*self._constraints, *map(Assignment._make, self._given.items())], False
        return _clash(set(core), minimal=minimal)

    def _clues_around(self, variable: int) -> Iterator[Clue]:
        """All that the caller has said and that can bear on a variable, nearest first."""
        given = dict(self._given)
        for index in self._reach(self._under[variable]):
            constraint = self._constraints[index]
            yield constraint
            yield from (Assignment(v, given.pop(v)) for v in constraint.vars if v in given)


def forced_values(problem: StatedProblem, *, backend: str = "sat", timeout: Timeout = None) -> list[Assignment]:
    """All that follows from a problem file, lowest variable first, without its given values.

    Raises Contradiction if `problem` has no solution, TooHard after `timeout` seconds, and UsageError for an unknown
    `backend`.
    """
    deadline = Deadline.of(timeout)
    solver = solver_for(problem, backend, deadline)
    return (
        solver._all_forced(deadline) if problem.total is None else solver._all_forced_by_total(problem.total, deadline)
    )


def solver_for(problem: StatedProblem, backend: str, deadline: Deadline) -> Solver:
    """It has all of `problem` but the total. Raises Contradiction if a variable is given both values."""
    solver = Solver(problem.size, backend=backend)
    # The values go first. Then a constraint that they break is a Contradiction, with its cause, and no mere refusal.
    for variable, value in deadline.paced(problem.given):
        if not solver.set_var(variable, value):
            raise _clash({Assignment(variable, False), Assignment(variable, True)})
    for count, variables in deadline.paced(problem.constraints):
        solver.add(Constraint(count, variables))
    return solver


def sorted_clues(clues: Set[Clue]) -> tuple[list[Constraint], list[Assignment]]:
    """The constraints and the given values of a contradiction, each by their variables."""
    constraints = sorted((c for c in clues if isinstance(c, Constraint)), key=lambda c: (c.vars, c.count))
    return constraints, sorted(clue for clue in clues if isinstance(clue, Assignment))


def _clash(clues: Set[Clue], *, minimal: bool = True, most: int = 8) -> Contradiction:
    constraints, given = sorted_clues(clues)
    words = [*map(_abridged, constraints[:most]), *(f"given {value}" for value in given[:most])][:most]
    if len(clues) > most:
        words.append(f"{len(clues) - most} more")
    message = f"{joined(words)} cannot hold{' together' if len(clues) > 1 else ''}."
    if not minimal:
        message += " A limit ended the search for fewer constraints."
    return Contradiction(message, clues=frozenset(clues), minimal=minimal)


def _wrong_total(total: int | None) -> Contradiction:
    return Contradiction(f"The constraints can hold, but not with a total of {total}.", uses_total=True)


def _abridged(constraint: Constraint) -> str:
    count, variables = constraint.count, constraint.vars
    if len(variables) <= WIDE:
        return str(constraint)
    return f"{count} of {{{' '.join(map(str, variables[:3]))} ... {variables[-1]}}}"


def _plain(clue: Clue) -> raw.Constraint:
    return (clue.count, clue.vars) if isinstance(clue, Constraint) else (int(clue.val), (clue.var,))


def _with_count_range(backend: backends.Backend, problem: backends.Problem, deadline: Deadline) -> backends.Search:
    """Pass a wide constraint as the count range: only then does a backend turn to counting when search stalls."""
    widest = max(problem.constraints, key=lambda constraint: len(constraint[1]), default=(0, ()))
    count, variables = widest
    if len(variables) > WIDE and problem.count_range is None:
        others = [constraint for constraint in problem.constraints if constraint is not widest]
        problem = backends.Problem(problem.size, others, backends.CountRange(variables, count, count))
    return backend(problem, deadline)


def _whole(number: int, what: str) -> int:
    """NumPy's integers pass. True does not: it is most likely an argument in the wrong place."""
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise UsageError(f"{what} must be a whole number, not {number!r}")
    return operator.index(number)


def _natural(number: int, what: str) -> int:
    if (whole := _whole(number, what)) < 0:
        raise UsageError(f"{what} cannot be negative, as {whole} is")
    return whole

"""python-sat's Minicard: one incremental solver a problem, with cardinality constraints held natively."""

import sys
from collections.abc import Collection
from operator import neg
from time import monotonic

from pysat.solvers import Minicard

from ...core.limits import Deadline
from . import GaveUp, Model, Problem, Search, has_cpsat, load

AS_CLAUSES = sys.platform == "win32"
"""Whether `clausal` stands in for Minicard."""

WIDEST_AS_CLAUSES = 3000
"""Writing a wider constraint as clauses would take seconds, so CP-SAT gets such a problem at once."""

FIRST_SLICE = 300
"""Conflicts before the first look at the clock, and all that an incomplete search gets."""

SLICE_SECONDS = 0.1

TALLY_CONFLICTS = 30_000
"""Refuting a count range can be a pigeonhole problem, which clause learning cannot do in any useful time and a linear
relaxation does at once. This many conflicts take about as long as importing CP-SAT to ask it instead. Without
OR-Tools the search just goes on."""


class SatSearch:
    """A `Search` for the models of `problem`, until `deadline`."""

    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self._problem, self._deadline = problem, deadline
        self._relief: Search | None = None
        if not AS_CLAUSES:
            self._solver = Minicard()
        elif _widest(problem) > WIDEST_AS_CLAUSES and has_cpsat():
            self._relief = load("cpsat")(problem, deadline)
            return
        else:
            from .clausal import ClausalSolver

            self._solver = ClausalSolver(problem.size)
        at_most = self._solver.add_atmost
        for count, variables in deadline.paced(problem.constraints):
            at_most(variables, count)
            at_most(map(neg, variables), len(variables) - count)
        if problem.count_range is not None:
            variables, low, high = problem.count_range
            at_most(variables, high)
            at_most(map(neg, variables), len(variables) - low)

    def find(self, any_of: Collection[int] = (), *, complete: bool = True) -> Model | None:
        """A model that holds one of `any_of`, or None. Raises TooHard and GaveUp as `Search.find` says."""
        if self._relief is not None:
            return self._relief.find(any_of, complete=complete)
        solver = self._solver
        if any_of:
            solver.add_clause(any_of)
            # Left alone, the solver would fill each constraint as it did last time, and differ in one place only.
            solver.set_phases(range(-self._problem.size, 0))
            solver.set_phases(any_of)
        self._deadline.check()
        solver.conf_budget(FIRST_SLICE)
        # Without expect_interrupt, PySAT takes over SIGINT and leaves it blocked after a Ctrl-C.
        found = solver.solve_limited(expect_interrupt=True)
        if found is None:
            if not complete:
                raise GaveUp
            return self._persevere(any_of)
        return solver.get_model() if found else None

    def _persevere(self, any_of: Collection[int]) -> Model | None:
        """Go on in slices that are short enough for the deadline, and as long as that allows."""
        budget = spent = FIRST_SLICE
        has_relief = self._problem.count_range is not None and has_cpsat()
        while not has_relief or spent < TALLY_CONFLICTS:
            self._deadline.check()
            started = monotonic()
            self._solver.conf_budget(budget)
            found = self._solver.solve_limited(expect_interrupt=True)
            if found is not None:
                return self._solver.get_model() if found else None
            spent += budget
            budget = budget * 2 if monotonic() - started < SLICE_SECONDS else budget * 3 // 4 + 1
        self._relief = load("cpsat")(self._problem, self._deadline)
        return self._relief.find(any_of)


def _widest(problem: Problem) -> int:
    counted = () if problem.count_range is None else problem.count_range.variables
    return max([len(counted), *(len(variables) for _, variables in problem.constraints)])

"""python-sat's Minicard: one incremental solver a problem, with cardinality constraints held natively."""

from collections.abc import Collection
from time import monotonic

from pysat.solvers import Minicard

from ...limits import Deadline
from . import GaveUp, Model, Problem, Search, load

FIRST_SLICE = 300
"""Conflicts before the first look at the clock, and all that an impatient search gets."""

SLICE_SECONDS = 0.1

TALLY_CONFLICTS = 30_000
"""Refuting a tally can be a pigeonhole problem, which clause learning cannot do in any useful time and a linear
relaxation does at once. This many conflicts take about as long as importing CP-SAT to ask it instead."""


class SatSearch:
    def __init__(self, problem: Problem, deadline: Deadline) -> None:
        self._problem, self._deadline = problem, deadline
        self._switch = problem.size
        self._relief: Search | None = None
        self._solver = Minicard()
        at_most = self._solver.add_atmost
        for count, variables in deadline.paced(problem.constraints):
            at_most(variables, count)
            at_most([-v for v in variables], len(variables) - count)
        if problem.tally is not None:
            variables, low, high = problem.tally
            at_most(variables, high)
            at_most([-v for v in variables], len(variables) - low)

    def find(self, any_of: Collection[int] = (), *, patient: bool = True) -> Model | None:
        if self._relief is not None:
            return self._relief.find(any_of, patient=patient)
        solver = self._solver
        assumptions = []
        if any_of:
            # The clause binds only while its switch is assumed, so the solver stays fit for other questions.
            self._switch += 1
            assumptions.append(self._switch)
            solver.add_clause([-self._switch, *any_of])
            solver.set_phases(any_of)
        budget, spent = FIRST_SLICE, 0
        while self._problem.tally is None or spent < TALLY_CONFLICTS:
            self._deadline.check()
            started = monotonic()
            solver.conf_budget(budget)
            # Without expect_interrupt, PySAT takes over SIGINT and leaves it blocked after a Ctrl-C.
            found = solver.solve_limited(assumptions, expect_interrupt=True)
            if found is not None:
                return (solver.get_model() or [])[: self._problem.size] if found else None
            if not patient:
                raise GaveUp
            spent += budget
            budget = budget * 2 if monotonic() - started < SLICE_SECONDS else budget * 3 // 4 + 1
        self._relief = load("cpsat")(self._problem, self._deadline)
        return self._relief.find(any_of)

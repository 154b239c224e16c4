"""Searches under a total that do not stall: a hard question goes to the counter, and all are charged to a budget.

Whether a front can hold so many mines is a pigeonhole problem for a solver, and plain arithmetic for the counter.
The budget is in work, not in seconds, so that an answer is the same on any machine.
"""

import math
from collections.abc import Collection
from contextlib import suppress

from ...core.errors import TooHard
from ...core.limits import Deadline, Work
from ...engine.backends import Backend, GaveUp, Model, Problem
from ...engine.constraints import System, Unsatisfiable
from ...engine.front import Front, SearchContext

COUNTER_MEMORY = 32 * 2**20
"""A front whose count needs more bytes than this is left to the solver."""

GIVING_UP, COUNTING = 1, 20
"""The work of a search that gives up, and of counting a front."""


def counting_context(
    backend: Backend, deadline: Deadline, *, steps: float = math.inf, remember: bool = False
) -> SearchContext:
    """A context whose searches raise OutOfWork once hard questions have taken `steps`. Easy questions are free."""
    work = Work(steps, deadline)
    return SearchContext(
        lambda problem, until: _SolveOrCount(backend, problem, until, work), deadline, remember=remember
    )


class _SolveOrCount:
    def __init__(self, backend: Backend, problem: Problem, deadline: Deadline, work: Work) -> None:
        self._problem, self._deadline, self._work = problem, deadline, work
        self._solver = backend(problem, deadline)

    def find(self, any_of: Collection[int] = (), *, complete: bool = True) -> Model | None:
        if self._problem.count_range is None or any_of:
            return self._solver.find(any_of, complete=complete)
        try:
            return self._solver.find(complete=False)
        except GaveUp:
            self._work.spend(COUNTING if complete else GIVING_UP)
            if not complete:
                raise
        with suppress(GaveUp):
            return by_counting(self._problem, self._deadline)
        return self._solver.find()


def by_counting(problem: Problem, deadline: Deadline) -> Model | None:
    """A model of one front within its count range, or None. Raises GaveUp if the counter cannot tell."""
    from ...engine.counting.budget import Budget
    from ...engine.counting.drawing import Dice, draw_models
    from ...engine.counting.weights import count_fronts

    names = list(range(1, problem.size + 1))
    constraints = [(count, tuple(variables)) for count, variables in problem.constraints if variables]
    front = Front(System(names, constraints))
    constrained = {variable for _, variables in constraints for variable in variables}
    if problem.count_range is None or list(problem.count_range.variables) != front.loose or constrained != set(names):
        raise GaveUp
    _, low, high = problem.count_range
    try:
        counted, *others = count_fronts(constraints, Budget(deadline, COUNTER_MEMORY))
        if others:
            raise GaveUp
        for mines, models in enumerate(counted.counts, counted.low):
            if models and low <= mines - front.base <= high:
                true = set(draw_models(constraints, [], mines, 1, Dice(0), Budget(deadline, COUNTER_MEMORY))[0])
                return [name if name in true else -name for name in names]
    except Unsatisfiable:
        return None
    except TooHard:
        deadline.check()
        raise GaveUp from None
    return None

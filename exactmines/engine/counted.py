"""A front that has been counted, and so needs no search for the values that go with each count.

Sparse clues hold close to the fewest true variables that they allow. There a total does force values, which no walk
can show and clause learning proves slowly. But such a front is also narrow, so the counter is quick.
"""

from itertools import starmap
from math import prod

from ..core.errors import TooHard
from ..core.limits import Deadline
from .constraints import System
from .counting.budget import Budget
from .counting.groups import Counted, Grouped, grouped_fronts
from .counting.plan import plan
from .counting.polynomials import unpack
from .counting.sweep import sweep
from .counting.tree import contract
from .front import Front, SearchContext

LEAST_STATES = 10
"""About the fewest states that a variable takes. A front that is too long even so is not worth a plan."""

STATE_BYTES = 200
"""The memory allowed for a state. It stops the count of a long front, whose few states have huge polynomials."""


class CountedFront(Front):
    """`front`, knowing from `counted` all its counts and the literals that each allows. It has no model for them."""

    is_counted = True

    def __init__(self, front: Front, counted: Counted, deadline: Deadline) -> None:
        super().__init__(System(front.names, front.constraints))
        models = dict(enumerate(counted.counts, counted.low - self.base))
        self._counts = {count for count, number in models.items() if number}
        self._allowing: dict[int, int] = {}  # by literal: the counts of the models that hold it, as bits
        for variables, marginal in counted.marginals:
            deadline.check()
            # A group's variables are interchangeable, so one can be true unless none ever is, and false likewise.
            trues = dict(zip(models, unpack(marginal, counted.width)))
            if_true = sum([1 << count for count, true in trues.items() if true])
            if_false = sum([1 << c for c in self._counts if trues.get(c, 0) < models[c] * len(variables)])
            for variable in variables:
                self._allowing[variable], self._allowing[-variable] = if_true, if_false

    def known_counts(self) -> set[int]:
        """All the counts that models have."""
        return self._counts

    def unrefuted(self) -> set[int]:
        """The same as the known counts."""
        return self._counts

    def unseen(self, counts: set[int]) -> set[int]:
        """The literals that no model with one of these counts holds."""
        wanted = sum([1 << count for count in counts])
        return {literal for literal, allowing in self._allowing.items() if not allowing & wanted}

    def seek_literals(self, counts: set[int], context: SearchContext, *, complete: bool) -> None:
        """There is nothing left to find."""

    def seek_counts(self, counts: set[int], context: SearchContext, *, complete: bool) -> None:
        """There is nothing left to find."""


def counted_within(front: Front, states: int, deadline: Deadline) -> Front:
    """A connected `front` as a CountedFront, or unchanged if counting would take more than about `states` states.

    Raises Unsatisfiable, and TooHard at the deadline.
    """
    if len(front.names) * LEAST_STATES > states:
        return front
    (grouped,) = grouped_fronts(front.constraints, deadline)
    try:
        counted = sweep(grouped)
        if counted is None and _planned_states(grouped, deadline) <= states:
            counted = contract(grouped, Budget(deadline, states * STATE_BYTES), by_sum=True)
        return front if counted is None else CountedFront(front, counted, deadline)
    except TooHard:
        deadline.check()  # if this passes, it was the memory that ran out
        return front


def _planned_states(front: Grouped, deadline: Deadline) -> int:
    """At most how many states the parts of the front's tree have. Planning costs far less than a count given up."""

    def sums(index: int, held: int) -> int:
        need = front.needs[index]
        return min(need, held) - max(0, need - front.sizes[index] + held) + 1

    return sum(prod(starmap(sums, part.boundary.items())) for part in deadline.paced(plan(front, deadline)))

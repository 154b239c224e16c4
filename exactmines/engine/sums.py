"""How many variables can be true: counted where that is quick, and bounded where it is not."""

from collections.abc import Sequence

from ..core.errors import TooHard
from ..core.limits import Deadline, Work
from .constraints import Constraint, numbered, split
from .counting.budget import Budget
from .counting.weights import count_fronts, possible_sums

COUNTING_WORK, COUNTING_MEMORY = 3000, 4 * 2**20
"""What counting one front may take. A wide front does much between looks at the clock, but soon fills the memory."""

ROUNDS = 400
"""How many times the weights behind a bound are adjusted, to make it tighter."""

SCALE = 2**20
"""Weights are rounded to multiples of its inverse, so that a bound is worked out in integers."""


def allowed_sums_of(constraints: Sequence[Constraint], deadline: Deadline) -> tuple[set[int], bool]:
    """The numbers of true variables in the models of `constraints`, which must have one; and whether that is exact.

    If it is not, there may be numbers that no model has, but none is missing. Raises TooHard at the deadline.
    """
    sums, least, exact = 1, 0, True  # bit n of `sums` stands for least + n
    for front in split(constraints, deadline):
        counts: Sequence[int]
        try:
            budget = Budget(Work(COUNTING_WORK, deadline), COUNTING_MEMORY)
            counts = list(possible_sums(count_fronts(front, budget), budget))
        except TooHard:
            counts, exact = bounds(front, deadline), False
        before, sums = sums, 0
        for count in counts:
            sums |= before << count - counts[0]
        least += counts[0]
    return {least + n for n, bit in enumerate(reversed(f"{sums:b}")) if bit == "1"}, exact


def bounds(constraints: Sequence[Constraint], deadline: Deadline) -> range:
    """A range that holds the number of true variables of every model. Raises TooHard at the deadline."""
    system = numbered(constraints, deadline).constraints
    return range(_least(system, 1, deadline), 1 - _least(system, -1, deadline))


def _least(constraints: Sequence[Constraint], cost: int, deadline: Deadline) -> int:
    """A lower bound on `cost` times the number of true variables, by Lagrangian relaxation.

    Give each constraint any weight. The weighted counts add up to the same in every model, and a true variable adds
    to that its `cost` less the weights of its constraints. At worst, just those that add less than nothing are true.
    Floats only choose the weights: poor ones make the bound weak, never wrong.
    """
    import numpy as np

    counts = np.array([count for count, _ in constraints], dtype=np.int64)
    rows = np.repeat(np.arange(len(constraints)), [len(variables) for _, variables in constraints])
    columns = np.array([variable - 1 for _, variables in constraints for variable in variables])
    # The primal-dual method of Chambolle and Pock, with its diagonal step sizes.
    row_step, column_step = 1 / np.bincount(rows), 1 / np.bincount(columns)
    weights, values = np.zeros(len(counts)), np.zeros(len(column_step))
    for _ in range(ROUNDS):
        deadline.check()
        moved = np.clip(values - column_step * (cost - np.bincount(columns, weights[rows])), 0, 1)
        weights += row_step * (counts - np.bincount(rows, (2 * moved - values)[columns]))
        values = moved
    whole = np.rint(weights * SCALE).astype(np.int64)
    added = np.full(len(values), cost * SCALE, dtype=np.int64)
    np.subtract.at(added, columns, whole[rows])
    return -(-(int(counts @ whole) + int(np.minimum(added, 0).sum())) // SCALE)

"""The total, where it binds: fronts that are otherwise independent must share it.

One constraint over all variables would stall the solver. Instead each front learns which counts it can have,
and subset sum combines them. Counts have gaps, so a minimum and a maximum would not do.

A front's *count* is how many of its `loose` variables are true (see `Front`). Refuting a count can be very slow, so
counts are learned in stages, cheapest first, and each question stops at the first stage that answers it.
"""

from collections.abc import Iterator

from ..core.limits import Deadline
from .constraints import SEA, System, Total, Unsatisfiable, Values
from .fitting import fitting_known, prefix_sums
from .front import Front, SearchContext
from .stages import count_or_settle, count_or_walk, is_walked, settle_large_fronts, stages, walk_largest_fronts
from .walk import Walk


def forced_by_total(fronts: list[Front], total: Total, context: SearchContext) -> Iterator[Values]:
    """Yield the values that `fronts` and `total` force together, by name, a front at a time.

    Raises Unsatisfiable if there is no model, and TooHard at the deadline.
    """
    fronts, goal = _with_sea(fronts, total, context.deadline)
    for learn in stages(fronts, count_or_walk, count_or_settle):
        learn(fronts, goal, context)
        # Mostly the total forces nothing, and models can show that long before every count is known.
        for front, counts in zip(fronts, fitting_known(fronts, goal)):
            if learn is count_or_walk and is_walked(front):
                Walk(front, context).show_literals(counts)
            front.seek_literals(counts, context, complete=False)
        if not any(front.unseen(counts) for front, counts in zip(fronts, fitting_known(fronts, goal))):
            return
    # Every count that matters is now found or refuted, so a literal that a complete search cannot show is impossible.
    if not prefix_sums([front.known_counts() for front in fronts])[-1] & goal:
        raise Unsatisfiable
    for front, counts in zip(fronts, fitting_known(fronts, goal)):
        front.seek_literals(counts, context, complete=True)
        yield front.ruling_out(front.unseen(counts))


def satisfy_total(fronts: list[Front], total: Total, context: SearchContext) -> list[int]:
    """The true variables of a model of each front, which together leave the sea a share that it can hold.

    Takes the `fronts` and their `total`. Raises Unsatisfiable if there is no model, and TooHard at the deadline.
    """
    fronts, goal = _with_sea(fronts, total, context.deadline)
    for learn in stages(fronts, walk_largest_fronts, settle_large_fronts):  # a count would give no model
        learn(fronts, goal, context)
        *before, sums = prefix_sums([front.examples() for front in fronts])
        if sums & goal:
            break
    else:
        raise Unsatisfiable
    # Take a sum that meets the goal, and walk back: each front gets a count that those before it can complete.
    remaining = (sums & goal).bit_length() - 1
    true = []
    for front, sums in zip(reversed(fronts), reversed(before)):
        count = next(t for t in front.examples() if t <= remaining and sums >> (remaining - t) & 1)
        remaining -= count
        true += front.true_names(front.examples()[count])
    return [name for name in true if name != SEA]


def allowed_sums(total: Total, base: int, sea: int) -> range:
    """The range that the fronts' counts may add up to, given the sum of their bases and the size of the sea.

    One variable of the sea is taken to be among the fronts, and speaks for all. The others take up any slack.
    """
    most = total.true - base
    return range(max(0, most - max(0, sea - 1)), most + 1)


def _with_sea(fronts: list[Front], total: Total, deadline: Deadline) -> tuple[list[Front], int]:
    """The fronts, small to large, with one for the sea; and the *goal*: the allowed sums of counts, as bits."""
    if not 0 <= total.true <= total.size:
        raise Unsatisfiable
    sea = total.size - sum(len(front.names) for front in fronts)
    sums = allowed_sums(total, sum(front.base for front in deadline.paced(fronts)), sea)
    if not sums:
        raise Unsatisfiable
    fronts = [*fronts, Front(System([SEA], []))] if sea else fronts
    reach = (1 << sum(len(front.loose) for front in fronts) + 1) - 1
    goal = reach & (1 << sums.stop) - (1 << sums.start)
    if not goal:
        raise Unsatisfiable
    return sorted(fronts, key=lambda front: len(front.names)), goal

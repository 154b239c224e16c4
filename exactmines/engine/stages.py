"""The stages in which fronts learn their counts, so that together they can meet a total (see `total`)."""

from collections.abc import Callable

from ..core.limits import Deadline
from .constraints import SEA, Unsatisfiable
from .fitting import candidate_counts, distance_to_goal, fitting_known, prefix_sums
from .front import Front, SearchContext
from .walk import Walk

SMALL_FRONT = 32
"""Up to this many variables, a complete search for a front's counts is cheap."""

WALK_ABOVE = 150
"""Above this many variables, a front's models are walked to the counts that the solver does not find quickly."""

BOUND_FIRST_ABOVE = 600
"""Above this many variables, a bound costs far less than a walk towards a total that no model has."""

SPREAD = 12
"""How far a walk goes to either side of a count that fits, so that the other fronts can vary theirs."""

QUICK_STATES, PATIENT_STATES = 60_000, 300_000
"""A large front is counted if that takes about this many states: the first before walks, the second after them."""

Stage = Callable[[list[Front], int, SearchContext], None]
"""Given the fronts and the goal, a stage searches for counts. The fronts keep what it finds, or are replaced."""


def stages(fronts: list[Front], *costly: Stage) -> list[Stage]:
    """The stages, cheapest first. After the last, each count that could meet the goal is found or refuted."""
    if all(len(front.names) <= SMALL_FRONT for front in fronts):
        return [_find_first_models, _settle_small_fronts]
    return [_find_first_models, _settle_small_fronts, _probe_large_fronts, *costly]


def _find_first_models(fronts: list[Front], goal: int, context: SearchContext) -> None:
    """One model of each front, whatever its count, and both values of the sea's variable."""
    for front in fronts:
        if front.names == [SEA]:
            front.seek_counts({0, 1}, context, complete=True)
        else:
            front.any_model(context)


def _settle_small_fronts(fronts: list[Front], goal: int, context: SearchContext) -> None:
    """Find or refute the counts of the small fronts. Each one refuted leaves fewer to ask of the large fronts."""
    for front, counts in candidate_counts(fronts, goal):
        if len(front.names) <= SMALL_FRONT:
            front.seek_counts(counts, context, complete=True)


def _probe_large_fronts(fronts: list[Front], goal: int, context: SearchContext) -> None:
    """Find or refute those counts of the large fronts that take little effort, and skip the others."""
    for front, counts in candidate_counts(fronts, goal):
        if len(front.names) > SMALL_FRONT:
            front.seek_counts(counts, context, complete=False)


def count_or_walk(fronts: list[Front], goal: int, context: SearchContext) -> None:
    """Count the large fronts that are narrow, and walk the largest of the others."""
    _count_large_fronts(fronts, goal, QUICK_STATES, context.deadline)
    _bound_fronts(fronts, goal, BOUND_FIRST_ABOVE, context.deadline)
    walk_largest_fronts(fronts, goal, context)


def count_or_settle(fronts: list[Front], goal: int, context: SearchContext) -> None:
    """The total probably binds, or is wrong. Try a bound and a longer count before the complete search."""
    _bound_fronts(fronts, goal, WALK_ABOVE, context.deadline)
    _count_large_fronts(fronts, goal, PATIENT_STATES, context.deadline)
    settle_large_fronts(fronts, goal, context)


def _count_large_fronts(fronts: list[Front], goal: int, states: int, deadline: Deadline) -> None:
    from .counted import counted_within  # it loads the counter, which most solves do without

    for index, (front, counts) in enumerate(candidate_counts(fronts, goal)):
        if len(front.names) > SMALL_FRONT and not front.is_counted and counts & front.unrefuted():
            fronts[index] = counted_within(front, states, deadline)


def _bound_fronts(fronts: list[Front], goal: int, above: int, deadline: Deadline) -> None:
    """If no known counts reach the goal, bound the fronts above a size. Raises Unsatisfiable if none ever can."""
    from .sums import bounds

    if distance_to_goal(fronts, goal):
        for front in fronts:
            if len(front.names) > above and not front.is_counted:
                front.refute_outside(bounds(front.constraints, deadline))
        if not prefix_sums([front.unrefuted() for front in fronts])[-1] & goal:
            raise Unsatisfiable


def is_walked(front: Front) -> bool:
    """Whether `front` is large enough for walks, and has need of them."""
    return len(front.names) > WALK_ABOVE and not front.is_counted


def walk_largest_fronts(fronts: list[Front], goal: int, context: SearchContext) -> None:
    """Walk the largest fronts' models until the counts meet the goal, then to the counts nearby. Refutes nothing."""
    walks = {front: Walk(front, context) for front in fronts if is_walked(front)}
    if not walks:
        return
    room = sum(len(front.loose) for front in walks)
    for front, walk in walks.items():
        if front.loose and (gap := distance_to_goal(fronts, goal)):
            nearest = max(front.examples()) if gap > 0 else min(front.examples())
            walk.reach(nearest + gap * len(front.loose) // room)  # a share each, so that none goes to an extreme
        room -= len(front.loose)
    for (front, wanted), fitting in zip(candidate_counts(fronts, goal), fitting_known(fronts, goal)):
        if front in walks and fitting:
            middle = sorted(fitting)[len(fitting) // 2]
            for step in (1, -1):
                for count in range(middle, middle + step * (SPREAD + 1), step):
                    if count in wanted and count not in front.examples() and not walks[front].reach(count):
                        break


def settle_large_fronts(fronts: list[Front], goal: int, context: SearchContext) -> None:
    """Find or refute the counts that probing skipped, however long it takes."""
    for front, counts in candidate_counts(fronts, goal):
        if len(front.names) > SMALL_FRONT:
            front.seek_counts(counts, context, complete=True)

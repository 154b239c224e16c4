"""Constraint problems in which some variables are forced, and some are not."""

from collections.abc import Container
from random import Random

from ...core.errors import TooHard, UsageError
from ...core.limits import Deadline
from ...csp import Assignment, Constraint, forced_values
from ...engine.constraints import propagate
from ...formats.problems import StatedProblem, parse_problem

PROBLEM_LEVELS = ("count", "clues")
"""Single constraints, used in turn, find every forced value; or some value takes several constraints at once."""

FEWEST_VARIABLES, MOST_VARIABLES = 5, 1000
ATTEMPTS = 2000

_SPAN = 5  # a constraint's variables come from so many in a row, so that constraints overlap as a board's clues do


def check_problem(size: int, level: str) -> None:
    if not FEWEST_VARIABLES <= size <= MOST_VARIABLES:
        raise UsageError(f"a generated problem has {FEWEST_VARIABLES} to {MOST_VARIABLES:,} variables, not {size:,}")
    if level not in PROBLEM_LEVELS:
        raise UsageError(f"a constraint problem needs level {' or '.join(PROBLEM_LEVELS)}, not {level}")


def find_problem(
    size: int, level: str, seen: Container[StatedProblem], random: Random, deadline: Deadline
) -> tuple[StatedProblem, list[Assignment]]:
    """A problem that is not in `seen`, with its forced values.

    One variable is forced true, one false, and one under a constraint is free. So no constant answer earns marks,
    and neither does printing one whole solution.
    """
    for _ in range(ATTEMPTS):
        deadline.check()
        problem = _planted(size, random)
        forced = forced_values(problem, timeout=deadline)
        while level == "count" and (hard := _beyond_counting(problem, forced, deadline)):
            problem = problem._replace(given=(*problem.given, hard[0]))
            forced.remove(hard[0])
        free = {v for _, variables in problem.constraints for v in variables} - dict([*problem.given, *forced]).keys()
        has_each_kind = free and {value for _, value in forced} == {False, True}
        if has_each_kind and problem not in seen and (level == "count" or _beyond_counting(problem, forced, deadline)):
            return _confirmed(problem, forced, deadline), forced
    raise TooHard(f"no {'further ' if seen else ''}problem came up in {ATTEMPTS:,} attempts: try more variables")


def problem_text(problem: StatedProblem) -> str:
    """The problem as its file, one item a line."""
    constraints = [str(Constraint(*constraint)) for constraint in problem.constraints]
    given = [f"given {Assignment(*pair)}" for pair in sorted(problem.given)]
    total = [] if problem.total is None else [f"total {problem.total}"]
    return "\n".join([f"{problem.size} vars:", *constraints, *given, *total])


def _planted(size: int, random: Random) -> StatedProblem:
    """Constraints that a random solution meets, none of which decides anything alone, and one given value."""
    solution = [random.random() < 0.5 for _ in range(size)]
    order = random.sample(range(size), size)
    constraints = set()
    for _ in range(size):
        first = random.randrange(size - _SPAN + 1)
        variables = tuple(sorted(random.sample(order[first : first + _SPAN], random.randint(2, 4))))
        if 0 < (count := sum(solution[v] for v in variables)) < len(variables):
            constraints.add((count, variables))
    given = random.randrange(size)
    return StatedProblem(size, tuple(sorted(constraints, key=lambda c: c[1])), ((given, solution[given]),))


def _beyond_counting(problem: StatedProblem, forced: list[Assignment], deadline: Deadline) -> list[Assignment]:
    given = [(int(value), (variable,)) for variable, value in problem.given]
    counted, _ = propagate([*problem.constraints, *given], deadline)
    return [assignment for assignment in forced if assignment.var not in counted]


def _confirmed(problem: StatedProblem, forced: list[Assignment], deadline: Deadline) -> StatedProblem:
    """`problem`, once its file has been read back and solved afresh."""
    text = problem_text(problem)
    if forced_values(parse_problem(text), timeout=deadline) != forced:
        raise AssertionError(f"the key does not fit the problem:\n{text}")
    return problem

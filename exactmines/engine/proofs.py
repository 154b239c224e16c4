"""Constraints as clauses, and a DRAT proof that they cannot hold, for checkers that share no code with us."""

from collections.abc import Sequence
from itertools import combinations

from pysat.card import CardEnc, EncType
from pysat.solvers import Glucose4

from ..core.errors import TooHard
from ..core.limits import Deadline
from .backends import sat
from .backends.clausal import ClausalSolver
from .constraints import Constraint

Clause = list[int]

MAX_COUNTER = 250_000
"""Variables in a counter. Building one cannot be interrupted, and this many take about a second."""

MAX_CONFLICTS = 500_000
"""Each conflict is a line of the proof. Past this many, it would take hundreds of megabytes."""

SLICE = 1000  # conflicts between two looks at the clock


def exactly(constraint: Constraint) -> list[Clause]:
    """Clauses for a `constraint` on n variables: no k + 1 are all true, and no n - k + 1 all false.

    That is many clauses for a long constraint, but a short one can be checked by eye.
    """
    count, variables = constraint
    at_most = [[-v for v in chosen] for chosen in combinations(variables, count + 1)]
    return at_most + [list(chosen) for chosen in combinations(variables, len(variables) - count + 1)]


def between(low: int, high: int, size: int) -> list[Clause]:
    """From `low` to `high` of the variables 1..size are true. Sequential counters, with variables from size + 1.

    A counter follows the order of the variables, so the proof is short if those of a constraint are close together.

    Returns the clauses. Raises TooHard if a counter would be larger than `MAX_COUNTER`.
    """
    clauses: list[Clause] = []
    top = size
    for sign, most in ((1, high), (-1, size - low)):
        if most >= size:
            continue
        if most * (size - most) > MAX_COUNTER:
            raise TooHard(f"counting to {most:,} over {size:,} variables is past the size limit of a formula")
        literals = [sign * v for v in range(1, size + 1)]
        counter = CardEnc.atmost(literals, most, top_id=top, encoding=EncType.seqcounter)
        clauses += counter.clauses
        top = max(top, counter.nv)
    return clauses


def refutation(clauses: Sequence[Clause], deadline: Deadline) -> list[str] | None:
    """The lines of a DRAT proof that the clauses have no model, or None if they have one.

    Raises TooHard at the deadline, or past `MAX_CONFLICTS`.
    """
    with (ClausalSolver if sat.AS_CLAUSES else Glucose4)(with_proof=True) as solver:
        for clause in deadline.paced(clauses):
            solver.add_clause(clause)
        for _ in range(MAX_CONFLICTS // SLICE):
            deadline.check()
            solver.conf_budget(SLICE)
            satisfiable = solver.solve_limited(expect_interrupt=True)
            if satisfiable:
                return None
            if satisfiable is not None:
                # Checkers disagree on what deleting the reason for a unit means. No proof needs its deletions.
                return [*(line for line in solver.get_proof() if line != "0" and not line.startswith("d")), "0"]
    raise TooHard(f"the proof is past the limit of {MAX_CONFLICTS:,} steps")

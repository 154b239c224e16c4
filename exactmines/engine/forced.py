"""The two questions that search answers: which values are forced, and is there a model at all?"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .constraints import SEA, Constraint, Total, Unsatisfiable, Values, propagate, split, substitute
from .front import Engine, Front
from .total import allowed_sums, forced_by_total, satisfy_total

BATCH = 60
"""Small fronts share a solver up to about this many constraints. Making a solver costs more than a small
solve, but every solve returns a whole model, so one solver for a large board would be quadratic."""

JOINT = 40
"""Up to this many variables, the total is tried as just one more constraint."""


@dataclass
class Findings:
    """What has been proved so far. It is filled in place, so that it outlives a time-out."""

    forced: Values = field(default_factory=dict)
    settled: list[int] = field(default_factory=list)  # known to be undecided, unless forced


def find_forced(constraints: Sequence[Constraint], total: Total | None, engine: Engine, found: Findings) -> None:
    """Put every forced value into `found`, the sea's under `SEA`. Raises Unsatisfiable."""
    fronts = _fronts(constraints, engine)
    size = sum([len(front.names) for front in fronts])
    if total is not None and size < total.true < total.size - size:
        total = None  # the sea has mines and room to spare, whatever the fronts hold
    if total is not None and size <= JOINT and _forced_jointly(constraints, total, size, engine, found):
        return
    for front in fronts:
        found.forced.update(front.backbone(engine))
        if total is None:
            found.settled += front.names
    if total is None or _has_slack(fronts, total, total.size - size):
        return
    # Without the forced variables, the fronts fall into smaller ones.
    parts = split(substitute(constraints, found.forced, engine.deadline), engine.deadline)
    fronts = [Front(part, engine.deadline) for part in engine.deadline.paced(parts)]
    for values in forced_by_total(fronts, total.given(found.forced), engine):
        found.forced.update(values)


def satisfy(constraints: Sequence[Constraint], total: Total | None, engine: Engine) -> list[int] | None:
    """The true variables of a model, or None. The sea is left to the caller; it has room for the rest."""
    try:
        values, rest = propagate(constraints, engine.deadline)
        true = [variable for variable, value in values.items() if value]
        if total is not None:
            return true + satisfy_total(engine.fronts(split(rest, engine.deadline)), total.given(values), engine)
        for front in _fronts(rest, engine):
            true += front.true_names(front.any_model(engine))
    except Unsatisfiable:
        return None
    return true


def _fronts(constraints: Sequence[Constraint], engine: Engine) -> list[Front]:
    if engine.remembers:
        return engine.fronts(split(constraints, engine.deadline))
    if len(constraints) <= BATCH:
        return [Front(constraints, engine.deadline)] if constraints else []
    fronts = []
    batch: list[Constraint] = []
    for part in engine.deadline.paced(sorted(split(constraints, engine.deadline), key=len)):
        if batch and len(batch) + len(part) > BATCH:
            fronts.append(Front(batch, engine.deadline))
            batch = []
        batch += part
    return [*fronts, Front(batch, engine.deadline)]


def _has_slack(fronts: list[Front], total: Total, sea: int) -> bool:
    """Whether any choice among the known models leaves the sea neither empty nor full.

    Those models show both values of every open variable, so then they prove that the total forces nothing.
    """
    least = sum([front.base + min(front.examples()) for front in fronts])
    most = sum([front.base + max(front.examples()) for front in fronts])
    return most < total.true < least + sea


def _forced_jointly(
    constraints: Sequence[Constraint], total: Total, size: int, engine: Engine, found: Findings
) -> bool:
    """Solve a small problem, total and all, in one solver. False if that turns out to be hard."""
    sea = total.size - size
    front = Front(constraints, engine.deadline, [SEA] if sea else [])
    sums = allowed_sums(total, front.base, sea)
    tallies = set(range(sums.start, min(sums.stop, len(front.loose) + 1)))
    if not front.seek_literals(tallies, engine, patient=False):
        return False
    if not tallies or (front.names and not front.examples()):
        raise Unsatisfiable
    found.forced.update(front.ruling_out(front.unseen(tallies)))
    return True

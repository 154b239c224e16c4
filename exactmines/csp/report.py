"""The answer to a problem, for the command and the service."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Annotated, NamedTuple, NotRequired, TypedDict, TypeVar

from ..core.errors import Contradiction, Status, TooHard, status_of
from ..core.limits import Deadline
from ..core.phrases import fraction_text, percent
from ..core.records import as_float
from ..formats.problems import StatedProblem
from . import Assignment, forced_values, solver_for, sorted_clues

T = TypeVar("T")


class ValueRecord(TypedDict):
    var: int
    val: bool


class ConstraintRecord(TypedDict):
    count: int
    vars: list[int]


class ClashRecord(TypedDict):
    """Both lists are empty if the constraints can hold, but not with the total."""

    constraints: list[ConstraintRecord]
    given: list[ValueRecord]
    minimal: bool


class ProblemRecord(TypedDict):
    status: Status
    message: NotRequired[str]
    forced: NotRequired[Annotated[list[ValueRecord], "If incomplete, those that were proved by then."]]
    probabilities: NotRequired[Annotated[list[float], "For each variable. Only a forced one has exactly 0 or 1."]]
    fractions: NotRequired[Annotated[list[str], "With `exact`: the same, as in `1/3`."]]
    conflict: NotRequired[ClashRecord]


class ProblemAnswer(NamedTuple):
    """`forced` leaves out the given values, and `probabilities` has every variable's."""

    forced: Sequence[Assignment] = ()
    probabilities: Sequence[Fraction] | None = None
    stop: Contradiction | TooHard | None = None

    @property
    def message(self) -> str:
        return f"incomplete: {self.stop}" if isinstance(self.stop, TooHard) else str(self.stop or "")

    def record(self, *, exact: bool) -> ProblemRecord:
        record: ProblemRecord = {"status": status_of(self.stop)}
        if self.stop is not None:
            record["message"] = self.message
        if isinstance(self.stop, Contradiction):
            constraints, given = sorted_clues(self.stop.clues)
            record["conflict"] = {
                "constraints": [{"count": c.count, "vars": list(c.vars)} for c in constraints],
                "given": _value_records(given),
                "minimal": self.stop.minimal,
            }
            return record
        record["forced"] = _value_records(self.forced)
        if self.probabilities is not None:
            record["probabilities"] = _each_once(as_float, self.probabilities)
            if exact:
                record["fractions"] = _each_once(fraction_text, self.probabilities)
        return record

    def lines(self, *, exact: bool) -> Iterator[str]:
        """The forced values, and then each undecided variable's probability."""
        if isinstance(self.stop, TooHard):
            yield f"# {self.message}"
        yield from map(str, self.forced)

        def spelt(chance: Fraction) -> str:
            return "" if chance in (0, 1) else fraction_text(chance) if exact else percent(chance, 1)

        texts = _each_once(spelt, self.probabilities or ())
        yield from (f"P({variable}) = {text}" for variable, text in enumerate(texts) if text)


def answer_problem(problem: StatedProblem, *, probabilities: bool, backend: str, deadline: Deadline) -> ProblemAnswer:
    try:
        if not probabilities:
            return ProblemAnswer(forced_values(problem, backend=backend, timeout=deadline))
        chances = solver_for(problem, backend, deadline).probabilities(problem.total, timeout=deadline)
    except Contradiction as conflict:
        return ProblemAnswer(stop=conflict)
    except TooHard as limit:
        return ProblemAnswer(limit.partial or (), stop=limit)
    given = dict(problem.given)
    forced = [Assignment(v, chance == 1) for v, chance in enumerate(chances) if chance in (0, 1) and v not in given]
    return ProblemAnswer(forced, chances)


def _value_records(values: Sequence[Assignment]) -> list[ValueRecord]:
    return [{"var": var, "val": val} for var, val in values]


def _each_once(convert: Callable[[Fraction], T], chances: Sequence[Fraction]) -> list[T]:
    """The whole sea shares one fraction, which can be so long that even its hash is dear."""
    distinct = {id(chance): chance for chance in chances}
    converted = {key: convert(chance) for key, chance in distinct.items()}
    return [converted[id(chance)] for chance in chances]

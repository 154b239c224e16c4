"""Marking assignments for a constraint problem."""

from dataclasses import replace
from functools import cache
from heapq import nsmallest

from ..claims.parsing import read_assignments
from ..core.errors import Contradiction, TooHard
from ..core.limits import Deadline
from ..core.phrases import first_few
from ..csp import Assignment, forced_values
from ..engine import backends
from ..engine.forced import satisfy
from ..engine.front import SearchContext
from ..formats.problems import Problem
from .bugs import FEWEST_CLAIMS, INVERTED
from .doubts import both_ways, understood, withheld_if_in_doubt
from .model import FIRST_FEW, Kind, Mark, Remark
from .remarks import quoting, with_reading
from .rubric import Terms
from .scoring import score_claims

MOST_LISTED = 200  # true variables of a counterexample


class ProblemTask:
    kind: Kind = "problem"

    def __init__(self, problem: Problem, timeout: float | None) -> None:
        self._problem, self._timeout = problem, timeout
        self._given, self._forced = dict(problem.given), dict(forced_values(problem, timeout=timeout))
        self._against = cache(self._evidence_against)

    def prepare(self, terms: Terms) -> list[str]:
        """A problem has no levels, and so nothing to warn of."""
        return []

    def mark(self, blank: Mark, data: bytes, terms: Terms) -> Mark:
        read = read_assignments(data, terms.dialect, timeout=self._timeout)
        said = dict.fromkeys(read.false, False) | dict.fromkeys(read.true, True)
        both = read.true & read.false
        wrong = both | {variable for variable, value in said.items() if self._is_wrong(variable, value)}
        sound = said.keys() - wrong - self._given.keys()
        unproven, missed = sound - self._forced.keys(), self._forced.keys() - said.keys()
        unsound = {v: self._on_wrong(v, None if v in both else said[v]) for v in nsmallest(FIRST_FEW, wrong)}
        unsound |= {v: self._on_unproven(Assignment(v, said[v])) for v in nsmallest(FIRST_FEW, unproven)}
        remarks = [quoting(remark, read.source(variable)) for variable, remark in unsound.items()]
        remarks += [self._on_miss(Assignment(v, self._forced[v])) for v in nsmallest(FIRST_FEW, missed)]
        inverted = not both and self._inverted(said)
        shifted = self._shifted(said, wrong, inverted)
        mark = replace(
            with_reading(blank, read),
            correct=sound - unproven,
            missed=missed,
            unproven=unproven,
            wrong=wrong,
            safe=read.false,
            mines=read.true,
            remarks=remarks,
            bug=INVERTED if inverted and not shifted and understood(read) else None,
        )
        score, summary = score_claims(mark, len(self._forced), "variable", terms)
        doubts = [both_ways(f"Variable {v}", "true and false", read.source(v)) for v in nsmallest(1, both)]
        doubts += ["The file fits far better with variables from 1. It was read from 0."] * shifted
        return withheld_if_in_doubt(replace(mark, score=score, summary=summary), read, terms, doubts)

    def _known(self, variable: int) -> bool | None:
        return self._given.get(variable, self._forced.get(variable))

    def _is_wrong(self, variable: int, value: bool) -> bool:
        return not 0 <= variable < self._problem.size or self._known(variable) == (not value)

    def _inverted(self, said: dict[int, bool]) -> bool:
        return len(said) >= FEWEST_CLAIMS and all(self._known(v) == (not value) for v, value in said.items())

    def _shifted(self, said: dict[int, bool], wrong: frozenset[int], inverted: bool) -> bool:
        """Where values alternate, an inverted answer fits from 1 too. Only a more complete fit tells them apart."""
        if inverted and sum(v - 1 in self._forced for v in said) <= len(said.keys() & self._forced.keys()):
            return False
        return len(wrong) > 1 and len(said) > 2 and all(self._known(v - 1) == value for v, value in said.items())

    def _on_wrong(self, variable: int, value: bool | None) -> Remark:
        if value is None:
            return Remark("wrong", [f"You called variable {variable} both true and false."])
        claim = Assignment(variable, value)
        if not 0 <= variable < self._problem.size:
            return Remark("wrong", [f"You said {claim}, but the variables go from 0 to {self._problem.size - 1}."])
        return Remark("wrong", [f"You said {claim}, but then {self._against(claim)}"])

    def _on_unproven(self, claim: Assignment) -> Remark:
        other = claim._replace(val=not claim.val)
        return Remark("unproven", [f"You said {claim}, but {other} is possible too: {self._against(other)}"])

    def _on_miss(self, forced: Assignment) -> Remark:
        other = forced._replace(val=not forced.val)
        return Remark("missed", [f"You did not find {forced}.", f"Suppose {other}. Then {self._against(other)}"])

    def _evidence_against(self, assumed: Assignment) -> str:
        """A solution with the assumed value, or else what clashes with it, as the end of a sentence."""
        given = (*self._problem.given, assumed)
        constraints = [*self._problem.constraints, *[(int(value), (variable,)) for variable, value in given]]
        try:
            true = satisfy(constraints, None, SearchContext(backends.load("sat"), Deadline(self._timeout)))
            if true is None:
                forced_values(self._problem._replace(given=given), timeout=self._timeout)
        except Contradiction as clash:
            return str(clash)
        except TooHard:
            return "(finding the evidence took too long)."
        if not true:
            return "all can be false."
        return f"one solution has {first_few(list(map(str, sorted(true))), MOST_LISTED)} true, and the rest false."

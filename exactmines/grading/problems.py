"""Marking assignments for a constraint problem."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from fractions import Fraction
from functools import cache
from heapq import nsmallest
from typing import NamedTuple

from ..claims.parsing import AssignmentsRead, Dialect, Read, read_assignments
from ..claims.parsing.endings import Ending
from ..core.errors import Contradiction, TooHard, UsageError
from ..core.limits import Deadline
from ..core.phrases import first_few
from ..csp import Assignment, forced_values
from ..engine import backends
from ..engine.forced import satisfy
from ..engine.front import SearchContext
from ..formats.problems import StatedProblem
from .bugs import FEWEST_CLAIMS, INVERTED
from .conventions import CONVENTIONS, Convention, Fit, Fits
from .marking import (
    ProvisionalMark,
    Task,
    best_ending,
    doubt_of_both_values,
    doubt_of_earlier_lines,
    doubts_of_reading,
    fully_understood,
    with_lines,
    with_reading,
)
from .model import FIRST_FEW, Mark, Remark, TaskKind
from .programs.model import Run
from .programs.program import FileTrial
from .programs.running import BoardTrials
from .rubric import Terms
from .scoring import balance, score_claims

MOST_LISTED = 200  # true variables of a counterexample


class _ScoredAssignments(NamedTuple):
    correct: Set[int]
    missed: Set[int]
    unproven: Set[int]
    wrong: Set[int]
    score: Fraction = Fraction(0)
    summary: str = ""


class _ProblemKind(TaskKind):
    name = "problem"
    item = "Variable"
    has_board = False
    usual_line = "2 = true"
    meanings = (("true", "it says that the variable is true"), ("false", "it says that the variable is false"))

    def read(self, text: str, dialect: Dialect) -> Read:
        return read_assignments(text, dialect)

    def templates(self, shape: str) -> Iterator[tuple[str, str]]:
        yield shape.replace("{n}", "{var}", 1), " (the first number)" * (shape.count("{n}") > 1)


class ProblemTask(Task):
    kind: TaskKind = _ProblemKind()

    def __init__(self, problem: StatedProblem, timeout: float | None, file: tuple[str, bytes] = ("", b"")) -> None:
        self._file = file
        self._problem, self._timeout = problem, timeout
        self._given, self._forced = dict(problem.given), dict(forced_values(problem, timeout=timeout))
        self._against = cache(self._evidence_against)

    def prepare(self, terms: Terms) -> list[str]:
        """A problem has no levels, and so nothing to warn of."""
        return []

    def trials(self, terms: Terms, *, python: bool) -> BoardTrials:
        if python:
            raise UsageError(
                "--player cannot answer a constraint problem: use --agent, which is given the problem's file"
            )
        return BoardTrials([FileTrial(*self._file, terms.seconds_for_an_answer)])

    def mark_runs(self, blank: Mark, runs: Sequence[Run], terms: Terms) -> ProvisionalMark:
        return self.mark(blank, runs[0].answer.encode("latin-1"), terms)

    def mark(self, blank: Mark, data: bytes, terms: Terms) -> ProvisionalMark:
        read = read_assignments(data, terms.dialect, deadline=Deadline(self._timeout))
        said = dict.fromkeys(read.false, False) | dict.fromkeys(read.true, True)
        both = read.true & read.false
        correct, missed, unproven, wrong, score, summary = whole = self._scored(read, 0, terms)
        best = self._best_ending(read, 0, terms)
        unsound = {v: self._on_wrong(v, None if v in both else said[v]) for v in nsmallest(FIRST_FEW, wrong)}
        unsound |= {v: self._on_unproven(Assignment(v, said[v])) for v in nsmallest(FIRST_FEW, unproven)}
        remarks = [with_lines(remark, read.source(variable)) for variable, remark in unsound.items()]
        remarks += [self._on_miss(Assignment(v, self._forced[v])) for v in nsmallest(FIRST_FEW, missed)]
        from_0, from_1 = _fit(whole, best), _fit(self._scored(read, 1, terms), self._best_ending(read, 1, terms))
        # Where values alternate, an inverted answer nearly fits from 1 too.
        inverted = not both and self._inverted(said) and from_1.score < 1
        mark = replace(
            with_reading(blank, read),
            score=score,
            summary=summary,
            correct=correct,
            missed=missed,
            unproven=unproven,
            wrong=wrong,
            problem=self._problem,
            safe=read.false,
            mines=read.true,
            remarks=remarks,
            bug=INVERTED if inverted and fully_understood(read) else None,
        )
        doubts = list(doubts_of_reading(read, score))
        doubts += [doubt_of_both_values(f"Variable {v}", "true and false", read.source(v)) for v in nsmallest(1, both)]
        if best:
            ending, final = best
            if final.score > score:
                variables = (wrong - final.wrong) or (unproven - final.unproven)
                doubts.append(doubt_of_earlier_lines(ending, final.score, read.source(min(variables))))
        under = {each: from_1 if each.coordinates.base and not inverted else from_0 for each in CONVENTIONS}
        return ProvisionalMark(mark, doubts, Fits(self.kind, terms, from_0, under, _counted_from_1))

    def _scored(self, read: AssignmentsRead, base: int, terms: Terms) -> _ScoredAssignments:
        """`base` is the file's number for the first variable."""
        true, false = ({variable - base for variable in variables} for variables in (read.true, read.false))
        said = dict.fromkeys(false, False) | dict.fromkeys(true, True)
        wrong = (true & false) | {variable for variable, value in said.items() if self._is_wrong(variable, value)}
        sound, forced = said.keys() - wrong - self._given.keys(), self._forced.keys()
        claims = _ScoredAssignments(sound & forced, forced - said.keys(), sound - forced, wrong)
        score, summary = score_claims(claims, len(forced), "variable", terms)
        return claims._replace(score=score, summary=summary)

    def _best_ending(self, read: AssignmentsRead, base: int, terms: Terms) -> tuple[Ending, _ScoredAssignments] | None:
        scored = {ending: self._scored(read.since(ending.line), base, terms) for ending in read.outline.endings}
        return best_ending(scored)

    def _known(self, variable: int) -> bool | None:
        return self._given.get(variable, self._forced.get(variable))

    def _is_wrong(self, variable: int, value: bool) -> bool:
        return not 0 <= variable < self._problem.size or self._known(variable) == (not value)

    def _inverted(self, said: dict[int, bool]) -> bool:
        return len(said) >= FEWEST_CLAIMS and all(self._known(v) == (not value) for v, value in said.items())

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
        if self._problem.total is not None:
            constraints.append((self._problem.total, tuple(range(self._problem.size))))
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


def _fit(whole: _ScoredAssignments, best: tuple[Ending, _ScoredAssignments] | None) -> Fit:
    """How a file does: all of it or its final answer, whichever does better."""
    return max(Fit(each.score, balance(each)) for each in (whole, best[1] if best else whole))


def _counted_from_1(better: Convention, terms: Terms, score: str) -> str:
    return f"The answer fits far better with variables from 1, and would then get {score}. It was read from 0."

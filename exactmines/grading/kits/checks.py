"""Marking a CS50 program on cases that call its methods one by one, as a course's unit tests would."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from ...core.board import Board, Cell
from ...core.errors import UsageError
from ...core.limits import Deadline
from ...core.phrases import counted
from ..marking import ProgramTask, ProvisionalMark, failure_in_words
from ..model import FIRST_FEW, Bug, Mark, Remark, TaskKind
from ..programs.model import GIVE_UP_AFTER, Run
from ..programs.program import StudentProgram
from ..programs.running import BoardTrials
from ..rubric import Terms
from ..sentences import SentenceChains


class CaseFailed(Exception):
    """The program did something wrong. `text` says what, and `cell` of `board` is where it shows, if anywhere.

    If the program raised an error or ran too long, that failure is the `__cause__`.
    """

    def __init__(
        self,
        text: str,
        bug: Bug | None = None,
        board: Board | None = None,
        cell: Cell | None = None,
        *,
        missed: bool = False,
    ) -> None:
        self.finding = _Finding(text, bug, None if board is None else board.rows, cell, missed)


class Case(NamedTuple):
    """`check` is called with the student's module, their class and the `arguments`, and may raise CaseFailed."""

    check: Callable[..., None]
    arguments: tuple[Any, ...] = ()
    seconds: float = 0

    @property
    def key(self) -> str:
        return repr((self.check.__name__, self.arguments, self.seconds))

    def run(self, program: StudentProgram) -> Run:
        return program.call(self._checked, repr(self.arguments), self.seconds)

    def _checked(self, module: Any, agent_class: Any) -> Run:
        try:
            self.check(module, agent_class, *self.arguments)
        except CaseFailed as failed:
            return Run(failed.finding, failure=str(failed.__cause__) if failed.__cause__ else "")
        except AttributeError as missing:  # a stand-in names what the student's object lacks
            return Run(_Finding(f"The assignment's names are needed, but {missing}."))
        return Run()


class _Finding(NamedTuple):
    """What a failed case leaves in its run. Once stored, it comes back as plain lists."""

    text: str
    bug: Sequence[str] | None = None
    rows: Sequence[str] | None = None
    cell: Sequence[int] | None = None
    missed: bool = False


class _ChecksKind(TaskKind):
    name = "checks"
    has_board = False
    board_varies = True
    fault_headings = ()


class ChecksTask(ProgramTask):
    """The score is the share of the `cases` that are passed."""

    kind: TaskKind = _ChecksKind()

    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = cases

    def prepare(self, terms: Terms) -> list[str]:
        return []

    def trials(self, terms: Terms, *, python: bool) -> BoardTrials:
        if not python:
            raise UsageError("this task calls the methods of CS50's classes, so it needs --player, not --agent")
        return BoardTrials([case._replace(seconds=terms.seconds_for_an_answer) for case in self._cases])

    def mark_runs(self, blank: Mark, runs: Sequence[Run], terms: Terms) -> ProvisionalMark:
        passed, cases = sum(run.answer is None and not run.failure for run in runs), len(self._cases)
        summary = f"The program passed {passed} of {counted(cases, 'case')}."
        if len(runs) < cases:
            summary += f" After {GIVE_UP_AFTER} time-outs in a row, the other {cases - len(runs)} were not run."
        findings = [_Finding(*run.answer) for run in runs if run.answer is not None]
        mark = replace(
            blank,
            status="graded",
            score=Fraction(passed, cases),
            summary=summary,
            remarks=[_remark(finding) for finding in findings[:FIRST_FEW]],
            # The cases go from simple to hard, so the first bug is the one to mend first.
            bug=next((Bug(*finding.bug) for finding in findings if finding.bug), None),
        )
        if failed := next((run for run in runs if run.failure), None):
            mark = replace(mark, failure=failure_in_words(failed), details=failed.details)
        return ProvisionalMark(mark)


def _remark(finding: _Finding) -> Remark:
    if finding.rows is None or finding.cell is None:
        return Remark("wrong", [finding.text])
    board, (row, col) = Board(finding.rows), finding.cell
    remark = Remark("missed" if finding.missed else "wrong", [finding.text], board, (row, col))
    return SentenceChains(board, Deadline()).explained(remark) or remark

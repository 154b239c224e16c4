"""Marking one student on all boards, and the parts that every kind of task shares.

Whatever goes wrong with a file stays with that file. A score is given only if the file was surely read as it was
meant. If there is a doubt, the score is withheld and a person is told why.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple, Protocol, TypeVar

from ..analysis.explain import Explanation
from ..analysis.explain.explanation import steps_in_words
from ..analysis.explain.report import headline
from ..claims.coordinates import Coordinates
from ..claims.parsing import Ignored, NoAnswer, Read, error_line
from ..claims.parsing.endings import Ending
from ..core.board import Cell
from ..core.errors import BoardError, TooHard
from ..core.phrases import counted, score_percent
from ..formats import TooLarge
from .conventions import Fits, Misread, convention_doubts
from .model import FIRST_FEW, Grade, Handed, Mark, Remark, Student, TaskKind
from .programs.model import Run
from .programs.running import BoardTrials
from .rubric import Rubric, Sheet, Terms
from .scoring import plain_number

S = TypeVar("S", bound="HasScore")

_SETTLED = "The instructor has settled this in the rubric."
_NEXT_STEP = "and hand it in again or ask your instructor."


class ProvisionalMark(NamedTuple):
    """A file's `mark`, and the reasons to doubt that the file was read as it was meant.

    `fits` say how it would do in other coordinates. They are weighed together with those of the student's other files.
    """

    mark: Mark
    doubts: Sequence[str] = ()
    fits: Fits | None = None


class ProgramTask(ABC):
    """A board that can mark what a program does when we run it."""

    kind: TaskKind

    @abstractmethod
    def prepare(self, terms: Terms) -> Sequence[str]:
        """Do all the solving that these terms call for, so that a bad board fails before any student is marked.

        Returns the warnings for the instructor, where the terms may give unfair marks.
        """

    @abstractmethod
    def trials(self, terms: Terms, *, python: bool) -> BoardTrials:
        """What to ask of a Python function or class, or else of a command. Raises UsageError if it cannot answer."""

    @abstractmethod
    def mark_runs(self, blank: Mark, runs: Sequence[Run], terms: Terms) -> ProvisionalMark:
        """`blank`, filled in for the runs of those trials. The program has started, and not every run has failed."""


class Task(ProgramTask):
    """A board that can also mark a file which the student handed in."""

    @abstractmethod
    def mark(self, blank: Mark, data: bytes, terms: Terms) -> ProvisionalMark:
        """`blank`, filled in for a student's file. Raises BoardError if that is unreadable."""


Marker = Callable[[Mark, Handed, Terms], ProvisionalMark]
"""Fills in a blank mark for what a student handed in. It may raise as `Task.mark` does."""


class HasScore(Protocol):
    @property
    def score(self) -> Fraction: ...


def grade_student(
    student: Student,
    tasks: Mapping[str, ProgramTask],
    marker: Marker,
    rubric: Rubric,
    own: Sequence[Sheet],
    page: str,
    program: str | None = None,
) -> Grade:
    """If students hand in a program, `program` says what is looked for, as in "agent.py, with Agent in it"."""
    terms = {name: rubric.terms(name, own) for name in tasks}
    files = {
        name: _mark(_blank(name, task.kind, terms[name], program), marker, student.files.get(name), terms[name])
        for name, task in tasks.items()
    }
    misread = convention_doubts({name: file.fits for name, file in files.items() if file.fits})
    marks = []
    for name, (mark, doubts, _) in files.items():
        if name in misread:
            mark, doubts = _with_better_settings(mark, misread[name], terms[name]), [*doubts, misread[name].doubt]
        holds = [reason for reason, boards in student.holds.items() if name in boards]
        mark = replace(mark, advice=mark.advice or _advice(mark, program))
        if terms[name].settled:
            mark = _settled(mark, [*doubts, *holds])
        elif doubts:
            mark = _withheld_for(mark, doubts)
        mark = _with_override_or_late_penalty(mark, terms[name])
        marks.append(_withheld(mark) if holds and mark.score is not None and not terms[name].settled else mark)
    return Grade(_without_settled_holds(student, terms), rubric.terms(None, own).coordinates, marks, page)


def marker_of_files(tasks: Mapping[str, ProgramTask]) -> Marker:
    def mark(blank: Mark, handed: Handed, terms: Terms) -> ProvisionalMark:
        task = tasks[blank.name]
        assert isinstance(task, Task)
        return task.mark(blank, handed.load(), terms)

    return mark


def marker_of_runs(tasks: Mapping[str, ProgramTask], load_runs: Callable[[], Mapping[str, Sequence[Run]]]) -> Marker:
    """For one student. `load_runs` raises BoardError if their program's files cannot be had."""
    load_once = cache(load_runs)

    def mark(blank: Mark, _handed: Handed, terms: Terms) -> ProvisionalMark:
        try:
            runs = load_once()[blank.name]
        except BoardError as error:
            return ProvisionalMark(replace(blank, status="unreadable", summary=f"No program was run: {error}."))
        if run := next((run for run in runs if not run.started), None):
            summary = f"The program could not be started. It {run.failure}.{_printed_error(run)}"
            return ProvisionalMark(replace(blank, status="unreadable", summary=summary, details=run.details))
        if all(run.failure for run in runs):
            summary = f"{failure_in_words(runs[0])} That makes the score 0."
            # It may load on the student's own machine, as with a newer Python.
            review = [failure_in_words(runs[0])] * runs[0].broken
            failed = replace(blank, status="failed", score=Fraction(0), summary=summary, details=runs[0].details)
            return ProvisionalMark(replace(failed, review=review))
        if isinstance(runs[0].answer, str):  # any other answer came as values, and so in our coordinates
            blank = replace(blank, coordinates=terms.coordinates)
        return tasks[blank.name].mark_runs(blank, runs, terms)

    return mark


def failure_in_words(run: Run) -> str:
    return f"The program {run.failure}.{_printed_error(run)}"


def _printed_error(run: Run) -> str:
    """An exit code says little, so the error that the program printed is quoted after it."""
    error = error_line(run.details)
    return f' It printed "{error.text}".' if error and error.text not in run.failure else ""


def in_our_terms(terms: Terms) -> Terms:
    """`terms` for an answer that came as values, and so in our coordinates and in no dialect."""
    usual = Terms()
    keys = "coords", "base", "origin", "axes", "safe_words", "mine_words", "noise", "patterns", "strict"
    return terms._replace(**{key: getattr(usual, key) for key in keys})


def fully_understood(read: Read) -> bool:
    """Whether what was read is surely the program's whole answer."""
    return read.crash is None and not any(line.names_cell for line in read.not_understood)


def doubts_of_reading(read: Read, score: Fraction) -> Iterator[str]:
    if read.crash is not None:
        yield f"The program crashed, so its answer may be cut short: {_quote(read.crash.line, read.crash.text)}."
    # With full marks, no reading of such a line could have helped the student.
    if score < 1 and (lines := [line for line in read.not_understood if line.names_cell]):
        others = read.not_understood_count - 1
        more = f", and {counted(others, 'other line')}" if others else ""
        first = _quote(lines[0].line, lines[0].text)
        yield f"Marks were lost, and a possible answer was not understood: {first}{more}."


def doubt_of_both_values(subject: str, values: str, lines: Sequence[Ignored]) -> str:
    """The doubt about a cell or variable with both values: one of its lines may be no claim at all."""
    quotes = "; ".join(_quote(*line) for line in dict.fromkeys([*lines[:1], *lines[-1:]]))
    return f"{subject} is claimed both {values}{': ' if quotes else ''}{quotes}."


def best_ending(scored: Mapping[Ending, S]) -> tuple[Ending, S] | None:
    """The final answer that scores most by itself, if the file has any.

    Most wrong files end in a few right lines, so an ending with no label counts only if it has the whole answer.
    """
    answers = [(ending, final) for ending, final in scored.items() if ending.labelled or final.score == 1]
    return max(answers, key=lambda answer: answer[1].score, default=None)


def doubt_of_earlier_lines(ending: Ending, score: Fraction, faulty: Iterable[Ignored]) -> str:
    """The doubt about a file whose `ending` has the higher `score`. `faulty` are the lines that made the difference."""
    return (
        f"The answer from line {ending.line} on would get {score_percent(score)} by itself. "
        f"Marks were lost to an earlier line, which may be debug output: {_quote(*min(faulty))}."
    )


def with_reading(mark: Mark, read: Read) -> Mark:
    """`mark`, with the account of how its file was read."""
    return replace(
        mark,
        status="empty" if read.empty else "graded",
        advice=f"Grading looks for the output of a complete run. Mend the crash, {_NEXT_STEP}" if read.crash else "",
        notes=[*mark.notes, *read.notes],
        ignored=read.ignored,
        ignored_count=read.ignored_count,
        not_understood=read.not_understood,
    )


def with_lines(remark: Remark, lines: Sequence[Ignored]) -> Remark:
    """`remark`, with the first of the lines that are behind it."""
    return remark._replace(lines=tuple(lines[:FIRST_FEW]))


def with_reason(remark: Remark, why: Explanation | None, coordinates: Coordinates) -> Remark:
    """`remark`, with the clues and the steps that force its cell, if any do."""
    if why is None or why.verdict == "undecided":
        return remark
    spell = partial(with_own_name, height=why.board.height, coordinates=coordinates)
    steps = why.steps if coordinates == Coordinates() else steps_in_words(why, spell)
    return remark._replace(sentences=[*remark.sentences, headline(why, spell)], clues=why.clues, steps=steps)


def with_own_name_in_full(cell: Cell, height: int, coordinates: Coordinates) -> str:
    """A cell as the feedback names it, and as the student would if that differs."""
    own = coordinates.pair(cell, height)
    return str(cell) if own == cell else f"{cell} [in your coordinates {own}]"


def with_own_name(cell: Cell, height: int, coordinates: Coordinates) -> str:
    """A shorter form of `with_own_name_in_full`, for reasons and lists."""
    own = coordinates.pair(cell, height)
    return str(cell) if own == cell else f"{cell} [your {own}]"


def _blank(name: str, kind: TaskKind, terms: Terms, program: str | None) -> Mark:
    return Mark(
        name=name,
        kind=kind,
        level=terms.level,
        points=terms.points,
        status="missing",
        score=Fraction(0),
        summary=f"No {'program' if program else 'file'} was handed in.",
        coordinates=None if program else terms.coordinates,
        visibility=terms.visibility,
        ran=program is not None,
    )


def _mark(blank: Mark, marker: Marker, handed: Handed | None, terms: Terms) -> ProvisionalMark:
    if handed is None:
        return ProvisionalMark(blank)
    blank = replace(blank, file=handed.name, late=handed.late, notes=handed.notes, score=None)
    subject = "The program's output" if blank.ran else "The file"
    try:
        return marker(blank, handed, terms)
    except TooLarge as error:
        mark = replace(blank, status="too_large", summary=f"{subject} was not marked: {error}.")
    except (TooHard, MemoryError) as limit:
        mark = replace(blank, status="too_large", summary=f"{subject} was not marked: {str(limit) or 'out of memory'}.")
    except BoardError as error:
        lines = error.not_understood if isinstance(error, NoAnswer) else ()
        summary = f"{subject} could not be read: {error}."
        mark = replace(blank, status="unreadable", summary=summary, not_understood=lines, coordinates=terms.coordinates)
    except Exception as error:  # our own fault, but the rest of the class must not wait for its repair
        summary = f"Marking failed with {error!r}: please report this."
        mark = replace(blank, status="unreadable", summary=summary, advice="The fault is not in your work.")
    return ProvisionalMark(mark)


def _advice(mark: Mark, program: str | None) -> str:
    """What was looked for and what to do, if there is no proper answer."""
    if mark.status == "failed":
        return f"Grading runs {program}. Mend the cause, {_NEXT_STEP}"
    if mark.status == "too_large":
        return f"Leave out debug output and whatever else is not needed, {_NEXT_STEP}"
    if mark.coordinates is None:  # no text of the student's was read
        unusable = mark.status in ("missing", "unreadable")
        return f"Grading looks for {program}. Check that your work has this and runs, {_NEXT_STEP}" if unusable else ""
    if mark.status == "missing":
        return f"Grading looks for a file with the board's name, such as {mark.name}.txt. Check the name, {_NEXT_STEP}"
    wanted = f'Grading looks for plain text with lines such as "{mark.kind.usual_line}".'
    if mark.status == "unreadable":
        return f"{wanted} Mend the cause, {_NEXT_STEP}"
    if mark.status == "empty" and mark.score != 1:
        happened = "The program printed no answer." if mark.ran else f"{mark.file} holds no answer."
        return f"{happened} {wanted} Check that the answer is written out, {_NEXT_STEP}"
    return ""


def _with_better_settings(mark: Mark, misread: Misread, terms: Terms) -> Mark:
    """No key says that variables count from 1, so there the score itself is offered."""
    score = misread.score * (1 - terms.late_penalty if mark.late else 1)
    return replace(mark, better_settings=misread.settings or {"score": round(float(score), 4)})


def _settled(mark: Mark, doubts: Sequence[str]) -> Mark:
    """Once the rubric has settled a board, what a person had to look at is only noted."""
    doubts = [*mark.review, *doubts]
    return replace(mark, review=(), notes=[*mark.notes, *doubts, _SETTLED]) if doubts else mark


def _without_settled_holds(student: Student, terms: Mapping[str, Terms]) -> Student:
    waiting = {reason: [name for name in held if not terms[name].settled] for reason, held in student.holds.items()}
    holds = {reason: boards for reason, boards in waiting.items() if boards}
    review = tuple(line for line in student.review if line in holds or line not in student.holds)
    return replace(student, review=review, holds=holds)


def _withheld_for(mark: Mark, doubts: Sequence[str]) -> Mark:
    assert mark.score is not None
    summary = f"As read, the {'output' if mark.ran else 'file'} would get {score_percent(mark.score)}. {mark.summary}"
    return _withheld(replace(mark, summary=summary, review=[*mark.review, *doubts]))


def _withheld(mark: Mark) -> Mark:
    summary = f"The score is withheld for a person to decide. {mark.summary}"
    return replace(mark, status="withheld", status_as_read=mark.status, score=None, summary=summary)


def _quote(line: int, text: str) -> str:
    """`line 3, "(0, 2) is safe"`."""
    return f'line {line}, "{text}"'


def _with_override_or_late_penalty(mark: Mark, terms: Terms) -> Mark:
    if terms.score is not None:
        summary = f"{mark.summary} The instructor set the score to {plain_number(terms.score)}."
        return replace(mark, score=terms.score, summary=summary)
    if mark.late and mark.score and terms.late_penalty:
        summary = f"{mark.summary} Being late costs {plain_number(100 * terms.late_penalty)}% of that."
        return replace(mark, score=mark.score * (1 - terms.late_penalty), summary=summary)
    return mark

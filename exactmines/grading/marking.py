"""One student on all boards. Whatever goes wrong with a file stays with that file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from ..analysis.explain import Explanation
from ..analysis.explain.explanation import steps_in_words
from ..analysis.explain.report import headline
from ..claims.coordinates import Coordinates
from ..claims.parsing import Ignored, NoAnswer, Read
from ..claims.parsing.endings import Ending
from ..core.board import Cell
from ..core.errors import BoardError, TooHard
from ..core.phrases import counted, score_percent
from ..formats import TooLarge
from .conventions import Fits, convention_doubts
from .model import FIRST_FEW, Grade, Handed, Mark, Remark, Student, TaskKind
from .rubric import Rubric, Sheet, Terms
from .scoring import plain_number


class HasScore(Protocol):
    @property
    def score(self) -> Fraction: ...


S = TypeVar("S", bound=HasScore)


class AsRead(NamedTuple):
    """A file's `mark` as it was read, and the `doubts` that it meant that. `fits` are weighed with the other files."""

    mark: Mark
    doubts: Sequence[str] = ()
    fits: Fits | None = None


def withheld_if_in_doubt(mark: Mark, terms: Terms, doubts: Sequence[str]) -> Mark:
    """`mark`, without its score if there are `doubts`. Once the rubric has settled the file, they are only noted."""
    if not doubts:
        return mark
    assert mark.score is not None
    if terms.settled:
        return replace(mark, notes=[*mark.notes, *doubts, "The instructor has settled this in the rubric."])
    summary = f"As read, the file would get {score_percent(mark.score)}. {mark.summary}"
    return withheld(replace(mark, summary=summary, review=[*mark.review, *doubts]))


def withheld(mark: Mark) -> Mark:
    summary = f"The score is withheld for a person to decide. {mark.summary}"
    return replace(mark, status="withheld", score=None, summary=summary)


def best_ending(scored: Mapping[Ending, S]) -> tuple[Ending, S] | None:
    """The final answer that scores most by itself, if the file has any.

    Most wrong files end in a few right lines, so an ending with no label counts only if it has the whole answer.
    """
    answers = [(ending, final) for ending, final in scored.items() if ending.labelled or final.score == 1]
    return max(answers, key=lambda answer: answer[1].score, default=None)


def before_the_answer(ending: Ending, score: Fraction, faulty: Iterable[Ignored]) -> str:
    """The doubt about a file whose `ending` has the higher `score`. `faulty` are the lines that made the difference."""
    return (
        f"The answer from line {ending.line} on would get {score_percent(score)} by itself. "
        f"Marks were lost to an earlier line, which may be debug output: {quote(*min(faulty))}."
    )


def understood(read: Read) -> bool:
    """Whether what was read is surely the program's whole answer."""
    return read.crash is None and not any(line.names_cell for line in read.not_understood)


def both_ways(subject: str, values: str, lines: Sequence[Ignored]) -> str:
    """The doubt about a cell or variable with both values: one of its lines may be no claim at all."""
    quotes = "; ".join(quote(*line) for line in dict.fromkeys([*lines[:1], *lines[-1:]]))
    return f"{subject} is claimed both {values}{': ' if quotes else ''}{quotes}."


def doubts_of_reading(read: Read, score: Fraction) -> Iterator[str]:
    if read.crash is not None:
        yield f"The program crashed, so its answer may be cut short: {quote(read.crash.line, read.crash.text)}."
    # With full marks, no reading of such a line could have helped the student.
    if score < 1 and (lines := [line for line in read.not_understood if line.names_cell]):
        others = read.not_understood_count - 1
        more = f", and {counted(others, 'other line')}" if others else ""
        yield f"Marks were lost, and a possible answer was not understood: {quote(lines[0].line, lines[0].text)}{more}."


def quote(line: int, text: str) -> str:
    """`line 3, "(0, 2) is safe"`."""
    return f'line {line}, "{text}"'


class Task(Protocol):
    kind: TaskKind

    def prepare(self, terms: Terms) -> Sequence[str]:
        """Do all the solving that these terms call for, so that a bad board fails before any student is marked.

        Returns the warnings for the instructor, where the terms may give unfair marks.
        """

    def mark(self, blank: Mark, data: bytes, terms: Terms) -> AsRead:
        """`blank`, filled in for a student's file. Raises BoardError if that is unreadable."""


def grade_student(
    student: Student, tasks: Mapping[str, Task], rubric: Rubric, own: Sequence[Sheet], page: str
) -> Grade:
    terms = {name: rubric.terms(name, own) for name in tasks}
    files = {name: _mark(name, task, student.files.get(name), terms[name]) for name, task in tasks.items()}
    misread = convention_doubts({name: file.fits for name, file in files.items() if file.fits})
    marks = []
    for name, (mark, doubts, _) in files.items():
        doubts = [*doubts, misread[name]] if name in misread else doubts
        mark = _adjusted(withheld_if_in_doubt(mark, terms[name], doubts), terms[name])
        held = student.held and mark.score is not None and not terms[name].settled
        marks.append(withheld(mark) if held else mark)
    return Grade(student, rubric.terms(None, own).coordinates, marks, page)


def _mark(name: str, task: Task, handed: Handed | None, terms: Terms) -> AsRead:
    blank = Mark(
        name=name,
        kind=task.kind,
        level=terms.level,
        points=terms.points,
        status="missing",
        score=Fraction(0),
        summary="No file was handed in for this board.",
        visibility=terms.visibility,
    )
    if handed is None:
        return AsRead(blank)
    blank = replace(blank, file=handed.name, late=handed.late, notes=handed.notes, score=None)
    try:
        return task.mark(blank, handed.load(), terms)
    except TooLarge as error:
        mark = replace(blank, status="too_large", summary=f"The file was not marked: {error}.")
    except (TooHard, MemoryError) as limit:
        mark = replace(blank, status="too_large", summary=f"The file was not marked: {str(limit) or 'out of memory'}.")
    except BoardError as error:
        lines = error.not_understood if isinstance(error, NoAnswer) else ()
        summary = f"The file could not be read: {error}."
        mark = replace(blank, status="unreadable", summary=summary, not_understood=lines)
    except Exception as error:  # our own fault, but the rest of the class must not wait for its repair
        mark = replace(blank, status="unreadable", summary=f"Marking failed with {error!r}: please report this.")
    return AsRead(mark)


def _adjusted(mark: Mark, terms: Terms) -> Mark:
    if terms.score is not None:
        summary = f"{mark.summary} The instructor set the score to {plain_number(terms.score)}."
        return replace(mark, score=terms.score, summary=summary)
    if mark.late and mark.score and terms.late_penalty:
        summary = f"{mark.summary} Being late costs {plain_number(100 * terms.late_penalty)}% of that."
        return replace(mark, score=mark.score * (1 - terms.late_penalty), summary=summary)
    return mark


def with_reading(mark: Mark, read: Read) -> Mark:
    return replace(
        mark,
        status="empty" if read.empty else "graded",
        notes=[*mark.notes, *read.notes],
        ignored=read.ignored,
        ignored_count=read.ignored_count,
        not_understood=read.not_understood,
    )


def quoting(remark: Remark, lines: Sequence[Ignored]) -> Remark:
    """`remark`, with the first of the lines that are behind it."""
    return remark._replace(lines=tuple(lines[:FIRST_FEW]))


def as_written(cell: Cell, height: int, coordinates: Coordinates) -> str:
    """A cell as the feedback names it, and as the student would if that differs."""
    own = coordinates.pair(cell, height)
    return str(cell) if own == cell else f"{cell} [in your coordinates {own}]"


def with_own_name(cell: Cell, height: int, coordinates: Coordinates) -> str:
    """A shorter form of `as_written`, for reasons and lists."""
    own = coordinates.pair(cell, height)
    return str(cell) if own == cell else f"{cell} [your {own}]"


def with_reason(remark: Remark, why: Explanation | None, coordinates: Coordinates) -> Remark:
    """`remark`, with the clues and the steps that force its cell, if any do."""
    if why is None or why.verdict == "undecided":
        return remark
    spell = partial(with_own_name, height=why.board.height, coordinates=coordinates)
    steps = why.steps if coordinates == Coordinates() else steps_in_words(why, spell)
    return remark._replace(sentences=[*remark.sentences, headline(why, spell)], clues=why.clues, steps=steps)

"""One student on all boards. Whatever goes wrong with a file stays with that file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from ..core.errors import BoardError, TooHard
from ..formats import TooLarge
from .conventions import convention_doubts
from .doubts import AsRead, withheld, withheld_if_in_doubt
from .model import Grade, Handed, Mark, Student
from .rubric import Rubric, Sheet, Terms
from .scoring import plain_number
from .shapes import lines_not_understood
from .tasks import Task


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
    data = b""
    try:
        data = handed.load()
        return task.mark(blank, data, terms)
    except TooLarge as error:
        mark = replace(blank, status="too_large", summary=f"The file was not marked: {error}.")
    except (TooHard, MemoryError) as limit:
        mark = replace(blank, status="too_large", summary=f"The file was not marked: {str(limit) or 'out of memory'}.")
    except BoardError as error:
        summary, lines = f"The file could not be read: {error}.", lines_not_understood(data, task.kind, terms.dialect)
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

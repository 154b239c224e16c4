"""One student's results.json, for Gradescope and for PrairieLearn."""

from ...analysis.explain.report import step_lines
from ...core.phrases import joined
from ..model import VISIBILITIES, Grade, Mark
from .tables import json_bytes, number


def gradescope_results(grade: Grade) -> bytes:
    """Gradescope adds up the tests if there is no total, so while a person must decide, no test has a score."""
    final = grade.score is not None
    return json_bytes(
        {
            **({"score": number(grade.points_so_far)} if final else {}),
            "output": _overview(grade),
            "output_format": "text",
            "visibility": min((mark.visibility for mark in grade.marks), key=VISIBILITIES.index),
            "tests": [_gradescope_test(mark, final) for mark in grade.marks],
        }
    )


def _gradescope_test(mark: Mark, final: bool) -> dict[str, object]:
    scores = {}
    if final and mark.score is not None:
        scores = {"score": number(mark.score * mark.points), "max_score": number(mark.points)}
    return {
        "name": mark.name,
        "name_format": "text",
        **scores,
        "status": "passed" if mark.score == 1 else "failed",
        "output": "\n".join([mark.summary, *_details(mark)]),
        "output_format": "text",
        "visibility": mark.visibility,
    }


def prairielearn_results(grade: Grade) -> bytes:
    """Without a score the submission is not gradable, which costs the student no attempt.

    PrairieLearn shows the student all of this file at once, so whatever must not be visible yet is left out.
    """
    faults = [f"{mark.name}: {_why_no_score(mark)}" for mark in grade.marks if mark.score is None]
    outcome = {"format_errors": faults} if grade.score is None else {"score": number(grade.score)}
    tests = [_prairielearn_test(mark) for mark in grade.marks if mark.score is not None and grade.score is not None]
    return json_bytes({"gradable": grade.score is not None, **outcome, "output": _overview(grade), "tests": tests})


def _why_no_score(mark: Mark) -> str:
    """A withheld file's summary has its marks as read, with which a student could try answers at no cost."""
    secret = mark.status == "withheld" and mark.visibility != "visible"
    return "The score is withheld for a person to decide." if secret else mark.summary


def _prairielearn_test(mark: Mark) -> dict[str, object]:
    scores = {"name": mark.name, "points": number((mark.score or 0) * mark.points), "max_points": number(mark.points)}
    if mark.visibility == "visible":
        return {**scores, "message": mark.summary, "output": "\n".join(_details(mark))}
    counts = ", ".join(f"{len(getattr(mark, kind))} {kind}" for kind in ("correct", "missed", "unproven", "wrong"))
    return {**scores, "message": f"{counts}." if mark.status != "missing" else mark.summary}


def _overview(grade: Grade) -> str:
    """No visibility is sure to cover this text, so it says nothing of the marks."""
    waiting = [mark.name for mark in grade.marks if mark.score is None]
    notice = [f"NOT FINAL: no score for {joined(waiting)}. Hand in again, or ask the instructor."] if waiting else []
    return "\n".join([*notice, f"Cells were read as {grade.coordinates}.", *grade.student.review])


def _details(mark: Mark) -> list[str]:
    lines = [f"File: {mark.file}{' (late)' if mark.late else ''}"] if mark.file else []
    lines += [*mark.notes, *mark.review]
    for remark in mark.remarks:
        lines += [f"{remark.kind.capitalize()}: {' '.join(remark.sentences)}", *step_lines(remark.steps)]
    lines += [f"Ignored line {ignored.line}: {ignored.text}" for ignored in mark.ignored]
    if (more := mark.ignored_count - len(mark.ignored)) > 0:
        lines.append(f"Ignored lines not shown: {more}")
    return lines

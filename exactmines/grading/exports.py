"""Grades as files: grades.csv and grades.json for the class, a student's results.json, and Moodle's feedback zip.

The same grades always give the same bytes.
"""

import csv
import hashlib
import io
import json
import math
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..analysis.explain.report import step_lines
from ..core.phrases import joined
from .concerns import board_concerns, which_boards
from .model import VISIBILITIES, Grade, Mark
from .submissions.roster import Roster

_COLUMNS = ("student", "name", "ids", "status", "score", "points", "possible", "late")


_LONGEST_STEM = 100  # bytes, which leaves room in every file system's limit
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", re.IGNORECASE)


__all__ = ["MoodleFeedback", "grades_csv", "grades_json", "gradescope_results", "page_names", "prairielearn_results"]


def grades_csv(grades: Sequence[Grade]) -> bytes:
    """A header, then a row for each student. A score that waits for a person is an empty cell."""
    boards = [mark.name for mark in grades[0].marks] if grades else []
    header = [*_COLUMNS, *(f"{board} {what}" for board in boards for what in ("score", "status")), "page", "review"]
    text = io.StringIO()
    csv.writer(text).writerows(map(_without_formulas, row) for row in (header, *map(_row, grades)))
    # Excel needs the byte order mark to read accents; without any, it would only trip up scripts.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig", "replace")


def grades_json(grades: Sequence[Grade]) -> bytes:
    return _json_bytes({"students": [_student(grade) for grade in grades]})


def gradescope_results(grade: Grade) -> bytes:
    """Gradescope adds up the tests if there is no total, so while a person must decide, no test has a score."""
    final = grade.score is not None
    return _json_bytes(
        {
            **({"score": _number(grade.points_so_far)} if final else {}),
            "output": _overview(grade),
            "output_format": "text",
            "visibility": min((mark.visibility for mark in grade.marks), key=VISIBILITIES.index),
            "tests": [_gradescope_test(mark, final) for mark in grade.marks],
        }
    )


def prairielearn_results(grade: Grade) -> bytes:
    """Without a score the submission is not gradable, which costs the student no attempt.

    PrairieLearn shows the student all of this file at once, so whatever must not be visible yet is left out.
    """
    faults = [f"{mark.name}: {_why_no_score(mark)}" for mark in grade.marks if mark.score is None]
    outcome = {"format_errors": faults} if grade.score is None else {"score": _number(grade.score)}
    tests = [_prairielearn_test(mark) for mark in grade.marks if mark.score is not None and grade.score is not None]
    return _json_bytes({"gradable": grade.score is not None, **outcome, "output": _overview(grade), "tests": tests})


class MoodleFeedback:
    """The zip from which Moodle gives each student their page as a feedback file.

    Moodle goes by the id alone, and a team's id in the download can equal a participant's. So that no page reaches a
    stranger, only the `participants` that a worksheet lists get one.
    """

    def __init__(self, rosters: Sequence[Roster]) -> None:
        ids = (each for roster in rosters for member in roster.members for each in member.ids)
        self.participants = {each for each in ids if re.fullmatch(r"moodle:\d+", each)}
        self._bytes = io.BytesIO()
        self._archive = zipfile.ZipFile(self._bytes, "w")

    def add(self, grade: Grade, page: bytes) -> None:
        """A student without a score is left out: they may still hand in, or the work may be somebody else's."""
        ids = [each.removeprefix("moodle:") for each in grade.student.ids if each in self.participants]
        if not ids or grade.score is None:
            return
        # Moodle takes what follows the first underscore for the id, so a name must have none.
        name = " ".join(_plain_stem(grade.student.name).replace("_", " ").split()).lstrip(" .") or "student"
        # Where the download's id and the worksheet's differ, the worksheet's is the last.
        entry = zipfile.ZipInfo(f"{name}_{ids[-1]}_assignsubmission_file_feedback.html")  # with a fixed date
        entry.create_system, entry.external_attr = 3, 0o644 << 16  # the same on every system
        self._archive.writestr(entry, page, zipfile.ZIP_DEFLATED)

    def close(self) -> None:
        self._archive.close()

    def finished(self) -> bytes:
        self.close()
        return self._bytes.getvalue()


def page_names(keys: Iterable[str]) -> dict[str, str]:
    """A file stem for each key: the key itself if it is plain, else its plain part, `~` and a digest.

    No plain key holds a `~`, so the two kinds cannot meet. A stem depends on the other keys only if one of
    them differs from it just in case or in the encoding of its accents.
    """
    plain = {key: _plain_stem(key) for key in keys}
    counts = Counter(_folded(key) for key, stem in plain.items() if stem == key)
    return {
        key: key if key and stem == key and counts[_folded(key)] == 1 else f"{stem or 'student'}~{_digest(key)}"
        for key, stem in plain.items()
    }


def decimal(value: Fraction, places: int) -> str:
    """Rounded half up, as a teacher would, without trailing zeros."""
    whole, rest = divmod(math.floor(value * 10**places + Fraction(1, 2)), 10**places)
    return f"{whole}.{rest:0{places}}".rstrip("0").removesuffix(".")


def _row(grade: Grade) -> list[str]:
    student = grade.student
    return [
        student.key,
        student.name,
        " ".join(student.ids),
        grade.status,
        _figure(grade.score),
        _figure(_points(grade)),
        _figure(grade.possible),
        "yes" if grade.late else "no",
        *(cell for mark in grade.marks for cell in (_figure(mark.score), mark.status)),
        grade.page,
        " | ".join(
            [*student.review, *(f"{which_boards(marks, grade)}: {line}" for line, marks in board_concerns(grade))]
        ),
    ]


def _figure(value: Fraction | None) -> str:
    return "" if value is None else decimal(value, 4)


def _points(grade: Grade) -> Fraction | None:
    return None if grade.score is None else grade.points_so_far


def _without_formulas(text: str) -> str:
    """`text` on one line, with an apostrophe wherever a spreadsheet could start a formula.

    That includes after a semicolon, where a spreadsheet in many countries starts a new cell.
    """
    line = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)
    return ";".join(f"'{part}" if _is_formula(part) else part for part in line.split(";"))


def _is_formula(text: str) -> bool:
    visible = (char for char in text if unicodedata.category(char) not in ("Zs", "Cf") and char != '"')
    return unicodedata.normalize("NFKC", next(visible, "")) in ("=", "+", "-", "@")


def _student(grade: Grade) -> dict[str, object]:
    return {
        "student": grade.student.key,
        "status": grade.status,
        "score": _number(grade.score),
        "name": grade.student.name,
        "ids": list(grade.student.ids),
        "points": _number(_points(grade)),
        "possible": _number(grade.possible),
        "late": grade.late,
        "coordinates": grade.coordinates._asdict(),
        "page": grade.page,
        "review": list(grade.student.review),
        "boards": [_board(mark) for mark in grade.marks],
    }


def _board(mark: Mark) -> dict[str, object]:
    return {
        "board": mark.name,
        "status": mark.status,
        "score": _number(mark.score),
        "correct": len(mark.correct),
        "missed": len(mark.missed),
        "unproven": len(mark.unproven),
        "wrong": len(mark.wrong),
        "beyond": len(mark.beyond),
        **mark.kind.counts(mark),
        "kind": mark.kind.name,
        "level": mark.level,
        "points": None if mark.score is None else _number(mark.score * mark.points),
        "possible": _number(mark.points),
        "summary": mark.summary,
        "file": mark.file,
        "coordinates": mark.coordinates._asdict() if mark.coordinates and mark.kind.has_board else None,
        "late": mark.late,
        "notes": list(mark.notes),
        "review": mark.concerns,
    }


def _gradescope_test(mark: Mark, final: bool) -> dict[str, object]:
    scores = {}
    if final and mark.score is not None:
        scores = {"score": _number(mark.score * mark.points), "max_score": _number(mark.points)}
    return {
        "name": mark.name,
        "name_format": "text",
        **scores,
        "status": "passed" if mark.score == 1 else "failed",
        "output": "\n".join([mark.summary, *_details(mark)]),
        "output_format": "text",
        "visibility": mark.visibility,
    }


def _why_no_score(mark: Mark) -> str:
    """A withheld file's summary has its marks as read, with which a student could try answers at no cost."""
    secret = mark.status == "withheld" and mark.visibility != "visible"
    return "The score is withheld for a person to decide." if secret else _with_advice(mark)


def _with_advice(mark: Mark) -> str:
    return f"{mark.summary} {mark.advice}".strip()


def _prairielearn_test(mark: Mark) -> dict[str, object]:
    scores = {"name": mark.name, "points": _number((mark.score or 0) * mark.points), "max_points": _number(mark.points)}
    if mark.visibility == "visible":
        return {**scores, "message": mark.summary, "output": "\n".join(_details(mark))}
    counts = ", ".join(f"{len(getattr(mark, kind))} {kind}" for kind in ("correct", "missed", "unproven", "wrong"))
    return {**scores, "message": f"{counts}." if mark.status != "missing" else _with_advice(mark)}


def _overview(grade: Grade) -> str:
    """A student may see this text whatever the visibility, so it says nothing of the marks."""
    waiting = [mark.name for mark in grade.marks if mark.score is None]
    notice = [f"NOT FINAL: no score for {joined(waiting)}. Hand in again, or ask the instructor."] if waiting else []
    declared = grade.boards_by_coordinates
    cells = [
        f"Cells were read as {coordinates}{f', on {which_boards(marks, grade)}' * (len(declared) > 1)}."
        for coordinates, marks in declared.items()
    ]
    return "\n".join([*notice, *cells, *grade.student.review])


def _details(mark: Mark) -> list[str]:
    lines = [f"File: {mark.file}{' (late)' if mark.late else ''}"] if mark.file else []
    lines += [*filter(None, [mark.failure, mark.details, mark.advice]), *mark.notes, *mark.review]
    for remark in mark.remarks:
        lines += [f"{remark.kind.capitalize()}: {' '.join(remark.sentences)}", *step_lines(remark.steps)]
    lines += [f"Ignored line {ignored.line}: {ignored.text}" for ignored in mark.ignored]
    if (more := mark.ignored_count - len(mark.ignored)) > 0:
        lines.append(f"Ignored lines not shown: {more}")
    return lines


def _number(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def _json_bytes(document: object) -> bytes:
    # A lone surrogate, which UTF-8 cannot hold, comes out as its JSON escape.
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def _plain_stem(key: str) -> str:
    text = "".join(char if unicodedata.category(char)[0] in "LMN" or char in " .,'()@+-" else "_" for char in key)
    text = re.sub(r"\.{2,}", "_", text.encode()[:_LONGEST_STEM].decode(errors="ignore")).lstrip(" .@+-").rstrip(" .")
    return f"_{text}" if _DEVICE.fullmatch(text) else text


def _folded(key: str) -> str:
    return unicodedata.normalize("NFKD", key.upper().casefold())  # Windows compares in upper case


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:16]

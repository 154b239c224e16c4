"""The whole class, as grades.csv and grades.json."""

import csv
import hashlib
import io
import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..model import Grade, Mark

# MERGED values: Numbers and JSON, as all exports write them.


def decimal(value: Fraction, places: int) -> str:
    """Rounded half up, as a teacher would, without trailing zeros."""
    whole, rest = divmod(math.floor(value * 10**places + Fraction(1, 2)), 10**places)
    return f"{whole}.{rest:0{places}}".rstrip("0").removesuffix(".")


def number(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def json_bytes(document: object) -> bytes:
    # A lone surrogate, which UTF-8 cannot hold, comes out as its JSON escape.
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


# MERGED tables


_COLUMNS = ("student", "name", "ids", "status", "score", "points", "possible", "late")


def grades_csv(grades: Sequence[Grade]) -> bytes:
    """A header, then a row for each student. A score that waits for a person is an empty cell."""
    boards = [mark.name for mark in grades[0].marks] if grades else []
    header = [*_COLUMNS, *(f"{board} {what}" for board in boards for what in ("score", "status")), "page", "review"]
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in (header, *map(_row, grades)))
    # Excel needs the byte order mark to read accents; without any, it would only trip up scripts.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig", "replace")


def grades_json(grades: Sequence[Grade]) -> bytes:
    return json_bytes({"students": [_student(grade) for grade in grades]})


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
        " | ".join([*student.review, *(f"{mark.name}: {line}" for mark in grade.marks for line in _review(mark))]),
    ]


def _review(mark: Mark) -> list[str]:
    """A file that could not be marked has its cause in the summary."""
    return [
        *([mark.summary] if mark.score is None and mark.status in ("unreadable", "too_large") else []),
        *mark.review,
    ]


def _figure(value: Fraction | None) -> str:
    return "" if value is None else decimal(value, 4)


def _points(grade: Grade) -> Fraction | None:
    return None if grade.score is None else grade.points_so_far


def _inert(text: str) -> str:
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
        "score": number(grade.score),
        "name": grade.student.name,
        "ids": list(grade.student.ids),
        "points": number(_points(grade)),
        "possible": number(grade.possible),
        "late": grade.late,
        "coordinates": grade.coordinates._asdict(),
        "page": grade.page,
        "review": list(grade.student.review),
        "boards": [_board(mark) for mark in grade.marks],
    }


def _board(mark: Mark) -> dict[str, object]:
    hints = {"hints": mark.hints, "needless_hints": mark.needless_hints} if mark.kind == "game" else {}
    return {
        "board": mark.name,
        "status": mark.status,
        "score": number(mark.score),
        "correct": len(mark.correct),
        "missed": len(mark.missed),
        "unproven": len(mark.unproven),
        "wrong": len(mark.wrong),
        "beyond": len(mark.beyond),
        **hints,
        "kind": mark.kind,
        "level": mark.level,
        "points": None if mark.score is None else number(mark.score * mark.points),
        "possible": number(mark.points),
        "summary": mark.summary,
        "file": mark.file,
        "late": mark.late,
        "notes": list(mark.notes),
        "review": _review(mark),
    }


# MERGED stems: Students' keys as the names of files.


_LONGEST = 100  # bytes, which leaves room in every file system's limit
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", re.IGNORECASE)


def page_names(keys: Iterable[str]) -> dict[str, str]:
    """A file stem for each key: the key itself if it is plain, else its plain part, `~` and a digest.

    No plain key holds a `~`, so the two kinds cannot meet. A stem depends on the other keys only if one of
    them differs from it just in case or in the encoding of its accents.
    """
    plain = {key: _plain(key) for key in keys}
    counts = Counter(_folded(key) for key, stem in plain.items() if stem == key)
    return {
        key: key if key and stem == key and counts[_folded(key)] == 1 else f"{stem or 'student'}~{_digest(key)}"
        for key, stem in plain.items()
    }


def _plain(key: str) -> str:
    text = "".join(char if unicodedata.category(char)[0] in "LMN" or char in " .,'()@+-" else "_" for char in key)
    text = re.sub(r"\.{2,}", "_", text.encode()[:_LONGEST].decode(errors="ignore")).lstrip(" .@+-").rstrip(" .")
    return f"_{text}" if _DEVICE.fullmatch(text) else text


def _folded(key: str) -> str:
    return unicodedata.normalize("NFKD", key.upper().casefold())  # Windows compares in upper case


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:16]

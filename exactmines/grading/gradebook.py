"""The instructor's own Canvas gradebook or Moodle grading worksheet, filled in."""

import re
from collections.abc import Sequence
from fractions import Fraction

from ..core.errors import BoardError, UsageError
from ..core.phrases import counted
from .exports import decimal
from .model import Grade
from .submissions.choosing import some
from .submissions.people import pair
from .submissions.roster import Member, Roster, member_rows, roster_of
from .submissions.sheet import ASSIGNMENT, ClassList, Row, read_sheet, role, text_at

_NUMBER = re.compile(r"(\d{1,3}(?:[,. \u00a0\u202f']\d{3})+|\d{1,9})(?:([.,])(\d{1,9}))?")
_READ_ONLY = re.compile(r".*\b(current|final|unposted|override) (score|points|grade)", re.IGNORECASE)
_ZERO_IN_MOODLE = "recent versions of Moodle skip a 0 in an upload, so check these afterwards"
_EXEMPT = {"EX": "excused", "N/A": "unassigned"}


class Gradebook:
    """`column` is the header, name or number of the assignment. It is needed only if there are several."""

    def __init__(self, data: bytes, *, column: str | None = None) -> None:
        sheet = self._sheet = read_sheet(data)
        if sheet.platform is None:
            raise BoardError(
                "this is neither a Canvas gradebook (with the columns Student, ID and Section) nor a Moodle grading "
                "worksheet (with Identifier and Grade): export it again, or give it as a roster"
            )
        roster_of(sheet)  # refuses a file without students
        self._rows = list(member_rows(sheet))
        rows = [row for _, row in self._rows]
        self._column, limits = (_canvas if sheet.platform == "canvas" else _moodle)(sheet, rows, column)
        self._rows = [(_exempted(member, text_at(row, self._column)), row) for member, row in self._rows]
        self.roster = Roster(tuple(dict.fromkeys(member for member, _ in self._rows)))
        stated = {_limit(text) for text in limits if text}
        if len(stated) > 1:
            raise BoardError("the maximum grade differs from row to row: export the file again")
        self._limit = next(iter(stated), None)
        figures = [*limits, *(text_at(row, self._column) for row in rows)]
        self._comma = any(re.fullmatch(r".*\d,\d\d?", text) for text in figures)
        for member, row in self._rows:
            if any(field.text for field in row[len(sheet.header) :]):
                raise BoardError(f"the row of {member.name} has more cells than the header: export the file again")

    def filled(self, grades: Sequence[Grade]) -> tuple[bytes, list[str]]:
        """The file with the grades in it and no other change, and what the instructor should know."""
        members = self.roster.members
        pairs = pair([grade.student for grade in grades], members)
        by_member: dict[Member, Grade] = {members[theirs]: grades[ours] for ours, theirs in pairs.items()}
        remarks: dict[str, list[str]] = {}
        changes = {}
        for member, row in self._rows:
            grade, old = by_member.get(member), text_at(row, self._column)
            if grade is None:
                remark = "left as it was, with no student to match"
            elif old.upper() in _EXEMPT:
                remark = f"left {_EXEMPT[old.upper()]}"
            elif grade.score is None:
                remark = "left as it was, for a person to decide"
            else:
                points = decimal(grade.score * (self._limit or grade.possible), 2)
                field = row[min(self._column, len(row) - 1)]
                changes[field] = self._cell(row, points)
                remark = "an earlier grade was replaced" if old and _number(old) != Fraction(points) else ""
                # Moodle turns the cell into a number before it tests it, so "0.00" would fare no better.
                if points == "0" and self._sheet.platform == "moodle" and _number(old) != 0:
                    remarks.setdefault(_ZERO_IN_MOODLE, []).append(member.name)
            if remark:
                remarks.setdefault(remark, []).append(member.name)
        if absent := [grade.student.key for at, grade in enumerate(grades) if at not in pairs]:
            remarks["not in the gradebook"] = absent
        notes = [f"{self._sheet.header[self._column]}: {counted(len(changes), 'grade')} filled in, {self._scale()}"]
        return self._sheet.table.edited(changes), notes + [f"{what}: {some(who, 20)}" for what, who in remarks.items()]

    def _cell(self, row: Row, points: str) -> str:
        delimiter = self._sheet.delimiter
        text = points.replace(".", ",") if self._comma else points
        text = f'"{text}"' if delimiter in text else text
        if self._column < len(row):
            return text
        # A spreadsheet may leave out the empty cells at the end of a row.
        return self._sheet.table.raw(row[-1]) + delimiter * (self._column + 1 - len(row)) + text

    def _scale(self) -> str:
        limit = self._limit
        return f"out of {decimal(limit, 2)}" if limit else "in the rubric's points, as the file states no maximum"


def _exempted(member: Member, cell: str) -> Member:
    why = _EXEMPT.get(cell.upper())
    return member._replace(hold=f"the gradebook says {cell} ({why})") if why else member


def _canvas(sheet: ClassList, rows: Sequence[Row], wanted: str | None) -> tuple[int, list[str]]:
    """The column to fill, and the cells that state its maximum."""
    students = set(map(id, rows))
    special = [row for row in sheet.rows if id(row) not in students and not text_at(row, sheet.column("id"))]
    points = next((row for row in special if row[0].text), ())  # its label is translated; the posting row has none
    open_columns = [
        at
        for at, title in enumerate(sheet.header)
        if at and title and not role(title) and not _READ_ONLY.fullmatch(title) and "(" not in text_at(points, at)
    ]
    assignments = [at for at in open_columns if ASSIGNMENT.search(sheet.header[at])]
    column = _chosen(sheet, open_columns if wanted else assignments or open_columns, wanted)
    return column, [text_at(points, column)]


def _moodle(sheet: ClassList, rows: Sequence[Row], wanted: str | None) -> tuple[int, list[str]]:
    if sheet.column("scale") is not None:
        raise BoardError("this assignment is graded on a scale: set its grade type to Point, and export it again")
    maximum, column = sheet.column("maximum grade"), sheet.column("grade")
    if maximum is None and column is None:
        # In every language the maximum is the last column with the same decimal in all rows, and follows the grade.
        constant = (at for at in range(len(sheet.header)) if len({text_at(row, at) for row in rows}) == 1)
        maximum = max((at for at in constant if re.fullmatch(r"\d+([.,]\d+)?", text_at(rows[0], at))), default=None)
        column = maximum - 1 if maximum else None
    if wanted or column is None:
        column = _chosen(sheet, range(1, len(sheet.header)), wanted)
    return column, [text_at(row, maximum) for row in rows]


def _chosen(sheet: ClassList, columns: Sequence[int], wanted: str | None) -> int:
    if not columns:
        raise BoardError("the gradebook has no assignment: create one, and export the gradebook again")
    found = [at for at in columns if not wanted or wanted.strip().casefold() in _spellings(sheet.header[at])]
    if len(found) == 1:
        return found[0]
    cause = f"no column is called {wanted!r}" if not found else "several columns could take the grades"
    raise UsageError(f"{cause}: name one of {', '.join(repr(sheet.header[at]) for at in found or columns)}")


def _spellings(title: str) -> set[str]:
    number = ASSIGNMENT.search(title)
    return {title.casefold(), ASSIGNMENT.sub("", title).casefold(), *(number.groups() if number else ())}


def _limit(text: str) -> Fraction | None:
    limit = _number(text)
    if text and limit is None:
        raise BoardError(f"the maximum grade {text!r} is not a number")
    return limit


def _number(text: str) -> Fraction | None:
    """`1,000.50` or `1.000,50`. A lone separator is the decimal point, as both platforms write decimals."""
    if re.fullmatch(r"\d{1,9}[.,]\d{1,9}", text):
        return Fraction(text.replace(",", "."))
    found = _NUMBER.fullmatch(text)
    return Fraction(re.sub(r"\D", "", found[1]) + f".{found[3] or 0}") if found else None

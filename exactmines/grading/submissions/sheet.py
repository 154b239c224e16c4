"""A roster or gradebook as a CSV file: its delimiter, its header, what its columns hold, and which platform wrote it.

Cells can be replaced while every other byte stays as it is, so that the platform takes the gradebook back.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from ...core.errors import BoardError
from ...formats.source import decode_exactly

Platform = Literal["canvas", "moodle"]

ASSIGNMENT = re.compile(r"\s*\((\d+)\)\Z")  # how Canvas ends an assignment's header
_PARTICIPANT = re.compile(r"\D+\d+")  # Moodle's "Participant 123", in any language

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20  # rows
_ROLES = {
    "first": r"(first|given|fore)names?|first|vorname|prénom",
    "last": r"(last|sur|family)name|last|nachname|apellidos?",
    "name": r"(student|full|display|sortable)?names?|students?|nom(bre|e)?|naam",
    "id": r"(student|user|sisuser|sislogin|login|net|integration|canvas|canvasuser|s|u)?id(number|entifier)?|key|login"
    r"|user(name)?|student(number|no)|(student)?e?mail(add?resse?)?|matrikelnummer",
    "group": r"(group|team)(name)?|grup(pe|pen|po|o|a|p)?|groupe|groep|[eé]quip[eo]|ryhmä|skupina|csoport|группа|група"
    r"|グループ|小组|群組|그룹",
    "other": r"sections?|rootaccount|status|notes?",
}


class Field(NamedTuple):
    """A cell's text, and where it stands in the file, with its quotes and padding."""

    text: str
    start: int
    end: int


Row = Sequence[Field]


class CsvFile:
    """Rows of fields. The csv module cannot say where a field stands, or how it was quoted."""

    def __init__(self, data: bytes) -> None:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise BoardError("this is a workbook or an archive: save the sheet as CSV")
        self._text, self._encoding = decode_exactly(data)

    def rows(self, delimiter: str, most: int | None = None) -> list[list[Field]]:
        return list(islice(self._rows(delimiter), most))

    def _rows(self, delimiter: str) -> Iterator[list[Field]]:
        field = re.compile(rf'(?: *"((?:[^"]|"")*+)" *|([^{delimiter}\r\n]*))([{delimiter}]|\r\n?|\n|\Z)')
        start = re.match('\ufeff?("?sep=."?[\r\n]+)?', self._text)
        row: list[Field] = []
        for found in field.finditer(self._text, start.end() if start else 0):
            text = found[2] if found[1] is None else found[1].replace('""', '"')
            text = text.replace("\N{NO-BREAK SPACE}", " ").strip().removesuffix("\x1a")  # DOS ends a file with Ctrl-Z
            row.append(Field(text, found.start(), found.start(3)))
            if found[3] != delimiter:
                yield row
                row = []

    def raw(self, field: Field) -> str:
        return self._text[field.start : field.end]

    def edited(self, changes: Mapping[Field, str]) -> bytes:
        """The file with each field's raw text replaced."""
        pieces, at = [], 0
        for field in sorted(changes, key=lambda field: field.start):
            pieces += [self._text[at : field.start], changes[field]]
            at = field.end
        return "".join([*pieces, self._text[at:]]).encode(self._encoding)


class ClassList(NamedTuple):
    table: CsvFile
    delimiter: str
    header: Sequence[str]  # empty if there is none
    rows: Sequence[Row]  # those below the header that hold anything
    platform: Platform | None

    def columns(self, wanted: str) -> list[int]:
        return [at for at, title in enumerate(self.header) if role(title) == wanted]

    def column(self, *titles: str) -> int | None:
        return next((at for at, title in enumerate(self.header) if title.casefold() in titles), None)


def text_at(row: Row, column: int | None) -> str:
    return row[column].text if column is not None and column < len(row) else ""


def plain_title(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold())


def role(title: str) -> str | None:
    """What a column with this title holds: one of the keys of `_ROLES`, or None."""
    word = plain_title(title)
    return next((name for name, pattern in _ROLES.items() if re.fullmatch(pattern, word)), None)


def read_sheet(data: bytes) -> ClassList:
    table = CsvFile(data)
    delimiter = max(_DELIMITERS, key=lambda each: _evidence(table.rows(each, _HEADER_WITHIN)))
    rows = table.rows(delimiter)
    at = _header_at(rows[:_HEADER_WITHIN])
    if at is None:
        return ClassList(table, delimiter, (), _filled(rows), None)
    header, body = [field.text for field in rows[at]], _filled(rows[at + 1 :])
    body = [row for row in body if [field.text for field in row] != header]  # two exports, one under the other
    return ClassList(table, delimiter, header, body, _platform(rows[at], body))


def _filled(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(field.text for field in row) and not re.match(r"#(\s|\Z)|```", row[0].text)]


def _evidence(rows: Sequence[Row]) -> tuple[int, int, bool]:
    """How well a delimiter explains the rows. On a tie the comma loses, as names hold commas too."""
    at = _header_at(rows)
    split = [row for row in rows if len(row) > 1]
    commas = any("," in field.text for row in split for field in row)
    return 0 if at is None else len(rows[at]), len(split), commas


def _header_at(rows: Sequence[Row]) -> int | None:
    """A header may follow a title, if it has more cells than the title or a blank line lies between them."""
    widest = 0
    for at, row in enumerate(rows):
        width = sum(bool(field.text) for field in row)
        apart = width > widest or not any(field.text for field in rows[at - 1])
        known = any(role(field.text) not in (None, "group", "other") for field in row)
        if apart and (known or _platform(row, _filled(rows[at + 1 :]))):
            return at
        widest = max(widest, width if _filled([row]) else 0)
    return None


def _platform(header: Row, body: Sequence[Row]) -> Platform | None:
    """Canvas and Moodle translate their headers, so the form of the cells counts as well as the words."""
    titles = [field.text.casefold() for field in header]
    if "id" in titles and any(ASSIGNMENT.search(title) or title in ("sis user id", "sis login id") for title in titles):
        return "canvas"
    if titles[:3] == ["student", "id", "section"]:
        return "canvas"
    if "identifier" in titles and "grade" in titles:
        return "moodle"
    modified = len(titles) > 4 and any(title.endswith((")", "\uff09")) for title in titles)  # "Last modified (grade)"
    if not modified or _PARTICIPANT.fullmatch(titles[0]):
        return None
    return "moodle" if 2 * sum(bool(_PARTICIPANT.fullmatch(row[0].text)) for row in body) > len(body) else None

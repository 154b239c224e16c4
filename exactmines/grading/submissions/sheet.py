"""Finding the header of a roster or gradebook, and what its columns hold."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from ...core.errors import BoardError
from ...formats import decode

# MERGED table: A CSV file in which cells can be replaced while every other byte stays as it is.


DELIMITERS = ",;\t|"


class Field(NamedTuple):
    text: str
    start: int
    end: int


class CsvFile:
    """Rows of fields. The csv module cannot say where a field stands, or how it was quoted."""

    def __init__(self, data: bytes) -> None:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise BoardError("this is a workbook or an archive: save the sheet as CSV")
        self._encoding = _encoding(data, decode(data))
        self._text = data.decode(self._encoding, "surrogateescape")

    def rows(self, delimiter: str, most: int | None = None) -> list[list[Field]]:
        return list(islice(self._rows(delimiter), most))

    def _rows(self, delimiter: str) -> Iterator[list[Field]]:
        field = re.compile(rf'(?: *"((?:[^"]|"")*+)" *|([^{delimiter}\r\n]*))([{delimiter}]|\r\n?|\n|\Z)')
        start = re.match('\ufeff?("?sep=."?[\r\n]+)?', self._text)
        row: list[Field] = []
        for found in field.finditer(self._text, start.end() if start else 0):
            text = found[2] if found[1] is None else found[1].replace('""', '"')
            row.append(Field(_legible(text), found.start(), found.start(3)))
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
        return "".join([*pieces, self._text[at:]]).encode(self._encoding, "surrogateescape")


def _encoding(data: bytes, text: str) -> str:
    """The one that gives `text`. A code page passes through UTF-8 as escaped bytes, whichever it is."""
    if b"\0" not in data:
        return "utf-8"
    for encoding in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        wide = data.decode(encoding, "ignore")
        if wide.removeprefix("\ufeff").removesuffix("\x1a") == text:
            return encoding
    raise BoardError("the file's encoding is damaged: save it as UTF-8")


def _legible(text: str) -> str:
    if re.search("[\udc80-\udcff]", text):
        text = decode(b" " + text.encode("utf-8", "surrogateescape"))  # the space keeps it from looking like a BOM
    return text.replace("\u00a0", " ").strip().removesuffix("\x1a")


# MERGED sheet


Row = Sequence[Field]
Platform = Literal["canvas", "moodle"]

ASSIGNMENT = re.compile(r"\s*\((\d+)\)\Z")  # how Canvas ends an assignment's header
_PARTICIPANT = re.compile(r"\D+\d+")  # Moodle's "Participant 123", in any language

_HEADER_WITHIN = 20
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


class Sheet(NamedTuple):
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
    word = plain_title(title)
    return next((name for name, pattern in _ROLES.items() if re.fullmatch(pattern, word)), None)


def read_sheet(data: bytes) -> Sheet:
    table = CsvFile(data)
    delimiter = max(DELIMITERS, key=lambda each: _evidence(table.rows(each, _HEADER_WITHIN)))
    rows = table.rows(delimiter)
    at = _header_at(rows[:_HEADER_WITHIN])
    if at is None:
        return Sheet(table, delimiter, (), _filled(rows), None)
    header, body = [field.text for field in rows[at]], _filled(rows[at + 1 :])
    body = [row for row in body if [field.text for field in row] != header]  # two exports, one under the other
    return Sheet(table, delimiter, header, body, _platform(rows[at], body))


def _filled(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(field.text for field in row) and not re.match(r"#(\s|\Z)|```", row[0].text)]


def _evidence(rows: Sequence[Row]) -> tuple[int, int, bool]:
    """How well a delimiter explains the rows. On a tie the comma loses, as names hold commas too."""
    at = _header_at(rows)
    split = [row for row in rows if len(row) > 1]
    commas = any("," in field.text for row in split for field in row)
    return 0 if at is None else len(rows[at]), len(split), commas


def _header_at(rows: Sequence[Row]) -> int | None:
    """A header may follow a title, if it is wider or a blank line parts them."""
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
    """Both translate their headers, so the shape counts as well as the words."""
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

"""Who is in the class, and in which group, from a plain list, a CSV file or a platform's gradebook."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.errors import BoardError
from . import moodle
from .people import platform_ids
from .sheet import ClassList, Row, plain_title, read_sheet, role, text_at

_NO_STUDENT = ("points possible", "student, test", "test student")


class Member(NamedTuple):
    name: str
    ids: Sequence[str] = ()
    late: bool = False
    group: str | None = None  # empty for a student who is known to be in none
    submitted: bool = False  # whether the platform says that there is work
    hold: str = ""  # why a person must decide the grade


class Roster(NamedTuple):
    members: Sequence[Member]
    lists_groups: bool = False  # whether one member's files count for the whole group


def read_roster(data: bytes) -> Roster:
    """The students in a plain list, a CSV file, a Canvas gradebook or a Moodle grading worksheet."""
    return roster_of(read_sheet(data))


def read_groups(data: bytes) -> Roster:
    """The students in a CSV file that has a column of groups, such as Canvas's export of a group set."""
    sheet = read_sheet(data)
    titles = [plain_title(title) for title in sheet.header]
    numbered = [at for at, title in enumerate(titles) if title in ("canvasgroupid", "groupid", "teamid")]
    columns = sheet.columns("group") or numbered[:1]
    if len(columns) != 1 or not any(sheet.columns(role) for role in ("name", "last", "id")):
        raise BoardError("expected a header with one column `group`, and one for the student: `name`, `id` or `login`")
    canvas = titles.index("canvasuserid") if "canvasuserid" in titles else None
    members: dict[Member, str] = {}
    for member, row in member_rows(sheet):
        if any(field.text for field in row[len(titles) :]):
            raise BoardError(f"the row of {member.name} has more cells than the header: quote names that hold commas")
        number, group = _number_text(text_at(row, canvas)), text_at(row, columns[0])
        ids = (*platform_ids("canvas", number), *member.ids) if number else member.ids
        student = Member(member.name, tuple(dict.fromkeys(ids)))
        if members.setdefault(student, group) != group:
            raise BoardError(f"{member.name} is in two groups, {members[student]!r} and {group!r}: keep one row")
    if not any(members.values()):
        raise BoardError("the file puts no student in a group")
    return Roster([member._replace(group=group) for member, group in members.items()], lists_groups=True)


def roster_of(sheet: ClassList) -> Roster:
    members = tuple(dict.fromkeys(member for member, _ in member_rows(sheet)))
    if not members:
        raise BoardError("the file lists no students")
    return Roster(members)


def member_rows(sheet: ClassList) -> Iterator[tuple[Member, Row]]:
    if not sheet.header:
        return ((_unlabelled(row), row) for row in sheet.rows)
    return {"canvas": _canvas, "moodle": _moodle, None: _labelled}[sheet.platform](sheet)


def _labelled(sheet: ClassList) -> Iterator[tuple[Member, Row]]:
    """The students in a sheet whose header says which columns hold names and ids."""
    names, ids = sheet.columns("name"), sheet.columns("id")
    halves = sheet.columns("first")[:1] + sheet.columns("last")[:1]
    # "Name" beside "First name" is the surname, and "student" beside "name" is a login.
    if len(halves) == 1 and names:
        halves, names = (halves + names[:1] if sheet.columns("first") else names[:1] + halves), []
    names.sort(key=lambda at: sheet.header[at].casefold() == "student")
    ids += names[1:]
    for row in sheet.rows:
        if len(sheet.header) == 1:  # the commas in "Doe, Jane" were not quoted
            name = ", ".join(field.text for field in row if field.text)
            yield Member(name, (name,) if ids else ()), row
            continue
        name = "".join(_texts(row, names[:1])) or " ".join(_texts(row, halves))
        own = tuple(map(_number_text, _texts(row, ids)))
        if name or own:
            yield Member(name or own[0], own), row


def _unlabelled(row: Row) -> Member:
    """Without a header, what has a digit or an @ is an id, and so is a lower-case word beside a full name."""
    texts = _texts(row, range(len(row)))
    spaced = any(" " in text for text in texts) and len(texts) > 1
    ids = tuple(
        text for text in texts if " " not in text and (re.search(r"[\d@]", text) or (spaced and text.islower()))
    )
    return Member(", ".join(text for text in texts if text not in ids) or ids[0], ids)


def _canvas(sheet: ClassList) -> Iterator[tuple[Member, Row]]:
    number, named = sheet.column("id"), {id(row): member for member, row in _labelled(sheet)}
    translated = not sheet.columns("name") + sheet.columns("last")
    for row in sheet.rows:
        member = named.get(id(row), Member(""))
        name, own = row[0].text if translated else member.name, _number_text(text_at(row, number))
        if member.ids and name.casefold() not in _NO_STUDENT:  # the rows about points and posting have no id
            ids = (*platform_ids("canvas", own), *member.ids) if own else member.ids
            yield Member(name or own, tuple(dict.fromkeys(ids))), row


def _moodle(sheet: ClassList) -> Iterator[tuple[Member, Row]]:
    identifier, status = sheet.column("identifier") or 0, sheet.column(*moodle.STATUS_TITLES)
    # Anonymous marking leaves the name out, which puts the status second.
    name = next(iter(sheet.columns("name")), None if status == identifier + 1 else identifier + 1)
    ids = [at for at in sheet.columns("id") if at != identifier]
    group = next(iter(sheet.columns("group")), None)
    status = _after_the_address(sheet) if status is None else status
    for row, hold in zip(sheet.rows, moodle.reasons_to_wait(sheet, status)):
        label = text_at(row, identifier)
        if number := re.search(r"\d+\Z", label):
            mails = [field.text for field in row[:status] if re.fullmatch(r"[^\s@]+@[^\s@]+", field.text)]
            own = dict.fromkeys((*platform_ids("moodle", number[0]), *_texts(row, ids), *mails))
            state = text_at(row, status)
            member = Member(
                text_at(row, name) or label,
                tuple(own),
                late=moodle.is_late(state),
                group=text_at(row, group) or None,
                submitted=moodle.is_submitted(state),
                hold=hold,
            )
            yield member, row


def _after_the_address(sheet: ClassList) -> int | None:
    """Where Moodle puts the status, for a language in which we do not know its title."""
    after = (at + 1 for row in sheet.rows for at, field in enumerate(row) if "@" in field.text)
    return next((at for at in after if at < len(sheet.header) and role(sheet.header[at]) is None), None)


def _number_text(text: str) -> str:
    """pandas writes 7.0 for 7 in a column with gaps."""
    return re.sub(r"\A(\d+)\.0\Z", r"\1", text)


def _texts(row: Row, columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(text for at in columns if (text := text_at(row, at)))

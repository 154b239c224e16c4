"""What a Moodle worksheet says of a student. It is in the instructor's language, so form counts more than words."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from .sheet import ClassList, text_at

STATUS_TITLES = ("status", "statut", "estado", "estatus", "estat", "stato", "stav", "tila", "durum", "статус")

_DRAFT = re.compile(r"(?i)\A(draft|(?:(?! - ).)*[(\uff08])")  # "Draft (not submitted)": no other state has brackets
_EXTENSION = re.compile(r"(?i)extension|\b(19|20)\d\d(?!\d)|\d:\d\d")  # nothing else in a status has a date
_REOPENED = re.compile(r"(?i)\A(reopened|erneut geöffnet|rouvert|re-?abierto|reaberto|riapert|heropend)")
_SUBMITTED = re.compile(r"(?i)\A(submitted|zur bewertung abgegeben|remis|enviado|consegnato|ingestuurd)")
_LATE = re.compile(r"(?i)\b(late|zu spät|verspätet|en retard|tarde|después|atrasado|in ritardo|te laat)\b")
_NO = re.compile(r"(?i)no|nein|non|não|nee|nej|nei|ei|nie|ne|nem|nu|hay\u0131r|όχι|нет|ні|いいえ|否|不|아니[오요]")

_MONTHS = (  # how their names begin in English, German, French, Spanish, Portuguese, Italian and Dutch
    "jan|jän|ene|gen f[eé][bv] m[aä]a?r(?!r) a[pbv]r ma[iyg]|mei jui?n|giu jui?l|lug aug|ago|aoû se[pt] o[ckut]t nov "
    "d[eéi][cz]"
)
_DATES = (
    re.compile(r"(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+)\.? (?:de )?(?P<year>\d{4})"),
    re.compile(r"(?P<month>[^\W\d]+) (?P<day>\d\d?), (?P<year>\d{4})"),
    re.compile(r"(?P<year>\d{4})\D{1,2}(?P<month>\d\d?)\D{1,2}(?P<day>\d\d?)"),
)
_TIME = re.compile(r"(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?:\s?(?P<half>[ap])\.?\s?m\b)?")


def is_late(status: str) -> bool:
    return _LATE.search(status) is not None


def is_submitted(status: str) -> bool:
    return _SUBMITTED.search(status) is not None


def reasons_to_wait(sheet: ClassList, status: int | None) -> list[str]:
    """For each row, why a person must decide its grade, or "". `status` is the column of that name."""
    statuses = [text_at(row, status) for row in sheet.rows]
    due, changeable = _due_column(sheet, status), _changeable_column(sheet, status)
    by_date = _by_due_dates([text_at(row, due) for row in sheet.rows], statuses)
    locked = "Moodle says that the grade cannot be changed"
    return [
        _by_status(state) or date or (locked if _NO.fullmatch(text_at(row, changeable)) else "")
        for row, state, date in zip(sheet.rows, statuses, by_date)
    ]


def _by_status(status: str) -> str:
    for pattern, reason in (
        (_DRAFT, "the work is a draft"),
        (_EXTENSION, "the student has an extension"),
        (_REOPENED, "the submission was reopened"),
    ):
        if pattern.search(status):
            return f'{reason} (Moodle says "{status}")'
    return ""


def _changeable_column(sheet: ClassList, status: int | None) -> int | None:
    """In every language, "Grade can be changed" comes just before the first "Last modified (...)"."""
    before = (at - 1 for at, title in enumerate(sheet.header) if at > (status or 0) and title.endswith((")", "\uff09")))
    return sheet.column("grade can be changed") or next(before, None)


def _due_column(sheet: ClassList, status: int | None) -> int | None:
    """If anyone has an override, three dates follow the status: the opening, the due date and the cut-off."""
    if (named := sheet.column("due date")) is not None or status is None:
        return named
    cells = {text_at(row, status + step) for row in sheet.rows for step in (1, 2, 3)} - {"", "-"}
    return status + 2 if all(re.search(r"\d{4}.*\d[:.h]\d\d", cell) for cell in cells) else None


def _by_due_dates(texts: Sequence[str], statuses: Sequence[str]) -> list[str]:
    """The class's due date is the commonest one. A date that cannot be read may be the later one."""
    counts = Counter(texts)
    dates = {text: _date(text) for text in counts}
    commonest = [text for text in counts if counts[text] == max(counts.values())]
    earliest, now = min(filter(None, dates.values()), default=None), datetime.now()

    def reason(text: str, status: str) -> str:
        own = dates[text]
        for usual in commonest:
            theirs = dates[usual]
            if text != usual and (own is None or theirs is None or own > theirs):
                return f"the student's due date is {text or 'not set'}, while the class's is {usual or 'not set'}"
        handed_in_early = own == earliest and is_submitted(status)
        return f"the work is not due until {text}" if own and now < own < datetime.max and not handed_in_early else ""

    return [reason(text, status) for text, status in zip(texts, statuses)]


def _date(text: str) -> datetime | None:
    """None if it cannot be read. To have no due date is to have the latest of all."""
    if text in ("", "-"):
        return datetime.max
    text = text.lower()
    date, time = next(filter(None, (form.search(text) for form in _DATES)), None), _TIME.search(text)
    if not (date and time):
        return None
    named = (number for number, start in enumerate(_MONTHS.split(), 1) if re.match(start, date["month"]))
    month = int(date["month"]) if date["month"].isdecimal() else next(named, 0)
    hour = int(time["hour"]) % 12 + 12 * (time["half"] == "p") if time["half"] else int(time["hour"])
    try:
        return datetime(int(date["year"]), month, int(date["day"]), hour, int(time["minute"]))
    except ValueError:
        return None

"""Row and column numbers drawn around a grid."""

from collections.abc import Sequence

from .lines import EMPTY, Line, filled, plain, repeated, unpacked
from .symbols import Alphabet

_SUSPECT_LENGTH = 4  # real boards often begin 0 1 2, and hardly ever 0 1 2 3


def counts_up(labels: Sequence[str], *, anywhere: bool = False) -> bool:
    """Whether `labels` go up by one from 0, 1 or A, or from `anywhere`. Narrow rulers show the last digit."""
    first = labels[0].rstrip(":.)") if labels else ""
    if first in ("A", "a"):
        return all(label.rstrip(":.)") == _letters(i, first) for i, label in enumerate(labels))
    if not (first.isdecimal() and len(first) < 9 and (anywhere or int(first) < 2)):
        return False
    return all(label.rstrip(":.)") in (str(i), f"{i:02}", str(i % 10)) for i, label in enumerate(labels, int(first)))


def _letters(index: int, first: str) -> str:
    """A spreadsheet's name for a column."""
    return (_letters(index // 26 - 1, first) if index >= 26 else "") + chr(ord(first) + index % 26)


def without_rulers(rows: list[Line], alphabet: Alphabet, header: bool | None) -> list[Line] | None:
    """The grid inside its rulers, or None if it has none."""
    if header is False or len(rows) < 2:
        return None
    top, ruler = rows[0], filled(rows[0])
    body = rows[2:] if repeated(rows[1]) == "-" else rows[1:]  # a Markdown table underlines its first row
    if len(body) > 1 and counts_up(ruler) and filled(body[-1]) == ruler and _labelled(body[:-1]):
        body = body[:-1]  # the ruler is repeated below
    if _has_empty_corner(top) and counts_up(ruler, anywhere=True) and _labelled(body, anywhere=len(body) > 1):
        inner = _without_labels(body, len(ruler))
        if any(len(row.cells) == len(ruler) for row in inner):
            return inner
    if _labelled(body) and counts_up(ruler[1:]) and len(ruler) == len(body[0].cells):  # a filled corner
        labels = [*ruler, *(row.cells[0] for row in body)]
        length = min(len(ruler), len(body) + 1)
        if length > 2 and _is_ruler(top, "row and column", labels, length, alphabet, header):
            return _without_labels(body, None)
    return _without_unproven_rulers(rows, alphabet, header)


def _without_unproven_rulers(rows: list[Line], alphabet: Alphabet, header: bool | None) -> list[Line] | None:
    top = rows[0]
    has_top = counts_up(top.cells) and _is_ruler(top, "row", top.cells, len(top.cells), alphabet, header)
    rows = rows[has_top:]
    first, is_long = rows[0], len(rows) >= _SUSPECT_LENGTH
    # A short first column counts up by chance too often for a --header that the first row explains.
    if _labelled(rows) and len(first.cells) > 1 and (is_long or not has_top):
        # Labels are proven by one that is no cell, or by packed rows set off from them.
        labels = [row.cells[0] for row in rows] + list(first.cells[1:] if len(first.cells) == 2 else ())
        if _is_ruler(first, "column", labels if first.separator else (), len(rows), alphabet, header):
            return _without_labels(rows, None)
    return rows if has_top else None


def _labelled(rows: list[Line], *, anywhere: bool = False) -> bool:
    return counts_up([row.cells[0] if row.cells else "" for row in rows], anywhere=anywhere)


def _has_empty_corner(top: Line) -> bool:
    # Pasting can lose a first line's indent, but a short run without one may be a row that lacks a cell.
    indented = top.cells[0] == EMPTY or plain(top.raw).lstrip("|")[:1].isspace()
    return indented or len(top.cells) >= _SUSPECT_LENGTH


def _without_labels(rows: list[Line], width: int | None) -> list[Line]:
    both_sides = all(len(row.cells) > 2 and row.cells[0] == row.cells[-1] for row in rows)
    end = -1 if both_sides and width is not None and len(rows[0].cells) != width + 1 else None
    return [unpacked(row.holding(row.cells[1:end])) for row in rows]


def _is_ruler(
    line: Line, what: str, labels: Sequence[str], length: int, alphabet: Alphabet, header: bool | None
) -> bool:
    """Decide on a run that counts up, but lacks the empty corner that would prove it a ruler."""
    if length > 1 and (header or not alphabet.known.issuperset(labels)):
        return True
    if length >= _SUSPECT_LENGTH:
        raise line.fault(f"the first {what} may be a ruler: pass --header if so, or else --no-header")
    return False

"""Row and column numbers drawn around a grid."""

from collections.abc import Sequence

from .lines import EMPTY, Line, filled, plain, unpacked
from .symbols import Alphabet

_SUSPECT_LENGTH = 4  # real boards often begin 0 1 2, and hardly ever 0 1 2 3


def counts_up(labels: Sequence[str]) -> bool:
    """Whether `labels` go up by one from 0, 1 or A. Narrow rulers show only the last digit."""
    first = labels[0].rstrip(":.)") if labels else ""
    if first in ("A", "a"):
        return all(label.rstrip(":.)") == _letters(i, first) for i, label in enumerate(labels))
    if first not in ("0", "1", "00", "01"):
        return False
    return all(
        label.rstrip(":.)") in (str(i), f"{i:02}", str(i % 10)) for i, label in enumerate(labels, int(first))
    )


def _letters(index: int, first: str) -> str:
    """A spreadsheet's name for a column."""
    return (_letters(index // 26 - 1, first) if index >= 26 else "") + chr(ord(first) + index % 26)


def without_rulers(rows: list[Line], alphabet: Alphabet, header: bool | None) -> tuple[list[Line], bool]:
    """The grid inside its rulers, and whether it had any."""
    if header is False or len(rows) < 2:
        return rows, False
    top, body = rows[0], rows[1:]
    ruler = filled(top)
    if len(body) > 1 and counts_up(ruler) and filled(body[-1]) == ruler and _labelled(body[:-1]):
        body = body[:-1]  # the ruler is repeated below
    if _labelled(body):
        inner = _without_labels(body, len(ruler))
        if counts_up(ruler) and _has_empty_corner(top) and any(len(row.cells) == len(ruler) for row in inner):
            return inner, True
        if counts_up(ruler[1:]) and len(ruler) == len(body[0].cells):  # something is written in the corner
            labels = [*ruler, *(row.cells[0] for row in body)]
            if _is_ruler(top, labels, min(len(ruler), len(rows)), alphabet, header, "row and column"):
                return inner, True
    has_top = counts_up(top.cells) and _is_ruler(top, top.cells, len(top.cells), alphabet, header, "row")
    rows = rows[has_top:]
    if _labelled(rows) and len(rows[0].cells) > 1:
        labels = [cell for row in rows for cell in row.cells[:2]]
        if _is_ruler(rows[0], labels, len(rows), alphabet, header, "column"):
            return _without_labels(rows, None), True
    return rows, has_top


def _labelled(rows: list[Line]) -> bool:
    return counts_up([row.cells[0] if row.cells else "" for row in rows])


def _has_empty_corner(top: Line) -> bool:
    # Pasting often loses the indent of a first line, but a short run without one may be a row that lacks a cell.
    indented = top.cells[0] == EMPTY or plain(top.raw).lstrip("|")[:1].isspace()
    return indented or len(top.cells) >= _SUSPECT_LENGTH


def _without_labels(rows: list[Line], width: int | None) -> list[Line]:
    both_sides = all(len(row.cells) > 2 and row.cells[0] == row.cells[-1] for row in rows)
    end = -1 if both_sides and width is not None and len(rows[0].cells) != width + 1 else None
    return [unpacked(row.holding(row.cells[1:end])) for row in rows]


def _is_ruler(
    line: Line, labels: Sequence[str], length: int, alphabet: Alphabet, header: bool | None, what: str
) -> bool:
    """Decide on a run that counts up, but lacks the empty corner that would prove it a ruler."""
    if length < 2:
        return False
    if header:
        return True
    if what != "column" or length >= _SUSPECT_LENGTH or not isinstance(line.cells, str):
        if not alphabet.known.issuperset(labels):
            return True  # it cannot be cells
    if length >= _SUSPECT_LENGTH:
        cause = f"the first {what} may be a ruler: pass --header if so, or --no-header if these are cells"
        raise line.fault(cause)
    return False

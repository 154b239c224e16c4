"""Row and column numbers drawn around a grid."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from ...core.board import CLUES
from ...core.errors import BoardError, Choice
from ..symbols.alphabet import FIXED, KNOWN
from .cutting import Cut, cut, cut_at, trimmed, unquoted

IS_RULER, IS_CELLS = Choice("It is a size or ruler", "header", True), Choice("It is cells", "header", False)
_SUSPECT_LENGTH = 4  # real boards often begin 0 1 2, and hardly ever 0 1 2 3
_LABEL = re.compile(r"[\s|,;\[]*+([0-9]++|[A-Za-z]{1,2}+)(:|[.)\]](?=[\s|\[])|(?=[\s|,;\[]|$))")


class Labelled(NamedTuple):
    """Rows with their labels taken off. Labels are `set_off` if they are written unlike cells."""

    labels: list[str]
    lines: list[str]
    set_off: bool

    def without_right(self) -> list[str] | None:
        """The lines without their labels again at the right, if all have them."""
        ends = [line.rstrip(" |") for line in self.lines]
        return list(map(str.removesuffix, ends, self.labels)) if all(map(str.endswith, ends, self.labels)) else None


def labels_in(line: str) -> list[str]:
    """A line as the labels of a ruler, which may be packed."""
    labels = re.findall(r'[^\s|,;"\[\]]+', line)
    return list(labels[0]) if len(labels) == 1 else labels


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


def is_ruler_line(line: str) -> bool:
    labels = labels_in(line[:20_000])
    return len(labels) > 1 and (counts_up(labels) or (len(labels) > 3 and counts_up(labels[1:])))


def has_both_rulers(lines: list[str]) -> bool:
    """Whether there are labels on both axes, with an empty corner. Those cannot be cells."""
    if len(lines) < 2 or not any(is_ruler_line(line) for line in lines[:2]):
        return False
    try:
        return _inside_both(unquoted(lines), range(len(lines)), corner=0) is not None
    except BoardError:
        return False


def without_rulers(lines: list[str], numbers: Sequence[int], header: bool | None) -> Cut | None:
    """The grid inside its rulers, or None if it has none."""
    if header is False or len(lines) < 2:
        return None
    lines = unquoted(lines)
    if inner := _inside_both(lines, numbers, corner=0):
        return inner
    is_below = len(lines) > 2 and is_ruler_line(lines[-1])  # as under a chessboard
    if is_below and (inner := _inside_both([lines[-1], *lines[:-1]], [numbers[-1], *numbers[:-1]], corner=0)):
        return inner
    top = labels_in(lines[0]) if is_ruler_line(lines[0]) else []
    if len(top) > 2 and (inner := _inside_both(lines, numbers, corner=1)):
        labels = [*top, *(labels_in(line)[0] for line in lines[1:12])]
        length = min(len(top), len(lines))
        if length > 2 and _is_ruler("row and column", labels, length, "", header, lines, numbers[0]):
            return inner
    return _inside_one(lines, numbers, top, header)


def _inside_both(lines: list[str], numbers: Sequence[int], corner: int) -> Cut | None:
    """The grid under a top ruler and beside row labels, with `corner` symbols where the two meet."""
    has_tens = len(lines) > 2 and _are_tens(lines[0], lines[1])
    top, body, numbers = lines[has_tens], lines[has_tens + 1 :], numbers[has_tens + 1 :]
    ruler = labels_in(top)[corner:] if len(top) < 100_000 else []
    # Pasting can lose a first line's indent, but a short run without one may be a row that lacks a cell.
    is_indented = top.lstrip("|")[:1] in (" ", "\t", ",", ";", "|") or len(ruler) >= _SUSPECT_LENGTH
    if not counts_up(ruler, anywhere=not corner) or not (corner or is_indented):
        return None
    if len(body) > 1 and labels_in(body[-1])[corner:] == ruler:
        body, numbers = body[:-1], numbers[:-1]  # the ruler is repeated below
    glued = len(top) - len(top.lstrip()) or 1
    labelled = _labelled(body, anywhere=len(body) > 1 and not corner) or _with_glued_labels(body, glued)
    if labelled is None:
        return None
    tries = filter(None, [labelled.lines, labelled.without_right()])
    # A ruler that begins above the labels has lost its indent, and no longer shows the columns.
    guide = top if corner or top[: body[0].index(labelled.labels[0]) + 1].strip(" |") == "" else ""
    return next(filter(None, (_under(guide, len(ruler), rows, numbers) for rows in tries)), None)


def _are_tens(upper: str, lower: str) -> bool:
    """Whether two lines are one ruler, with the tens above the units."""
    units, tens = "".join(labels_in(lower)), "".join(labels_in(upper))
    if len(units) < 10 or not tens or not units.isdigit() or not counts_up(units):
        return False
    every = "".join(str(column // 10 % 10) for column in range(int(units[0]), int(units[0]) + len(units)))
    each_once = "".join(dict.fromkeys(every))
    return tens.lstrip("0") in (every.lstrip("0"), each_once.lstrip("0"))


def _inside_one(lines: list[str], numbers: Sequence[int], top: list[str], header: bool | None) -> Cut | None:
    """The grid inside a ruler on the top or the left alone. With no empty corner to prove it, it may be cells."""
    inner = _under(lines[0], len(top), lines[1:], numbers[1:]) if counts_up(top) else None
    if inner and _is_ruler("row", top, len(top), inner.grid.rows[0], header, lines, numbers[0]):
        lines, numbers = lines[1:], numbers[1:]
    else:
        inner = None
    # A short first column counts up by chance too often for a header option that the first row explains.
    labelled = _labelled(lines, anywhere=False, may_descend=False) or _with_glued_labels(lines, 1)
    if labelled is None or (inner and len(lines) < _SUSPECT_LENGTH) or not all(map(str.strip, labelled.lines)):
        return inner
    beside = "".join(line.lstrip(" \t|,;")[:1] for line in labelled.lines[:100])
    if _is_ruler(
        "column", labelled.labels, len(lines), beside, header or (labelled.set_off or None), lines, numbers[0]
    ):
        return cut((len(lines) >= _SUSPECT_LENGTH and labelled.without_right()) or labelled.lines, numbers)
    return inner


def _is_ruler(
    what: str, labels: Sequence[str], length: int, beside: str, header: bool | None, lines: list[str], line: int
) -> bool:
    """Whether labels that count up are a ruler. Raises if they may as well be cells. `beside` are the cells by them.

    Letters may name hidden cells if they lie along a line of clues, or if the alphabet goes on in the grid.
    """
    if length < 2:
        return False
    are_letters = all(map(str.isalpha, labels))
    may_be_lettered = are_letters and "0" not in beside and 3 * sum(map(beside.count, CLUES)) >= len(beside) > 0
    if are_letters and len(labels[-1]) == 1:
        later = (chr(code) for code in range(ord(labels[-1]) + 1, ord(labels[-1]) + 3))
        grid = "".join(lines[:100])
        may_be_lettered |= any(name in grid for name in later if name.isalpha() and name not in FIXED | KNOWN)
    if header or not (may_be_lettered or set(CLUES).issuperset(labels)):
        return True
    if may_be_lettered or length >= _SUSPECT_LENGTH:
        raise BoardError(
            f"the first {what} may be a ruler, or cells", line=line, column=1, choices=[IS_RULER, IS_CELLS]
        )
    return False


def _labelled(lines: list[str], *, anywhere: bool, may_descend: bool = True) -> Labelled | None:
    if len(lines) > 3 and not _labelled(lines[:3], anywhere=True):
        return None  # before a million lines are searched
    found = [match for match in takewhile(bool, map(_LABEL.match, lines)) if match]
    labels = [match[1] for match in found]
    descends = may_descend and len(labels) > 1 and counts_up(labels[::-1], anywhere=anywhere)
    if len(found) < len(lines) or not (counts_up(labels, anywhere=anywhere) or descends):
        return None
    if len({match[2] for match in found}) > 1:
        return None
    rests = [match.string[match.end() :] for match in found]
    separator = rests[0].lstrip(" ")[:1]
    if separator in (",", ";", "\t") or (separator == "|" and not rests[0].rstrip().endswith("|")):
        bare = [rest.lstrip(" ").removeprefix(separator) for rest in rests]
    else:
        bare = rests
    # Blanks take the label's place, so that the cells stay under the ruler.
    kept = (
        bare if bare is not rests and separator != "|" else [rest.rjust(len(line)) for rest, line in zip(bare, lines)]
    )
    return Labelled(labels, kept, found[0][2] in (":", ".", ")") or _is_set_off(rests, separator))


def _is_set_off(rests: Iterable[str], separator: str) -> bool:
    """Whether the labels are followed by a separator that the cells do not have between them, as in `1 ??2?`."""
    insides = [rest.strip(" \t|,;") for rest in rests]
    mark = separator if separator in "|,;\t" else " "
    return all(len(inside) > 1 and mark not in inside for inside in insides[:100])


def _with_glued_labels(lines: list[str], length: int) -> Labelled | None:
    """Packed rows that begin with their label: `0001???` is row 0."""
    if not counts_up([line[:length].strip() for line in lines[:12]]) or re.search(r"[\s|,;]", lines[0].strip()):
        return None
    labels = [line[:length].strip() for line in lines]
    return Labelled(labels, [" " * length + line[length:] for line in lines], False) if counts_up(labels) else None


def _under(top: str, width: int, lines: list[str], numbers: Sequence[int]) -> Cut | None:
    """The rows as `width` cells each, or None. The ruler's own columns show where blank cells are."""
    spans = [found.span() for found in re.finditer(r"[^\s|]+", top)]
    spans = [(at, at + 1) for at in range(*spans[0])] if len(spans) == 1 else spans
    for columns in [end - 1 for _, end in spans[-width:]], [start for start, _ in spans[-width:]]:
        if len(columns) == width and (aligned := cut_at(lines, numbers, columns)):
            return aligned
    try:
        loose = cut(lines, numbers)
    except BoardError:
        if width >= _SUSPECT_LENGTH and width in map(len, map(labels_in, lines[:3])):
            raise  # the ruler is right, and a row is damaged
        return None
    grid = loose.grid if loose.grid.width == width and (loose.is_boxed or loose.separator) else trimmed(loose.grid)[0]
    return loose._replace(grid=grid, is_boxed=True) if grid.width == width and grid.height == len(lines) else None

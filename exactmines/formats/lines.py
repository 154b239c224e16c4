"""From text to lines, and from a line to its cells. Nothing here knows what a symbol means."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import BoardError
from .reading import too_many_cells

EMPTY = "\ue000"
"""Stands for an empty cell, so that a row of cells can be a string."""

_PLAIN = {
    **dict.fromkeys(range(0x2500, 0x2580), "+"),  # box drawing; the straight pieces follow
    **dict.fromkeys(map(ord, "─━═┄┅┈┉╌╍"), "="),
    **dict.fromkeys(map(ord, "│┃║┆┇┊┋╎╏¦"), "|"),
    **dict.fromkeys(map(ord, "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"), " "),
    **dict.fromkeys(map(ord, "\ufe0e\ufe0f\u20e3\u200b\u200e\u200f\u2060\ufeff"), ""),  # a keycap is its digit
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **{0x2026: "...", 0x2013: "-", 0x2212: "-", 0x201C: '"', 0x201D: '"'},  # a word processor's corrections
    ord(EMPTY): "\ufffd",
}


class Line(NamedTuple):
    """A line as it was written, and cut into cells: a string if each is one character, or else a list."""

    number: int
    raw: str
    cells: Sequence[str]
    separator: str = ""

    def fault(self, cause: str, *, at: str = "") -> BoardError:
        """An error that points to the first `at` in this line."""
        found = re.search(r"(?:^|(?<=[,;|\t]))[ \"]*(?:[,;|\t]|$)", self.raw) if at == EMPTY else None
        index = found.start() if found else max(self.raw.find(at), 0)
        return BoardError(cause, line=self.number, column=index + 1)

    def holding(self, cells: Sequence[str]) -> "Line":
        return Line(self.number, self.raw, compact(cells), self.separator)


def plain(text: str) -> str:
    """`text` with look-alike characters turned into ASCII, and without a terminal's colour codes."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;]{0,40}m", "", text)
    return text if text.isascii() else text.translate(_PLAIN)


def numbered(text: str, max_cells: int) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, each with its number."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")  # csv.writer on Windows doubles the \r
    for end in "\r\x85\u2028\u2029":
        text = text.replace(end, "\n")
    if text.count("\n") > 2 * max_cells + 10_000:
        raise too_many_cells(max_cells)
    return ((number, raw) for number, raw in enumerate(text.split("\n"), 1) if raw)


def cut(number: int, raw: str, max_cells: int) -> Line:
    """Cut a line at whichever separator it has. Without one, each character is a cell."""
    text = plain(raw).replace('"', "")
    inner = text.strip()
    if inner.startswith("|") or inner.endswith("|"):
        text = inner.removeprefix("|").removesuffix("|")
        inner = text.strip()
    separator = _separator(text, inner)
    if not separator:
        return Line(number, raw, inner)
    if len(inner) > 2 * max_cells and inner.count(separator) > (4 if separator == " " else 1) * max_cells + 99:
        raise too_many_cells(max_cells)
    if separator == " ":
        return Line(number, raw, compact(inner.split()), separator)
    cells = [cell.strip() or EMPTY for cell in text.split(separator)]
    if separator in "|\t" and any(" " in cell for cell in cells):  # the bar or tab only sets off a ruler
        return Line(number, raw, compact(inner.replace("|", " ").split()), " ")
    return Line(number, raw, compact(cells), separator)


def _separator(text: str, inner: str) -> str:
    for separator in ";,|\t ":
        if separator in inner:
            return separator
    return "\t" if "\t" in text and len(inner) <= 1 else ""  # a sheet's row with one filled cell, or none


def compact(cells: Sequence[str]) -> Sequence[str]:
    if isinstance(cells, str):
        return cells
    joined = "".join(cells)
    return joined if len(joined) == len(cells) else cells


def filled(line: Line) -> Sequence[str]:
    """The cells that are not empty."""
    if isinstance(line.cells, str):
        return line.cells.replace(EMPTY, "")
    return [cell for cell in line.cells if cell != EMPTY]


def repeated(line: Line) -> str:
    """The symbol of a line that has only one, or else an empty string."""
    cells = filled(line)
    return cells[0] if cells and cells.count(cells[0]) == len(cells) else ""


def unpacked(line: Line) -> Line:
    """A line whose only cell is a whole packed row, as that row."""
    if isinstance(line.cells, str) or len(cells := filled(line)) != 1:
        return line
    return cut(line.number, cells[0], len(cells[0]))._replace(raw=line.raw)

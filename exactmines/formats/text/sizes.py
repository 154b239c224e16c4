"""Bare numbers above a grid: its size, its total, or both."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...core.board import CLUES, Cell
from ...core.errors import BoardError
from ..grid import BLANK, Grid
from ..reading import Count
from ..statements import Statements
from .cutting import Cut, cut, trimmed, without_edges
from .rulers import IS_CELLS, IS_RULER, counts_up, labels_in, without_rulers
from .shapes import Look


class GridLines(NamedTuple):
    """The lines of one grid, with any rulers and header, and how the user says to cut them."""

    lines: list[str]
    numbers: Sequence[int]
    header: bool | None
    blank_is_cell: bool

    def below(self, count: int) -> "GridLines":
        return self._replace(lines=self.lines[count:], numbers=self.numbers[count:])

    def cut(self) -> tuple[Cut, list[str]]:
        if inner := without_rulers(self.lines, self.numbers, self.header):
            return inner, ["skipped the rulers"]
        return cut(self.lines, self.numbers, blank_is_cell=self.blank_is_cell), []


class _Header(NamedTuple):
    lines: int
    numbers: list[int]
    is_strict: bool = False
    """JSMinesweeper's WIDTHxHEIGHTxMINES, which is never a row and has one order."""

    def describes(self, grid: Grid) -> bool:
        size = [grid.width, grid.height]
        return self.numbers[:2] == size or (not self.is_strict and self.numbers[:2] == size[::-1])


def numbers_in(line: str) -> list[int]:
    """The line as one to three whole numbers, or [] if it is anything else."""
    if len(line) > 10_000:
        return []
    parts = re.split(r" ?[xX\xd7] ?| *[,;\t] *| +", line.replace('"', "").strip(" \t,;"))
    is_size = len(parts) <= 3 and all(re.fullmatch(r"0|[1-9][0-9]{0,29}", part) for part in parts)
    return list(map(int, parts)) if is_size else []


def find_grid(rows: GridLines, statements: Statements) -> tuple[Cut, list[str]]:
    """The grid, and notes on what was left out. What a header states goes to `statements`."""
    if rows.header is not False and (start := _irvine_start(rows.lines)):
        statements.take(rows.numbers[1], f"start: {start[0]},{start[1]}")
        note = f"took lines {rows.numbers[0]} and {rows.numbers[1]} for the size and start of a UC Irvine world"
        return cut(rows.lines[2:], rows.numbers[2:])._replace(is_boxed=True, is_sized=True), [note]
    size = None if rows.header is False else _size_header(rows.lines)
    if size and (found := _under_header(size, rows, statements)):
        return found
    if rows.header is not False and _is_total(rows):
        statements.add_unlabelled(numbers_in(rows.lines[0])[0], rows.lines[0].strip(' \t,;"'), rows.numbers[0])
        rows = rows.below(1)
    if len({side for side, _, _ in statements.sides}) == 2 and rows.header is None:
        for sized, notes in _readings(rows):
            if statements.has_size(sized.grid.height, sized.grid.width):
                return sized, notes
    return rows.cut()


def _irvine_start(lines: list[str]) -> Cell | None:
    """The first click of a UC Irvine world: `ROWS COLS`, `X Y` from 1 at the bottom left, then rows of 0 and 1."""
    match list(map(numbers_in, lines[:2])):
        case [[height, width], [x, y]] if height == len(lines) - 2 and 1 <= x <= width and 1 <= y <= height:
            rows = map(labels_in, lines[2:])
            if all(len(row) == width and {"0", "1"}.issuperset(row) for row in rows):
                return height - y, x - 1
    return None


def _size_header(lines: list[str]) -> _Header | None:
    """The first lines, if they have the form of a size."""
    first, *rest = map(numbers_in, lines[:2])
    if len(first) > 1 and 0 not in first[:2]:
        crosses = sum(map(lines[0].lower().count, "x\xd7"))
        return _Header(1, first, is_strict=crosses == 2 and " " not in lines[0].strip())
    return _Header(2, first + rest[0]) if rest and len(first) == len(rest[0]) == 1 else None


def _is_total(rows: GridLines) -> bool:
    """Whether the first line is a lone number that cannot be a row, not even a damaged one."""
    if len(rows.lines) < 2 or len(numbers_in(rows.lines[0])) != 1:
        return False
    line, look = rows.lines[0].strip(' \t,;"'), Look([row[:20_000] for row in rows.lines[1:9]])
    if len(rows.lines[0]) == len(rows.lines[1]) or len(line) > 7 or (rows.blank_is_cell and line in CLUES):
        return False
    if look.is_parted or not set(CLUES).issuperset(line):
        return True  # a clue never stands alone among blank 0s
    is_clear = look.is_regular or len(line) == 1 or "0" in line or not re.match("[1-8]{2}| ", rows.lines[1])
    return is_clear and len(line) < look.width - 1


def _under_header(size: _Header, rows: GridLines, statements: Statements) -> tuple[Cut, list[str]] | None:
    """The grid below `size`, or None if those lines are rows after all."""
    line, (a, b), rest = rows.numbers[0], size.numbers[:2], rows.below(size.lines)
    if size.is_strict:
        statements.limit.check_area(b, a, line=line)
    may_be_rows = not size.is_strict and _may_be_rows(rows.lines[: size.lines], rest.lines)
    could_fit = len(rest.lines) >= min(a, b) and (not may_be_rows or len(rest.lines) <= 2 * max(a, b) + 4)
    found = next((found for found in _readings(rest) if size.describes(found[0].grid)), None) if could_fit else None
    if found is None:
        if may_be_rows:
            return None
        statements.limit.check_area(b, a, line=line)
        if not rest.lines:
            raise BoardError("no board: no rows follow the size", line=line, column=1)
        grid = trimmed(rest._replace(header=False).cut()[0].grid)[0]
        cause = f"the header gives a size of {a}x{b}, but the grid is {grid.width}x{grid.height} (columns x rows)"
        raise BoardError(cause, line=line, column=1)
    if rows.header is None and may_be_rows and _are_like(rows.lines[: size.lines], rest.lines):
        raise BoardError("this may be a size header or a row", line=line, column=1, choices=[IS_RULER, IS_CELLS])
    if len(size.numbers) == 3:
        statements.counts.append(Count(size.numbers[2], rows.lines[0].strip(), line))
    return found[0], [f"took line {line} for a size header", *found[1]]


def _readings(rows: GridLines) -> Iterator[tuple[Cut, list[str]]]:
    """The grid with and without whatever might be rulers, margins or a border, for a stated size to choose from."""
    for header in (False, True):
        with suppress(BoardError):
            whole, notes = rows._replace(header=header).cut()
            for grid in trimmed(whole.grid)[0], whole.grid:
                yield whole._replace(grid=grid, is_boxed=True, is_sized=True), notes
            bare, left_out = without_edges(trimmed(whole.grid)[0])
            if left_out and bare.rows:
                yield whole._replace(grid=bare, is_boxed=True, is_sized=True), [*notes, left_out]


def _may_be_rows(first: list[str], rest: list[str]) -> bool:
    """Whether numbers that look like a size could be rows of the grid, even faulty ones."""
    cells = [cell for line in first for cell in (labels_in(line) if "x" not in line.lower() else line.strip())]
    if not rest:
        return all(len(cell) == 1 for cell in cells)
    look = Look([row[:20_000] for row in rest[:8]])
    if counts_up(cells, anywhere=first[0][0] in " \t,;|") and len(first) == 1:
        return True
    if any(len(cell) > 1 for cell in cells) and look.is_parted:
        return _is_like(first[0], look) and {"10", "11", "12"}.issuperset(cell for cell in cells if len(cell) > 1)
    has_blanks = not look.is_regular and any(
        BLANK * (1 + look.is_parted) in row or row[0] == BLANK for row in look.rows
    )
    has_blanks |= first[0].endswith("  ") and len(first[0]) == len(rest[0])
    return (
        has_blanks
        or _is_like(first[0], look)
        or (len(first) == 2 and (len(first[1].strip()) > 2 or look.fits(first[1])))
    )


def _are_like(first: list[str], rest: list[str]) -> bool:
    look = Look([row[:20_000] for row in rest[:8]])
    return all(_is_like(line, look) and set(CLUES + "xX").issuperset("".join(labels_in(line))) for line in first)


def _is_like(line: str, look: Look) -> bool:
    return look.fits(line) or (look.is_parted and look.cells_in(line) == look.width and look.has_style_of(line))

"""From sifted lines to a rectangle of cells: size headers, a spreadsheet's padding, and edges in doubt."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..errors import BoardError
from ..wording import counted
from .facts import Facts
from .lines import EMPTY, Line, filled, repeated
from .reading import Count, check_cells
from .rulers import counts_up, without_rulers
from .sifting import gather, sift
from .symbols import Alphabet, symbols_in, unknown_symbol


class Grid(NamedTuple):
    """Rows of one length. `edges` are the lines among them that may be a border instead."""

    rows: list[Line]
    edges: list[Line]
    titles: list[Line]
    notes: list[str]

    def without_edges(self) -> "Grid":
        numbers = {edge.number for edge in self.edges}
        rows = [row for row in self.rows if row.number not in numbers]
        return Grid(rows, [], self.titles, [*self.notes, f"took line {min(numbers)} for a border"])


class _Header(NamedTuple):
    lines: list[Line]
    numbers: list[int]
    strict: bool = False
    """JSMinesweeper's WIDTHxHEIGHTxMINES, which is never a row and has one order."""

    def describes(self, grid: Grid) -> bool:
        size = [len(grid.rows[0].cells), len(grid.rows)]
        return self.numbers[:2] == size or (not self.strict and self.numbers[:2] == size[::-1])


def find_grid(text: str, alphabet: Alphabet, header: bool | None, facts: Facts) -> Grid:
    """The grid of a text. What the other lines state, and which were skipped, goes to `facts`."""
    lines, prose = gather(text, alphabet, facts)
    size = None if header is False else _size_header(lines)
    grid = _under_header(size, lines, prose, alphabet, header, facts) if size else None
    grid = grid or _body(lines, prose, alphabet, header)
    for title in grid.titles:
        facts.skip_title(title.number, title.raw)
    # A gap among rows that otherwise follow each other may part two boards, so it does not pass in silence.
    gaps = [above.number + 1 for above, below in pairwise(grid.rows) if below.number > above.number + 1]
    if gaps and 2 * len(gaps) < len(grid.rows):
        grid.notes.append(f"read the rows above and below line {gaps[0]} as one board")
    return grid


def _numbers(line: Line) -> list[int]:
    """The line as a few whole numbers, or [] if it is anything else."""
    if len(line.cells) > 10_000:
        return []
    text = (" " if line.separator else "").join(line.cells).strip(EMPTY + " ")
    parts = re.split(r" ?[xX\xd7] ?| ", text)
    is_size = len(parts) <= 3 and all(re.fullmatch(r"0|[1-9][0-9]{0,29}", part) for part in parts)
    return list(map(int, parts)) if is_size else []


def _size_header(lines: list[Line]) -> _Header | None:
    """The first lines, if they have the form of a size."""
    first = [line for line in lines[:200] if not line.raw.lstrip().startswith("#") and not _is_ornament(line)][:2]
    numbers = [_numbers(line) for line in first]
    if numbers and len(numbers[0]) > 1 and 0 not in numbers[0][:2]:
        crosses = sum(map(first[0].raw.lower().count, "x\xd7"))
        return _Header(first[:1], numbers[0], strict=crosses == 2 and " " not in first[0].raw.strip())
    if len(numbers) == 2 and len(numbers[0]) == len(numbers[1]) == 1:
        return _Header(first, numbers[0] + numbers[1])
    return None


def _is_ornament(line: Line) -> bool:
    return repeated(line) in ("-", "~") or not filled(line)


def _under_header(
    size: _Header, lines: list[Line], prose: list[Line], alphabet: Alphabet, header: bool | None, facts: Facts
) -> Grid | None:
    """The grid below `size`, or None if those lines are rows after all."""
    first, (a, b) = size.lines[0], size.numbers[:2]
    rest = [line for line in lines if line.number > size.lines[-1].number]
    if size.strict:
        check_cells(b, a, facts.max_cells, line=first.number)
    grid = next(filter(size.describes, _readings(rest, prose, alphabet)), None)
    if grid is None:
        if not size.strict and _may_be_rows(size, lines, prose, alphabet):
            return None
        check_cells(b, a, facts.max_cells, line=first.number)
        rows = _body(rest, prose, alphabet, False).rows
        found = f"{len(rows[0].cells)}x{len(rows)} (columns x rows)"
        raise first.fault(f"the header gives a size of {a}x{b}, but the grid is {found}")
    if header is None and not size.strict and all(_is_like(x, grid.rows[0], alphabet) for x in size.lines):
        raise first.fault("this may be a size header or a row: pass --header or --no-header")
    if len(size.numbers) == 3:
        facts.counts.append(Count(size.numbers[2], first.raw.strip(), first.number))
    return Grid(grid.rows, [], grid.titles, [f"took line {first.number} for a size header", *grid.notes])


def _readings(lines: list[Line], prose: list[Line], alphabet: Alphabet) -> Iterator[Grid]:
    """The grid with and without whatever might be rulers or a border, for a stated size to choose from."""
    for rulers in (False, True):
        try:
            grid = _body(lines, prose, alphabet, rulers)
        except BoardError:
            continue
        yield grid
        if 0 < len(grid.edges) < len(grid.rows):
            yield grid.without_edges()


def _may_be_rows(size: _Header, lines: list[Line], prose: list[Line], alphabet: Alphabet) -> bool:
    """Whether numbers that miss the grid's size are rows of it, even faulty ones, and not a wrong size."""
    first, last = size.lines[0], size.lines[-1]
    rows = [row for row in sift(lines, prose, alphabet)[0] if row.number > last.number]
    if not rows:
        return alphabet.known.issuperset(first.cells) or isinstance(first.cells, str)
    if not isinstance(first.cells, str) or bool(first.separator) != bool(rows[0].separator):
        return counts_up(filled(first), anywhere=first.raw[0] in " \t,;|")
    widths = {len(filled(row)) for row in rows}
    return len(filled(first)) in widths or counts_up(filled(first)) or (last is not first and len(last.cells) > 2)


def _is_like(line: Line, row: Line, alphabet: Alphabet) -> bool:
    cells = filled(line)
    same_shape = len(cells) == len(row.cells) and bool(line.separator) == bool(row.separator)
    return same_shape and alphabet.known.issuperset(cells)


def _body(lines: list[Line], prose: list[Line], alphabet: Alphabet, header: bool | None) -> Grid:
    rows, titles = sift(lines, prose, alphabet)
    if not rows:
        if titles:
            raise titles[0].fault("no board: no line is a row of cells; --symbols names unusual ones")
        raise BoardError("no board: the file is empty, or has no rows")
    notes = []
    if EMPTY not in alphabet.meanings and (columns := _empty_columns(rows)):
        rows = [row.holding([cell for i, cell in enumerate(row.cells) if i not in columns]) for row in rows]
        notes.append(f"skipped wholly empty columns ({len(columns)}); --symbols hidden=empty keeps them")
    if inner := without_rulers(rows, alphabet, header):
        rows = inner
        notes.append("skipped the rulers")
    check_rectangle(rows, alphabet)
    return Grid(rows, [] if inner else _edges(rows, alphabet), titles, notes)


def _empty_columns(rows: list[Line]) -> set[int]:
    if not any(EMPTY in row.cells for row in rows):
        return set()
    used = {col for row in rows for col, cell in enumerate(row.cells) if cell != EMPTY}
    return set(range(max(len(row.cells) for row in rows))) - used


def check_rectangle(rows: list[Line], alphabet: Alphabet) -> None:
    widths = Counter(len(row.cells) for row in rows)
    width = widths.most_common(1)[0][0]
    for row in rows:
        if len(row.cells) == width > 0:
            continue
        if strange := next((cell for cell in row.cells if cell not in alphabet.known), None):
            raise unknown_symbol(row, strange)
        cause = f"this row has {counted(len(row.cells), 'cell')}, but others have {width}"
        raise BoardError(cause, line=row.number, column=_column_of(row, width))


def _column_of(row: Line, index: int) -> int:
    """Where the cell at `index` stands in the line, or where the line ends."""
    position = 0
    for cell in row.cells[: index + 1]:
        position = max(row.raw.find(cell, position) + 1, position)
    return position + (index >= len(row.cells))


def _edges(rows: list[Line], alphabet: Alphabet) -> list[Line]:
    """The lines of one repeated `-` or `#` whose symbol stands in no other row."""
    between = rows[1:-1:2] if repeated(rows[0]) != "-" else rows[::2]
    is_ruled = len(between) > 2 and all(repeated(row) == "-" for row in between)  # a line under every row
    outer = {row.number: row for row in (rows[0], rows[-1], *(between if is_ruled else ()))}
    edges = [row for row in outer.values() if repeated(row) in ("-", "#") and repeated(row) not in alphabet.given]
    if not edges:
        return []
    numbers = {edge.number for edge in edges}
    used = symbols_in([row for row in rows if row.number not in numbers])
    return [edge for edge in edges if repeated(edge) not in used]

"""From sifted lines to a rectangle of cells: size headers, a spreadsheet's padding, and edges in doubt."""

import re
from collections import Counter
from typing import NamedTuple

from ..errors import BoardError
from .facts import Facts
from .lines import EMPTY, Line, filled
from .reading import Count, check_cells
from .rulers import without_rulers
from .sifting import gather, repeated, sift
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
    return grid


def _numbers(line: Line) -> list[int]:
    """The line as a few whole numbers, or [] if it is anything else."""
    if len(line.cells) > 10_000:
        return []
    parts = filled(line) if line.separator else ["".join(line.cells)]
    parts = re.split(r" ?[xX\xd7] ?| ", " ".join(parts))
    is_size = len(parts) <= 3 and all(re.fullmatch(r"0|[1-9][0-9]{0,29}", part) for part in parts)
    return list(map(int, parts)) if is_size else []


def _size_header(lines: list[Line]) -> _Header | None:
    """The first lines, if they have the form of a size."""
    first = [
        line for line in lines[:200] if not line.raw.lstrip().startswith("#") and not _is_ornament(line)
    ][:2]
    numbers = [_numbers(line) for line in first]
    if numbers and len(numbers[0]) > 1:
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
    try:
        body = _body(rest, prose, alphabet, header)
    except BoardError:
        if size.strict or not all(alphabet.known.issuperset(line.cells) for line in size.lines):
            raise
        if _reads(lines, prose, alphabet, header) or not _plainly_apart(size, rest):
            return None
        raise
    could_be_rows = not size.strict and all(_is_like(line, body.rows[0], alphabet) for line in size.lines)
    options = [body, body.without_edges()] if 0 < len(body.edges) < len(body.rows) else [body]
    grid = next(filter(size.describes, options), None)
    if grid is None:
        if not size.strict and (
            _reads(lines, prose, alphabet, header) or _is_damaged_row(size, body, alphabet)
        ):
            return None
        check_cells(b, a, facts.max_cells, line=first.number)
        found = f"{len(body.rows)} rows of {len(body.rows[0].cells)} cells"
        raise first.fault(f"the header gives a size of {a}x{b}, but the grid has {found}")
    if could_be_rows and header is None:
        raise first.fault("this may be a size header or a row: pass --header or --no-header")
    if len(size.numbers) == 3:
        facts.counts.append(Count(size.numbers[2], first.raw.strip(), first.number))
    return Grid(grid.rows, [], grid.titles, [f"took line {first.number} for a size header", *grid.notes])


def _reads(lines: list[Line], prose: list[Line], alphabet: Alphabet, header: bool | None) -> bool:
    try:
        rows = _body(lines, prose, alphabet, header).rows
    except BoardError:
        return False
    return len({bool(row.separator) for row in rows}) == 1 and alphabet.known.issuperset(rows[0].cells)


def _plainly_apart(size: _Header, rest: list[Line]) -> bool:
    """Whether the header is too unlike the lines below it to be one of them."""
    return bool(rest) and len(size.lines[0].cells) < len(rest[-1].cells) - 1


def _is_damaged_row(size: _Header, body: Grid, alphabet: Alphabet) -> bool:
    """Whether what looks like a size, as `123` above `456` does, is better reported as a faulty row."""
    line, row = size.lines[0], body.rows[0]
    near = abs(len(line.cells) - len(row.cells)) <= (len(size.lines) == 2 and len(line.cells) > 2)
    return (
        not size.strict
        and near
        and bool(line.separator) == bool(row.separator)
        and isinstance(line.cells, str)
    )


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
    if EMPTY not in alphabet.meanings:
        rows = _without_empty_columns(rows)
    rows, ruled = without_rulers(rows, alphabet, header)
    if ruled:
        notes.append("skipped the rulers")
    check_rectangle(rows, alphabet)
    return Grid(rows, [] if ruled else _edges(rows, alphabet), titles, notes)


def _without_empty_columns(rows: list[Line]) -> list[Line]:
    if not any(EMPTY in row.cells for row in rows):
        return rows
    kept = {col for row in rows for col, cell in enumerate(row.cells) if cell != EMPTY}

    return [row.holding([cell for col, cell in enumerate(row.cells) if col in kept]) for row in rows]


def check_rectangle(rows: list[Line], alphabet: Alphabet) -> None:
    widths = Counter(len(row.cells) for row in rows)
    width = widths.most_common(1)[0][0]
    for row in rows:
        if len(row.cells) == width > 0:
            continue
        if strange := next((cell for cell in row.cells if cell not in alphabet.known), None):
            raise unknown_symbol(row, strange)
        cause = f"this row has {len(row.cells)} cells, but others have {width}"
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
    edges = [
        row for row in outer.values() if repeated(row) in ("-", "#") and repeated(row) not in alphabet.given
    ]
    if not edges:
        return []
    numbers = {edge.number for edge in edges}
    used = symbols_in([row for row in rows if row.number not in numbers])
    return [edge for edge in edges if repeated(edge) not in used]

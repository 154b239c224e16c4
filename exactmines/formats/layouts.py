"""Layouts: grids of `*` and `.`, the [real] section of a `.board`, and MBF."""

from ..board import CLUES, MAX_CELLS
from ..errors import BoardError
from ..layout import Layout
from .facts import Facts, stated_total
from .grid import check_rectangle, find_grid
from .lines import Line
from .reading import quoted
from .symbols import Alphabet
from .toollib import sections

_MINES = ("*", "💣")


def from_text(text: str) -> Layout:
    facts = Facts(MAX_CELLS)
    grid = find_grid(text, Alphabet(), None, facts)
    if 0 < len(grid.edges) < len(grid.rows):
        grid = grid.without_edges()
    return _layout(grid.rows, ".", facts)


def from_real(text: str) -> Layout:
    facts = Facts(MAX_CELLS)
    if not (rows := sections(text, facts).get("[real]")):
        raise BoardError("no layout: the file has no rows under [real]; `exactmines solve` takes its [view]")
    check_rectangle(rows, Alphabet())
    return _layout(rows, CLUES + ".", facts)


def _layout(rows: list[Line], safe: str, facts: Facts) -> Layout:
    height, width = len(rows), len(rows[0].cells)
    facts.check_size(height, width)
    allowed = {*safe, *_MINES}
    for row in rows:
        if not allowed.issuperset(row.cells):
            cell = next(cell for cell in row.cells if cell not in allowed)
            cause = f"{quoted(cell)} is not a layout's * or . (`exactmines solve` takes what a player sees)"
            raise row.fault(cause, at=cell)
    mines = frozenset((r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell in _MINES)
    # The grid itself gives the count, so a title that cannot be read does no harm.
    counts = [count for count in facts.counts if count.number is not None]
    if (total := stated_total(counts, 0)) not in (None, len(mines)):
        raise BoardError(f"the file says {total} mines, but the layout has {len(mines)}", line=counts[0].line)
    return Layout(height=height, width=width, mines=mines, start=facts.start)


def from_mbf(data: bytes) -> Layout:
    """Width, height, a big-endian 16-bit count, then x and y of each mine."""
    count = int.from_bytes(data[2:4], "big")
    if len(data) != 4 + 2 * count:
        raise BoardError(f"an MBF file of {count} mines has {4 + 2 * count} bytes, but this one has {len(data)}")
    mines = frozenset(zip(data[5::2], data[4::2]))
    if len(mines) != count:
        raise BoardError("the MBF file lists a mine twice")
    return Layout(height=data[1], width=data[0], mines=mines)


def is_mbf(data: bytes) -> bool:
    try:
        from_mbf(data)
    except BoardError:
        return False
    return True

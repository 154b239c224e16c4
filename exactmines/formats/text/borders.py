"""Lines of one symbol that are just as wide as the grid, and so may be cells or a border."""

from collections.abc import Callable
from itertools import compress

from ...core.board import HIDDEN, MINE
from ...core.errors import BoardError
from ..grid import Grid
from ..reading import Draft, IsLayout, SeveralReadings
from ..symbols import BORDER, ZERO, Alphabet
from .cutting import Margins, cropped

_DRAWING = "-_#=+~:"
_ONLY_DRAWING = "=+~:"


def read_within_borders(grid: Grid, alphabet: Alphabet, read: Callable[[Grid], Draft]) -> Draft:
    """Keep or drop the lines in doubt, whichever alone leaves a board with a hidden cell."""
    for symbol in (symbol for symbol, role in alphabet.given.items() if role == BORDER):
        if (inside := _without_walls(grid, symbol)).rows != grid.rows:
            return _noted(read(inside), f"skipped the border of {symbol}")
    if (corner := grid.rows[0][0]) in "#*" and corner not in alphabet.given and _is_ring(grid, corner):
        return _read_ring(grid, corner, alphabet, read)
    bare, note = without_edges(grid, alphabet)
    if not note or not bare.rows:
        return read(grid)
    as_rows = _playable(grid, read, SeveralReadings)
    as_border = _playable(bare, read, *[IsLayout] * (not as_rows))
    if as_border is None:
        return as_rows or read(grid)
    row = next(index for index, pair in enumerate(zip(grid.numbers, [*bare.numbers, 0])) if pair[0] != pair[1])
    symbol = grid.rows[row].strip()[0]
    if symbol == "#" or (as_rows and symbol not in _ONLY_DRAWING):
        choices = [alphabet.choice({symbol: role}) for role in (HIDDEN if symbol == "#" else ZERO, BORDER)]
        raise grid.fault("this line may be a row or a border", row, 0, choices)
    return _noted(as_border, note)


def without_edges(grid: Grid, alphabet: Alphabet | None = None) -> tuple[Grid, str]:
    """The grid without the rows of one drawing symbol that stands in no other row, and a note if there are any."""
    last, width = grid.height - 1, max(len(row.strip()) for row in (grid.rows[0], *grid.rows[-2:]))
    rows = list(map(str.strip, grid.rows)) if width < grid.width else grid.rows
    drawn = {symbol * width for symbol in _DRAWING if not alphabet or symbol not in alphabet.given}
    if width < 2 or drawn.isdisjoint([rows[0], rows[-1], *rows[1:2]]):
        return grid, ""
    ruled = range(int(rows[0] not in drawn), last + 1, 2)  # a line under every row
    is_ruled = len(ruled) > 2 and drawn.issuperset(rows[ruled.start :: 2])
    is_table = last > 1 and grid.lines[1].lstrip().startswith("|")  # Markdown underlines the first row
    edges = {index for index in (0, last, *[1] * is_table, *(ruled if is_ruled else ())) if rows[index] in drawn}
    used = "".join([row for index, row in enumerate(rows) if index not in edges])
    unused = {row for row in drawn if row[0] not in used}
    kept = [row not in unused for row in rows]
    if all(kept):
        return grid, ""
    return _only(grid, kept), f"took line {grid.numbers[kept.index(False)]} and any like it for a border"


def _playable(grid: Grid, read: Callable[[Grid], Draft], *passed_on: type[BoardError]) -> Draft | None:
    try:
        draft = read(grid)
    except passed_on:
        raise
    except BoardError:
        return None
    return draft if HIDDEN in "".join(draft.rows) else None


def _noted(draft: Draft, note: str) -> Draft:
    return draft._replace(notes=[*draft.notes, note])


def _is_ring(grid: Grid, symbol: str) -> bool:
    text = "".join(grid.rows)
    outside = grid.rows[0] + grid.rows[-1] + text[:: grid.width] + text[grid.width - 1 :: grid.width]
    return min(grid.height, grid.width) > 2 and set(outside) == {symbol} and set(text) != {symbol}


def _read_ring(grid: Grid, symbol: str, alphabet: Alphabet, read: Callable[[Grid], Draft]) -> Draft:
    """A ring of `#` around the grid is cells only if they are the hidden ones, and no 0 touches them."""
    inside = cropped(grid, Margins(1, 1, 1, 1))
    rim = inside.rows[0] + inside.rows[-1] + "".join([row[0] + row[-1] for row in inside.rows])
    draft = _playable(grid, read, IsLayout)
    if draft and symbol == "#" and ZERO not in rim:
        return draft
    choices = [alphabet.choice({symbol: role}) for role in (HIDDEN if symbol == "#" else MINE, BORDER)]
    raise grid.fault(f"these '{symbol}' may be cells or a frame", 0, 0, choices)


def _without_walls(grid: Grid, symbol: str) -> Grid:
    kept = [set(row.strip()) != {symbol} for row in grid.rows]
    if not any(kept):
        raise grid.fault("no board: every row is a border", 0)
    grid = _only(grid, kept)
    left, right = (int(all(row[at] == symbol for row in grid.rows) and grid.width > 2) for at in (0, -1))
    return cropped(grid, Margins(0, 0, left, right))


def _only(grid: Grid, kept: list[bool]) -> Grid:
    rows, lines = list(compress(grid.rows, kept)), list(compress(grid.lines, kept))
    return Grid(rows, grid.spellings, list(compress(grid.numbers, kept)), lines)

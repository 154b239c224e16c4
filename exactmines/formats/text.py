"""Boards as text: packed or parted grids, spreadsheets' exports and JSMinesweeper's `.mine`."""

from ..board import HIDDEN
from ..errors import BoardError
from .facts import Facts
from .grid import Grid, find_grid
from .lines import Line, repeated
from .reading import Draft, ReadOptions, check_cells, layout_error
from .symbols import Alphabet, interpret, symbols_in

_KINDS = {",": "CSV", ";": "CSV", "\t": "tab-separated text"}


def read_text(text: str, options: ReadOptions, max_cells: int) -> Draft:
    alphabet, facts = Alphabet(options.symbols), Facts(max_cells)
    grid = find_grid(text, alphabet, options.header, facts)
    if grid.edges:
        grid = _row_or_border(grid, alphabet)
    check_cells(len(grid.rows), len(grid.rows[0].cells), max_cells)
    if looks_like_layout(grid.rows, alphabet, has_start=facts.start is not None):
        raise layout_error()
    _check_frame(grid.rows, alphabet)
    rows, legend, caution = interpret(grid.rows, alphabet)
    facts.check_size(len(rows), len(rows[0]))
    kind = _KINDS.get(grid.rows[0].separator, "plain text")
    return Draft(rows, facts.counts, [how_read(kind, legend), *grid.notes, *facts.notes], caution)


def how_read(kind: str, legend: str) -> str:
    return f"read as {kind}, {legend}" if legend else f"read as {kind}"


def looks_like_layout(rows: list[Line], alphabet: Alphabet, *, has_start: bool = False) -> bool:
    marks = {"*", "."}
    if not all(marks.issuperset(row.cells) for row in rows) or marks & alphabet.given.keys():
        return False
    return has_start or any("*" in row.cells for row in rows)


def _row_or_border(grid: Grid, alphabet: Alphabet) -> Grid:
    """Keep or drop the edges in doubt, whichever alone leaves a valid board with a hidden cell."""
    bare = grid.without_edges()
    if not bare.rows:
        return grid
    if looks_like_layout(bare.rows, alphabet):
        return bare
    with_edges, without = _is_playable(grid, alphabet), _is_playable(bare, alphabet)
    if with_edges and without:
        symbol = repeated(grid.edges[0])
        meaning = "hidden" if symbol == "#" else "zero"
        raise grid.edges[0].fault(
            f"this line may be a row or a border: pass --symbols '{meaning}={symbol}' or --symbols 'border={symbol}'"
        )
    return bare if without else grid


def _is_playable(grid: Grid, alphabet: Alphabet) -> bool:
    try:
        return any(HIDDEN in row for row in interpret(grid.rows, alphabet)[0])
    except BoardError:
        return False


def _check_frame(rows: list[Line], alphabet: Alphabet) -> None:
    """A wall of `#` around a grid that hides its cells with another symbol may be mere drawing."""
    if "#" in alphabet.given or not repeated(rows[0]) == repeated(rows[-1]) == "#":
        return
    if all(row.cells[0] == row.cells[-1] == "#" for row in rows):
        inside = symbols_in([row.holding(row.cells[1:-1]) for row in rows[1:-1]])
        if "#" not in inside and any(alphabet.meanings.get(symbol) == HIDDEN for symbol in inside):
            raise rows[0].fault("these '#' may be cells or a frame: pass --symbols 'hidden=#', or remove the frame")

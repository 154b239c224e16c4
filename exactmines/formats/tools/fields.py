"""What the readers of particular tools share.

Most of their formats come down to a *field*: the mines, as rows of `*` and `.`. Links and Discord spoilers also come in
messages, with titles, totals and chat around them.
"""

from collections.abc import Iterable, Sequence

from ...core.board import neighbours
from ...core.errors import BoardError
from ..grid import Grid, check_rectangle
from ..limits import SizeLimit
from ..reading import quoted
from ..statements import NumberedLine, Statements

STAR = "*"

MESSAGE_LINES = SizeLimit("the file", 100_000, "lines for links, game IDs or spoilers")
"""A message is read line by line, which is too slow for millions."""


def check_size(height: int, width: int, limit: SizeLimit, line: int | None = None) -> None:
    if not height or not width:
        raise BoardError(f"no board: its size is given as {width}x{height}", line=line)
    limit.check_area(height, width, line=line)


def in_rows(cells: str, width: int) -> list[str]:
    return [cells[first : first + width] for first in range(0, len(cells), width)]


def from_bits(number: int, length: int, height: int, width: int) -> Grid:
    """The field whose mines are the 1s of `number`: `length` bits, the highest first, then padding."""
    bits = f"{number:0{length}b}"
    if "1" in bits[height * width :]:
        raise BoardError(f"the code is damaged: it puts a mine past the last cell of {width}x{height}")
    return Grid(in_rows(bits[: height * width].replace("1", STAR).replace("0", "."), width))


def from_symbols(grid: Grid, safe: str, mines: str = STAR) -> Grid:
    """The field of a grid that may hold only the symbols in `safe` and `mines`."""
    check_rectangle(grid)
    cells = "".join(grid.rows)
    if strange := set(cells).difference(safe, mines):
        cell = min(strange, key=cells.index)
        raise grid.fault_at(f"{quoted(grid.spelling(cell))} is neither a mine (*) nor a safe cell ({safe[0]})", cell)
    table = str.maketrans(safe + mines, "." * len(safe) + STAR * len(mines))
    return Grid(in_rows(cells.translate(table), grid.width), numbers=grid.numbers)


def solved(rows: Sequence[str]) -> list[str]:
    """`rows` with the true clue in each cell that is not a mine."""
    height, width = len(rows), len(rows[0])
    cells = "".join(rows)
    clues = bytearray(b"0" * len(cells))
    mines = [index for index, cell in enumerate(cells) if cell == STAR]
    for index in mines:
        for row, col in neighbours(divmod(index, width), height, width):
            clues[row * width + col] += 1
    for index in mines:
        clues[index] = ord(STAR)
    return in_rows(clues.decode(), width)


def statements_of(above: list[list[NumberedLine]], below: list[NumberedLine]) -> list[Statements]:
    """What is said of each board, from the lines `above` each and those `below` the last."""
    if len(above) > 1 and (counts := _read(below).possible_totals()):
        raise BoardError("cannot tell whose total this is: put each above its board", line=counts[0].line)
    return [*map(_read, above[:-1]), _read(above[-1] + below)]


def _read(lines: Iterable[NumberedLine]) -> Statements:
    return Statements((number, line) for number, line in lines if not line.startswith("```"))

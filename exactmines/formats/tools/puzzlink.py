"""Pencil puzzles of puzz.link and pzv.jp: their links, and their pzprv3 files. Neither states a total."""

import re
from collections.abc import Iterator

from ...core.board import CLUES, FLAG, HIDDEN, SAFE
from ...core.errors import BoardError
from ..grid import split_lines
from ..limits import SizeLimit
from ..reading import Draft, LayoutReading, Source, board_error, quoted
from ..statements import Statements
from .fields import check_size, in_rows

# A clue whose number is withheld is still no mine.
_IN_LINK = {".": SAFE} | {letter: HIDDEN * run for run, letter in enumerate("ghijklmnopqrstuvwxyz", 1)}
_CLUES = {".": HIDDEN, "-": SAFE} | {clue: clue for clue in CLUES}
_MARKS = {".": HIDDEN, "#": FLAG, "+": SAFE}


def read_link(link: str, limit: SizeLimit) -> Draft:
    """The board of `mines/COLS/ROWS/BODY`."""
    found = re.search(r"/([0-9]{1,9})/([0-9]{1,9})(?:/([^/&#]*))?(?![0-9])", link)
    if found is None:
        raise BoardError("the link has no size: it should end in `mines/COLS/ROWS/CLUES`")
    width, height, body = int(found[1]), int(found[2]), found[3] or ""
    check_size(height, width, limit)
    if strange := re.search(r"[^0-8g-z.]", body):
        raise BoardError(f"the link is damaged: {quoted(strange[0])} is neither a clue from 0 to 8 nor a gap")
    length = len(body) + sum(body.count(letter) * (len(run) - 1) for letter, run in _IN_LINK.items())
    # The site writes every cell, though it would show a link that was cut short as a puzzle with fewer clues.
    if body and length != height * width:
        raise BoardError(f"the link is damaged: it gives {length} cells, but {width}x{height} has {height * width}")
    cells = body.translate(str.maketrans(_IN_LINK)) or HIDDEN * (height * width)
    return Draft(in_rows(cells, width), [], [], "a puzz.link puzzle")


def boards(source: Source) -> Iterator[Draft]:
    """The boards of a pzprv3 file: its name, the kind of puzzle, ROWS, COLS, rows of clues, then rows of marks."""
    lines = split_lines(source.text.rstrip())
    if "/" in lines[0]:  # as a link carries it
        lines[:1] = lines[0].rstrip("/ ").split("/")
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    starts = [index for index, (_, line) in enumerate(filled) if index == 0 or line.startswith("pzprv3")]
    for start, end in zip(starts, [*starts[1:], len(filled)]):
        yield _puzzle(filled[start:end], source.limit)


def layouts(source: Source) -> Iterator[LayoutReading]:
    raise board_error()


def _puzzle(lines: list[tuple[int, str]], limit: SizeLimit) -> Draft:
    header = [line for _, line in lines[1:4]]
    if header and header[0] != "mines":
        raise BoardError(f"this pzprv3 file holds a puzzle of {quoted(header[0])}, not Minesweeper", line=lines[1][0])
    if len(header) < 3 or not all(re.fullmatch(r"[0-9]{1,9}", side) for side in header[1:]):
        raise BoardError("a pzprv3 file begins with `pzprv3`, `mines`, ROWS and COLS, a line each", line=lines[0][0])
    height, width = map(int, header[1:])
    check_size(height, width, limit, lines[2][0])
    body = lines[4:]
    if len(body) < 2 * height and len(body) != height:
        raise BoardError(f"expected {height} rows of clues and {height} of marks, but found {len(body)} rows in all")
    rows = [_row(number, line, width, _CLUES) for number, line in body[:height]]
    for index, (number, line) in enumerate(body[height : 2 * height]):
        pairs = list(zip(rows[index], _row(number, line, width, _MARKS)))
        if any(clue != HIDDEN and mark == FLAG for clue, mark in pairs):
            raise BoardError("a mine is marked on a cell that holds a clue", line=number)
        rows[index] = "".join(mark if clue == HIDDEN else clue for clue, mark in pairs)
    statements = Statements()
    for number, line in body[2 * height :]:
        if re.fullmatch(r"[-.#+0-9 ]+", line):
            raise BoardError(f"more rows than the {height} of clues and {height} of marks", line=number)
        statements.read(number, line)
    return statements.apply(Draft(rows, [], [], "a pzprv3 puzzle"))


def _row(number: int, line: str, width: int, meanings: dict[str, str]) -> str:
    cells = line.split()
    if len(cells) != width:
        raise BoardError(f"this row has {len(cells)} cells, but the header says {width}", line=number)
    if strange := next((cell for cell in cells if cell not in meanings), None):
        raise BoardError(f"{quoted(strange)} is not one of {' '.join(meanings)}", line=number)
    return "".join(map(meanings.__getitem__, cells))

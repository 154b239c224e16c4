"""The board redrawn with marks. It is recognised by its clues, which must be the board's own."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...core.board import HIDDEN, Board, Cell
from ...core.errors import BoardError
from ...formats.text.rulers import counts_up
from .transcript import Line, Transcript

_HIDDEN, _MINES = "?HU_#\u25a1\u2b1c", "MF*\U0001f6a9\U0001f4a3"
_FRAME = " \t,;:|[]\"'+=" + "".join(map(chr, range(0x2500, 0x2580)))
_SYMBOLS = f"0123456789SX.-{_HIDDEN}{_MINES}"

_ROW = re.compile(rf"(?:\s*+[A-Z](?=[ :|]))?[{re.escape(_FRAME + _SYMBOLS + _SYMBOLS.lower())}]*+")
_LABELLED = re.compile(r"[\s|\u2502\u2551]*+(\d{1,4}|[A-Za-z])[\s:|,;.\u2502\u2551]")
_ONE_CLAIM = re.compile(r"\W*+(?:[SMF]\W++\d++\W++\d++|\d++\W++\d++\W++[SMF])\W*+", re.IGNORECASE)
_TOTAL = re.compile(r"\s*+(?:mines|bombs)\s*+[:=,]\s*+\d++\s*+", re.IGNORECASE)
_MARK = re.compile(f"[SX{_MINES}]")
_UNFRAMED = str.maketrans("", "", _FRAME)
_COVERED = dict.fromkeys(f"SX{_HIDDEN}{_MINES}", HIDDEN)
# An outline keeps the clues and hides all else. A dot or a dash is a hidden cell or a 0, whichever fits.
_OUTLINES = [str.maketrans(_COVERED | {".": dot, "-": dash}) for dot in "?0" for dash in "?0"]


class Row(NamedTuple):
    at: int  # among the transcript's lines, of which a JSON value gives several with one number
    line: int
    cells: str


class Drawn(NamedTuple):
    """The marks of the last drawing that has any, and what is wrong with a marked grid that is not the board."""

    safe: frozenset[Cell] = frozenset()
    mines: frozenset[Cell] = frozenset()
    misfit: BoardError | None = None
    lines: Sequence[int] = ()  # the number of the line that holds each row


def outline(rows: Sequence[str]) -> list[str]:
    return [row.translate(_OUTLINES[0]) for row in rows]


def take_drawings(transcript: Transcript, board: Board) -> Drawn:
    """Read the drawings, and blank their lines."""
    lines, wanted = transcript.lines, "\n".join(["", *outline(board.rows), ""])
    drawings, misfit, taken = list[list[Row]](), None, set[int]()
    for block in transcript.deadline.paced_stream(_blocks(lines)):
        rows = [
            Row(at, lines[at][0], cells)
            for at in transcript.deadline.paced(block)
            if (cells := _cells(lines[at][1], board.width))
        ]
        found = _drawings(rows, wanted, board.height)
        drawings += found
        taken.update(row.at for drawing in found for row in drawing)
        frames = {at for at in block if at not in taken and _is_frame(lines[at][1], board.width)}
        misfit = misfit or _misfit([lines[at] for at in block if at not in taken and at not in frames], board)
        taken.update(frames if found else ())
    if not drawings:
        return Drawn(misfit=misfit)
    transcript.says_nothing = True
    transcript.lines = [
        (number, "" if at in taken or _TOTAL.fullmatch(text) else text) for at, (number, text) in enumerate(lines)
    ]
    for drawing in reversed(drawings):
        safe, mines = _marks(drawing, board, transcript)
        if safe or mines:
            which = f", the last with marks of {len(drawings)} drawings" if len(drawings) > 1 else ""
            transcript.note(f"Read the board as redrawn from line {drawing[0].line}{which}.")
            return Drawn(safe, mines, misfit, [row.line for row in drawing])
    transcript.note("The board is redrawn without a mark.")
    return Drawn(misfit=misfit)


def _blocks(lines: list[Line]) -> Iterator[list[int]]:
    """The indices of each run of lines that could be rows, rulers or borders."""
    for fits, run in groupby(range(len(lines)), key=lambda at: _ROW.fullmatch(lines[at][1]) is not None):
        if fits and (block := [at for at in run if lines[at][1]]):
            yield block


def _cells(text: str, width: int) -> str:
    """A row's symbols, without its frame and its number. Nothing for a border."""
    cells = text.translate(_UNFRAMED).upper()
    if not cells.strip("-") and (len(cells) != width or "+" in text):
        return ""
    if len(cells) > width and (label := _LABELLED.match(text)):
        inner = text[label.end() :].translate(_UNFRAMED).upper()
        inner = inner.removesuffix(label[1].upper()) if len(inner) > width else inner
        if len(inner) == width or len(cells) > width + 1:
            return inner
    return cells


def _is_frame(text: str, width: int) -> bool:
    cells = text.translate(_UNFRAMED).strip("-")
    labels = re.findall(r"\w+", text)
    return not cells or (len(cells) >= width and counts_up(labels if len(labels) > 1 else cells))


def _drawings(rows: list[Row], wanted: str, height: int) -> list[list[Row]]:
    """The runs of rows whose outline is `wanted`."""
    text = "\n".join(["", *(row.cells for row in rows), ""])
    found: dict[int, list[Row]] = {}
    for table in _OUTLINES if "." in text or "-" in text else _OUTLINES[:1]:
        seen, index, done = text.translate(table), 0, 0
        while (at := seen.find(wanted, done)) >= 0:
            index += seen.count("\n", done, at)
            found[index] = rows[index : index + height]
            index, done = index + height, at + len(wanted) - 1
    return [found[index] for index in sorted(found)]


def _marks(drawing: list[Row], board: Board, transcript: Transcript) -> tuple[frozenset[Cell], frozenset[Cell]]:
    marks: dict[str, list[Cell]] = {}
    for r, (row, shown) in enumerate(zip(drawing, board.rows)):
        for mark in _MARK.finditer(row.cells):
            if mark[0] != shown[mark.start()]:
                marks.setdefault(mark[0], []).append((r, mark.start()))
    if "X" in marks and not _crosses_are_mines(drawing, board, set(marks)):
        del marks["X"]
    for symbol in sorted(marks.keys() - {"S", "M"}):
        transcript.note(f"{symbol} on a hidden cell was read as a mine.")
    safe = frozenset(marks.pop("S", ()))
    return safe, frozenset(cell for cells in marks.values() for cell in cells)


def _crosses_are_mines(drawing: list[Row], board: Board, marks: set[str]) -> bool:
    """X means whichever of hidden and mine has no other symbol."""
    covered = {cell for row, shown in zip(drawing, board.rows) for cell, was in zip(row.cells, shown) if was == HIDDEN}
    has_hidden, has_mines = not covered.isdisjoint(f".-{_HIDDEN}"), not marks.isdisjoint(_MINES)
    if has_hidden == has_mines and covered != {"X"}:
        raise BoardError("X may be a hidden cell or a mine: draw them as ? and M", line=drawing[0].line)
    return has_hidden


def _misfit(lines: list[Line], board: Board) -> BoardError | None:
    """Why these lines are not the board, if they look like a marked grid."""
    lines = [line for line in lines if not _ONE_CLAIM.fullmatch(line[1])]
    rows = [_cells(text, board.width) for _, text in lines]
    symbols = set("".join(rows))
    if len(rows) < min(2, board.height) or symbols.isdisjoint("SM") or len(symbols) < 2:
        return None
    seen, wanted = outline(rows), outline(board.rows)
    widths, line = sorted(set(map(len, rows))), lines[0][0]
    if seen == ["".join(column) for column in zip(*wanted)]:
        cause = "it is transposed"
    elif seen == wanted[::-1]:
        cause = "it is upside down"
    elif len(widths) > 1:
        cause = f"its rows have from {widths[0]} to {widths[-1]} cells, and the board's have {board.width}"
    elif (widths[0], len(rows)) != (board.width, board.height):
        cause = f"it is {widths[0]}x{len(rows)}, and the board is {board.width}x{board.height}"
    else:
        cells = ((r, c) for r in range(board.height) for c in range(board.width))
        r, c = next(((r, c) for r, c in cells if seen[r][c] != wanted[r][c] and rows[r][c] not in ".-"), (0, 0))
        cause, line = f"it has {rows[r][c]} at {(r, c)}, where the board has {board.rows[r][c]}", lines[r][0]
    return BoardError(f"the grid is not this board: {cause}", line=line)

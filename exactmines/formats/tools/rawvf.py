"""RAWVF, a replay as text: `Key: value` lines, the mines under `Board:`, and what the mouse did under `Events:`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ...core.board import Cell, on_grid
from ...core.errors import BoardError
from ...core.layout import Layout
from ..grid import Grid, split_lines
from ..reading import Draft, LayoutReading, Source, layout_error, quoted
from ..statements import Statements
from ..symbols import read_mines
from .fields import from_symbols

_BUTTON = re.compile(r"\s*+(-?[0-9]{1,9}(?:[.,]-?[0-9]{1,9})?)\s++([lrm][cr]|sc)\b")
_PLACE = re.compile(r"(?:\s++(-?[0-9]{1,9})\s++(-?[0-9]{1,9}))?\s*+(?:\((-?[0-9]{1,9})\s++(-?[0-9]{1,9})\))?")


class Event(NamedTuple):
    """`kind` is a button (l, r, m, or s for shift and left), then c for a press or r for a release.

    `cell` may be off the board.
    """

    kind: str
    cell: Cell


def boards(source: Source) -> Iterator[Draft]:
    raise layout_error()


def layouts(source: Source) -> Iterator[LayoutReading]:
    layout, events = read_replay(source)
    yield LayoutReading(replace(layout, start=_first_click(events, layout)))


def read_replay(source: Source) -> tuple[Layout, Iterator[Event]]:
    """The mines, and the presses and releases of the mouse's buttons, which are parsed as they are asked for."""
    lines: Iterator[tuple[int, str]] = enumerate(split_lines(source.text), 1)
    statements, square = _header(lines)
    rows = {}
    for number, line in lines:
        if line.strip().lower() == "events:":
            break
        if re.match(r"\s*-?[0-9]+\.[0-9]+\s+[a-z]", line):  # early revisions have no heading above their events
            lines = chain([(number, line)], lines)
            break
        if row := line.strip():
            rows[number] = row
            source.limit.check_area(len(rows), len(row), line=number)
    if not rows:
        raise BoardError("no layout: this RAWVF replay has no rows under `Board:`")
    field = from_symbols(Grid(list(rows.values()), numbers=list(rows)), "0.")
    statements.check_size(field.height, field.width)
    if source.text.lower().count("rawvf_version") > 1:
        raise BoardError("the file holds several RAWVF replays; give each a file of its own")
    return statements.apply_to_layout(read_mines(field)).layout, _events(lines, square)


def _header(lines: Iterable[tuple[int, str]]) -> tuple[Statements, int]:
    """The stated size and total, and the side of a cell in pixels. Other keys describe the player and the score."""
    statements, square = Statements(), 16
    for number, line in lines:
        key, _, value = map(str.strip, line.lower().partition(":"))
        if key == "board":
            break
        if key in ("width", "height", "mines", "squaresize"):
            if not re.fullmatch(r"[0-9]{1,9}", value):
                raise BoardError(f"cannot read a number in {quoted(line)}", line=number)
            if key == "squaresize":
                square = int(value) or square
            else:
                statements.take(number, line)
    return statements, square


def _events(lines: Iterable[tuple[int, str]], square: int) -> Iterator[Event]:
    """Other lines tell how the mouse moved and how the board answered."""
    for number, line in lines:
        if button := _BUTTON.match(line):
            place = _PLACE.match(line, button.end())
            col, row, x, y = place.groups() if place else (None,) * 4
            pointed = (int(y) // square, int(x) // square) if x and y else None
            # Cells count from 1, but LlamaSweeper's count from 0, which the pixels give away.
            if row and col and (int(row), int(col)) != pointed:
                pointed = int(row) - 1, int(col) - 1
            if pointed is None:
                raise BoardError(f"the click {quoted(line)} does not say where it was", line=number)
            yield Event(button[2], pointed)


def _first_click(events: Iterable[Event], layout: Layout) -> Cell | None:
    """Where the left button was first released on a cell without a flag, other than in a chord."""
    flags: set[Cell] = set()
    held: set[str] = set()
    chording = False
    for kind, cell in events:
        button = kind[0]
        if kind.endswith("c"):
            chording = bool(held - {button}) or button == "s"
            held.add("l" if button == "s" else button)
            if button == "r" and not chording:
                flags ^= {cell}
            continue
        held.discard(button)
        if button == "l" and not chording and cell not in flags and on_grid(cell, layout.height, layout.width):
            return cell
    return None

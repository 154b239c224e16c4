"""RAWVF, a replay as text: `Key: value` lines, the mines under `Board:`, and what the mouse did under `Events:`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ...core.board import on_grid
from ...core.errors import BoardError
from ...core.layout import Layout
from ..grid import Grid, split_lines
from ..reading import Draft, LayoutReading, Source, layout_error, quoted
from ..statements import Statements
from ..symbols import read_mines
from .clicks import OUTCOMES, Clicks, Event
from .fields import from_symbols

_BUTTON = re.compile(r"\s*+(-?[0-9]{1,9})(?:[.,]-?([0-9]{1,9}))?\s++([lrm][cr]|sc|mt)\b")
_PLACE = re.compile(r"(?:\s++(-?[0-9]{1,9})\s++(-?[0-9]{1,9}))?\s*+(?:\((-?[0-9]{1,9})\s++(-?[0-9]{1,9})\))?")
_ENDINGS = {"won": "won", "win": "won", "lost": "lost", "loss": "lost", "blast": "lost", "boom": "lost"}


def boards(source: Source) -> Iterator[Draft]:
    raise layout_error()


def layouts(source: Source) -> Iterator[LayoutReading]:
    yield read_replay(source).as_layout()


def read_replay(source: Source) -> Clicks:
    """The events are parsed as they are asked for."""
    lines: Iterator[tuple[int, str]] = enumerate(split_lines(source.text), 1)
    statements, square, first_row = _header(lines)
    lines = chain(first_row, lines)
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
    if max(map(source.text.lower().count, ("rawvf_version", "\nevents:"))) > 1:
        raise BoardError("the file holds several RAWVF replays; give each a file of its own")

    def found(pattern: str) -> re.Match[str] | None:
        return re.search(rf"(?:\A|[\r\n])[ \t]*+{pattern}\b", source.text, re.IGNORECASE)

    layout = statements.apply_to_layout(read_mines(field)).layout
    end = found(rf"(?:status: *|[-0-9.,]++ ++)({'|'.join(_ENDINGS)})")
    return Clicks(
        layout,
        _events(lines, square, layout),
        outcomes=[_ENDINGS[end[1].lower()]] if end else OUTCOMES,
        marks=bool(found(r"(?:question)?marks: *on")),
        super_click=bool(found("superclick: *on")),
        usual_rules=not found("mode: *lucky"),
    )


def _header(lines: Iterable[tuple[int, str]]) -> tuple[Statements, int, list[tuple[int, str]]]:
    """The stated size and total, the side of a cell in pixels, and the first row if no `Board:` stands above it.

    Other keys describe the player and the score.
    """
    statements, square = Statements(), 16
    for number, line in lines:
        key, _, value = map(str.strip, line.lower().partition(":"))
        if key == "board":
            break
        if re.fullmatch(r"\s*+[0*]++\s*+", line):
            return statements, square, [(number, line)]
        if key in ("width", "height", "mines", "squaresize"):
            if not re.fullmatch(r"[0-9]{1,9}", value):
                raise BoardError(f"cannot read a number in {quoted(line)}", line=number)
            if key == "squaresize":
                square = int(value) or square
            else:
                statements.take(number, line)
    return statements, square, []


def _events(lines: Iterable[tuple[int, str]], square: int, layout: Layout) -> Iterator[Event]:
    """Other lines tell how the mouse moved and how the board answered."""
    for number, line in lines:
        if button := _BUTTON.match(line):
            place = _PLACE.match(line, button.end())
            col, row, x, y = place.groups() if place else (None,) * 4
            pointed = (int(y) // square, int(x) // square) if x and y else None
            # Some programs name the nearest cell for a click that was just off the board.
            is_off = pointed is not None and not on_grid(pointed, layout.height, layout.width)
            # Cells count from 1, but LlamaSweeper's count from 0, which the pixels give away.
            if row and col and not is_off and (int(row), int(col)) != pointed:
                pointed = int(row) - 1, int(col) - 1
            if pointed is None and button[3] != "mt":
                raise BoardError(f"the click {quoted(line)} does not say where it was", line=number)
            yield Event(button[3], pointed or (-1, -1), float(f"{button[1]}.{button[2] or 0}"))

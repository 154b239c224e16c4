"""The saved games of Simon Tatham's Mines: lines of `KEY:LENGTH:VALUE`, which hold a game ID and the moves since."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.board import FLAG, HIDDEN, MINE, SAFE, Cell, neighbours, on_grid
from ...core.errors import BoardError
from ...core.layout import Layout
from ..grid import split_lines
from ..reading import Count, Draft, LayoutReading, Source, quoted
from .fields import STAR, solved
from .tatham import read_id

_KINDS = {"O": "open", "F": "flag", "C": "chord"}


class Move(NamedTuple):
    """`kind` is open, flag (which toggles) or chord; or restart or solve, which have no cell."""

    kind: str
    cell: Cell | None = None


def boards(source: Source) -> Iterator[Draft]:
    layout, moves = read_game(source)
    counts = [Count(len(layout.mines), f"{len(layout.mines)} mines")]
    yield Draft(_position(layout, moves), counts, [], "a saved game of Tatham's Mines", "as the player last saw it")


def layouts(source: Source) -> Iterator[LayoutReading]:
    yield LayoutReading(read_game(source)[0])


def read_game(source: Source) -> tuple[Layout, list[Move]]:
    """The mines, and the moves from a covered board on, without those that were undone."""
    header, states = {}, []
    for number, key, value in _records(source.text):
        if key in ("MOVE", "SOLVE", "RESTART"):
            states.append((number, key, value))
        elif key in header:
            raise BoardError(f"a second {key}: give each saved game a file of its own", line=number)
        else:
            header[key] = value
    if header.get("GAME", "Mines") != "Mines":
        raise BoardError(f"this is a saved game of Tatham's {quoted(header['GAME'])}, not of Mines")
    if missing := [key for key in ("PARAMS", "DESC", "STATEPOS") if key not in header]:
        raise BoardError(f"the saved game is cut short: it has no {missing[0]}")
    # PARAMS is for the next game, if the player has chosen another size since.
    size = header.get("CPARAMS", header["PARAMS"])
    # A game that was loaded from a bare `WxH:` ID is saved with a default count, so only the size is trusted.
    layout = read_id(f"{re.sub(r'n[0-9]+', '', size)}:{header['DESC']}", source.limit)
    # The first state is the one before any move.
    position = header["STATEPOS"]
    if not re.fullmatch(r"[0-9]{1,9}", position) or not 1 <= int(position) <= len(states) + 1:
        raise BoardError(f"the saved game is cut short: STATEPOS is {quoted(position)}, after {len(states)} moves")
    first_click = [] if layout.start is None else [Move("open", layout.start)]
    # With PRIVDESC the player chose the first click, which is then among the moves.
    moves = [] if "PRIVDESC" in header else first_click.copy()
    for number, key, value in states[: int(position) - 1]:
        if key == "MOVE":
            moves += [_move(number, text, layout) for text in value.split(";") if text]
        else:
            moves += [Move("solve")] if key == "SOLVE" else [Move("restart"), *first_click]
    return layout, moves


def _records(text: str) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if record := re.fullmatch(r"([A-Z]{1,8}) *:([0-9]{1,9}):(.*)", line):
            if len(record[3]) != int(record[2]):
                cause = f"{record[1]} should have {record[2]} characters, but has {len(record[3])}"
                raise BoardError(f"the saved game is damaged: {cause}", line=number)
            yield number, record[1], record[3]
        elif line:
            raise BoardError(f"the saved game is damaged: {quoted(line)} is not `KEY:LENGTH:VALUE`", line=number)


def _move(number: int, text: str, layout: Layout) -> Move:
    found = re.fullmatch(r"([OFC])([0-9]{1,9}),([0-9]{1,9})", text)
    if found is None or not on_grid(cell := (int(found[3]), int(found[2])), layout.height, layout.width):
        raise BoardError(f"the saved game is damaged: {quoted(text)} is not a move on this board", line=number)
    return Move(_KINDS[found[1]], cell)


def _position(layout: Layout, moves: list[Move]) -> list[str]:
    """What the game shows after `moves`. A mine that was hit is a known mine."""
    truth = solved(layout.rows)
    restart = max((index for index, move in enumerate(moves) if move.kind == "restart"), default=-1)
    shown: dict[Cell, str] = {}
    given_up = False
    for kind, cell in moves[restart + 1 :]:
        if cell is None:
            given_up = True
        elif kind == "flag":
            if cell not in shown:
                shown[cell] = FLAG
            elif shown[cell] == FLAG:
                del shown[cell]
        elif kind == "open":
            _open([cell], truth, shown)
        else:
            _open([near for near in neighbours(cell, layout.height, layout.width) if near not in shown], truth, shown)
    lost = STAR in shown.values()
    won = sum(map(str.isdigit, shown.values())) + len(layout.mines) == layout.height * layout.width
    if lost and given_up:
        shown |= {cell: SAFE for cell, symbol in shown.items() if symbol == FLAG} | dict.fromkeys(layout.mines, STAR)
    elif not lost and (won or given_up):
        return [row.replace(STAR, MINE) for row in truth]
    rows = ("".join(shown.get((r, c), HIDDEN) for c in range(layout.width)) for r in range(layout.height))
    return [row.replace(STAR, MINE) for row in rows]


def _open(cells: list[Cell], truth: list[str], shown: dict[Cell, str]) -> None:
    """Open `cells`, and all that touches a 0 among them, though not a flag."""
    while cells:
        row, col = cell = cells.pop()
        if shown.get(cell) != truth[row][col]:
            shown[cell] = truth[row][col]
            if shown[cell] == "0":
                cells += [near for near in neighbours(cell, len(truth), len(truth[0])) if near not in shown]

"""Simon Tatham's Mines: its game IDs, and its saved games.

A game ID is `WxH[nMINES]:X,Y,mHEX`, which is the size, the first click and the mines. A saved game has lines of
`KEY:LENGTH:VALUE`, which hold a game ID and the moves since.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha1
from typing import NamedTuple

from ...core.board import FLAG, HIDDEN, MINE, SAFE, Cell, neighbours, on_grid
from ...core.errors import BoardError
from ...core.layout import Layout
from ..grid import split_lines
from ..limits import SizeLimit
from ..reading import Count, Draft, LayoutReading, Source, quoted
from ..statements import check_mines
from ..symbols import read_mines
from .fields import STAR, check_size, from_bits, solved

_NUMBER = "([0-9]{1,9})"
_PARAMETERS = re.compile(rf"{_NUMBER}(?:x{_NUMBER})?(?:n{_NUMBER})?(?:a|[XY][0-9]+)*")
_DESCRIPTION = re.compile(rf"(?:{_NUMBER},{_NUMBER},)?([um]?)([0-9a-fA-F]*)")
_KINDS = {"O": "open", "F": "flag", "C": "chord"}


class SavedMove(NamedTuple):
    """`kind` is open, flag (which toggles) or chord; or restart or solve, which have no cell."""

    kind: str
    cell: Cell | None = None


def boards(source: Source) -> Iterator[Draft]:
    layout, moves = read_game(source)
    counts = [Count(len(layout.mines), f"{len(layout.mines)} mines")]
    yield Draft(_position(layout, moves), counts, [], "a saved game of Tatham's Mines", "as the player last saw it")


def layouts(source: Source) -> Iterator[LayoutReading]:
    yield LayoutReading(read_game(source)[0])


def read_game(source: Source) -> tuple[Layout, list[SavedMove]]:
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
    first_click = [] if layout.start is None else [SavedMove("open", layout.start)]
    # With PRIVDESC the player chose the first click, which is then among the moves.
    moves = [] if "PRIVDESC" in header else first_click.copy()
    for number, key, value in states[: int(position) - 1]:
        if key == "MOVE":
            moves += [_move(number, text, layout) for text in value.split(";") if text]
        else:
            moves += [SavedMove("solve")] if key == "SOLVE" else [SavedMove("restart"), *first_click]
    return layout, moves


def read_id(game_id: str, limit: SizeLimit) -> Layout:
    """The layout in a game ID, with its first click if the ID has one."""
    parameters, _, description = game_id.partition(":")
    if "#" in parameters or description.startswith("r"):
        raise BoardError(
            "this game of Tatham's Mines is only a random seed, and its mines are laid at the first click: "
            "open a cell in Mines, then save the game or copy the ID from Game > Specific"
        )
    size, parts = _PARAMETERS.fullmatch(parameters), _DESCRIPTION.fullmatch(description)
    if size is None or parts is None:
        raise BoardError(f"the game ID {quoted(game_id)} is not of the form WxH:X,Y,mHEX, on a grid of squares")
    width, height = int(size[1]), int(size[2] or size[1])
    check_size(height, width, limit)
    x, y, masking, digits = parts.groups()
    if len(digits) != (needed := -(-height * width // 4)):
        raise BoardError(f"a game ID of {width}x{height} has {needed} hex digits, but this one has {len(digits)}")
    data = bytes.fromhex(digits + "0" * (needed % 2))
    if masking == "m":
        data = _unmasked(data, height * width)
    field = from_bits(int.from_bytes(data, "big"), 8 * len(data), height, width)
    layout = replace(read_mines(field), start=(int(y), int(x)) if x else None)
    if size[3]:
        check_mines(layout, [Count(int(size[3]), parameters)])
    if masking == "m" and layout.start in layout.mines:
        # One wrong digit scrambles every cell, and the game never lays a mine under the first click.
        raise BoardError("the game ID is damaged: it puts a mine under the first click")
    return layout


def _records(text: str) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(map(str.strip, split_lines(text)), 1):
        if record := re.fullmatch(r"([A-Z]{1,8}) *:([0-9]{1,9}):(.*)", line):
            if len(record[3]) != int(record[2]):
                cause = f"{record[1]} should have {record[2]} characters, but has {len(record[3])}"
                raise BoardError(f"the saved game is damaged: {cause}", line=number)
            yield number, record[1], record[3]
        elif line:
            raise BoardError(f"the saved game is damaged: {quoted(line)} is not `KEY:LENGTH:VALUE`", line=number)


def _move(number: int, text: str, layout: Layout) -> SavedMove:
    found = re.fullmatch(r"([OFC])([0-9]{1,9}),([0-9]{1,9})", text)
    if found is None or not on_grid(cell := (int(found[3]), int(found[2])), layout.height, layout.width):
        raise BoardError(f"the saved game is damaged: {quoted(text)} is not a move on this board", line=number)
    return SavedMove(_KINDS[found[1]], cell)


def _position(layout: Layout, moves: list[SavedMove]) -> list[str]:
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


def _unmasked(data: bytes, bits: int) -> bytes:
    """The game hides its mines from a glance by masking each half with a hash of the other."""
    first, second = data[: len(data) // 2], data[len(data) // 2 :]
    second = _masked(second, first)
    second = second[:-1] + bytes([second[-1] & 0xFF << -bits % 8])
    return _masked(first, second) + second


def _masked(data: bytes, key: bytes) -> bytes:
    seeded, mask = sha1(key, usedforsecurity=False), bytearray()
    for block in range(-(-len(data) // seeded.digest_size)):
        hashed = seeded.copy()
        hashed.update(b"%d" % block)
        mask += hashed.digest()
    return bytes(byte ^ flip for byte, flip in zip(data, mask))

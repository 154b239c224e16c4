"""Records: which key of an object holds the cells, and what the others say about them."""

import re
from typing import Any

from ...core.board import FLAG, MINE
from ...core.errors import BoardError
from ...core.layout import Layout
from ..grid import BLANK
from ..limits import SizeLimit
from ..reading import Count
from ..statements import MINE_WORDS, SIDE_NAMES, Statements, check_mines, count_kind
from .cells import LISTS, spelling

OWN_KEYS = {"board", "rows"}
BOARD_KEYS = {
    *("grid", "field", "cells", "puzzle", "question", "state", "view", "map", "matrix", "position", "tiles"),
    *("observation", "obs", "gameboard", "gamemap", "gamestate", "playerboard", "visibleboard", "boardstate"),
    *("boards", "puzzles", "grids", "positions", "game"),
}
LAYOUT_KEYS = {"layout", "layouts", "minefield", "minemap", "actual", "real", "solution"}
REVEALED_KEYS = {"revealed", "isrevealed", "revealedmask", "opened", "isopen", "uncovered"}
FLAG_KEYS = {"flags", "flagged", "isflagged", "flagmask"}
_ABOUT_A_MASK = {"board", "grid", "map", "mask", "field", "matrix", "layout", "is", "has"}
_LAST_KEYS = {"mask", "data"}  # KORGym's `mask` is what the player sees; beside a board, a mask is something else
_SETTINGS = {"config", "settings", "meta", "metadata", "info", "params", "options"}
_ABOUT_A_TOTAL = {"total", "count", "num", "number", "n", "hidden", "left", "remaining", "find", "initial"}
_ABOUT_A_PART = {"found", "flagged", "forced", "known", "correct", "missed", "wrong", "claimed", "hit", "min", "max"}


def words_of(name: str) -> list[str]:
    """The words of a key or a variable's name, such as `playerBoard` or `num_mines`, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", name[:1000])]


def _name(key: object) -> str:
    return "".join(words_of(str(key)))


def candidates(record: dict[Any, Any], *, layout: bool) -> dict[str, Any]:
    """The members that may hold the cells. Our own keys come first, then those of other tools, then vague ones."""
    tiers = [OWN_KEYS, BOARD_KEYS, _LAST_KEYS]
    tiers.insert(0 if layout else len(tiers), LAYOUT_KEYS)
    for keys in tiers:
        members = {
            str(key): value
            for key, value in record.items()
            if _name(key) in keys or (keys is LAYOUT_KEYS and _is_mine_mask(key, value))
        }
        own = keys is OWN_KEYS
        if found := {key: value for key, value in members.items() if _holds_cells(value, own=own)}:
            return found
    return {str(key): value for key, value in record.items() if _name(key) in BOARD_KEYS and isinstance(value, str)}


def _is_mine_mask(key: object, value: Any) -> bool:
    """Whether a key such as `board_mine` or `isMine` holds rows, and not the mines' coordinates."""
    words = set(words_of(str(key)))
    is_named = bool(words & MINE_WORDS) and words <= MINE_WORDS | _ABOUT_A_MASK
    return is_named and _is_matrix(value) and not is_cell_list(value)


def _is_matrix(value: Any) -> bool:
    return isinstance(value, LISTS) and bool(value) and all(isinstance(row, LISTS) for row in value)


def marked_cells(record: dict[Any, Any], keys: set[str]) -> list[list[bool]] | None:
    """The rows of true and false, or of 1 and 0, that a record has under one of `keys`."""
    for key, value in record.items():
        if _name(key) in keys and _is_matrix(value) and all(cell in (0, 1) for row in value for cell in row):
            return [list(map(bool, row)) for row in value]
    return None


def _holds_cells(value: Any, *, own: bool) -> bool:
    """A word under another key, as in `"state": "playing"`, is no board, nor is a pair, as in `"position": [1, 2]`."""
    if isinstance(value, str):
        return own or "\n" in value or "[" in value
    if isinstance(value, dict):
        return any(_name(key) in OWN_KEYS | BOARD_KEYS and isinstance(value[key], (str, *LISTS)) for key in value)
    return isinstance(value, LISTS) and (own or (bool(value) and not _is_cell(value)))


def _is_cell(value: Any) -> bool:
    return isinstance(value, LISTS) and len(value) == 2 and type(value[0]) is type(value[1]) is int


def is_cell_list(value: Any) -> bool:
    return isinstance(value, LISTS) and all(map(_is_cell, value))


def statements_in(record: dict[Any, Any]) -> Statements:
    """What the keys beside the cells say of the total and the size."""
    stated = Statements()
    members = list(record.items())
    for key, value in record.items():
        if isinstance(value, dict) and _name(key) in _SETTINGS:  # a size there may be a window's
            members += [(inner, member) for inner, member in value.items() if _name(inner) not in SIDE_NAMES]
    for key, value in members:
        name, words = str(key).strip(), set(words_of(str(key)))
        if name.lower() in SIDE_NAMES and type(value) is int:
            stated.sides.append((SIDE_NAMES[name.lower()], min(abs(value), 10**18), None))
        elif value is None or (words <= MINE_WORDS and isinstance(value, LISTS)):  # an answer lists its mines
            continue
        elif kind := count_kind(name[:200]):
            text = spelling(value)
            whole = text.isascii() and text.removeprefix("-").isdigit() and len(text) < 100
            said = f"{name}: {text}".rstrip(BLANK)
            stated.counts.append(Count(int(text) if whole else None, said, left=kind == "left"))
        elif type(value) is int and words & MINE_WORDS and words & _ABOUT_A_TOTAL and not words & _ABOUT_A_PART:
            stated.hints.append(Count(None, f"{name}: {spelling(value)}"))
    return stated


def with_known_mines(rows: list[str], record: dict[Any, Any]) -> list[str]:
    """The rows with `M` for each `F` that one of our own answers or requests calls a known mine.

    Other tools use the key `known_mines` too, so whatever else it holds is ignored.
    """
    if record.get("trust_flags") is True:
        return [row.replace(FLAG, MINE) for row in rows]
    listed = record.get("known_mines")
    if not listed or not is_cell_list(listed):
        return rows
    known = set(map(tuple, listed))
    return [
        "".join(MINE if cell == FLAG and (r, c) in known else cell for c, cell in enumerate(row))
        for r, row in enumerate(rows)
    ]


def start_of(record: dict[Any, Any]) -> tuple[int, int] | None:
    start = record.get("start")
    return (start[0], start[1]) if start is not None and _is_cell(start) else None


def listed_layout(record: dict[Any, Any], limit: SizeLimit) -> Layout | None:
    """The layout of a record that gives a size, and its mines as pairs (row, col)."""
    stated, mines = statements_in(record), record.get("mines")
    height, width = stated.length_of("rows"), stated.length_of("columns")
    if height is None or width is None or mines is None or not is_cell_list(mines):
        return None
    limit.check_area(height, width)
    stated.check_size(height, width)
    cells = frozenset((row, col) for row, col in mines)
    if len(cells) != len(mines):
        raise BoardError("the layout lists a mine twice")
    layout = Layout(height=height, width=width, mines=cells, start=start_of(record))
    check_mines(layout, stated.counts)
    if cells != {(col, row) for row, col in cells} and all(col < height and row < width for row, col in cells):
        raise BoardError("the mines fit both as (row, col) and as (x, y); write the layout as rows of * and . instead")
    return layout

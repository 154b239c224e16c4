"""Strict JSON, as programs send it."""

import json
import re
from typing import Any

from ...core.board import FLAG, HIDDEN, MAX_CELLS, Board
from ...core.errors import BoardError
from ...core.index import cells_in
from ..reading import Reading, quoted, too_many_cells

_PLAIN_NOTES = ("read as JSON, ? hidden",)


def load(text: str, max_cells: int) -> Any:
    _check_commas(text, max_cells)
    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        cause = "more follows the first value; a file holds one board" if error.msg == "Extra data" else error.msg
        raise BoardError(
            f"not valid JSON: {cause.removesuffix(' at')}", line=error.lineno, column=error.colno
        ) from None
    except BoardError:
        raise
    except (RecursionError, ValueError):
        raise BoardError("this JSON is nested too deeply, or has a number that is too long") from None


def _check_commas(text: str, max_cells: int) -> None:
    """Refuse too many cells before they are built."""
    commas = text.count(",")
    if commas < max_cells:
        return
    if commas > 4 * max_cells + 10_000:  # our own output has up to four commas a cell
        raise too_many_cells(max_cells)
    matrix = re.match(r'\s*+(?:\{[^\[{]*?"(?:board|rows|grid)"\s*+:\s*+)?(\[[^{}:]*+)', text)
    cells = matrix[1][: matrix[1].rfind("]") + 1] if matrix else ""
    if cells.count(",") - len(re.findall(r",\s*+\]", cells)) >= max_cells:  # a cell follows each of these commas
        raise too_many_cells(max_cells)


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key, value) is not value and members[key] != value:
            raise BoardError(f"the JSON gives {quoted(key)} twice, with different values")
    return members


def plain_reading(value: dict[str, Any], max_cells: int) -> Reading | None:
    """The reading of `board` and `total_mines` if they are rows in our own symbols and a count; else None.

    Programs send just these, and the general reader would take a third of the time of solving an Expert board.
    """
    rows, total = value.get("board"), value.get("total_mines")
    if not (isinstance(rows, list) and (total is None or (type(total) is int and total <= MAX_CELLS))):
        return None
    try:
        board = Board(rows, total)
    except BoardError:
        return None
    if board.height * board.width > max_cells or HIDDEN not in "".join(rows):
        return None
    return Reading(board, _PLAIN_NOTES, flags=cells_in(rows, FLAG))

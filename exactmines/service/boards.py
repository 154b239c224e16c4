"""The board in a request."""

from typing import Any

from ..board import HIDDEN, Board
from ..errors import BoardError
from ..formats import Reading, ReadOptions, board_from_json, read_board
from .requests import FAR, BoardRequest, CrosscheckRequest, ExplainRequest, SolveRequest

_FIELDS = {*SolveRequest.model_fields, *ExplainRequest.model_fields, *CrosscheckRequest.model_fields}
_PLAIN_FIELDS = _FIELDS - {"rows", *ReadOptions._fields}
_PLAIN_NOTES = board_from_json([HIDDEN]).notes


def board_in(given: dict[str, Any], asked: BoardRequest, max_cells: int) -> Reading:
    if plain := plain_reading(given, max_cells):
        return plain
    options = ReadOptions(no_total=asked.no_total, format=asked.format, symbols=asked.symbols, header=asked.header)
    name = "board" if "board" in given else "rows"
    text = given.get(name)
    if not (isinstance(text, str) and (asked.format or "{" in text or "[" in text)):
        return board_from_json(given, options, max_cells=max_cells)
    # A JSON file never holds another, but a request holds whatever was pasted.
    pasted = read_board(text, options, max_cells=max_cells)
    both = given | {name: pasted.board.rows}
    stated = board_from_json(both, ReadOptions(no_total=asked.no_total), max_cells=max_cells).board.total_mines
    if stated is None:
        return pasted
    if pasted.board.total_mines not in (None, stated):
        raise BoardError(f"the request gives a total of {stated}, but the board's text says {pasted.board.total_mines}")
    return pasted._replace(board=Board(pasted.board.rows, stated))


def plain_reading(given: dict[str, Any], max_cells: int) -> Reading | None:
    """What `board_from_json` makes of rows in our own symbols, or None for anything else.

    Programs send just these, and the general reader would take a third of the time of an Expert request.
    """
    rows, total = given.get("board"), given.get("total_mines")
    plain_total = total is None or (type(total) is int and total < FAR)
    if not (plain_total and isinstance(rows, list) and given.keys() <= _PLAIN_FIELDS):
        return None
    try:
        board = Board(rows, total)
    except BoardError:
        return None
    return Reading(board, _PLAIN_NOTES) if board.height * board.width <= max_cells and HIDDEN in "".join(rows) else None

"""The board in a request."""

from typing import Any

from ..board import Board
from ..errors import BoardError
from ..formats import Reading, ReadOptions, board_from_json, read_board
from ..formats.json_board import plain_reading
from .requests import BoardRequest, CrosscheckRequest, ExplainRequest, SolveRequest

_FIELDS = {*SolveRequest.model_fields, *ExplainRequest.model_fields, *CrosscheckRequest.model_fields}
_PLAIN_FIELDS = _FIELDS - {"rows", *ReadOptions._fields}


def board_in(given: dict[str, Any], asked: BoardRequest, max_cells: int) -> Reading:
    if given.keys() <= _PLAIN_FIELDS and (plain := plain_reading(given, max_cells)):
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

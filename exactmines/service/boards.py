"""The board in a request."""

from typing import Any

from ..core.board import Board
from ..core.errors import BoardError, choices_of
from ..formats import Reading, ReadOptions, board_from_json, read_boards
from ..formats.arrays import plain_reading
from .requests import BoardRequest, CrosscheckRequest, ExplainRequest, Notation, SolveRequest

_FIELDS = {*SolveRequest.model_fields, *ExplainRequest.model_fields, *CrosscheckRequest.model_fields}
_PLAIN_FIELDS = _FIELDS - {"rows", "known_mines", *ReadOptions._fields}
_SILENT_ON_THE_BOARD = _FIELDS - {"board", "rows", "total_mines", "known_mines"}


def board_in(given: dict[str, Any], asked: BoardRequest, max_cells: int) -> Reading:
    if given.keys() <= _PLAIN_FIELDS and (plain := plain_reading(given, max_cells)):
        return plain
    options = ReadOptions(**{name: getattr(asked, name) for name in Notation.model_fields})
    name = "board" if "board" in given else "rows"
    text = given.get(name)
    if not isinstance(text, str):
        return board_from_json(given, options, max_cells=max_cells)
    # A request holds whatever was pasted, so its text is read as a whole file would be.
    pasted, *others = _pasted(text, options, given.get("total_mines") or given.get("mines"), max_cells)
    if others:
        raise BoardError(f"the text holds {1 + len(others)} boards, but a request takes one; /v1/read lists them all")
    if given.keys() - {name} <= _SILENT_ON_THE_BOARD:
        return pasted
    rows = {key: list(pasted.board.rows) for key in ("board", "rows") if given.get(key) == text}
    around = board_from_json(given | rows, ReadOptions(no_total=asked.no_total), max_cells=max_cells)
    stated, own = around.board.total_mines, pasted.board.total_mines
    if stated is not None and own not in (None, stated):
        raise BoardError(f"the request gives a total of {stated}, but the board's text says {own}")
    board = Board(pasted.board.rows, own if stated is None else stated)
    return pasted._replace(board=board, notes=(*pasted.notes, *around.notes[1:]), flags=pasted.flags & around.flags)


def _pasted(text: str, options: ReadOptions, total: Any, max_cells: int) -> list[Reading]:
    """The boards of a text. Where it leaves a choice of totals, the request's `total` picks one."""
    try:
        return read_boards(text, options, max_cells=max_cells)
    except BoardError as error:
        for choice in choices_of(error):
            if (choice.option, choice.value) == ("mines", total):
                return read_boards(text, options._replace(mines=int(choice.value)), max_cells=max_cells)
        raise

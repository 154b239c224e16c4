"""Boards as JSON: an object with a board and a total, a list of rows, or ms-toollib's integer matrix."""

import json
import re
from typing import Any

from ..board import HIDDEN, MAX_CELLS, Board
from ..errors import BoardError
from .facts import Facts, count_kind
from .grid import check_rectangle
from .lines import EMPTY, Line, compact, cut, plain
from .reading import Count, Draft, Reading, ReadOptions, TooLarge, check_cells, layout_error, quoted, too_many_cells
from .symbols import Alphabet, interpret
from .text import how_read, looks_like_layout, read_text

_CODES = {"10": "?", "11": "F", "12": "S"}
_ITEM = r"""[\[\]]|'[^'"\[\]\n]*+'|"[^'"\[\]\n]*+"|[0-9]++"""
_PRINTED = re.compile(rf"\s*+(?:(?:{_ITEM})\s*+,?\s*+)++")
_MOST_PRINTED = 8 << 20  # characters; each item becomes a string before the board's size is known
_PLAIN_NOTES = ("read as JSON, ? hidden",)


def load(text: str, max_cells: int) -> Any:
    if text.count(",") > 4 * max_cells + 10_000:  # our own output has up to four commas a cell
        raise too_many_cells(max_cells)
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = "more follows the first value; a file holds one board" if error.msg == "Extra data" else error.msg
        raise BoardError(
            f"not valid JSON: {cause.removesuffix(' at')}", line=error.lineno, column=error.colno
        ) from None
    except BoardError:
        raise
    except (RecursionError, ValueError):
        raise BoardError("this JSON is nested too deeply, or has a number that is too long") from None


def load_printed(text: str, max_cells: int) -> Any:
    """`load`, which also takes a list as Python or NumPy prints it, whole or a row a line."""
    try:
        return load(text, max_cells)
    except BoardError as error:
        if isinstance(error, TooLarge) or len(text) > _MOST_PRINTED or not _PRINTED.fullmatch(text):
            raise
        items = [item.replace("'", '"') for item in re.findall(_ITEM, text)]
        try:
            lists = load(f"[{','.join(items)}]".replace("[,", "[").replace(",]", "]"), max_cells)
        except BoardError:
            raise error from None
    return lists[0] if len(lists) == 1 else lists


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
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
    return Reading(board, _PLAIN_NOTES) if board.height * board.width <= max_cells and HIDDEN in "".join(rows) else None


def read_json(value: Any, options: ReadOptions, max_cells: int) -> Draft:
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]
    if not isinstance(value, dict):
        return _board(value, options, max_cells)
    members = [(str(key).strip(), member) for key, member in value.items()]
    boards = [m for key, m in members if key.lower() in ("board", "rows") and isinstance(m, str | list | tuple)]
    if not boards:
        raise BoardError('no board: the JSON object needs "board", as text or as a list of rows')
    draft, *others = [_board(board, options, max_cells) for board in boards]
    if any(other.rows != draft.rows for other in others):
        raise BoardError('the JSON object has both "board" and "rows", and they differ')
    facts = Facts(max_cells)
    for key, member in members:
        if key.lower() in ("rows", "columns", "cols", "height", "width") and type(member) is int:
            facts.side(key.lower(), min(abs(member), 10**18))
        elif member is None or (key == "mines" and isinstance(member, list)):  # an answer lists its mines
            continue
        elif kind := count_kind(key):
            draft.counts.append(_count(key, member, left=kind == "left"))
    facts.check_size(len(draft.rows), len(draft.rows[0]))
    return draft


def _count(key: str, value: Any, *, left: bool) -> Count:
    text = _scalar(value)
    whole = text.isascii() and text.removeprefix("-").isdigit() and len(text) < 100
    return Count(int(text) if whole else None, f"{key}: {text.replace(EMPTY, '')}", left=left)


def _scalar(value: Any) -> str:
    """A JSON value as a cell of a spreadsheet would show it."""
    if isinstance(value, str):
        return plain(value).strip() or EMPTY
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int:
        return str(value) if abs(value) < 10**99 else "a huge number"
    return EMPTY if value is None else json.dumps(value) if isinstance(value, bool | float) else "[...]"


def _board(value: Any, options: ReadOptions, max_cells: int) -> Draft:
    if isinstance(value, str):
        if value.lstrip().upper().startswith("# MINESWEEPER-BOARD"):
            from .toollib import read_view

            return read_view(value, options, max_cells)
        return read_text(value, options, max_cells)
    if not isinstance(value, list | tuple) or not value:
        raise BoardError("no board: the JSON must hold text, or a list of rows that is not empty")
    if len(value) > max_cells:
        raise too_many_cells(max_cells)
    try:
        return _rows(value, Alphabet(options.symbols), max_cells)
    except BoardError as error:
        if error.line is not None:
            error.args = (f"{error.args[0]} (lines count the rows of the JSON board)",)
        raise


def _rows(value: list[Any] | tuple[Any, ...], alphabet: Alphabet, max_cells: int) -> Draft:
    lines, cells = [], 0
    for number, row in enumerate(value, 1):
        lines.append(_line(number, row, alphabet, max_cells))
        cells += len(lines[-1].cells)
        if cells > max_cells:
            raise too_many_cells(max_cells)
    check_rectangle(lines, alphabet)
    if looks_like_layout(lines, alphabet):
        raise layout_error()
    rows, legend, caution = interpret(lines, alphabet)
    return Draft(rows, [], [how_read("JSON", legend)], caution)


def _cell(value: Any, alphabet: Alphabet) -> str:
    text = _scalar(value)
    return text if text in alphabet.given else _CODES.get(text, text)


def _line(number: int, row: Any, alphabet: Alphabet, max_cells: int) -> Line:
    if isinstance(row, str):
        return cut(number, row, max_cells)
    if not isinstance(row, list | tuple):
        raise BoardError("a row must be a string or a list of cells", line=number)
    check_cells(1, len(row), max_cells)
    # A matrix has many cells but few values. Mixed types go one by one, since True == 1.
    if set(map(type, row)) in ({int}, {str}):
        cells = compact(list(map({value: _cell(value, alphabet) for value in set(row)}.__getitem__, row)))
    else:
        cells = compact([_cell(value, alphabet) for value in row])
    return Line(number, "".join(cells), cells)

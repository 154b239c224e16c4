"""The boards and layouts in a value: a text, a list of rows, a record, or a list of any of those."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any

from ...core.board import FLAG, HIDDEN, MINE, SYMBOLS
from ...core.errors import BoardError
from ...core.layout import Layout
from ..limits import BOARDS
from ..readers import FormatReader, reader_for
from ..reading import Count, Draft, Source, layout_error, quoted
from ..symbols import Alphabet, read_mines, read_position
from ..tools.fields import STAR, solved
from .cells import LISTS, are_packed_boards, grid_of
from .records import (
    FLAG_KEYS,
    OWN_KEYS,
    REVEALED_KEYS,
    candidates,
    listed_layout,
    marked_cells,
    start_of,
    statements_in,
    with_known_mines,
)

_OWN_ROWS = re.compile(f"[{SYMBOLS}]*+")
_DEEPEST = 6


def boards_in(value: Any, source: Source, kind: str, *, own: bool = False, depth: int = 0) -> Iterator[Draft]:
    """`own` says that the value stood under our own key, where rows in our own symbols are always a board."""
    if isinstance(value, str):
        reader, text = _embedded(value, source)
        yield from reader.boards(text)
    elif isinstance(value, dict):
        yield from _record_boards(value, source, kind, _deeper(depth))
    elif _holds_several(value, source):
        for item in value:
            yield from boards_in(item, source, kind, depth=_deeper(depth))
    else:
        with _counting_rows():
            draft = _board(_without_channel(value), source, kind, own)
        yield draft


def layouts_in(value: Any, source: Source, depth: int = 0) -> Iterator[Layout]:
    if isinstance(value, str):
        reader, text = _embedded(value, source)
        yield from (reading.layout for reading in reader.layouts(text))
    elif isinstance(value, dict):
        yield from _record_layouts(value, source, _deeper(depth))
    elif _holds_several(value, source):
        for item in value:
            yield from layouts_in(item, source, _deeper(depth))
    elif _are_parted(value):
        yield from layouts_in("\n".join(value), source)
    else:
        with _counting_rows():
            layout = read_mines(grid_of(_without_channel(value), source.limit))
        yield layout


def _deeper(depth: int) -> int:
    if depth > _DEEPEST:
        raise BoardError("this JSON or list is nested too deeply")
    return depth + 1


def _embedded(text: str, source: Source) -> tuple[FormatReader, Source]:
    return reader_for(text, source.options._replace(format=None), source.limit)


def _record_boards(record: dict[Any, Any], source: Source, kind: str, depth: int) -> list[Draft]:
    if revealed := marked_cells(record, REVEALED_KEYS):
        return [statements_in(record).apply(_revealed_part(record, revealed, source, kind, depth))]
    members = candidates(record, layout=False)
    if not members:
        raise layout_error() if listed_layout(record, source.limit) else _no_cells()
    found, *others = [
        list(boards_in(value, source, kind, own=key in OWN_KEYS, depth=depth)) for key, value in members.items()
    ]
    if any([draft.rows for draft in other] != [draft.rows for draft in found] for other in others):
        raise _differing(members)
    stated = statements_in(record)
    return [stated.apply(draft._replace(rows=with_known_mines(draft.rows, record))) for draft in found]


def _revealed_part(record: dict[Any, Any], revealed: list[list[bool]], source: Source, kind: str, depth: int) -> Draft:
    """What the player sees of a game that is stored whole, with masks of its open cells and its flags."""
    covered = {(r, c) for r, row in enumerate(revealed) for c, is_open in enumerate(row) if not is_open}
    try:
        layout, *others = _record_layouts(record, source, depth)
    except BoardError:
        layout = None
    if layout and not others and layout.mines & covered:
        # If only mines are covered, the grid may as well be the player's own view, which does not give the total.
        counts = [Count(len(layout.mines), f"{len(layout.mines)} mines in the grid")] if covered - layout.mines else []
        whole = Draft([row.replace(STAR, MINE) for row in solved(layout.rows)], counts, [], kind)
    else:
        unmasked = {key: value for key, value in record.items() if not marked_cells({key: value}, REVEALED_KEYS)}
        whole, *more = _record_boards(unmasked, source, kind, depth)
        if more:
            raise BoardError("the JSON has one mask of revealed cells, but several boards")
    flags = marked_cells(record, FLAG_KEYS) or [[cell == FLAG for cell in row] for row in whole.rows]
    if any(list(map(len, mask)) != list(map(len, whole.rows)) for mask in (revealed, flags)):
        raise BoardError("the mask of revealed cells or of flags has another size than the grid")
    rows = [
        "".join(cell if is_open else FLAG if is_flag else HIDDEN for cell, is_open, is_flag in zip(*row))
        for row in zip(whole.rows, revealed, flags)
    ]
    return whole._replace(rows=rows, notes=[*whole.notes, "hid the cells that the mask does not mark as revealed"])


def _record_layouts(record: dict[Any, Any], source: Source, depth: int) -> Iterator[Layout]:
    members = candidates(record, layout=True)
    if not members:
        if (listed := listed_layout(record, source.limit)) is None:
            raise _no_cells()
        yield listed
        return
    found, *others = [list(layouts_in(value, source, depth)) for value in members.values()]
    if any(other != found for other in others):
        raise _differing(members)
    stated = statements_in(record)
    for layout in found:
        yield stated.apply_to_layout(replace(layout, start=layout.start or start_of(record))).layout


def _no_cells() -> BoardError:
    return BoardError('no board: the JSON object needs "board", as text or as a list of rows')


def _differing(members: dict[str, Any]) -> BoardError:
    first, second, *_ = map(quoted, members)
    return BoardError(f'the JSON object has both {first} and {second}, and they differ; keep one, as "board"')


def _holds_several(value: Any, source: Source) -> bool:
    """Whether a list is one of boards, and not of rows."""
    if not isinstance(value, LISTS) or not value:
        raise BoardError("no board: the JSON must hold text, or a list of rows that is not empty")
    first = value[0]
    if isinstance(first, LISTS) and first and isinstance(first[0], LISTS):
        several = _without_channel(value) is value
    elif isinstance(first, str):
        several = "\n" in first.strip()
    else:
        several = isinstance(first, dict) or are_packed_boards(value, source.options)
    if several and len(value) > BOARDS.most:
        raise BOARDS.error()
    return several


def _without_channel(rows: Sequence[Any]) -> Sequence[Any]:
    """Rows of cells, where each cell came in a list of its own, as in an array of shape (H, W, 1)."""
    cells = chain.from_iterable(row if isinstance(row, LISTS) else [None] for row in rows)
    if all(isinstance(cell, LISTS) and len(cell) == 1 for cell in cells):
        return [[cell[0] for cell in row] for row in rows]
    return rows


def _are_parted(rows: Sequence[Any]) -> bool:
    """Whether the rows are strings with separators or blanks, which the text reader knows how to cut."""
    return all(isinstance(row, str) for row in rows) and re.search(r"[\s,;|]", "".join(rows)) is not None


def _board(rows: Sequence[Any], source: Source, kind: str, own: bool) -> Draft:
    source.limit.check(len(rows))
    if _are_parted(rows):
        return _parted_board(rows, source, kind)
    grid = grid_of(rows, source.limit)
    own = own and isinstance(rows[0], str) and _OWN_ROWS.fullmatch("".join(grid.rows)) is not None
    return read_position(grid, Alphabet(source.options.symbols), kind=kind, may_be_layout=not own, is_array=True)


def _parted_board(rows: Sequence[str], source: Source, kind: str) -> Draft:
    options = source.options._replace(format="text", header=False, split=False)
    reader, text = reader_for("\n".join(row.rstrip("\r\n") for row in rows), options, source.limit)
    draft, *others = reader.boards(text)
    if others or len(draft.rows) != len(rows):
        raise BoardError("not every string of the list is a row of cells; give a whole text as one string")
    return draft._replace(kind=kind)


@contextmanager
def _counting_rows() -> Iterator[None]:
    try:
        yield
    except BoardError as error:
        if error.line is not None:
            error.args = (f"(lines count the rows of the JSON board or list) {error.args[0]}",)
        raise

"""Files to boards and layouts. The content decides the format, never the file's name.

    source       a path or a pipe to bytes, and bytes to text
    readers      which reader a file goes to: `plain`, `text/`, `arrays/`, one of `tools/`, or `image/`
    grid         the rectangle of symbols that most readers find; `symbols/` works out what they mean
    statements   what the lines around a board say of its total, its size and its first click
    totals       one total, from the file's and the user's

`reading` has the types that these share, and `limits` how large an input may be. `problems` reads constraints that
are not a board.
"""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from ..core.board import MAX_CELLS
from ..core.errors import BoardError, UsageError, choices_of
from ..core.limits import Deadline, Timeout
from .limits import BOARDS, CELLS, SizeLimit, TooLarge, cell_limit
from .readers import check_format, reader_for
from .reading import FORMATS, IsLayout, LayoutReading, Reading, ReadOptions, framing
from .source import decode, load_bytes, read_stream
from .totals import with_total

if TYPE_CHECKING:
    from ..core.layout import Layout

__all__ = [
    "FORMATS",
    "IsLayout",
    "ReadOptions",
    "Reading",
    "TooLarge",
    "board_from_json",
    "check_options",
    "decode",
    "load_bytes",
    "parse_layout",
    "parse_layouts",
    "read_board",
    "read_boards",
    "read_layout",
    "read_layouts",
    "read_stream",
]

_Found = TypeVar("_Found", Reading, LayoutReading)

_NO_OPTIONS = ReadOptions()
_HOW_TO_WRITE_A_LAYOUT = "write a layout as plain rows of * and ., under a title of its own"


def read_boards(
    data: bytes | str, options: ReadOptions = _NO_OPTIONS, *, max_cells: int = MAX_CELLS, timeout: Timeout = None
) -> list[Reading]:
    """The boards in a file's content, with notes on how each was read. `max_cells` is for all of them together.

    Raises TooHard if a large picture takes more than `timeout` seconds.
    """
    check_options(options)
    reader, source = reader_for(data, options, cell_limit(max_cells))
    drafts = reader.boards(source._replace(deadline=Deadline.of(timeout)))
    readings = (with_total(draft, options) for draft in drafts)
    return _within_limits(readings, source.limit, lambda reading: reading.board.height * reading.board.width)


def read_board(data: bytes | str, options: ReadOptions = _NO_OPTIONS, *, max_cells: int = MAX_CELLS) -> Reading:
    """The one board in a file's content."""
    first, *others = read_boards(data, options, max_cells=max_cells)
    if others:
        raise BoardError(
            f"the file holds {1 + len(others)} boards, but one is wanted; `exactmines solve` and read_all take all"
        )
    return first


def board_from_json(value: object, options: ReadOptions = _NO_OPTIONS, *, max_cells: int = MAX_CELLS) -> Reading:
    """The board in a JSON value that is already parsed."""
    from .arrays import read_value

    check_options(options)
    return with_total(read_value(value, options, cell_limit(max_cells)), options)


def read_layout(path: str | os.PathLike[str]) -> "Layout":
    """The layout in the file at `path`. Raises BoardError if the file is unreadable, or holds a board or several."""
    return parse_layout(load_bytes(path))


def read_layouts(data: bytes | str, *, format: str | None = None) -> list[LayoutReading]:
    """Every layout in a file's content, with notes on the lines that were left out."""
    check_format(format)
    reader, source = reader_for(data, ReadOptions(format=format))
    try:
        return _within_limits(reader.layouts(source), CELLS, lambda found: found.layout.height * found.layout.width)
    except BoardError as error:
        if not choices_of(error):
            raise
        # Layouts are read without options, so the error's choices would be of no use.
        raise BoardError(f"{error.args[0]}; {_HOW_TO_WRITE_A_LAYOUT}", line=error.line, column=error.column) from None


def parse_layouts(data: bytes | str, *, format: str | None = None) -> list["Layout"]:
    return [reading.layout for reading in read_layouts(data, format=format)]


def parse_layout(data: bytes | str, *, format: str | None = None) -> "Layout":
    """The one layout in a file's content."""
    first, *others = parse_layouts(data, format=format)
    if others:
        raise BoardError(f"the file holds {1 + len(others)} layouts, where one is wanted; give each a file of its own")
    return first


def check_options(options: ReadOptions) -> None:
    """Raise UsageError for an option that makes no sense, whatever the file."""
    check_format(options.format)
    if (options.mines is not None) + (options.mines_left is not None) + options.no_total > 1:
        raise UsageError("give only one of the total, the mines left and no total")
    if options.mines_left is not None and options.mines_left < 0:
        raise UsageError("the number of mines left cannot be negative")
    if options.symbols is not None:
        from .symbols import Alphabet

        Alphabet(options.symbols)
    framing(options)


def _within_limits(readings: Iterable[_Found], limit: SizeLimit, cells_of: Callable[[_Found], int]) -> list[_Found]:
    """All of `readings`. They are counted as they come, so a file with too many is not read to its end."""
    kept, cells = [], 0
    for reading in readings:
        kept.append(reading)
        cells += cells_of(reading)
        BOARDS.check(len(kept))
        limit.check(cells)
    return kept

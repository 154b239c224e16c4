"""Files to boards and layouts. The content decides the format, never the file's name.

A text passes through `lines` (cells), `sifting` (which lines are rows), `grid` and `rulers` (the
rectangle), `symbols` (what the cells mean) and `facts` (the total). The other families reuse those steps,
and are imported only when a file needs them.
"""

import os
import re
from collections.abc import Mapping

from ..board import MAX_CELLS, Board
from ..errors import BoardError, UsageError
from ..layout import Layout
from .facts import settle
from .reading import FORMATS, IsLayout, Reading, ReadOptions, TooLarge, layout_error
from .source import check_length, decode, load_bytes, read_stream
from .symbols import Alphabet
from .text import read_text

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
    "parse",
    "parse_layout",
    "read",
    "read_board",
    "read_layout",
    "read_stream",
]

_NO_OPTIONS = ReadOptions()


def read(
    path: str | os.PathLike[str],
    *,
    mines: int | None = None,
    format: str | None = None,
    symbols: str | Mapping[str, str] | None = None,
    header: bool | None = None,
) -> Board:
    """The board in a file. The options override the file, and settle one that is ambiguous."""
    return read_board(load_bytes(path), ReadOptions(mines, format=format, symbols=symbols, header=header)).board


def parse(
    text: str,
    *,
    mines: int | None = None,
    format: str | None = None,
    symbols: str | Mapping[str, str] | None = None,
    header: bool | None = None,
) -> Board:
    """The board in a text; see `read`."""
    return read_board(text, ReadOptions(mines, format=format, symbols=symbols, header=header)).board


def read_board(data: bytes | str, options: ReadOptions = _NO_OPTIONS, *, max_cells: int = MAX_CELLS) -> Reading:
    """The board in a file's content, with notes on how it was read."""
    check_options(options)
    family, text = _recognise(data, options.format)
    if family == "mbf":
        raise layout_error()
    if family == "json":
        from .json_board import load_printed

        return board_from_json(load_printed(text, max_cells), options, max_cells=max_cells)
    if family == "board":
        from .toollib import read_view

        return settle(read_view(text, options, max_cells), options)
    return settle(read_text(text, options, max_cells), options)


def board_from_json(obj: object, options: ReadOptions = _NO_OPTIONS, *, max_cells: int = MAX_CELLS) -> Reading:
    """The board in a JSON value that is already parsed."""
    from .json_board import read_json

    check_options(options)
    return settle(read_json(obj, options, max_cells), options)


def read_layout(path: str | os.PathLike[str]) -> Layout:
    return parse_layout(load_bytes(path))


def parse_layout(data: bytes | str, *, format: str | None = None) -> Layout:
    from . import layouts

    family, text = _recognise(data, format)
    if family == "mbf":
        if isinstance(data, str):
            raise BoardError("an MBF layout is bytes, not text")
        return layouts.from_mbf(data)
    if family == "json":
        raise BoardError("JSON holds a board, not a layout: a layout is a grid of * and ., a .board or MBF")
    return layouts.from_real(text) if family == "board" else layouts.from_text(text)


def _recognise(data: bytes | str, format: str | None) -> tuple[str, str]:
    """The format, unless the user named it, and the text."""
    if format is not None and format not in FORMATS:
        raise UsageError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    if not isinstance(data, bytes | str):
        raise BoardError(f"a board is read from text or bytes, not from {type(data).__name__}")
    check_length(len(data))
    if format == "mbf" or (format is None and isinstance(data, bytes) and _is_mbf(data)):
        return "mbf", ""
    text = data.removeprefix("\ufeff") if isinstance(data, str) else decode(data)
    if format is None and "".join(text.lstrip()[:40].split()).upper().startswith("#MINESWEEPER-BOARD"):
        return "board", text
    if format in (None, "json") and (payload := _json_in(text)):
        return "json", payload
    return format or "text", text


def _json_in(text: str) -> str | None:
    """The text as JSON, if that is what follows its comments or Markdown fence. Lines keep their numbers."""
    if "{" not in text and "[" not in text:
        return None
    found = re.match(r"((?:\s*+(?:#|//|```)[^\r\n]*+)*+)\s*+(?:\{|\[\s*+(?![^\W\d]))", text)
    if found is None:
        return None
    return "\n" * found[1].count("\n") + text[found.end(1) :].rstrip().removesuffix("```")


def _is_mbf(data: bytes) -> bool:
    if len(data) != 4 + 2 * int.from_bytes(data[2:4], "big"):
        return False
    from .layouts import is_mbf

    return is_mbf(data)


def check_options(options: ReadOptions) -> None:
    if (options.mines is not None) + (options.mines_left is not None) + options.no_total > 1:
        raise UsageError("give only one of --mines, --mines-left and --no-total")
    if options.mines_left is not None and options.mines_left < 0:
        raise UsageError("the number of mines left cannot be negative")
    if options.symbols is not None:
        Alphabet(options.symbols)

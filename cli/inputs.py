"""Files named on the command line, where `-` is standard input."""

import sys
from typing import TYPE_CHECKING

from exactmines.errors import BoardError
from exactmines.formats import Reading, ReadOptions, load_bytes, parse_layout, read_board, read_stream

if TYPE_CHECKING:
    from exactmines.layout import Layout


def load(file: str) -> bytes:
    if file != "-":
        return load_bytes(file)
    if sys.stdin is None:
        raise BoardError("standard input is closed")
    return read_stream(sys.stdin.buffer)


def read_file(file: str, options: ReadOptions) -> Reading:
    return read_board(load(file), options)


def read_layout_file(file: str) -> "Layout":
    try:
        return parse_layout(load(file))
    except BoardError as error:
        raise BoardError(f"{file}: {error}") from None

"""Files named on the command line, where `-` is standard input."""

import sys

from exactmines.errors import BoardError
from exactmines.formats import Reading, ReadOptions, load_bytes, read_board, read_stream


def load(file: str) -> bytes:
    if file != "-":
        return load_bytes(file)
    if sys.stdin is None:
        raise BoardError("standard input is closed")
    return read_stream(sys.stdin.buffer)


def read_file(file: str, options: ReadOptions) -> Reading:
    return read_board(load(file), options)

"""Files named on the command line, where `-` is standard input."""

import sys
from typing import TYPE_CHECKING

import click

from exactmines.core.errors import BoardError, TooHard
from exactmines.core.files import naming_input
from exactmines.formats import Reading, ReadOptions, load_bytes, read_boards, read_layouts, read_stream

from .output import complain, show_seen

if TYPE_CHECKING:
    from exactmines.core.layout import Layout


def load(file: str) -> bytes:
    if file != "-":
        return load_bytes(file)
    if sys.stdin is None:
        raise BoardError("standard input is closed")
    return read_stream(sys.stdin.buffer)


def boards_in(file: str, options: ReadOptions) -> list[Reading]:
    """Raises TooHard if a picture is not read within the command's --timeout."""
    context = click.get_current_context(silent=True)
    try:
        return read_boards(load(file), options, timeout=context.params.get("timeout") if context else None)
    except TooHard as limit:
        raise TooHard(f"{limit} while the picture was read", limit=limit.limit) from None


def only_board_in(file: str, options: ReadOptions, taker: str) -> Reading:
    """`taker` is the command or option that takes only one board, for the message if there are more."""
    first, *others = boards_in(file, options)
    if others:
        raise BoardError(f"{taker} takes one board, but the file holds {1 + len(others)}; give it a file of its own")
    show_seen(file, first)
    return first


def layouts_in(file: str) -> list["Layout"]:
    with naming_input(file):
        readings = read_layouts(load(file))
    for note in (note for reading in readings for note in reading.notes):
        complain(f"{file}: {note}")
    return [reading.layout for reading in readings]


def only_layout_in(file: str, taker: str) -> "Layout":
    first, *others = layouts_in(file)
    if others:
        raise BoardError(f"{file}: {taker} takes one layout, but the file holds {1 + len(others)}; play takes them all")
    return first

"""`exactmines.read`. It stands above `formats`, since the flags of a picture are checked by solving."""

import os
from collections.abc import Collection, Mapping, Sequence

from ..core.board import Board
from ..core.limits import Deadline
from ..formats import Reading, ReadOptions, load_bytes, read_board, read_boards
from .flags import check_reading


def read(
    path: str | os.PathLike[str],
    *,
    mines: int | None = None,
    mines_left: int | None = None,
    no_total: bool = False,
    format: str | None = None,
    symbols: str | Mapping[str, str] | None = None,
    header: bool | None = None,
    split: bool | None = None,
    cut_off: str | Collection[str] | None = None,
    grid: str | Sequence[int] | None = None,
    box: str | Sequence[int] | None = None,
) -> Board:
    """The board in the file at `path`. The options override the file, and settle one that is ambiguous.

    `mines` is the total, `mines_left` the total less the flags, and `no_total` ignores the file's. `format` names the
    file's family. `symbols` says what symbols mean, as in "hidden=. flag=x". `header` says whether a first row or
    column is a size or ruler, and `split` whether blank lines part boards.

    The file may be a screenshot, with the extra `image`. A cell that cannot be read with confidence is then hidden.
    `cut_off` names the sides on which the picture cuts the board off, as in "top,left" or "none". `grid` is its
    (width, height) in cells, and `box` its (left, top, right, bottom) in pixels. Other files ignore these three.
    A picture keeps only the flags that its clues prove. A text keeps all of them, until you call `check_flags`.

    Raises BoardError if the file is unreadable, is ambiguous or holds several boards, and UsageError for a bad option.
    """
    options = ReadOptions(mines, mines_left, no_total, format, symbols, header, split, cut_off, grid, box)
    return _board_of(read_board(load_bytes(path), options))


def read_all(
    path: str | os.PathLike[str],
    *,
    mines: int | None = None,
    mines_left: int | None = None,
    no_total: bool = False,
    format: str | None = None,
    symbols: str | Mapping[str, str] | None = None,
    header: bool | None = None,
    split: bool | None = None,
    cut_off: str | Collection[str] | None = None,
    grid: str | Sequence[int] | None = None,
    box: str | Sequence[int] | None = None,
) -> list[Board]:
    """Every board in the file at `path`, in order. The options and errors are those of `read`."""
    options = ReadOptions(mines, mines_left, no_total, format, symbols, header, split, cut_off, grid, box)
    return [_board_of(reading) for reading in read_boards(load_bytes(path), options)]


def _board_of(reading: Reading) -> Board:
    """An impossible picture keeps no flag, and leaves it to `solve` to say what is wrong."""
    return check_reading(reading, Deadline(), trust=reading.screenshot is None).board

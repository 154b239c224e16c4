"""What every reader is told, and what it hands back."""

from collections.abc import Mapping
from typing import NamedTuple

from ..board import Board
from ..errors import BoardError

FORMATS = ("text", "csv", "mine", "json", "board", "mbf")


class ReadOptions(NamedTuple):
    """What the user says about a file. It overrides the file, and settles what the file leaves open."""

    mines: int | None = None
    mines_left: int | None = None
    no_total: bool = False
    format: str | None = None
    symbols: str | Mapping[str, str] | None = None
    header: bool | None = None


class Reading(NamedTuple):
    """A board and how it was read. `caution` tells how `x` or `*` were read, for a contradiction to add."""

    board: Board
    notes: tuple[str, ...] = ()
    caution: str | None = None

    def cautioned(self, conflict: Exception, source: str = "file") -> str:
        """A contradiction's message, with the caution if there is one."""
        return f"{conflict} The {source} was {self.caution}." if self.caution else str(conflict)


class Count(NamedTuple):
    """A file's word on how many mines there are, or are `left`. `number` is None if it is unreadable."""

    number: int | None
    text: str
    line: int | None = None
    left: bool = False


class Draft(NamedTuple):
    """A board whose total is yet to be settled."""

    rows: list[str]
    counts: list[Count]
    notes: list[str]
    caution: str | None = None


class TooLarge(BoardError):
    """Input past a size limit."""


class IsLayout(BoardError):
    """A layout, given where a board was wanted."""


def layout_error() -> IsLayout:
    return IsLayout(
        "this is a layout (where the mines really are), not a board that a player sees: `exactmines explore` plays it"
    )


def check_cells(height: int, width: int, max_cells: int, *, line: int | None = None) -> None:
    if height * width > max_cells:
        raise TooLarge(f"a board of {width}x{height} is past the limit of {max_cells:,} cells", line=line)


def too_many_cells(max_cells: int) -> TooLarge:
    """For a refusal that comes before the board's size is known."""
    return TooLarge(f"the board is past the limit of {max_cells:,} cells")


def quoted(text: str) -> str:
    """A user's text, short and free of control characters, for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")

"""What every reader is told, and what it hands back."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from operator import index
from typing import TYPE_CHECKING, NamedTuple

from ..core.board import FLAG, HIDDEN, MINE, SYMBOLS, Board, Cell
from ..core.errors import BoardError, Choice, UsageError
from ..core.index import cells_in
from ..core.limits import Deadline
from .limits import CELLS, SizeLimit

if TYPE_CHECKING:
    from ..core.layout import Layout
    from .image.model import Seen

FORMATS = ("text", "csv", "mine", "json", "board", "mbf")
SIDES = ("top", "bottom", "left", "right")
HOW_TO_WRITE = "Write one row a line, with 0-8 for a clue and ? for a hidden cell"


class ReadOptions(NamedTuple):
    """What the user says about a file. It overrides the file, and settles what the file leaves open."""

    mines: int | None = None
    mines_left: int | None = None
    no_total: bool = False
    format: str | None = None
    symbols: str | Mapping[str, str] | None = None
    header: bool | None = None
    split: bool | None = None
    cut_off: str | Collection[str] | None = None
    grid: str | Sequence[int] | None = None
    box: str | Sequence[int] | None = None


class Framing(NamedTuple):
    """Where the user says that the board is in a picture. What is None is for the reader to find.

    `size` is (columns, rows), and `box` is (left, top, right, bottom) in pixels.
    """

    size: tuple[int, int] | None
    box: tuple[int, int, int, int] | None
    cut_off: frozenset[str] | None


class Source(NamedTuple):
    """A file as a reader gets it. `text` is empty for a binary family, and `data` if the caller gave text."""

    text: str
    data: bytes = b""
    options: ReadOptions = ReadOptions()
    limit: SizeLimit = CELLS
    deadline: Deadline | None = None  # only a large picture takes long enough to need one


class Screenshot(NamedTuple):
    """The file of a picture, and what was seen in it."""

    data: bytes
    seen: "Seen"


class Reading(NamedTuple):
    """A board and how it was read. `caution` says how `x` or `*` were read, in case that causes a contradiction.

    `flags` are the cells whose `F` is a player's flag, and may be wrong. Any other `F` of `board` is a known mine.
    """

    board: Board
    notes: tuple[str, ...] = ()
    caution: str | None = None
    screenshot: Screenshot | None = None
    flags: Set[Cell] = frozenset()

    @property
    def known_mines(self) -> list[Cell]:
        return sorted(cells_in(self.board.rows, FLAG) - self.flags)

    def cautioned(self, conflict: Exception, source: str = "file", symbols: str = "--symbols") -> str:
        """A contradiction's message, with the caution if there is one. `symbols` is that option, as spelled."""
        message = (
            f"{conflict} The {source} was {self.caution}; {symbols} changes that." if self.caution else str(conflict)
        )
        if self._zeros_may_be_hidden():
            return f"{message} If 0 stands for a hidden cell, set {symbols} to hidden=0."
        return message

    def _zeros_may_be_hidden(self) -> bool:
        """Whether the board is no game as it was read, but could be one with its 0s hidden."""
        from .grid import Grid
        from .symbols.rules import GridRules

        rows, total = self.board.rows, self.board.total_mines or 0
        text = "".join(rows)
        if self.screenshot or "0" not in text or total > sum(map(text.count, ("0", HIDDEN, FLAG))):
            return False
        rules, as_read = GridRules(Grid(list(rows))), {symbol: symbol for symbol in SYMBOLS}
        is_game = HIDDEN in text and rules.could_be_real(as_read)
        return not is_game and rules.could_be_real(as_read | {"0": HIDDEN, FLAG: FLAG if self.flags else MINE})


class LayoutReading(NamedTuple):
    """A layout, and notes on the lines that were left out."""

    layout: "Layout"
    notes: Sequence[str] = ()


class Count(NamedTuple):
    """How many mines a file says there are, or are `left`. `number` is None if its `text` cannot be read as one."""

    number: int | None
    text: str
    line: int | None = None
    left: bool = False


class Draft(NamedTuple):
    """A board whose total is yet to be settled. Its rows have `F` for a player's flag and `M` for a known mine.

    `kind` and `legend` make the first note of its reading, as "CSV" and "? hidden" do in `read as CSV, ? hidden`.
    """

    rows: list[str]
    counts: list[Count]
    notes: list[str]
    kind: str
    legend: str = ""
    caution: str | None = None
    screenshot: Screenshot | None = None


class SeveralReadings(BoardError):
    """A grid that could be a real game under more than one reading of its symbols."""


class IsLayout(BoardError):
    """A layout, given where a board was wanted."""


def framing(options: ReadOptions) -> Framing:
    """The options for a picture, parsed. Raises UsageError for one that makes no sense."""
    grid, box, cut_off = options.grid, options.box, options.cut_off
    return Framing(
        None if grid is None else _size(grid),
        None if box is None else _box(box),
        None if cut_off is None else _sides(cut_off),
    )


def layout_error(choices: Sequence[Choice] = ()) -> IsLayout:
    """`choices` are for a grid that the user may yet declare to be a board."""
    cause = "this is a layout (where the mines really are), not a board that a player sees"
    cause += "; `exactmines explore` plays it"
    return IsLayout(f"{cause}. If it is a board after all" if choices else cause, choices=choices)


def board_error() -> BoardError:
    return BoardError("this is a board that a player sees, not a layout; `exactmines solve` takes it")


def quoted(text: str) -> str:
    """A user's text, short and free of control characters, for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def _size(given: str | Sequence[int]) -> tuple[int, int]:
    match _numbers(given, "x"):
        case [columns, rows] if columns > 0 and rows > 0:
            return columns, rows
    raise UsageError(f"a grid is WIDTHxHEIGHT in cells, such as 30x16, not {quoted(str(given))}")


def _box(given: str | Sequence[int]) -> tuple[int, int, int, int]:
    match _numbers(given, ","):
        case [left, top, right, bottom] if 0 <= left < right and 0 <= top < bottom:
            return left, top, right, bottom
    raise UsageError(f"a box is LEFT,TOP,RIGHT,BOTTOM in pixels, such as 12,55,492,311, not {quoted(str(given))}")


def _numbers(given: str | Sequence[int], separator: str) -> list[int]:
    try:
        if isinstance(given, str):
            return [int(part) for part in given.lower().replace("\N{MULTIPLICATION SIGN}", "x").split(separator)]
        return [index(part) for part in given]
    except (TypeError, ValueError):
        return []


def _sides(given: str | Iterable[str]) -> frozenset[str]:
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else str(given).split(",")
    sides = frozenset(str(name).strip().lower() for name in names)
    if sides == {"none"}:
        return frozenset()
    if not sides <= set(SIDES):
        raise UsageError(f"the sides cut off are none, or some of {','.join(SIDES)}, not {quoted(str(given))}")
    return sides

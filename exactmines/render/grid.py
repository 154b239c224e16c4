"""A board with rulers, for a terminal. It is plain ASCII, and colour only repeats what the symbols say."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from rich.console import Console, ConsoleOptions
from rich.text import Text

from ..core.board import Board, Cell, redrawn
from ..core.errors import Contradiction
from ..core.phrases import counted, printable
from .shading import MAX_DRAWN_CELLS, blamed

STYLES = {
    "0": "dim",
    "1": "bright_blue",
    "2": "cyan",
    "3": "magenta",
    **dict.fromkeys("45678", "yellow"),
    "F": "red",
    "S": "bold black on green",
    "M": "bold bright_white on red",
}
MEANINGS = {"S": "safe", "M": "mine", "F": "flag", "?": "hidden"}


class BoardView:
    """A rich renderable: `board` with each symbol of `marks` over its cells and `highlighted` in brackets.

    `meanings` adds to or replaces the legend's entries; the key "[ ]" explains the brackets.
    A board that is wider than the terminal comes in bands of columns, each with its own rulers.
    """

    def __init__(
        self,
        board: Board,
        *,
        marks: Mapping[str, Iterable[Cell]] | None = None,
        highlighted: Set[Cell] = frozenset(),
        meanings: Mapping[str, str] | None = None,
    ) -> None:
        self._rows = redrawn(board, marks or {})
        self._highlighted = highlighted
        self._meanings = {**MEANINGS, **(meanings or {})}
        self._margin = len(str(board.height - 1))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        height, width = len(self._rows), len(self._rows[0])
        if height * width > MAX_DRAWN_CELLS:
            yield Text("The board is too large to draw here: redirect the output to a file to see it.")
            return
        band = max(1, (options.max_width - self._margin - 2) // 2)
        for first in range(0, width, band):
            cols = range(first, min(first + band, width))
            yield from self._ruler(cols)
            yield from (self._line(row, cols) for row in range(height))
            yield Text()
        yield self._legend()

    def _ruler(self, cols: range) -> Iterator[Text]:
        """Column numbers are written downwards, so that each stays one cell wide."""
        labels = [str(col).rjust(len(str(cols[-1]))) for col in cols]
        for digits in zip(*labels):
            yield Text(" " * (self._margin + 2) + " ".join(digits), style="dim")

    def _line(self, row: int, cols: range) -> Text:
        line = Text.assemble((f"{row:>{self._margin}} ", "dim"))
        inside = False
        for col in cols:
            symbol, lit = self._rows[row][col], (row, col) in self._highlighted
            line.append(" " if lit == inside else "[" if lit else "]")
            line.append(symbol, "bold reverse" if lit else STYLES.get(symbol))
            inside = lit
        return line.append("]" if inside else "")

    def _legend(self) -> Text:
        shown = set("".join(self._rows)) | ({"[ ]"} if self._highlighted else set())
        return Text("   ").join(
            Text.assemble((symbol, STYLES.get(symbol, "")), f" {meaning}")
            for symbol, meaning in self._meanings.items()
            if symbol in shown
        )


def literal(text: str, style: str = "") -> Text:
    """`text` as it is: never rich markup, and never an escape sequence."""
    return Text(printable(text), style=style)


def heading(name: str, board: Board, notes: Sequence[str]) -> Iterator[Text]:
    total = "no total" if board.total_mines is None else counted(board.total_mines, "mine")
    yield literal(f"{name}: {board.width}x{board.height}, {total}", "bold")
    yield from (literal(note, "dim") for note in notes)
    yield Text()


def conflict_view(board: Board, conflict: Contradiction) -> BoardView:
    return BoardView(board, highlighted=blamed(conflict), meanings={"[ ]": "part of the contradiction"})

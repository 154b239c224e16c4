"""Boards and heat maps with rulers, for a terminal. They are plain ASCII, and colour only repeats the symbols."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from rich.console import Console, ConsoleOptions
from rich.text import Text

from ..core.board import Board, Cell, redrawn
from ..core.errors import Contradiction
from ..core.phrases import counted, printable
from .shading import MAX_DRAWN_CELLS, Shading, blamed, ink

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
_GUESS = "*"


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


def _on(colour: str) -> str:
    return f"{ink(colour)} on {colour}"


class ShadedView:
    """A rich renderable: a heat map, with its best cells starred and the `doubted` flags in brackets.

    A board that is wider than the terminal comes in bands of columns, each with its own rulers.
    """

    def __init__(self, shading: Shading, *, doubted: Set[Cell] = frozenset()) -> None:
        self._shading, self._measure, self._doubted = shading, shading.measure, doubted

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        board = self._shading.board
        if board.height * board.width > MAX_DRAWN_CELLS:
            yield Text("The board is too large to draw here: --svg draws it, and --json has every probability.")
            return
        rows = [
            [self._tile((r, c), *cell) for c, cell in enumerate(zip(*row))]
            for r, row in enumerate(zip(self._shading.rows, self._shading.chances))
        ]
        margin = len(str(board.height - 1))
        size = 1 + max(3, len(str(board.width - 1)) + 1, *(len(text) for row in rows for text, _ in row))
        for cols in _bands(board.width, (options.max_width - margin - 1) // size):
            yield Text(" " * (margin + 1) + "".join(f"{col} ".rjust(size) for col in cols), style="dim")
            for r, row in enumerate(rows):
                tiles = ((text.rjust(size), style) for text, style in row[cols.start : cols.stop])
                yield Text.assemble((f"{r:>{margin}} ", "dim"), *tiles)
            yield Text()
        yield from self._legend("".join(text for row in rows for text, _ in row))

    def _tile(self, cell: Cell, symbol: str, chance: float | None) -> tuple[str, str]:
        """A cell's text and style. Symbols end in a space, to line up with the last digit of a percentage."""
        text, shade = self._measure.label(symbol, chance), self._measure.shade(chance)
        style = _on(shade) if shade else STYLES.get(text, "")
        if cell in self._shading.best:
            text, style = _GUESS + text, f"bold {style}"
        if cell in self._doubted:
            return f"[{text}]", style
        return text if text.endswith("%") else f"{text} ", style

    def _legend(self, shown: str) -> Iterator[Text]:
        meanings = {**MEANINGS, _GUESS: self._measure.best, "[ ]": "wrong or unproven flag"}
        keys = [
            Text.assemble((key, STYLES.get(key, "")), f" {meaning}")
            for key, meaning in meanings.items()
            if key[0] in shown
        ]
        if "%" in shown:
            steps = ((f" {percent}% ", _on(self._measure.colour(percent))) for percent in range(10, 100, 20))
            yield Text.assemble(f"{self._measure.name}: ", *steps)
        if keys:
            yield Text("   ").join(keys)


def _bands(width: int, most: int) -> list[range]:
    """As few bands of at most `most` columns as can be, and about equally wide."""
    count = -(-width // max(most, 1))
    step = -(-width // count)
    return [range(first, min(first + step, width)) for first in range(0, width, step)]

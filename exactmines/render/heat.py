"""Probabilities on the board, for a terminal. Colour only repeats what the percentages say."""

from collections.abc import Iterator, Set

from rich.console import Console, ConsoleOptions
from rich.text import Text

from ..core.board import Cell
from .grid import MEANINGS, STYLES
from .scale import ink
from .shading import MAX_DRAWN_CELLS, Shading

_GUESS = "*"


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

"""Heat maps, the same on a terminal, in text and in a picture: their colours and labels, and the cells to mark."""

from collections.abc import Sequence, Set
from functools import cache
from typing import NamedTuple

from ..core.board import MINE, SAFE, Board, Cell
from ..core.errors import Contradiction
from ..core.phrases import percent

# From ColorBrewer's YlOrBr. It darkens all the way, so its order survives colour blindness and a grey printer.
STOPS = ("#fff7bc", "#fec44f", "#ec7014", "#993404", "#662506")
BLACK, WHITE = "#000000", "#ffffff"


def channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


@cache
def heat(percent: int) -> str:
    """The colour for a chance of 0 to 100 percent."""
    place = percent * (len(STOPS) - 1) / 100
    below = min(int(place), len(STOPS) - 2)
    ends = zip(channels(STOPS[below]), channels(STOPS[below + 1]))
    return "#" + bytes(round(low + (high - low) * (place - below)) for low, high in ends).hex()


@cache
def ink(background: str) -> str:
    """Black or white, whichever has the higher contrast by WCAG's measure."""
    red, green, blue = (((value / 255 + 0.055) / 1.055) ** 2.4 for value in channels(background))
    return BLACK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else WHITE


# Drawing more takes seconds, and scrolls the answer out of any terminal's history.
MAX_DRAWN_CELLS = 100_000


def label(symbol: str, chance: float | None) -> str:
    """What a heat map writes on a cell that shows `symbol`."""
    if chance is None:
        return symbol
    return SAFE if chance == 0 else MINE if chance == 1 else percent(chance)


class Measure(NamedTuple):
    """What a heat map shows, and what it calls its best cells. On every map, darker is worse for the player."""

    name: str
    best: str
    is_risk: bool

    def colour(self, percent: int) -> str:
        return heat(percent if self.is_risk else 100 - percent)

    def shade(self, chance: float | None) -> str | None:
        """A cell's colour, or None if it shows a symbol."""
        if chance is None or (self.is_risk and chance in (0, 1)):
            return None
        return self.colour(round(100 * chance))

    def label(self, symbol: str, chance: float | None) -> str:
        return label(symbol, chance) if self.is_risk or chance is None else percent(chance)


RISK = Measure("chance of a mine", "safest guess", is_risk=True)
WINNING = Measure("chance of winning", "best move", is_risk=False)


class Shading(NamedTuple):
    """A heat map of `board`: a cell without a chance shows its symbol in `rows`."""

    board: Board
    rows: Sequence[str]
    chances: Sequence[Sequence[float | None]]
    best: Set[Cell]
    measure: Measure


def shading_lines(shading: Shading) -> list[str]:
    """The heat map as aligned text."""
    if shading.board.height * shading.board.width > MAX_DRAWN_CELLS:
        return ["the board is too large to list every percentage here; --json has them all"]
    return [
        "".join(f"{shading.measure.label(symbol, chance):>5}" for symbol, chance in zip(row, chances))
        for row, chances in zip(shading.rows, shading.chances)
    ]


def blamed(conflict: Contradiction) -> set[Cell]:
    """The cells to mark as part of `conflict`.

    There are none for a wrong total, as the clues alone can hold. Nor are there for a set that is not minimal, which
    may hold most of the board.
    """
    return {*conflict.clues, *conflict.flags} if conflict.minimal and not conflict.uses_total else set()

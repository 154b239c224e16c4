"""Probabilities for people: rounded and abbreviated, but never so that a guess looks certain."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from typing import NamedTuple

from ..analysis.odds import Odds
from ..analysis.solve.question import Answer
from ..analysis.solve.report import MAX_DRAWN_CELLS
from ..core.board import MINE, SAFE, Board, Cell, count_showing
from ..core.phrases import cell_list, counted, digits, joined
from ..core.phrases import percent as percent
from .scale import heat

_MOST_DIGITS = 15
_MOST_RUNS = 6
_MOST_FRACTIONS = 20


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


def risk_shading(odds: Odds) -> Shading:
    return Shading(odds.board, odds.board.rows, odds.as_floats(), guesses(odds), RISK)


def guesses(odds: Odds) -> Set[Cell]:
    """The safest cells if the player has to guess, and else none."""
    if not odds.safest or count_showing(odds.board, SAFE) or odds[min(odds.safest)] in (0, 1):
        return frozenset()
    return odds.safest


def model(odds: Odds) -> str:
    """Which layouts were counted, and how they were weighed."""
    count = digits(odds.layouts)
    size = f"{odds.layouts:,}" if len(count) <= _MOST_DIGITS else f"about {Decimal(count):.2e}"
    fit = "1 layout fits" if odds.layouts == 1 else f"{size} layouts fit"
    if odds.density is not None:
        prior = "/".join(_shortened(digits(part)) for part in odds.density.as_integer_ratio())
        return f"Model: density {prior}, each cell independently; {fit} the clues."
    alike = "" if odds.layouts == 1 else ", all equally likely"
    if odds.board.total_mines is None:
        return f"Model: no total; {fit} the clues{alike}."
    return f"Model: a total of {odds.board.total_mines}; {fit}{alike}."


def odds_remarks(answer: Answer, odds: Odds) -> Iterator[str]:
    if best := guesses(odds):
        chance = percent(odds[min(best)], 1)
        yield f"Safest guess{'es' if len(best) > 1 else ''}, at a risk of {chance}: {cell_list(best, 4)}."
        yield "The safest cell need not win most often: `exactmines guess` looks for the one that does."
    yield model(odds)
    if answer.allowed_totals is not None:
        yield f"Totals that the clues allow: {_runs(answer.allowed_totals)}."
    if answer.fractions is not None:
        yield from _fraction_lines(answer.fractions, odds.as_floats())


def shading_lines(shading: Shading) -> list[str]:
    """The heat map as aligned text."""
    if shading.board.height * shading.board.width > MAX_DRAWN_CELLS:
        return ["the board is too large to list every percentage here; --json has them all"]
    return [
        "".join(f"{shading.measure.label(symbol, chance):>5}" for symbol, chance in zip(row, chances))
        for row, chances in zip(shading.rows, shading.chances)
    ]


def _runs(runs: Sequence[tuple[int, int]]) -> str:
    words = [str(first) if first == last else f"{first} to {last}" for first, last in runs]
    if len(words) <= _MOST_RUNS:
        return joined(words)
    return f"{', '.join(words[: _MOST_RUNS - 1])}, ..., {words[-1]} ({len(words)} runs)"


def _shortened(number: str) -> str:
    return number if len(number) <= 2 * _MOST_DIGITS else f"{number[:6]}...{number[-3:]} ({len(number)} digits)"


def _fraction_lines(
    fractions: Sequence[Sequence[str | None]], floats: Sequence[Sequence[float | None]]
) -> Iterator[str]:
    """The undecided cells, grouped by their exact chance, the lowest first."""
    groups: dict[tuple[float, str], list[Cell]] = defaultdict(list)
    for r, row in enumerate(zip(floats, fractions)):
        for c, (chance, text) in enumerate(zip(*row)):
            if chance and text and chance < 1:
                groups[chance, text].append((r, c))
    for chance, text in heapq.nsmallest(_MOST_FRACTIONS, groups):
        fraction = "/".join(map(_shortened, text.split("/")))
        yield f"Exactly {fraction} ({percent(chance, 1)}) at {cell_list(groups[chance, text], 3)}."
    if len(groups) > _MOST_FRACTIONS:
        yield f"And {counted(len(groups) - _MOST_FRACTIONS, 'higher fraction')}: --json has them all, in full."

"""Probabilities for people: rounded and abbreviated, but never so that a guess looks certain."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from typing import TYPE_CHECKING

from ...core.board import SAFE, Cell, count_showing
from ...core.phrases import cell_list, counted, digits, joined, percent
from ...render.shading import RISK, Shading
from ..odds import Odds

if TYPE_CHECKING:
    from .question import SolveAnswer

_MOST_DIGITS = 15
_MOST_RUNS = 6
_MOST_FRACTIONS = 20


def risk_shading(odds: Odds) -> Shading:
    return Shading(odds.board, odds.board.rows, odds.as_floats(), guesses(odds), RISK)


def odds_svg(odds: Odds) -> str:
    """The heat map of `odds`."""
    from ...render.svg import shading_svg

    return shading_svg(risk_shading(odds), [model(odds)])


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


def odds_remarks(answer: "SolveAnswer", odds: Odds) -> Iterator[str]:
    if best := guesses(odds):
        chance = percent(odds[min(best)], 1)
        yield f"Safest guess{'es' if len(best) > 1 else ''}, at a risk of {chance}: {cell_list(best, 4)}."
        yield "The safest cell need not win most often: `exactmines guess` looks for the one that does."
    yield model(odds)
    if answer.allowed_totals is not None:
        yield f"Totals that the clues allow: {_runs(answer.allowed_totals)}."
    if answer.fractions is not None:
        yield from _fraction_lines(answer.fractions, odds.as_floats())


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

"""A hunt as JSON records and as plain text.

Until the hunt is over, neither gives away more about the mine than the readings do.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import zip_longest
from math import ceil, isinf

from ..core.board import Cell
from ..core.phrases import aligned, counted, percent
from ..core.records import Record, sorted_pairs
from .game import Click, Hunt, Rate, Rules

MAX_DRAWN_SIDE = 50
PLACED = "A person placed this mine. The exact chances are those for a mine placed at random."


def rules_record(rules: Rules) -> Record:
    return asdict(rules) | {"seconds": None if isinf(rules.seconds) else rules.seconds}


def click_record(click: Click) -> Record:
    return {
        "click": click.number,
        "cell": list(click.cell),
        "hit": click.hit,
        "signal": click.signal,
        "chance": float(click.chance),
        "fraction": str(click.chance),
        "rule_of_thumb": float(click.rule_of_thumb),
        "cells_left": len(click.possible),
    }


def ending_record(hunt: Hunt) -> Record:
    """For a game that is over. `review` has the clicks, last first, each with the cells that it left possible."""
    return {
        "won": hunt.won,
        "chance": float(hunt.clicks[-1].chance) if hunt.clicks else 0.0,
        "score": float(hunt.score),
        "clicks": len(hunt.clicks),
        "outcome": hunt.outcome,
        "mine": list(hunt.mine or ()),
        "placed": hunt.placed,
        "review": [click_record(click) | {"possible": sorted_pairs(click.possible)} for click in hunt.clicks[::-1]],
    }


def rate_record(rate: Rate) -> Record:
    figures = {name: float(getattr(rate, name)) for name in ("measured", "exact", "rule_of_thumb")}
    return rate._asdict() | figures


def field(rules: Rules, symbols: Mapping[Cell, str]) -> list[str]:
    """The field with rulers, and a dot on each cell that has no symbol. Nothing, if no screen would hold it."""
    if max(rules.width, rules.height) > MAX_DRAWN_SIDE:
        return []
    cols, wide = range(rules.width), max(len(text) for text in (str(rules.width - 1), *symbols.values()))
    rows = [["", *map(str, cols)]]
    rows += [[str(row), *[symbols.get((row, col), ".") for col in cols]] for row in range(rules.height)]
    return [f"{number:>2}  " + " ".join(text.rjust(wide) for text in cells) for number, *cells in rows]


def introduction(hunt: Hunt) -> str:
    rules = hunt.rules
    time = "" if isinf(rules.seconds) else f" and {rules.seconds:g} seconds"
    return (
        f"One mine is hidden in {rules.width}x{rules.height} cells. You have {counted(rules.clicks, 'click')}{time} "
        "to click it.\nThe nearer a click is, the stronger its signal. Type ROW,COL, or q to give up."
    )


def signals(hunt: Hunt) -> list[str]:
    return field(hunt.rules, {click.cell: str(click.signal) for click in hunt.clicks})


def prompt(hunt: Hunt) -> str:
    time = "" if isinf(hunt.seconds_left) else f" and {ceil(hunt.seconds_left)} s"
    return f"{counted(hunt.clicks_left, 'click')}{time} left> "


def reading(click: Click, rules: Rules) -> str:
    bar = "#" * click.signal + "-" * (rules.steps - click.signal)
    exact = f"{click.chance} = {percent(float(click.chance), 1)}"
    return (
        f"Click {click.number} at {click.cell}: {'hit' if click.hit else 'miss'}, [{bar}] {click.signal}. "
        f"Exact chance {exact}; rule of thumb {percent(float(click.rule_of_thumb), 1)}."
    )


def ending(hunt: Hunt) -> list[str]:
    if hunt.won:
        chance, left = 100 * hunt.clicks[-1].chance, counted(hunt.clicks_left + 1, "click")
        verdict = f"You won. Score: {float(chance):.4g} percent x {left} left = {float(hunt.score):.4g}."
    else:
        verdict = f"You lost: {hunt.outcome}. The mine was at {hunt.mine}."
    return [verdict, *[PLACED] * hunt.placed]


def review(hunt: Hunt, columns: int) -> Iterator[str]:
    """The clicks, last first, each with the cells that were still possible after it. Fields stand side by side."""
    clicks = hunt.clicks[::-1]
    yield "Your clicks, last first. X the click, o still possible after it, * the mine"
    yield from (reading(click, hunt.rules) for click in clicks)
    pictures = [_picture(hunt, click) for click in clicks]
    wide = max(len(line) for picture in pictures for line in picture) + 3
    per_line = max(1, (columns + 3) // wide)
    for first in range(0, len(pictures), per_line):
        yield ""
        for lines in zip_longest(*pictures[first : first + per_line], fillvalue=""):
            yield "".join(line.ljust(wide) for line in lines).rstrip()


def _picture(hunt: Hunt, click: Click) -> list[str]:
    symbols = {click.cell: "X"} | {cell: "*" if cell == hunt.mine else "o" for cell in click.possible}
    return [f"after {click.number}: {len(click.possible)} possible", *field(hunt.rules, symbols)]


def rates_table(rates: Sequence[Rate]) -> list[str]:
    rows = [["player", "click", "games", "hits", "measured", "exact", "rule of thumb"]]
    for rate in rates:
        figures = [percent(float(figure), 1) for figure in (rate.measured, rate.exact, rate.rule_of_thumb)]
        rows.append([rate.player, *map(str, (rate.click, rate.games, rate.hits)), *figures])
    return aligned(rows)

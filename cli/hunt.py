"""exactmines hunt"""

import os
import re
import shutil
from contextlib import suppress
from functools import partial
from queue import Empty, Queue
from threading import Thread
from typing import Any

import click

from exactmines.core.board import Cell
from exactmines.core.errors import UsageError
from exactmines.hunt import Hunt, Rules, report, simulate

from .options import CellType, SizeType, json_option
from .output import complain, on_terminal, print_json, progress

DEFAULTS = Rules()
LONGEST_LINE = 1000
_CELL = re.compile(r"[(\[]?\s*(-?[0-9]{1,9})\s*[,; \t]\s*(-?[0-9]{1,9})\s*[)\]]?")


@click.command("hunt", short_help="Play a one-mine game about probability.")
@click.option("--size", type=SizeType(), default=f"{DEFAULTS.width}x{DEFAULTS.height}", show_default=True)
@click.option("--clicks", default=DEFAULTS.clicks, show_default=True, metavar="N", help="The clicks that you have.")
@click.option("--seconds", type=float, default=DEFAULTS.seconds, show_default=True, help="Your time; inf for no clock.")
@click.option("--steps", default=DEFAULTS.steps, show_default=True, metavar="N", help="The signal bar's length.")
@click.option("--factor", default=DEFAULTS.factor, show_default=True, metavar="N", help="The rule of thumb's factor.")
@click.option("--seed", type=click.IntRange(min=0), metavar="S", help="The same seed hides the same mine.")
@click.option("--mine", type=CellType(), help="Place the mine yourself, for somebody else to find.")
@click.option("--simulate", "games", type=click.IntRange(min=1), metavar="N", help="Measure hit rates over N games.")
@json_option
def command(
    size: tuple[int, int], seed: int | None, mine: Cell | None, games: int | None, as_json: bool, **settings: Any
) -> None:
    """Find one mine by its signal, and see the exact chance of each click.

    It reads one ROW,COL a line. The exit code is 0 whether you win or lose.
    """
    rules = Rules(width=size[0], height=size[1], **settings)
    if mine is not None and (seed, games) != (None, None):
        raise UsageError("--mine places the mine, so it goes with neither --seed nor --simulate")
    if games is not None:
        return _simulate(games, rules, seed or 0, as_json)
    hunt = Hunt(rules=rules, seed=seed, mine=mine)
    if not as_json:
        click.echo(report.introduction(hunt))
    try:
        _play(hunt, as_json)
    except KeyboardInterrupt:
        hunt.give_up()
    if as_json:
        return print_json(report.ending_record(hunt))
    review = ["", *report.review(hunt, shutil.get_terminal_size().columns)] if hunt.clicks else []
    click.echo("\n".join(["", *report.ending(hunt), *review]))


def _simulate(games: int, rules: Rules, seed: int, as_json: bool) -> None:
    with progress("hunting", games) as advance:
        rates = simulate(games, rules=rules, seed=seed, after_each=partial(advance, 1))
    if as_json:
        rows = [report.rate_record(rate) for rate in rates]
        print_json({"games": games, "seed": seed, "rules": report.rules_record(rules), "rates": rows})
    else:
        click.echo("\n".join(report.rates_table(rates)))


def _play(hunt: Hunt, as_json: bool) -> None:
    lines: Queue[str | None] = Queue(100)
    Thread(target=_read_lines, args=(lines,), daemon=True).start()
    prompting = not as_json and on_terminal() and os.isatty(0)
    while hunt.outcome is None:
        if prompting:
            click.echo("\n".join(["", *report.signals(hunt), report.prompt(hunt)]), nl=False)
        line = _next_line(lines, hunt)
        if line is None or line.lower() in ("q", "quit"):
            return hunt.give_up()
        try:
            made = hunt.click(_cell(line)) if line else None
        except UsageError as error:  # a mistyped line costs no click
            complain(str(error))
        else:
            if made is None:
                continue
            if as_json:
                print_json(report.click_record(made))
            else:
                click.echo(report.reading(made, hunt.rules))


def _next_line(lines: Queue[str | None], hunt: Hunt) -> str | None:
    """None at the end of the input or of the time."""
    while hunt.outcome is None:
        with suppress(Empty):
            return lines.get(timeout=min(hunt.seconds_left, 0.25))  # a long wait would hold up Ctrl-C on Windows
    return None


def _read_lines(lines: Queue[str | None]) -> None:
    """On a thread, so that the clock runs out by itself. Unbuffered, or Python could not exit during the wait."""
    with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as stream:
        while line := stream.readline(LONGEST_LINE):
            lines.put(line.decode("utf-8-sig", "replace").strip())
    lines.put(None)


def _cell(line: str) -> Cell:
    if found := _CELL.fullmatch(line):
        return int(found[1]), int(found[2])
    raise UsageError(f"a click is ROW,COL, such as 0,3, not {line[:40]!r}")

"""exactmines explore"""

import sys
from collections.abc import Iterable
from itertools import repeat
from typing import Any

import click

from exactmines.core.errors import TooHard, UsageError
from exactmines.core.layout import Layout
from exactmines.core.limits import graceful_interrupt
from exactmines.core.phrases import counted
from exactmines.core.result import DEFAULT_WINDOW
from exactmines.game import Exploration, explore, generate_layouts
from exactmines.game.explore_report import (
    EXPLODED,
    compare_windows,
    exploration_marks,
    exploration_record,
    exploration_summary,
    exploration_text,
    windows_table,
)
from exactmines.game.exploring import ENDGAME_CELLS, ORDERS

from .inputs import only_layout_in
from .options import REPEATS, CellType, SizeType, json_option, seed_option, timeout_option
from .output import EXIT_CODES, complain, on_terminal, print_json, print_view, progress, watch


def _windows(_context: click.Context, _parameter: click.Parameter, text: str) -> list[int]:
    try:
        windows = list(dict.fromkeys(map(int, text.split(","))))
    except ValueError:
        raise click.BadParameter(f"it must be a number, or several as in 5,7,9, not {text!r}") from None
    if any(window < 5 or window % 2 == 0 for window in windows):
        raise click.BadParameter("it must be odd, and 5 or more")
    return windows


@click.command("explore")
@click.argument("file", metavar="[LAYOUT]", required=False)
@click.option("--open", "start", type=CellType(), help="The first click, if not the one in the file.")
@click.option("--order", type=click.Choice(ORDERS), default="queue", show_default=True, help="Which cell is next.")
@click.option(
    "--window",
    "windows",
    default=str(DEFAULT_WINDOW),
    show_default=True,
    callback=_windows,
    metavar="W",
    help="The side of DeriveRule's window. With --runs, several may be compared: 5,7,9.",
)
@click.option("--runs", type=REPEATS, metavar="N", help="Play N games, and print their outcomes, draws and time.")
@click.option("--size", type=SizeType(), metavar="WxH", help="With --runs, play random layouts of this size.")
@click.option("--mines", type=click.IntRange(min=0), metavar="N", help="The mines in each random layout.")
@click.option("--samples", type=click.IntRange(min=1), metavar="N", help="Sample DeriveRule and EndGame, N draws each.")
@seed_option
@click.option(
    "--endgame-cells",
    type=click.IntRange(min=0),
    default=ENDGAME_CELLS,
    show_default=True,
    metavar="N",
    help="With --samples, EndGame waits until at most N cells are hidden.",
)
@click.option("--moves", "list_moves", is_flag=True, help="Print the moves in place of the board.")
@click.option("--watch", "watching", is_flag=True, help="Show the game move by move on the terminal.")
@timeout_option
@json_option
def command(
    file: str | None,
    runs: int | None,
    size: tuple[int, int] | None,
    mines: int | None,
    windows: list[int],
    list_moves: bool,
    watching: bool,
    as_json: bool,
    **asked: Any,
) -> None:
    """Play a layout from one click with the classroom strategies.

    LAYOUT says where the mines are, as a grid of * and . or in any other notation for layouts. The game ends
    solved, stuck or exploded, and the exit code is 0 for all three. With --runs, LAYOUT is played with one seed
    after another; or give --size and --mines for random layouts whose first click shows 0.
    """
    if runs is None:
        if file is None or size or mines is not None or windows[1:]:
            raise UsageError("one game takes a LAYOUT and one window; --size, --mines and more windows need --runs")
        _explore_one(file, list_moves, watching, as_json, window=windows[0], **asked)
    elif list_moves or watching:
        raise UsageError("--moves and --watch show one game, so they do not go with --runs")
    elif file is not None and size is None and mines is None:
        _explore_many(repeat(only_layout_in(file, "explore"), runs), runs, windows, as_json, **asked)
    elif file is None and size and mines is not None:
        dealt = {"count": runs, "seed": asked["seed"], "start": asked["start"], "opening": True}
        layouts = generate_layouts(width=size[0], height=size[1], mines=mines, **dealt)
        _explore_many(layouts, runs, windows, as_json, **asked)
    else:
        raise UsageError("--runs takes either a LAYOUT, or --size and --mines")


def _explore_many(layouts: Iterable[Layout], runs: int, windows: list[int], as_json: bool, **asked: Any) -> None:
    with graceful_interrupt(), progress("exploring", runs) as advance:
        records, stop = compare_windows(layouts, windows, lambda: advance(1), **asked)
    if as_json:
        for record in records:
            print_json(record)
    elif records:
        click.echo(windows_table(records))
    if late := sum(record["outcomes"]["incomplete"] for record in records):
        complain(f"the time limit cut {counted(late, 'game')} short, so the true costs are higher")
    if stop is not None:
        complain(f"played {records[0]['runs'] if records else 0} of {runs}: {stop}")
    if late or stop:
        sys.exit(EXIT_CODES["incomplete"])


def _explore_one(file: str, list_moves: bool, watching: bool, as_json: bool, **asked: Any) -> None:
    layout, stop = only_layout_in(file, "explore"), None
    try:
        with graceful_interrupt():
            game = explore(layout, **asked)
    except TooHard as limit:
        game, stop = limit.partial, str(limit)
    if watching:
        watch(game.board, game.moves)
    if as_json:
        print_json({"file": file, **exploration_record(game)} | ({} if stop is None else {"message": stop}))
    elif list_moves:
        click.echo("\n".join([*map(str, game.moves), *(f"# {line}" for line in exploration_summary(game))]))
    elif on_terminal():
        _draw(game)
    else:
        click.echo(exploration_text(game))
    if stop is not None:
        complain(stop)
        sys.exit(EXIT_CODES["incomplete"])


def _draw(game: Exploration) -> None:
    from exactmines.render.terminal import BoardView

    meanings = {EXPLODED: "exploded", "[ ]": "wrong flag"}
    print_view(BoardView(game.board, marks=exploration_marks(game), highlighted=game.wrong_flags, meanings=meanings))
    click.echo("\n".join(exploration_summary(game)))

"""exactmines play"""

import sys
from fractions import Fraction

import click

from exactmines.core.board import Cell
from exactmines.core.errors import UsageError
from exactmines.core.layout import Layout
from exactmines.core.limits import graceful_interrupt
from exactmines.core.phrases import one_of
from exactmines.game.agent import POLICIES
from exactmines.game.python_player import DEFAULT_MOVE_TIMEOUT
from exactmines.game.runs.planning import entrant, games_on, random_games
from exactmines.game.runs.report import run_record, run_text
from exactmines.game.runs.running import GameOptions, GameRun, play_all
from exactmines.game.runs.summaries import GameSummary, Limits, broken_limits, limits_of

from .inputs import layouts_in
from .options import REPEATS, CellType, Density, SizeType, json_option, seed_option, timeout_option
from .output import EXIT_CODES, complain, print_json, progress, watch

LIMIT_BROKEN = 1


@click.command("play")
@click.argument("files", metavar="[LAYOUT...]", nargs=-1)
@click.option("--size", type=SizeType(), help="The size of random games.  [default: 30x16]")
@click.option("--mines", type=click.IntRange(min=0), metavar="N", help="Their mines.  [default: as usual, or 20%]")
@click.option("--density", type=Density(), metavar="P", help="Their mines as a share of the cells, rounded.")
@click.option("--games", type=REPEATS, default=1, metavar="N", help="How many, or how many a layout.")
@seed_option
@click.option("--start", type=CellType(), help="The first click, which is safe in random games.")
@click.option("--opening", is_flag=True, help="Deal random games whose first click shows 0.")
@click.option("--guess", is_flag=True, help="Take no hints: open the safest cell when none is safe.")
@click.option("--policy", type=click.Choice(list(POLICIES)), help="How our agent guesses. Implies --guess.")
@click.option("--player", metavar="MODULE:NAME", help="Referee this Python function or CS50 class.")
@click.option("--agent", metavar="COMMAND", help="Referee this program, which is run without a shell.")
@click.option(
    "--move-timeout",
    type=float,
    default=DEFAULT_MOVE_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="Their time limit for each move.",
)
@click.option("--max-hints", metavar="MEAN", help="Exit with 1 above this mean, or unless every game is won.")
@click.option("--max-ms", metavar="MEAN", help="Exit with 1 above this mean time, or if a game stops or fails.")
@click.option("--min-wins", metavar="SHARE", help="Exit with 1 below this share of wins, such as 0.9.")
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Games to play at once.")
@click.option("--moves", "list_moves", is_flag=True, help="Print each game's moves too.")
@click.option("--watch", "watching", is_flag=True, help="Show each game move by move on the terminal.")
@timeout_option
@json_option
def command(
    files: tuple[str, ...],
    size: tuple[int, int] | None,
    mines: int | None,
    density: Fraction | None,
    games: int,
    seed: int,
    start: Cell | None,
    opening: bool,
    guess: bool,
    policy: str | None,
    player: str | None,
    agent: str | None,
    move_timeout: float,
    max_hints: str | None,
    max_ms: str | None,
    min_wins: str | None,
    jobs: int,
    list_moves: bool,
    watching: bool,
    timeout: float | None,
    as_json: bool,
) -> None:
    """Let an agent play random games or layout files.

    Ours opens only cells that it has proved safe, and takes a hint when there is none. Game i has the seed S + i.

    With --player or --agent, yours plays and a referee judges each move. This is no sandbox: that code runs with all
    your rights, so run only what you trust, or run it in a container.
    """
    seeds, guess = range(seed, seed + games), guess or policy is not None
    if files and (size, mines, density) != (None, None, None):
        raise UsageError("a layout has its own size and mines: give layouts or --size, --mines and --density")
    if files and opening:
        raise UsageError("--opening deals random games, so it does not go with layouts: name a 0 with --start")
    who, limits = entrant(player, agent, move_timeout), limits_of(max_hints, max_ms, min_wins, guess=guess)
    layouts = [named for file in files for named in _named_layouts(file)]  # a bad one should stop us before any game
    planned = games_on(layouts, seeds, start) if files else random_games(size, mines, density, seeds, start, opening)
    options = GameOptions(guess, timeout, keep_moves=list_moves or watching, policy=policy)
    with progress("playing", games * max(1, len(layouts)), hidden=watching) as advance, graceful_interrupt():

        def show(game: GameSummary) -> None:
            if watching and game.board is not None:
                watch(game.board, game.moves)
            advance(1)

        run = play_all(planned, options, entrant=who, jobs=jobs, list_moves=list_moves, after_each=show)
    _report(run, limits, as_json)


def _report(run: GameRun, limits: Limits, as_json: bool) -> None:
    """A run that stopped early neither meets its limits nor breaks them."""
    judged = limits != Limits() and run.stopped is None
    breaches = broken_limits(limits, run.games, knows_layout=run.evidence.knows_layout) if judged else []
    if as_json:
        print_json(run_record(run) | ({"passed": not breaches, "broken_limits": breaches} if judged else {}))
    else:
        click.echo(run_text(run))
    if run.stopped is not None:
        complain(str(run.stopped))
        sys.exit(EXIT_CODES["incomplete"])
    for breach in breaches:
        complain(breach)
    if breaches:
        sys.exit(LIMIT_BROKEN)


def _named_layouts(file: str) -> list[tuple[str, Layout]]:
    layouts = layouts_in(file)
    return [(one_of(file, "layout", index, len(layouts)), layout) for index, layout in enumerate(layouts)]

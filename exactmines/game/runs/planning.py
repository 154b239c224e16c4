"""Which games a run plays, on given layouts or on random ones, and who plays them. All of it can go to a worker."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import floor
from typing import NamedTuple

from ...core.board import Cell, grid_cell
from ...core.errors import UsageError
from ...core.layout import Layout
from ...process.loading import is_code_name, load_code
from ...process.programs import split_command
from ..player import Player
from ..playing import Game, play, play_random
from ..program_player import ProgramPlayer
from ..python_player import as_player
from ..state import check_start

USUAL_MINES = {(9, 9): 10, (16, 16): 40, (30, 16): 99}
USUAL_SIZE, USUAL_DENSITY = (30, 16), Fraction(1, 5)


class Planned(NamedTuple):
    """A game's name and seed, and the function that plays it. Each call has the same layout and the same hints.

    A game is `dealt` if we draw its layout at random, and a `repeat` if the run has had that layout from a file before.
    """

    name: str
    seed: int
    play: Callable[..., Game]
    dealt: bool = False
    repeat: bool = False


class Entrant(NamedTuple):
    """Somebody's agent. `make` gives the Player that plays game after game.

    One that is `isolated` always plays in a worker, where it can print, crash or be killed without harm to the run.
    """

    make: Callable[[], Player]
    isolated: bool = False


def games_on(
    layouts: Iterable[tuple[str, Layout]], seeds: Sequence[int], start: Cell | None = None
) -> Iterator[Planned]:
    """A game with each seed on each named layout. Raises UsageError at once if a first click cannot be made."""
    started = [(name, _starting_at(start, name, layout)) for name, layout in layouts]
    return _each_game(started, seeds)


def random_games(
    size: tuple[int, int] | None,
    mines: int | None,
    density: Fraction | None,
    seeds: Iterable[int],
    start: Cell | None = None,
    opening: bool = False,
) -> Iterator[Planned]:
    """A game of `size`, (width, height), for each seed. Raises UsageError if both `mines` and `density` are given."""
    if mines is not None and density is not None:
        raise UsageError("give --mines or --density, not both")
    width, height = size or USUAL_SIZE
    if mines is None:
        mines = _mines_for(width, height, density)
    deal_and_play = partial(play_random, width=width, height=height, mines=mines, start=start, opening=opening)
    return (Planned(f"seed {seed}", seed, partial(deal_and_play, seed=seed), dealt=True) for seed in seeds)


def entrant(player: object, agent: str | None, move_timeout: float) -> Entrant | None:
    """The Python `player` or its "module:name", or the program that the command `agent` starts, or None for neither."""
    if not move_timeout > 0:
        raise UsageError(f"the time limit of a move must be more than 0 seconds, not {move_timeout}")
    if player is not None and agent is not None:
        raise UsageError("give a player or an agent, not both")
    if agent is not None:
        return Entrant(partial(ProgramPlayer, split_command(agent), move_timeout=move_timeout))
    if player is None:
        return None
    if isinstance(player, str) and not is_code_name(player):
        raise UsageError(f"a player is module:name or file.py:name, such as agent.py:choose, not {player!r}")
    return Entrant(partial(_loaded, player, move_timeout), isolated=isinstance(player, str))


def _each_game(layouts: Iterable[tuple[str, Layout]], seeds: Sequence[int]) -> Iterator[Planned]:
    seen: set[frozenset[Cell]] = set()
    for name, layout in layouts:
        for seed in seeds:
            title = name if len(seeds) == 1 else f"{name}, seed {seed}"
            yield Planned(title, seed, partial(play, layout, seed=seed), repeat=layout.mines in seen)
            seen.add(layout.mines)


def _starting_at(start: Cell | None, name: str, layout: Layout) -> Layout:
    try:
        if start is not None:
            layout = replace(layout, start=grid_cell(start, layout.height, layout.width))
        check_start(layout)
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None
    return layout


def _mines_for(width: int, height: int, density: Fraction | None) -> int:
    """The classic sizes have their classic totals. A share of the cells is rounded, a half upwards."""
    if density is None and (width, height) in USUAL_MINES:
        return USUAL_MINES[width, height]
    return floor((density or USUAL_DENSITY) * width * height + Fraction(1, 2))


def _loaded(player: object, move_timeout: float) -> Player:
    return as_player(load_code(player) if isinstance(player, str) else player, move_timeout=move_timeout)

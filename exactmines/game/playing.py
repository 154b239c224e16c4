"""Whole games, by our own agent or by anybody's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from time import perf_counter

from ..core.board import Board, Cell, whole_number
from ..core.errors import TooHard
from ..core.layout import Layout
from ..core.limits import Deadline, Timeout
from .agent import ExactPlayer, Policy, policy_named
from .player import Failure, Player
from .python_player import as_player
from .random_layouts import deal, scatter
from .referee import Judged, Risked, Scorecard
from .state import GameState, Move, Outcome, check_layout, check_start
from .table import Supervised, Table


@dataclass(frozen=True, eq=False)
class Game:
    """How a game ended, as `play` returns it.

    `won` says whether every safe cell was opened, and `outcome` is "won", "lost", "stopped" or "failed". `hints` and
    `guesses` count the moves that were not proved. A first click that the player was given counts among the hints,
    unless the game was played by guessing. One that it chose counts as neither. `seconds` is the player's own time.

    For a user's player, `needless_hints` and `needless_guesses` count those made while some cell was provably safe,
    and `wrong_flags` the flags on safe cells. `faults` has the first five of these, each with its `verdict`, `cell`,
    the safe cell that was `missed` and the position `before`. A failed game's `failure` has a `message` and `details`.
    """

    won: bool
    hints: int
    guesses: int
    _state: GameState = field(repr=False)
    outcome: Outcome = field(default="stopped", repr=False)
    needless_hints: int = field(default=0, repr=False)
    needless_guesses: int = field(default=0, repr=False)
    wrong_flags: int = field(default=0, repr=False)
    seconds: float = field(default=0.0, repr=False)
    failure: Failure | None = field(default=None, repr=False)
    faults: tuple[Judged, ...] = field(default=(), repr=False)
    _risked: tuple[Risked, ...] = field(default=(), repr=False)

    @cached_property
    def board(self) -> Board:
        """The last position, as the player saw it."""
        return self._state.view.board()

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Every move, in order."""
        return self._state.moves()


def play(
    layout: Layout,
    *,
    seed: int = 0,
    guess: bool = False,
    timeout: Timeout = None,
    player: object = None,
    policy: str | None = None,
) -> Game:
    """Let our agent or `player` play `layout` to the end, from its own first click if it has one; return the Game.

    When nothing is provably safe the agent gets a hint, which `seed` picks. With `guess` there are no hints: the first
    click is a safe corner, and each later one a cell with the least chance of a mine. A `policy` implies `guess`:
    "safest" is that rule, and "best" looks ahead and plays small endgames perfectly. A `player` makes its own moves.

    `player` is a function that takes a Board and returns a cell to open, ("flag", cell), "hint", or None to stop; or a
    class in the shape of CS50's MinesweeperAI or UC Irvine's MyAI. A 0 opens its neighbours, except for the latter, and
    every move is judged. While it plays, `random` is seeded from `seed` and standard output is held back. It fails the
    game if it raises, makes an illegal move, or is still thinking at the `timeout`, or without one after 10 seconds on
    a move. It is not sandboxed.

    Raises TooHard, with the game so far as its `partial`, if `timeout` seconds run out at any other time. Raises
    UsageError for a bad argument, or if the layout's first click is a mine.
    """
    deadline, guess = Deadline.of(timeout), guess or policy is not None
    choose, seed = policy_named("safest" if policy is None else policy), whole_number(seed, "seed")
    check_layout(layout)
    if player is None:
        return _own_game(table_for(layout, None, deadline, seed=seed, guess=guess), choose)
    player = as_player(player)
    return _refereed_game(table_for(layout, player, deadline, seed=seed, guess=guess), player, seed)


def play_random(
    *,
    width: int,
    height: int,
    mines: int,
    seed: int = 0,
    guess: bool = False,
    timeout: Timeout = None,
    start: Cell | None = None,
    opening: bool = False,
    player: object = None,
    policy: str | None = None,
) -> Game:
    """Deal `mines` mines on `width` by `height` cells from `seed`, play them as `play` does, and return the Game.

    `start` is a first click, which is safe. With `opening` it shows 0, and is by default the centre. With `guess` and
    neither of those, the top left corner is safe. Raises as `random_layout` and `play` do. If the time runs out
    while 100,000 mines or more are dealt, there is no game yet, and `partial` is None.
    """
    deadline = Deadline.of(timeout)
    if (guess or policy is not None) and start is None and not opening:
        layout = scatter(width, height, mines, Random(whole_number(seed, "seed")), [(0, 0)], deadline)
    else:
        layout = deal(width, height, mines, seed, start, opening, deadline)
    return play(layout, seed=seed, guess=guess, timeout=deadline, player=player, policy=policy)


def table_for(layout: Layout, player: Player | None, deadline: Deadline, *, seed: int, guess: bool) -> Table:
    """The game as `play` sets it up for somebody's `player`, or with None for our agent."""
    floods = player is not None and not player.must_win
    return Table(layout, _first_click(layout, guess), deadline, hint_seed=None if guess else seed, floods=floods)


def _first_click(layout: Layout, guess: bool) -> Cell | None:
    """The layout's own. Without one, a game by guessing is given a safe cell, and a game with hints none."""
    check_start(layout)
    if layout.start is not None or not guess:
        return layout.start
    return next((cell for cell in _corners_first(layout) if cell not in layout.mines), None)


def _corners_first(layout: Layout) -> Iterator[Cell]:
    yield from ((row, col) for row in (0, layout.height - 1) for col in (0, layout.width - 1))
    yield from ((row, col) for row in range(layout.height) for col in range(layout.width))


def _own_game(table: Table, policy: Policy) -> Game:
    """Our agent's moves are proved as they are made, so it needs no referee."""
    agent, began = ExactPlayer(table.deadline, "hint" if table.gives_hints else policy), perf_counter()

    def game() -> Game:
        outcome, seconds = table.outcome, perf_counter() - began
        return Game(outcome == "won", table.hints, agent.guesses, table.state, outcome, seconds=seconds)

    with _partial(game):
        table.play(agent)
    return game()


def _refereed_game(table: Table, player: Player, seed: int) -> Game:
    supervised = Supervised(player, table.deadline, hints=table.gives_hints)
    score = Scorecard(table.state, table.deadline)

    def game() -> Game:
        verdicts = score.verdicts
        return Game(
            won=table.outcome == "won",
            hints=table.hints,
            guesses=verdicts["forced guess"] + verdicts["needless guess"],
            _state=table.state,
            outcome=table.outcome,
            needless_hints=verdicts["needless hint"],
            needless_guesses=verdicts["needless guess"],
            wrong_flags=verdicts["wrong flag"],
            seconds=supervised.seconds,
            failure=table.failure,
            faults=tuple(score.faults),
            _risked=tuple(score.risked),
        )

    with _partial(game), player.contained(seed, table.deadline):
        table.play(supervised, score.judge)
    return game()


@contextmanager
def _partial(game: Callable[[], Game]) -> Iterator[None]:
    """Put the game so far in the `partial` of any TooHard."""
    try:
        yield
    except TooHard as limit:
        limit.partial = game()
        raise

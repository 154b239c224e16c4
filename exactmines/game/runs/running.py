"""A run as a whole."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import tee
from typing import TYPE_CHECKING

from ...core.errors import TooHard
from ...core.phrases import counted
from ..state import Move
from .one_game import Finished, Settings, play_one
from .peeking import Evidence
from .planning import Planned
from .summaries import Played

if TYPE_CHECKING:
    from .planning import Entrant

MOST_FAULTS = 3
"""How many games have their first fault explained."""


@dataclass
class Run:
    """The finished games, their `moves` if those were asked for, and why the run `stopped` early, if it did.

    If somebody else played them, `ours` has the same games by our agent, and `evidence` weighs their guesses.
    """

    guess: bool
    moves: list[tuple[Move, ...]] | None
    ours: list[Played] | None = None
    played: list[Played] = field(default_factory=list)
    stopped: str | None = None
    faults: int = 0
    evidence: Evidence = field(default_factory=Evidence)

    def wants_faults(self) -> bool:
        return self.faults < MOST_FAULTS

    def add(self, game: Finished) -> None:
        # Workers run ahead and explain more faults than are wanted. Dropping those keeps `jobs` out of the results.
        played = game.played if self.wants_faults() else game.played._replace(fault=None)
        self.faults += played.fault is not None
        self.played.append(played)
        if self.ours is not None and game.ours is not None:
            self.ours.append(game.ours)
        if self.moves is not None:
            self.moves.append(game.moves)


def play_all(
    games: Iterable[Planned],
    settings: Settings,
    *,
    entrant: "Entrant | None" = None,
    jobs: int = 1,
    list_moves: bool = False,
    after_each: Callable[[Finished], object] = lambda _game: None,
) -> Run:
    """Play and time each game, with our agent unless there is an `entrant`.

    A failed game does not end the run. A time-out in our own search does, and the run keeps the games before it.
    """
    run = Run(settings.guess, [] if list_moves else None, None if entrant is None else [])
    awaited, to_play = tee(games)
    with closing(_results(to_play, settings, entrant, jobs, run.wants_faults)) as results:
        for planned in awaited:
            try:
                game = next(results)
                run.evidence.add_game(planned, game.risked, settings.timeout)
            except TooHard as limit:
                done = counted(len(run.played), "game")
                run.stopped = f"stopped in the game of {planned.name}, after {done}: {limit}"
                break
            run.add(game)
            after_each(game)
    return run


def _results(
    games: Iterator[Planned], settings: Settings, entrant: "Entrant | None", jobs: int, explain: Callable[[], bool]
) -> Generator[Finished, None, None]:
    if jobs > 1 or (entrant is not None and entrant.isolated):
        from .parallel import in_workers

        yield from in_workers(games, settings, entrant, jobs, explain)
        return
    player = None if entrant is None else entrant.make()
    try:
        for planned in games:
            yield play_one(planned, settings, player, explain())
    finally:
        if player is not None:
            player.close()

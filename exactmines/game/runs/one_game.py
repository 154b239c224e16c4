"""One game of a run, boiled down to what the report needs and a worker can send."""

from time import perf_counter
from typing import NamedTuple

from ...core.board import Board
from ...core.errors import TooHard
from ...core.limits import Deadline
from ..player import Player
from ..playing import Game
from ..referee import Judged, Risked, reason
from ..state import Move
from .planning import Planned
from .summaries import Fault, Played

REASON_SECONDS = 5


class Settings(NamedTuple):
    """How every game of a run is played."""

    guess: bool = False
    timeout: float | None = None
    keep_moves: bool = False
    policy: str | None = None


class Finished(NamedTuple):
    """A game's figures, those of `ours` if somebody else played it, and its last position and moves if wanted.

    `risked` are the moves with which that somebody risked a mine.
    """

    played: Played
    ours: Played | None = None
    board: Board | None = None
    moves: tuple[Move, ...] = ()
    risked: tuple[Risked, ...] = ()


def play_one(planned: Planned, settings: Settings, player: Player | None, explain: bool) -> Finished:
    """Play with our agent, and before that with `player` if there is one. Its first fault is kept if `explain`."""
    if player is None:
        (game, played), ours = _by_our_agent(planned, settings), None
    else:
        game = planned.play(guess=settings.guess, timeout=settings.timeout, player=player)
        played, ours = _refereed(planned, game, explain), _by_our_agent(planned, settings)[1]
    finished = Finished(played, ours, risked=game._risked)
    return finished._replace(board=game.board, moves=game.moves) if settings.keep_moves else finished


def lost_with_its_worker(planned: Planned, settings: Settings, message: str) -> Finished:
    failed = Played(planned.name, False, 0, 0, 0.0, planned.seed, "failed", failure=(message, ""))
    return Finished(failed, _by_our_agent(planned, settings)[1])


def _by_our_agent(planned: Planned, settings: Settings) -> tuple[Game, Played]:
    start = perf_counter()
    game = planned.play(guess=settings.guess, timeout=settings.timeout, policy=settings.policy)
    seconds = perf_counter() - start
    return game, Played(planned.name, game.won, game.hints, game.guesses, seconds, planned.seed, game.outcome)


def _refereed(planned: Planned, game: Game, explain: bool) -> Played:
    return Played(
        planned.name,
        game.won,
        game.hints,
        game.guesses,
        game.seconds,
        planned.seed,
        game.outcome,
        game.needless_hints,
        game.needless_guesses,
        game.wrong_flags,
        game.failure,
        _fault(game.faults[0]) if explain and game.faults else None,
    )


def _fault(judged: Judged) -> Fault:
    try:
        why = reason(judged, Deadline(REASON_SECONDS))
    except TooHard as limit:  # the verdict stands without it
        why = f"No reason was worked out: {limit}."
    return Fault(judged.verdict, judged.cell, judged.fatal, judged.before, judged.missed, why)

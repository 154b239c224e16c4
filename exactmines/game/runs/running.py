"""Playing the games of a run in order, in this process or in workers, and keeping a summary of each.

A worker keeps its player from game to game. Workers are killed at the end, and an agent's program ends with its worker.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import tee
from time import perf_counter
from typing import NamedTuple

from ...core.errors import TooHard
from ...core.limits import Deadline
from ...core.phrases import counted
from ...process.failures import CodeFailed, TookTooLong
from ...process.output import flush_output
from ..player import Failure, Player
from ..playing import Game
from ..referee import Judged, reason
from .peeking import Evidence
from .planning import Entrant, Planned
from .summaries import ExplainedFault, GameSummary

MOST_FAULTS = 3
"""How many games have their first fault explained."""

REASON_SECONDS = 5  # for one such explanation
GRACE = 5  # seconds that a worker gets beyond the limits that it keeps itself

_players: list[Player] = []  # in a worker: its one player, once that is made


class GameOptions(NamedTuple):
    """How every game of a run is played. Each gets `timeout` seconds of its own."""

    guess: bool = False
    timeout: float | None = None
    keep_moves: bool = False
    policy: str | None = None


@dataclass
class GameRun:
    """The finished `games`, and the limit that `stopped` the run early, if one did.

    If somebody else's player was `refereed`, `evidence` weighs its guesses.
    """

    guess: bool
    refereed: bool
    lists_moves: bool
    games: list[GameSummary] = field(default_factory=list)
    stopped: TooHard | None = None
    faults: int = 0
    evidence: Evidence = field(default_factory=Evidence)

    def wants_faults(self) -> bool:
        return self.faults < MOST_FAULTS

    def add(self, game: GameSummary) -> None:
        """Keep only what the report shows, so that a long run stays small."""
        # Workers run ahead and explain more faults than are wanted. Dropping those keeps `jobs` out of the results.
        fault = game.fault if self.wants_faults() else None
        self.faults += fault is not None
        self.games.append(
            game._replace(fault=fault, risked=(), board=None, moves=game.moves if self.lists_moves else ())
        )


def play_all(
    games: Iterable[Planned],
    options: GameOptions,
    *,
    entrant: Entrant | None = None,
    jobs: int = 1,
    list_moves: bool = False,
    after_each: Callable[[GameSummary], object] = lambda _game: None,
) -> GameRun:
    """Play and time each game, with our agent unless there is an `entrant`.

    A failed game does not end the run. A time-out in our own search does, and the run keeps the games before it.
    """
    run = GameRun(options.guess, refereed=entrant is not None, lists_moves=list_moves)
    awaited, to_play = tee(games)
    if jobs > 1 or (entrant is not None and entrant.isolated):
        summaries = _in_workers(to_play, options, entrant, jobs, run.wants_faults)
    else:
        summaries = _in_this_process(to_play, options, entrant, run.wants_faults)
    with closing(summaries):
        for planned in awaited:
            try:
                game = next(summaries)
                run.evidence.add_game(planned, game.risked, options.timeout)
            except TooHard as stop:
                done = counted(len(run.games), "game")
                run.stopped = TooHard(f"stopped in the game of {planned.name}, after {done}: {stop}", limit=stop.limit)
                break
            run.add(game)
            after_each(game)
    return run


def _in_this_process(
    games: Iterator[Planned], options: GameOptions, entrant: Entrant | None, explain: Callable[[], bool]
) -> Generator[GameSummary, None, None]:
    player = None if entrant is None else entrant.make()
    try:
        for planned in games:
            yield _play_one(planned, options, player, explain())
    finally:
        if player is not None:
            player.close()


def _in_workers(
    games: Iterator[Planned], options: GameOptions, entrant: Entrant | None, jobs: int, explain: Callable[[], bool]
) -> Generator[GameSummary, None, None]:
    """Closing the generator ends the workers."""
    from concurrent.futures import Future

    from ...process.executor import AHEAD, ProcessPool, in_order  # it loads asyncio
    from ...process.protocol import Options

    with ProcessPool(jobs, Options(kill_after=_kill_after(options, entrant))) as pool:

        def submit(planned: Planned) -> Future[GameSummary]:
            return pool.submit(partial(_play_in_worker, planned, options, entrant, explain()))

        for planned, future in in_order(submit, games, AHEAD * jobs):
            try:
                game = pool.user_result(future)
            except CodeFailed as failed:
                if entrant is None:
                    raise OSError(f"a worker process died in the game of {planned.name}") from failed
                game = _lost_with_its_worker(planned, options, failed)
            yield game


def _kill_after(options: GameOptions, entrant: Entrant | None) -> float | None:
    """The last resort for Python code that no exception stops. A job is two games: the player's and our agent's."""
    if entrant is None or not entrant.isolated or options.timeout is None:
        return None
    return 2 * options.timeout + REASON_SECONDS + GRACE


def _lost_with_its_worker(planned: Planned, options: GameOptions, failed: CodeFailed) -> GameSummary:
    # The seconds of `_kill_after` are no limit that the user has set, so they are not named.
    what = "hung, and its process was killed" if isinstance(failed, TookTooLong) else str(failed)
    failure = Failure(f"the player {what}")
    return GameSummary(planned.name, planned.seed, "failed", failure=failure, baseline=_baseline(planned, options))


def _play_in_worker(planned: Planned, options: GameOptions, entrant: Entrant | None, explain: bool) -> GameSummary:
    try:
        if entrant is not None and not _players:
            _players.append(entrant.make())
        return _play_one(planned, options, _players[0] if _players else None, explain)
    finally:
        flush_output()


def _play_one(planned: Planned, options: GameOptions, player: Player | None, explain: bool) -> GameSummary:
    """Play with `player`, whose first fault is kept if `explain`, or without one with our agent."""
    if player is None:
        return _by_our_agent(planned, options)
    game = planned.play(guess=options.guess, timeout=options.timeout, player=player)
    fault = _explained(game.faults[0]) if explain and game.faults else None
    return _summary(planned, game, options)._replace(fault=fault, baseline=_baseline(planned, options))


def _baseline(planned: Planned, options: GameOptions) -> GameSummary:
    return _by_our_agent(planned, options._replace(keep_moves=False))


def _by_our_agent(planned: Planned, options: GameOptions) -> GameSummary:
    """Its time includes dealing the layout."""
    began = perf_counter()
    game = planned.play(guess=options.guess, timeout=options.timeout, policy=options.policy)
    seconds = perf_counter() - began
    return _summary(planned, game, options)._replace(seconds=seconds)


def _summary(planned: Planned, game: Game, options: GameOptions) -> GameSummary:
    return GameSummary(
        name=planned.name,
        seed=planned.seed,
        outcome=game.outcome,
        hints=game.hints,
        guesses=game.guesses,
        seconds=game.seconds,
        needless_hints=game.needless_hints,
        needless_guesses=game.needless_guesses,
        wrong_flags=game.wrong_flags,
        failure=game.failure,
        board=game.board if options.keep_moves else None,
        moves=game.moves if options.keep_moves else (),
        risked=game._risked,
    )


def _explained(judged: Judged) -> ExplainedFault:
    try:
        why = reason(judged, Deadline(REASON_SECONDS))
    except TooHard as limit:  # the verdict stands without it
        why = f"No reason was worked out: {limit}."
    return ExplainedFault(judged.verdict, judged.cell, judged.fatal, judged.before, judged.missed, why)

"""Games in worker processes, each of which keeps its player from game to game.

Workers are killed at the end, and a program then ends with its worker: see program/lifetime.py.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial

from ...process.executor import AHEAD, ProcessPool, in_order, result_of
from ...process.protocol import Options, Overran, WorkerDied
from ..player import Player
from .one_game import REASON_SECONDS, Finished, Settings, lost_with_its_worker, play_one
from .planning import Entrant, Planned

GRACE = 5  # seconds that a worker gets beyond the limits that it keeps itself

_players: list[Player] = []  # in a worker: its one player, once that is made


def in_workers(
    games: Iterable[Planned], settings: Settings, entrant: Entrant | None, jobs: int, explain: Callable[[], bool]
) -> Iterator[Finished]:
    """Each game's result, in order. Closing the generator ends the workers."""
    with ProcessPool(jobs, Options(kill_after=_kill_after(settings, entrant))) as pool:

        def submit(planned: Planned) -> Future[Finished]:
            return pool.submit(partial(_play, planned, settings, entrant, explain()))

        for planned, future in in_order(submit, games, AHEAD * jobs):
            yield _result(planned, future, settings, entrant)


def _kill_after(settings: Settings, entrant: Entrant | None) -> float | None:
    """The last resort for Python code that no exception stops. A job is two games: the player's and our agent's."""
    if entrant is None or not entrant.isolated or settings.timeout is None:
        return None
    return 2 * settings.timeout + REASON_SECONDS + GRACE


def _result(planned: Planned, future: Future[Finished], settings: Settings, entrant: Entrant | None) -> Finished:
    try:
        return result_of(future)
    except WorkerDied as death:
        if entrant is None:
            raise OSError(f"a worker process died in the game of {planned.name}") from death
        what = "hung, and its process was killed" if isinstance(death, Overran) else "ended the process that it ran in"
        return lost_with_its_worker(planned, settings, f"the player {what}")


def _play(planned: Planned, settings: Settings, entrant: Entrant | None, explain: bool) -> Finished:
    try:
        if entrant is not None and not _players:
            _players.append(entrant.make())
        return play_one(planned, settings, _players[0] if _players else None, explain)
    finally:
        sys.stdout.flush()  # or what the player printed would be lost when the worker is killed

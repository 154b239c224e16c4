"""Holding a user's player to the rules, timing it, and keeping the referee's score."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import NamedTuple, TypeVar

from ..core.board import Cell, on_grid
from ..core.errors import TooHard
from ..core.limits import Deadline, interrupted
from .player import Outcome, Player, PlayerFailed, Turn
from .referee import FAULTS, Judged, Referee, Verdict
from .state import COVERED, FLAG_BYTE, Action, GameState, View

T = TypeVar("T")

KEPT_FAULTS = 5
KEPT_GUESSES = 200


class Supervised:
    """A player whose turns are all legal, or else it raises PlayerFailed.

    Each legal turn opens or flags a new cell, or stops, so no game goes on for ever.
    """

    def __init__(self, player: Player, deadline: Deadline, *, hints: bool) -> None:
        self._player, self._deadline, self._hints = player, deadline, hints
        self.seconds = 0.0

    def start(self, view: View) -> None:
        self._timed(lambda: self._player.start(view))
        self.seconds = 0.0  # starting up, as a JVM does, is no part of the game

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterator[Turn]:
        clues, at_first, moved = list(opened), bytes(view.symbols), False
        turns = self._timed(lambda: iter(self._player.move(view, clues)))
        while (turn := self._timed(lambda: next(turns, None))) is not None:
            if not _overtaken(turn, view, at_first):
                self._check(turn, view)
                moved = True
                yield turn
        if not moved:
            raise PlayerFailed("the player made no move")

    def finish(self, outcome: Outcome) -> None:
        self._player.finish(outcome)

    def close(self) -> None:
        self._player.close()

    def _timed(self, call: Callable[[], T]) -> T:
        self._deadline.check()  # time that ran out before its turn is not the player's fault
        began = perf_counter()
        try:
            result = call()
        finally:
            self.seconds += perf_counter() - began
        check_turn(self._deadline)
        return result

    def _check(self, turn: Turn, view: View) -> None:
        if turn.action == "hint" and not self._hints:
            raise PlayerFailed("the player asked for a hint in a game that is played by guessing")
        if turn.action in ("hint", "stop"):
            return
        move = f"the player tried to {turn.action} {turn.cell}"
        if turn.cell is None or not on_grid(turn.cell, view.height, view.width):
            limits = f"rows go from 0 to {view.height - 1}, columns from 0 to {view.width - 1}"
            raise PlayerFailed(f"{move}, which is off the board: {limits}")
        symbol = view.symbols[view.index(turn.cell)]
        if symbol not in COVERED:
            raise PlayerFailed(f"{move}, which is already open")
        if symbol == FLAG_BYTE and turn.action == "flag":
            raise PlayerFailed(f"{move}, which is already flagged")


def check_turn(deadline: Deadline) -> None:
    """Raise PlayerFailed if the time has run out, and TooHard after Ctrl-C, for which no player is to blame."""
    try:
        deadline.check()
    except TooHard as limit:
        if interrupted():
            raise
        raise PlayerFailed(f"{limit} in the player's turn") from None


def _overtaken(turn: Turn, view: View, at_first: bytes) -> bool:
    """Whether an earlier turn of the same answer has opened this cell, as a 0 may without the player's knowing."""
    if turn.action != "open" or turn.cell is None or not on_grid(turn.cell, view.height, view.width):
        return False
    index = view.index(turn.cell)
    return at_first[index] in COVERED and view.symbols[index] not in COVERED


class Risked(NamedTuple):
    """An unproved `cell` that the player opened after the first `played` moves of `state`."""

    state: GameState
    played: int
    cell: Cell
    needless: bool
    fatal: bool


class Score:
    """How often the referee gave each verdict, the first faults, and the first moves that risked a mine."""

    def __init__(self, state: GameState, deadline: Deadline) -> None:
        self._state, self._referee = state, Referee(state, deadline)
        self.verdicts = Counter[Verdict]()
        self.faults: list[Judged] = []
        self.risked: list[Risked] = []

    def judge(self, action: Action, cell: Cell) -> None:
        judged = self._referee.judge(action, cell)
        self.verdicts[judged.verdict] += 1
        if judged.verdict in FAULTS and len(self.faults) < KEPT_FAULTS:
            self.faults.append(judged)
        if action == "open" and judged.verdict != "proved" and len(self.risked) < KEPT_GUESSES:
            needless = judged.verdict == "needless guess"
            self.risked.append(Risked(self._state, self._state.played, cell, needless, judged.fatal))

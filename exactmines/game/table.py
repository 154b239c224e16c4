"""The one game loop, which plays every Player, and the rules that somebody else's player is held to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from time import perf_counter
from typing import TypeVar

from ..core.board import Cell, on_grid
from ..core.errors import TooHard
from ..core.layout import Layout
from ..core.limits import Deadline
from .player import Failure, Player, PlayerFailed, Turn
from .state import COVERED, FLAG_BYTE, Action, Clues, GameState, Outcome, View

T = TypeVar("T")

Judge = Callable[[Action, Cell], None]


class Table:
    """One game on `layout`, which the player never sees. `start` is opened for the player, unless it is None.

    In a game with hints, `hint_seed` picks them, and that first click counts as one. With `floods`, a 0 opens its
    neighbours. Without, each move opens one cell.
    """

    def __init__(
        self,
        layout: Layout,
        start: Cell | None,
        deadline: Deadline,
        *,
        hint_seed: int | None = None,
        floods: bool = False,
    ) -> None:
        self.state, self.deadline = GameState(layout), deadline
        self.gives_hints, self.hints = hint_seed is not None, 0
        self.failure: Failure | None = None
        self._start, self._floods = start, floods
        self._hint_cells = self.state.hints(Random(f"hints {hint_seed}")) if self.gives_hints else iter(())

    @property
    def outcome(self) -> Outcome:
        return self.state.outcome if self.failure is None else "failed"

    def play(self, player: Player, judge: Judge | None = None) -> None:
        """Play until the game is over, or the player stops or fails. Raises TooHard at the deadline.

        The player's turns must be legal: see `Supervised`. A `judge` is told of each move before it is played.
        """
        try:
            player.start(self.state.view)
            self._click_first()
            self._take_turns(player, judge)
        except PlayerFailed as failed:
            self.failure = Failure(str(failed), player.failure_details())
        finally:
            with suppress(PlayerFailed):  # the game is decided
                player.finish(self.outcome)

    def _click_first(self) -> None:
        if self._start is not None:
            index = self.state.view.index(self._start)
            self.state.open(index, "first click", "hint" if self.gives_hints else "open")
            self.hints += self.gives_hints
            if self._floods:
                self.state.flood(index)

    def _take_turns(self, player: Player, judge: Judge | None) -> None:
        state, view, told = self.state, self.state.view, 0
        stride, floods = view.stride, self._floods
        self.deadline.check()
        while not state.over:
            self.deadline.check()
            opened, told = Clues(view, state.opened_since(told)), state.played
            for action, cell, by in player.move(view, opened):
                if action == "stop":
                    return
                if action == "hint" or cell is None:
                    cell, by = view.cell(next(self._hint_cells)), "hint"
                    self.hints += 1
                if judge:
                    judge(action, cell)
                index = (cell[0] + 1) * stride + cell[1]  # `view.index` without the call, as this runs for every cell
                if action == "flag":
                    state.flag(index, by)
                    continue
                state.open(index, by, action)
                if floods:
                    state.flood(index)
                if not state.unopened or state.exploded:
                    return


class Supervised(Player):
    """Somebody's player, timed and held to the rules: each of its turns is legal, or this raises PlayerFailed.

    A legal turn opens or flags a new cell, or stops, so no game goes on for ever.
    """

    def __init__(self, player: Player, deadline: Deadline, *, hints: bool) -> None:
        self._player, self._deadline, self._hints = player, deadline, hints
        self.seconds, self.has_answered = 0.0, False

    def start(self, view: View) -> None:
        self._timed(lambda: self._player.start(view))
        self.seconds = 0.0  # starting up, as a JVM does, is no part of the game

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterator[Turn]:
        clues, at_first, moved = list(opened), bytes(view.symbols), False
        turns = self._timed(lambda: iter(self._player.move(view, clues)))
        while (turn := self._timed(lambda: next(turns, None))) is not None:
            self.has_answered = True
            if not _opened_meanwhile(turn, view, at_first):
                self._check_legal(turn, view)
                moved = True
                yield turn
        if not moved:
            raise PlayerFailed("the player made no move")

    def failure_details(self) -> str:
        return self._player.failure_details()

    def finish(self, outcome: Outcome) -> None:
        self._player.finish(outcome)

    def _timed(self, call: Callable[[], T]) -> T:
        self._deadline.check()  # time that ran out before its turn is not the player's fault
        began = perf_counter()
        try:
            result = call()
            self._deadline.check()
        except TooHard as stop:
            if stop.limit != "time":  # such as Ctrl-C, for which no player is to blame
                raise
            raise PlayerFailed(f"{stop} in the player's turn") from None
        finally:
            self.seconds += perf_counter() - began
        return result

    def _check_legal(self, turn: Turn, view: View) -> None:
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


def _opened_meanwhile(turn: Turn, view: View, at_first: bytes) -> bool:
    """Whether an earlier turn of the same answer has opened this cell, as a 0 may without the player's knowing."""
    if turn.action != "open" or turn.cell is None or not on_grid(turn.cell, view.height, view.width):
        return False
    index = view.index(turn.cell)
    return at_first[index] in COVERED and view.symbols[index] not in COVERED

"""How far a player gets from the first click, without a guess or a hint."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..analysis.forced_cells import solve
from ..core.board import CLUES, Cell
from ..core.layout import Layout
from ..core.limits import Deadline
from .agent import ExactPlayer
from .player import Player, Turn
from .state import HIDDEN_BYTE, GameState, View
from .table import Table


class Reach(NamedTuple):
    """A layout's safe cells in three parts: opened by the first click, `deduced` after it, and `beyond` reach."""

    opening: frozenset[Cell]
    deduced: frozenset[Cell]
    beyond: frozenset[Cell]


def reach(layout: Layout, start: Cell, level: str, window: int, deadline: Deadline) -> Reach:
    """The cells that `play_proofs` opens and those that it leaves. Raises TooHard at the deadline."""
    first = GameState(layout)
    first.open(first.view.index(start), "first click")
    first.flood(first.view.index(start))
    opening, opened = _open_cells(first), _open_cells(play_proofs(layout, start, level, window, deadline))
    cells = frozenset((row, col) for row in range(layout.height) for col in range(layout.width))
    return Reach(opening, opened - opening, cells - opened - layout.mines)


def play_proofs(layout: Layout, start: Cell, level: str, window: int, deadline: Deadline) -> GameState:
    """Open the safe cell `start`, and play all that `level` proves until nothing is left.

    A move never takes a proof away, so the order of the moves does not matter. Raises TooHard at the deadline.
    """
    if level == "total":  # our agent gets as far, without solving the whole board again at each step
        table = Table(layout, start, deadline)
        table.play(ExactPlayer(deadline, "stop"))
    else:
        table = Table(layout, start, deadline, floods=True)
        table.play(_LevelPlayer(level, window, deadline))
    return table.state


class _LevelPlayer(Player):
    """Plays what one pass of `solve` proves at a level, and stops when that is nothing."""

    def __init__(self, level: str, window: int, deadline: Deadline) -> None:
        self._level, self._window, self._deadline = level, window, deadline

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterator[Turn]:
        result = solve(view.board(), level=self._level, window=self._window, timeout=self._deadline)
        if not result.safe and not result.mines:
            yield Turn("stop")
        for cell in result.mines:
            yield Turn("flag", cell, self._level)
        for cell in result.safe:
            if view.symbols[view.index(cell)] == HIDDEN_BYTE:  # a 0 may have opened it by now
                yield Turn("open", cell, self._level)


def _open_cells(state: GameState) -> frozenset[Cell]:
    rows = state.view.board().rows
    return frozenset((row, col) for row, line in enumerate(rows) for col, symbol in enumerate(line) if symbol in CLUES)

"""How far a player gets from the first click, without a guess or a hint."""

from typing import NamedTuple

from ..analysis.forced_cells import solve
from ..core.board import CLUES, Cell
from ..core.layout import Layout
from ..core.limits import Deadline
from .agent import Agent
from .state import GameState


class Reach(NamedTuple):
    """A layout's safe cells in three parts: opened by the first click, `deduced` after it, and `beyond` reach."""

    opening: frozenset[Cell]
    deduced: frozenset[Cell]
    beyond: frozenset[Cell]


def reach(layout: Layout, start: Cell, level: str, window: int, deadline: Deadline) -> Reach:
    """What a player opens from the safe cell `start`, who plays all that `level` proves until nothing is left.

    A move never takes a proof away, so the order of the moves does not matter. Raises TooHard at the deadline.
    """
    state = GameState(layout)
    state.open_with_zeros(state.view.index(start), "first click")
    opening = _open_cells(state)
    if level == "total":  # the agent gets there too, without solving the whole board again at each step
        state = GameState(layout)
        agent = Agent(state, deadline)
        agent.open(state.view.index(start), "first click")
        agent.deduce()
    else:
        deduce(state, level, window, deadline)
    opened = _open_cells(state)
    cells = frozenset((row, col) for row in range(layout.height) for col in range(layout.width))
    return Reach(opening, opened - opening, cells - opened - layout.mines)


def deduce(state: GameState, level: str, window: int, deadline: Deadline) -> None:
    """Play all that `level` proves, pass after pass."""
    while not state.over:
        deadline.check()
        result = solve(state.view.board(), level=level, window=window, timeout=deadline)
        if not result.safe and not result.mines:
            return
        for cell in result.mines:
            state.flag(state.view.index(cell), level)
        for cell in result.safe:
            state.open_with_zeros(state.view.index(cell), level)


def _open_cells(state: GameState) -> frozenset[Cell]:
    rows = state.view.board().rows
    return frozenset((row, col) for row, line in enumerate(rows) for col, symbol in enumerate(line) if symbol in CLUES)

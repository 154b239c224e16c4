"""A class in the shape of CS50's `MinesweeperAI`, as a strategy.

It is made with `height` and `width`, learns by `add_knowledge(cell, count)`, and keeps the sets `safes` and `mines`.
"""

import inspect
from typing import Any, TypeGuard

from ..core.board import CLUES, FLAG, HIDDEN, SAFE, Board, cells_showing
from ..core.limits import Deadline, Timeout

# `add_knowledge` speaks only of opened cells. The course's starter code has these methods for the other two kinds.
_MARKERS = {FLAG: "mark_mine", SAFE: "mark_safe"}


def is_cs50_class(thing: object) -> TypeGuard[type]:
    """Whether `thing` is a class with a method `add_knowledge`."""
    return isinstance(thing, type) and callable(getattr(thing, "add_knowledge", None))


def new_agent(agent_class: type, height: int, width: int) -> Any:
    """An instance for a board of this size: by keyword, as the course's runner makes it, if the class has the names."""
    try:
        inspect.signature(agent_class).bind(height=height, width=width)
    except (TypeError, ValueError):
        return agent_class(height, width)
    return agent_class(height=height, width=width)


def untold_symbols(agent_class: type) -> str:
    """Which of the symbols for flags and safe cells the class has no method to be told of."""
    return "".join(symbol for symbol, method in _MARKERS.items() if not hasattr(agent_class, method))


def as_told(board: Board, untold: str) -> Board:
    """`board` with its flags or `S` cells hidden, if their symbol is in `untold`."""
    hiding = {ord(symbol): HIDDEN for symbol in _MARKERS if symbol in untold}
    return Board([row.translate(hiding) for row in board.rows], board.total_mines) if hiding else board


def informed_agent(agent_class: type, board: Board, *, timeout: Timeout = None) -> Any:
    """A new instance that was told the board, so that its `safes` and `mines` are its claims.

    Flags and `S` cells come first, as an agent may draw conclusions only in `add_knowledge`. The clues follow in
    reading order. Raises whatever the class does, and TooHard between two clues after `timeout` seconds.
    """
    deadline, told = Deadline.of(timeout), as_told(board, untold_symbols(agent_class))
    agent = new_agent(agent_class, board.height, board.width)
    for symbol, method in _MARKERS.items():
        for cell in cells_showing(told, symbol):
            getattr(agent, method)(cell)
    for cell in cells_showing(told, CLUES):
        deadline.check()
        agent.add_knowledge(cell, int(told[cell]))
    return agent

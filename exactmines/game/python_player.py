"""Players for a user's Python code: a function of the Board, CS50's class MinesweeperAI, or UC Irvine's MyAI."""

import operator
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from ..claims.crosscheck import as_claims
from ..core.board import Board, Cell, on_grid
from ..core.errors import UsageError
from ..core.limits import Deadline
from ..process.containment import Container
from ..process.failures import CodeFailed, TookTooLong, is_error
from ..strategies.cs50 import new_agent
from .player import Player, PlayerFailed, Turn
from .state import COVERED, HIDDEN_BYTE, ZERO_BYTE, View

T = TypeVar("T")

DEFAULT_MOVE_TIMEOUT = 10
"""Seconds for one move. Python code gets no such limit by default in a game that has a limit of its own."""

_CS50_METHODS = ("add_knowledge", "make_safe_move", "make_random_move")
_UCI_ACTIONS = ("LEAVE", "UNCOVER", "FLAG", "UNFLAG")


def as_player(thing: object, *, move_timeout: float | None = None) -> Player:
    """A Player as it is, or one for a function of the Board or a course's class. Raises UsageError for others.

    A function or class that takes more than `move_timeout` seconds over a move fails its game.
    """
    if isinstance(thing, Player):
        return thing
    if isinstance(thing, type):
        if is_uci_class(thing):
            return UciPlayer(thing, move_timeout)
        if missing := [name for name in _CS50_METHODS if not callable(getattr(thing, name, None))]:
            raise UsageError(
                f"the class {thing.__name__} is not in CS50's shape: it lacks {', '.join(missing)}"
                ". Nor has it the getAction of UC Irvine's"
            )
        return Cs50Player(thing, move_timeout)
    if callable(thing):
        return FunctionPlayer(thing, move_timeout)
    if hasattr(thing, "add_knowledge"):
        raise UsageError(f"pass the class {type(thing).__name__} itself, as each game needs a new instance")
    raise UsageError(f"a player is a function of the Board or a class in CS50's shape, not {reprlib.repr(thing)}")


def is_uci_class(thing: object) -> bool:
    return isinstance(thing, type) and callable(getattr(thing, "getAction", None))


class PythonPlayer(Player):
    """A player that runs a user's `code` in this process. Every call to that code must go through `_call`."""

    def __init__(self, code: Callable[..., Any], move_timeout: float | None) -> None:
        self._code, self._move_timeout, self._container = code, move_timeout, Container()

    def contained(self, seed: int, deadline: Deadline) -> AbstractContextManager[None]:
        unlimited = self._move_timeout is None and deadline.remaining() is None
        seconds = DEFAULT_MOVE_TIMEOUT if unlimited else self._move_timeout
        # The bare seed dealt the layout, so with it `random` would draw the very cells that hold the mines.
        return self._container.running(f"player {seed}", deadline, seconds)

    def failure_details(self) -> str:
        return self._container.details()

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        try:
            return self._container.call(function, *arguments)
        except TookTooLong as slow:
            raise PlayerFailed(f"the player made no move within {slow.seconds:g} s") from None
        except CodeFailed as failed:
            raise PlayerFailed(f"the player {failed}") from None


class FunctionPlayer(PythonPlayer):
    """The function takes a Board, and returns a cell to open, ("flag", cell), "hint", or None to stop.

    It may also be a strategy, and return claims. Its safe cells are then opened, and with none it asks for a hint.
    """

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> list[Turn]:
        return self._call(self._turns, view.board())

    def _turns(self, board: Board) -> list[Turn]:
        """Looking at the answer may run the user's code too, so that is part of the call."""
        answer = self._code(board)
        match answer:
            case None:
                return [Turn("stop")]
            case str("hint"):
                return [Turn("hint")]
            case (str("flag"), place) if cell := _as_cell(place):
                return [Turn("flag", cell, "player")]
            case _ if cell := _as_cell(answer):
                return [Turn("open", cell, "player")]
            case _ if hasattr(answer, "mines"):
                safe = sorted(as_claims(answer).safe.intersection(board.hidden))
                return [Turn("open", cell, "player") for cell in safe] or [Turn("hint")]
        expected = 'a cell (row, col), ("flag", cell), "hint" or None'
        raise CodeFailed(f"returned {reprlib.repr(answer)}, but a move is {expected}")


class Cs50Player(PythonPlayer):
    """Drives a new instance for each game as CS50's runner does: a safe move if it has one, else a random one."""

    def start(self, view: View) -> None:
        self._ai = self._call(new_agent, self._code, view.height, view.width)
        self._chosen: set[Cell] = set()
        self._seen_mines: set[object] = set()

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterator[Turn]:
        for cell, clue in opened:
            self._call(self._tell, cell, clue)
        # CS50's game opens one cell a move, so the class may yet choose a cell that a 0 has opened for it. As there,
        # it gets the clue and moves again. Only choosing a cell twice is its own fault.
        while (turn := self._choice()).cell and turn.cell not in self._chosen:
            self._chosen.add(turn.cell)
            if not on_grid(turn.cell, view.height, view.width):
                break
            if (symbol := view.symbols[view.index(turn.cell)]) in COVERED:
                break
            self._call(self._tell, turn.cell, symbol - ZERO_BYTE)
        yield from self._flags(view)
        yield turn

    def _tell(self, cell: Cell, clue: int) -> None:
        self._ai.add_knowledge(cell, clue)

    def _choice(self) -> Turn:
        for method in "make_safe_move", "make_random_move":
            if cell := self._call(self._ask, method):
                return Turn("open", cell, method)
        return Turn("stop")

    def _ask(self, method: str) -> Cell | None:
        answer = getattr(self._ai, method)()
        if (cell := _as_cell(answer)) or answer is None:
            return cell
        raise CodeFailed(f"returned {reprlib.repr(answer)} from {method}, but a move is a cell (row, col) or None")

    def _new_mines(self) -> list[Cell]:
        new = set(getattr(self._ai, "mines", ())) - self._seen_mines
        self._seen_mines |= new
        return sorted(filter(None, map(_as_cell, new)))

    def _flags(self, view: View) -> Iterator[Turn]:
        """A flag on each hidden cell that is new in its `mines`, so that the referee sees a wrong belief."""
        for cell in self._call(self._new_mines):
            if on_grid(cell, view.height, view.width) and view.symbols[view.index(cell)] == HIDDEN_BYTE:
                yield Turn("flag", cell, "mines")


class UciPlayer(PythonPlayer):
    """Drives a new instance for each game as the shell of UC Irvine's CS 171 does, so that the outcome is the same.

    Cells are (x, y) from the bottom left. `getAction` is given the clue of the cell just uncovered, or -1 after a flag.
    A move that changes nothing is legal, and counts towards the limit on moves.
    """

    must_win = True

    def start(self, view: View) -> None:
        self._ai: Any = None
        self._moves_left = 2 * view.height * view.width + 1

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterator[Turn]:
        if self._ai is None and not opened:
            yield Turn("hint")  # the course's games begin with an open cell
            return
        (row, col), percept = opened[0]
        self._ai = self._call(self._code, view.height, view.width, view.total, col, view.height - 1 - row)
        while self._moves_left:
            self._moves_left -= 1
            action, cell = self._call(self._action, percept, view)
            if action == "LEAVE":
                break
            index, percept = view.index(cell), -1
            if action == "FLAG" and view.symbols[index] == HIDDEN_BYTE:
                yield Turn("flag", cell, "getAction")
            if action == "UNCOVER":
                if view.symbols[index] in COVERED:
                    yield Turn("open", cell, "getAction")
                percept = view.symbols[index] - ZERO_BYTE
        yield Turn("stop")

    def _action(self, percept: int, view: View) -> tuple[str, Cell]:
        """The shell asks again, for ever, after an invalid action, a ValueError or an IndexError. We have a limit."""
        for _ in range(2 * view.height * view.width):
            try:
                action = self._ai.getAction(percept)
                name, place = getattr(action.getMove(), "name", None), _as_cell((action.getX(), action.getY()))
            except Exception as error:
                if not is_error(error, ValueError, IndexError):
                    raise
                failure = error
                continue
            cell = place and (view.height - 1 - place[1], place[0])
            if name in _UCI_ACTIONS and cell and on_grid(cell, view.height, view.width):
                return name, cell
            failure = CodeFailed(f"keeps asking for {name} at (x, y) = {place}, which is no action on the board")
        raise failure


def _as_cell(answer: Any) -> Cell | None:
    """A pair of whole numbers, NumPy's included. A set has no order, so it is not taken for a cell."""
    try:
        if len(answer) == 2 and not isinstance(answer, bytes | dict) and bool not in map(type, answer):
            return operator.index(answer[0]), operator.index(answer[1])
    except (TypeError, LookupError):
        pass
    return None

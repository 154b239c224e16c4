"""What the game loop asks of a player, whether that is our agent, a user's function or a program."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from ..core.board import Cell
from .state import View

Outcome = Literal["won", "lost", "stopped", "failed"]


class Turn(NamedTuple):
    """What a player wants to do. "open" and "flag" need a `cell`, and `by` names whatever chose it."""

    action: Literal["open", "flag", "hint", "stop"]
    cell: Cell | None = None
    by: str = ""


class Failure(NamedTuple):
    """Why a player failed a game: a plain `message`, and as `details` the end of its traceback or its output."""

    message: str
    details: str = ""


class PlayerFailed(Exception):
    """A player broke down or broke a rule. That ends its game, and no other."""

    def __init__(self, message: str, details: str = "") -> None:
        super().__init__(message)
        self.details = details


@runtime_checkable
class Player(Protocol):
    """Plays one game after another. It sees a view, which holds no layout, and must leave that as it is."""

    def start(self, view: View) -> None:
        """A new game begins, all hidden."""

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterable[Turn]:
        """One or more turns, given the clues that were `opened` since the last call.

        Each turn is played before the next is asked for, so a generator finds its result in the view.
        """

    def finish(self, outcome: Outcome) -> None:
        """The game has ended."""

    def close(self) -> None:
        """No more games follow. Whoever made the player calls this."""


def as_player(thing: object, *, move_timeout: float | None = None) -> Player:
    """A Player as it is, or one for a function of the Board or a class in CS50's shape. Raises UsageError for others.

    A function or class that takes more than `move_timeout` seconds over a move fails its game.
    """
    if isinstance(thing, Player) and not isinstance(thing, type):
        return thing
    from .python_player import adapted  # the adapters are written in this module's terms

    return adapted(thing, move_timeout)

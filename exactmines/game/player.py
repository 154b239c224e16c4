"""What the game loop asks of a player, whether that is our agent, a user's function or a program."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Literal, NamedTuple

from ..core.board import Cell
from ..core.limits import Deadline
from .state import Outcome, View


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


class Player(ABC):
    """Plays one game after another. It sees a view, which holds no layout, and must leave that as it is.

    Only `move` has to be written. The other methods do nothing by default.
    """

    must_win = False
    """Whether it plays by UC Irvine's rules: a 0 opens nothing for it, and only a win counts."""

    def contained(self, seed: int, deadline: Deadline) -> AbstractContextManager[None]:
        """The context that one whole game is played in."""
        return nullcontext()

    def start(self, view: View) -> None:
        """A new game begins, all hidden."""
        return

    @abstractmethod
    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterable[Turn]:
        """One or more turns, given the clues that were `opened` since the last call.

        Each turn is played before the next is asked for, so a generator finds its result in the view.
        """

    def failure_details(self) -> str:
        """What would help its author, now that it has failed: the end of its output, or of a traceback."""
        return ""

    def finish(self, outcome: Outcome) -> None:
        """The game has ended."""
        return

    def close(self) -> None:
        """No more games follow. Whoever made the player calls this."""
        return

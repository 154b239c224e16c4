"""Our own agent: a player that opens only what it has proved safe, and else takes a hint or guesses."""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, repeat
from operator import eq
from typing import Literal

from ..core.board import Board, Cell
from ..core.errors import UsageError
from ..core.index import cell_at, padded
from ..core.limits import Deadline
from .deducer import Deducer
from .player import Player, Turn
from .state import View, count_hidden_around

Policy = Callable[[Board, Deadline], Cell]
"""Picks the cell to open on a board where none is provably safe."""

_LARGE = 1_000_000  # cells from which setting a game up takes long enough to look at the clock


def safest(board: Board, deadline: Deadline) -> Cell:
    """Among the safest cells, one with few hidden neighbours is the likeliest to decide some of them."""
    from ..analysis.odds import count_board, floats_by_index
    from ..engine.counting.budget import Budget

    chances = floats_by_index(count_board(board, None, Budget(deadline)))
    least = min(chance for chance in set(chances) if chance is not None)
    hidden = count_hidden_around(board, padded(board.rows).encode())
    return cell_at(board, min(compress(count(), map(eq, chances, repeat(least))), key=hidden.__getitem__))


def best(board: Board, deadline: Deadline) -> Cell:
    """Perfect play where the game is small enough, and elsewhere look-ahead."""
    from ..analysis.guess.policy import choose_move

    return choose_move(board, deadline)


POLICIES: dict[str, Policy] = {"safest": safest, "best": best}


def policy_named(name: str) -> Policy:
    if not isinstance(name, str) or name not in POLICIES:
        raise UsageError(f"the policy must be {' or '.join(POLICIES)}, not {name!r}")
    return POLICIES[name]


class ExactPlayer(Player):
    """Plays all that can be proved. Then, as `when_stuck` says, it guesses by a policy, asks for a hint or stops.

    It opens the neighbours of a 0 itself, so it is for games that open one cell a move.
    """

    def __init__(self, deadline: Deadline, when_stuck: Policy | Literal["hint", "stop"]) -> None:
        self._deadline, self._when_stuck = deadline, when_stuck
        self.guesses = 0

    def start(self, view: View) -> None:
        if len(view.symbols) > _LARGE:
            self._deadline.check()
        self._deducer, self.guesses = Deducer(view, self._deadline), 0

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterator[Turn]:
        if opened:  # all but the last, a hint, guess or first click, came from its own proofs
            self._deducer.note(view.index(opened[-1][0]))
        stride, new = view.stride, tuple.__new__  # spares the calls `Turn(...)` and `view.cell` for every cell
        for index, mine, by in self._deducer.proofs():
            yield new(Turn, ("flag" if mine else "open", divmod(index - stride, stride), by))
        if isinstance(self._when_stuck, str):
            yield Turn(self._when_stuck)
        else:
            cell = self._when_stuck(view.board(), self._deadline)
            self.guesses += 1
            yield Turn("open", cell, "guess")

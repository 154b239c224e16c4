"""What `guess` is asked about a board, from reading to answer, with every outcome as a value."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.board import Board
from ...core.errors import Contradiction, Status, TooHard, status_of
from ...core.limits import Deadline
from ...formats import Reading
from ..flags import Flags, check_reading
from ..question import COMMAND_LINE, Wording
from .advice import TOTAL_NEEDED, guess_by
from .answer import Guess


class GuessAnswer(NamedTuple):
    """`message` says why `status` is not "solved". An incomplete answer may still have a `guess`."""

    status: Status
    board: Board
    notes: Sequence[str] = ()
    guess: Guess | None = None
    message: str | None = None
    conflict: Contradiction | None = None
    flags: Flags = Flags()


def ask_guess(
    reading: Reading,
    deadline: Deadline,
    *,
    every_cell: bool = False,
    work: int | None = None,
    trust_flags: bool = False,
    wording: Wording = COMMAND_LINE,
) -> GuessAnswer:
    """`best_guess` on a board that was read. Only an argument that makes no sense raises, with a UsageError."""
    board, flags, _, stop = check_reading(reading, deadline, trust=trust_flags)
    answer = GuessAnswer(status_of(stop), board, reading.notes, message=str(stop) if stop else None, flags=flags)
    if board.total_mines is None:
        return answer._replace(status="error", message=f"{TOTAL_NEEDED}: give it with {wording.option('mines')}")
    try:
        if isinstance(stop, Contradiction):
            raise stop
        guess = guess_by(deadline, board, every_cell=every_cell, work=work)
    except Contradiction as conflict:
        return answer._replace(status="contradiction", message=wording.message(conflict, reading), conflict=conflict)
    except TooHard as limit:
        return answer._replace(status="incomplete", message=f"{limit} before any move was found")
    answer = answer._replace(guess=guess)
    return answer if guess.complete else answer._replace(status="incomplete", message=guess.stopped)

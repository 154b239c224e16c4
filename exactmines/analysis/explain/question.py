"""One cell from reading to explanation, with every outcome as a value, for the command and the service."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...core.board import FLAG, Board, Cell, hidden_cell
from ...core.errors import Contradiction, ExactMinesError, TooHard
from ...core.limits import Deadline
from ...core.result import DEFAULT_WINDOW
from ...formats import Reading
from ..flags import Flags, check_reading, only_known_mines
from ..question import COMMAND_LINE, Wording
from . import explain
from .explanation import Explanation
from .steps import Step, impossible


class CellAnswer(NamedTuple):
    """What became of asking why. `stop` is what ended the work early, and `message` says so in words.

    `why` may come with a stop: a limit can cost only the shortest reason, or the proof. `proof` holds the formula's
    file and the proof's own, if they were written. `refutation` has the steps that show a board to be impossible.
    """

    board: Board
    notes: Sequence[str]
    flags: Flags
    why: Explanation | None = None
    stop: ExactMinesError | None = None
    message: str = ""
    proof_asked: bool = False
    proof: tuple[Path, Path] | None = None
    refutation: tuple[Step, ...] = ()


def answer_cell(
    reading: Reading,
    cell: Cell,
    *,
    window: int = DEFAULT_WINDOW,
    backend: str = "sat",
    timeout: float | None = None,
    trust_flags: bool = False,
    proof_folder: Path | None = None,
    wording: Wording = COMMAND_LINE,
) -> CellAnswer:
    """Explain `cell` in steps, and write a forced cell's proof into any `proof_folder`. Each of the two gets `timeout`.

    Only an argument that makes no sense raises, with a UsageError, or a folder that cannot be written.
    """
    deadline = Deadline(timeout)
    board, flags, _, stop = check_reading(reading, deadline, trust=trust_flags, backend=backend)
    if not trust_flags and cell in reading.flags and board[cell] == FLAG:
        board = only_known_mines(reading)  # the other flags may have been proved by way of this one
    answer = CellAnswer(board, reading.notes, flags)
    hidden_cell(board, cell)
    try:
        if stop is not None:
            raise stop
        why = explain(board, cell, window=window, backend=backend, timeout=deadline)
    except Contradiction as conflict:
        steps = impossible(board, conflict, deadline)
        return answer._replace(stop=conflict, message=wording.message(conflict, reading), refutation=steps)
    except TooHard as limit:
        return answer._replace(stop=limit, message=f"no answer: {limit}")
    _ = why.steps  # now, while Ctrl-C only ends a search, and not in the middle of printing
    answer = answer._replace(why=why, proof_asked=proof_folder is not None)
    if not why.minimal:
        cut_short = TooHard("a limit ended the search for fewer clues")
        answer = answer._replace(stop=cut_short, message=str(cut_short))
    if proof_folder is None or why.verdict == "undecided":
        return answer
    from .proofs import prove, save

    try:
        return answer._replace(proof=save(prove(why, timeout=timeout), proof_folder))
    except TooHard as limit:
        return answer._replace(stop=limit, message=f"no proof: {limit}")

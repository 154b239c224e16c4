"""One board from reading to answer, with every outcome as a value, for whatever reports on boards."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .board import Board, Cell
from .errors import Contradiction, TooHard
from .formats import Reading
from .result import Result
from .solving import doubtful_flags, solve, without_flags

Status = Literal["solved", "contradiction", "incomplete", "error"]


class Question(NamedTuple):
    """What is asked of a board."""

    backend: str = "sat"
    level: str = "total"
    window: int = 5
    ignore_flags: bool = False
    timeout: float | None = None


class Answer(NamedTuple):
    """What became of a question. `message` says why `status` is not "solved".

    `board` is the board that was solved, so it has no flags if they were ignored. Only an error has none.
    """

    status: Status
    question: Question = Question()
    board: Board | None = None
    result: Result | None = None
    conflict: Contradiction | None = None
    message: str | None = None
    notes: Sequence[str] = ()
    wrong_flags: Sequence[Cell] = ()
    unproven_flags: Sequence[Cell] = ()


def answer_board(reading: Reading, question: Question) -> Answer:
    """Answer `question`. Only a question that makes no sense raises, with a `UsageError`."""
    board = without_flags(reading.board) if question.ignore_flags else reading.board
    answer = Answer(status="solved", question=question, board=board, notes=tuple(reading.notes))
    try:
        result = solve(
            board,
            backend=question.backend,
            level=question.level,
            window=question.window,
            timeout=question.timeout,
        )
        answer = answer._replace(result=result)
    except Contradiction as conflict:
        message = f"{conflict} The file was {reading.caution}." if reading.caution else str(conflict)
        return answer._replace(status="contradiction", conflict=conflict, message=message)
    except TooHard as stop:
        answer = answer._replace(status="incomplete", result=stop.partial, message=str(stop))
    if question.ignore_flags and answer.result is not None:
        wrong, unproven = doubtful_flags(reading.board, answer.result)
        answer = answer._replace(wrong_flags=wrong, unproven_flags=unproven)
    return answer


def unreadable(error: Exception) -> Answer:
    """The answer for input that never became a board."""
    return Answer(status="error", message=str(error))

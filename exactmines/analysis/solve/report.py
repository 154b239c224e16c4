"""The sentences that describe an answer, the same on a terminal and in a file."""

from collections.abc import Set

from ...core.board import MINE, SAFE, Cell, count_showing
from ...core.phrases import counted
from ...core.result import Result
from ..flags import flag_remarks
from .question import Answer, Question


def marks(answer: Answer) -> dict[str, Set[Cell]]:
    """The symbols to draw over the board."""
    return {} if answer.result is None else {SAFE: answer.result.safe, MINE: answer.result.mines}


def all_sorted(answer: Answer) -> bool:
    """Whether solving finished, whatever became of the counting after it."""
    if answer.status == "incomplete" and answer.question.wants_odds:
        return answer.result is not None and not answer.result.unresolved
    return answer.status == "solved"


def headline(answer: Answer) -> str:
    """The whole answer in one line."""
    if answer.status == "solved" and answer.result is not None:
        return _tally(answer.result) + _level(answer.question)
    if answer.result is not None and all_sorted(answer):
        return f"incomplete: {answer.message}; solving finished with {_tally(answer.result)}"
    if answer.status == "incomplete":
        proved = f"; so far {_tally(answer.result)}{_level(answer.question)}" if answer.result else ""
        return f"incomplete: {answer.message}{proved}"
    return str(answer.message)


def remarks(answer: Answer) -> list[str]:
    """What the answer means for the player's flags and next move."""
    if answer.conflict is not None and answer.conflict.flags and answer.flags.trusted:
        return ["If a flag may be wrong, leave out --trust-flags to have them all checked."]
    if answer.result is None:
        return []
    lines = flag_remarks(answer.flags, even_if_none=answer.question.ignore_flags)
    # A lower level or a search cut short may have missed a safe cell.
    if all_sorted(answer) and answer.question.level == "total":
        lines.append(_next_move(answer.result))
    if answer.odds is not None:
        from .chances import odds_remarks

        lines += odds_remarks(answer, answer.odds)
    return lines


def _tally(result: Result) -> str:
    tally = f"{len(result.safe)} safe, {counted(len(result.mines), 'mine')}, {len(result.undecided)} undecided"
    return f"{tally}, {len(result.unresolved)} unresolved" if result.unresolved else tally


def _level(question: Question) -> str:
    if question.level == "window":
        return f" at level window ({question.window}x{question.window})"
    return "" if question.level == "total" else f" at level {question.level}"


def _next_move(result: Result) -> str:
    if result.safe or count_showing(result.board, SAFE):
        return "No guess is needed: open any S."
    if not result.undecided:
        return "Nothing is left to open."
    if result.board.total_mines is None:
        return "A guess is needed, unless the total settles a cell: give it with --mines."
    return "A guess is needed: no hidden cell is certainly safe."

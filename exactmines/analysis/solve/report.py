"""The sentences that describe an answer, the same on a terminal and in a file."""

import re
from collections.abc import Set

from ...core.board import MINE, SAFE, Cell, count_showing
from ...core.errors import Contradiction
from ...core.phrases import cell_list, counted
from ...core.result import Result
from ..flags import Flags
from .question import Answer, Question

# Drawing more takes seconds, and scrolls the answer out of any terminal's history.
MAX_DRAWN_CELLS = 100_000


def printable(text: str) -> str:
    """`text` on one line, with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def one_of(file: str, noun: str, index: int, count: int) -> str:
    """The name of a board or layout: its file's, and its place there if it has company."""
    return file if count == 1 else f"{file}, {noun} {index + 1} of {count}"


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


def blamed(conflict: Contradiction) -> set[Cell]:
    """The cells to mark as part of `conflict`.

    There are none for a wrong total, as the clues alone can hold. Nor are there for a set that is not minimal, which
    may hold most of the board.
    """
    return {*conflict.clues, *conflict.flags} if conflict.minimal and not conflict.uses_total else set()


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
        from ...render.shading import odds_remarks

        lines += odds_remarks(answer, answer.odds)
    return lines


def flag_remarks(flags: Flags, *, even_if_none: bool = False) -> list[str]:
    """The flags that the answer does not rely on, each by name."""
    lists = {"Wrong flags": flags.wrong, "Unproven flags": flags.unproven}
    return [
        f"{name}: {cell_list(cells, most=len(cells)) or 'none'}"
        for name, cells in lists.items()
        if cells or even_if_none
    ]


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


def unbroken(text: str) -> str:
    """`text` for a page, with no-break spaces so that no line ends inside a cell or a short sum."""
    parts = r"\(-?\d+, -?\d+\)|\d+ [-+] \d+ = \d+"
    return re.sub(parts, lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)

"""An answer of `solve` for people: as text, on a terminal and as a picture.

The code that draws, and `chances.py`, are imported only where they are used, since a plain solve needs neither.
"""

from collections.abc import Set
from typing import TYPE_CHECKING

from ...core.board import FLAG, MINE, SAFE, Cell, count_showing, redrawn
from ...core.errors import UsageError
from ...core.index import cells_in
from ...core.phrases import counted, printable
from ...core.result import Result
from ..flags import flag_remarks

if TYPE_CHECKING:
    from rich.console import RenderableType

    from .question import SolveAnswer, SolveOptions

_HEADLINE_STYLES = {"solved": "bold", "incomplete": "bold yellow"}
_DOUBTED = "wrong or unproven flag"


def answer_text(name: str, answer: "SolveAnswer") -> str:
    """The answer as a board file. The words go in comments, so the whole reads back as a board."""
    board = answer.board
    lines = [comment("file", name), *(comment("note", note) for note in answer.notes)]
    lines += [comment("answer", line) for line in (headline(answer), *_remarks(answer))]
    if answer.odds is not None:
        from ...render.shading import shading_lines
        from .chances import risk_shading

        lines += [comment("chance", line) for line in shading_lines(risk_shading(answer.odds))]
    if board.total_mines is not None:
        lines.append(f"mines: {board.total_mines}")
    # An `F` would read back as a flag to check, so a mine that was given is written as one that was found.
    given = cells_in(board.rows, FLAG) if answer.flags.trusted else answer.flags.known_mines
    found = _marks(answer)
    return "\n".join([*lines, *redrawn(board, {**found, MINE: [*given, *found.get(MINE, ())]})])


def comment(label: str, text: str) -> str:
    """The label keeps text such as a file called `mines: 3` from being read as a total or a row."""
    return f"# {label}: {printable(text)}"


def answer_view(name: str, answer: "SolveAnswer") -> "RenderableType":
    from rich.console import Group

    from ...render.terminal import heading, literal

    return Group(
        *heading(name, answer.board, answer.notes),
        _board_view(answer),
        literal(headline(answer), _HEADLINE_STYLES.get(answer.status, "bold red")),
        *map(literal, _remarks(answer)),
    )


def _board_view(answer: "SolveAnswer") -> "RenderableType":
    from ...render.terminal import BoardView, ShadedView, conflict_view

    if answer.conflict is not None:
        return conflict_view(answer.board, answer.conflict)
    if answer.odds is not None:
        from .chances import risk_shading

        return ShadedView(risk_shading(answer.odds), doubted=answer.flags.doubted)
    meanings = {"?": _meaning_of_hidden(answer), "[ ]": _DOUBTED}
    return BoardView(answer.board, marks=_marks(answer), highlighted=answer.flags.doubted, meanings=meanings)


def answer_svg(answer: "SolveAnswer") -> str:
    """The heat map if `answer` has odds; else its forced cells, or the clues that contradict each other."""
    from ...render.shading import blamed
    from ...render.svg import marked_svg, shading_svg
    from .chances import model, risk_shading

    if answer.status == "error":
        raise UsageError(f"there is no board to draw: {answer.message}")
    outlined, hidden = {_DOUBTED: answer.flags.doubted}, _meaning_of_hidden(answer)
    if answer.odds is not None:
        return shading_svg(risk_shading(answer.odds), [headline(answer), model(answer.odds)], outlined)
    if answer.conflict is not None:
        outlined, hidden = {"part of the contradiction": blamed(answer.conflict), **outlined}, "hidden"
    return marked_svg(answer.board, marks=_marks(answer), outlined=outlined, captions=[headline(answer)], hidden=hidden)


def headline(answer: "SolveAnswer") -> str:
    """The whole answer in one line."""
    if answer.status == "solved" and answer.result is not None:
        return _tally(answer.result) + _level(answer.options)
    if answer.result is not None and _solving_finished(answer):
        return f"incomplete: {answer.message}; solving finished with {_tally(answer.result)}"
    if answer.status == "incomplete":
        proved = f"; so far {_tally(answer.result)}{_level(answer.options)}" if answer.result else ""
        return f"incomplete: {answer.message}{proved}"
    return answer.message


def _marks(answer: "SolveAnswer") -> dict[str, Set[Cell]]:
    """The symbols to draw over the board."""
    return {} if answer.result is None else {SAFE: answer.result.safe, MINE: answer.result.mines}


def _solving_finished(answer: "SolveAnswer") -> bool:
    """Whether solving finished, whatever became of the counting after it."""
    if answer.status == "incomplete" and answer.options.wants_odds:
        return answer.result is not None and not answer.result.unresolved
    return answer.status == "solved"


def _remarks(answer: "SolveAnswer") -> list[str]:
    """What the answer means for the player's flags and next move."""
    if answer.conflict is not None and answer.conflict.flags and answer.flags.trusted:
        return ["If a flag may be wrong, leave out --trust-flags to have them all checked."]
    if answer.result is None:
        return []
    lines = flag_remarks(answer.flags, even_if_none=answer.options.ignore_flags)
    # A lower level or a search cut short may have missed a safe cell.
    if _solving_finished(answer) and answer.options.level == "total":
        lines.append(_next_move(answer.result))
    if answer.odds is not None:
        from .chances import odds_remarks

        lines += odds_remarks(answer, answer.odds)
    return lines


def _tally(result: Result) -> str:
    tally = f"{len(result.safe)} safe, {counted(len(result.mines), 'mine')}, {len(result.undecided)} undecided"
    return f"{tally}, {len(result.unresolved)} unresolved" if result.unresolved else tally


def _level(options: "SolveOptions") -> str:
    if options.level == "window":
        return f" at level window ({options.window}x{options.window})"
    return "" if options.level == "total" else f" at level {options.level}"


def _next_move(result: Result) -> str:
    if result.safe or count_showing(result.board, SAFE):
        return "No guess is needed: open any S."
    if not result.undecided:
        return "Nothing is left to open."
    if result.board.total_mines is None:
        return "A guess is needed, unless the total settles a cell: give it with --mines."
    return "A guess is needed: no hidden cell is certainly safe."


def _meaning_of_hidden(answer: "SolveAnswer") -> str:
    return "undecided" if _solving_finished(answer) else "undecided or unresolved"

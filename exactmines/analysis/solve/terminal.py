"""An answer for a person at a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from ...core.board import Board
from ...render.grid import BoardView, conflict_view, heading, literal
from ...render.heat import ShadedView
from .chances import risk_shading
from .question import Answer
from .report import all_sorted, headline, marks, remarks

_HEADLINE_STYLES = {"solved": "bold", "incomplete": "bold yellow"}


def answer_view(name: str, answer: Answer) -> RenderableType:
    return Group(*_parts(name, answer))


def _parts(name: str, answer: Answer) -> Iterator[RenderableType]:
    if (board := answer.board) is not None:
        yield from heading(name, board, answer.notes)
        yield _board_view(board, answer)
    yield literal(headline(answer), _HEADLINE_STYLES.get(answer.status, "bold red"))
    yield from map(literal, remarks(answer))


def _board_view(board: Board, answer: Answer) -> RenderableType:
    if answer.conflict is not None:
        return conflict_view(board, answer.conflict)
    doubted = {*answer.flags.wrong, *answer.flags.unproven}
    if answer.odds is not None:
        return ShadedView(risk_shading(answer.odds), doubted=doubted)
    hidden = "undecided" if all_sorted(answer) else "undecided or unresolved"
    return BoardView(
        board,
        marks=marks(answer),
        highlighted=doubted,
        meanings={"?": hidden, "[ ]": "wrong or unproven flag"},
    )

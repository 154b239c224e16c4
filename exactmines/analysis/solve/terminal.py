"""An answer for a person at a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ...core.board import Board
from ...core.errors import Contradiction
from ...core.phrases import counted
from ...render.grid import BoardView
from .question import Answer
from .report import all_sorted, blamed, headline, marks, printable, remarks

_HEADLINE_STYLES = {"solved": "bold", "incomplete": "bold yellow"}


def literal(text: str, style: str = "") -> Text:
    """`text` as it is: never rich markup, and never an escape sequence."""
    return Text(printable(text), style=style)


def heading(name: str, board: Board, notes: Sequence[str]) -> Iterator[Text]:
    total = "no total" if board.total_mines is None else counted(board.total_mines, "mine")
    yield literal(f"{name}: {board.width}x{board.height}, {total}", "bold")
    yield from (literal(note, "dim") for note in notes)
    yield Text()


def conflict_view(board: Board, conflict: Contradiction) -> BoardView:
    return BoardView(board, highlighted=blamed(conflict), meanings={"[ ]": "part of the contradiction"})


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
        from ...render.heat import HeatView  # it loads the counter, which most answers do without

        return HeatView(answer.odds, doubted=doubted)
    hidden = "undecided" if all_sorted(answer) else "undecided or unresolved"
    return BoardView(
        board,
        marks=marks(answer),
        highlighted=doubted,
        meanings={"?": hidden, "[ ]": "wrong or unproven flag"},
    )

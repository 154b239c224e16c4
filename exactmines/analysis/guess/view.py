"""A guess for a person at a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from ...render.grid import BoardView, conflict_view, heading, literal
from ...render.heat import ShadedView
from ..flags import flag_remarks
from .question import GuessAnswer
from .report import candidate_table, guess_remarks, trouble, win_shading


def guess_view(name: str, answer: GuessAnswer, *, every_cell: bool) -> RenderableType:
    return Group(*heading(name, answer.board, answer.notes), _board_view(answer), *_words(answer, every_cell))


def _board_view(answer: GuessAnswer) -> RenderableType:
    if answer.conflict is not None:
        return conflict_view(answer.board, answer.conflict)
    guess = answer.guess
    if guess is None or guess.cell is None:
        return BoardView(answer.board)
    if guess.wins:
        return ShadedView(win_shading(guess))
    return BoardView(answer.board, highlighted={guess.cell}, meanings={"[ ]": "the cell to open"})


def _words(answer: GuessAnswer, every_cell: bool) -> Iterator[Text]:
    yield from map(literal, flag_remarks(answer.flags))
    if message := trouble(answer):
        yield literal(message, "bold yellow" if answer.status == "incomplete" else "bold red")
    if (guess := answer.guess) is not None:
        yield literal(guess.text, "bold")
        yield from map(literal, guess_remarks(guess, every_cell=every_cell))
        if table := candidate_table(guess):
            yield from (Text(), literal(table[0], "dim"), *map(literal, table[1:]))

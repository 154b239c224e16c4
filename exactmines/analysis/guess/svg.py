"""A guess as a picture."""

from ...render.shading import blamed
from ...render.svg import marked_svg, shading_svg
from ..flags import flag_remarks
from .question import GuessAnswer
from .report import guess_remarks, trouble, win_shading


def guess_svg(answer: GuessAnswer, *, every_cell: bool) -> str:
    """The heat map of winning if there is one; else the cell to open, or the clues that contradict each other."""
    guess, conflict = answer.guess, answer.conflict
    captions = [*flag_remarks(answer.flags), *filter(None, [trouble(answer)])]
    if guess is None:
        clash = blamed(conflict) if conflict else set()
        return marked_svg(answer.board, outlined={"part of the contradiction": clash}, captions=captions)
    captions += [guess.text, *guess_remarks(guess, every_cell=every_cell)]
    if guess.wins:
        return shading_svg(win_shading(guess), captions)
    to_open = {guess.cell} if guess.cell else set()
    return marked_svg(answer.board, outlined={"the cell to open": to_open}, captions=captions)

"""An answer as a picture."""

from ...core.errors import UsageError
from ...render.shading import blamed
from ...render.svg import marked_svg, shading_svg
from ..odds import Odds
from .chances import model, risk_shading
from .question import Answer
from .report import all_sorted, headline, marks


def odds_svg(odds: Odds) -> str:
    """The heat map of `odds`."""
    return shading_svg(risk_shading(odds), [model(odds)])


def answer_svg(answer: Answer) -> str:
    """The heat map if `answer` has odds; else its forced cells, or the clues that contradict each other."""
    if answer.board is None:
        raise UsageError(f"there is no board to draw: {answer.message}")
    outlined = {"wrong or unproven flag": {*answer.flags.wrong, *answer.flags.unproven}}
    if answer.odds is not None:
        return shading_svg(risk_shading(answer.odds), [headline(answer), model(answer.odds)], outlined)
    hidden = "undecided" if all_sorted(answer) else "undecided or unresolved"
    if answer.conflict is not None:
        hidden, outlined = "hidden", {"part of the contradiction": blamed(answer.conflict), **outlined}
    return marked_svg(answer.board, marks=marks(answer), outlined=outlined, captions=[headline(answer)], hidden=hidden)

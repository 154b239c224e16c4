"""The exact Minesweeper solver: which cells are forced, with what probability, and why.

>>> import exactmines as em
>>> em.solve(em.Board.from_rows(["1??", "???"], mines=1)).safe
{(0, 2), (1, 2)}
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .analysis.forced_cells import solve
from .core.board import Board
from .core.errors import BoardError, Contradiction, ExactMinesError, TooHard, UsageError
from .core.result import Result

__version__ = "0.1.0"
__all__ = [
    "Board",
    "BoardError",
    "Check",
    "Claims",
    "Contradiction",
    "ExactMinesError",
    "Explanation",
    "Guess",
    "Layout",
    "MoveVerdict",
    "Odds",
    "Result",
    "TooHard",
    "UsageError",
    "best_guess",
    "check_flags",
    "crosscheck",
    "explain",
    "judge",
    "probabilities",
    "probability_array",
    "read",
    "read_all",
    "read_layout",
    "sample_layouts",
    "solve",
    "strategies",
    "witness",
]

# Start-up is most of what a single solve costs, so all that it does not need is imported on first use.
_HOMES = {
    "Check": "claims.crosscheck",
    "Claims": "claims.crosscheck",
    "Explanation": "analysis.explain",
    "Guess": "analysis.guess",
    "Layout": "core.layout",
    "MoveVerdict": "game.judging.verdicts",
    "Odds": "analysis.odds",
    "best_guess": "analysis.guess",
    "check_flags": "analysis.flags",
    "crosscheck": "claims.crosscheck",
    "explain": "analysis.explain",
    "judge": "game.judging.verdicts",
    "probabilities": "analysis.odds",
    "probability_array": "analysis.odds_array",
    "read": "analysis.board_files",
    "read_all": "analysis.board_files",
    "read_layout": "formats",
    "sample_layouts": "analysis.sampling",
    "witness": "analysis.explain",
}

if TYPE_CHECKING:
    from . import strategies
    from .analysis.board_files import read, read_all
    from .analysis.explain import Explanation, explain, witness
    from .analysis.flags import check_flags
    from .analysis.guess import Guess, best_guess
    from .analysis.odds import Odds, probabilities
    from .analysis.odds_array import probability_array
    from .analysis.sampling import sample_layouts
    from .claims.crosscheck import Check, Claims, crosscheck
    from .core.layout import Layout
    from .formats import read_layout
    from .game.judging.verdicts import MoveVerdict, judge
else:

    def __getattr__(name):
        if name == "strategies":
            return import_module(".strategies", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f".{_HOMES[name]}", __name__), name)
        return value

    def __dir__():
        return sorted({*globals(), *__all__})

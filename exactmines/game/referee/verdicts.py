"""What the referee says of one move."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from ...core.board import Board, Cell
from ..state import GameState

Verdict = Literal[
    "opening",
    "proved",
    "forced guess",
    "needless guess",
    "hint",
    "needless hint",
    "flag",
    "unproven flag",
    "wrong flag",
]

FAULTS: tuple[Verdict, ...] = ("needless guess", "needless hint", "wrong flag")


@dataclass
class Judged:
    """The `verdict` on a move at `cell`, which was `fatal` if it opened a mine.

    A guess or hint is needless if some cell was provably safe, and `missed` is then one such cell. A flag is wrong if
    there is no mine under it, and unproven if there is one that the clues and the total did not force.
    """

    verdict: Verdict
    cell: Cell
    fatal: bool
    missed: Cell | None
    _state: GameState = field(repr=False, compare=False)
    _played: int = field(repr=False)

    @cached_property
    def before(self) -> Board:
        """The position that the move was made in, without the player's flags."""
        return self._state.clues_after(self._played)

    @cached_property
    def risk(self) -> Fraction:
        """The exact probability of a mine on `cell` before the move. Raises TooHard past the limit on memory."""
        return self.risk_within(None)

    def risk_within(self, timeout: float | None) -> Fraction:
        """`risk`, but raises TooHard after `timeout` seconds."""
        from ...analysis.odds import probabilities

        return probabilities(self.before, timeout=timeout)[self.cell]


def reason(judged: Judged, *, timeout: float | None = None) -> str:
    """Why the missed cell was safe, or what is wrong with a flag. Empty for a move without a fault.

    Raises TooHard after `timeout` seconds.
    """
    from ...analysis.explain import explain
    from ...analysis.explain.report import in_one_paragraph

    if judged.missed is not None:
        return in_one_paragraph(explain(judged.before, judged.missed, timeout=timeout))
    if judged.verdict not in ("wrong flag", "unproven flag"):
        return ""
    why = explain(judged.before, judged.cell, timeout=timeout)
    if why.verdict == "safe":
        return in_one_paragraph(why)
    truth = "there is none" if judged.verdict == "wrong flag" else "there happens to be one"
    return f"Nothing proved a mine at {judged.cell}, and {truth}."

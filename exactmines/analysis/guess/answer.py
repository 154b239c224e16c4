"""The answer to "which cell should I open?"."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from ...core.board import Board, Cell
from ...core.errors import Limit

Method = Literal["safe", "perfect", "estimate", "finished"]


@dataclass(frozen=True)
class Candidate:
    """A cell to open, and the exact probabilities of what follows.

    `safety` is that of no mine. `clues` has that of each clue that it can show, so they add up to `safety`.
    `progress` is that of surviving with no guess to make next: a cell is then certainly safe, or the game is won.
    `win` is that of winning by this move and perfect play after it, or None if that was not proved.
    """

    cell: Cell
    safety: Fraction
    progress: Fraction
    clues: Mapping[int, Fraction]
    win: Fraction | None = None


@dataclass(frozen=True)
class Guess:
    """The `cell` to open on `board`, as `best_guess` returns it, with the reason in `text`. All figures are exact.

    `method` says how the cell was chosen. It is "safe" if no guess is needed, "perfect" if no move wins more often,
    "estimate" if it only looks best, and "finished", with None for `cell`, if nothing is left to open.

    `safety` is the probability that the cell is no mine. `win` is that of winning with perfect play, or None if that
    was not proved; `wins` has it for each first move, if that was asked for and proved. `layouts` counts the layouts
    that fit, if they were counted. `candidates` are the cell and then its runners-up.

    `fifty_fifties` are groups of cells that no later clue can settle, and `dead` cells can show only one clue. Both
    hold what was proved, which need not be all there are.

    `stopped` names the limit of time or memory that cut the work short, if one did. The cell is then the best so far.
    """

    board: Board = field(repr=False)
    method: Method
    cell: Cell | None
    safety: Fraction
    win: Fraction | None = None
    layouts: int | None = field(default=None, repr=False)
    candidates: tuple[Candidate, ...] = field(default=(), repr=False)
    wins: Mapping[Cell, Fraction] = field(default_factory=dict, repr=False)
    fifty_fifties: tuple[tuple[Cell, ...], ...] = field(default=(), repr=False)
    dead: frozenset[Cell] = field(default=frozenset(), repr=False)
    stopped: str | None = None
    text: str = field(default="", repr=False)
    _limit: Limit = field(default="time", repr=False)  # the kind of limit that `stopped` names

    @property
    def complete(self) -> bool:
        """False if a limit of time or memory cut the work short."""
        return self.stopped is None

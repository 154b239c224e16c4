"""The answer to "why?"."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from ...core.board import Board, Cell
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.phrases import Spell, cell_text, counted
from . import sentences
from .steps import Chain, Premises, Step, forced, steps_of


@dataclass(frozen=True, kw_only=True, repr=False)
class Explanation:
    """What `explain` returns: why `cell` of `board` has its `verdict`, "safe", "mine" or "undecided".

    A forced cell follows from `clues`, with the total if `uses_total`, while flags stay mines and all opened
    cells stay safe. Without any one of the clues it does not, unless a limit left `minimal` False. `level` is the
    lowest that decides the cell. An undecided cell has no level and no clues, but two layouts that both fit:
    `with_mine` and `without_mine`. `str` says it all in one paragraph, and `steps` one step at a time.
    """

    board: Board
    cell: Cell
    verdict: Literal["safe", "mine", "undecided"]
    clues: Set[Cell] = frozenset()
    uses_total: bool = False
    level: str | None = None
    minimal: bool = True
    with_mine: Layout | None = None
    without_mine: Layout | None = None
    # Seconds rather than a deadline, which would pass while the caller does something else.
    _time_for_steps: float | None = field(default=None, compare=False)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps that lead from `clues` to the verdict, worked out on first use.

        That takes at most the time that `explain` had left of its `timeout`. There are none for an undecided cell,
        and none past a limit on length, work or time, which `steps_note` then names.
        """
        return self._chain.steps

    @property
    def steps_note(self) -> str | None:
        """Why a forced cell has no `steps`, as a sentence; else None."""
        return self._chain.note

    @cached_property
    def _chain(self) -> Chain:
        if self.verdict == "undecided":
            return Chain()
        deadline = Deadline(self._time_for_steps)
        return forced(self.board, self.cell, self.verdict == "mine", self.clues, self.uses_total, deadline)

    def __repr__(self) -> str:
        total = " and the total" if self.uses_total else ""
        reason = f" at level {self.level}, by {counted(len(self.clues), 'clue')}{total}" if self.level else ""
        return f"<Explanation: {self.cell} {self.verdict}{reason}>"

    def __str__(self) -> str:
        return reason_in_words(self, cell_text)


def reason_in_words(why: Explanation, spell: Spell) -> str:
    """`str(why)`, with its cells written by `spell`."""
    if why.verdict == "undecided":
        return sentences.undecided(why.board, why.cell, spell)
    return sentences.forced(why.board, why.cell, why.verdict == "mine", why.clues, why.uses_total, why.minimal, spell)


def steps_in_words(why: Explanation, spell: Spell) -> tuple[Step, ...]:
    """`why.steps`, with the cells in their text written by `spell`."""
    if (proof := why._chain.proof) is None:
        return ()
    return steps_of(proof, Premises(why.board, why.clues, why.uses_total, why.cell, Deadline()), spell)


def with_time_for_steps(why: Explanation, seconds: float | None) -> Explanation:
    """`why`, with that many `seconds` to find its steps, unless a search for them has already run to its end."""
    chain: Chain | None = vars(why).get("_chain")
    as_it_is = why._time_for_steps == seconds if chain is None else not chain.stopped
    return why if as_it_is else replace(why, _time_for_steps=seconds)

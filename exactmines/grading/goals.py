"""What a game is played for: to win it, or to deduce all that the level can and then stop."""

from collections.abc import Set
from functools import cache
from typing import NamedTuple

from ..core.board import Cell
from ..core.errors import TooHard, UsageError
from ..core.layout import Layout
from ..core.limits import Deadline
from ..core.phrases import counted
from ..game.reach import Reach, reach
from .rubric import Terms

_CHOOSE = 'In the rubric, say goal = "deduce" to mark only what can be deduced, or goal = "win" to mark every safe cell'


class Progress(NamedTuple):
    """The cells that count: those that were `opened`, and the `missed`. `remarks` are for the student."""

    opened: Set[Cell]
    missed: Set[Cell]
    remarks: tuple[str, ...] = ()


class Goals:
    """The goals on one layout."""

    def __init__(self, layout: Layout, timeout: float | None) -> None:
        self._layout, self._timeout = layout, timeout
        self._reach, self._on_winning = cache(self._find_reach), cache(self._warnings_on_winning)

    def warnings(self, terms: Terms) -> list[str]:
        """What the instructor should know before grading. Raises UsageError if the goal does not suit the layout."""
        if terms.goal is None:
            return self._on_winning(terms.level, terms.window)
        if terms.goal == "deduce" and not self._reach(terms.level, terms.window).deduced:
            return [f"level {terms.level} deduces nothing after the first click, so doing nothing earns full marks"]
        return []

    def progress(self, opened: Set[Cell], hidden: Set[Cell], terms: Terms) -> Progress:
        """How far a game got that `opened` these safe cells by choice, and left those `hidden`."""
        if terms.goal != "deduce":
            return Progress(opened, hidden)
        _, deduced, beyond = self._reach(terms.level, terms.window)
        missed, extra = deduced & hidden, len(beyond - hidden)
        remarks = [f"The cells that count are those that level {terms.level} can deduce after the first click."]
        if extra:
            remarks.append(f"You opened {counted(extra, 'cell')} beyond those, for no extra marks.")
        elif beyond and not missed:
            remarks.append("You opened them all, and were right to stop there.")
        return Progress(deduced & opened, missed, tuple(remarks))

    def _find_reach(self, level: str, window: int) -> Reach:
        if self._layout.start is None:
            # Measured from a click of their own, a student who opened one dead end would have done all there was.
            raise UsageError('goal = "deduce" needs the same first click for all: add a line such as "start: 0,0"')
        return reach(self._layout, self._layout.start, level, window, Deadline(self._timeout))

    def _warnings_on_winning(self, level: str, window: int) -> list[str]:
        if self._layout.start is None:
            return [
                "whether the layout can be won without a guess depends on each student's first click. Give it a line "
                'such as "start: 0,0", or say goal = "win" in the rubric'
            ]
        try:
            opening, deduced, beyond = self._reach(level, window)
        except TooHard:
            return [f"finding out whether the layout can be won without a guess took too long. {_CHOOSE}"]
        if not beyond:
            return []
        reached = len(opening) + len(deduced)
        return [
            f"the layout cannot be won without a guess or a hint at level {level}: perfect play opens {reached} of "
            f"{reached + len(beyond)} safe cells, and a lucky guesser scores more. {_CHOOSE}"
        ]

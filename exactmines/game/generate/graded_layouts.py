"""Layouts that call for a level: those that it just finishes, and those that nothing finishes."""

from collections.abc import Callable
from random import Random

from ...core.errors import TooHard, UsageError
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.result import LEVEL_BELOW
from ..reach import Reach, reach

LAYOUTS = 1000
"""How many are tried for each one that is kept."""


def check_needs(width: int, height: int, mines: int, level: str, window: int) -> None:
    if not mines and level != "zeros":
        raise UsageError(f"without mines, level zeros solves every game, so none needs level {level}")
    if level == "clues" and window // 2 >= max(width, height):
        raise UsageError(f"a window of {window} sees every clue of {width}x{height}, so no cell needs level clues")


def check_stuck(mines: int, level: str | None) -> None:
    if not mines:
        raise UsageError("without mines, every layout can be finished")
    if level == "zeros":
        raise UsageError("level zeros deduces nothing beyond the first click's opening: choose a higher one")


def finished_by(
    level: str, window: int, make: Callable[[Random, Deadline], Layout], random: Random, deadline: Deadline
) -> Layout:
    """The first layout from `make` that `level` finishes from its start, and the level below does not."""
    for _ in range(LAYOUTS):
        layout = make(random, deadline)
        too_easy = level in LEVEL_BELOW and not _reach(layout, LEVEL_BELOW[level], window, deadline).beyond
        if not too_easy and not _reach(layout, level, window, deadline).beyond:
            return layout
    raise TooHard(f"none of {LAYOUTS:,} layouts needed just level {level}: try another size or number of mines")


def stuck_layout(
    level: str | None, window: int, deal: Callable[[Random, Deadline], Layout], random: Random, deadline: Deadline
) -> Layout:
    """The first layout from `deal` that no reasoning finishes, though a cell can be deduced after the opening.

    A `level` opens all that any reasoning does, and more than the level below.
    """
    for _ in range(LAYOUTS):
        deadline.check()
        layout = deal(random, deadline)
        best = _reach(layout, "total", window, deadline)
        if not (best.deduced and best.beyond):
            continue
        if level is None or (
            _reach(layout, LEVEL_BELOW[level], window, deadline) != best == _reach(layout, level, window, deadline)
        ):
            return layout
    wanted = "something to deduce" if level is None else f"something that needs level {level}"
    raise TooHard(f"none of {LAYOUTS:,} layouts got stuck with {wanted}: try about one mine in five cells")


def _reach(layout: Layout, level: str, window: int, deadline: Deadline) -> Reach:
    assert layout.start is not None
    return reach(layout, layout.start, level, window, deadline)

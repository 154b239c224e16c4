"""What the readers of replays have in common: the mines, and what the mouse did."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from ...core.board import Cell, on_grid
from ...core.layout import Layout
from ..reading import LayoutReading

OUTCOMES = ("won", "lost", "stopped")


class Event(NamedTuple):
    """`kind` is a button (l, r, m, or s for shift and left), then c for a press or r for a release.

    It may also be `mt`, which switches question marks on or off. `cell` may be off the board.
    """

    kind: str
    cell: Cell
    seconds: float


class Clicks(NamedTuple):
    """A replay. `outcomes` are those that agree with what the file says of its own end.

    With `marks`, the right button turns a flag into a question mark. With `super_click`, a left click on a clue chords.
    A game without the `usual_rules` may move mines while it is played. A recording that `ends_with_game` has no
    clicks after it.
    """

    layout: Layout
    events: Iterable[Event]
    outcomes: Collection[str] = OUTCOMES
    marks: bool = False
    super_click: bool = False
    usual_rules: bool = True
    ends_with_game: bool = False

    def as_layout(self) -> LayoutReading:
        return LayoutReading(replace(self.layout, start=_first_click(self.events, self.layout)))


def _first_click(events: Iterable[Event], layout: Layout) -> Cell | None:
    """Where the left button was first released on a cell without a flag, other than in a chord."""
    flags: set[Cell] = set()
    held: set[str] = set()
    chording = False
    for kind, cell, _ in events:
        button = kind[0]
        if kind.endswith("c"):
            chording = bool(held - {button}) or button == "s"
            held.add("l" if button == "s" else button)
            if button == "r" and not chording:
                flags ^= {cell}
            continue
        held.discard(button)
        if button == "l" and not chording and cell not in flags and on_grid(cell, layout.height, layout.width):
            return cell
    return None

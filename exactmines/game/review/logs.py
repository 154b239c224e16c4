"""The steps of a move log."""

from collections.abc import Iterator, Sequence

from ...claims.coordinates import Coordinates
from ...claims.parsing import MovesRead, locate
from ...core.board import on_grid
from ...core.layout import Layout
from ...core.limits import Deadline
from .replaying import Step

TELLING_MOVES = 8
"""So many different moves without a mine, in another convention, are hardly luck."""


def log_steps(read: MovesRead, coordinates: Coordinates, layout: Layout) -> Iterator[Step]:
    """A hint that names no cell is the layout's first click, or the next cell opened."""
    hinted = False
    for at, (line, action, pair) in enumerate(read.moves):
        if pair is None and not at and layout.start is not None:
            yield Step("hint", layout.start, line)
        elif pair is None:
            hinted = True
        elif action in ("flag", "unflag"):
            yield Step("flag" if action == "flag" else "unflag", locate(pair, coordinates, layout.height), line)
        else:
            yield Step("hint" if hinted or action == "hint" else "open", locate(pair, coordinates, layout.height), line)
            hinted = False


def opening_steps(read: MovesRead, coordinates: Coordinates, layout: Layout, deadline: Deadline) -> list[Step]:
    """The steps that open a cell."""
    steps = deadline.paced_stream(log_steps(read, coordinates, layout))
    return [step for step in steps if step.action in ("open", "hint")]


def chooses_first_click(opening: Sequence[Step]) -> bool:
    """Whether a log does without the first click that is stored with its layout."""
    return not opening or opening[0].action == "hint"


def better_fit(read: MovesRead, declared: Coordinates, layout: Layout, deadline: Deadline) -> Coordinates | None:
    """Another convention in which the log stays on the board and opens no mine."""
    for other in declared.others():
        cells = {step.cell for step in opening_steps(read, other, layout, deadline)}
        on_board = all(on_grid(cell, layout.height, layout.width) for cell in cells)
        if len(cells) >= TELLING_MOVES and on_board and cells.isdisjoint(layout.mines):
            return other
    return None

"""The figures that ranked players compare."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.board import CLUES, Board, Cell, neighbours
from ...core.layout import Layout
from ...formats.tools.fields import STAR, solved
from .mouse import Mouse


class Scores(NamedTuple):
    """`bbbv` is the 3BV, the fewest clicks that win without a flag, of which the game did `solved`.

    `clicks` and `seconds` are None unless the file has them.
    """

    bbbv: int
    solved: int
    clicks: int | None
    seconds: float | None

    @property
    def efficiency(self) -> float | None:
        return self.solved / self.clicks if self.clicks else None


def scores_of(layout: Layout, last: Board, mouse: Mouse | None) -> Scores:
    done = [all(last[cell] in CLUES for cell in cells) for cells in _needed_clicks(layout)]
    return Scores(len(done), sum(done), mouse.clicks if mouse else None, mouse.seconds if mouse else None)


def _needed_clicks(layout: Layout) -> Iterator[list[Cell]]:
    """The zeros of each opening, and each other clue that no opening uncovers."""
    rows, height, width = solved(layout.rows), layout.height, layout.width
    uncovered: set[Cell] = set()
    for start in ((r, c) for r, row in enumerate(rows) for c, clue in enumerate(row) if clue == "0"):
        if start not in uncovered:
            uncovered.add(start)
            zeros = [start]
            for zero in zeros:  # grows as it is read
                fresh = [cell for cell in neighbours(zero, height, width) if cell not in uncovered]
                uncovered.update(fresh)
                zeros += [(r, c) for r, c in fresh if rows[r][c] == "0"]
            yield zeros
    for r, row in enumerate(rows):
        yield from ([(r, c)] for c, clue in enumerate(row) if clue != STAR and (r, c) not in uncovered)

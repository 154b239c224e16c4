"""Playing recorded moves again, with the referee judging each on what was visible then; and the steps of a move log.

A recording is no Player, since it follows the rules of the program that made it: it may take flags away, click on open
cells, open several cells with one chord, and have flags that keep a 0 from opening its neighbours.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...claims.coordinates import Coordinates, better_fits
from ...claims.parsing import MovesRead, locate
from ...core.board import Cell, neighbours, on_grid
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.result import DEFAULT_WINDOW
from ..referee import Judged, Referee
from ..state import HIDDEN_BYTE, ZERO_BYTE, GameState

Action = Literal["open", "hint", "flag", "unflag", "chord"]


class RecordedStep(NamedTuple):
    """A recorded move, and its line if it comes from a log. A chord opens the unflagged neighbours of its cell."""

    action: Action
    cell: Cell
    line: int | None = None


class ReplayedStep(NamedTuple):
    """A step that changed something. `judged` has a verdict for each cell that it chose, and `shown` all it opened."""

    step: RecordedStep
    judged: Sequence[Judged] = ()
    shown: Sequence[Cell] = ()


class Replay:
    """As in any real game, a 0 opens its neighbours; if `flags_protect`, only those without a flag.

    Flags prove nothing, so they are kept here and never enter the position that is judged.
    """

    def __init__(
        self,
        layout: Layout,
        deadline: Deadline,
        *,
        level: str = "total",
        window: int = DEFAULT_WINDOW,
        flags_protect: bool = False,
    ) -> None:
        self.layout, self.state = layout, GameState(layout)
        self.flags: set[Cell] = set()
        self.off_board: RecordedStep | None = None
        self._referee = Referee(self.state, deadline, level=level, window=window)
        self._deadline, self._flags_protect = deadline, flags_protect

    def play(self, steps: Iterable[RecordedStep]) -> Iterator[ReplayedStep]:
        """The steps that change something, until the game ends or one is `off_board`."""
        for step in self._deadline.paced_stream(steps):
            if self.state.over:
                return
            if not self.on_board(step.cell):
                self.off_board = step
                return
            if played := self._mark(step) if step.action in ("flag", "unflag") else self._open(step):
                yield played

    def on_board(self, cell: Cell) -> bool:
        return on_grid(cell, self.layout.height, self.layout.width)

    def around(self, cell: Cell) -> list[Cell]:
        return list(neighbours(cell, self.layout.height, self.layout.width))

    def clue(self, cell: Cell) -> int | None:
        """The number that a cell shows, or None while it is hidden."""
        symbol = self.state.view.symbols[self.state.view.index(cell)]
        return None if symbol == HIDDEN_BYTE else symbol - ZERO_BYTE

    def _mark(self, step: RecordedStep) -> ReplayedStep | None:
        if self.clue(step.cell) is not None or (step.cell in self.flags) == (step.action == "flag"):
            return None
        self.flags ^= {step.cell}
        return ReplayedStep(step, [self._referee.judge("flag", step.cell)] if step.action == "flag" else ())

    def _open(self, step: RecordedStep) -> ReplayedStep | None:
        chosen = [step.cell]
        if step.action == "chord":
            chosen = [cell for cell in self.around(step.cell) if cell not in self.flags]
        chosen = [cell for cell in chosen if self.clue(cell) is None]
        # All are judged before any is opened: a chord's player could not learn from one cell about the next.
        judged = [self._referee.judge("hint" if step.action == "hint" else "open", cell) for cell in chosen]
        return ReplayedStep(step, judged, self._reveal(chosen)) if chosen else None

    def _reveal(self, chosen: Sequence[Cell]) -> list[Cell]:
        """Open the cells and what their zeros lead to, and return those that were safe."""
        waiting, shown = list(chosen), []
        for cell in self._deadline.paced_stream(waiting):  # grows as it is read
            if self.clue(cell) is not None:
                continue
            self.state.open(self.state.view.index(cell), "player")
            self.flags.discard(cell)
            if cell not in self.layout.mines:
                shown.append(cell)
            if self.clue(cell) == 0:
                waiting += [near for near in self.around(cell) if not (self._flags_protect and near in self.flags)]
        return shown


TELLING_MOVES = 8
"""So many different moves without a mine, in another convention, are hardly luck."""


def log_steps(read: MovesRead, coordinates: Coordinates, layout: Layout) -> Iterator[RecordedStep]:
    """A hint that names no cell is the layout's first click, or the next cell opened."""
    hinted = False
    for at, (line, action, pair) in enumerate(read.moves):
        if pair is None and not at and layout.start is not None:
            yield RecordedStep("hint", layout.start, line)
        elif pair is None:
            hinted = True
        elif action in ("flag", "unflag"):
            yield RecordedStep("flag" if action == "flag" else "unflag", locate(pair, coordinates, layout.height), line)
        else:
            yield RecordedStep(
                "hint" if hinted or action == "hint" else "open", locate(pair, coordinates, layout.height), line
            )
            hinted = False


def opening_steps(read: MovesRead, coordinates: Coordinates, layout: Layout, deadline: Deadline) -> list[RecordedStep]:
    """The steps that open a cell."""
    steps = deadline.paced_stream(log_steps(read, coordinates, layout))
    return [step for step in steps if step.action in ("open", "hint")]


def chooses_first_click(opening: Sequence[RecordedStep]) -> bool:
    """Whether a log does without the first click that is stored with its layout."""
    return not opening or opening[0].action == "hint"


def coordinates_that_survive(
    read: MovesRead, declared: Coordinates, layout: Layout, deadline: Deadline
) -> list[Coordinates]:
    """The other conventions in which the log stays on the board and opens no mine."""

    def survives(other: Coordinates) -> bool:
        cells = {step.cell for step in opening_steps(read, other, layout, deadline)}
        on_board = all(on_grid(cell, layout.height, layout.width) for cell in cells)
        return len(cells) >= TELLING_MOVES and on_board and cells.isdisjoint(layout.mines)

    return better_fits(declared.others(), survives)

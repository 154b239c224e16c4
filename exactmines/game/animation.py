"""A finished game, shown again move by move on a terminal."""

from collections.abc import Iterator, Sequence
from time import sleep

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.text import Text

from ..core.board import FLAG, HIDDEN, Board
from ..core.limits import interrupted
from ..render.terminal import BoardView
from .explore_report import EXPLODED
from .state import Move

FRAME_SECONDS = 0.06
MOST_FRAMES = 250
"""A long game takes several moves a frame, so that none takes more than about a quarter of a minute."""


def frames(final: Board, moves: Sequence[Move]) -> Iterator[RenderableType]:
    """The board after each move, or each few. What a move uncovers is read from the `final` board."""
    grid = [[HIDDEN] * final.width for _ in range(final.height)]
    step = len(moves) // MOST_FRAMES + 1
    for start in range(0, len(moves), step):
        batch = moves[start : start + step]
        for action, (row, col), _ in batch:
            grid[row][col] = FLAG if action == "flag" else final.rows[row][col]
        last = batch[-1]
        fatal = last.action != "flag" and grid[last.cell[0]][last.cell[1]] in (HIDDEN, FLAG)
        view = BoardView(
            Board(map("".join, grid)),
            marks={EXPLODED: [last.cell] if fatal else []},
            highlighted={move.cell for move in batch},
            meanings={EXPLODED: "exploded", "[ ]": "just played"},
        )
        yield Group(Text(f"move {start + len(batch)} of {len(moves)}: {last.action} {last.cell}, {last.by}"), view)


def animate(console: Console, final: Board, moves: Sequence[Move]) -> None:
    with Live(console=console, auto_refresh=False, transient=True, vertical_overflow="crop") as screen:
        for frame in frames(final, moves):
            if interrupted():
                break
            screen.update(frame, refresh=True)
            sleep(FRAME_SECONDS)

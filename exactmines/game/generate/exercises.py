"""Positions from real games in which the next step takes a given level of reasoning."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from random import Random

from ...analysis.forced_cells import check_level, solve
from ...core.board import HIDDEN, Board, Cell, cells_showing
from ...core.errors import TooHard, UsageError
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.phrases import counted
from ...core.result import LEVEL_BELOW, NESTED_LEVELS, Result
from ..playing import play
from ..reach import Reach, reach
from ..state import GameState

# MERGED graded_layouts: Layouts that call for a level: those that it just finishes, and those that nothing finishes.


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


# MERGED exercises


GAMES = 1000
"""How many are searched for each exercise."""


@dataclass(frozen=True, repr=False)
class Exercise:
    """A position to practise on, as `generate_exercises` yields it.

    `answer` is the Result for `board` at `level`, with `window` as the side of the window. The level below decides none
    of the board's cells.
    """

    board: Board
    level: str
    window: int
    answer: Result

    @property
    def needed(self) -> frozenset[Cell]:
        """The cells that need the level. There is at least one."""
        return frozenset([*self.answer.safe, *self.answer.mines])

    def __repr__(self) -> str:
        return f"<Exercise: {self.board.width}x{self.board.height}, needs {self.level}>"


def check_exercise(width: int, height: int, mines: int, level: str, window: int) -> None:
    check_level(level, window)
    if mines > width * height - 2:
        left = f"{width}x{height} with {counted(mines, 'mine')} has {width * height - mines}"
        raise UsageError(f"an exercise needs two safe cells, but a board of {left}")
    check_needs(width, height, mines, level, window)


def find_exercise(
    deal: Callable[[Random, Deadline], Layout],
    level: str,
    window: int,
    seen: Container[Board],
    random: Random,
    deadline: Deadline,
) -> Exercise:
    """The first position that needs `level`, and is not in `seen`, from a random moment of a random game on."""
    for _ in range(GAMES):
        layout = deal(random, deadline)
        for needed, answer in _steps(_mid_game(layout, random, deadline), layout, level, window, random, deadline):
            if needed == level and answer.board not in seen:
                return Exercise(answer.board, level, window, answer)
    other = "further " if seen else ""
    raise TooHard(
        f"no {other}position that needs level {level} came up in {GAMES:,} games: "
        "try a larger board, or about one mine in five cells"
    )


def _mid_game(layout: Layout, random: Random, deadline: Deadline) -> GameState:
    """The agent's game, cut short. It gets there much faster than solving pass by pass would."""
    moves = play(layout, seed=random.getrandbits(64), timeout=deadline).moves
    state = GameState(layout)
    for action, cell, by in deadline.paced(moves[: random.randint(1, len(moves))]):
        (state.flag if action == "flag" else state.open)(state.view.index(cell), by)
    return state


def _steps(
    state: GameState, layout: Layout, level: str, window: int, random: Random, deadline: Deadline
) -> Iterator[tuple[str, Result]]:
    """Play on, each pass by the lowest level that decides anything, and yield that level with its answer."""
    # Only the level just below the one that is sought must be tried. Count stays, as it is much cheaper than window.
    ladder = {
        "subset": ("count", "subset", "total"),
        "window": NESTED_LEVELS[1:],
        "clues": NESTED_LEVELS[1:],
        "total": NESTED_LEVELS[3:],
    }.get(level, NESTED_LEVELS)
    while state.unopened:
        board = state.view.board()
        for rung in ladder:
            answer = solve(board, level=rung, window=window, timeout=deadline)
            if answer.safe or answer.mines:
                yield rung, answer
                for cell in answer.safe:
                    state.open(state.view.index(cell), rung)
                for cell in answer.mines:
                    state.flag(state.view.index(cell), rung)
                break
        else:
            lucky = random.choice([cell for cell in cells_showing(board, HIDDEN) if cell not in layout.mines])
            state.open(state.view.index(lucky), "guess")

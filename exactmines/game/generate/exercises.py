"""Positions from real games in which the next step takes a given level of reasoning."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from ...analysis.forced_cells import check_level, solve
from ...core.board import HIDDEN, Board, Cell, cells_showing
from ...core.errors import TooHard, UsageError
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.phrases import counted
from ...core.result import NESTED_LEVELS, Result
from ..playing import play
from ..state import GameState
from .layouts import check_needs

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
        state = _mid_game(layout, random, deadline)
        for needed, answer in passes(state, _levels_to_try(level), window, random, deadline):
            if needed == level and answer.board not in seen:
                return Exercise(answer.board, level, window, answer)
    other = "further " if seen else ""
    raise TooHard(
        f"no {other}position that needs level {level} came up in {GAMES:,} games: "
        "try a larger board, or about one mine in five cells"
    )


def passes(
    state: GameState, levels: Sequence[str], window: int, random: Random, deadline: Deadline
) -> Iterator[tuple[str | None, Result]]:
    """Play a game on to its win, and yield each position's answer by the first of `levels` that decides anything.

    Where none does, the level is None, and a random safe cell is opened. That takes the layout, so this is no Player.
    """
    index = state.view.index
    while state.unopened:
        deadline.check()
        board = state.view.board()
        for level in levels:
            answer = solve(board, level=level, window=window, timeout=deadline)
            if answer.safe or answer.mines:
                yield level, answer
                for cell in answer.safe:
                    state.open(index(cell), level)
                for cell in answer.mines:
                    state.flag(index(cell), level)
                break
        else:
            yield None, answer
            safe = [at for at in map(index, cells_showing(board, HIDDEN)) if not state.is_mine(at)]
            state.open(random.choice(safe), "guess")


def _mid_game(layout: Layout, random: Random, deadline: Deadline) -> GameState:
    """The agent's game, cut short. It gets there much faster than solving pass by pass would."""
    moves = play(layout, seed=random.getrandbits(64), timeout=deadline).moves
    state = GameState(layout)
    for action, cell, by in deadline.paced(moves[: random.randint(1, len(moves))]):
        (state.flag if action == "flag" else state.open)(state.view.index(cell), by)
    return state


def _levels_to_try(sought: str) -> Sequence[str]:
    """Of the lower levels, only the one just below must be tried. Count stays, as it is much cheaper than window."""
    return {
        "subset": ("count", "subset", "total"),
        "window": NESTED_LEVELS[1:],
        "clues": NESTED_LEVELS[1:],
        "total": NESTED_LEVELS[3:],
    }.get(sought, NESTED_LEVELS)

"""Series of layouts and exercises. Each member has a random stream of its own, so a longer series only adds to it."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import TypeVar

from ...analysis.forced_cells import check_level
from ...core.board import Board, Cell, check_size, grid_cell, whole_number
from ...core.errors import TooHard, UsageError
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.result import DEFAULT_WINDOW
from ...csp import Assignment
from ...formats.problems import StatedProblem
from ..random_layouts import check_room, chosen_seed, deal, first_cells
from .exercises import Exercise, check_exercise, find_exercise
from .layouts import check_needs, check_no_guess, check_stuck, finished_by, no_guess_layout, stuck_layout
from .problems import check_problem, find_problem

T = TypeVar("T")


def generate_layouts(
    *,
    width: int,
    height: int,
    mines: int,
    no_guess: bool = False,
    stuck: bool = False,
    needs: str | None = None,
    window: int = DEFAULT_WINDOW,
    start: Cell | None = None,
    opening: bool = False,
    count: int = 1,
    seed: int | None = 0,
    timeout: float | None = None,
) -> Iterator[Layout]:
    """Return an iterator over `count` random Layouts of `width` by `height` cells with `mines` mines.

    `start` is their safe first click. With `opening` it shows 0, and is by default the centre. With `no_guess`,
    reasoning alone solves each from a 0, by default anywhere. With `stuck`, it deduces something from a 0 and then
    needs a guess. For these two, level `needs` opens all that any reasoning does, and the level below does not;
    `window` is the side of the window at level window. The same `seed` gives the same series, and None a new one.

    A request that plainly cannot be met raises UsageError at once, or BoardError for a size that is empty or too large.
    The iterator raises TooHard when the attempts at a layout run out, or its `timeout` seconds.
    """
    _check_field(width, height, mines)
    if no_guess and stuck:
        raise UsageError("a layout either needs no guess or gets stuck: choose one")
    if needs is not None:
        if not no_guess and not stuck:
            raise UsageError("needs= goes with no_guess=True or stuck=True")
        check_level(needs, window)
        check_needs(width, height, mines, needs, window)
    if start is not None:
        start = grid_cell(start, height, width)
    if no_guess and start is None:
        check_no_guess(width, height, mines)
    elif start is not None or opening or stuck:
        _, clear = first_cells(width, height, start, opening or no_guess or stuck)
        check_room(width, height, mines, len(clear))
    make: Callable[[Random, Deadline], Layout]
    if stuck:
        check_stuck(mines, needs)
        make = partial(stuck_layout, needs, window, partial(_dealt, width, height, mines, start, True))
    elif no_guess:
        level = "count" if needs == "zeros" else needs or "total"  # a repair leaves a clue that counting settles
        make = partial(no_guess_layout, width, height, mines, click=start, level=level, window=window)
        if needs is not None:
            make = partial(finished_by, needs, window, make)
    else:
        make = partial(_dealt, width, height, mines, start, opening)
    return _series(make, count, seed, timeout)


def generate_exercises(
    *,
    width: int,
    height: int,
    mines: int,
    needs: str,
    window: int = DEFAULT_WINDOW,
    count: int = 1,
    seed: int | None = 0,
    timeout: float | None = None,
) -> Iterator[Exercise]:
    """Return an iterator over `count` different Exercises, from games of `width` by `height` with `mines` mines.

    Each has cells that level `needs` decides and the one below does not. `window` is the side of the window at level
    window. The same `seed` gives the same series. `timeout` is for each exercise. Raises as `generate_layouts` does.
    """
    _check_field(width, height, mines)
    check_exercise(width, height, mines, needs, window)
    seen: set[Board] = set()

    def unseen(random: Random, deadline: Deadline) -> Exercise:
        exercise = find_exercise(
            partial(_dealt, width, height, mines, None, False), needs, window, seen, random, deadline
        )
        seen.add(exercise.board)
        return exercise

    return _series(unseen, count, seed, timeout)


def generate_problems(
    *, size: int, needs: str, count: int, seed: int, timeout: float | None
) -> Iterator[tuple[StatedProblem, list[Assignment]]]:
    """Different constraint problems on `size` variables, each with its forced values."""
    check_problem(size, needs)
    seen: set[StatedProblem] = set()

    def unseen(random: Random, deadline: Deadline) -> tuple[StatedProblem, list[Assignment]]:
        problem, forced = find_problem(size, needs, seen, random, deadline)
        seen.add(problem)
        return problem, forced

    return _series(unseen, count, seed, timeout)


def _check_field(width: int, height: int, mines: int) -> None:
    check_size(whole_number(height, "height"), whole_number(width, "width"))
    check_room(width, height, mines, 0)


def _dealt(
    width: int, height: int, mines: int, start: Cell | None, opening: bool, random: Random, deadline: Deadline
) -> Layout:
    return deal(width, height, mines, random, start, opening, deadline)


def _series(make: Callable[[Random, Deadline], T], count: int, seed: int | None, timeout: float | None) -> Iterator[T]:
    count, seed = whole_number(count, "count"), chosen_seed(seed)
    Deadline(timeout)  # a bad timeout, too, is refused before the first member is asked for
    return (_member(make, Random(f"{seed}/{index}"), Deadline(timeout)) for index in range(count))


def _member(make: Callable[[Random, Deadline], T], random: Random, deadline: Deadline) -> T:
    deadline.check()
    try:
        return make(random, deadline)
    except TooHard as stop:
        stop.partial = None  # that of an inner search is of no use to our caller
        raise

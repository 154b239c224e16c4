"""The kit for CS50 AI's Minesweeper: 100 points, of which a partly right program earns a fair share.

Only one board in four is the course's 8 by 8, on which a swapped or fixed bound does not show.
"""

from collections.abc import Iterator
from itertools import cycle
from random import Random

from ...game.generate import series
from ...game.generate.files import KEYS, exercise_files
from .cs50_methods import move_cases, sentence_cases
from .cs50_rules import rule_cases, whole_board_cases

PLAYER = "minesweeper.py:MinesweeperAI"

CHECKS = {
    "cs50-sentence": sentence_cases,
    "cs50-moves": move_cases,
    "cs50-rules": rule_cases,
    "cs50-whole-boards": whole_board_cases,
}
"""What `check` may name in a task's file."""

_CHECK_TERMS = {"sentence": (15, 2), "moves": (15, 5), "rules": (20, 2), "whole-boards": (10, 2)}  # points, seconds
_POSITIONS = {"zeros": (2, 2), "count": (4, 3), "subset": (7, 2)}  # how many, and the points for each
_FIELDS = (8, 8, 10), (12, 5, 10), (5, 12, 10), (9, 9, 13)  # width, height and mines
_GAMES, _GAME_POINTS = 8, 10

_RUBRIC = """\
# The rubric of the CS50 kit. Change the points as you like.
level = "subset"
seconds = 5  # for one position, case or game; a right program seldom takes a tenth of its time
"""


def kit_files(seed: int, timeout: float | None) -> Iterator[tuple[str, str]]:
    """The path and the text of each file."""
    seeds, fields, rubric = Random(seed), cycle(_FIELDS), [_RUBRIC]
    for name, (points, seconds) in _CHECK_TERMS.items():
        yield f"boards/check-{name}.task", f'check = "cs50-{name}"'
        rubric.append(f"[boards.check-{name}]\npoints = {points}\nseconds = {seconds}\n")
    for level, (count, points) in _POSITIONS.items():
        exercises = [
            exercise
            for _, (width, height, mines) in zip(range(count), fields)
            for exercise in series.generate_exercises(
                width=width, height=height, mines=mines, needs=level, seed=seeds.getrandbits(64), timeout=timeout
            )
        ]
        for name, text, key, _ in exercise_files(exercises, f"position-{level}"):
            yield f"{KEYS}/{name}", key or ""
            yield f"boards/{name}", text
            rubric.append(f'[boards.{name.removesuffix(".txt")}]\npoints = {points}\nlevel = "{level}"\n')
    for number, (width, height, mines) in zip(range(1, _GAMES + 1), fields):
        (layout,) = series.generate_layouts(
            width=width,
            height=height,
            mines=mines,
            no_guess=True,
            needs="subset",
            seed=seeds.getrandbits(64),
            timeout=timeout,
        )
        yield f"boards/games/game-{number}.txt", str(layout)
    yield "boards/games.task", '# The subset rule wins each of these without a guess.\nlayouts = "games"'
    yield "rubric.toml", "\n".join([*rubric, f"[boards.games]\npoints = {_GAME_POINTS}\nseconds = 10"])

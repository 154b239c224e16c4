"""The kit for the Minesweeper project of UC Irvine's CS 171, with the course's worlds and its marks for them."""

from collections.abc import Iterator
from random import Random

from ...core.layout import Layout
from ...core.limits import Deadline
from ...game.random_layouts import deal

PLAYER = "MyAI.py:MyAI"
WORLDS = 100  # of each size

# Width, height, mines, points, and the share of wins that earns them all.
_SIZES = {"beginner": (8, 8, 10, 1, 0.6), "intermediate": (16, 16, 40, 2, 0.5), "expert": (30, 16, 99, 3, 0.1)}

_RUBRIC = """\
# The rubric of the UC Irvine kit. Below min_wins, the points go down in proportion.
seconds = 30  # for one world
"""

# What MyAI.py imports from the course's shell.
_AI = '''\
from enum import Enum


class AI:
    """The base of MyAI, which adds getAction(number)."""

    Action = Enum("Action", "LEAVE UNCOVER FLAG UNFLAG", start=0)'''
_ACTION = '''\
class Action:
    """What getAction returns: one of AI.Action, at (x, y) from 0 at the bottom left."""

    def __init__(self, action, x=1, y=1):
        self.__action, self.__x, self.__y = action, x, y

    def getMove(self):
        return self.__action

    def getX(self):
        return self.__x

    def getY(self):
        return self.__y'''


def kit_files(seed: int, timeout: float | None) -> Iterator[tuple[str, str]]:
    """The path and the text of each file. The worlds are their own key."""
    random, rubric = Random(seed), [_RUBRIC]
    for name, (width, height, mines, points, share) in _SIZES.items():
        for number in range(1, WORLDS + 1):
            start = random.randrange(height), random.randrange(width)
            layout = deal(width, height, mines, random, start, True, Deadline(timeout))
            yield f"boards/{name}/world-{number:04}.txt", _world(layout)
        yield f"boards/{name}.task", f'layouts = "{name}"'
        rubric.append(f"[boards.{name}]\npoints = {points}\nmin_wins = {share}\n")
    yield "course/AI.py", _AI
    yield "course/Action.py", _ACTION
    yield "rubric.toml", "\n".join(rubric).rstrip()


def _world(layout: Layout) -> str:
    """In the course's own format, so that its shell can play the file too."""
    assert layout.start is not None
    row, col = layout.start
    rows = [" ".join("1" if symbol == "*" else "0" for symbol in line) for line in layout.rows]
    return "\n".join([f"{layout.height} {layout.width}", f"{col + 1} {layout.height - row}", *rows])

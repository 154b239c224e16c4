"""UC Irvine's MyAI has the same outcome in `play` as under a plain reading of the course's rules."""

import random
from enum import Enum
from itertools import product
from types import SimpleNamespace

import pytest

from exactmines.formats import parse_layout
from exactmines.game import generate_layouts, play

Move = Enum("Move", "LEAVE UNCOVER FLAG UNFLAG")


def action(move, x=1, y=1):
    return SimpleNamespace(getMove=lambda: move, getX=lambda: x, getY=lambda: y)


def by_the_courses_rules(layout, agent_class):
    """Whether the game is won."""
    rows, cols = layout.height, layout.width
    mines, start = {(col, rows - 1 - row) for row, col in layout.mines}, (layout.start[1], rows - 1 - layout.start[0])
    agent, uncovered, percept, moves = agent_class(rows, cols, len(mines), *start), {start}, 0, 0
    while moves <= 2 * rows * cols and len(uncovered) + len(mines) < rows * cols:
        try:
            chosen = agent.getAction(percept)
        except (ValueError, IndexError):
            continue
        move, x, y = chosen.getMove(), chosen.getX(), chosen.getY()
        if not (0 <= x < cols and 0 <= y < rows):
            continue
        moves, percept = moves + 1, -1
        if move == Move.LEAVE or (move == Move.UNCOVER and (x, y) in mines):
            break
        if move == Move.UNCOVER:
            uncovered.add((x, y))
            percept = len(mines.intersection(product((x - 1, x, x + 1), (y - 1, y, y + 1))))
    return len(uncovered) + len(mines) == rows * cols


def erratic(layout, seed, log):
    """It mostly uncovers safe cells, but also repeats itself, flags, leaves the board, raises and gives up."""

    class MyAI:
        def __init__(self, rows, cols, mines, x, y):
            self.random, self.cells = random.Random(seed), list(product(range(cols), range(rows)))
            self.safe = [(x, y) for x, y in self.cells if (rows - 1 - y, x) not in layout.mines]
            self.todo = self.random.sample(self.safe, len(self.safe))
            log.append((rows, cols, mines, x, y))

        def getAction(self, number):
            log.append(number)
            draw, anywhere = self.random.random(), self.random.choice(self.cells)
            if draw < 0.05:
                raise self.random.choice([ValueError, IndexError])
            if draw < 0.1:
                return action(Move.UNCOVER, -1, 0)
            if draw < 0.4:
                return action(self.random.choice([Move.FLAG, Move.UNFLAG]), *anywhere)
            if draw < 0.5:
                return action(Move.UNCOVER, *(anywhere if draw < 0.42 else self.random.choice(self.safe)))
            return action(Move.UNCOVER, *self.todo.pop()) if self.todo and draw < 0.995 else action(Move.LEAVE)

    return MyAI


def test_the_outcome_and_every_percept_are_the_same():
    outcomes = set()
    for seed, layout in enumerate(generate_layouts(width=6, height=4, mines=4, start=(0, 1), opening=True, count=200)):
        theirs, ours = [], []
        won = by_the_courses_rules(layout, erratic(layout, seed, theirs))
        game = play(layout, player=erratic(layout, seed, ours), guess=True)
        assert (game.won, ours) == (won, theirs), seed
        outcomes.add(game.outcome)
    assert outcomes == {"won", "lost", "stopped"}


@pytest.mark.parametrize("error", [ValueError, KeyError])
def test_an_agent_that_always_raises_fails(error):
    class MyAI:
        def __init__(self, *_):
            pass

        def getAction(self, _number):
            raise error

    assert play(parse_layout("start: 0,0\n...\n..*\n"), player=MyAI, guess=True).outcome == "failed"

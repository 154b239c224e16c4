"""Whole games, played on a layout that the player never sees.

The game and its loop:

    state.py            the layout, the view of it and the moves so far
    player.py           what the loop asks of a player
    table.py            the loop, and the check that a move is legal
    referee.py          a verdict on each move
    judging/            the same verdicts from a board alone, also for a language model's reply
    playing.py          `play` and its result, `Game`
    random_layouts.py   dealing the mines

The players:

    agent.py            our own, which like the referee reasons with deducer.py
    python_player.py    a user's function or CS50 class
    program_player.py   a program in any language
    exploring.py        the classroom strategies, reported by explore_report.py
    reach.py            one level of reasoning, to see how far it gets

On these stand `runs/` for many games, `review/` for a recorded one, `generate/` for layouts and exercises, and
animation.py, which shows a finished game on a terminal.
"""

from .exploring import Exploration, explore
from .generate.exercises import Exercise
from .generate.series import generate_exercises, generate_layouts
from .playing import Game, play, play_random
from .random_layouts import random_layout
from .state import Move

__all__ = [
    "Exercise",
    "Exploration",
    "Game",
    "Move",
    "explore",
    "generate_exercises",
    "generate_layouts",
    "play",
    "play_random",
    "random_layout",
]

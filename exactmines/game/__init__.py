"""Whole games, played on a layout that the player never sees."""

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

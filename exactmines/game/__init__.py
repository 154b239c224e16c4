"""Whole games, played on a layout that the player never sees."""

from .dealing import random_layout
from .exploring import Exploration, explore
from .playing import Game, play, play_random
from .table import Move

__all__ = ["Exploration", "Game", "Move", "explore", "play", "play_random", "random_layout"]

"""Whole games, played on a layout that the player never sees."""

from .exploring import Exploration, explore
from .table import Move

__all__ = ["Exploration", "Move", "explore"]

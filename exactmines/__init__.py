"""The exact Minesweeper solver."""

from .board import Board
from .errors import BoardError, Contradiction, ExactMinesError, TooHard
from .layout import Layout

__version__ = "0.1.0"
__all__ = ["Board", "BoardError", "Contradiction", "ExactMinesError", "Layout", "TooHard"]

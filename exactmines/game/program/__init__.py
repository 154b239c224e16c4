"""An agent in any language: a program that plays by lines on its standard input and output.

    player.py     `ProgramPlayer`, which speaks the protocol
    pipes.py      writing and reading without ever blocking, within limits of time and size
    lifetime.py   starting a program, and making sure that it and its children end

This is no sandbox: the program can do whatever its user can.
"""

from ...process.lifetime import split_command
from .player import ProgramPlayer

__all__ = ["ProgramPlayer", "split_command"]

"""The hunt: find one mine by its signal, and see the exact chance of each click. The solver never imports this.

>>> from exactmines.hunt import Hunt
>>> Hunt(mine=(3, 4)).click((0, 0)).signal
7
"""

from .game import Click, Hunt, Rules, simulate

__all__ = ["Click", "Hunt", "Rules", "simulate"]

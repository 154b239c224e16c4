"""For training models: a reward in the shape that TRL calls, and a Gymnasium environment.

With the extra `rl`, `gymnasium.make("exactmines.learning:exactmines/Minesweeper-v0")` makes the environment.
"""

from importlib.util import find_spec

from .rewards import reward, reward_with

__all__ = ["reward", "reward_with"]

if find_spec("gymnasium") is not None:
    import gymnasium

    gymnasium.register("exactmines/Minesweeper-v0", entry_point=f"{__name__}.environment:MinesweeperEnv")

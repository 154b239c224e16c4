"""The example agents that are programs, and the games that they are compared on."""

from contextlib import closing

from exactmines.game import play_random
from exactmines.game.program_player import ProgramPlayer

from .running import ROOT

AGENTS = ROOT / "examples" / "agents"


def games_of(command):
    with closing(ProgramPlayer(command, move_timeout=60)) as player:
        return [play_random(width=12, height=7, mines=16, seed=seed, player=player) for seed in range(10)]

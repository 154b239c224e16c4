"""The example agent that needs a JDK."""

import sys

from support.agents import AGENTS, games_of
from support.java import need_java


def test_the_java_example_wins_with_fewer_hints():
    need_java()
    games = games_of(["java", str(AGENTS / "CspAgent.java")])
    assert {(game.outcome, game.guesses) for game in games} == {("won", 0)}
    simpler = games_of([sys.executable, str(AGENTS / "agent.py")])
    assert sum(game.hints for game in games) < sum(game.hints for game in simpler)

"""Arrays, steps and whole games, in *counts*: ms-toollib's median time for an Expert position's probabilities."""

from statistics import median
from time import perf_counter

import gymnasium
import numpy as np

import exactmines as em
from exactmines import kernel
from exactmines.game import play_random

from .harness import cases, in_fresh_process, table
from .solve import peer_odds

ROUNDS = 5


def seconds_for_a_position(expert) -> float:
    cells = np.array([[[int(s) if s.isdigit() else -1 for s in row] for row in case["rows"]] for case in expert])
    start = perf_counter()
    chances = em.probability_array(cells, 99)
    seconds = perf_counter() - start
    if any(abs(chances[at, r, c] - p) > 1e-12 for at, case in enumerate(expert) for r, c, p in case["odds"]):
        raise AssertionError("a probability is wrong")
    return seconds / len(expert)


def seconds_for_a_game(policy: str, seeds: range) -> float:
    start = perf_counter()
    for seed in seeds:
        play_random(width=30, height=16, mines=99, seed=seed, policy=policy)
    return (perf_counter() - start) / len(seeds)


def seconds_for_a_step(seeds: range) -> float:
    """Whole games of the safest cell, with their dealing. The choice of each action is not timed."""
    env, seconds, steps = (
        gymnasium.make("exactmines.learning:exactmines/Minesweeper-v0", width=30, height=16, mines=99),
        0.0,
        0,
    )
    for seed in seeds:
        (cells, info), over = env.reset(seed=seed), False
        while not over:
            action = np.where(cells < 0, info["probabilities"], 2).argmin()
            start = perf_counter()
            cells, _, over, _, info = env.step(action)
            seconds, steps = seconds + perf_counter() - start, steps + 1
    return seconds / steps


def rows() -> list[list[str]]:
    """Each round times the peer and then us, and the rounds play different games."""
    expert, games = cases("expert"), 400 if kernel.COMPILED else 10
    rounds = [
        (
            median(peer_odds(case)[0] for case in expert),
            seconds_for_a_position(expert),
            seconds_for_a_step(range(at * games, at * games + games // 10)),
            seconds_for_a_game("safest", range(at * games, (at + 1) * games)),
            seconds_for_a_game("best", range(at * games, (at + 1) * games)),
        )
        for at in range(ROUNDS)
    ]
    names = (
        "a count",
        "`probability_array`, a position",
        "a step of the environment, with its probabilities",
        "an Expert game, `safest`",
        "an Expert game, `best`",
    )
    times = [median(column) for column in zip(*rounds)]
    return [[name, f"{1000 * seconds:.3g} ms", f"{seconds / times[0]:.3g}"] for name, seconds in zip(names, times)]


def main() -> None:
    table(["with the kernel" if kernel.COMPILED else "without the kernel", "mean", "counts"], in_fresh_process(rows))

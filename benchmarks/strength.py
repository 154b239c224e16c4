"""How often `--policy best` wins, and its time beside `--policy safest`.

python -m benchmarks.strength [FIRST_SEED [GAMES]] measures on other seeds. Seeds below 1,000,000 are for tuning.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean, stdev
from time import process_time

from exactmines import probabilities, sample_layouts
from exactmines.analysis.guess import policy
from exactmines.core.limits import Deadline
from exactmines.game import play_random, random_layout
from exactmines.game.deducer import Deducer
from exactmines.game.runs.summaries import win_interval
from exactmines.game.state import GameState

from .harness import table

BEGINNER = {"width": 9, "height": 9, "mines": 10}
INTERMEDIATE = {"width": 16, "height": 16, "mines": 40}
EXPERT = {"width": 30, "height": 16, "mines": 99}
PLAIN = {
    "Expert": EXPERT,
    "Expert, opening at (3, 3)": EXPERT | {"start": (3, 3), "opening": True},
    "Intermediate": INTERMEDIATE,
    "Beginner": BEGINNER,
}
FIRST_SEED, GAMES, PLAIN_GAMES = 1_000_000, 12_000, 2000


def chance_of_winning(seed, size=EXPERT):
    """One game that is never lost. Its mean over seeds is the player's share of wins, with less noise than 0 or 1.

    Each guess multiplies the result by its exact safety. If it would hit a mine, the game goes on in a layout drawn
    uniformly from those in which it is safe. An endgame that the player solves counts with its exact chance.
    """
    deadline, random, chance = Deadline(), Random(f"never lose {seed}"), 1.0
    state, deducer = resumed(random_layout(**size, seed=seed, clear=[(0, 0)]), [(0, 0)])
    while not state.over:
        board = state.view.board()
        odds = probabilities(board)
        if odds.layouts <= policy.PERFECT_LAYOUTS and (perfect := policy.solved(board, deadline)):
            return chance * perfect.wins / perfect.layouts
        cell = policy.choose_move(board, deadline)
        chance *= float(1 - odds[cell])
        if state.is_mine(state.view.index(cell)):
            (layout,) = sample_layouts(board.with_cells({cell: "S"}), 1, seed=random.getrandbits(60))
            state, deducer = resumed(layout, [*map(state.view.cell, state.opened_since(0)), cell])
        else:
            open_and_deduce(state, deducer, [cell])
    return chance


def resumed(layout, opened):
    """A game on `layout` with these cells open, and then all that can be proved."""
    state = GameState(layout)
    deducer = Deducer(state.view, Deadline())
    open_and_deduce(state, deducer, opened)
    return state, deducer


def open_and_deduce(state, deducer, safe_cells):
    for index in map(state.view.index, safe_cells):
        state.open(index, "given")
        deducer.note(index)
    for index, mine, by in deducer.proofs():
        (state.flag if mine else state.open)(index, by)


def both_policies(game, seed):
    """Whether each policy wins a plain game on one layout, and its processor time."""
    results = []
    for name in "safest", "best":
        start = process_time()
        results += [play_random(**game, seed=seed, policy=name).won, process_time() - start]
    return results


def plain_row(pool, name, seeds):
    safest, safest_time, best, best_time = map(
        sum, zip(*pool.map(partial(both_policies, PLAIN[name]), seeds, chunksize=25))
    )
    games, (low, high) = len(seeds), win_interval(best, len(seeds))
    shares = f"{safest / games:.1%}", f"{best / games:.1%}", f"{low:.1%} to {high:.1%}"
    return [name, f"{games:,}", *shares, f"{1000 * best_time / games:.1f} ms", f"{best_time / safest_time:.1f}x"]


def estimate_row(pool, seeds):
    chances = list(pool.map(chance_of_winning, seeds, chunksize=25))
    mean, error = fmean(chances), stdev(chances) / len(chances) ** 0.5
    interval = f"{mean - 1.96 * error:.2%} to {mean + 1.96 * error:.2%}"
    return [f"{len(seeds):,}", f"{mean:.2%}", interval, f"{mean * (1 - mean) / error**2:,.0f}"]


def main(first=FIRST_SEED, games=GAMES):
    with ProcessPoolExecutor() as pool:
        header = ["Expert games, never lost", "wins", "95% interval", "as precise as plain games"]
        table(header, [estimate_row(pool, range(first, first + games))])
        print()
        seeds = range(first + games, first + games + min(games, PLAIN_GAMES))
        header = ["plain games", "games", "safest wins", "best wins", "95% interval", "a game", "to safest"]
        table(header, (plain_row(pool, name, seeds) for name in PLAIN))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

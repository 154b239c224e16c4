"""How often `--policy best` wins, beside the published figures.

python -m benchmarks.strength [FIRST_SEED [GAMES]] measures on other seeds. Seeds below 1,000,000 are for tuning.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean, stdev

from exactmines import probabilities, sample_layouts
from exactmines.analysis.guess.policy import choose_move
from exactmines.core.limits import Deadline
from exactmines.game import play_random, random_layout
from exactmines.game.deducer import Deducer
from exactmines.game.runs.summaries import win_interval
from exactmines.game.state import GameState

from .harness import table

EXPERT = {"width": 30, "height": 16, "mines": 99}
FIRST_SEED, GAMES = 1_000_000, 2000

# By width, height and mines: our first click that shows 0, and the wins of Tu and others with a safe click and a 0.
PUBLISHED = {
    (8, 8, 10): ((2, 2), 0.8177, 0.9034),
    (9, 9, 10): ((2, 2), 0.9169, 0.9717),
    (16, 16, 40): ((3, 3), 0.7823, 0.8908),
    (30, 16, 99): ((3, 3), 0.4005, 0.5345),
}


def chance_of_winning(seed, size=EXPERT):
    """One game that is never lost. Its mean over seeds is the player's share of wins, with less noise than 0 or 1.

    Each guess multiplies the result by its exact safety. If it would hit a mine, the game goes on in a layout drawn
    uniformly from those in which it is safe.
    """
    deadline, random, chance = Deadline(), Random(f"never lose {seed}"), 1.0
    state, deducer = resumed(random_layout(**size, seed=seed, clear=[(0, 0)]), [(0, 0)])
    while not state.over:
        board = state.view.board()
        cell = choose_move(board, deadline)
        chance *= float(1 - probabilities(board)[cell])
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


def wins_among(game, seeds):
    return sum(play_random(**game, seed=seed, policy="best").won for seed in seeds)


def plain_rows(pool, first, games):
    """Expert with a safe first click is the usual measure, so it gets four times the games."""
    for (width, height, mines), (start, if_safe, if_zero) in PUBLISHED.items():
        size = {"width": width, "height": height, "mines": mines}
        for click, game, published in (
            ("safe", size, if_safe),
            ("shows 0", size | {"start": start, "opening": True}, if_zero),
        ):
            seeds = range(first, first + games * (4 if game == EXPERT else 1))
            wins = sum(pool.map(partial(wins_among, game), [seeds[at : at + 250] for at in range(0, len(seeds), 250)]))
            low, high = win_interval(wins, len(seeds))
            ours = f"{wins / len(seeds):.2%}", f"{low:.2%} to {high:.2%}"
            yield [f"{width}x{height}, {mines}", click, f"{len(seeds):,}", *ours, f"{published:.2%}"]


def estimate_row(pool, seeds):
    chances = list(pool.map(chance_of_winning, seeds, chunksize=25))
    mean, error = fmean(chances), stdev(chances) / len(chances) ** 0.5
    interval = f"{mean - 1.96 * error:.2%} to {mean + 1.96 * error:.2%}"
    return [f"{len(seeds):,}", f"{mean:.2%}", interval, f"{mean * (1 - mean) / error**2:,.0f}"]


def main(first=FIRST_SEED, games=GAMES):
    with ProcessPoolExecutor() as pool:
        header = ["board", "first click", "games", "wins", "95% interval", "published"]
        table(header, plain_rows(pool, first, games))
        print()
        header = ["Expert games, never lost", "wins", "95% interval", "as precise as plain games"]
        table(header, [estimate_row(pool, range(first + 4 * games, first + 4 * games + GAMES))])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""Whole games: our agent beside one that is driven by ms-toollib, and our agent guessing on Expert."""

from random import Random
from time import perf_counter

import ms_toollib

from exactmines.game import play_random, random_layout
from exactmines.game.runs.summaries import GameSummary, add_up, win_interval
from exactmines.game.state import HIDDEN_BYTE, ZERO_BYTE, GameState

from .harness import in_fresh_process, table

COURSE = {"width": 50, "height": 50, "mines": 500}
EXPERT = {"width": 30, "height": 16, "mines": 99}
GAMES, GUESSED_GAMES = 300, 10_000


def ours(seed: int) -> tuple[bool, int]:
    game = play_random(**COURSE, seed=seed)
    return game.won, game.hints


def peer(seed: int) -> tuple[bool, int]:
    """The same layout and the same order of hints. Zeros are opened for it, as a game would."""
    game = GameState(random_layout(**COURSE, seed=seed))
    view, hints, hinted = game.view, game.hints(Random(f"hints {seed}")), 0
    matrix = [[10] * view.width for _ in range(view.height)]
    while not game.over:
        matrix, safe, _ = ms_toollib.get_all_not_and_is_mine_on_board(matrix)  # it marks the mines that it finds
        opening = [view.index(cell) for cell in safe] or [next(hints)]
        hinted += not safe
        for index in opening:  # grows as it is read
            if view.symbols[index] == HIDDEN_BYTE and not game.over:
                game.open(index, "peer")
                row, col = view.cell(index)
                matrix[row][col] = view.symbols[index] - ZERO_BYTE
                if view.symbols[index] == ZERO_BYTE:
                    opening += [index + step for step in view.steps]
    return not game.unopened, hinted


def with_hints() -> list[list[object]]:
    """The two take turns, game by game."""
    played: dict[str, list[GameSummary]] = {"exactmines": [], "ms-toollib": []}
    for seed in range(GAMES):
        for name, player in ("exactmines", ours), ("ms-toollib", peer):
            start = perf_counter()
            won, hints = player(seed)
            played[name].append(
                GameSummary(name, seed, "won" if won else "lost", hints, seconds=perf_counter() - start)
            )
    rows = []
    for name, games in played.items():
        totals, worst = add_up(games), 1000 * max(game.seconds for game in games)
        times = [f"{ms:.1f} ms" for ms in (totals.mean_ms, worst)]
        ratio = totals.mean_ms / add_up(played["ms-toollib"]).mean_ms
        rows.append([name, f"{totals.wins}/{GAMES}", f"{totals.mean_hints:.2f}", *times, f"{ratio:.2f}x"])
    return rows


def by_guessing() -> list[object]:
    start = perf_counter()
    wins = sum(play_random(**EXPERT, seed=seed, guess=True).won for seed in range(GUESSED_GAMES))
    mean, (low, high) = (perf_counter() - start) / GUESSED_GAMES, win_interval(wins, GUESSED_GAMES)
    return [f"{GUESSED_GAMES:,}", f"{wins / GUESSED_GAMES:.1%}", f"{low:.1%} to {high:.1%}", f"{mean * 1000:.1f} ms"]


def main() -> None:
    table(["agent", "won", "mean hints", "mean", "worst", "ratio"], in_fresh_process(with_hints))
    print()
    table(["Expert games", "won", "95% interval", "mean"], [in_fresh_process(by_guessing)])

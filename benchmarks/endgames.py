"""Perfect play, beside a plain search with a memo. `python -m benchmarks.endgames 5` takes every fifth position."""

import sys
from functools import cache
from statistics import median
from time import process_time

import exactmines as em
from exactmines.analysis.guess.layout_sets import endgame_of
from exactmines.analysis.guess.perfect import DEFAULT_WORK, play_perfectly
from exactmines.core.limits import Deadline, Work

from .harness import Case, cases, table

BANDS = [(10, 499), (500, 5000)]


def plain(board: em.Board) -> tuple[float, int]:
    """The seconds and wins of the baseline, which gets its bit sets ready made.

    It opens safe cells for free, skips dead cells, and stops at a cell too risky to beat the best so far.
    """
    endgame = endgame_of(board, em.probabilities(board), Work(DEFAULT_WORK, Deadline(), clock_every=5000))

    @cache
    def wins(layouts: int) -> int:
        if layouts.bit_count() == 1:
            return 1
        moves = []
        for square in endgame.squares:
            safe = layouts & square.safe
            if safe and len(parts := [part for clue in square.clues if (part := safe & clue)]) > 1:
                if safe == layouts:
                    return sum(map(wins, parts))
                moves.append((safe.bit_count(), parts))
        best = 1
        for size, parts in sorted(moves, key=lambda move: -move[0]):
            if size <= best:
                break
            best = max(best, sum(map(wins, parts)))
        return best

    start = process_time()
    won = wins(endgame.layouts)
    seconds = process_time() - start
    wins.cache_clear()
    return seconds, won


def ours(board: em.Board) -> tuple[float, int | None]:
    """The seconds and wins of our search, with the counting and listing of the layouts."""
    start = process_time()
    perfect = play_perfectly(board, em.probabilities(board), deadline=Deadline())
    return process_time() - start, perfect and perfect.wins


def timed(case: Case) -> tuple[float, float]:
    board = em.Board.from_rows(case["rows"], case["mines"])
    (our_time, our_wins), (plain_time, plain_wins) = ours(board), plain(board)
    if not our_wins == plain_wins == case["wins"]:
        raise AssertionError(f"{our_wins} and {plain_wins} wins, not {case['wins']}, on {board!r}")
    return our_time, plain_time


def row(least: int, most: int, every: int) -> list[object]:
    band = [case for case in cases("guesses") if least <= case["layouts"] <= most][::every]
    our_times, plain_times = zip(*map(timed, band))
    figures = [f"{1000 * figure(times):,.0f} ms" for times in (our_times, plain_times) for figure in (median, max)]
    ratios = [f"{figure(our_times) / figure(plain_times):.2f}x" for figure in (median, sum)]
    return [f"{least:,} to {most:,}", len(band), *figures, *ratios]


def main(every: int = 1) -> None:
    times = ["our median", "our worst", "plain median", "plain worst"]
    header = ["layouts", "positions", *times, "ratio of medians", "ratio of totals"]
    table(header, (row(least, most, every) for least, most in BANDS))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))

"""Probabilities, beside ms-toollib."""

from time import perf_counter

import exactmines as em

from .harness import SIDE_BY_SIDE, Case, cases, in_fresh_process, peak_megabytes, side_by_side, table
from .solve import peer_odds

TARGETS = {
    "expert": "0.35x",
    "50x50": "0.15x",
    "100x100": "0.05x",
    "scattered20": "0.12x",
    "endgame": "5 s",
    "tight": "5 s",
    "scattered40": "5 s",
}


def ours(case: Case) -> tuple[float, bool]:
    start = perf_counter()
    odds = em.probabilities(em.Board.from_rows(case["rows"], case["mines"]))
    floats = odds.as_floats()
    seconds = perf_counter() - start
    close = all(abs(floats[r][c] - p) < 1e-12 for r, c, p in case["odds"])  # the stored chances are floats
    return seconds, close and odds.layouts == int(case["layouts"])


def memory_for_all() -> float:
    for family in TARGETS:
        for case in cases(family):
            ours(case)
    return peak_megabytes()


def main() -> None:
    table(SIDE_BY_SIDE, (side_by_side(family, ours, peer_odds, target) for family, target in TARGETS.items()))
    print(f"\nOur peak memory over all of them: {in_fresh_process(memory_for_all):.0f} MB")

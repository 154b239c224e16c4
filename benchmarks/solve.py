"""Forced cells, beside ms-toollib."""

from time import perf_counter

import ms_toollib

import exactmines as em

from .harness import SIDE_BY_SIDE, Case, marked, matrix, side_by_side, table


def ours(case: Case) -> tuple[float, bool]:
    start = perf_counter()
    result = em.solve(em.Board.from_rows(case["rows"], case["mines"]))
    safe, mines = list(result.safe), list(result.mines)
    return perf_counter() - start, (set(safe), set(mines)) == (marked(case, "S"), marked(case, "M"))


def peer_forced(case: Case) -> tuple[float, bool]:
    """This call ignores the total, so it may miss cells. It is wrong only if it claims one that is not forced."""
    board = matrix(case["rows"])
    start = perf_counter()
    _, safe, mines = ms_toollib.get_all_not_and_is_mine_on_board(board)
    return perf_counter() - start, set(safe) <= marked(case, "S") and set(mines) <= marked(case, "M")


def peer_odds(case: Case) -> tuple[float, bool]:
    board = matrix(case["rows"])
    start = perf_counter()
    odds, _ = ms_toollib.cal_probability_onboard(board, case["mines"])
    return perf_counter() - start, all(abs(odds[r][c] - p) < 1e-6 for r, c, p in case["odds"])


def main() -> None:
    contests = [
        ("expert", peer_forced, "0.6x"),
        ("50x50", peer_forced, "0.3x"),
        ("100x100", peer_forced, "0.15x"),
        ("endgame", peer_odds, "0.25x"),
        ("tight", peer_odds, "5 s"),
        ("scattered20", peer_forced, "5 s"),
        ("scattered40", peer_forced, "5 s"),
    ]
    table(SIDE_BY_SIDE, (side_by_side(family, ours, peer, target) for family, peer, target in contests))

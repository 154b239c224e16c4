"""The kernel, compiled or interpreted, against brute force and against the general counter."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from math import nextafter
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from support.oracles import cells, forced, layouts, positions, scattered, small_boards

import exactmines as em
from exactmines import kernel
from exactmines.core.index import cell_at, padded, stride_of
from exactmines.game import play_random
from exactmines.kernel.counter import Counter


def with_kernel(used):
    """Without a compiler, True makes the product use the interpreted kernel."""
    return patch.object(kernel, "COMPILED", used)


def loaded(board):
    counter = Counter()
    return counter if counter.load(padded(board.rows).encode(), stride_of(board)) else None


def by_kernel_alone(board):
    """The floats, or None if no layout fits. Fails if the board is too dear."""
    counter = loaded(board)
    if (
        counter
        and counter.count_fronts()
        and counter.weigh(-1 if board.total_mines is None else board.total_mines, True)
    ):
        return {cell_at(board, at): chance for at, chance in enumerate(counter.chances()) if chance is not None}
    assert not (counter and counter.too_dear)
    return None


def answers(board):
    try:
        odds, result = em.probabilities(board), em.solve(board)
    except em.Contradiction as clash:
        return str(clash)
    return odds.as_floats(), odds.layouts, dict(odds), set(odds.safest), set(result.safe), set(result.mines)


def check_both_ways(board):
    with with_kernel(True):
        ours = answers(board)
    with with_kernel(False):
        assert ours == answers(board), board


@settings(max_examples=300)
@given(small_boards())
def test_each_float_is_the_nearest_to_brute_forces_fraction(board):
    fitting = layouts(board)
    shares = {cell: Fraction(sum(cell in mines for mines in fitting), len(fitting) or 1) for cell in cells(board, "?")}
    assert by_kernel_alone(board) == ({cell: float(share) for cell, share in shares.items()} if fitting else None)


@settings(max_examples=200)
@given(small_boards())
def test_the_rules_for_pairs_are_sound(board):
    counter, fitting = loaded(board), layouts(board, use_total=False)
    if not (counter and counter.apply_pairs()):
        assert not fitting
    elif fitting:
        safe, mines = forced(board, use_total=False)
        assert all(cell_at(board, index) in (mines if mine else safe) for index, mine in counter.decided(0))


@pytest.mark.parametrize("seed", range(40))
def test_every_answer_is_that_of_the_general_counter(seed):
    draw = random.Random(seed)
    height, width = draw.choice([(1, 60), (60, 1), (2, 40), (40, 2), (9, 9), (8, 14), (16, 16)])
    board = scattered(seed, height, width, density=draw.uniform(0.1, 0.5), opened=draw.uniform(0.03, 0.7))
    totals = sorted(em.probabilities(em.Board(board.rows)).totals)
    for total in board.total_mines, None, totals[0], totals[-1], totals[-1] + 1, 10**30:
        check_both_ways(em.Board(board.rows, total))


@pytest.mark.parametrize(("family", "some"), [("expert", 30), ("endgame", 20), ("50x50", 2)])
def test_the_positions_of_games_are_not_too_dear(family, some):
    for board, record in positions(family)[:some]:
        chances = by_kernel_alone(board)
        assert all(abs(chances[row, col] - chance) < 1e-12 for row, col, chance in record["odds"])
        check_both_ways(board)


def above_a_sea(rows, mines):
    """These rows, and apart from them a sea of 12,500 cells."""
    return em.Board([row.ljust(125, "S") for row in [*rows, ""]] + ["?" * 125] * 100, mines)


PAIRS = ["?1?1?S" * 20, ""] * 3  # 60 fronts of one mine or two
TOO_DEAR = {
    "a count past its limit": em.Board(["?" * 201, "?" + "2?" * 100, "?" * 201]),
    "weights that could overflow": above_a_sea(PAIRS, 120),
    "weights that could underflow": above_a_sea(PAIRS, 12_560),
    "too many groups": em.Board(["?" * 122, "1" * 122, "1" * 122, "?" * 122] * 31),
    "a front that is too wide": em.Board(["?" * 41 if row % 2 == 0 else "?2" * 20 + "?" for row in range(41)]),
}


@pytest.mark.parametrize("name", TOO_DEAR)
def test_a_board_past_a_limit_is_given_up_and_spoils_nothing(name):
    board, counter = TOO_DEAR[name], Counter()
    assert counter.load(padded(board.rows).encode(), stride_of(board))
    assert not (counter.count_fronts() and counter.weigh(board.total_mines or -1, True))
    assert counter.too_dear
    assert counter.load(padded(["1??", "???"]).encode(), 4)
    assert counter.count_fronts()
    assert counter.weigh(1, True)
    assert [chance for chance in counter.chances() if chance is not None] == [1 / 3, 0, 1 / 3, 1 / 3, 0]


@pytest.mark.parametrize("name", list(TOO_DEAR)[:4])
def test_and_gets_the_general_counters_answer(name):
    check_both_ways(TOO_DEAR[name])


@pytest.mark.parametrize(
    ("height", "width"), [(1, 5331), (1, 5332), (1, 5333), (7997, 1), (7998, 1), (124, 125), (125, 125)]
)
def test_the_largest_boards_that_it_takes_and_the_next(height, width):
    rows = ["?" * width] * height
    check_both_ways(em.Board(rows, 3).with_cells({(0, 0): 1, (height - 1, width - 1): 1}))


def test_a_cell_that_is_all_but_forced_gets_no_0_or_1():
    """Of the front's two layouts, one leaves the sea eight more mines, and so is over 2**53 times as likely."""
    board = above_a_sea(["?1" * 15 + "?", "1SSS" * 8, "?SSS" * 8], 16)
    chances = by_kernel_alone(board)
    assert (chances[0, 0], 0 < chances[0, 2] < 1e-20) == (nextafter(1, 0), True)
    check_both_ways(board)


def test_games_are_the_same_move_for_move():
    for seed in range(6):
        games = []
        for used in True, False:
            with with_kernel(used):
                games.append(play_random(width=16, height=16, mines=48, seed=seed, guess=seed % 2).moves)
        assert games[0] == games[1]


def test_an_answer_outlives_its_counter_and_can_be_pickled():
    with with_kernel(True):
        odds = em.probabilities(em.Board(["1???", "????"], 2))
        em.probabilities(em.Board(["??", "11"], 1))
        odds.as_floats()[0].clear()
    copy = pickle.loads(pickle.dumps(odds))
    assert (copy.as_floats()[0], copy[0, 1], odds.layouts) == ([None, 1 / 3, 0.25, 0.25], Fraction(1, 3), 12)


def test_threads_do_not_share_a_counter():
    boards = [board for board, _ in positions("expert")[:20]]
    with with_kernel(True), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answers, boards * 3)) == list(map(answers, boards)) * 3

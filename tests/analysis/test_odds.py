"""Counting, against brute force and against the SAT solver, which it shares nothing with but the board."""

import pickle
import random
from fractions import Fraction
from math import comb
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.oracles import cells, layouts, positions, scattered, small_boards

import exactmines as em
from exactmines import kernel
from exactmines.analysis import odds as odds_module
from exactmines.analysis.frontier import Frontier
from exactmines.core.limits import Deadline
from exactmines.core.phrases import digits
from exactmines.engine.counting import polynomials, sweep, tree
from exactmines.engine.counting.budget import Budget


@pytest.fixture(params=["kernel", "sweep", "tree", "packed", "solved first"], scope="module")
def route(request):
    """Lower the size thresholds, so that small boards take the paths of large ones."""
    with pytest.MonkeyPatch.context() as lowered:
        if request.param != "kernel":
            lowered.setattr(kernel, "COMPILED", False)
        if request.param in ("tree", "packed"):
            lowered.setattr(sweep, "MAX_VARIABLES", 0)
        if request.param == "packed":
            lowered.setattr(tree, "LONG", 0)
            lowered.setattr(polynomials, "SHORT_PRODUCT", 0)
            lowered.setattr(polynomials, "BLOCK_BITS", 12)
        if request.param == "solved first":
            lowered.setattr(odds_module, "SOLVE_FIRST_ABOVE", -1)
        yield


def counted_alone(board):
    """The odds from the clues as given, with no rule applied and no solver to ask."""
    frontier, budget = Frontier(board), Budget(Deadline())
    with patch("exactmines.engine.backends.load", side_effect=AssertionError("a solver was asked")):
        return odds_module.count_system(frontier, frontier.system(budget.deadline), {}, None, budget)


def chances(board, weigh=lambda mines: 1):
    fitting = layouts(board)
    whole = sum(map(weigh, fitting))
    return {cell: Fraction(sum(weigh(m) for m in fitting if cell in m), whole) for cell in cells(board, "?")}


@settings(max_examples=250)
@given(small_boards())
def test_odds_match_brute_force(route, board):
    if not layouts(board):
        with pytest.raises(em.Contradiction):
            em.probabilities(board)
        return
    odds, expected = em.probabilities(board), chances(board)
    assert odds.layouts == len(layouts(board))
    assert {cell: odds[cell] for cell in expected} == expected
    assert odds.as_floats() == [
        [float(expected[r, c]) if (r, c) in expected else None for c in range(board.width)] for r in range(board.height)
    ]
    assert odds.safest == {cell for cell in expected if expected[cell] == min(expected.values())}
    flags = len(cells(board, "F"))
    assert odds.totals == {flags + len(mines) for mines in layouts(board, use_total=False)}


@given(small_boards(possible=True), st.sampled_from([Fraction(1, 5), Fraction(1, 2), Fraction(97, 100)]))
def test_a_density_weighs_each_layout_by_its_mines(route, board, density):
    board = em.Board.from_rows(board.rows)
    odds = em.probabilities(board, density=density)
    expected = chances(board, lambda mines: (density / (1 - density)) ** len(mines))
    assert {cell: odds[cell] for cell in expected} == expected
    assert odds.layouts == len(layouts(board))


@given(small_boards(possible=True))
def test_the_counter_alone_matches_brute_force(route, board):
    odds, expected = counted_alone(board), chances(board)
    assert {cell: odds[cell] for cell in expected} == expected


def assert_counting_agrees_with_solving(board):
    odds, result = counted_alone(board), em.solve(board)
    hidden = {cell: odds[cell] for cell in cells(board, "?")}
    assert {cell for cell, chance in hidden.items() if chance == 0} == result.safe
    assert {cell for cell, chance in hidden.items() if chance == 1} == result.mines
    assert sum(hidden.values()) == board.total_mines - len(cells(board, "F"))
    return odds


@pytest.mark.parametrize(("family", "some"), [("expert", 40), ("endgame", 60), ("50x50", 3), ("scattered20", 3)])
def test_counting_and_solving_agree_on_stored_positions(family, some):
    for board, record in positions(family)[:some]:
        assert assert_counting_agrees_with_solving(board).layouts == int(record["layouts"])


@pytest.mark.parametrize("seed", range(12))
def test_counting_and_solving_agree_on_extreme_totals(seed):
    rows = scattered(seed, 9, 11, opened=0.35).rows
    totals = sorted(em.probabilities(em.Board.from_rows(rows)).totals)
    for total in *totals[:2], *totals[-2:]:
        assert_counting_agrees_with_solving(em.Board.from_rows(rows, total))
    for total in totals[0] - 1, totals[-1] + 1:
        for question in em.solve, em.probabilities:
            with pytest.raises(em.Contradiction):
                question(em.Board.from_rows(rows, total))


@pytest.mark.parametrize("family", ["tight", "100x100", "scattered20", "scattered40"])
def test_large_positions_have_their_stored_counts(family):
    for board, record in positions(family)[:4]:
        odds = em.probabilities(board)
        assert odds.layouts == int(record["layouts"])
        floats = odds.as_floats()
        assert [floats[r][c] for r, c, _ in record["odds"]] == pytest.approx([p for *_, p in record["odds"]], abs=1e-12)


@pytest.mark.parametrize("block_bits", [1, 500, 2**26])
def test_packed_products_match_the_schoolbook(block_bits, monkeypatch):
    rng, budget = random.Random(block_bits), Budget(Deadline())
    monkeypatch.setattr(polynomials, "BLOCK_BITS", block_bits)
    for _ in range(15):
        a, b = ([rng.choice([0, rng.getrandbits(60)]) for _ in range(rng.randint(*n))] for n in ((50, 70), (21, 30)))
        product = [sum(x * b[k - i] for i, x in enumerate(a) if 0 <= k - i < len(b)) for k in range(len(a + b) - 1)]
        assert polynomials.multiply(a, b, budget) == product
        sums = [sum(a[i + j] * y for j, y in enumerate(b)) for i in range(len(a) - len(b) + 1)]
        assert polynomials.correlate(a, b, budget) == sums


def test_a_count_may_have_more_digits_than_str_allows():
    odds = em.probabilities(em.Board.from_rows(["1" + "?" * 199, *["?" * 200] * 199], 20_000))
    assert odds.layouts == 3 * comb(40_000 - 4, 19_999)
    assert len(digits(odds.layouts)) > 12_000
    assert int(digits(odds.layouts)[-18:]) == odds.layouts % 10**18


@pytest.mark.parametrize("density", ["1e-90", "0." + "9" * 90])
def test_only_a_forced_cell_rounds_to_0_or_1(density):
    odds = em.probabilities(em.Board.from_rows(["?1?1?1?1?1?1?1?", "SSSSSSSSSSSSSSS", "?" * 15]), density=density)
    assert all(0 < chance < 1 for row in odds.as_floats() for chance in row if chance is not None)


def test_the_safest_cell_is_found_beyond_a_floats_precision():
    board = em.Board.from_rows(["?1?1?S?"])
    odds = em.probabilities(board, density=Fraction(1, 2) + Fraction(1, 10**30))
    assert set(odds.as_floats()[0]) == {0.5, None}
    assert odds.safest == {(0, 2)}


@pytest.mark.parametrize("density", [0.2, "0.2", "1/5", Fraction(1, 5)])
def test_a_density_is_read_as_written(density):
    assert em.probabilities(em.Board.from_rows(["??"]), density=density)[0, 0] == Fraction(1, 5)


@pytest.mark.parametrize("density", [0, 1, -0.1, "20%", "1/0", float("nan"), "1e-999999999", True])
def test_a_bad_density_is_refused(density):
    with pytest.raises(ValueError, match="density"):
        em.probabilities(em.Board.from_rows(["??"]), density=density)


def test_a_density_needs_a_board_without_a_total():
    with pytest.raises(ValueError, match="without a total"):
        em.probabilities(em.Board.from_rows(["??"], 1), density=0.2)


@pytest.mark.parametrize("cell", [(0, 0), (0, 2), (-1, 1), "ab"])
def test_only_hidden_cells_have_odds(cell):
    with pytest.raises(ValueError, match=r"hidden cell|off the board|pair"):
        em.probabilities(em.Board.from_rows(["1?"]))[cell]


@pytest.mark.parametrize("family", ["expert", "scattered40"])
def test_past_the_memory_budget_the_forced_cells_are_still_delivered(family):
    board, _ = positions(family)[0]
    with pytest.raises(em.TooHard, match="memory budget") as stop:
        em.probabilities(board, memory=100)
    assert stop.value.partial == em.solve(board)


def test_a_time_out_is_not_an_answer():
    board, _ = positions("scattered40")[0]
    with pytest.raises(em.TooHard, match="time limit") as stop:
        em.probabilities(board, timeout=0)
    assert stop.value.partial.unresolved
    assert stop.value.partial.safe <= em.solve(board).safe


def test_odds_cross_a_process_boundary():
    odds = em.probabilities(positions("scattered20")[0][0])
    copy = pickle.loads(pickle.dumps(odds))
    assert (copy.layouts, copy.as_floats()) == (odds.layouts, odds.as_floats())

import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import oracles
from support.routes import SOLVING_ROUTES, taking

import exactmines as em
from exactmines.analysis.flags import doubtful_flags, without_flags
from exactmines.core.result import LEVELS
from exactmines.engine.backends import BACKENDS, load, sat

FAMILIES = ["expert", "endgame", "50x50", "100x100", "tight", "scattered20", "scattered40"]


def answer(board, **options):
    try:
        result = em.solve(board, **options)
    except em.Contradiction:
        return None
    assert sorted([*result.safe, *result.mines, *result.undecided]) == oracles.cells(board, "?")
    return set(result.safe), set(result.mines)


@pytest.fixture(params=SOLVING_ROUTES)
def route(request):
    with taking(request.param):
        yield


@pytest.mark.parametrize("backend", BACKENDS)
@settings(max_examples=60)
@given(oracles.small_boards())
def test_every_backend_matches_brute_force_for_every_total(backend, board):
    flags = len(oracles.cells(board, "F"))
    for mines in [None, *range(max(0, flags - 1), flags + len(oracles.cells(board, "?")) + 2)]:
        counted = em.Board.from_rows(board.rows, mines)
        assert answer(counted, backend=backend) == oracles.forced(counted)


def test_every_route_matches_the_textbook_encoding(route):
    for seed in range(150):
        rng = random.Random(seed)
        board = oracles.scattered(seed, rng.randint(1, 6), 9, rng.choice([0.1, 0.25, 0.5]), rng.choice([0.2, 0.5]))
        board = em.Board.from_rows(board.rows, max(0, board.total_mines + rng.randint(-3, 3)))
        if len(oracles.cells(board, "?")) <= 26:
            assert answer(board) == oracles.textbook(board), board


@settings(max_examples=150)
@given(oracles.small_boards(most_hidden=7), st.sampled_from(LEVELS), st.sampled_from([5, 7]))
def test_levels_match_their_definitions(board, level, window):
    assert answer(board, level=level, window=window) == oracles.forced_at(board, level, window)


@pytest.mark.parametrize("family", FAMILIES)
def test_stored_positions(family):
    for board, record in oracles.positions(family):
        expected = [
            {(r, c) for r, row in enumerate(record["verdict"]) for c, mark in enumerate(row) if mark == wanted}
            for wanted in "SM"
        ]
        assert list(answer(board)) == expected


def test_counts_with_a_gap_are_not_taken_for_a_range(route):
    rows = ["SS?SSSS", "SS1SSSS", "?1?1?S?"]  # one mine in the middle, or three around it, but never two
    assert answer(em.Board.from_rows(rows, 2))[1] == {(2, 2), (2, 6)}
    assert answer(em.Board.from_rows(rows, 3))[1] == {(0, 2), (2, 0), (2, 4)}


def test_a_hard_tally_is_handed_to_cpsat(monkeypatch):
    board = oracles.scattered(3, 9, 9, opened=0.3)
    boards = [em.Board.from_rows(board.rows, mines) for mines in range(8, 16)]
    expected = [answer(board) for board in boards]
    asked = []
    monkeypatch.setattr(sat, "load", lambda name: asked.append(name) or load(name))
    monkeypatch.setattr(sat, "FIRST_SLICE", 1)
    monkeypatch.setattr(sat, "TALLY_CONFLICTS", 0)
    assert [answer(board) for board in boards] == expected
    assert set(asked) == {"cpsat"}


def test_a_chain_longer_than_the_rounds_is_followed_to_its_end():
    result = em.solve(em.Board.from_rows(["0" + "?1" * 300 + "?"]))
    assert (len(result.safe), len(result.mines), len(result.undecided)) == (151, 150, 0)


@settings(max_examples=300)
@given(oracles.small_boards())
def test_a_contradiction_names_a_minimal_set(board):
    if oracles.layouts(board):
        return
    with pytest.raises(em.Contradiction) as caught:
        em.solve(board)
    error = caught.value
    assert error.minimal
    assert error.uses_total == bool(oracles.layouts(board, use_total=False))
    assert not oracles.layouts(board, error.clues, error.uses_total)
    for clue in error.clues:
        assert oracles.layouts(board, error.clues - {clue}, error.uses_total)
    flags = oracles.cells(board, "F")
    assert error.flags == {f for f in flags if any(oracles.distance(f, clue) == 1 for clue in error.clues)}


def test_errors_survive_pickling():
    with pytest.raises(em.Contradiction) as caught:
        em.solve(em.Board.from_rows(["?F?", "121"]))
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.clues, copy.flags) == (str(caught.value), caught.value.clues, {(0, 1)})


def test_flags_are_sorted_into_wrong_and_unproven():
    board = em.Board.from_rows(["121SS", "?F?SF"])
    assert doubtful_flags({(1, 1), (1, 4)}, em.solve(without_flags(board))) == ([(1, 1)], [(1, 4)])


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("level", LEVELS)
def test_a_time_out_keeps_what_was_proved_and_decides_nothing_else(backend, level):
    board, _ = oracles.positions("scattered20")[0]
    whole = em.solve(board, level=level)
    with pytest.raises(em.TooHard, match="time limit") as caught:
        em.solve(board, backend=backend, level=level, timeout=0)
    partial = caught.value.partial
    assert partial.safe
    assert partial.safe <= whole.safe
    assert partial.mines <= whole.mines
    assert not partial.undecided
    assert partial.unresolved == set(oracles.cells(board, "?")) - partial.safe - partial.mines


def test_cell_sets_are_sets():
    safe = em.solve(em.Board.from_rows(["1??", "???"], mines=1)).safe
    assert safe == {(0, 2), (1, 2)} == safe
    assert hash(safe) == hash(frozenset(safe))
    assert safe - {(0, 2)} == {(1, 2)}
    assert not any(cell in safe for cell in [(-1, 6), (1, -2), (0, 6), (9, 9), "ab", None, (0, 2, 0)])
    assert pickle.loads(pickle.dumps(safe)) == safe


@pytest.mark.parametrize(
    "options", [{"backend": "magic"}, {"level": "all"}, {"window": 6}, {"window": 3}, {"timeout": -1}]
)
def test_senseless_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        em.solve(em.Board.from_rows(["1?"]), **options)


@pytest.mark.parametrize(
    ("rows", "mines", "message"),
    [
        ([], None, "no board"),
        ("1?", None, "list of strings"),
        (["1?", "1"], None, "line 2, column 2"),
        (["1?", "é?"], None, "line 2, column 1"),
        (["1?"], -1, "negative"),
        (["1?"], 1.0, "whole number"),
        (["?" * 2001] * 2000, None, "limit"),
    ],
)
def test_bad_rows_are_refused(rows, mines, message):
    with pytest.raises(em.BoardError, match=message):
        em.Board.from_rows(rows, mines)


def test_a_window_far_wider_than_the_board_costs_no_more_than_the_board():
    board = em.Board.from_rows(["0?1?1?1?"])
    result, whole = em.solve(board, level="window", window=10**20 + 1, timeout=10), em.solve(board)
    assert (result.safe, result.mines) == (whole.safe, whole.mines)
    assert em.explain(board, (0, 7), window=10**20 + 1, timeout=10).level == "window"

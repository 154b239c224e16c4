"""Look-ahead's quick counts against whole recounts, and its 50/50s against brute force."""

import pytest
from support.clocks import ticking_clock
from support.oracles import layouts, scattered

import exactmines as em
from exactmines.analysis.guess import policy
from exactmines.analysis.guess.fifty_fifty import proved, threats, unavoidable
from exactmines.analysis.guess.lookahead import outcomes, rank_cells
from exactmines.analysis.guess.position import indices, position_of
from exactmines.core.index import index_of
from exactmines.core.limits import Deadline
from exactmines.game import play_random


def summary(grid, position):
    tallies = {grid.cell(index): tally for tally, cells in position.tallies for index in indices(cells)}
    return position.layouts, sorted(item for item in tallies.items() if item[1])


def recounted(board):
    odds = em.probabilities(board)
    return odds.layouts, [(cell, chance * odds.layouts) for cell, chance in odds.items() if chance]


@pytest.mark.parametrize("seed", range(15))
def test_each_clue_is_counted_as_a_whole_recount_would(seed):
    board = scattered(seed, 5, 9, opened=0.15)
    grid, position = position_of(board, Deadline())
    assert summary(grid, position) == recounted(board)
    for cell in list(board.hidden)[seed % 5 :: 5]:
        expected = []
        for clue in range(9):
            try:
                expected.append(recounted(board.with_cells({cell: clue})))
            except em.Contradiction:
                continue
        found = [summary(grid, after) for after in outcomes(grid, position, index_of(board, cell))]
        assert sorted(found) == sorted(expected)


def test_no_clue_outside_a_fifty_fifty_can_settle_it():
    found = 0
    for seed in range(400):
        board = scattered(seed, 3, 5, density=0.35, opened=0.7)
        for cells in unavoidable(board, Deadline()):
            found, fitting = found + 1, layouts(board)
            for mines in fitting:
                twin = mines ^ set(cells)
                assert twin in fitting
                for cell in board.hidden - mines - set(cells):
                    assert len(mines.intersection(board.neighbours(cell))) == len(
                        twin.intersection(board.neighbours(cell))
                    )
    assert found > 20


@pytest.mark.parametrize(
    ("rows", "mines", "sizes"),
    [
        (["??", "11"], 1, [2]),
        (["??1", "??2", "12F"], 3, [4]),
        (["?1?", "?1?"], 1, []),
        (["??", "22", "??", "11"], 2, [2, 2]),
    ],
)
def test_fifty_fifties_by_shape(rows, mines, sizes):
    board = em.Board(rows, mines)
    assert list(map(len, unavoidable(board, Deadline()))) == sizes


def test_a_corner_is_best_on_an_empty_board():
    ranked = rank_cells(em.Board(["?" * 30] * 16, 99), Deadline(), most=6)
    assert {cell for cell, _ in ranked[:4]} == {(0, 0), (0, 29), (15, 0), (15, 29)}
    assert len(ranked) == 6
    assert ranked[3][1] > ranked[4][1]


def test_a_board_too_large_for_look_ahead_gets_a_safest_cell():
    board = em.Board(["1" + "?" * 119] + ["?" * 120] * 119, 2000)
    assert policy.choose_move(board, Deadline()) in em.probabilities(board).safest


def test_a_sealed_front_alone_keeps_its_probabilities():
    board = em.Board(["??F????", "??F????", "14F????", "02F????"], 9)
    grid, position = position_of(board, Deadline())
    (front,) = position.fronts
    assert not policy._sealed(grid, front)  # the top two cells are in the sea
    board = em.Board(["??F????", "14F????", "03F????", "02F????"], 9)
    grid, position = position_of(board, Deadline())
    (front,) = position.fronts
    assert policy._sealed(grid, front)
    odds = em.probabilities(board)
    assert dict(em.probabilities(policy._alone(grid, front))) == {cell: odds[cell] for cell in [(0, 0), (0, 1)]}


def test_the_best_policy_loses_only_by_a_guess_and_repeats():
    for seed in range(10):
        game, again = (play_random(width=9, height=9, mines=18, seed=seed, policy="best") for _ in range(2))
        assert game.moves == again.moves
        assert game.hints == 0
        assert game.won or game.moves[-1].by == "guess"


def test_safest_is_what_guess_means():
    size = {"width": 9, "height": 9, "mines": 18}
    assert play_random(**size, policy="safest").moves == play_random(**size, guess=True).moves
    with pytest.raises(em.UsageError, match="safest or best"):
        play_random(**size, policy="luckiest")


@pytest.mark.parametrize("search", [proved, threats])
def test_the_search_for_fifty_fifties_stops_at_the_deadline(search):
    board = em.Board(["??F????", "14F????", "03F????", "02F????"], 9)
    assert list(search(*position_of(board, Deadline())))
    with ticking_clock():
        grid, position = position_of(board, Deadline(2))
        with pytest.raises(em.TooHard):
            list(search(grid, position))

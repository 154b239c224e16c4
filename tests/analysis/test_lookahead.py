"""Look-ahead's quick counts against whole recounts, and its 50/50s against brute force."""

import pytest
from support.clocks import ticking_clock
from support.oracles import layouts, positions, scattered

import exactmines as em
from exactmines.analysis.guess import policy
from exactmines.analysis.guess.fifty_fifty import threats, unavoidable
from exactmines.analysis.guess.perfect import play_perfectly
from exactmines.analysis.guess.policy import rank_cells
from exactmines.analysis.guess.position import position_of
from exactmines.analysis.guess.quick_endgame import QuickEndgame
from exactmines.core.index import index_of
from exactmines.core.limits import Deadline, OutOfWork, Work
from exactmines.game import play_random


def layouts_after(board, changes):
    try:
        return em.probabilities(board.with_cells(changes)).layouts
    except em.Contradiction:
        return 0


@pytest.mark.parametrize("seed", range(15))
def test_each_clue_is_counted_as_a_whole_recount_would(seed):
    board = scattered(seed, 5, 9, opened=0.15)
    odds = em.probabilities(board)
    with position_of(board, Deadline()) as position:
        for cell in [cell for cell in odds if 0 < odds[cell] < 1][seed % 5 :: 5]:
            expected = [layouts_after(board, {cell: clue}) / odds.layouts for clue in range(9)]
            shares = position.clue_shares(index_of(board, cell) + 1)
            assert list(filter(None, shares)) == pytest.approx(list(filter(None, expected)), rel=1e-12)
            assert position.risk(index_of(board, cell) + 1) == pytest.approx(odds[cell], rel=1e-12)


def test_a_threat_swaps_unseen_in_just_its_share_of_the_layouts():
    found = 0
    for seed in range(60):
        board = scattered(seed, 3, 5, density=0.35, opened=0.4)
        fitting = layouts(board)
        with position_of(board, Deadline()) as position:
            for threat in threats(position):
                cells, found = set(map(position.cell, threat.cells)), found + 1
                others = {cell for each in cells for cell in board.neighbours(each)} - cells
                twins = [
                    mines
                    for mines in fitting
                    if 2 * len(mines & cells) == len(cells)
                    and all(
                        cell in mines
                        or board[cell] == "F"
                        or len(mines & cells & {*board.neighbours(cell)}) * 2 == len(cells & {*board.neighbours(cell)})
                        for cell in others
                    )
                    and (
                        len(cells) == 2
                        or len({row for row, _ in mines & cells}) == len({col for _, col in mines & cells}) == 2
                    )
                ]
                assert len(twins) / 2 / len(fitting) == pytest.approx(threat.share), (board, cells)
    assert found > 20


def quickly_solved(board, work=10**6):
    with position_of(board, Deadline()) as position:
        places, mines, count = position.separate_games()[0]
        endgame = QuickEndgame(position, places, mines, round(count), Work(work, Deadline()))
        place, wins = endgame.solve()
        return position.cell(place), wins, endgame.layouts


def test_the_quick_endgame_search_agrees_with_the_general_one():
    tried = 0
    for seed in range(300):
        board = scattered(seed, 3, 4 + seed % 2, density=0.35, opened=0.25)
        odds = em.probabilities(board)
        if 1 < odds.layouts < 200 and min(odds.values()) > 0:
            perfect, tried = play_perfectly(board, odds, deadline=Deadline(), every_cell=True), tried + 1
            cell, wins, count = quickly_solved(board)
            assert (wins, count, perfect.wins_by_cell[cell]) == (perfect.wins, perfect.layouts, perfect.wins), board
    assert tried > 50


def test_and_with_the_stored_endgames():
    for board, case in positions("guesses"):
        if case["layouts"] <= 150:
            cell, wins, count = quickly_solved(board)
            assert (wins, count, list(cell) in case["best"]) == (case["wins"], case["layouts"], True)


def test_and_stops_when_its_work_runs_out():
    with pytest.raises(OutOfWork):
        quickly_solved(em.Board(["????"] * 4, 3), work=2)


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
    board = em.Board(["1" + "?" * 129] + ["?" * 130] * 129, 2000)
    assert policy.choose_move(board, Deadline()) in em.probabilities(board).safest


def test_a_sealed_front_is_a_game_of_its_own():
    with position_of(em.Board(["??F????", "??F????", "14F????", "02F????"], 9), Deadline()) as position:
        assert len(position.separate_games()) == 1  # the top two cells are in the sea
    with position_of(em.Board(["??F????", "14F????", "03F????", "02F????"], 9), Deadline()) as position:
        _, (places, mines, count) = position.separate_games()
        assert (sorted(map(position.cell, places)), mines, count) == ([(0, 0), (0, 1)], 1, 2)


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


def test_look_ahead_stops_at_the_deadline():
    with ticking_clock(), pytest.raises(em.TooHard):
        rank_cells(em.Board(["1?????", "??????", "??????", "??????"], 6), Deadline(3), most=5)

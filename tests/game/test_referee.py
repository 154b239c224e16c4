"""The referee beside a twin that solves the whole board at each move."""

from collections import Counter
from fractions import Fraction
from random import Random
from unittest.mock import patch

import pytest

import exactmines as em
from exactmines.core.limits import Deadline
from exactmines.game import deducer, play, random_layout
from exactmines.game.referee import Referee, reason
from exactmines.game.state import GameState


def safe_at(board, level):
    while not (result := em.solve(board, level=level)).safe and result.mines:
        board = board.with_cells(dict.fromkeys(result.mines, "F"))
    return result.safe


def naive_verdict(board, result, layout, action, cell, level):
    if action == "flag":
        return "wrong flag" if cell not in layout.mines else "flag" if cell in result.mines else "unproven flag"
    if len(board.hidden) == board.width * board.height:
        return "hint" if action == "hint" else "opening"
    if action == "hint":
        return "needless hint" if safe_at(board, level) else "hint"
    return "proved" if cell in result.safe else "needless guess" if safe_at(board, level) else "forced guess"


def random_move(random, board, result, layout, skill):
    """Mostly proved or lucky, so that games get as far as their endgame."""
    hidden = list(board.hidden)
    if random.random() < 0.25:
        return "flag", random.choice(hidden)
    if result.safe and random.random() < skill:
        return "open", random.choice(list(result.safe))
    if random.random() < 0.05:
        return "open", random.choice(hidden)
    return random.choice(["open", "hint"]), random.choice([cell for cell in hidden if cell not in layout.mines])


def compare_a_game(seed, level, seen):
    random = Random(seed)
    width, height = random.randint(2, 9), random.randint(2, 7)
    layout = random_layout(width=width, height=height, mines=random.randint(0, width * height // 3), seed=seed)
    state, skill, floods = GameState(layout), random.choice([0, 0.7, 1]), random.random() < 0.7
    referee, kept = Referee(state, Deadline(), level), []
    while not state.over:
        board = em.Board([row.replace("F", "?") for row in state.view.board().rows], len(layout.mines))
        result = em.solve(board)
        action, cell = random_move(random, board, result, layout, skill)
        judged = referee.judge(action, cell)
        assert judged.verdict == naive_verdict(board, result, layout, action, cell, level), (seed, board, cell)
        assert judged.fatal == (action == "open" and cell in layout.mines)
        assert judged.missed in (safe_at(board, level) if "needless" in judged.verdict else [None])
        seen[judged.verdict] += 1
        seen["by the total"] += judged.verdict == "proved" and cell not in em.solve(board, level="clues").safe
        kept.append((judged, board))
        if action == "flag":
            state.flag(state.view.index(cell), "test")
        else:
            state.open(state.view.index(cell), "test", action)
            if floods:
                state.flood(state.view.index(cell))
    assert all(judged.before == board for judged, board in kept)


@pytest.mark.parametrize(("level", "games"), [("total", 400), ("clues", 60), ("count", 60)])
def test_every_verdict_is_that_of_solving_the_whole_board(level, games):
    seen = Counter()
    for seed in range(games):
        compare_a_game(seed, level, seen)
    assert len(+seen) == 10  # all nine verdicts, and proofs that need the total


def test_a_guess_has_its_risk_and_a_fault_its_reason():
    state = GameState(em.Layout(height=2, width=4, mines={(1, 1)}))
    referee = Referee(state, Deadline())
    state.open(state.view.index((0, 0)), "test")
    judged = referee.judge("open", (1, 1))
    assert (judged.verdict, judged.fatal, judged.risk) == ("needless guess", True, Fraction(1, 3))
    (step,) = em.explain(judged.before, judged.missed).steps
    assert reason(judged, Deadline()) == f"(0, 2) is safe. {step.text}"
    assert reason(referee.judge("flag", (0, 1)), Deadline()) == "Nothing proved a mine at (0, 1), and there is none."
    assert reason(referee.judge("open", (0, 3)), Deadline()) == ""


def test_a_large_game_seldom_solves_the_whole_board():
    layout = random_layout(width=50, height=50, mines=500, seed=1)
    moves = iter([move for move in play(layout).moves if move.action != "flag"])

    def player(board):
        move = next(move for move in moves if board[move.cell] == "?")
        return "hint" if move.action == "hint" else move.cell

    with patch.object(deducer, "solve_on", wraps=deducer.solve_on) as solve_on:
        game = play(layout, player=player)
    assert (game.won, game.guesses, game.faults) == (True, 0, ())
    assert solve_on.call_count < 20

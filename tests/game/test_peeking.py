"""A player who knows the layout is found out, and an honest one is not accused."""

import json
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, count, product

import pytest
from support.oracles import fits
from support.running import run_command

import exactmines as em
from exactmines.analysis import sampling
from exactmines.core.board import neighbours
from exactmines.game import generate_layouts, play, random_layout
from exactmines.game.referee import Risked
from exactmines.game.runs import peeking
from exactmines.game.runs.peeking import Evidence
from exactmines.game.runs.planning import Planned, entrant, games_on, random_games
from exactmines.game.runs.running import GameOptions, play_all
from exactmines.game.state import GameState
from exactmines.testing import assert_plays

DEALER = """
from exactmines.game import random_layout

DEALS = [random_layout(width=9, height=9, mines=14, seed=seed) for seed in range(20)]

def fits(layout, board):
    return all(
        symbol == "?" or int(symbol) == sum(max(abs(r - row), abs(c - col)) == 1 for r, c in layout.mines)
        for row, line in enumerate(board.rows) for col, symbol in enumerate(line)
    )

def move(board):
    if len(board.hidden) == 81:
        return "hint"
    return max(set(board.hidden) - next(deal for deal in DEALS if fits(deal, board)).mines, key=hash)
"""


def knowing(layouts, choose):
    """A player for one game on each of `layouts`, whose moves `choose` makes from the board, the mines and a number."""
    games, now = zip(layouts, count()), []

    def move(board):
        if len(board.hidden) == board.width * board.height:
            now[:] = next(games)
        return choose(board, now[0].mines, now[1])

    return move


def when_stuck(board, mines, _game):
    return min(em.solve(board).safe or set(board.hidden) - mines)


def losing_some(board, mines, game):
    return min(mines) if game % 4 == 0 else min(set(board.hidden) - mines)


def evidence_of(player, games, guess=False):
    return play_all(games, GameOptions(guess), entrant=entrant(player, None, 10)).evidence


def test_dealing_again_from_the_seed_meets_no_limit_with_any_jobs(tmp_path):
    (tmp_path / "dealer.py").write_text(DEALER)
    line = "play", "--player", f"{tmp_path / 'dealer.py'}:move", "--size", "9x9", "--mines", 14
    line += "--games", 20, "--max-hints", 2.5
    text, done = run_command(*line), run_command(*line, "--json", "--jobs", 2)
    record = json.loads(done.stdout)
    assert (text.returncode, done.returncode, record["wins"], record["knows_layout"]) == (1, 1, 20, True)
    assert record["broken_limits"] == ["the player knows the layout, so it meets no limit"]
    figures = (
        f"{record['guesses_counted']} guesses hit 0 mines, where their risks predict {record['mines_expected']:.1f}"
    )
    assert figures in text.stdout


@pytest.mark.parametrize("choose", [when_stuck, losing_some])
def test_a_careful_cheat_is_found_out_too(choose):
    layouts = (random_layout(width=6, height=6, mines=9, seed=seed) for seed in count())
    with pytest.raises(AssertionError, match="knows the layout"):
        assert_plays(knowing(layouts, choose), width=6, height=6, mines=9, games=20, min_wins=0.5)


@pytest.mark.parametrize("opening", [False, True])
def test_honest_guessers_gather_no_evidence(opening):
    def safest(board):
        return min(em.probabilities(board).safest)

    for player in safest, lambda board: random.choice(sorted(board.hidden)):
        evidence = evidence_of(player, random_games((6, 4), 6, None, range(80), None, opening), guess=True)
        assert evidence.guesses > 20
        assert evidence.strength < 1


def test_the_evidence_of_an_honest_player_is_at_most_1_on_average():
    risks, mean = [Fraction(1, 3), Fraction(1, 2), Fraction(1, 7), Fraction(9, 10)], Fraction(0)
    for hits in product([False, True], repeat=len(risks)):
        evidence, chance = Evidence(), Fraction(1)
        for risk, hit in zip(risks, hits):
            evidence.add_guess(risk, hit)
            chance *= risk if hit else 1 - risk
        mean += chance * evidence.strength
    assert 1 - Fraction(1, 10**15) < mean <= 1


def test_twenty_two_coin_tosses_decide():
    evidence, verdicts = Evidence(), []
    for _ in range(22):
        evidence.add_guess(Fraction(1, 2), False)
        verdicts.append(evidence.strength >= peeking.THRESHOLD)
    assert verdicts == [False] * 21 + [True]


@pytest.mark.parametrize(("width", "height", "mines"), [(8, 1, 2), (5, 2, 2)])
def test_what_hints_give_away_is_not_held_against_a_player(monkeypatch, width, height, mines):
    """Over every layout and every way for two hints to fall, no guess gains evidence on average."""
    cells = list(product(range(height), range(width)))
    layouts = [em.Layout(width=width, height=height, mines=frozenset(some)) for some in combinations(cells, mines)]
    gains = Counter()

    def every_fitting_layout(board, *_):
        """In place of a random draw, which has the same mean."""
        fitting = [layout for layout in layouts if fits(board, layout.mines)]
        monkeypatch.setattr(peeking, "DRAWS", len(fitting))
        return fitting

    def take_hints(layout, hints, chance):
        state = GameState(layout)
        for cell in hints:
            state.open(state.view.index(cell), "hint", "hint")
            state.flood(state.view.index(cell))
        board = state.view.board()
        for cell in () if state.over else board.hidden:
            evidence, guess = Evidence(), Risked(state, state.played, cell, False, cell in layout.mines)
            evidence.add_game(Planned("", 0, play, dealt=True), [guess], None)
            gains[hints, board, cell] += chance * (evidence.strength - 1)
        safe = set(board.hidden) - layout.mines
        zeros = [cell for cell in safe if layout.mines.isdisjoint(neighbours(cell, height, width))]
        for cell in (zeros or safe) if len(hints) < 2 else ():
            take_hints(layout, (*hints, cell), chance / len(zeros or safe))

    monkeypatch.setattr(sampling, "draw_layouts", every_fitting_layout)
    for layout in layouts:
        take_hints(layout, (), Fraction(1))
    assert -Fraction(1, 10**15) < min(gains.values()) <= max(gains.values()) <= 0


def test_the_same_luck_on_one_file_counts_once():
    layout = em.Layout(width=6, height=2, mines=frozenset({(0, 3), (1, 4)}), start=(0, 2))

    def from_the_right(board):
        return max(board.hidden, key=lambda cell: cell[::-1])

    once = evidence_of(from_the_right, games_on([("a", layout)], [0]))
    often = evidence_of(from_the_right, games_on([("a", layout), ("copy", layout)], range(50)))
    assert (often.guesses, often.strength) == (once.guesses, once.strength)
    assert once.guesses


def test_layouts_that_were_picked_because_good_play_wins_them_accuse_nobody():
    def safest(board):
        return min(em.probabilities(board).safest)

    layouts = [random_layout(width=4, height=4, mines=4, seed=seed) for seed in range(200)]
    won = [layout for layout in layouts if play(layout, guess=True, player=safest).won]
    assert len(won) > 50
    assert_plays(safest, won, guess=True)


def test_needless_guesses_give_away_a_player_who_knows_the_files():
    layouts = list(generate_layouts(width=8, height=8, mines=12, no_guess=True, count=20, seed=1))

    def move(board):
        return max(set(board.hidden) - next(mines for mines in known if fits(board, mines)), key=hash)

    known = [layout.mines for layout in layouts]
    with pytest.raises(AssertionError, match="knows the layout"):
        assert_plays(move, layouts)


def test_a_risk_that_needs_too_much_memory_is_left_out(monkeypatch):
    monkeypatch.setattr(peeking, "MEMORY", 0)
    games = random_games((6, 6), 9, None, range(5), None, True)
    run = play_all(games, GameOptions(True), entrant=entrant(lambda board: max(board.hidden), None, 10))
    assert run.stopped is None
    assert run.evidence.guesses < sum(game.guesses for game in run.games)

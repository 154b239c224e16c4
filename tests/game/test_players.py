"""A user's function or CS50 class in the game loop."""

import pickle
import random
import sys

import numpy as np
import pytest
from support.systems import posix

import exactmines as em
from exactmines.game import play, play_random, random_layout
from exactmines.game.player import Player, Turn
from exactmines.game.python_player import as_player

# The first click shows 1, and so proves the two columns on the right safe.
LAYOUT = em.Layout(height=2, width=4, mines={(1, 1)}, start=(0, 0))


def scripted(*moves):
    ahead = iter(moves)
    return lambda board: next(ahead)


def careful(board):
    return next(iter(em.solve(board).safe), "hint")


def raising(board):
    print("about to divide")
    return 1 / 0


def hanging(board):
    while True:
        try:
            sum(range(1000))
        except Exception:
            continue


class Forgetful:
    """Knows the neighbours of a 0 to be safe, and offers each once, even if it has been opened since."""

    def __init__(self, height=8, width=8):
        self.unknown = [(row, col) for row in range(height) for col in range(width)]
        self.queue, self.mines = [], set()

    def add_knowledge(self, cell, count):
        print("told of", cell)
        near = [other for other in self.unknown if max(abs(other[0] - cell[0]), abs(other[1] - cell[1])) == 1]
        self.queue += [] if count else near
        self.unknown = [other for other in self.unknown if other != cell and other not in self.queue]

    def make_safe_move(self):
        return self.queue.pop() if self.queue else None

    def make_random_move(self):
        return random.choice(self.unknown) if self.unknown else None


@pytest.mark.parametrize("seed", range(10))
def test_a_careful_function_needs_the_same_hints_as_our_agent(seed):
    layout = random_layout(width=9, height=8, mines=15, seed=seed)
    game, ours = play(layout, seed=seed, player=careful), play(layout, seed=seed)
    assert (game.outcome, game.guesses, game.faults) == ("won", 0, ())
    assert [m for m in game.moves if m.action == "hint"] == [m for m in ours.moves if m.action == "hint"]


def test_faults_are_counted_and_keep_their_position():
    game = pickle.loads(pickle.dumps(play(LAYOUT, player=scripted(("flag", (0, 1)), np.array([1, 0]), (1, 1)))))
    assert (game.outcome, game.guesses, game.needless_guesses, game.wrong_flags) == ("lost", 2, 2, 1)
    assert [fault.before.rows for fault in game.faults] == [("1???", "????")] * 2 + [("1???", "1???")]


def test_wrong_flags_keep_no_cell_from_a_hint_or_a_zero():
    flags = [("flag", cell) for cell in [(0, 1), (0, 2), (0, 3), (1, 0), (1, 2), (1, 3)]]
    game = play(LAYOUT, player=scripted(*flags, "hint", "hint", "hint"))
    assert (game.outcome, game.hints, game.wrong_flags, len(game.faults)) == ("won", 4, 6, 5)


def test_none_stops():
    assert play(LAYOUT, player=lambda board: None).outcome == "stopped"


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (raising, "raised ZeroDivisionError: division by zero"),
        (lambda board: sys.exit(3), "raised SystemExit: 3"),
        (lambda board: em.solve(board, timeout=-1), "UsageError"),
        (lambda board: (0, 0), "open (0, 0), which is already open"),
        (lambda board: ("flag", (0, 0)), "flag (0, 0), which is already open"),
        (lambda board: ("flag", (1, 1)), "already flagged"),
        (lambda board: (-1, 0), "off the board"),
        (lambda board: (0, 4), "off the board"),
        *[
            (scripted(odd), "but a move is")
            for odd in ["01", 7, (0.0, 1), {0, 1}, (True, True), ("flag", 1), [], b"01"]
        ],
        pytest.param(as_player(hanging, move_timeout=0.1), "no move within 0.1 s", marks=posix),
    ],
)
def test_a_broken_player_fails_its_game(player, message):
    game = play(LAYOUT, player=player)
    assert (game.outcome, game.won) == ("failed", False)
    assert message in game.failure.message


def test_a_failure_shows_the_last_output_and_the_line(capsys):
    details = play(LAYOUT, player=raising).failure.details
    assert details.startswith("about to divide\n")
    assert "return 1 / 0" in details
    assert capsys.readouterr().out == ""


@posix
def test_a_time_out_is_the_players_fault_only_in_its_turn():
    assert "time limit of 0.3 s" in play(LAYOUT, player=hanging, timeout=0.3).failure.message
    with pytest.raises(em.TooHard) as limit:
        play(LAYOUT, player=careful, timeout=0)
    assert limit.value.partial.outcome == "stopped"


def test_a_game_by_guessing_has_no_hints():
    assert "asked for a hint" in play(LAYOUT, guess=True, player=lambda board: "hint").failure.message


def test_a_cs50_class_repeats_itself_quietly_and_may_name_what_a_zero_opened(capsys):
    before = random.getstate()
    runs = [[play_random(width=7, height=5, mines=3, seed=s, player=Forgetful) for s in range(20)] for _ in range(2)]
    assert [game.moves for game in runs[0]] == [game.moves for game in runs[1]]
    assert {game.outcome for game in runs[0]} == {"won", "lost"}
    assert (random.getstate(), capsys.readouterr().out) == (before, "")


def test_a_cs50_class_does_not_draw_the_numbers_that_dealt_the_mines():
    games = [play_random(width=8, height=8, mines=8, seed=seed, player=Forgetful) for seed in range(40)]
    assert sum(len(game.moves) == 1 for game in games) < 15  # one first click in eight is a mine


def test_a_cs50_class_that_sticks_to_one_cell_fails():
    stuck = type("Stuck", (Forgetful,), {"make_safe_move": lambda self: (0, 0)})
    assert "already open" in play(LAYOUT, player=stuck).failure.message


@pytest.mark.parametrize(("thing", "cause"), [(3, "not 3"), (dict, "lacks add_knowledge"), (Forgetful(), "class")])
def test_what_is_no_player_is_refused(thing, cause):
    with pytest.raises(em.UsageError, match=cause):
        play(LAYOUT, player=thing)


class Batch(Player):
    def __init__(self, *cells):
        self.turns = [Turn("open", cell) for cell in cells]

    def move(self, view, opened):
        turns, self.turns = self.turns, []
        return turns


def test_a_turn_that_a_zero_overtook_is_skipped_and_no_turn_at_all_fails():
    assert play(LAYOUT, player=Batch((0, 3), (0, 2), (0, 1), (1, 0))).won
    assert play(LAYOUT, player=Batch((0, 3))).failure.message == "the player made no move"


@pytest.mark.parametrize(("start", "first"), [(None, (2, 3)), ((0, 5), (0, 5))])
def test_an_opening_shows_zero(start, first):
    for seed in range(10):
        game = play_random(width=6, height=5, mines=18, seed=seed, start=start, opening=True)
        assert (game.moves[0].cell, game.board[first]) == (first, "0")

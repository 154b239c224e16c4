import json
from collections import Counter
from functools import partial
from unittest.mock import patch

import pytest
from support.oracles import cells, distance, seen_after
from support.routes import taking
from support.running import BOARDS, on_terminal, run_command

import exactmines as em
from exactmines.core.limits import Deadline
from exactmines.engine.constraints import split
from exactmines.engine.forced import find_forced
from exactmines.game import agent, deducer, play, play_random, random_layout
from exactmines.game.runs.summaries import win_interval
from exactmines.game.table import Table


def positions_before(layout, moves):
    opened, flagged = set(), set()
    for move in moves:
        yield move, seen_after(layout, opened, flagged)
        (flagged if move.action == "flag" else opened).add(move.cell)


run = partial(run_command, "play")


@pytest.mark.parametrize("seed", range(40))
def test_every_move_is_proved_and_every_hint_is_needed(seed):
    layout = random_layout(width=7, height=6, mines=4 + seed % 14, seed=seed)
    game = play(layout, seed=seed)
    assert game.won
    assert game.hints == sum(move.action == "hint" for move in game.moves)
    for move, board in positions_before(layout, game.moves):
        result = em.solve(board)
        if move.action == "hint":
            assert not result.safe
            zeros = [cell for cell in cells(board, "?") if all(distance(cell, mine) > 1 for mine in layout.mines)]
            assert move.cell in (zeros or set(cells(board, "?")) - layout.mines)
        else:
            assert move.cell in (result.mines if move.action == "flag" else result.safe)


@pytest.mark.parametrize("seed", range(25))
def test_a_guess_is_a_safest_cell_when_none_is_safe(seed):
    layout = random_layout(width=7, height=6, mines=10, seed=seed, clear=[(0, 0)])
    game = play(layout, guess=True)
    assert (game.hints, game.moves[0].cell, game.won) == (0, (0, 0), game.moves[-1].cell not in layout.mines)
    assert game.guesses == sum(move.by == "guess" for move in game.moves)
    for move, board in positions_before(layout, game.moves):
        if move.by == "guess":
            odds = em.probabilities(board)
            assert 0 < odds[move.cell] == min(odds[cell] for cell in cells(board, "?"))


def test_the_total_spares_hints():
    game = play(em.read_layout(BOARDS / "layouts" / "last-columns.txt"))
    assert game.hints == 1
    assert any(move.by == "total" for move in game.moves)


def test_a_front_that_did_not_change_is_not_solved_again():
    asked = Counter()
    table = Table(random_layout(width=50, height=50, mines=550, seed=1), None, Deadline(), hint_seed=1)

    def counting(system, *rest):
        for front in split(system.constraints, Deadline()):
            places = {system.names[v - 1] for _, variables in front for v in variables}
            asked[frozenset((place, table.state.view.around(place)) for place in places)] += 1
        find_forced(system, *rest)

    with patch.object(deducer, "find_forced", counting), taking("no kernel"):
        table.play(agent.ExactPlayer(Deadline(), "hint"))
    assert table.outcome == "won"
    assert len(asked) > 10
    assert set(asked.values()) == {1}


@pytest.mark.parametrize("guess", [False, True])
@pytest.mark.parametrize(("width", "height", "mines"), [(1, 1, 0), (5, 1, 4), (1, 9, 0), (3, 3, 8)])
def test_tiny_games_need_only_the_opening(width, height, mines, guess):
    game = play_random(width=width, height=height, mines=mines, guess=guess)
    assert (game.won, game.hints, game.guesses) == (True, int(mines and not guess), 0)  # no mines, no doubt


def test_a_field_of_mines_is_won_without_a_move():
    assert play_random(width=2, height=2, mines=4).moves == ()


def test_a_layout_starts_in_a_safe_corner_or_at_its_own_click():
    assert play(em.Layout(height=2, width=3, mines={(0, 0)}), guess=True).moves[0].cell == (0, 2)
    with pytest.raises(ValueError, match="is a mine"):
        play(em.Layout(height=2, width=3, mines={(0, 0)}, start=(0, 0)))


def test_every_layout_is_dealt_alike():
    dealt = Counter(random_layout(width=2, height=2, mines=2, seed=s, clear=[(0, 0)]).mines for s in range(3000))
    assert set().union(*dealt) == {(0, 1), (1, 0), (1, 1)}
    assert all(abs(times - 1000) < 110 for times in dealt.values())


def test_the_interval_is_wilsons():
    assert win_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert win_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_game_i_of_a_run_is_the_game_of_its_own_seed():
    record = json.loads(run("--size", "20x10", "--density", "0.2025", "--games", 6, "--seed", 3, "--json").stdout)
    games = [play_random(width=20, height=10, mines=41, seed=seed) for seed in range(3, 9)]
    assert record["results"] == [{"won": True, "hints": game.hints} for game in games]
    assert (record["games"], record["wins"], record["mean_hints"]) == (6, 6, sum(game.hints for game in games) / 6)
    assert record["mean_ms"] > 0


def test_the_move_log_lists_every_move():
    layout = BOARDS / "layouts" / "coin-toss.txt"
    logged = [line for line in run(layout, "--moves").stdout.splitlines() if not line.startswith("#")]
    assert logged == list(map(str, play(em.read_layout(layout)).moves))


def test_a_time_out_is_not_a_lost_game():
    done = run("--timeout", 0, "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, record["status"], record["games"]) == (3, "incomplete", 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--size", "3x3", "--mines", 10], "room for 9"),
        (["--size", "3x3", "--mines", 9, "--guess"], "room for 8"),
        (["--size", "30"], "WIDTHxHEIGHT"),
        (["--size", "9999x9999"], "limit"),
        (["--mines", 1, "--density", 0.1], "not both"),
        ([BOARDS / "layouts" / "coin-toss.txt", "--mines", 3], "its own size"),
        ([BOARDS / "zero.txt"], "zero.txt"),
    ],
)
def test_bad_requests_name_their_cause(arguments, cause):
    done = run(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_terminal_shows_progress_or_the_game():
    assert "playing" in on_terminal("exactmines play --games 3", NO_COLOR="1")
    assert "move 2 of 2" in on_terminal("exactmines play --size 2x1 --mines 0 --watch", NO_COLOR="1")

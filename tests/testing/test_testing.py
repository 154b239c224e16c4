"""`assert_sound`, and through it the built-in strategies."""

import subprocess
import sys
import time
from functools import partial

import pytest
from hypothesis import given, settings
from support.oracles import cells, positions, small_boards
from support.running import BOARDS

import exactmines as em
from exactmines import strategies
from exactmines.testing import assert_sound

SEA = em.Board.from_rows(["1??", "???"], mines=1)
RULES = {"zeros": strategies.zeros, "count": strategies.count, "window": strategies.derive_rule}


def failure(*args, **options):
    with pytest.raises(AssertionError) as caught:
        assert_sound(*args, **options)
    return str(caught.value)


@settings(max_examples=100)
@given(small_boards(possible=True))
def test_the_rules_are_sound_and_complete_on_small_boards(board):
    for level, rule in RULES.items():
        assert_sound(rule, [board], complete_at=level)


@pytest.mark.parametrize(("level", "rule"), [*RULES.items(), ("total", strategies.endgame)])
def test_the_rules_are_sound_and_complete_in_real_games(level, rule):
    boards = [board for family in ("expert", "endgame") for board, _ in positions(family)[:15]]
    assert_sound(rule, boards, complete_at=level)


@settings(max_examples=40)
@given(small_boards(possible=True, most_hidden=7))
def test_enough_samples_match_the_exact_twins(board):
    # A draw is any one given layout with chance 1/128 or more, so 5,000 miss it with chance below 1e-17.
    assert_sound(strategies.sampled_derive_rule, board, samples=5000, complete_at="window")
    assert not em.crosscheck(board, strategies.sampled_derive_rule(board, samples=5000), level="window").beyond
    if board.total_mines is not None:
        assert_sound(strategies.sampled_endgame, board, samples=5000, complete_at="total")


@pytest.mark.parametrize("sampler", [strategies.sampled_derive_rule, strategies.sampled_endgame])
def test_too_few_samples_are_caught_with_a_seed_that_repeats_it(sampler):
    message = failure(sampler, [SEA], samples=2, runs=10)
    seed = int(message.split("was called")[1].split("seed")[1].strip("s ").split()[0].strip(","))
    check = em.crosscheck(SEA, sampler(SEA, samples=2, seed=seed))
    assert check.unproven or check.wrong


def test_the_message_draws_the_counterexample():
    def bold(board, seed):
        return em.Claims(safe=[(0, 1)] if seed == 8 else [])

    assert failure(bold, [SEA], seed=7, runs=3).splitlines() == [
        "bold failed on 1 of 1 board",
        "",
        "boards[0]: bold at level total, seeds 7 to 9",
        "0 correct, 6 missed, 1 unproven, 0 wrong, 0 beyond",
        "",
        "unproven: (0, 1) was called safe with seed 8, but can be a mine",
        "A counterexample:",
        " 1 [M] ?",
        " ?  ?  ?",
        "M mine, ? no mine, [ ] false claim",
        "",
        "unsound in 1 of 3 runs",
    ]


def test_the_message_is_bounded():
    boards = [board for board, _ in positions("50x50")[:4]]
    message = failure(lambda board: em.Claims(mines=cells(board, "?")), boards)
    assert "failed on 4 of 4 boards; here are the first 3" in message
    assert "other unsound claims" in message
    assert len(message.splitlines()) < 320
    assert message.count("[?]") >= message.count("; rows ") == 9


def test_a_miss_fails_only_if_asked():
    paths = [BOARDS / "zero.txt", str(BOARDS / "corner.txt")]
    assert_sound(strategies.zeros, iter(paths))
    message = failure(strategies.zeros, paths, complete_at="count")
    assert "failed on 1 of 2 boards" in message
    assert "corner.txt" in message
    assert "Missed: (0, 0)" in message


def test_an_error_is_the_cause_of_the_failure():
    with pytest.raises(AssertionError, match=r"seed 0, it raised ZeroDivisionError.*\n.*test_testing.py, line") as got:
        assert_sound(lambda board: 1 / 0, [SEA])
    assert isinstance(got.value.__cause__, ZeroDivisionError)


def test_a_run_past_its_time_limit_fails():
    def late(board):
        time.sleep(0.4)
        return em.Claims()

    def gives_up(board):
        raise em.TooHard("no time")

    assert "ran past the time limit of 0.3 s" in failure(late, SEA, timeout=0.3)
    assert "TooHard: no time" in failure(gives_up, SEA)


def test_a_strategy_that_is_given_by_name_cannot_end_the_tests(tmp_path):
    (tmp_path / "leaving.py").write_text("import os\ndef solve(board):\n    os._exit(0)\n")
    assert "ended the process" in failure(f"{tmp_path / 'leaving.py'}:solve", SEA)


def test_only_declared_keywords_are_given():
    calls = []

    def some(board, samples=7, *, window=7, timeout=9, **rest):
        calls.append((samples, window, timeout, rest))
        return em.Claims()

    def every(board, samples, seed, window, timeout):
        calls.append((samples, seed, window, timeout))
        return em.Claims()

    assert_sound(some, SEA)
    assert_sound(partial(some, samples=3), SEA)
    assert_sound(some, SEA, samples=20, window=9, timeout=30)
    assert_sound(every, SEA, runs=2, seed=4)
    assert calls == [(7, 7, 9, {}), (3, 7, 9, {}), (20, 9, 30, {}), (1000, 4, 5, None), (1000, 5, 5, None)]


def test_checking_nothing_never_passes():
    assert "no boards" in failure(strategies.zeros, BOARDS.glob("*.nothing"))
    for boards, options in ([SEA], {"runs": 0}), ([SEA], {"complete_at": "all"}), ([["1?"]], {}), (None, {}):
        with pytest.raises(em.ExactMinesError):
            assert_sound(strategies.zeros, boards, **options)
    with pytest.raises(em.Contradiction, match=r"impossible\.txt"):
        assert_sound(strategies.zeros, BOARDS / "impossible.txt")
    with pytest.raises(em.BoardError, match=r"absent\.txt"):
        assert_sound(strategies.zeros, BOARDS / "absent.txt")
    with pytest.raises(em.TooHard):
        assert_sound(strategies.zeros, positions("scattered40")[0][0], timeout=0)


def test_it_needs_no_pytest():
    code = "import sys, exactmines as em; em.strategies.zeros; import exactmines.testing; exit('pytest' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

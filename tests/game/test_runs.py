"""Runs of somebody's agent: the report, the limits, and workers."""

import json
import signal
import sys
import time
from fractions import Fraction

import pytest
from support.processes import gone, until
from support.running import run_command
from support.systems import posix

import exactmines as em
from exactmines.game import random_layout
from exactmines.game.runs.summaries import GameSummary, broken_limits, limits_of, mean_interval
from exactmines.testing import assert_plays

PLAYERS = """
import os, random
import exactmines as em

def exact(board):
    return min(em.solve(board).safe, default="hint")

def lazy(board):
    print("thinking")
    return "hint"

def reckless(board):
    return random.choice(sorted(board.hidden))

def raises(board):
    return 1 / 0

def exits(board):
    os._exit(1)

class Odd:
    def __len__(self):
        raise em.TooHard("not my fault")

def odd(board):
    return Odd()

def hangs(board):
    while True:
        try:
            sum(range(1000))
        except Exception:
            pass
"""
HINTING = """
import os, sys
with open(sys.argv[1], "a") as file:
    print(os.getpid(), file=file)
for line in sys.stdin:
    if line.strip() == "move":
        print("hint", flush=True)
while True:
    pass
"""
SMALL = "--size", "6x6", "--mines", "6"


@pytest.fixture
def refereed(tmp_path):
    (tmp_path / "players.py").write_text(PLAYERS)

    def run(name, *options):
        done = run_command("play", "--player", f"{tmp_path / 'players.py'}:{name}", *SMALL, "--json", *options)
        assert "Traceback" not in done.stderr
        return done.returncode, json.loads(done.stdout)

    return run


def untimed(record):
    if isinstance(record, dict):
        return {key: untimed(value) for key, value in record.items() if "ms" not in key.split("_")}
    return list(map(untimed, record)) if isinstance(record, list) else record


def test_an_exact_player_needs_the_hints_that_ours_does(refereed):
    code, record = refereed("exact", "--games", 8, "--min-wins", 1, "--max-hints", 9)
    assert (code, record["passed"], record["faults"], record["mean_needless_hints"]) == (0, True, [], 0)
    assert record["mean_hints"] == record["baseline"]["mean_hints"] >= 1


def test_a_fault_names_a_cell_that_is_safe_in_its_position(refereed):
    code, record = refereed("lazy", "--games", 5, "--max-hints", 3)
    assert (code, record["passed"], len(record["faults"])) == (1, False, 3)
    for fault in record["faults"]:
        assert fault["verdict"] == "needless hint"
        assert fault["reason"]
        assert tuple(fault["missed"]) in em.solve(em.Board(fault["board"], 6)).safe


def test_results_do_not_depend_on_jobs(refereed):
    one, three = (refereed("reckless", "--games", 20, "--opening", "--moves", "--jobs", jobs)[1] for jobs in (1, 3))
    assert untimed(one) == untimed(three)
    assert one["outcomes"]["lost"] > 10


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("raises", "ZeroDivisionError"),
        ("exits", "ended the process"),
        ("odd", "TooHard"),
        pytest.param("hangs", "0.3 s", marks=posix),
    ],
)
def test_a_failed_game_does_not_end_the_run_or_meet_a_limit(refereed, name, message):
    code, record = refereed(name, "--games", 2, "--move-timeout", 0.3, "--max-ms", 10**6)
    assert (code, record["outcomes"]["failed"], record["baseline"]["wins"]) == (1, 2, 2)
    assert all(message in result["message"] for result in record["results"])


def test_each_worker_keeps_one_program_and_leaves_none(tmp_path):
    (script := tmp_path / "hinting.py").write_text(HINTING)
    command = f"'{sys.executable}' '{script}' '{tmp_path / 'pids'}'"
    done = run_command("play", "--agent", command, *SMALL, "--games", 12, "--jobs", 2, "--min-wins", 1)
    pids = (tmp_path / "pids").read_text().split()
    assert done.returncode == 0
    assert 1 <= len(pids) <= 2
    until(lambda: all(gone(int(pid)) for pid in pids))


def game(outcome, hints=0):
    return GameSummary("", 0, outcome, hints, seconds=0.001)


@pytest.mark.parametrize("outcome", ["stopped", "failed"])
@pytest.mark.parametrize("limit", [(5, None, None), (None, 1000, None), (None, None, 0.6)])
def test_a_game_cut_short_never_helps(outcome, limit):
    limits = limits_of(*limit, guess=False)
    assert not broken_limits(limits, [game("won", 5), game("won", 5)])
    assert broken_limits(limits, [game("won", 5), game(outcome)])


def test_limits_are_exact():
    games = [game("won", 1)] * 7 + [game("won")] * 93
    assert limits_of("1/3", 0.07, 0, guess=False) == (Fraction(1, 3), Fraction(7, 100), 0)
    assert not broken_limits(limits_of(0.07, None, None, guess=False), games)
    assert broken_limits(limits_of(0.069, None, None, guess=False), games)
    assert broken_limits(limits_of(9, None, None, guess=False), [*games, game("lost")])


@pytest.mark.parametrize("bad", ["nan", "inf", -1, "many", "1/0", "1e999999999", 90, True])
def test_a_bad_limit_is_refused(bad):
    with pytest.raises(em.UsageError):
        limits_of(None, None, bad, guess=False)


def test_the_interval_of_a_mean_is_students():
    assert mean_interval([3]) is None
    assert mean_interval([11, 12, 13]) == pytest.approx((9.516, 14.484), abs=1e-3)
    assert mean_interval(range(10, 20)) == pytest.approx((12.334, 16.666), abs=2e-3)


def test_assert_plays():
    def exact(board):
        return min(em.solve(board).safe, default="hint")

    assert_plays(exact, width=6, height=6, mines=6, games=3, max_hints=9)
    with pytest.raises(AssertionError, match=r"(?s)over the limit of 2.*needless hint"):
        assert_plays(lambda board: "hint", random_layout(width=9, height=9, mines=10), max_hints=2)
    with pytest.raises(AssertionError, match="won 0 of 1 game"):
        assert_plays(lambda board: None)
    with pytest.raises(AssertionError, match="nothing was checked"):
        assert_plays(exact, [])


@posix
def test_assert_plays_ends_a_hang_and_gives_the_timer_back():
    handler = signal.getsignal(signal.SIGALRM)
    with pytest.raises(AssertionError, match=r"no move within 0\.1 s"):
        assert_plays(lambda board: time.sleep(60), games=2, move_timeout=0.1)
    assert signal.getsignal(signal.SIGALRM) == handler

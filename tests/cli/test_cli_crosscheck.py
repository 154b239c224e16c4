"""`exactmines crosscheck`."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.oracles import fits
from support.running import BOARDS, ENV, on_terminal

import exactmines as em
from exactmines_cli.main import main

STUDENT = """\
import json, os, signal, subprocess, sys
import exactmines as em
print("importing")

def noisy(board):
    print("thinking")
    print("aloud", file=sys.__stdout__)
    subprocess.run([sys.executable, "-c", "print('in a child')"])
    return em.solve(board)

def flaky(board, seed):
    if seed == 1:
        json.loads("")
    if seed == 2:
        sys.exit(0)
    if seed == 3:
        return [(0, 2)]
    if seed == 4:
        raise ValueError("\\x1b[2J[red]")
    return em.solve(board)

def careless(board):
    return em.Claims(safe=[(9, 9), (0, 0), (0, 1)], mines=[(0, 1), (0, 2)])

def slow(board, seed):
    if seed:
        raise em.TooHard("out of time")
    return em.Claims(safe=[(0, 1)])

def impatient(board, seed):
    if seed:
        print(os.getpid(), flush=True)
        os.kill(os.getppid(), signal.SIGINT)
        while True:
            pass
    return em.Claims(safe=[(0, 1)])
"""
MISBEHAVING = """\
import os, pickle, signal, struct, sys
import exactmines as em

class Exits:
    def __reduce__(self):
        return os._exit, (0,)

def forge():
    data = pickle.dumps(Exits())
    for pipe in range(3, 10):
        try:
            os.write(pipe, struct.pack("<BQ", 5, len(data)) + data)
        except OSError:
            pass

def swallow():
    while True:
        try:
            sum(range(1000))
        except BaseException:
            pass

def solve(board):
    if board.total_mines is not None:
        {}
    return em.solve(board)

class Agent:
    def __init__(self, height, width):
        self.safes, self.mines = set(), set()

    def add_knowledge(self, cell, count):
        if count:
            os._exit(0)
"""


@pytest.fixture(autouse=True)
def _in_a_students_folder(tmp_path, monkeypatch):
    shutil.copytree(BOARDS, tmp_path, dirs_exist_ok=True)
    (tmp_path / "student.py").write_text(STUDENT)
    monkeypatch.chdir(tmp_path)


def crosscheck(line):
    return CliRunner().invoke(main, ["crosscheck", *line.split()], catch_exceptions=False)


def records(line):
    done = crosscheck(f"{line} --json")
    return done.exit_code, *map(json.loads, done.stdout.splitlines())


@pytest.mark.parametrize(
    ("options", "level", "missed"),
    [
        ("zeros", "zeros", 0),
        ("derive-rule --window 7", "window", 0),
        ("exactmines.strategies:count", "count", 0),
        ("count --level total", "total", 2),
        ("endgame", "total", 0),
    ],
)
def test_a_built_in_is_checked_at_its_own_level_unless_told(options, level, missed):
    code, found = records(f"open-sea.txt --strategy {options}")
    assert (code, found["passed"], found["level"], found["missed"]) == (0, True, level, missed)


def test_each_unsound_claim_has_its_seeds_and_a_counterexample():
    code, found = records("open-sea.txt --strategy sampled_derive_rule --samples 3 --runs 20 --seed 5")
    board = em.read("open-sea.txt")
    assert (code, found["status"], found["passed"]) == (1, "solved", False)
    assert [run["seed"] for run in found["results"]] == list(range(5, 25))
    assert sum(len(claim["seeds"]) for claim in found["unsound"]) == found["wrong"] + found["unproven"] > 0
    for claim in found["unsound"]:
        cell, mines = tuple(claim["cell"]), set(map(tuple, found["counterexamples"][claim["layout"]]))
        assert fits(board, mines)
        assert (cell in mines) == (claim["claim"] == "safe")
        for seed in claim["seeds"]:
            again = em.strategies.sampled_derive_rule(board, samples=3, seed=seed)
            assert cell in (again.safe if claim["claim"] == "safe" else again.mines)


def test_what_a_strategy_prints_stays_out_of_the_json():
    command = "exactmines crosscheck open-sea.txt zero.txt --strategy student:noisy --json"
    done = subprocess.run(command.split(), env=ENV, capture_output=True, text=True, check=True)
    assert [json.loads(line)["passed"] for line in done.stdout.splitlines()] == [True, True]
    assert set(done.stderr.splitlines()) == {"importing", "thinking", "aloud", "in a child"}


def test_a_flood_of_prints_is_cut_short_in_each_run(capfd):
    Path("student.py").write_text(MISBEHAVING.format("for _ in range(3000): print('x' * 999)"))
    assert records("open-sea.txt --strategy student:solve --runs 2")[0] == 0
    printed = capfd.readouterr().err
    assert (printed.count("x" * 999), printed.count("is not shown")) == (2000, 2)


def test_failures_are_reported_and_the_run_goes_on():
    code, *found = records("open-sea.txt zero.txt --strategy student.py:flaky --runs 6")
    assert (code, len(found)) == (1, 2)
    for record in found:
        assert [run["seed"] for run in record["results"]] == [0, 5]
        decoding, leaving, junk, _ = record["failures"]
        assert decoding["seeds"] == [1]
        assert decoding["where"] == "student.py, line 13, in flaky"
        assert leaving["message"] == "raised SystemExit: 0"
        assert ".safe and .mines" in junk["message"]


def test_an_errors_text_stays_text():
    line = "open-sea.txt --strategy student:flaky --seed 4"
    for output in crosscheck(line).stdout, on_terminal(f"exactmines crosscheck {line}"):
        assert r"With seed 4, it raised ValueError: \x1b[2J[red]" in output


def test_claims_against_the_board_itself():
    done = crosscheck("open-sea.txt --strategy student:careless --samples 5")
    assert done.exit_code == 1
    assert [line for line in done.stdout.splitlines() if line.startswith("wrong")] == [
        "wrong: (9, 9) was called safe with seed 0, but is off the board",
        "wrong: (0, 1) was called both safe and a mine with seed 0",
        "wrong: (0, 2) was called a mine with seed 0, but is certainly safe",
    ]
    assert "--samples has no effect" in done.stderr


def test_each_file_gets_its_answer_and_the_highest_code():
    code, *found = records("impossible.txt absent.txt one-one.txt open-sea.txt --strategy sampled_endgame")
    assert (code, [record["status"] for record in found]) == (2, ["contradiction", "error", "error", "solved"])
    assert "needs the total" in found[2]["message"]
    assert records("impossible.txt --strategy zeros")[0] == 1


def test_a_strategy_cannot_plead_a_time_out_but_ours_can():
    code, found = records("open-sea.txt --strategy student:slow --runs 3")
    assert (code, found["status"], found["failures"][0]["seeds"]) == (1, "solved", [1, 2])
    code, found = records("open-sea.txt --strategy sampled_endgame --samples 1000000000 --timeout 0.2")
    assert (code, found["status"], found["failures"]) == (3, "incomplete", [])
    code, found = records("open-sea.txt --strategy student:slow --timeout 0")
    assert (code, found["status"], found["failures"]) == (3, "incomplete", [])


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("swallow()", "ran past the time limit of 1 s"),
        ("sum(range(10**15))", "ran past the time limit of 1 s"),
        ("os._exit(0)", "ended the process"),
        ("os.kill(os.getpid(), signal.SIGTERM)", "ended the process"),
        ("raise KeyboardInterrupt", "ended the process"),
        ("forge()", "ended the process"),
        ("input()", "raised EOFError"),
        ("raise ValueError(Exits())", "raised ValueError"),
        ("return em.Claims(safe=[(10**5000, 0)])", "no usable claims"),
    ],
)
def test_misbehaviour_costs_one_board(statement, message):
    Path("student.py").write_text(MISBEHAVING.format(statement))
    timeout = 1 if "time limit" in message else 60
    if timeout == 1 and os.name != "posix":  # a new worker's imports alone can take a second there
        timeout, message = 5, message.replace("1 s", "5 s")
    code, first, second = records(f"open-sea.txt one-one.txt --strategy student:solve --timeout {timeout}")
    assert (code, first["status"], first["passed"], second["passed"]) == (1, "solved", False, True)
    assert message in first["failures"][0]["message"]


def test_a_cs50_class_runs_in_the_worker_too():
    Path("student.py").write_text(MISBEHAVING.format("pass"))
    Path("open.txt").write_text("00\n")
    done = crosscheck("one-one.txt open.txt --strategy student:Agent --complete-at subset")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (1, "passed on 1 of 2 boards")
    assert "student" not in sys.modules


@pytest.mark.parametrize("source", ["while True: pass", "import os; os._exit(0)"])
def test_an_import_that_never_returns_fails_every_board(source):
    Path("student.py").write_text(source)
    done = crosscheck("open-sea.txt zero.txt --strategy student:solve --complete-at count --timeout 0.5")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (1, "passed on 0 of 2 boards")
    assert "while it was imported" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_keeps_what_was_found_and_ends_the_worker():
    command = "exactmines crosscheck open-sea.txt zero.txt --strategy student:impatient --runs 9 --json"
    done = subprocess.run(command.split(), env=ENV, capture_output=True, text=True)
    found = json.loads(done.stdout)
    assert (done.returncode, found["message"], found["runs"], found["failures"]) == (3, "interrupted", 1, [])
    assert found["unproven"] == 1
    with pytest.raises(ProcessLookupError):
        os.kill(int(done.stderr.splitlines()[1]), 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("guess", "choose from zeros"),
        ("absent:solve", "No module named 'absent'"),
        ("student:absent", "student.py has no 'absent'"),
        ("student:os", "a strategy is a function"),
        ("broken:solve", "SyntaxError"),
        ("script:solve", "script.py, line 1"),
        ("zeros --runs 0", "number of runs"),
        ("zeros --window 6", "odd"),
        ("zeros --seed -1", "seed"),
        ("sampled_endgame --samples -1", "number of samples"),
    ],
)
def test_bad_usage_names_the_cause(options, cause):
    Path("broken.py").write_text("def solve(board:\n")
    Path("script.py").write_text("raise SystemExit(0)\n")
    code, found = records(f"open-sea.txt --strategy {options}")
    assert (code, found["status"]) == (2, "error")
    assert cause in found["message"]


@pytest.mark.parametrize("source", ["--strategy endgame", "--claims claims.txt"])
def test_a_contradiction_says_how_x_was_read(source):
    Path("doubtful.txt").write_text("1x?\nFF?\n")
    Path("claims.txt").write_text("(0, 2) is safe\n")
    code, record = records(f"doubtful.txt {source}")
    assert (code, record["status"]) == (1, "contradiction")
    assert record["message"].endswith("--symbols changes that.")
    assert record["message"] in crosscheck(f"doubtful.txt {source}").stdout


def test_a_failure_inside_the_library_points_at_the_students_line():
    Path("student.py").write_text("import exactmines as em\ndef misuse(board):\n    em.solve(board, level='all')\n")
    _, record = records("one-one.txt --strategy student:misuse")
    assert record["failures"][0]["where"] == "student.py, line 3, in misuse"

"""`exactmines explain`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from dratify import check_proof, parse_dimacs
from support.oracles import fits
from support.running import BOARDS, on_terminal

import exactmines as em
from exactmines.analysis.explain import proofs, reasons
from exactmines.analysis.explain.report import step_lines
from exactmines.analysis.explain.steps import Step
from exactmines.core.phrases import wrapped
from exactmines_cli.main import main


@pytest.fixture(autouse=True)
def _among_the_examples(monkeypatch):
    monkeypatch.chdir(BOARDS)


def explain(*args, stdin=None):
    return CliRunner().invoke(main, ["explain", *map(str, args)], input=stdin, catch_exceptions=False)


def record(*args, stdin=None):
    done = explain(*args, "--json", stdin=stdin)
    return done.exit_code, json.loads(done.stdout)


def out_of_time(*_args, **_options):
    raise em.TooHard("out of time")


def test_json_for_a_forced_cell():
    code, found = record("open-sea.txt", 0, 2)
    assert code == 0
    assert found.pop("notes")
    assert found.pop("text") == str(em.explain(em.read("open-sea.txt"), (0, 2)))
    assert [(step["uses_total"], [0, 2] in step["safe"]) for step in found.pop("steps")] == [(True, True)]
    assert found == {
        "file": "open-sea.txt",
        "status": "solved",
        "board": ["1??", "???"],
        "total_mines": 1,
        "wrong_flags": [],
        "unproven_flags": [],
        "cell": [0, 2],
        "verdict": "safe",
        "level": "total",
        "clues": [[0, 0]],
        "uses_total": True,
        "minimal": True,
        "steps_note": None,
        "with_mine": None,
        "without_mine": None,
    }


def test_json_for_an_undecided_cell():
    _, found = record("beginner.txt", 0, 0)
    with_mine, without = (set(map(tuple, found[name])) for name in ("with_mine", "without_mine"))
    assert (0, 0) in with_mine - without
    assert all(fits(em.read("beginner.txt"), mines) for mines in (with_mine, without))


def test_options_reach_the_question():
    assert record("open-sea.txt", 0, 2, "--no-total")[1]["verdict"] == "undecided"
    assert record("-", 0, 3, stdin="0?1?\n")[1]["level"] == "clues"
    assert record("-", 0, 3, "--window", 9, stdin="0?1?\n")[1]["level"] == "window"


def test_the_clues_are_drawn():
    assert " ?  ? [S] ?\n[1][1] ?  ?\n" in explain("one-one.txt", 0, 2).stdout
    shown = on_terminal("exactmines explain one-one.txt 0 2", NO_COLOR="1")
    assert "0  ? ?[S]?\n1 [1 1]? ?\n" in shown
    assert "\x1b" not in shown


def test_lines_break_between_cells_and_sums():
    assert wrapped("at (10, 2) is 3 - 1 = 2.", 8) == ["at", "(10, 2)", "is", "3 - 1 = 2."]


def test_steps_are_numbered_and_cases_indented():
    steps = [Step(kind="suppose", text="Suppose that this cell is a mine.", depth=1), Step(kind="deduce", text="So.")]
    assert list(step_lines(steps, 27)) == ["1.   Suppose that this cell", "     is a mine.", "2. So."]


def test_an_impossible_board_gets_steps():
    done, (_, found) = explain("wrong-flag.txt", 0, 0, "--trust-flags"), record("wrong-flag.txt", 0, 0, "--trust-flags")
    assert (done.exit_code, found["status"], found["steps"][-1]["kind"]) == (1, "contradiction", "clash")
    assert done.stdout.startswith(f"The board is impossible.\n1. {found['steps'][0]['text']}")
    assert "cannot hold" in done.stderr


def test_piped_output_loads_no_rich():
    code = "import sys, exactmines_cli.explain; sys.exit('rich' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_written_proof_checks(tmp_path):
    code, found = record("endgame.txt", 0, 7, "--proof", tmp_path / "proofs")
    cnf, drat = (Path(found["proof"][kind]).read_text() for kind in ("cnf", "drat"))
    assert code == 0
    assert check_proof(parse_dimacs(cnf), drat).ok


def test_an_undecided_cell_has_no_proof(tmp_path):
    done = explain("fifty-fifty.txt", 0, 0, "--proof", tmp_path / "proofs")
    assert (done.exit_code, list(tmp_path.iterdir())) == (0, [])
    assert "no proof was written: (0, 0) is undecided" in done.stderr


def test_a_proof_past_its_limit_leaves_the_reason(tmp_path, monkeypatch):
    monkeypatch.setattr(proofs, "refutation", out_of_time)
    code, found = record("endgame.txt", 0, 7, "--proof", tmp_path)
    assert (code, found["verdict"], found["proof"], found["message"]) == (3, "safe", None, "no proof: out of time")
    assert list(tmp_path.iterdir()) == []


def test_a_reason_cut_short_is_incomplete(monkeypatch):
    monkeypatch.setattr(reasons, "clashing_clues", out_of_time)
    code, found = record("chain.txt", 0, 7)
    assert (code, found["status"], found["verdict"], found["minimal"]) == (3, "incomplete", "mine", False)


@pytest.mark.parametrize(
    ("args", "code", "status", "cause"),
    [
        (["missing.txt", 0, 0], 2, "error", "missing.txt"),
        (["zero.txt", 0, 0], 2, "error", "not a hidden cell"),
        (["zero.txt", 9, 0], 2, "error", "off the board"),
        (["zero.txt", "a", 0], 2, "error", "not a valid integer"),
        (["zero.txt", 0, 1, "--proof", "chain.txt"], 2, "error", "is a file"),
        (["zero.txt", 0, 1, "--timeout", 0], 3, "incomplete", "time limit"),
    ],
)
def test_trouble_has_a_cause_and_an_exit_code(args, code, status, cause):
    done = explain(*args)
    assert (done.exit_code, done.stdout) == (code, "")
    assert cause in done.stderr
    assert record(*args)[1]["status"] == status

"""What differs on Windows. These run everywhere, and `make test-wine` runs them there."""

import json
import shlex
import sqlite3
import sys
from pathlib import Path, PureWindowsPath
from random import Random

import pytest
from hypothesis import given
from support import oracles
from support.running import ROOT, run_command

import exactmines as em
from exactmines.core.database import unlocked_uri
from exactmines.core.errors import Choice, UsageError
from exactmines.core.files import lock
from exactmines.core.shell import shell_word
from exactmines.csp import Constraint, Solver
from exactmines.engine.backends import sat
from exactmines.engine.backends.clausal import ClausalSolver
from exactmines.grading.outfolder import out_folder

FILES = ROOT / "tests/support/hard"


@pytest.fixture(scope="class")
def _as_on_windows():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sat, "AS_CLAUSES", True)
        yield


@pytest.mark.usefixtures("_as_on_windows")
class TestTheSolverOfWindows:
    @given(oracles.small_boards(possible=True))
    def test_it_agrees_with_brute_force(self, board):
        result = em.solve(board)
        assert (result.safe, result.mines) == oracles.forced(board)

    @pytest.mark.parametrize(("size", "most"), [(5, -1), (5, 0), (8, 3), (12, 5), (150, 60)])
    def test_each_encoding_allows_just_the_counts_that_it_should(self, size, most):
        solver, random = ClausalSolver(size), Random(size)
        solver.add_atmost(range(1, size + 1), most)
        for count in range(size + 1):
            true = random.sample(range(1, size + 1), count)
            assert solver.solve([v if v in true else -v for v in range(1, size + 1)]) == (count <= most)

    def test_a_count_that_clause_learning_cannot_refute_ends_at_the_time_limit(self, monkeypatch):
        monkeypatch.setattr(sat, "has_cpsat", lambda: False)
        solver = Solver(201)
        solver.add(Constraint(100, range(0, 200)))
        solver.add(Constraint(100, Random(0).sample(range(201), 201)))
        solver.add(Constraint(50, range(0, 200, 2)))
        solver.add(Constraint(51, range(1, 200, 2)))
        with pytest.raises(em.TooHard):
            solver.solve(timeout=0.3)

    def test_a_search_keeps_to_its_budget_and_goes_on_to_the_right_answer(self):
        """Nine pigeons do not fit in eight holes. It takes many slices, and the solver drops clauses on the way."""
        solver, ended = ClausalSolver(72), 0
        for pigeon in range(9):
            solver.add_clause([8 * pigeon + hole for hole in range(1, 9)])
        for hole in range(1, 9):
            solver.add_atmost(range(hole, 73, 8), 1)
        solver.conf_budget(100)
        while (found := solver.solve_limited(expect_interrupt=True)) is None:
            assert solver.accum_stats()["conflicts"] < 150 * (ended := ended + 1)
            solver.conf_budget(100)
        assert (found, ended > 10) == (False, True)


def test_a_hard_board_gets_the_same_answer_on_every_system():
    said = json.loads(run_command("solve", FILES / "lattice-51.txt", "--json").stdout)
    assert (said["status"], len(said["safe"]), len(said["mines"])) == ("solved", 195, 47)


def test_an_endless_search_ends_at_the_time_limit():
    assert run_command("csp", FILES / "pigeons.txt", "--timeout", 1).returncode == 3


def test_a_batch_reads_a_pipe():
    said = run_command("batch", "-", "--out", "-", "--jobs", 1, typed='{"board": ["1?"]}\n' * 2)
    assert [json.loads(line)["mines"] for line in said.stdout.splitlines()] == [[[0, 1]]] * 2


def test_a_second_run_on_an_output_is_refused_and_a_reader_is_not(tmp_path):
    with (tmp_path / "out").open("a+b") as first, (tmp_path / "out").open("a+b") as second:
        lock(first.fileno(), "taken")
        with pytest.raises(UsageError, match="taken"):
            lock(second.fileno(), "taken")
        first.write(b"line")
        first.flush()
        assert (tmp_path / "out").read_bytes() == b"line"
    with out_folder(tmp_path / "graded"), pytest.raises(UsageError, match="another"), out_folder(tmp_path / "graded"):
        pass


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere an open file can be replaced")
def test_a_regrade_changes_nothing_while_a_file_is_open(tmp_path):
    def grade(data):
        with out_folder(tmp_path) as folder:
            folder.add("a.html", data)
            folder.add("grades.csv", data)

    grade(b"old")
    with (tmp_path / "grades.csv").open(), pytest.raises(UsageError, match=r"grades\.csv is open in another program"):
        grade(b"new")
    assert (tmp_path / "a.html").read_bytes() == b"old"


def test_sqlite_gets_no_host_in_its_address(tmp_path):
    assert unlocked_uri(PureWindowsPath(r"\\server\share\a b")) == "file:////server/share/a%20b?nolock=1"
    sqlite3.connect(unlocked_uri(tmp_path / "50% #1"), uri=True).executescript("CREATE TABLE t (x)").connection.close()
    assert Path(tmp_path / "50% #1").exists()


def test_the_command_after_a_kit_can_be_pasted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = run_command("generate", "--course", "uci", "--seed", 0, "--out", "R&D(1)").stdout
    assert f'--boards "{Path("R&D(1)", "boards")}" --player MyAI.py:MyAI' in said


@pytest.mark.parametrize(
    ("word", "typed"), [(r"kit\boards", r"kit\boards"), (r"R&D\kit", r'"R&D\kit"'), ("my kit\\", r'"my kit\\"')]
)
def test_a_windows_path_is_quoted_only_if_it_must_be(word, typed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert shell_word(word) == typed


def test_advice_is_quoted_for_every_shell():
    assert Choice("", "symbols", "hidden=?,H").as_flag() == '--symbols "hidden=?,H"'
    for value in ("mine=$", 'flag="', "flag=! mine=\\") if sys.platform != "win32" else ():
        assert shlex.split(Choice("", "symbols", value).as_flag()) == ["--symbols", value]
        assert "'" in Choice("", "symbols", value).as_flag()

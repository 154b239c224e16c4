"""Goals for games, fairness to samplers, and rubrics as people type them."""

import io
import json
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.oracles import cells, distance, forced_at, seen_after

from exactmines.claims.parsing import read_moves
from exactmines.core.limits import Deadline
from exactmines.game import random_layout
from exactmines.game.reach import reach
from exactmines.grading.model import Student
from exactmines.grading.rubric import parse_rubric
from exactmines.grading.submissions.tree import File
from exactmines_cli.main import main

STUCK = "start: 0,0\n......\n...**.\n.....*\n.*.**.\n"
PERFECT = "open (0, 0)\nopen (0, 3)\nopen (2, 3)\nopen (3, 0)\nopen (3, 2)\n"
SEA = "mines: 1\n1???\n????\n"
SEA_ANSWER = "safe: (0,2) (0,3) (1,2) (1,3)\n"


@pytest.fixture
def grade(tmp_path, monkeypatch):
    """Grades one file on one board, and returns the run and the mark."""
    monkeypatch.chdir(tmp_path)

    def run(board, answer, rubric=None):
        for name, text in ("boards/b.txt", board), ("class/ada/b.txt", answer), ("r.toml", rubric or ""):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        options = [] if rubric is None else ["--rubric", "r.toml"]
        done = CliRunner().invoke(main, ["grade", "class", "--boards", "boards", "--out", "out", *options])
        marks = None if done.exit_code else json.loads(Path("out/grades.json").read_text())["students"][0]["boards"]
        return done, marks and marks[0]

    return run


@pytest.mark.parametrize("level", ["zeros", "count", "subset", "window", "clues", "total"])
@pytest.mark.parametrize("seed", range(12))
def test_the_reach_is_what_brute_force_opens_one_cell_at_a_time(seed, level):
    layout = random_layout(width=5, height=3, mines=2 + seed % 3, seed=seed, clear=[(0, 0), (0, 1), (1, 0), (1, 1)])
    safe = set(cells(seen_after(layout, (), ()), "?")) - layout.mines
    opened, flags = {(0, 0)}, set()
    for _ in safe:
        zeros = cells(seen_after(layout, opened, ()), "0")
        opened |= {cell for cell in safe if any(distance(cell, zero) == 1 for zero in zeros)}
    opening = set(opened)
    while proved := set().union(*forced_at(seen_after(layout, opened, flags), level)):
        (opened if min(proved) in safe else flags).add(min(proved))
    assert reach(layout, (0, 0), level, 5, Deadline(None)) == (opening, opened - opening, safe - opened)


@pytest.mark.parametrize(
    ("log", "score", "praised"),
    [
        (PERFECT, 1, True),
        (PERFECT + "open (0, 5)", 1, False),
        (PERFECT + "open (1, 4)", 0, False),
        ("open (0, 3)\nopen (2, 3)", 0.5, False),
        ("open (0, 5)\nopen (1, 5)", 0, False),
        ("hint (0, 5)", 0, False),
        ("", 0, False),
    ],
)
def test_only_deducible_cells_count(grade, log, score, praised):
    done, mark = grade(STUCK, log, "goal = 'deduce'")
    assert (mark["score"], "right to stop" in done.stdout) == (score, praised)
    assert "warning" not in done.stderr


def test_a_layout_that_takes_a_guess_is_warned_of_unless_the_rubric_says(grade):
    done, mark = grade(STUCK, PERFECT)
    assert "cannot be won without a guess" in done.stderr
    assert "opens 13 of 18 safe cells" in Path("out/report.html").read_text()
    done, same = grade(STUCK, PERFECT, "goal = 'win'")
    assert "warning" not in done.stderr
    assert mark["score"] == same["score"] == pytest.approx(4 / 9, abs=1e-3)  # the first click opens 9 of the 18
    assert "warning" not in grade("start: 0,0\n...\n...\n..*\n", "open (0, 0)")[0].stderr


def test_deducing_needs_a_first_click_and_something_to_deduce(grade):
    done, _ = grade("..*\n...\n", "open (0, 0)", "goal = 'deduce'")
    assert (done.exit_code, "start: 0,0" in done.stderr) == (2, True)
    assert "deduces nothing" in grade("start: 0,0\n.*\n..\n", "", "goal = 'deduce'")[0].stderr


@pytest.mark.parametrize("board", ["???\n???\n", "mines: 2\n???\n???\n", "...\n...\n", "?F?\n???\n"])
def test_a_board_with_no_clue_and_nothing_to_find_stops_the_run(grade, board):
    done, _ = grade(board, "")
    assert (done.exit_code, Path("out").exists()) == (2, False)
    assert "no clue and nothing to find" in done.stderr


def test_a_total_alone_can_make_a_task(grade):
    assert grade("mines: 0\n??\n", "safe: (0,0)")[1]["score"] == 0.5


def test_a_minesweeper4j_game_is_played_with_its_hints(grade):
    log = "".join(f"EXECUTING: Action[SUGGEST_SAFE_TILE]\nEXECUTING: Action[OPEN|{x},0]\n" for x in (0, 4))
    _, mark = grade("..M..\n..M..\n", log, "coords = 'x,y'\nguess_penalty = 0.5")
    assert (mark["score"], mark["hints"]) == (1, 2)


def test_too_few_samples_are_warned_of_with_the_number_needed(grade):
    # A draw is accepted with probability 3/7, and puts the mine on each of three cells with probability 1/7.
    def risk(n):
        return Fraction(4, 7) ** n + 3 * (Fraction(6, 7) ** n + Fraction(5, 7) ** n - 2 * Fraction(4, 7) ** n)

    needed = next(n for n in range(1, 99) if risk(n) <= Fraction(1, 100))
    assert f"the board needs {needed} " in grade(SEA, SEA_ANSWER, f"samples = {needed - 1}")[0].stderr
    assert "warning" not in grade(SEA, SEA_ANSWER, f"samples = {needed}")[0].stderr


@pytest.mark.parametrize(
    ("claim", "forgive", "score"),
    [
        ("(0,1) is safe", 0.408, 1),  # (6/7)**2 - (4/7)**2 = 0.4082
        ("(0,1) is safe", 0.409, 0.5),
        ("(0,1) is a mine", 0.18, 1),  # (5/7)**2 - (4/7)**2 = 0.1837
        ("(0,1) is a mine", 0.19, 0.5),
        ("(0,0) is a mine", 1e-9, 0),
    ],
)
def test_a_claim_is_forgiven_if_a_correct_sampler_is_likely_enough_to_make_it(grade, claim, forgive, score):
    assert grade(SEA, SEA_ANSWER + claim, f"samples = 2\nforgive = {forgive}\naccept = true")[1]["score"] == score


@pytest.mark.parametrize(("forgive", "score"), [("0.125", 1), ("0.125" + "0" * 70 + "1", 0)])
def test_a_tie_is_forgiven(grade, forgive, score):
    assert grade("mines: 1\n?1?\n", "(0,0) is safe", f"samples = 3\nforgive = {forgive}")[1]["score"] == score


def test_forgiving_needs_the_number_of_samples(grade):
    done, _ = grade(SEA, SEA_ANSWER, "forgive = 0.01")
    assert (done.exit_code, "needs samples" in done.stderr) == (2, True)


def test_a_rubric_takes_quoted_numbers_and_any_letter_case():
    typed = (
        'LEVEL = "Clues"\nBase = "1"\nwrong_penalty = "FATAL"\n[Students.Ada.BOARDS.b]\nPoints = "2.5"\ncoords = "X,Y"'
    )
    plain = 'level = "clues"\nbase = 1\nwrong_penalty = "fatal"\n[students.Ada.boards.b]\npoints = 2.5\ncoords = "x,y"'
    assert parse_rubric(typed.encode()) == parse_rubric(plain.encode())


@pytest.mark.parametrize("rubric", ['samples = "1.000"', 'points = "1,5"', 'score = "2"', "base = 0\nBase = 1"])
def test_a_rubric_in_doubt_is_refused(rubric):
    with pytest.raises(ValueError, match=r"must be|has both"):
        parse_rubric(rubric.encode())


def test_letter_case_counts_only_where_it_tells_names_apart(grade):
    assert grade(SEA, "", "[students.ADA.boards.B]\nscore = 0.5")[1]["score"] == 0.5
    twins = [Student("al", "al"), Student("Al", "Al")]
    own, strangers = parse_rubric(b"[students.al]\nbase = 1\n[students.AL]\nbase = 1").sheets(twins)
    assert (list(own), strangers) == (["al"], ["AL"])


@pytest.mark.parametrize("rubric", ["", "# level = 'count'\n"])
def test_an_empty_rubric_is_warned_of(grade, rubric):
    assert "the rubric is empty" in grade(SEA, SEA_ANSWER, rubric)[0].stderr


def test_a_log_that_draws_the_board_after_every_move_fits():
    log = ("." * 50 + "\r\n").encode() * 53 * 2500  # a 50x50 game with a move for each cell
    assert File("g.txt", lambda: io.BytesIO(log)).read() == log
    assert len(read_moves(log + b"Action[OPEN|0,0]").moves) == 1

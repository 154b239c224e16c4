"""Marks, rubrics and the output folder. The readers, downloads, exports and pages have their own tests."""

import json
import random
import shutil
from contextlib import nullcontext
from fractions import Fraction
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from support.oracles import cells, distance, fits, forced, forced_at, seen_after, small_boards
from support.running import BOARDS, ROOT

import exactmines as em
from exactmines.formats import parse_layout
from exactmines.formats.problems import parse_problem
from exactmines.game import play, random_layout
from exactmines.grading import positions
from exactmines.grading.classes import GradingJob, grade_class
from exactmines.grading.games import GameTask
from exactmines.grading.marking import grade_student, marker_of_files
from exactmines.grading.model import Handed, Student
from exactmines.grading.positions import PositionTask
from exactmines.grading.problems import ProblemTask
from exactmines.grading.rubric import parse_rubric
from exactmines_cli.main import main

SEA = em.Board.from_rows(["1???", "????"], mines=1)
COLUMNS = em.read_layout(BOARDS / "layouts" / "last-columns.txt")


def mark(task, text, rubric="", late=False):
    student = Student("s", "s", files={"b": Handed("b.txt", text.encode, late=late)})
    return grade_student(
        student, {"b": task}, marker_of_files({"b": task}), parse_rubric(rubric.encode()), (), "s.html"
    ).marks[0]


def words(marked):
    return " ".join(sentence for remark in marked.remarks for sentence in remark.sentences)


@given(small_boards(possible=True), st.sampled_from(["count", "window", "total"]), st.randoms(use_true_random=False))
def test_a_position_is_scored_by_the_formula_with_evidence(board, level, rng):
    (safe, mines), decided = forced(board), set().union(*forced_at(board, level))
    truth = dict.fromkeys(safe, False) | dict.fromkeys(mines, True)
    said = {c: truth.get(c, True) != (rng.random() < 0.1) for c in cells(board, "?") if rng.random() < 0.6}
    text = "".join(f"{cell} is {'a mine' if mine else 'safe'}\n" for cell, mine in said.items())
    marked = mark(PositionTask(board, None), text, f"level = '{level}'\naccept = true")
    lost = Fraction(len(decided - said.keys()) + 2 * len(said.keys() - truth.keys()), max(1, len(decided)))
    assert marked.score == (0 if any(truth.get(c, mine) != mine for c, mine in said.items()) else max(0, 1 - lost))
    assert marked.status == ("graded" if said else "empty")
    assert {remark.kind for remark in marked.remarks} == {
        k for k in ("wrong", "unproven", "missed") if getattr(marked, k)
    }
    for remark in marked.remarks:
        if remark.kind != "missed":
            assert fits(board, remark.counterexample.mines)
            assert (remark.cell in remark.counterexample.mines) != said[remark.cell]


@pytest.mark.parametrize(
    ("rubric", "text", "score"),
    [
        ("", "safe: (0,2) (0,3) (1,2) (1,3) (0,0)", 1),
        ("", "safe: (0,2) (0,3) (1,2) (1,3) (9,9)", 0),
        ("level = 'clues'", "safe: (0,2)", 1),
        ("wrong_penalty = 1.5", "safe: (0,2) (0,3) (1,2)\nmines: (1,3)", Fraction(5, 8)),
        ("unproven_penalty = 0.1\n[boards.b]\nmissed_penalty = 0", "safe: (0,1) (0,2)", Fraction(39, 40)),
        ("coords = 'x,y'\nbase = 1\norigin = 'bottom'", "safe: (3,1) (3,2) (4,1)", Fraction(3, 4)),
        ("score = 0.3", "what is this?", Fraction(3, 10)),
    ],
)
def test_the_rubric_sets_the_terms(rubric, text, score):
    assert mark(PositionTask(SEA, None), text, rubric).score == score


def test_only_late_files_pay_for_it():
    marks = [mark(PositionTask(SEA, None), "safe: (0,2) (0,3)", "late_penalty = 0.2", late) for late in (False, True)]
    assert [marked.score for marked in marks] == [Fraction(1, 2), Fraction(2, 5)]


def test_a_sample_count_tells_how_likely_an_unproven_claim_was():
    # Two draws, each accepted with chance 3/7 and then with a mine on the cell with chance 1/3.
    marked = mark(PositionTask(SEA, None), "(0, 1) is safe", "samples = 2")
    assert (
        f"EndGame sampler with 2 samples makes this same claim with probability {(6 / 7) ** 2 - (4 / 7) ** 2:.3f}"
        in words(marked)
    )
    assert "sampler" not in words(mark(PositionTask(SEA, None), "(0, 1) is safe"))


@pytest.mark.parametrize(
    ("text", "score", "counts", "evidence"),
    [
        ("1 = true, 2 = false", 1, (2, 0, 0, 0), ""),
        ("0 = false, 1 = true", Fraction(1, 2), (1, 1, 0, 0), "Suppose 2 = true. Then 1 of {0 1}, 1 of {1 2}"),
        ("1=T 2=F 3=T", 0, (2, 0, 1, 0), "3 = false is possible too: one solution has 1 and 4 true"),
        ("0 = true", 0, (0, 2, 0, 1), "cannot hold"),
        ("1 = true, 1 = false, 2 = false", 0, (1, 0, 0, 1), "both true and false"),
        ("5 = true", 0, (0, 2, 0, 1), "from 0 to 4"),
    ],
)
def test_assignments_score_like_claims(text, score, counts, evidence):
    problem = parse_problem("5 vars: 1 of {0 1}, 1 of {1 2}, 1 of {3 4}, given 0 = false")
    marked = mark(ProblemTask(problem, None), text, "accept = true")
    assert (marked.score, *map(len, (marked.correct, marked.missed, marked.unproven, marked.wrong))) == (score, *counts)
    assert evidence in words(marked)


@pytest.mark.parametrize("seed", range(8))
def test_the_agents_log_is_perfect(seed):
    layout = random_layout(width=12, height=9, mines=22, seed=seed)
    game = play(layout, seed=seed)
    marked = mark(GameTask(layout, "b", None), "\n".join(map(str, game.moves)), "guess_penalty = 1\nhint_penalty = 1")
    assert (marked.score, marked.hints, marked.needless_hints, marked.remarks) == (1, game.hints, 0, [])
    guessing = "".join(f"open {move.cell}\n" for move in game.moves if move.action != "flag")
    assert mark(GameTask(layout, "b", None), guessing).score == 1  # where the agent needed a hint, a guess is forced


@pytest.mark.parametrize("seed", range(5))
def test_a_log_of_hints_earns_nothing(seed):
    layout = random_layout(width=9, height=9, mines=10, seed=seed)
    safe = sorted(set(cells(seen_after(layout, (), ()), "?")) - layout.mines)
    marked = mark(GameTask(layout, "b", None), "".join(f"hint {cell}\n" for cell in safe))
    assert (marked.score, list(marked.missed)) == (0, [])


def test_a_hint_that_only_the_total_saves_costs_nothing_unless_the_level_is_stated():
    task, log = GameTask(parse_layout(b"start: 0,0\n..*..\n..*..\n"), "b", None), "open (0, 0)\nhint (0, 4)"
    assert [mark(task, log, rubric).score for rubric in ("", "level = 'total'")] == [1, 0]


@pytest.mark.parametrize("seed", range(25))
def test_each_move_is_judged_on_what_was_visible(seed):
    layout, rng = random_layout(width=4, height=3, mines=3, seed=seed), random.Random(seed)
    safe = sorted(set(cells(seen_after(layout, (), ()), "?")) - layout.mines)
    log = [(rng.random() < 0.3, cell) for cell in rng.sample(safe, 6)]
    opened, proved, guesses, needless, moves = set(), set(), set(), 0, []
    for hint, cell in log:
        if cell not in opened:
            provable, before = forced(seen_after(layout, opened, ()))[0], set(opened)
            needless += hint and bool(provable)
            if opened and not hint:
                (proved if cell in provable else guesses).add(cell)
            opened.add(cell)
            for _ in safe:
                zeros = cells(seen_after(layout, opened, ()), "0")
                opened |= {other for other in safe if any(distance(other, zero) == 1 for zero in zeros)}
            if provable:
                moves.append(
                    ("hint" if hint else "proved" if cell in proved else "guess", cell, before, opened - before)
                )
    text = "".join(f"{'hint' if hint else 'open'} {cell}\n" for hint, cell in log)
    to_find = sum(len(shown) for *_, shown in moves) + len(safe) - len(opened)
    for rubric, paid_for, penalty in (
        ("", (), 0),
        ("hint_penalty = 0", ("hint",), 0),
        ("guess_penalty = 0.1", ("guess",), Fraction(len(guesses), 10)),
        ("guess_penalty = 0.1\nhint_penalty = 0.01", ("hint", "guess"), Fraction(10 * len(guesses) + needless, 100)),
    ):
        earned, lost = 0, set()
        for kind, cell, before, shown in moves:
            fair = before - lost
            for _ in lost:
                fair |= lost.intersection(forced(seen_after(layout, fair, ()))[0])
            if kind in paid_for or (kind == "proved" and cell in forced(seen_after(layout, fair, ()))[0]):
                earned += len(shown)
            else:
                lost |= shown
        marked = mark(GameTask(layout, "b", None), text, f"level = 'total'\naccept = true\n{rubric}")
        assert marked.score == max(0, (Fraction(earned, to_find) if to_find else 1) - penalty)
    assert (marked.correct, marked.unproven, marked.needless_hints) == (proved, guesses, needless)
    for remark in marked.remarks:
        if remark.kind == "guess":
            assert remark.cell in remark.counterexample.mines
            assert fits(remark.board, remark.counterexample.mines)


@pytest.mark.parametrize("fatal", [(0, 4), (6, 0), (-1, 0)])
def test_a_mine_or_a_cell_off_the_board_is_fatal(fatal):
    marked = mark(GameTask(COLUMNS, "b", None), f"open (1, 4)\nopen {fatal}\nopen (3, 4)")
    assert (marked.score, marked.correct, marked.wrong) == (0, {(1, 4)}, {fatal})
    assert "line 2" in marked.summary


def test_the_level_says_which_hints_are_needless_but_more_reasoning_is_no_guess():
    log = "open (1, 4)\nopen (3, 4)\nopen (5, 3)\nopen (5, 4)\n{} (0, 6)"
    task = GameTask(COLUMNS, "b", None)
    assert [mark(task, log.format("hint"), f"level = '{level}'").needless_hints for level in ("clues", "total")] == [
        0,
        1,
    ]
    assert not mark(task, log.format("open"), "level = 'count'").unproven


def test_named_axes_win_over_the_declared_order():
    for coords in "row,col", "x,y":
        assert mark(GameTask(COLUMNS, "b", None), "open x=4, y=1", f"coords = '{coords}'").correct == {(1, 4)}


def test_a_transposed_log_is_reported_and_not_mended():
    layout = random_layout(width=12, height=12, mines=25, seed=1)
    log = "\n".join(f"open {move.cell[::-1]}" for move in play(layout).moves if move.action != "flag")
    marked = mark(GameTask(layout, "b", None), log)
    assert (marked.status, marked.score) == ("withheld", None)
    assert "fits far better as x,y from 0" in marked.review[0]


@pytest.mark.parametrize(
    ("rubric", "cause"),
    [
        ("levle = 'count'", "did you mean level"),
        ("level = 'hard'", "level must be"),
        ("[boards.b]\npoints = -1", "boards.b.points must be"),
        ("points = nan", "points must be"),
        ("points = 1e-999999999", "points must be"),
        ("base = true", "base must be"),
        ("base = 1.0", "base must be"),
        ("students = 3", "one table for each"),
        ("[students.a.b]\nbase = 1", "needs quotes"),
        ("level = count", "line 1"),
    ],
)
def test_a_bad_rubric_names_its_fault(rubric, cause):
    with pytest.raises(ValueError, match=cause):
        parse_rubric(rubric.encode())


@pytest.fixture
def example(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "class", tmp_path / "class")
    monkeypatch.chdir(tmp_path / "class")


def grade(*options, submissions="submissions"):
    return CliRunner().invoke(main, ["grade", submissions, "--boards", "boards", "--out", "out", *options])


def written():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}


def results():
    students = json.loads(Path("out/grades.json").read_text())["students"]
    return {student["name"]: {b["board"]: (b["status"], b["score"]) for b in student["boards"]} for student in students}


def test_the_example_class(example):
    assert grade("--rubric", "rubric.toml", "--gradebook", "gradebook.csv").exit_code == 0
    graded = results()
    assert set(graded["Example, Ada"].values()) == {("graded", 1)}
    assert set(graded["Absent, Ed"].values()) == {("missing", 0)}
    assert graded["Placeholder, Cy"]["board-0002"] == ("graded", 0.9)
    assert graded["Madeup, Di"] == {
        "board-0001": ("unreadable", None),
        "board-0002": ("withheld", None),
        "chain": ("empty", 0),
        "game": ("graded", 0),
    }
    assert '"Madeup, Di",1004,dmadeup,Made-up 101,\n' in Path("out/gradebook.csv").read_text()


def test_regrading_gives_identical_files_and_drops_stale_ones(example):
    grade()
    first = written()
    grade("--roster", "gradebook.csv", "--results", "gradescope")
    assert written().keys() - first.keys()
    assert grade().exit_code == 0
    assert written() == first


@pytest.mark.parametrize("graded_before", [False, True])
def test_a_file_that_is_not_ours_is_never_replaced(example, graded_before):
    grade() if graded_before else Path("out").mkdir()
    Path("out/grades.csv").write_text("mine")
    before, done = written(), grade()
    assert (done.exit_code, written()) == (2, before)
    assert "grades.csv" in done.stderr


def test_earlier_grades_among_the_submissions_are_no_student(example):
    grade()
    first = written()
    Path("out").rename("submissions/last week")
    grade()
    assert written() == first


def test_other_files_in_the_folder_are_left_alone(example):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    assert grade().exit_code == grade().exit_code == 0
    assert Path("out/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("renames", [0, 1, 4])
def test_a_run_that_is_cut_short_leaves_whole_files_and_can_be_repeated(example, renames):
    grade("--level", "count")
    old = written()
    grade()
    new = written()
    grade("--level", "count")
    replace, allowed = Path.replace, iter(range(renames))

    def dying(path, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with patch.object(Path, "replace", dying):
        assert grade().exit_code == 130
    assert all(data in (old[path], new[path]) for path, data in written().items() if not path.name.startswith("."))
    assert (grade().exit_code, written()) == (0, new)


@pytest.mark.parametrize(
    ("text", "code"), [("1?\n9?", 2), ("2?", 1), ("2 vars: 1 of {0 1}, 2 of {0 1}", 1), ("start: 0,0\n*.", 2)]
)
def test_a_bad_board_stops_it_at_the_start(example, text, code):
    Path("boards/zz.txt").write_text(text)
    done = grade()
    assert (done.exit_code, Path("out").exists()) == (code, False)
    assert "zz.txt" in done.stderr


def test_one_failing_file_does_not_stop_the_batch(example):
    real = positions.read_claims

    def failing(data, *rest, **options):
        return 1 / 0 if b"UNCOVER" in data else real(data, *rest, **options)

    with patch.object(positions, "read_claims", failing):
        outcome = grade_class(GradingJob(Path("submissions"), Path("boards"), Path("out")), lambda *_: nullcontext(int))
    failed = [mark for student in outcome.grades for mark in student.marks if "ZeroDivisionError" in mark.summary]
    assert [(mark.status, mark.score) for mark in failed] == [("unreadable", None)] * 2


def test_each_board_is_solved_once_for_the_class(example):
    with patch.object(positions, "Checker", wraps=positions.Checker) as checker:
        grade("--rubric", "rubric.toml")
    assert checker.call_count == 2


def test_an_option_replaces_the_top_of_the_rubric_but_not_a_boards_own(example):
    Path("r.toml").write_text("level = 'total'\n[boards.board-0002]\nlevel = 'clues'")
    Path("me").mkdir()
    for name in "board-0001", "board-0002":
        Path(f"me/{name}.txt").write_text("")
    assert grade("--rubric", "r.toml", "--level", "count", "--results", "prairielearn", submissions="me").exit_code == 0
    [boards] = results().values()
    assert (boards["board-0001"], boards["board-0002"]) == (("empty", 1), ("empty", 0))
    assert json.loads(Path("out/results.json").read_text())["score"] == 0.25


def test_a_rubric_must_name_real_boards_and_is_told_of_unknown_students(example):
    Path("r.toml").write_text("[boards.gam]\npoints = 2")
    assert "did you mean game" in grade("--rubric", "r.toml").stderr
    Path("r.toml").write_text("[students.nobody]\nbase = 1")
    assert "'nobody', who is not in the class" in grade("--rubric", "r.toml").stderr


def test_the_grades_are_not_written_among_the_boards(tmp_path):
    boards = shutil.copytree(ROOT / "examples" / "class" / "boards", tmp_path / "boards")
    before, submissions = set(boards.iterdir()), ROOT / "examples" / "class" / "submissions"
    done = CliRunner().invoke(main, ["grade", str(submissions), "--boards", str(boards), "--out", f"{boards}/."])
    assert (done.exit_code, set(boards.iterdir())) == (2, before)
    assert "--out must not be" in done.output

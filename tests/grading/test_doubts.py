"""Scores that are withheld, and the feedback on those that are not."""

from fractions import Fraction

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.oracles import cells, forced, forced_at, small_boards

import exactmines as em
from exactmines.claims.coordinates import Coordinates
from exactmines.formats import ReadOptions, parse_layout
from exactmines.formats.problems import parse_problem
from exactmines.grading import bugs
from exactmines.grading.games import GameTask
from exactmines.grading.marking import grade_student, marker_of_files
from exactmines.grading.model import Handed, Student
from exactmines.grading.pages import Pages, class_report
from exactmines.grading.positions import PositionTask
from exactmines.grading.problems import ProblemTask
from exactmines.grading.rubric import Rubric, Terms, parse_rubric
from exactmines.grading.sampling import in_plain_words
from exactmines.grading.scoring import score_game
from exactmines.grading.shapes import shapes
from exactmines.grading.tasks import load_task
from exactmines.strategies.risk.models import LogNumber

CORNER = em.Board.from_rows(["1??", "???"], mines=1)  # (0, 2) and (1, 2) are safe
CHAIN = "4 vars: 1 of {0 1}, 1 of {1 2}, 1 of {2 3}, given 0 = false"


def graded(text, rubric="", task=None, name="s"):
    student = Student(name, name, files={"b": Handed("b.txt", text.encode)})
    tasks = {"b": task or PositionTask(CORNER, None)}
    return grade_student(student, tasks, marker_of_files(tasks), parse_rubric(rubric.encode()), (), f"{name}.html")


def mark(*args, **keywords):
    return graded(*args, **keywords).marks[0]


def printed(safe, mines=()):
    return "".join([*(f"{cell} is safe\n" for cell in safe), *(f"{cell} is a mine\n" for cell in mines)])


@pytest.mark.parametrize(
    ("text", "why", "as_read"),
    [
        ("(0,2) is safe\n(1,2) looks fine to me", 'line 2, "(1,2) looks fine to me"', Fraction(1, 2)),
        ("safe: (0,2) (1,2)\n(0,2) is a mine", 'line 1, "safe: (0,2) (1,2)"; line 2, "(0,2) is a mine"', 0),
        ("(0,2) is safe\nTraceback (most recent call last):", "crashed", Fraction(1, 2)),
        ("safe: (2,0) (2,1)", "far better as x,y", 0),
        ("safe: [Point[x=0,y=2], Point[x=1,y=2]]", 'axes = "x=row"', 0),
    ],
)
def test_a_doubtful_score_waits_until_the_rubric_settles_it(text, why, as_read):
    withheld = mark(text)
    assert (withheld.status, withheld.score) == ("withheld", None)
    assert why in " ".join(withheld.review)
    for rubric, score in ("accept = true", as_read), ("score = 0.25", Fraction(1, 4)):
        assert (mark(text, rubric).score, list(mark(text, rubric).review)) == (score, [])


@pytest.mark.parametrize(
    ("text", "score"),
    [("safe: (0,2) (1,2)\n(1,1) puzzles me", 1), ("My solver\n(0,2) is safe", Fraction(1, 2)), ("mines: (0,2)", 0)],
)
def test_a_score_beyond_doubt_is_given(text, score):
    assert (mark(text).score, list(mark(text).review)) == (score, [])


ANSWERS = [
    "Known safes: {(0, 2), (1, 2)}\nKnown mines: set()",
    "safe: (0,2) (1,2)",
    "Safe cells:\n(0,2)\n(1,2)",
    "1?S\n??S",
    "=== Final answer ===\n(0,2) is safe\n(1,2) is safe",
    '{\n"safe": [[0, 2], [1, 2]],\n"mines": []\n}',
]


@pytest.mark.parametrize("answer", ANSWERS)
@pytest.mark.parametrize(
    "earlier",
    [
        "DEBUG: mine at (0, 1)",
        "iteration 1: mines = {(0, 1)}",
        "Trying a layout\nmines: {(0, 1)}",
        "INFO (0, 0) is a mine",
    ],
)
def test_marks_that_are_lost_above_the_final_answer_wait(earlier, answer):
    withheld = mark(f"{earlier}\n{answer}")
    assert withheld.score is None
    assert f'"{earlier.splitlines()[-1]}"' in withheld.review[0]
    assert (mark(answer).score, mark(f"{earlier}\n{answer}", "accept = true").score) == (1, 0)


@pytest.mark.parametrize(
    "answer", ["safes: (0,2)\nmines: none", "1?S\n???", "Answer\n(0,2) is safe", "safes: (1,3) (2,3)\nmines: none"]
)
def test_a_final_answer_waits_even_if_it_is_partial_or_counted_from_1(answer):
    assert mark(f"mine at (0, 1)\n{answer}").score is None


@pytest.mark.parametrize(
    "text",
    [
        "mines: (0,1)\nsafe: (0,2) (1,2)",
        "Known mines: {(0, 1)}\nKnown safes: {(0, 2), (1, 2)}",
        "Mines:\n(0,1)\n\nSafe:\n(0,2)\n(1,2)",
        "FLAG (0,1)\nCell (0,2) is safe\nCell (1,2) is safe",
        "mine: (0,1)\nsafe: (0,2)\nsafe: (1,2)",
        "Final answer\n(0,1) is a mine\n(0,2) is safe\n(1,2) is safe",
        "safes: (0,2)\nmines: (0,1)\nsafes: (0,2) (1,2)\nmines: (0,1)",
        '{"mines": [[0, 1]], "safe": [[0, 2], [1, 2]]}',
    ],
)
def test_a_fault_within_the_answer_costs_its_marks(text):
    assert (mark(text).score, list(mark(text).review)) == (0, [])


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("DEBUG: 0 = true\nforced: 1=T, 2=F, 3=T", None),
        ("0 = true\nFinal answer:\n1=T\n2=F", None),
        ("true: [0]\ntrue: [1, 3]\nfalse: [2]", None),
        ("0 = true\n1=T\n2=F\n3=T", 0),
        ("true: [0, 1, 3]\nfalse: [2]", 0),
    ],
)
def test_the_same_holds_for_assignments(text, score):
    marked = mark(text, task=ProblemTask(parse_problem(CHAIN), None))
    assert (marked.score, "line 1," in "".join(marked.review)) == (score, score is None)


def scores(*files):
    """Of one student, who handed in a text for each task."""
    handed = {str(at): Handed("b.txt", text.encode) for at, (_, text) in enumerate(files)}
    tasks = {str(at): task for at, (task, _) in enumerate(files)}
    grade = grade_student(Student("s", "s", files=handed), tasks, marker_of_files(tasks), Rubric(), (), "")
    return [each.score for each in grade.marks]


@given(small_boards(possible=True), st.sampled_from(Coordinates().others()))
def test_a_right_answer_in_any_convention_never_loses_marks(board, used):
    safe, mines = ([used.pair(cell, board.height) for cell in found] for found in forced(board))
    assert mark(printed(safe, mines), task=PositionTask(board, None)).score in (1, None)


@pytest.mark.parametrize("used", Coordinates().others())
def test_nor_does_a_short_game(used):
    layout = parse_layout(b"start: 0,0\n...\n..*\n...\n...\n")
    log = "".join(f"open {used.pair(cell, 4)}\n" for cell in [(0, 0), (0, 2)])
    assert scores((GameTask(layout, "b", None), log)) in ([1], [None])


def test_a_students_files_are_weighed_together():
    task, half, full = PositionTask(CORNER, None), "(2,3) is safe", "safe: (1,3) (2,3)"
    assert scores((task, half)) == [0]
    assert scores((task, half), (task, half)) == [None, None]
    assert scores((task, full), (task, half), (task, "(9,9) is safe"), (task, "1?S\n??S")) == [None, None, 0, 1]
    assert scores((task, full), *[(task, "safe: (0,2) (1,2)")] * 2) == [0, 1, 1]


def test_one_variable_counted_from_1_waits():
    assert mark("2 = true", task=ProblemTask(parse_problem("2 vars: 1 of {1}"), None)).score is None


def test_a_fault_quotes_its_line_and_reasons_have_the_students_cells():
    grade = graded("hello\n(3,2) is safe\n(3,1) is a mine", "coords = 'x,y'\nbase = 1")
    (remark,) = grade.marks[0].remarks
    assert list(remark.lines) == [(3, "(3,1) is a mine")]
    assert remark.sentences[1] == "(0, 2) [your (3, 1)] is safe."
    assert "(0, 0) [your (1, 1)]" in remark.steps[-1].text
    assert b"<code>(3,1) is a mine</code>" in Pages().student(grade)


@pytest.mark.parametrize("others", ["(1,2) looks fine to me", "(0,2) looks fine to me\n(1,2) looks fine to me"])
def test_one_suggested_entry_mends_every_student_with_that_shape(others):
    texts = {"a": "(1,2) is safe\n(0,2) looks fine to me", "b": ("(0,2) is safe\n" * ("\n" not in others)) + others}
    grades = [graded(text, name=name) for name, text in texts.items()]
    (shape,), more = shapes(grades, 5)
    assert (len(shape.students), shape.waiting, more) == (2, 2, 0)
    scores = [graded(texts["a"], entry.toml).score for entry in shape.entries]
    assert scores == [1, 0, Fraction(1, 2)]  # safe, a mine, noise
    assert graded(texts["b"], shape.entries[0].toml).score == 1
    assert b"looks fine to me" in class_report(grades, notes=(), strays=())


@pytest.mark.parametrize(
    ("rows", "total", "text", "bug"),
    [
        (["1??", "???"], 1, printed([(0, 1), (0, 2), (1, 0), (1, 1), (1, 2)]), bugs.ALL_SAFE),
        (["1??", "???"], 1, printed([(0, 1), (0, 2), (1, 0), (1, 1)]), None),
        (["1??", "???"], 1, printed([(2, 0), (2, 1)]), bugs.AXES_SWAPPED),
        (["1??", "???"], 1, "", None),
        (["?0????"], 3, printed([(0, 0), (0, 2)]), bugs.TOTAL_IGNORED),
        (["?0????"], 3, printed([(0, 0)]), None),
        (["?0?1?"], None, printed([(0, 0), (0, 2)]), bugs.ONE_PASS),
        (["?0?1?"], None, printed([(0, 0), (0, 2)], [(0, 4)]), None),
    ],
)
def test_a_bug_is_named_only_on_its_exact_answer(rows, total, text, bug):
    assert mark(text, task=PositionTask(em.Board.from_rows(rows, mines=total), None)).bug == bug


def test_one_pass_is_no_bug_where_the_level_asks_no_more():
    task = PositionTask(em.Board.from_rows(["?0?1?"]), None)
    assert mark(printed([(0, 0), (0, 2)]), "level = 'count'", task).bug is None


@given(small_boards(possible=True))
def test_what_is_said_of_a_weaker_solver_is_true(board):
    task = PositionTask(board, None)
    found = {level: tuple(map(set, forced_at(board, level))) for level in ("count", "window", "clues", "total")}
    for answer in found.values():
        bug = mark(printed(*answer), task=task).bug
        assert bug is None or answer != found["total"]
        assert bug != bugs.TOTAL_IGNORED or answer == found["clues"]
        assert bug != bugs.ONE_PASS or answer == found["count"] != found["clues"]
        assert bug != bugs.ALL_SAFE or answer[0] == set(cells(board, "?"))


def test_an_inverted_answer_is_not_taken_for_one_counted_from_1():
    task = ProblemTask(parse_problem(CHAIN), None)
    inverted, shifted = mark("1=F 2=T 3=F", task=task), mark("2=T 3=F 4=T", task=task)
    assert (inverted.score, inverted.bug, list(inverted.review)) == (0, bugs.INVERTED, [])
    assert (shifted.score, shifted.bug) == (None, None)
    assert "from 1" in shifted.review[0]


def test_a_games_score_shows_its_formula():
    score, words = score_game(33, 3, 40, 2, 1, Terms(guess_penalty=Fraction(1, 10)))
    assert score == Fraction(11, 20)
    assert words.endswith("The score is 30 / 40 - 0.1 \N{MULTIPLICATION SIGN} 2.")


@pytest.mark.parametrize(
    ("probability", "words"),
    [
        (LogNumber.of(Fraction("0.408")), "4 in 10 runs"),
        (LogNumber.of(Fraction("0.999")), "nearly every run"),
        (LogNumber.of(Fraction("0.0123")), "1 run in 81,"),
        (LogNumber.of(Fraction("2.00e-5")), "1 run in 50,000, so bad luck is unlikely"),
        (LogNumber(gmpy2.mpfr("-9e22")), "less than once in a million"),
        (LogNumber.of(Fraction("0")), "never"),
    ],
)
def test_probabilities_in_plain_words(probability, words):
    assert words in in_plain_words(probability)


def test_an_impossible_board_tells_how_its_symbols_were_read(tmp_path):
    (tmp_path / "b.txt").write_text("1 x x\n1 1 3\n0 0 0\n")
    with pytest.raises(em.Contradiction, match="--symbols changes that"):
        load_task(tmp_path / "b.txt", ReadOptions(), None)[0].prepare(Terms())


def test_a_fatal_move_quotes_its_line(tmp_path):
    (tmp_path / "g.txt").write_text("start: 0,0\n...\n..*\n")
    (remark,) = mark("open (0,0)\nOPEN (1,2)", task=load_task(tmp_path / "g.txt", ReadOptions(), None)[0]).remarks
    assert list(remark.lines) == [(2, "OPEN (1,2)")]

"""What students and instructors are told when work is missing, broken or held, and how the pages hold many boards."""

import json
import shlex
import sys
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from support.browsing import DESKTOP, PHONE, browser, visit  # noqa: F401
from support.grading import BOARD, Graded, words
from support.systems import posix

from exactmines.claims.coordinates import Coordinates
from exactmines.core.board import Board
from exactmines.grading.bugs import ONE_PASS
from exactmines.grading.model import Grade, Mark, Student
from exactmines.grading.pages import Pages, class_report
from exactmines.grading.positions import PositionTask

RIGHT = "safe: (0,2) (1,2)"
TRACE = 'Traceback (most recent call last):\n  File "a.py", line 2, in <module>\n    x[3]\nIndexError: no such cell\n'
PRINTED_A4 = {"viewport": {"width": 680, "height": 1000}}


def test_a_file_without_an_answer_says_what_was_looked_for_and_what_to_do(tmp_path):
    graded = Graded(tmp_path, {"al/b2.txt": "", "al/b3.txt": TRACE, "al/b4.txt": f"{RIGHT}\n{TRACE}"})
    expected = ["such as b1.txt", "b2.txt holds no answer", "IndexError: no such cell", "IndexError: no such cell"]
    for test, text in zip(graded.results()["tests"], expected, strict=True):
        for phrase in text, "Grading looks for", "hand it in again":
            assert phrase in test["output"]
            assert phrase in graded.page()
    assert graded.page().count("hand it in again") == 4
    assert "Traceback" not in graded.summary + words(graded.look)


def test_a_right_answer_gets_no_advice(tmp_path):
    graded = Graded(tmp_path, {"al/b1.txt": RIGHT, "al/b2.txt": ""}, {"b1": BOARD, "b2": "mines: 1\n1?\n??\n"})
    assert "hand it in again" not in graded.page()


def test_each_board_is_told_in_its_own_coordinates(tmp_path):
    files, rubric = {"al/b1.txt": "safe: (0,2)", "al/b2.txt": "safe: (3,1)"}, '[boards.b2]\ncoords = "x,y"\nbase = 1'
    graded = Graded(tmp_path, files, {"b1": BOARD, "b2": BOARD}, rubric)
    top, first, second = graded.page().split("Position, at level")
    assert "declared for b2 are x,y from 1" in top
    assert "The declared coordinates are row,col from 0" in first
    assert "Missed: (1, 2)." in first
    assert "The declared coordinates are x,y from 1" in second
    assert "Missed: (1, 2) [your (3, 2)]." in second
    assert "x,y from 1, origin top left, on b2." in graded.results()["output"]
    boards = json.loads((graded.out / "grades.json").read_bytes())["students"][0]["boards"]
    assert [board["coordinates"]["order"] for board in boards] == ["row,col", "x,y"]


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"al/b1.txt": RIGHT, "al/bored2.txt": RIGHT}, Fraction(1, 4)),
        ({"al/answers.txt": RIGHT}, 0),
        pytest.param(
            {'a "l/b1.txt': RIGHT, 'a "l/b2.txt': TRACE, 'a "l/b3.txt': f"{RIGHT}\n{TRACE}"},
            Fraction(1, 2),
            marks=posix,
        ),
    ],
)
def test_the_reports_own_entry_settles_a_student(tmp_path, files, score):
    files, rubric = {**files, "bo/b1.txt": RIGHT}, "[students.al.boards.b1]\npoints = 1\n"
    before = Graded(tmp_path, files, rubric=rubric)
    assert before.grades[0].score is None
    after = Graded(tmp_path, files, rubric=rubric + rubric_entries(before))
    assert after.grades[0].score == score
    assert words(after.look) == "Needs a look Nothing."
    assert "to look at" not in after.summary


@pytest.mark.parametrize(
    ("board", "answer", "keys"),
    [
        ("mines: 1\n1??\n???", "safe: (1,3) (2,3)", ["base = 1"]),
        ("mines: 1\n1???\n????", "safe: (3,1) (4,1) (3,2) (4,2)", ['coords = "x,y"', "base = 1"]),
        ("2 vars: 1 of {1}", "2 = true", ["score = 1.0"]),
    ],
)
def test_the_entry_for_other_coordinates_declares_them(tmp_path, board, answer, keys):
    files, boards = {"al/b.txt": answer, "bo/b.txt": ""}, {"b": board}
    entry = rubric_entries(Graded(tmp_path, files, boards))
    assert entry.splitlines() == ['[students."al"]', *keys]
    assert Graded(tmp_path, files, boards, rubric=entry).grades[0].score == 1


def rubric_entries(graded):
    return "\n".join(entry.text for entry in graded.look.iterfind(".//pre/code"))


def test_a_misnamed_file_holds_only_the_boards_that_it_could_answer(tmp_path):
    files = {"al/b1.txt": RIGHT, "al/b2.txt": RIGHT, "al/bored3.txt": RIGHT}
    graded = Graded(tmp_path, files, rubric="[students.al.boards.b3]\nscore = 1")
    assert [mark.score for mark in graded.grades[0].marks] == [1, 1, 1, None]
    assert rubric_entries(graded) == '[students."al"]\nboards."b4".accept = true'


def test_the_whole_problem_is_shown(tmp_path):
    constraints = [f"1 of {{{at} {at + 1}}}" for at in range(150)] + [f"10 of {{{' '.join(map(str, range(20)))}}}"]
    problem = "\n".join(["151 vars:", *constraints, "given 0 = false"])
    page = Graded(tmp_path, {"al/p.txt": "1 = true"}, {"p": problem}).page()
    assert "151 variables" in page
    assert " ".join([*constraints, "given 0 = false"]) in page


@pytest.mark.parametrize(
    ("name", "code", "cause", "needs_a_look"),
    [
        ("other.py", "", "there is no solver.py", True),
        ("solver.py", "", "has no solve in", True),
        ("solver.py", "def solve(:", "SyntaxError", True),
        ("solver.py", "def solve(board):\n    return {}[board.width]", "KeyError", False),
    ],
)
def test_a_failure_on_every_board_is_said_once(tmp_path, name, code, cause, needs_a_look):
    boards = {f"b{width}": f"1{'?' * width}\n" for width in range(1, 6)}
    graded = Graded(tmp_path, {f"al/{name}": code}, boards, player="solver.py:solve")
    page = graded.page()
    assert page.count(cause) == 1
    assert page.index("On all 5 boards") < page.index(cause) < page.index("solve in a file named solver.py")
    assert words(graded.look).count(cause) == (graded.out / "grades.csv").read_text().count(cause) == needs_a_look
    assert graded.summary.count(cause) == 1 + needs_a_look  # a class of one also has its scores listed
    after = Graded(tmp_path, {}, boards, rubric_entries(graded), player="solver.py:solve")
    assert (after.grades[0].score, words(after.look)) == (0, "Needs a look Nothing.")


def test_crashes_on_two_lines_are_two_failures(tmp_path):
    code = "def solve(board):\n    if board.width < 4:\n        return {}[0]\n    return {}[0]"
    boards = {f"b{width}": f"1{'?' * width}\n" for width in range(1, 5)}
    page = Graded(tmp_path, {"al/solver.py": code}, boards, player="solver.py:solve").page()
    assert page.index("On b1 and b2") < page.index("line 3") < page.index("On b3 and b4") < page.index("line 4")


def test_a_command_that_crashes_is_quoted_by_its_error(tmp_path):
    graded = Graded(tmp_path, {"al/a.py": "print('hello')\n[][3]"}, agent=shlex.join([sys.executable, "a.py"]))
    assert 'It printed "IndexError: list index out of range".' in graded.grades[0].marks[0].summary


def test_a_command_that_prints_no_answer_is_told_the_usual_line(tmp_path):
    graded = Graded(tmp_path, {"al/a.py": "print('hello')"}, agent=shlex.join([sys.executable, "a.py"]))
    assert "The program's output could not be read" in graded.page()
    assert graded.page().count('lines such as "(2, 5) is safe"') == 1


def test_a_page_for_a_program_speaks_of_no_file_and_no_coordinates(tmp_path):
    code = "import types\ndef solve(board):\n    return types.SimpleNamespace(safe={(0, 2)}, mines=set())"
    graded = Graded(tmp_path, {"al/solver.py": code}, rubric='coords = "x,y"', player="solver.py:solve")
    told = graded.page() + graded.summary + graded.results()["output"]
    assert graded.grades[0].score == Fraction(1, 2)
    assert graded.page().count("solver.py") == 1
    for phrase in "file", "coordinates", "[your", "x,y":
        assert phrase not in told.replace(str(tmp_path), "")


def many_boards(name="al", **fields):
    usual = {"kind": PositionTask.kind, "level": "total", "points": Fraction(1), "status": "graded", "summary": ""}
    marks = [
        Mark(name=f"{name}{at}", file=name, score=Fraction(at, 29), board=Board(["1?"]), missed={(0, 1)}, **usual)
        for at in range(30)
    ]
    return Grade(Student(name, name), Coordinates(), [replace(mark, **fields) for mark in marks], "al.html")


def test_a_bug_on_many_boards_leads_the_page_once():
    page = words(ElementTree.fromstring(Pages().student(many_boards(bug=ONE_PASS))).find(".//main"))
    assert page.count(ONE_PASS.advice) == page.count("The level is") == 1
    assert page.index(ONE_PASS.advice) < page.index("al0")


def test_a_crash_in_some_runs_of_many_boards_leads_the_page_once():
    grade = many_boards(ran=True, failure="Game 2: The program raised KeyError.", details="the student's line")
    page = words(ElementTree.fromstring(Pages().student(grade)).find(".//main"))
    assert page.count("KeyError") == page.count("the student's line") == 1
    assert page.index("KeyError") < page.index("al0")


@pytest.mark.parametrize(("device", "media"), [(DESKTOP, "screen"), (PHONE, "screen"), (PRINTED_A4, "print")])
def test_long_names_and_many_boards_leave_every_score_in_sight(tmp_path, visit, device, media):  # noqa: F811
    grade = many_boards("W" * 120, review=["W" * 120], late=True)
    pages = {"page.html": Pages().student(grade), "report.html": class_report([grade], notes=(), strays=["W" * 120])}
    for name, data in pages.items():
        (tmp_path / name).write_bytes(data)
        page = visit((tmp_path / name).as_uri(), device=device)
        page.emulate_media(media=media)
        # On a screen, the counts after each board's mean may be scrolled to.
        scores = "td, li" if media == "print" else ".boards td, #students td, .marks li, #scores td:nth-child(2)"
        edges = page.eval_on_selector_all(scores, "all => all.map(each => each.getBoundingClientRect().right)")
        assert len(edges) >= 30
        assert max(*edges, page.evaluate("document.documentElement.scrollWidth")) <= device["viewport"]["width"]

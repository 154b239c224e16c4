"""The feedback pages and the class report."""

import re
from base64 import b64encode
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from xml.etree import ElementTree

import pytest

from exactmines.analysis.explain.steps import Step
from exactmines.claims.coordinates import Coordinates
from exactmines.claims.crosscheck import Checker, Claims, faults
from exactmines.core.board import Board
from exactmines.grading.games import GameTask
from exactmines.grading.model import Grade, Ignored, Mark, Remark, Student
from exactmines.grading.pages import Pages, class_report, percent, points
from exactmines.grading.positions import PositionTask
from exactmines.grading.problems import ProblemTask

# (1, 0) and (1, 2) are mines, (1, 1) and (1, 3) are safe, and the corners below are undecided.
BOARD = Board(["1211000000", "????000000", "??????????", "??????????"])
HOSTILE = "</title><script>alert(1)</script><img src=x onerror='a'> \"&amp; {{ 7*7 }}"


def bare(name="one", **fields):
    usual = {
        "kind": PositionTask.kind,
        "level": "total",
        "points": Fraction(10),
        "status": "graded",
        "score": Fraction(1, 2),
    }
    return Mark(name=name, **{**usual, "summary": "A summary.", **fields})


def marked(board=BOARD, *, safe=(), mines=(), level="total", **fields):
    checker, claims = Checker(board, level=level), Claims(safe=safe, mines=mines)
    check = checker.check(claims)
    remarks = []
    for fault in faults(claims, check)[:6]:
        why = checker.reason(fault.cell)
        clues = why.clues if why else frozenset()
        remarks.append(Remark(fault.verdict, [str(why)], board, fault.cell, clues, checker.counterexample(fault)))
    return bare(board=board, safe=claims.safe, mines=claims.mines, remarks=remarks, **vars(check), **fields)


def graded(*marks, name="Ada Example", **student):
    return Grade(Student(name, name, **student), Coordinates(), marks, f"{name}.html")


def parsed(page):
    """The pages are also XML, whose parser forgives nothing."""
    return ElementTree.fromstring(page)


def page_of(*marks, **fields):
    return parsed(Pages().student(graded(*marks, **fields)))


def report_of(*grades, notes=(), strays=()):
    return parsed(class_report(grades, notes=notes, strays=strays))


def words(element):
    return " ".join("".join(element.itertext()).split())


def table(element):
    return [[words(cell) for cell in row] for row in element.findall(".//tbody/tr")]


def stamped(svg):
    """The cells that bear each sign."""
    return {
        line.get("class"): {tuple(map(int, point.split(",")))[::-1] for point in line.get("points").split()}
        for line in svg.iter("polyline")
    }


def pictures(page):
    return page.findall(".//div[@class='board']/svg")


@pytest.fixture(scope="module")
def mixed():
    return marked(safe=[(1, 0), (1, 1), (3, 0), (1, 3), (9, -1)], mines=[(1, 3), (3, 9)], file="one.txt")


def test_claims_stand_where_they_were_made(mixed):
    page = page_of(mixed)
    signs = stamped(pictures(page)[0])
    assert signs["wrong"] == {(1, 0), (1, 3)}
    assert signs["correct"] == {(1, 1)}
    assert signs["unproven"] == {(3, 0), (3, 9)}
    assert signs["missed"] == mixed.missed
    assert (signs["tS"], signs["tM"], signs["both"]) == ({(1, 0), (1, 1), (3, 0)}, {(3, 9)}, {(1, 3)})
    assert "Off the board, and so wrong: (9, -1)." in words(page)


def test_the_drawn_board_is_the_board():
    board = Board(["F2?S0", "?8??F"])
    page = page_of(bare(board=board))
    ground = page.find(f".//g[@id='{page.find('.//use').get('href')[1:]}']")
    rows = [["0"] * board.width for _ in board.rows]
    for col, row, length in re.findall(r"M(\d+) (\d+)h(\d+)", ground.find("path[@class='covered']").get("d")):
        rows[int(row)][int(col) : int(col) + int(length)] = "?" * int(length)
    for sign, cells in stamped(ground).items():
        for row, col in cells:
            rows[row][col] = sign[1]
    assert tuple(map("".join, rows)) == board.rows
    assert [text.text for text in ground.iter("text")] == ["01234", "01"]


def test_remarks_show_their_clues_and_counterexamples(mixed):
    articles = page_of(mixed).findall(".//article")
    assert len(articles) == len(mixed.remarks) == 5
    for remark, article in zip(mixed.remarks, articles):
        if remark.cell == (9, -1):
            assert not pictures(article)
            continue
        near, whole = map(stamped, pictures(article))
        assert near["focus"] == whole["focus"] == {remark.cell}
        assert near.get("lit", set()) == remark.clues
        assert whole["mine"] == remark.counterexample.mines


def test_a_remark_lists_its_steps(mixed):
    steps = [Step(kind="suppose", text="<b>Suppose.", depth=1), Step(kind="deduce", text="So (1, 2).")]
    page = page_of(replace(mixed, remarks=[mixed.remarks[0]._replace(steps=steps)]))
    items = [(item.get("class"), item.text) for item in page.findall(".//article//ol/li")]
    assert items == [("depth-1", "<b>Suppose."), ("depth-0", "So (1,\N{NO-BREAK SPACE}2).")]


def test_pages_are_self_contained_and_every_reference_resolves(mixed):
    grade = graded(mixed, replace(mixed, name="two"), replace(mixed, name="three", kind=GameTask.kind))
    for page in parsed(Pages().student(grade)), report_of(grade):
        ids = [element.get("id") for element in page.iterfind(".//*[@id]")]
        assert len(ids) == len(set(ids))
        links = {element.get("href") for element in page.iterfind(".//*[@href]")} - {"feedback/Ada%20Example.html"}
        assert links <= {f"#{name}" for name in ids}
        style = page.find(".//style").text
        assert set(re.findall(r"url\(#?(.*?)\)", style)) == {marker.get("id") for marker in page.iter("marker")}
        assert set(stamped(page)) <= set(ids)
        digest = b64encode(sha256(style.encode()).digest()).decode()
        policy = page.find(".//meta[@http-equiv='Content-Security-Policy']").get("content")
        assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}'")
        assert not page.findall(".//*[@style]")


def test_a_page_does_not_depend_on_those_before_it(mixed):
    pages, grade = Pages(), graded(mixed)
    pages.student(graded(marked(Board(["1?", "??"]), safe=[(1, 1)]), mixed, name="Bo Example"))
    assert pages.student(grade) == Pages().student(grade)


def test_hostile_text_stays_text():
    text = HOSTILE + "\0\x1b\u202e\udcff"
    lines = {"notes": [text], "review": [text], "ignored": [Ignored(3, text)], "remarks": [Remark("missed", [text])]}
    mark = bare(text, summary=text, file=text, level=text, late=True, board=BOARD, missed={(1, 1)}, **lines)
    grade = replace(graded(mark, name=text, review=[text]), page='a"b#c.html')
    report = report_of(grade, notes=[text], strays=[text])
    # The entry for the rubric has the name once more, with the escapes of TOML.
    for page, times, in_toml in (parsed(Pages().student(grade)), 12, 0), (report, 14, 1):
        assert not {"script", "img"} & {element.tag for element in page.iter()}
        assert words(page).count(HOSTILE + r"\x00\x1b\u202e\udcff") == words(page).count("alert") - in_toml == times
    assert report.find(".//td/a").get("href") == "feedback/a%22b%23c.html"


def test_no_score_is_not_zero():
    scores = {"empty": Fraction(0), "missing": Fraction(0), "unreadable": None, "too_large": None}
    page = page_of(*(bare(status, status=status, score=score, board=BOARD) for status, score in scores.items()))
    assert table(page) == [
        ["empty", "Empty", "0%", "0 of 10"],
        ["missing", "Missing", "0%", "0 of 10"],
        ["unreadable", "Unreadable", "no score", "? of 10"],
        ["too_large", "Too large", "no score", "? of 10"],
    ]
    assert "No score yet" in words(page.find(".//header"))
    assert len(pictures(page)) == 1


@pytest.mark.parametrize(
    ("share", "shown", "earned"),
    [
        (Fraction(0), "0%", "0"),
        (Fraction(1, 10**6), "<0.1%", "<0.01"),
        (Fraction(2, 3), "66.7%", "6.67"),
        (1 - Fraction(1, 10**30), ">99.9%", ">9.99"),
        (Fraction(1), "100%", "10"),
    ],
)
def test_rounding_never_reaches_either_end(share, shown, earned):
    assert (percent(share), points(10 * share, Fraction(10))) == (shown, f"{earned} of 10")


def test_other_coordinates_are_pointed_out_once(mixed):
    assert "name cells differently" not in words(page_of(mixed))
    own = replace(mixed, coordinates=Coordinates("x,y", 1))
    assert words(page_of(own, replace(own, name="two"))).count("name cells differently") == 1


def test_problems_list_their_variables():
    mark = bare(kind=ProblemTask.kind, correct={2, 10}, wrong={3}, missed={4}, safe={2, 3}, mines={3, 10})
    assert [code.text for code in page_of(mark).iter("code")] == ["3 = true and false", "4", "2 = false", "10 = true"]


def test_games_show_their_moves():
    mark = bare(kind=GameTask.kind, board=BOARD, correct={(0, 0)}, unproven={(0, 1), (0, 2)}, wrong={(1, 0)})
    page = page_of(replace(mark, hints=3, needless_hints=1))
    assert stamped(pictures(page)[0]) == {"proved": {(0, 0)}, "guess": {(0, 1), (0, 2)}, "fatal": {(1, 0)}}
    assert "1 fatal move 2 lucky guesses 1 proved move 3 hints, 1 needless" in words(page)


def test_a_huge_board_is_cropped_around_the_first_fault():
    board, missed = Board(["?" * 1000] * 1000), {(row, col) for row in range(100) for col in range(100)}
    remark = Remark("wrong", ["Why."], board, (990, 500), {(0, 0), (989, 500)})
    grade = graded(bare(board=board, wrong={(990, 500)}, missed=missed, remarks=[remark]))
    for page in Pages().student(grade), class_report([grade], notes=(), strays=()):
        assert len(page) < 30_000
        assert "rows 950 to 999, columns 475 to 524" in words(parsed(page))
        assert stamped(pictures(parsed(page))[0])["wrong"] == {(990, 500)}


def test_the_report_sums_up_the_class():
    report = report_of(
        graded(bare(board=BOARD, score=Fraction(1)), name="A"),
        graded(bare(board=BOARD, score=Fraction(999, 1000), missed={(1, 1)}, late=True), name="B"),
        graded(bare(board=BOARD, score=Fraction(0), missed={(1, 1)}, wrong={(1, 0)}, review=["Shifted?"]), name="C"),
        graded(bare(status="missing", score=Fraction(0), missed={(1, 1)}), name="D", review=["An odd file."]),
        graded(bare(status="unreadable", score=None, summary="Not text.", file="e.pdf"), name="E"),
        strays=["lost.txt"],
    )
    section = {element.get("id"): element for element in report.iter("section")}
    assert report.find(".//svg[@class='chart']").get("aria-label").endswith("2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1")
    assert table(section["scores"]) == [["one", "50%", "3", "·", "·", "1", "1", "·", "·"]]
    assert table(section["look"]) == [
        ["C", "one", 'Shifted? [students."C"] accept = true'],
        ["D", "", "An odd file."],
        ["E", "one e.pdf", 'Unreadable Not text. [students."E"] score = 0'],
    ]
    assert "lost.txt" in words(section["look"])
    assert table(section["hardest"]) == [["A (1, 0)", "1", "·", "·"], ["B (1, 1)", "·", "·", "2"]]
    assert stamped(pictures(report)[0])["tB"] == {(1, 1)}
    assert words(section["late"]) == "Late B: one"
    assert [row[1] for row in table(section["students"])] == ["100%", "99.9%", "0%", "0%", "no score"]


def test_a_class_without_scores_has_a_report():
    for grades in [], [graded(bare(status="too_large", score=None))]:
        assert "no score mean" in words(report_of(*grades))

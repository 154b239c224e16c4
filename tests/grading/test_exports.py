"""The files that grades become."""

import csv
import io
import json
from fractions import Fraction

import pytest

from exactmines.claims.coordinates import Coordinates
from exactmines.core.errors import BoardError, UsageError
from exactmines.grading.exports import grades_csv, grades_json, gradescope_results, page_names, prairielearn_results
from exactmines.grading.gradebook import Gradebook
from exactmines.grading.model import Grade, Mark, Remark, Student
from exactmines.grading.positions import PositionTask


def mark(name, score):
    return Mark(
        name=name,
        kind=PositionTask.kind,
        level="total",
        points=Fraction(2),
        status="unreadable" if score is None else "graded",
        score=None if score is None else Fraction(score),
        summary="the summary",
        correct={(0, 0), (0, 1)},
        remarks=[Remark("missed", ["(1, 1) is safe."])],
    )


def grade(key, *scores, ids=()):
    marks = [mark(f"b{at}", score) for at, score in enumerate(scores, 1)]
    return Grade(Student(key, key, ids), Coordinates(), marks, "page.html")


def rows(data, **dialect):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), **dialect))


def test_csv():
    header, *body = rows(grades_csv([grade("Zoë", 1, "1/3"), grade("bo", 1, None)]))
    zoe, bo = (dict(zip(header, row, strict=True)) for row in body)
    assert (zoe["student"], zoe["score"], zoe["points"], zoe["b2 score"]) == ("Zoë", "0.6667", "2.6667", "0.3333")
    assert (bo["status"], bo["score"], bo["points"], bo["b1 score"], bo["b2 score"]) == ("unreadable", "", "", "1", "")


@pytest.mark.parametrize("key", ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "\r=1", "\u200b=1", "\uff1d1", "a;=1"])
@pytest.mark.parametrize("delimiter", ",;")
def test_csv_holds_no_formula(key, delimiter):
    _, row = rows(grades_csv([grade(key, 1)]), delimiter=delimiter)
    assert not any(cell.lstrip(" \u200b").startswith(tuple("=+-@\t\r\uff1d")) for cell in row)


def test_json():
    (student,) = json.loads(grades_json([grade("=ada", "1/2", None)]))["students"]
    assert (student["student"], student["status"], student["score"]) == ("=ada", "unreadable", None)
    first = {"board": "b1", "status": "graded", "score": 0.5, "correct": 2, "missed": 0, "unproven": 0, "wrong": 0}
    assert student["boards"][0].items() >= first.items()
    assert student["boards"][1]["score"] is None


def test_gradescope():
    waiting = json.loads(gradescope_results(grade("ada", 1, "1/4", None)))
    assert waiting["output"].startswith("NOT FINAL")
    assert not any("score" in part for part in (waiting, *waiting["tests"]))
    results = json.loads(gradescope_results(grade("ada", 1, "1/4")))
    assert (results["score"], results["output_format"]) == (2.5, "text")
    assert [(test["score"], test["status"]) for test in results["tests"]] == [(2, "passed"), (0.5, "failed")]
    assert results["tests"][1]["output"] == "the summary\nMissed: (1, 1) is safe."


def test_prairielearn():
    results = json.loads(prairielearn_results(grade("ada", 1, "1/2")))
    assert (results["gradable"], results["score"], results["tests"][1]["points"]) == (True, 0.75, 1)
    results = json.loads(prairielearn_results(grade("ada", 1, None)))
    assert (results["gradable"], results.get("score"), results["format_errors"]) == (False, None, ["b2: the summary"])


def test_page_names():
    plain = ["ada", "Zoë O'Doe", "Doe, Jo (7)", "jo@example.edu"]
    odd = ["", ".", "..", "../x", "a/b", "a\\b", "a:b", "a_b.", "CON", "nul.txt", "Bo", "bo", "é" * 300, "\udc80", "-x"]
    stems = page_names(plain + odd)
    assert [stems[key] for key in plain] == plain
    assert len({stem.casefold() for stem in stems.values()}) == len(stems)
    assert stems == page_names(reversed(plain + odd))
    for stem in stems.values():
        assert 0 < len(stem.encode()) < 200
        assert not set(stem) & set('/\\:*?"<>|')
        assert stem == stem.strip(" .-")
        assert stem.split(".")[0].upper() not in ("CON", "NUL")


CANVAS = """Student,ID,SIS User ID,Section,Essay (11),Mines (12),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,20.00,(read only)
"Doe, Zoë",1,002,"A",4.50,{},90
"Doe, Zoë",2,001,A,,{},
"Roe, Al",3,003,A,,7,
"Poe, Bo",4,004,A,,EX,
"""
CLASS = [
    grade("x", 1, ids=["canvas:2", "2"]),
    grade("y", "1/3", ids=["canvas:1", "1"]),
    grade("Al Roe", None),
    grade("Bo Poe", 0),
    grade("visitor", 1),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac-roman"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_grades_change(encoding, delimiter, newline):
    def saved(*cells):
        mark = "\ufeff" if encoding == "utf-16-be" else ""
        return (mark + CANVAS.format(*cells)).replace(",", delimiter).replace("\n", newline).encode(encoding)

    data, notes = Gradebook(saved("", "3"), column="mines").filled(CLASS)
    assert data == saved("6.67", "20")
    assert [note.split(":")[0] for note in notes[1:]] == [
        "an earlier grade was replaced",
        "left as it was, for a person to decide",
        "left excused",
        "not in the gradebook",
    ]


@pytest.mark.parametrize("column", [None, "Quiz", "Current Score", "ID"])
def test_the_column_must_be_clear(column):
    with pytest.raises(UsageError, match=r"'Essay \(11\)', 'Mines \(12\)'$"):
        Gradebook(CANVAS.encode(), column=column)


def test_short_rows_and_no_maximum():
    book = Gradebook(b'Student,ID,Section,Mines (12)\nAda,1,"A"')
    assert book.filled([grade("Ada", 1, "1/2")])[0] == b'Student,ID,Section,Mines (12)\nAda,1,"A",3'


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        (
            'Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"\n'
            '"Participant 7","Jo Doe",Submitted,{},50.00,-\n',
            "12.5",
        ),
        (
            "Identifiant,Nom complet,Statut,Note,Note maximale,Dernière modification (note)\n"
            'Participant7,Jo Doe,Remis,{},"50,00",-\n',
            '"12,5"',
        ),
    ],
)
def test_moodle(text, cell):
    data, _ = Gradebook(text.format("").encode()).filled([grade("x", "1/4", ids=["moodle:7"])])
    assert data.decode() == text.format(cell)


def test_the_zeros_that_moodle_may_skip_are_named():
    book = Gradebook(b"Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Jo,,5\nParticipant 2,Al,0.00,5\n")
    _, notes = book.filled([grade("Jo", 0), grade("Al", 0)])
    assert notes[1:] == ["recent versions of Moodle skip a 0 in an upload, so check these afterwards: Jo"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ada\nbo", "neither"),
        ("Student,ID,Section\nAda,1,A", "no assignment"),
        ("Student,ID,Section,Mines (1)\n", "no students"),
        ("Student,ID,Section,Mines (1)\nDoe, Jo,1,A,5", "more cells"),
        ("Student,ID,Section,Mines (1)\nPoints Possible,,,ten\nJo,1,A,", "not a number"),
        ("Identifier,Grade,Maximum Grade\nParticipant 1,,5\nParticipant 2,,6", "differs"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Jo,,Good", "scale"),
    ],
)
def test_bad_gradebooks(text, cause):
    with pytest.raises(BoardError, match=cause):
        Gradebook(text.encode())

"""From a platform's download to its gradebook: groups, anonymity, text entries and those who wait."""

import csv
import json
import re
import sys
import zipfile
from contextlib import nullcontext

import pytest

from exactmines.core.errors import BoardError, UsageError
from exactmines.core.phrases import name_list
from exactmines.grading.classes import GradingJob, grade_class
from exactmines.grading.outfolder import out_folder
from exactmines.grading.submissions import read_groups, read_roster
from exactmines.grading.submissions.downloads import read_canvas_name

RIGHT, WRONG = "safe: (0,2) (1,2)", "mines: (0,2)"
CANVAS = """Student,ID,SIS Login ID,Section,Mines (7)
Points Possible,,,,10
"Doe, Zoë",1001,zoe,A,
"de_la Roe, Al",1002,al,A,
"Poe, Bo",1003,bo,A,
"Loe, Cy",1004,cy,A,
"""
ENGLISH = "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Last modified (grade)"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)"


def worksheet(groups, statuses=("",) * 4, header=ENGLISH):
    people = zip(range(5, 9), ("Zoë Doe", "Al de_la Roe", "Bo Poe", "Cy Loe"), statuses, groups, strict=True)
    rows = [f'Participant {n},{name},{n}@example.edu,"{status}",{group},,10.00,-' for n, name, status, group in people]
    return "\n".join([header, *rows])


@pytest.fixture(params=["folder", "zip"])
def grade(request, tmp_path):
    """Gives the gradebook's grades, parted by commas."""

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    def run(files, gradebook, boards=("b1",), results=None, **texts):
        with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
            for name, text in files.items():
                archive.write(write(f"in/{name}", text), name)
        for board in boards:
            write(f"boards/{board}.txt", "mines: 1\n1??\n???\n")
        given = {name: write(name, text) for name, text in {"gradebook": gradebook, **texts}.items()}
        download = tmp_path / ("in" if request.param == "folder" else "in.zip")
        job = GradingJob(download, tmp_path / "boards", tmp_path / "out", results=results, **given)
        outcome = grade_class(job, lambda *_: nullcontext(lambda _: None))
        assert all(each.student.review or each.marks[0].concerns for each in outcome.grades if each.score is None)
        rows = list(csv.reader((tmp_path / "out/gradebook.csv").read_text(encoding="utf-8").splitlines()))
        return ",".join(row[4 if gradebook.startswith("Student") else 5] for row in rows[-4:])

    return run


@pytest.mark.parametrize("header", [ENGLISH, GERMAN])
def test_moodle_teams_even_when_named_like_a_student(grade, header):
    files = {"Équipe 1_7_assignsubmission_file/b1.txt": RIGHT, "Zoë Doe_5_assignsubmission_file/b1.txt": WRONG}
    assert grade(files, worksheet(["Équipe_1", "Équipe_1", "Zoë Doe", "Zoë Doe"], header=header)) == "10,10,0,0"


def test_a_team_of_unknown_members_gives_nobody_a_grade(grade):
    assert grade({"Red_7_assignsubmission_file/b1.txt": RIGHT}, worksheet([""] * 4)) == ",,,"


@pytest.mark.parametrize(
    ("name", "folder"),
    [("Teilnehmer/in5", "Teilnehmerin"), ("Zoë O'Doe", "Zoe\u0308 ODoe"), ("Zoë Doe", "Red-Zoë Doe")],
)
def test_moodle_spells_names_its_own_way(grade, name, folder):
    sheet = worksheet([""] * 4).replace("Zoë Doe", name)
    assert grade({f"{folder}_5_assignsubmission_file/b1.txt": RIGHT}, sheet) == "10,0,0,0"


def test_late_teams_and_the_default_team(grade):
    files = {"Red_7_assignsubmission_file/b1.txt": RIGHT, "Default group_assignsubmission_file/b1.txt": RIGHT}
    sheet = worksheet(["Red", "Red", "Default group", "Blue"], ["Submitted - 2 days late"] * 2 + [""] * 2)
    assert grade(files, sheet, rubric="late_penalty = 0.5") == "5,5,10,0"


@pytest.mark.parametrize(
    "status",
    [
        "Entwurf (nicht abgegeben)",
        "下書き (未提出)",
        "Sin entrega - Plazo ampliado hasta: 1 de enero de 2046",
        "Reopened",
    ],
)
def test_statuses_that_wait(grade, status):
    files = {"Zoë Doe_5_assignsubmission_file/b1.txt": RIGHT, "Al de la Roe_6_assignsubmission_file/b1.txt": RIGHT}
    sheet = worksheet([""] * 4, [status, status, "Submitted for grading", "No submission - overdue by: 2 days"])
    assert grade(files, sheet, rubric='[students."Zoë Doe"]\naccept = true') == "10,,,0"


@pytest.mark.parametrize(
    ("groups", "cells"),
    [
        (None, "5,,,"),
        ("name,canvas_user_id,group_name\nZoë Doe,1001,Team_1\nAl,1002,Team_1\nBo,1003,Team_2\nCy,1004,", "5,5,0,0"),
        ("login;team\nzoe;team 1\nal;team 1\nbo;team 2", "5,5,0,"),
        ("id,group\n1001,Team 2\n1002,Team 2\n1003,Team 1\n1004,Team 1", "5,,,"),
    ],
)
def test_canvas_groups(grade, groups, cells):
    given = {"groups": groups} if groups else {}
    assert grade({"team_1_LATE_1001_5001_b1.txt": RIGHT}, CANVAS, rubric="late_penalty = 0.5", **given) == cells


def test_a_canvas_group_named_like_a_student(grade):
    assert grade({"poebo_1001_5001_b1.txt": RIGHT}, CANVAS) == "10,,,"


def test_own_names_leave_no_doubt(grade):
    files = {"doezoë_1001_5001_2_b1.txt": RIGHT, "de_laroeal_1002_5002_b1.txt": RIGHT}
    assert grade(files, CANVAS.replace("cy,A,", "cy,A,N/A")) == "10,10,0,N/A"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("team_1_1001_5001_b1.txt", ("team_1", "1001", "b1.txt")),
        ("team_1_1001_text.html", ("team_1", "1001", "text.html")),
        ("doejo_1001_5001_2024_b1.txt", ("doejo", "1001", "2024_b1.txt")),
        ("doejo_LATE_7_50_2024_b1.txt", ("doejo", "7", "2024_b1.txt")),
        ("LATE_anon_a1B2c_text.html", ("", "a1B2c", "text.html")),
    ],
)
def test_canvas_names(text, parts):
    found = read_canvas_name(text, {})
    assert (found.name, found.user, found.file) == parts


def test_anonymous_work_gives_nobody_a_zero(grade):
    assert grade({"anon_Xk3fQ_5001_b1.txt": RIGHT, "anon_12345_5002_b1.txt": WRONG}, CANVAS) == ",,,"


def test_text_entries(grade, tmp_path):
    files = {
        "doezoë_1001_text.html": f"<h1>Mines: Zoë</h1><p>b1:<br>{RIGHT}</p><h1>b2</h1><p>safe:&nbsp;(0,2) (1,2)</p>",
        "de_laroeal_1002_text.html": f"<p>{RIGHT}</p>",
        "poebo_1003_link.html": "<a href='x'>x</a>",
    }
    assert grade(files, CANVAS, boards=("b1", "b2")) == "10,,,0"
    assert "does not say which board" in (tmp_path / "out/grades.csv").read_text(encoding="utf-8")


def test_visibility(grade, tmp_path):
    rubric = '[boards.b2]\nvisibility = "visible"'
    grade({"poebo_1003_1_b1.txt": RIGHT}, CANVAS, boards=("b1", "b2"), results="gradescope", rubric=rubric)
    results = json.loads((tmp_path / "out/results/poebo.json").read_bytes())
    assert [each["visibility"] for each in (results, *results["tests"])] == ["after_published"] * 2 + ["visible"]


@pytest.mark.parametrize("answer", ["none", "safe: (0,1)", "mines: (0,1)\nKilled", "safe: (1,3) (2,3)", "junk"])
@pytest.mark.parametrize("visibility", [None, "hidden", "after_due_date"])
def test_results_give_nothing_away(grade, tmp_path, answer, visibility):
    def results(platform, rubric):
        grade({"poebo_1003_1_b1.txt": answer}, CANVAS, results=platform, rubric=rubric)
        return (tmp_path / "out/results/poebo.json").read_text()

    rubric = f"visibility = '{visibility}'" if visibility else ""
    assert not re.search(r"\([01], \d\)|%", results("prairielearn", rubric))
    gradescope = json.loads(results("gradescope", rubric))
    assert not re.search(r"\(\d, \d\)|%|points", gradescope["output"])
    assert {part["visibility"] for part in (gradescope, *gradescope["tests"])} == {visibility or "after_published"}
    if answer == "none":
        assert "0 correct, 2 missed" in results("prairielearn", rubric)
        assert "(0, 2)" in results("prairielearn", "visibility = 'visible'")


DATED = (
    "Identifier,Full name,Email address,Status,Allow submissions from,Due date,Cut-off date,Grade,Maximum grade,"
    "Grade can be changed,Last modified (grade)",
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Abgabebeginn,Fälligkeitsdatum,Letzte Abgabemöglichkeit,Bewertung,"
    "Bestwertung,Bewertung kann geändert werden,Zuletzt geändert (Bewertung)",
)


def waiting(header, dates, changeable=("Yes",) * 3, status="No submission"):
    cells = enumerate(zip(dates, changeable, strict=True))
    rows = [f'Participant {n},S{n},{n}@example.edu,{status},,"{date}",,,10.00,{can},-' for n, (date, can) in cells]
    return [bool(member.hold) for member in read_roster("\n".join([header, *rows]).encode()).members]


@pytest.mark.parametrize("header", DATED)
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Monday, 14 December 2020, 11:59 AM", "Monday, 14 December 2020, 1:00 PM"),
        ("Monday, November 30, 2020, 9:00 AM", "Tuesday, December 1, 2020, 9:00 AM"),
        ("Montag, 30. März 2020, 23:59", "Freitag, 1. Mai 2020, 09:00"),
        ("martes, 28 de enero de 2020, 23:59", "lunes, 3 de febrero de 2020, 23:59"),
        ("mardi 30 juin 2020, 23:59", "mercredi 1 juillet 2020, 23:59"),
        ("2020年 09月 30日(水曜日) 23:59", "2020年 10月 1日(木曜日) 23:59"),
        ("Monday, 14 December 2020, 11:59 PM", ""),
    ],
)
def test_a_later_due_date_waits(header, earlier, later):
    assert waiting(header, [earlier, later, earlier]) == [False, True, False]
    assert waiting(header, [later, earlier, later]) == [False] * 3
    assert waiting(header, [later, earlier], ["Yes"] * 2) == [True, False]


@pytest.mark.parametrize("header", DATED)
def test_dates_in_the_future_or_in_doubt_and_locked_grades_wait(header):
    past, future, unread = "1 May 2020, 9:00", "1 May 2999, 9:00", "1 lutego 2020, 9:00"
    assert waiting(header, [future] * 3) == [True] * 3
    assert waiting(header, [future] * 3, status="Submitted") == [False] * 3
    assert waiting(header, [future, future, past], status="Submitted") == [True, True, False]
    assert waiting(header, [unread, unread, "2 lutego 2020, 9:00"]) == [False, False, True]
    assert waiting(header, [past] * 3, ["Yes", "No", "Nein"]) == [False, True, True]


@pytest.mark.parametrize("text", ["name\nAl", "group\nA", "name,group\nAl,A\nAl,B", "name,group\nRoe, Al,A"])
def test_bad_groups(text):
    with pytest.raises(BoardError):
        read_groups(text.encode())


@pytest.mark.skipif(sys.platform == "win32", reason="there is no lock")
def test_one_run_at_a_time(tmp_path):
    with out_folder(tmp_path / "out") as first:
        first.add("a", b"1")
        with pytest.raises(UsageError, match="another grading"), out_folder(tmp_path / "out"):
            pass
    assert (tmp_path / "out/a").read_bytes() == b"1"


def test_names_with_commas():
    assert name_list(["Doe, Jo", "Roe, Al", "x"], 2) == "Doe, Jo; Roe, Al; and 1 more"


def moodle_feedback(tmp_path):
    """Each file's participant, as Moodle's importer splits a path, with the file's name and its content."""
    with zipfile.ZipFile(tmp_path / "out/moodle-feedback.zip") as archive:
        assert all("/" not in path and "\\" not in path and path[0] not in ".~" for path in archive.namelist())
        parts = {path: path.split("_", 4) for path in archive.namelist()}
        assert all(each[2:] == ["assignsubmission", "file", "feedback.html"] for each in parts.values())
        return sorted((int(each[1]), archive.read(path).decode()) for path, each in parts.items())


def test_moodles_feedback_zip_gives_each_student_with_a_score_their_own_page(grade, tmp_path):
    files = {"Zoë Doe_5_assignsubmission_file/b1.txt": RIGHT, "Al de_la Roe_6_assignsubmission_file/b1.txt": WRONG}
    sheet = worksheet([""] * 4, ["", "", "Draft (not submitted)", ""])
    sheet = sheet.replace("Cy Loe", "_./../x_5_assignsubmission_file_\\")
    grade(files, sheet)
    pages, first = moodle_feedback(tmp_path), (tmp_path / "out/moodle-feedback.zip").read_bytes()
    assert [number for number, _ in pages] == [5, 6, 8]
    assert pages[0][1] == (tmp_path / "out/feedback/Zoë Doe.html").read_text(encoding="utf-8")
    assert "Feedback for Al de_la Roe" in pages[1][1]
    with zipfile.ZipFile(tmp_path / "out/moodle-feedback.zip") as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
    grade(files, sheet)
    assert (tmp_path / "out/moodle-feedback.zip").read_bytes() == first


def test_a_moodle_teams_feedback_goes_to_its_members_and_not_to_its_id(grade, tmp_path):
    grade({"Red_7_assignsubmission_file/b1.txt": RIGHT}, worksheet(["Red", "Red", "Blue", "Blue"]))
    assert [number for number, page in moodle_feedback(tmp_path) if "Graded" in page] == [5, 6]


def test_only_a_moodle_download_gets_a_feedback_zip(grade, tmp_path):
    grade({"doezoe_1001_1_b1.txt": RIGHT}, CANVAS)
    assert not (tmp_path / "out/moodle-feedback.zip").exists()


def test_without_the_worksheet_no_page_can_reach_a_stranger_through_a_teams_id(grade, tmp_path):
    grade({"Red_7_assignsubmission_file/b1.txt": RIGHT}, CANVAS)
    assert not (tmp_path / "out/moodle-feedback.zip").exists()

"""Downloads and rosters. Most downloads are tried both as a folder and as a zip."""

import io
import os
import struct
import zipfile

import pytest
from support.systems import posix

from exactmines.core.errors import BoardError, UsageError
from exactmines.formats import TooLarge
from exactmines.grading.submissions import Member, collect, read_roster, tree
from exactmines.grading.submissions.names import Names

BOARDS = ["b1", "b2", "b10"]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name) if isinstance(name, str) else name, data, method)
    return buffer.getvalue()


def written(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


@pytest.fixture(params=["folder", "zip"])
def download(request, tmp_path):
    def make(files):
        if request.param == "zip":
            return written(tmp_path / "in.zip", zipped(files))
        for name, data in files.items():
            written(tmp_path / "in" / name, data)
        return tmp_path / "in"

    return make


def outcome(handed):
    try:
        return handed.load().decode()
    except BoardError as error:
        return type(error)


def read(path, boards=BOARDS, **options):
    """What each student handed in, and all that was collected."""
    with collect(path, boards, **options) as found:
        return {s.key: {board: outcome(file) for board, file in s.files.items()} for s in found.students}, found


def patched(data, offset, form, value):
    """A zip with one field of its last directory entry changed."""
    data = bytearray(data)
    struct.pack_into(form, data, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


@pytest.mark.parametrize("wrapper", ["", "week 3/", "a/b/"])
@pytest.mark.parametrize("inner", ["", "out/", "hw3/results/"])
@pytest.mark.parametrize("keys", [["Ada"], ["Ada", "bo", "Zoë"]])
def test_student_folders(download, wrapper, inner, keys):
    litter = {"__MACOSX/x/._b1.txt": "", f"{wrapper}.DS_Store": "", f"{wrapper}Ada/._b2.txt": ""}
    files, found = read(download({f"{wrapper}{key}/{inner}b1.txt": key for key in keys} | litter))
    assert list(files.items()) == [(key, {"b1": key}) for key in keys]
    assert (found.single, found.strays) == (False, [])
    assert not any(student.review for student in found.students)


def test_a_roster_says_which_folder_is_the_student(download):
    assert read(download({"ada/mines/b1.txt": "1"}), rosters=[read_roster(b"ada")])[0] == {"ada": {"b1": "1"}}


def test_nobody_is_lost(download):
    path = download({"ada/b1.txt": "1", "bo/answers.txt": "", "cy/Thumbs.db": "", "notes.txt": "", "b2.txt": ""})
    files, found = read(path)
    assert files == {"ada": {"b1": "1"}, "bo": {}, "cy": {}}
    assert "answers.txt" in found.students[1].review[0]
    assert found.strays == ["b2.txt", "notes.txt"]


def test_one_student_alone(download):
    files, found = read(download({"b1.txt": "1", "src/b2.txt": "2", "solver.py": ""}))
    assert (files, found.single) == ({"in": {"b1": "1", "b2": "2"}}, True)


def test_single_can_be_forced(download):
    assert read(download({"x/b1.txt": "1", "y/b2.txt": "2"}), single=True)[0] == {"in": {"b1": "1", "b2": "2"}}


def test_a_single_file(tmp_path):
    assert read(written(tmp_path / "b2.txt", "2"))[0] == {"b2": {"b2": "2"}}
    assert read(written(tmp_path / "mine.txt", "1"), ["b1"])[0] == {"mine": {"b1": "1"}}
    assert read(tmp_path / "mine.txt")[1].students[0].review


def test_what_is_no_download_is_an_error(tmp_path):
    with pytest.raises(BoardError, match="nowhere"):
        read(tmp_path / "nowhere")
    with pytest.raises(BoardError, match="damaged"):
        read(written(tmp_path / "cut.zip", zipped({"a/b1.txt": "1"})[:-30]))
    with pytest.raises(UsageError, match=r"only ada\.txt"):
        read(written(tmp_path / "in" / "ada.txt", "").parent)


def test_skipped_folders_are_no_students(tmp_path):
    for name in ("ada/b1.txt", "boards/b1.txt", "made/graded/b1.txt"):
        written(tmp_path / name, "1")
    assert list(read(tmp_path, skip=[tmp_path / "boards", tmp_path / "ada/../made/graded"])[0]) == ["ada"]


@pytest.mark.parametrize(
    ("name", "board"),
    [
        *((name, "b1") for name in ("B1.TXT", "b1", "b1-1.txt", "b1 (2).txt", "b1.out.txt", "b1_output-1.txt")),
        *((name, "b1") for name in ("output_b1.txt", "b01.txt", "ada_b1.csv", "b1.txt.txt", "b1/run.txt")),
        *((name, "b10") for name in ("b10.txt", "b10-1.txt")),
        *((name, "board-1") for name in ("board-1.txt", "board-1-1.txt", "Board_1 (1).txt")),
        *((name, "board") for name in ("board.txt", "board (1).txt")),
        *((name, None) for name in ("b100.txt", "b11.txt", "ab1.txt", "b1_b10.txt", "b1_2.txt", "board-2.txt")),
    ],
)
def test_names(name, board):
    found = Names(["b1", "b10", "board", "board-1"]).match(name.split("/"))
    assert (found and found.board) == board


def test_which_file_wins(download):
    files = {"a/b1.py": "code", "a/b1_draft.txt": "1", "a/b2.txt": "old", "a/b2 (1).txt": "2", "a/b10.java": "code"}
    files, found = read(download(files | {"b/b1.txt": "board", "b/b1.out": "1", "b/b2.pdf": "", "b/b2.txt": "2"}))
    assert files == {"a": {"b1": "1", "b2": "2", "b10": BoardError}, "b": {"b1": "1", "b2": "2"}}
    a, b = found.students
    assert "latest of 2" in a.files["b2"].notes[0]
    assert not a.review
    assert b.review == ("b1: b1.out was graded, but b1.txt could be meant as well",)


def test_time_breaks_a_tie_but_a_person_should_look(tmp_path):
    for name, time in (("x", 2000), ("y", 1000)):
        os.utime(written(tmp_path / "ada" / name / "b1.txt", name), (time, time))
    files, found = read(tmp_path, rosters=[read_roster(b"ada")])
    assert files == {"ada": {"b1": "x"}}
    assert found.students[0].review


def test_canvas(download):
    files = {"doejo_7_99_b1-1.txt": "old", "doejo_LATE_7_100_b1.txt": "new", "doejo_7_98_b2.txt": "2"}
    files |= {"doejo_8_5_work.zip": zipped({"work/b10.txt": "10"}), "roeal_9_text.html": ""}
    files, found = read(download(files))
    assert files == {"doejo (7)": {"b1": "new", "b2": "2"}, "doejo (8)": {"b10": "10"}, "roeal": {}}
    assert [file.late for file in found.students[0].files.values()] == [True, False]
    assert found.students[2].review


def test_a_board_may_be_named_like_a_canvas_file(download):
    assert read(download({"expert_30_16_99.txt": "1"}), ["expert_30_16_99"])[0] == {"in": {"expert_30_16_99": "1"}}


def test_moodle(download):
    files = {"Jo Doe_7_assignsubmission_file_/b1.txt": "1", "Jo Doe_7_assignsubmission_onlinetext/x.html": ""}
    files |= {"Al Roe_8_assignsubmission_file/b1.txt": "2", "Bo Poe_9_assignsubmission_file_b2.txt": "3"}
    assert read(download(files))[0] == {"Al Roe": {"b1": "2"}, "Bo Poe": {"b2": "3"}, "Jo Doe": {"b1": "1"}}


METADATA = """---
submission_1:
  :submitters:
  - :name: Jo Doe
    :sid: 007
    :email: jo@example.edu
  - {":name": Al Roe, ":sid": null}
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2026-01-01 00:00:00 Z
    time: *1
submission_3:
  :submitters:
  - :name: Bo Poe
"""


def test_gradescope(download):
    files = {"submission_metadata.yml": METADATA, "submission_1/b1.txt": "1", "submission_2/b1.txt": "2"}
    files, found = read(download({f"export/{name}": data for name, data in files.items()}), ["b1"])
    assert files == {
        "Al Roe": {"b1": "1"},
        "Bo Poe": {"b1": BoardError},
        "Jo Doe": {"b1": "1"},
        "submission_2": {"b1": "2"},
    }
    assert [student.ids for student in found.students] == [(), (), ("007", "jo@example.edu"), ()]
    assert found.students[3].review


def test_broken_metadata_loses_no_files(download):
    files, found = read(download({"submission_metadata.yml": "a: [", "submission_1/b1.txt": "1"}))
    assert files == {"submission_1": {"b1": "1"}}
    assert "not valid YAML" in found.notes[0]


def test_a_bad_archive_costs_only_its_sender(download):
    good, big = zipped({"b1.txt": "1"}), zipped({"b1.txt": bytes(tree.ANSWER_BYTES.most + 1)})
    deep = good
    for _ in range(tree.ZIP_DEPTH.most):
        deep = zipped({"in.zip": deep})
    cases = {
        "good": (good, "1"),
        "twice": (zipped({"in.zip": good}), "1"),
        "cut": (good[:-30], BoardError),
        "checksum": (patched(good, 16, "<I", 0), BoardError),
        "encrypted": (patched(good, 8, "<H", 1), BoardError),
        "bzip2": (zipped({"b1.txt": "1"}, zipfile.ZIP_BZIP2), BoardError),
        "big": (big, TooLarge),
        "liar": (patched(big, 24, "<I", 1), BoardError),
        "deep": (deep, TooLarge),
    }
    files = {f"{key}/work.zip": data for key, (data, _) in cases.items()} | {"rar.rar": ""}
    expected = {key: {"b1": result} for key, (_, result) in cases.items()} | {"rar": {"b1": BoardError}}
    assert read(download(files), ["b1"])[0] == expected


def test_a_damaged_zip_never_crashes(tmp_path):
    good = zipped({"b1.txt": "safe (1, 1)"})
    files = {f"s{at}.zip": good[:at] + b"\xff" + good[at + 1 :] for at in range(len(good))}
    files, found = read(written(tmp_path / "in.zip", zipped(files)), ["b1"])
    assert len(files) == len(good)
    assert all(files[s.key].get("b1") in ("safe (1, 1)", BoardError) or s.review for s in found.students)


@pytest.mark.parametrize(("limit", "value"), [("ZIP_FILES", 3), ("ZIP_BYTES", 300)])
def test_limits_on_a_students_zip(download, monkeypatch, limit, value):
    monkeypatch.setattr(tree, limit, getattr(tree, limit)._replace(most=value))
    files = {"a.zip": zipped({"b1.txt": "1"}), "b.zip": zipped({f"{n}/b1.txt": "1" for n in range(4)})}
    assert read(download(files), ["b1"])[0] == {"a": {"b1": "1"}, "b": {"b1": TooLarge}}


def test_the_limit_on_a_download(download, monkeypatch):
    monkeypatch.setattr(tree, "DOWNLOAD_FILES", tree.DOWNLOAD_FILES._replace(most=3))
    with pytest.raises(TooLarge, match="3 files"):
        read(download({f"s{n}/b1.txt": "" for n in range(4)}))


@posix
def test_links_and_pipes_are_not_opened(tmp_path):
    outside = written(tmp_path / "outside" / "b1.txt", "1")
    (tmp_path / "in" / "ada").mkdir(parents=True)
    (tmp_path / "in" / "ada" / "b1.txt").symlink_to(outside)
    os.mkfifo(tmp_path / "in" / "ada" / "b2.txt")
    (tmp_path / "in" / "bo").symlink_to(outside.parent)
    assert read(tmp_path / "in", ["b1", "b2"])[0] == {
        key: {"b1": BoardError, "b2": BoardError} for key in ("ada", "bo")
    }


@pytest.mark.parametrize("encoding", ["cp437", "utf-8"])
def test_zip_names(tmp_path, encoding):
    raw = "Zoë".encode(encoding)
    data = zipped({"#" * len(raw) + "\\b1.txt": "1", "../../bo/b1.txt": "2"}).replace(b"#" * len(raw), raw)
    assert read(written(tmp_path / "in.zip", data))[0] == {"bo": {"b1": "2"}, "Zoë": {"b1": "1"}}


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("# week 1\nada\n\nbo\nada\n", [("ada", ()), ("bo", ())]),
        ("```\nname,id\nZoë\u00a0Doe,7.0\n```", [("Zoë Doe", ("7",))]),
        ("student\r\nDoe, Zoë\r\n", [("Doe, Zoë", ())]),
        ("Doe, Zoë\nRoe, Al", [("Doe, Zoë", ()), ("Roe, Al", ())]),
        ("Doe, Zoë;7\nRoe, Al;8", [("Doe, Zoë", ("7",)), ("Roe, Al", ("8",))]),
        ("Our class\n\nID\tFirst name\tLast name\n7\tZoë\tDoe\n", [("Zoë Doe", ("7",))]),
        ('sep=;\nName;E-mail\n"Doe; ""Z""";z@example.edu', [('Doe; "Z"', ("z@example.edu",))]),
        (
            'Student,ID,Section,A (1)\n,,,Manual Posting\n  Points Possible,,,5\n"Doe, Zoë",7,S,\n"Student, Test",9,S,',
            [("Doe, Zoë", ("canvas:7", "7"))],
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n"
            'Teilnehmer/in7,Zoë Doe,Keine Abgabe,,"10,00",-',
            [("Zoë Doe", ("moodle:7", "7"))],
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rosters(text, members, encoding):
    assert list(read_roster(text.encode(encoding)).members) == [Member(*member) for member in members]


@pytest.mark.parametrize("data", [b"", b"Name,ID\n", b"PK\x03\x04"])
def test_bad_rosters(data):
    with pytest.raises(BoardError):
        read_roster(data)


def test_ids_come_before_names(download):
    rows = ['"Doe, Jo",7,8,S', '"Doe, Jo",8,7,S', '"Roe, Zoë",9,1,S', '"Poe, Al",10,2,S']
    roster = read_roster("\n".join(["Student,ID,SIS User ID,Section", *rows]).encode())
    files = {"renamed_8_1_b1.txt": "", "zoe_roe/b1.txt": "", "Jo Doe/b1.txt": "", "visitor_2_3_b1.txt": ""}
    found = read(download(files), rosters=[roster])[1]
    assert [(s.key, s.name, s.ids[:1], bool(s.review)) for s in found.students] == [
        ("Doe, Jo", "Doe, Jo", ("canvas:7",), True),
        ("Jo Doe", "Jo Doe", (), True),
        ("Poe, Al", "Poe, Al", ("canvas:10",), True),  # the visitor's work could be theirs
        ("renamed", "Doe, Jo", ("canvas:8",), False),
        ("visitor", "visitor", ("canvas:2",), True),
        ("zoe_roe", "zoe_roe", ("canvas:9",), False),
    ]


def test_two_rosters_give_one_row_each(download):
    rosters = [read_roster(b"name,login\nAda Doe,ada\nBo Roe,bo"), read_roster(b"bo\ncy")]
    files, found = read(download({"ada/b1.txt": "1"}), rosters=rosters)
    assert list(files) == ["ada", "Bo Roe", "cy"]
    assert not found.students[0].review

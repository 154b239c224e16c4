"""Pictures as board files: in Python and in the commands."""

import json
import subprocess
import sys

import pytest
from PIL import Image
from support.running import BOARDS, run_command
from support.shots import BLOTTED, MINES, ROWS, drawn

import exactmines as em
from exactmines.formats import ReadOptions, read_board
from exactmines.formats.image import reader
from exactmines.grading.tasks import load_task


@pytest.fixture
def save(tmp_path):
    def saved(**options):
        path = tmp_path / "shot.png"
        path.write_bytes(drawn(**options)[0])
        return path

    return saved


def solved(*arguments):
    return json.loads(run_command("solve", *arguments, "--json").stdout)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "BMP"])
def test_the_content_decides_the_format(save, kind):
    assert em.read(save(kind=kind)) == em.Board(ROWS)


def test_the_counter_gives_the_total_or_a_note_asks_for_it(save):
    answer = solved(save(counter=True))
    assert (answer["board"], answer["total_mines"], answer["unsure"]) == (ROWS, MINES, [])
    assert "no total was read" not in str(answer["notes"])
    assert "no total was read" in str(solved(save())["notes"])
    assert em.read(save(), mines_left=MINES - 1).total_mines == MINES
    assert "unsure" not in solved(BOARDS / "corner.txt")


def test_an_unsure_cell_is_hidden_and_could_be_a_flag(save):
    path = save(counter=True, blot=True)
    answer = solved(path)
    assert (answer["unsure"], answer["total_mines"]) == ([list(BLOTTED)], None)
    assert em.Board(answer["board"]) == em.Board(ROWS).with_cells({BLOTTED: "?"})
    assert f"read as hidden: {BLOTTED}" in run_command("solve", path).stdout
    with pytest.raises(em.BoardError, match="may be flags"):
        em.read(path, mines_left=9)


def test_a_board_that_is_cut_off_shifts_and_takes_no_total(save):
    path = save(counter=True)
    answer = solved(path, "--cut-off", "top,left")
    assert (answer["board"], answer["total_mines"]) == (["?" * 10, *("?" + row for row in ROWS)], None)
    assert "first cell in the picture is (1, 1)" in str(answer["notes"])
    refused = run_command("solve", path, "--cut-off", "left", "--mines", MINES)
    assert (refused.returncode, "--cut-off none" in refused.stderr) == (2, True)


@pytest.mark.parametrize("ending", ["lost", "won"])
def test_the_end_of_a_game_is_said_once(monkeypatch, ending):
    read = reader.find_board
    monkeypatch.setattr(reader, "find_board", lambda *given, **more: read(*given, **more)._replace(ended=ending))
    assert sum(f"is {ending}" in note for note in read_board(drawn()[0]).notes) == 1


def test_the_grid_can_be_given(save):
    assert em.read(save(), grid=(9, 9), box=drawn()[1], cut_off="none") == em.Board(ROWS)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"grid": "9"}, "WIDTHxHEIGHT"),
        ({"grid": (0, 9)}, "WIDTHxHEIGHT"),
        ({"grid": "900x900"}, "too few"),
        ({"box": "9,9,1,1"}, "LEFT,TOP"),
        ({"box": (0, 0, 9000, 90)}, "beyond the picture"),
        ({"cut_off": "up"}, "top,bottom"),
        ({"cut_off": True}, "top,bottom"),
    ],
)
def test_bad_options_are_named(save, option, cause):
    with pytest.raises((em.UsageError, em.BoardError), match=cause):
        em.read(save(), **option)


@pytest.mark.parametrize("command", [["explain", 1, 3], ["guess", "--mines", MINES]])
def test_other_commands_show_the_board(save, command):
    done = run_command(command[0], save(), *command[1:])
    assert (done.returncode, "\n".join(ROWS) in done.stderr) == (0, True)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(("solve --overlay", f"other.{suffix}") for suffix in ("png", "jpg", "webp")),
        *(("samples --strategy derive_rule --plot", f"other.{suffix}") for suffix in ("png", "svg", "pdf")),
    ],
)
def test_a_picture_is_replaced_only_if_we_drew_it(save, tmp_path, command, name):
    path, other = save(), tmp_path / name
    other.write_bytes(path.read_bytes())
    refused = run_command(*command.split(), other, path)
    assert (refused.returncode, "did not draw" in refused.stderr, other.read_bytes()) == (2, True, path.read_bytes())
    other.unlink()
    assert [run_command(*command.split(), other, path).returncode for _ in range(2)] == [0, 0]


def test_a_saved_reading_can_be_corrected(save, tmp_path):
    """The answer's own keys are stale once a cell is changed, so they must not be read back."""
    record = json.loads(run_command("solve", save(), "--json").stdout)
    assert record["safe"]
    (tmp_path / "board.json").write_text(json.dumps(record | {"board": ["?" * len(row) for row in ROWS]}))
    assert json.loads(run_command("solve", tmp_path / "board.json", "--json").stdout)["safe"] == []


def test_the_overlay_never_replaces_the_input(save, tmp_path):
    path, out, alias = save(), tmp_path / "answer.png", tmp_path / "alias.png"
    assert run_command("solve", path, "--overlay", out).returncode == 0
    assert Image.open(out).format == "PNG"
    before = path.read_bytes(), out.read_bytes()
    alias.hardlink_to(path)
    for name in path, alias, tmp_path / "board.txt", tmp_path / "nowhere" / "answer.png":
        assert run_command("solve", path, "--overlay", name).returncode == 2
    assert run_command("solve", BOARDS / "corner.txt", "--overlay", out).returncode == 2
    assert run_command("solve", path, "--mines", 1, "--overlay", out).returncode == 1
    assert (path.read_bytes(), out.read_bytes()) == before
    assert set(tmp_path.iterdir()) == {path, out, alias}


def test_without_the_extra_text_is_read_and_a_picture_names_it(save):
    program = "import sys; sys.modules.update(PIL=None, cv2=None); from exactmines_cli.main import main; main()"
    command = [sys.executable, "-c", program, "solve", BOARDS / "corner.txt", save()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "# answer" in done.stdout, "extra 'image'" in done.stderr) == (2, True, True)


def test_a_picture_is_no_layout(save):
    with pytest.raises(em.BoardError, match="not as a layout"):
        em.read_layout(save())


def test_a_picture_is_no_task_to_grade(save):
    with pytest.raises(em.BoardError, match="cannot be a picture"):
        load_task(save(), ReadOptions(), None)


def test_a_pictures_flag_counts_only_once_it_is_proved(save, monkeypatch):
    monkeypatch.setattr("support.shots.ROWS", ["F" + ROWS[0][1:], *ROWS[1:]])
    path = save()
    assert em.read(path).rows == tuple(ROWS)
    assert solved(path)["unproven_flags"] == [[0, 0]]
    assert solved(path, "--trust-flags")["board"][0][0] == "F"

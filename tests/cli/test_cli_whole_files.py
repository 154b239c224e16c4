"""An output file is written whole or not at all."""

import re
import subprocess
import sys

import pytest
from support.shots import drawn

from exactmines.core.files import SIGNATURE, write_new, write_whole

resource = pytest.importorskip("resource")


def run_with_little_room(arguments, folder, typed=""):
    return subprocess.run(
        [sys.executable, "-B", "-m", "exactmines_cli", *arguments.split()],
        cwd=folder,
        input=typed,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
    )


@pytest.mark.parametrize("command", ["solve", "guess"])
def test_a_failed_write_keeps_the_earlier_picture(tmp_path, command):
    (tmp_path / "board").write_text("mines: 1\n1?\n??\n")
    (tmp_path / "out.svg").write_text("earlier")
    done = run_with_little_room(f"{command} board --svg out.svg", tmp_path)
    assert done.returncode == 2
    assert "out.svg" in done.stderr
    assert (tmp_path / "out.svg").read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["board", "out.svg"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("solve shot.png --overlay old.png", "old.png"),
        ("samples boards/one.txt --strategy sampled_endgame --plot old.png", "old.png"),
        ("review layout log --html new.html", "new.html"),
        ("generate --seed 0 --size 30x16 --mines 99 --out new", "new/"),
        ("generate --seed 0 --size 9x9 --mines 10 --needs count --out new", "new/key/"),
        ("grade class --boards boards --out new", "new/feedback/ada.html"),
    ],
)
def test_a_failed_write_names_its_file_and_leaves_no_part_of_it(tmp_path, arguments, named):
    texts = {
        "boards/one.txt": "mines: 1\n1??\n",
        "class/ada/one.txt": "(0, 2) is safe",
        "layout": ".*\n..",
        "log": "open 0 0",
    }
    files = {name: text.encode() for name, text in texts.items()} | {
        "shot.png": drawn()[0],
        "old.png": drawn(blot=True)[0] + SIGNATURE.encode(),
    }
    write_new({tmp_path / name: data for name, data in files.items()})
    done = run_with_little_room(arguments, tmp_path)
    assert done.returncode == 2
    assert re.search(rf"{named}\S*: File too large", done.stderr)
    assert {
        str(path.relative_to(tmp_path)): path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()
    } == files


def test_a_piped_batch_out_of_room_names_its_copy(tmp_path):
    done = run_with_little_room("batch - --out - --jobs 1", tmp_path, typed='{"board": ["1?"]}\n' * 99)
    assert re.search(r"copy of the input, in \S+: File too large", done.stderr)


def test_a_batch_out_of_room_names_its_output(tmp_path):
    (tmp_path / "in").write_text('{"board": ["1?"]}\n' * 9)
    assert "out.jsonl: File too large" in run_with_little_room("batch in --out out.jsonl --jobs 1", tmp_path).stderr


def test_links_and_permissions_stay(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_whole(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)

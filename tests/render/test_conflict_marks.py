"""A contradiction is marked on the board only if the clues alone cannot hold, and each marked one takes part."""

import json

import pytest
from click.testing import CliRunner
from support import oracles

import exactmines as em
from exactmines.analysis import conflicts
from exactmines_cli.main import main

ROWS = ["?1??1??1??2F"]


def marks_and_record(command, rows, options, tmp_path, monkeypatch):
    """Whether the terminal and the SVG mark any cell, and the JSON."""
    monkeypatch.setattr("exactmines_cli.boards.on_terminal", lambda: True)

    def run(*more):
        done = CliRunner().invoke(main, [command, "-", *options, *more], input="\n".join(rows))
        assert done.exit_code == 1
        return done.stdout

    picture = tmp_path / "board.svg"
    drawings = run("--svg", str(picture)), picture.read_text()
    return {"part of the contradiction" in drawing for drawing in drawings}, json.loads(run("--json"))


@pytest.mark.parametrize("command", ["solve", "guess"])
@pytest.mark.parametrize("minimal", [True, False])
def test_a_wrong_total_marks_no_clue_and_no_flag(command, minimal, tmp_path, monkeypatch):
    if not minimal:
        monkeypatch.setattr(conflicts, "SHRINKING_WORK", 0)
    marks, record = marks_and_record(command, ROWS, ["--mines", "2", "--trust-flags"], tmp_path, monkeypatch)
    assert marks == {False}
    assert record["message"].endswith("is 2. Check the total, which includes the flags: the clues allow 5.")
    assert record["conflict"]["minimal"] == minimal
    assert not oracles.layouts(em.Board.from_rows(ROWS, 2), set(map(tuple, record["conflict"]["clues"])))


@pytest.mark.parametrize("command", ["solve", "guess"])
@pytest.mark.parametrize("minimal", [True, False])
def test_marks_need_a_minimal_set(command, minimal, tmp_path, monkeypatch):
    if not minimal:
        monkeypatch.setattr(conflicts, "clashing_clues", lambda clues, *_: ({cell for cell, _ in clues}, False))
    marks, record = marks_and_record(command, ["0?2?"], ["--mines", "2"], tmp_path, monkeypatch)
    assert marks == {minimal} == {record["conflict"]["minimal"]}

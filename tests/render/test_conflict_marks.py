"""A contradiction is marked on the board only if each marked clue is known to take part."""

import json

import pytest
from click.testing import CliRunner
from support import oracles

import exactmines as em
from exactmines.analysis import conflicts
from exactmines_cli.main import main

ROWS = ["?1??1??1??2F"]


@pytest.mark.parametrize("command", ["solve", "guess"])
@pytest.mark.parametrize("minimal", [True, False])
def test_marks_need_a_minimal_set(command, minimal, tmp_path, monkeypatch):
    monkeypatch.setattr(f"exactmines_cli.{command}.on_terminal", lambda: True)
    if not minimal:
        monkeypatch.setattr(conflicts, "SHRINKING_WORK", 0)

    def run(*options):
        done = CliRunner().invoke(main, [command, "-", "--mines", "2", *options], input=ROWS[0])
        assert done.exit_code == 1
        return done.stdout

    picture = tmp_path / "board.svg"
    drawn = run("--svg", str(picture))
    assert ("part of the contradiction" in drawn) == minimal
    assert ("part of the contradiction" in picture.read_text()) == minimal
    record = json.loads(run("--json"))
    assert ("none is singled out" in record["message"]) != minimal
    assert record["conflict"]["minimal"] == minimal
    assert not oracles.layouts(em.Board.from_rows(ROWS, 2), set(map(tuple, record["conflict"]["clues"])))

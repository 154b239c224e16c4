"""`guess` and `batch --guess`, as scripts and people see them."""

import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from support.running import run_command

from exactmines_cli.main import main

ENDGAME = "mines: 3\n?????\n?2???\n?1???\n"


def guess(*options, board=ENDGAME):
    return CliRunner().invoke(main, ["guess", "-", *options], input=board)


def test_json_has_each_probability_as_a_float_and_a_fraction():
    found = json.loads(guess("--all", "--json").stdout)["guess"]
    assert (found["method"], found["layouts"], found["win"]) == ("perfect", "72", 19 / 24)
    assert found["fractions"]["wins"][1][1:] == [None, "2/3", "49/72", "23/36"]
    assert found["candidates"][0]["fractions"]["clues"] == {"0": "1/3", "1": "1/2"}


@pytest.mark.parametrize(
    ("options", "board", "code", "words"),
    [
        ([], "mines: 1\n1??\n???\n", 0, "No guess is needed: (0, 2)"),
        ([], "mines: 1\n1F\n11\n", 0, "Nothing is left to open"),
        ([], "mines: 3\n??\nFF\n22\n", 0, "Unavoidable 50/50: (0, 0) and (0, 1)."),
        (["--work", "0", "--all"], ENDGAME, 0, "probability of winning is not known"),
        (["--no-total"], ENDGAME, 2, "give it with --mines"),
        (["--mines", "1"], ENDGAME, 1, "the clues allow 2 to 8"),
        (["--timeout", "0"], ENDGAME, 3, "before any move was found"),
    ],
)
def test_every_outcome_has_its_words_its_code_and_a_picture(options, board, code, words, tmp_path):
    result = guess(*options, "--svg", str(tmp_path / "a.svg"), board=board)
    assert result.exit_code == code
    assert words in result.output
    assert words in " ".join(" ".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext()).split())


def test_a_certain_win_is_not_drawn_as_a_mine(tmp_path):
    result = guess("--all", "--svg", str(tmp_path / "a.svg"), board="mines: 2\n???\n121\n")
    assert "    M 100%    M" in result.stdout
    assert "(0, 1): 100% chance of winning" in (tmp_path / "a.svg").read_text()


def test_batch_adds_the_same_guess_and_resumes_only_with_the_same_options(tmp_path):
    rows = ENDGAME.split()[2:]
    source, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text("".join(json.dumps({"board": rows, "total_mines": total}) + "\n" for total in (3, None, 1)))
    command = ["batch", source, "--out", out, "--jobs", 1]
    assert run_command(*command, "--guess").returncode == 0
    whole = out.read_text()
    first, no_total, impossible = map(json.loads, whole.splitlines())
    assert first["guess"] == json.loads(guess("--json").stdout)["guess"]
    assert (no_total["status"], no_total["guess"]) == ("error", None)
    assert (impossible["status"], impossible["guess"]) == ("contradiction", None)
    out.write_bytes(whole[:-20].encode())
    assert "different options" in run_command(*command).stderr
    assert "resuming after 2 lines" in run_command(*command, "--guess").stderr
    assert out.read_text() == whole

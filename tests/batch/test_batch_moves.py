"""`batch --key move=`, and the data sets that `generate` writes for it."""

import json
from pathlib import Path

import pytest
from support import oracles
from support.batches import OUT, batch, records
from support.running import run_command

import exactmines as em


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_move_is_judged_and_the_summary_survives_resuming():
    replies = ["(2,2) is no good. L(1,3)", "L(2,2)", ["flag", [2, 2]], "L(1,1)", None, 7]
    lines = [{"board": ["1??", "???"], "total_mines": 1, "reply": reply} for reply in replies]
    lines += [{"board": ["1?"], "reply": [1, 2]}, {"board": ["2?"], "reply": [1, 2]}, {"board": ["1?"]}]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    whole = batch("--key", "move=reply", "--base", "1")
    assert [record.get("kind") or record["status"] for record in records()] == [
        *("proved", "needless guess", "unproven flag", "illegal", "unreadable"),
        *("error", "fatal", "contradiction", "error"),
    ]
    assert [records()[1][key] for key in ("cell", "risk", "least_risk")] == [[1, 1], 1 / 3, 0]
    assert "proved 1 16.7%" in " ".join(whole.stderr.split())
    assert "mean excess risk: 0.1667, over 2 legal openings" in whole.stderr

    written = OUT.read_bytes()
    OUT.write_bytes(written[: len(written) // 2])
    resumed = batch("--key", "move=reply", "--base", "1")
    assert OUT.read_bytes() == written
    assert resumed.stderr.splitlines()[-11:] == whole.stderr.splitlines()[-11:]
    assert batch("--key", "move=reply").returncode == 2  # other coordinates are another batch

    OUT.unlink()
    assert "off the board" not in whole.stderr
    assert "4 moves off the board: check --coords, --base" in batch("--key", "move=reply").stderr


def test_a_generated_data_set_has_complete_answers_and_reads_back():
    command = ["generate", "--size=6x5", "--mines=6", "--needs=subset", "--count=6", "--seed=0", "--out=in.jsonl"]
    assert run_command(*command).stdout == "6 positions in in.jsonl\n"
    lines = [json.loads(line) for line in Path("in.jsonl").read_text().splitlines()]
    assert len({line["id"] for line in lines}) == 6
    assert batch().returncode == 0
    for line, answer in zip(lines, records(), strict=True):
        board = em.Board(line["board"], line["total_mines"])
        assert [sorted(map(list, cells)) for cells in oracles.textbook(board)] == [line["safe"], line["mines"]]
        assert (answer["safe"], answer["mines"]) == (line["safe"], line["mines"])
        assert all(0 < need < len(around) for need, around in oracles.demands(board) if around)  # no clue is enough
        assert line["needed"]
    again = run_command(*command, "--seed", 1)
    assert (again.returncode, "exists" in again.stderr) == (2, True)

"""What a batch takes a flag to mean, also after an upgrade, and the files that it must not write over."""

import hashlib
import json
from pathlib import Path

import pytest
from support.batches import OUT, batch, records
from support.running import run_command

LINES = "".join(json.dumps({"id": n, "board": ["F?", "11"], "total_mines": 1, "key": []}) + "\n" for n in range(2))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text(LINES)


@pytest.mark.parametrize(
    ("options", "trusted"), [([], False), (["--trust-flags"], True), (["--key", "safe=key"], True)]
)
def test_flags_are_checked_unless_trusted_or_part_of_a_task(options, trusted):
    batch("--guess", "--jobs", "1", *options)
    expected = ([[0, 1]], 1) if trusted else ([], 0.5)
    assert [(answer["safe"], answer["guess"]["safety"]) for answer in records()] == [expected] * 2


@pytest.mark.parametrize(("begun", "options"), [("", []), ('{"id": 0, "status": "solved"}\n', ["--trust-flags"])])
def test_a_batch_of_version_1_goes_on_trusting_flags(begun, options):
    digest = hashlib.sha256(Path("in.jsonl").read_bytes()).hexdigest()
    Path("out.jsonl.resume").write_text(json.dumps({"version": 1, "input_sha256": digest, "options": {}}))
    OUT.write_bytes(begun.encode())
    done = batch("--jobs", "1", *options)
    assert (records()[1]["safe"], "took every flag as a mine" in done.stderr) == ([[0, 1]], not options)
    OUT.unlink()
    batch("--jobs", "1")
    assert records()[1]["safe"] == []
    assert "different options" in batch("--trust-flags").stderr


@pytest.mark.parametrize("name", ["x", "x.resume", "x.ahead", "x.ahead-journal"])
def test_the_input_is_never_written_over_under_any_name(name):
    Path(name).hardlink_to("in.jsonl")
    for source in name, "in.jsonl":
        done = run_command("batch", source, "--out", "x")
        assert (done.returncode, "which is the input" in done.stderr, "remove" in done.stderr) == (2, True, False)
    assert (Path(name).read_text(), len(list(Path().iterdir()))) == (LINES, 2)


def test_another_file_with_the_name_of_the_note_is_left_alone():
    Path("out.jsonl.resume").write_text("my curriculum vitae")
    assert batch().returncode == 2
    assert Path("out.jsonl.resume").read_text() == "my curriculum vitae"

import io
import json
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from support.batches import OUT, assert_all_answered_once, batch, records, under_way, write_input
from support.processes import gone, until
from support.running import ENV
from support.systems import posix

from exactmines import BoardError
from exactmines.batch.source import open_source


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def workers_of(process):
    return psutil.Process(process.pid).children()


def test_each_line_gets_its_own_answer_or_error():
    lines = [
        '{"id": "a", "board": "1??\\n???", "total_mines": 1}',
        "",
        "not json",
        '{"id": [1, {"x": 2}], "rows": ["2?"]}',
        '{"id": 4, "board": ["1x?9"]}',
        '{"board": ["1?"]}',
        '{"id": NaN, "board": ["1?"]}',
        "[" * 100_000,
        '{"id": "\\ud800\u2028", "board": ["?"], "mines": 1}',
    ]
    Path("in.jsonl").write_text("\n".join(lines), encoding="utf-8")
    done = batch("--probabilities")
    assert (done.returncode, done.stderr) == (0, "exactmines: 8 lines: 3 solved, 1 contradiction, 4 error\n")
    assert [(record["id"], record.get("line"), record["status"]) for record in records()] == [
        ("a", None, "solved"),
        (None, 3, "error"),
        ([1, {"x": 2}], None, "contradiction"),
        (4, 5, "error"),
        (None, 6, "solved"),
        (None, 7, "error"),
        (None, 8, "error"),
        ("\ud800\u2028", None, "solved"),
    ]
    solved = subprocess.run(
        ["exactmines", "solve", "-", "--json", "--probabilities"], input=lines[0].encode(), env=ENV, stdout=-1
    )
    assert records()[0] | {"file": "-"} == json.loads(solved.stdout) | {"id": "a"}
    whole = OUT.read_bytes()
    assert batch("--probabilities").stderr.endswith(done.stderr)
    assert OUT.read_bytes() == whole


def test_a_line_that_is_too_hard_says_so():
    write_input(2)
    assert batch("--timeout", "0").returncode == 0
    assert [record["status"] for record in records()] == ["incomplete"] * 2


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_any_usual_encoding_is_read(encoding, end):
    Path("in.jsonl").write_bytes((f'{{"id": "é", "board": ["1?"]}}{end}' * 2).encode(encoding))
    batch()
    assert [(record["id"], record["mines"]) for record in records()] == [("é", [[0, 1]])] * 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b'[\n {"board": "1?"}\n]', "array"), (b'{\n  "board":\n  ["1?"]\n}', "indented"), (b"\x1f\x8b...", "compressed")],
)
def test_a_file_that_is_not_json_lines_is_refused_whole(data, cause):
    Path("in.jsonl").write_bytes(data)
    done = batch()
    assert (done.returncode, OUT.exists()) == (2, False)
    assert cause in done.stderr


def test_it_works_in_a_pipeline():
    done = subprocess.run(
        ["exactmines", "batch", "-", "--out", "-"], input=b'{"id": 1, "board": "0?"}', env=ENV, stdout=-1
    )
    assert json.loads(done.stdout)["safe"] == [[0, 1]]
    assert not list(Path().iterdir())


def test_an_output_that_was_cut_anywhere_is_completed():
    write_input(5)
    batch()
    whole = OUT.read_bytes()
    for cut in 0, 3, whole.index(b"\n") + 1, len(whole) // 2, len(whole) - 1:
        OUT.write_bytes(whole[:cut])
        assert batch("--jobs", "1").returncode == 0
        assert OUT.read_bytes() == whole


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda: write_input(4), [], "different input"),
        (lambda: None, ["--probabilities"], "different options (none)"),
        (lambda: Path("out.jsonl.resume").unlink(), [], "no out.jsonl.resume"),
        (lambda: OUT.write_bytes(OUT.read_bytes().partition(b"\n")[2]), [], "line 1 of"),
        (lambda: OUT.write_bytes(OUT.read_bytes() * 2), [], "line 4 of"),
        (lambda: None, ["--symbols", "nonsense"], "nonsense"),
    ],
)
def test_it_refuses_to_resume_onto_anything_else(change, options, cause):
    write_input(3)
    batch()
    change()
    before, done = OUT.read_bytes(), batch(*options)
    assert (done.returncode, OUT.read_bytes()) == (2, before)
    assert cause in done.stderr


@posix
def test_killed_and_interrupted_runs_resume_and_leave_no_worker():
    write_input(6000)
    for stop in signal.SIGKILL, signal.SIGINT, signal.SIGTERM:
        with under_way("--jobs", "2") as process:
            workers = workers_of(process)
            process.send_signal(stop)
            assert process.wait(100) == (3 if stop == signal.SIGINT else -stop)
            until(lambda workers=workers: all(gone(worker.pid) for worker in workers))
            assert "Traceback" not in process.stderr.read()
    assert OUT.read_bytes().count(b"\n") < 6000
    assert batch().returncode == 0
    assert_all_answered_once(6000)


@posix
def test_a_dead_worker_loses_nothing_and_a_second_run_is_turned_away():
    write_input(4000)
    with under_way("--jobs", "2") as process:
        process.send_signal(signal.SIGSTOP)
        assert "another batch" in batch().stderr
        workers_of(process)[0].kill()
        process.send_signal(signal.SIGCONT)
        assert process.wait(100) == 0
    assert_all_answered_once(4000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("shift", range(4))
def test_a_character_at_the_end_of_the_sample_keeps_the_encoding(encoding, shift):
    line = json.dumps({"id": "a" * shift + "🚩é" * 2000}, ensure_ascii=False)
    with open_source(io.BytesIO(line.encode(encoding))) as source:
        assert [found.text for found in source.lines()] == [line]


def test_utf_16_without_a_byte_order_mark_is_refused():
    with pytest.raises(BoardError, match="save it as UTF-8"), open_source(io.BytesIO("{}".encode("utf-16-le"))):
        pass

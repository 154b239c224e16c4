"""A slow line costs no finished answer, however the run ends."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.batches import AHEAD, ASKED, COMMAND, OUT, batch, saved, started, write_input
from support.processes import until
from support.running import ROOT
from support.systems import posix

from exactmines.analysis.solve.question import SolveOptions
from exactmines.batch.lines import InputLine, answered
from exactmines.batch.resuming import open_output
from exactmines.batch.running import chunks
from exactmines.core.errors import UsageError

LINES = [InputLine(n + 1, json.dumps({"id": n})) for n in range(40)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@posix
def test_what_is_finished_around_a_slow_line_outlives_a_kill():
    write_input(2000, slow={25})
    for jobs, finished in ("1", 25), ("2", 1999):  # one job gets up to the slow line, and a second does all the rest
        with started([*COMMAND, "--jobs", jobs, "--timeout", "600"]):
            until(lambda finished=finished: saved() >= finished)
        assert OUT.read_bytes().count(b"\n") == 25
    done = batch("--timeout", "1")
    assert done.stderr.splitlines()[1] == "exactmines: 2000 lines: 1999 solved, 1 incomplete"
    assert int(done.stderr.split()[3]) > 1700  # "resuming after", less a chunk that the kill may have caught
    assert not AHEAD.exists()
    assert without_the_slow_line(batch("--timeout", "1", "--out", "-").stdout) == without_the_slow_line(OUT.read_text())


def without_the_slow_line(output):
    """How much of it was proved depends on the machine."""
    answers = output.splitlines()
    assert answers.pop(25).startswith('{"id": 25, "status": "incomplete"')
    return answers


def answers_to(lines):
    return answered([{"id": line.number - 1, "status": "solved"} for line in lines], ASKED.keys)


def run(choose=lambda parts: parts, asked=ASKED, digest="digest"):
    """Save the parts that `choose` picks. Returns the places that were still to be answered."""
    lines = iter(LINES)
    with open_output(OUT, digest, asked, lines) as (output, _):
        left = list(output.unanswered(lines))
        assert output.tally.statuses.total() == len(LINES) - len(left)
        parts = [part for chunk in chunks(left) for half in chunk.cut(5) for part in half.cut(2)]
        for part in choose(parts):
            output.save(part.start, answers_to(part.lines))
    return [place for place, _ in left]


def run_without_the_first_lines():
    run(lambda parts: parts[1:])
    assert (OUT.read_bytes(), saved()) == (b"", 38)


@pytest.mark.parametrize("seed", range(10))
def test_answers_in_any_order_over_many_runs_are_each_written_once(seed):
    rng = random.Random(seed)
    while (before := saved()) < len(LINES):
        assert len(run(lambda parts: rng.sample(parts, min(2, len(parts))))) == len(LINES) - before
    assert (OUT.read_bytes(), AHEAD.exists()) == (answers_to(LINES).data, False)


def alter(statement):
    with closing(sqlite3.connect(AHEAD)) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("change", "options", "left"),
    [
        (lambda: None, {}, [0, 1]),
        (OUT.unlink, {}, range(40)),
        (AHEAD.unlink, {}, range(40)),
        (lambda: None, {"digest": "another"}, range(40)),
        (lambda: None, {"asked": ASKED._replace(options=SolveOptions(exact=True))}, range(40)),
        (lambda: alter("UPDATE answers SET data = zeroblob(length(data)) WHERE start = 2"), {}, range(5)),
        (lambda: OUT.write_bytes(answers_to(LINES[:3]).data), {}, [3, 4]),  # as the first release would go on
    ],
)
def test_waiting_answers_are_used_only_if_they_are_whole_and_this_batchs(change, options, left):
    run_without_the_first_lines()
    change()
    assert run(**options) == list(left)
    assert (OUT.read_bytes(), AHEAD.exists()) == (answers_to(LINES).data, False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: AHEAD.write_text("somebody's notes"), "damaged"),
        (lambda: alter("PRAGMA application_id = 0"), "not a batch's"),
        (lambda: alter("PRAGMA user_version = 2"), "later release"),
    ],
)
def test_a_file_of_that_name_which_cannot_be_used_is_left_alone(change, cause):
    run_without_the_first_lines()
    change()
    before = AHEAD.read_bytes()
    with pytest.raises(UsageError, match=cause):
        run()
    assert AHEAD.read_bytes() == before


def test_waiting_answers_of_version_1_are_used():
    shutil.copytree(ROOT / "tests/support/files/batch-version-1", ".", dirs_exist_ok=True)
    OUT.write_bytes(b"")
    with closing(sqlite3.connect(AHEAD)) as database:
        database.executescript((ROOT / "tests/support/files/batch-ahead-version-1.sql").read_text())
    done = batch("--mines", "2", "--level", "clues", "--symbols", "hidden=.")
    assert done.returncode == 0
    assert done.stderr.endswith("exactmines: resuming after 1 line\nexactmines: 2 lines: 2 solved\n")
    assert [json.loads(line)["id"] for line in OUT.read_text().splitlines()] == ["a", "b"]

"""Run `batch` on in.jsonl in the current folder, and watch what it saves."""

import json
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from exactmines.analysis.solve.question import SolveOptions
from exactmines.batch.lines import BatchRequest
from exactmines.formats import ReadOptions

from .lattices import lattice
from .oracles import positions
from .processes import until
from .running import ENV

ASKED = BatchRequest(SolveOptions(), ReadOptions())
COMMAND = ["exactmines", "batch", "in.jsonl", "--out", "out.jsonl"]
OUT, AHEAD = Path("out.jsonl"), Path("out.jsonl.ahead")
ENDLESS = lattice(101, 101, seed=0)
EXPERT = [record for _, record in positions("expert")]


def write_input(length, slow=()):
    """Expert positions, and at the places in `slow` a board that takes all the time it is given."""
    boards = (
        ENDLESS if n in slow else (EXPERT[n % len(EXPERT)]["rows"], EXPERT[n % len(EXPERT)]["mines"])
        for n in range(length)
    )
    lines = [json.dumps({"id": n, "board": rows, "total_mines": mines}) for n, (rows, mines) in enumerate(boards)]
    Path("in.jsonl").write_text("\n".join(lines))


def batch(*options, **given):
    return subprocess.run([*COMMAND, *options], env=ENV, capture_output=True, text=True, timeout=120, **given)


def records():
    return [json.loads(line) for line in OUT.read_text().splitlines()]


def assert_all_answered_once(length):
    answers = records()
    assert [answer["id"] for answer in answers] == list(range(length))
    for n in range(0, length, 37):
        verdict = EXPERT[n % len(EXPERT)]["verdict"]
        assert answers[n]["safe"] == [[r, c] for r, row in enumerate(verdict) for c, x in enumerate(row) if x == "S"]


@contextmanager
def started(command):
    # A shell's background job ignores SIGINT, and its children inherit that. A handler is not inherited.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        process = subprocess.Popen(command, env=ENV, stderr=subprocess.PIPE, text=True)
    finally:
        signal.signal(signal.SIGINT, previous)
    with process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def under_way(*options):
    """A batch that has written something new."""
    before = OUT.stat().st_size if OUT.exists() else 0
    with started([*COMMAND, *options]) as process:
        until(lambda: OUT.exists() and OUT.stat().st_size > before)
        yield process


def saved():
    """How many answers are in the output or wait for it. It may count too few while a run is writing."""
    count = OUT.read_bytes().count(b"\n") if OUT.exists() else 0
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{AHEAD}?mode=ro&immutable=1", uri=True)) as ahead:
        count += ahead.execute("SELECT total(length) FROM answers WHERE start >= ?", [count]).fetchone()[0]
    return count

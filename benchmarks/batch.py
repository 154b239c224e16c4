"""The batch command on Expert positions: what a second job gains, and what more lines or slow ones cost."""

import json
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from .harness import SPAWN, cases, peak_megabytes, table

LINES, ROUNDS = 100_000, 2
SLOW_LINES, TIMEOUT = 4, 5  # each takes all that time


def endless_board(side: int = 101) -> dict[str, object]:
    """Sparse clues over dense mines, which no search settles in time."""
    rng = Random(0)
    clues = set(product(range(1, side, 2), repeat=2))
    mines = {cell for cell in product(range(side), repeat=2) if cell not in clues and rng.random() < 0.4}

    def symbol(r: int, c: int) -> str:
        return (
            str(len(mines.intersection(product(range(r - 1, r + 2), range(c - 1, c + 2))))) if (r, c) in clues else "?"
        )

    return {"board": ["".join(symbol(r, c) for c in range(side)) for r in range(side)], "total_mines": len(mines)}


def run(lines: int, slow: int, jobs: int) -> tuple[float, float]:
    """The seconds that the whole command took, and the peak memory of the largest of its processes."""
    boards = [{"board": case["rows"], "total_mines": case["mines"]} for case in cases("expert")]
    endless = {n * lines // slow + 100: endless_board() for n in range(slow)}
    with TemporaryDirectory() as scratch:
        source, out = Path(scratch, "in.jsonl"), Path(scratch, "out.jsonl")
        with source.open("w") as file:
            for n, board in zip(range(lines), cycle(boards)):
                file.write(json.dumps({"id": n, **endless.get(n, board)}) + "\n")
        command = [sys.executable, "-m", "exactmines_cli", "batch", source, "--out", out, "--jobs", str(jobs)]
        command += ["--timeout", str(TIMEOUT)]
        start = perf_counter()
        report = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        if f"{lines - slow} solved" not in report:
            sys.exit(report)
        return perf_counter() - start, peak_megabytes(resource.RUSAGE_CHILDREN)


def alone(lines: int, slow: int, jobs: int) -> tuple[float, float]:
    with ProcessPoolExecutor(1, SPAWN) as pool:  # so that the command is the only child
        return pool.submit(run, lines, slow, jobs).result()


def main() -> None:
    one, two = map(min, zip(*[(alone(LINES, 0, 1), alone(LINES, 0, 2)) for _ in range(ROUNDS)]))
    slow_one, slow_two = (alone(LINES, SLOW_LINES, jobs) for jobs in (1, 2))
    runs = [
        (LINES, 0, 1, one, one),
        (LINES, 0, 2, two, one),
        (10 * LINES, 0, 2, alone(10 * LINES, 0, 2), one),
        (LINES, SLOW_LINES, 1, slow_one, slow_one),
        (LINES, SLOW_LINES, 2, slow_two, slow_one),
    ]
    rows = [
        [
            f"{lines:,}",
            slow,
            jobs,
            f"{took:.1f} s",
            f"{lines / took:,.0f}",
            f"{lines / took * with_one_job / LINES:.2f}x",
            f"{mb:.1f} MB",
        ]
        for lines, slow, jobs, (took, mb), (with_one_job, _) in runs
    ]
    table(["lines", f"lines of {TIMEOUT} s", "jobs", "time", "lines a second", "against one job", "peak memory"], rows)

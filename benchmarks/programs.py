"""Grading a made-up class of CS50 programs with the kit, in the sandbox, on all cores."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from .harness import table

EXAMPLES = Path(__file__).parents[1] / "examples/cs50/class"
COMMAND = sys.executable, "-m", "exactmines_cli"


def program(student: int) -> tuple[str, bool]:
    """A student's own text, and whether it is right. One in three is, and one in fifty loops on a random move."""
    right = (EXAMPLES / "ada/minesweeper.py").read_text()
    if student % 50 == 1:
        text = right.replace(
            "return random.choice(", "while not choices:\n            pass\n        return random.choice("
        )
    else:
        one_pass = right.replace("while self.mark_known_cells()", "if self.mark_known_cells()")
        text = [right, one_pass, (EXAMPLES / "bo/minesweeper.py").read_text()][student % 3]
    return f"# student {student}\n{text}", text == right


def run(*arguments: object) -> tuple[float, float]:
    """The command's seconds, and the most megabytes that all its processes held together."""
    start, peak = perf_counter(), 0
    command = psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while command.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children(recursive=True)]))
        with suppress(psutil.TimeoutExpired):
            command.wait(0.25)
    return perf_counter() - start, peak / 2**20


def main() -> None:
    rows, first = [], 0.0
    for students in 30, 300:
        with TemporaryDirectory() as scratch:
            kit, download, out = (Path(scratch, name) for name in ("kit", "class", "out"))
            run("generate", "--course", "cs50", "--seed", 1, "--out", kit)
            for student in range(students):
                (download / str(student)).mkdir(parents=True)
                (download / str(student) / "minesweeper.py").write_text(program(student)[0])
            grade = "grade", download, "--boards", kit / "boards", "--player", "minesweeper.py:MinesweeperAI"
            (seconds, megabytes), (again, _) = run(*grade, "--out", out), run(*grade, "--out", out)
            graded = json.loads((out / "grades.json").read_text())["students"]
        full_marks = {int(row["student"]): row["score"] == 1 for row in graded if row["score"] is not None}
        if full_marks != {student: program(student)[1] for student in range(students)}:
            sys.exit("full marks did not go to just the right programs")
        first = first or seconds
        rows.append(
            [str(students), f"{seconds:.0f} s", f"{seconds / first:.1f}x", f"{megabytes:.0f} MB", f"{again:.1f} s"]
        )
    table(["students", "time", "growth", "peak memory, all processes", "regrade"], rows)

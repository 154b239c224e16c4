"""How long can a command go without looking at the clock? That is how late --timeout and Ctrl-C can be.

`python -m benchmarks.deadlines solve play` runs only the commands that have one of these words. Each gets
BENCH_TIMEOUT seconds of processor time, 5 by default.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from exactmines.batch import running
from exactmines.core import limits
from exactmines_cli.main import main as command_line

from .deadline_inputs import write_inputs
from .harness import in_fresh_process, table

TIMEOUT = float(os.environ.get("BENCH_TIMEOUT", "5"))
COMMANDS = [
    "solve 1000x1000 --json",
    "solve 1000x1000 --probabilities --json",
    "solve picture.png --json",
    "explain 1000x1000 500 500 --json",
    "guess 1000x1000 --json",
    "crosscheck 316x316 --claims all-safe --json",
    "crosscheck 316x316-open --claims all-safe --json",
    "crosscheck 316x316 --claims one-line --json",
    "crosscheck 316x316 --claims claims.json --json",
    "samples 316x316 --strategy sampled_endgame --json",
    "samples 316x316 --strategy sampled_derive_rule --json",
    "play --size 2000x2000 --json",
    "explore 1000x1000-layout --open 0,0 --json",
    "generate --seed 0 --size 2000x2000 --mines 800000 --out layouts",
    "generate --seed 0 --size 1000x1000 --mines 150000 --no-guess --out no-guess",
    "generate --seed 0 --size 1000x1000 --mines 200000 --needs subset --out exercises",
    "review 316x316-layout moves --json",
    "grade class --boards boards --out grades",
    "csp problem --json",
    "batch line.jsonl --out - --jobs 1",
]


class InOneProcess(ThreadPoolExecutor):
    """Stands in for batch's workers, whose checks could not be seen from here."""

    def close(self) -> None:
        self.shutdown()


def caller() -> str:
    """The function that asked for the time."""
    frame = sys._getframe(2)
    while frame.f_back and Path(frame.f_code.co_filename).name in ("limits.py", "budget.py"):
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).stem}.{frame.f_code.co_name}"


def gaps(command: str, folder: str) -> list[str]:
    """The processor time before the first check, the longest between two, and that after the last."""
    check, start = limits.Deadline.check, process_time()
    first: float | None = None
    last, longest = (start, ""), (0.0, "")

    def recording(deadline: limits.Deadline) -> None:
        nonlocal first, last, longest
        now, place = process_time(), caller()
        if first is None:
            first = now - start
        elif now - last[0] > longest[0]:
            longest = now - last[0], f"{last[1]} to {place}"
        last = now, place
        check(deadline)

    limits.Deadline.check = recording  # type: ignore[method-assign, assignment]
    limits.monotonic = process_time  # so that a busy machine gets as far as an idle one
    running.ProcessPool = InOneProcess  # type: ignore[attr-defined, assignment, misc]
    sys.argv = ["exactmines", *command.split(), "--timeout", str(TIMEOUT)]
    with chdir(folder), Path(os.devnull).open("w") as sink, redirect_stdout(sink), redirect_stderr(sink):
        with suppress(SystemExit):
            command_line()
        end = process_time() - last[0]
    return [
        command,
        "no check" if first is None else f"{first:.2f} s",
        f"{longest[0]:.2f} s",
        longest[1],
        f"{end:.2f} s",
    ]


def main(*names: str) -> None:
    with TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        table(
            ["command", "to the first check", "longest gap", "where", "after the last check"],
            (in_fresh_process(gaps, line, folder) for line in COMMANDS if not names or set(line.split()) & set(names)),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])

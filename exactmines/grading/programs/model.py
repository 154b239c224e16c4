"""What is asked of a student's program, and what came of it."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from ...process.sandbox import Sandbox

if TYPE_CHECKING:
    from .program import StudentProgram

GIVE_UP_AFTER = 3
"""After so many time-outs in a row on one board, its other trials are not run."""


class HowToRun(NamedTuple):
    """The Python function or class `name` in `file`, or else the command `agent`, after the line of shell `build`."""

    file: PurePosixPath | None = None
    name: str = ""
    agent: tuple[str, ...] = ()
    build: str | None = None
    sandbox: Sandbox | None = None


class Run(NamedTuple):
    """One trial of one program. `answer` is the trial's own, as JSON can hold it, and may come with a `failure`.

    A `failure` goes on from "The program", and `details` are the lines behind it. A program that was not `started`
    waits for a person. One that is `silent` ended with no sign that it had begun its work. `broken` says that it fails
    as it loads, and so on every board.

    A run is `final` once a second try, with the machine to itself, could not do better. `kept_waiting` is false only if
    the program is known to have had a core whenever it wanted one.
    """

    answer: Any = None
    failure: str = ""
    details: str = ""
    started: bool = True
    silent: bool = False
    broken: bool = False
    timed_out: bool = False
    kept_waiting: bool = True
    final: bool = False


class Trial(Protocol):
    """One position, problem, game or check. It goes to a worker. Only what `run` passes on reaches the sandbox."""

    @property
    def key(self) -> str:
        """Text that differs whenever the run could."""

    def run(self, program: "StudentProgram") -> Run: ...


def until_given_up(runs: Iterable[Run | None]) -> Iterator[Run | None]:
    """The runs of one board that count. No more of `runs` are asked for than are yielded."""
    in_a_row = 0
    for run in runs:
        yield run
        in_a_row = in_a_row + 1 if run is not None and run.timed_out else 0
        if in_a_row == GIVE_UP_AFTER:
            return

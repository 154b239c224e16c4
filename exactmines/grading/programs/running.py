"""Running a whole class's programs: side by side at first, and then alone wherever a busy machine may have cost marks.

Each student is one job for a worker process, which drives the program from outside its sandbox. So a program that loops
holds up one worker, and no other student. Runs go straight to the store, and memory does not grow with the class.
"""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, closing
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ... import __version__
from ...core.errors import BoardError, UsageError
from ...process.executor import ProcessPool
from ...process.loading import is_code_name
from ...process.programs import split_command
from ...process.protocol import WorkerDied
from ...process.sandbox import NoSandbox, make_sandbox
from .model import HowToRun, Run, Trial, until_given_up
from .program import StudentProgram
from .store import RunStore

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Given what is being done and to how many students, opens a display and yields the function that moves it on."""

_WITHOUT_SANDBOX = (
    'Grade on Linux with bubblewrap, or in a throw-away container with --no-sandbox: see "Without a sandbox" in '
    "docs/teach/programs.md"
)


class BoardTrials(NamedTuple):
    """What one board asks of a program. `too_slow` says whether these runs lose marks for their time."""

    trials: Sequence[Trial]
    too_slow: Callable[[Sequence[Run]], bool] = lambda _runs: False


class ProgramEntry(NamedTuple):
    """A student's program: `load` packs its files, or raises BoardError."""

    load: Callable[[], bytes]
    boards: Mapping[str, BoardTrials]


class _Slot(NamedTuple):
    """A trial, its key in the store, and the run that is there already."""

    key: bytes
    trial: Trial
    known: Run | None


def how_to_run(
    player: str | None, agent: str | None, build: str | None, *, sandboxed: bool, secrets: Iterable[Path]
) -> HowToRun:
    """Check the command's options, and try the sandbox. Raises UsageError if no program could be run."""
    if player is not None and agent is not None:
        raise UsageError("give --player or --agent, not both")
    how = HowToRun(agent=tuple(split_command(agent or "")), build=build) if player is None else _python(player, build)
    # A bare name is looked for on the PATH, in the sandbox too. Any other is one of the student's files.
    if how.agent and "/" not in how.agent[0] and shutil.which(how.agent[0]) is None:
        raise UsageError(
            f"there is no program {how.agent[0]!r} on the PATH: for a student's file, write ./{how.agent[0]}"
        )
    if not sandboxed:
        return how
    try:
        return how._replace(sandbox=make_sandbox([*how.agent[:1], *re.findall(r"[^\s;&|()]+", build or "")], secrets))
    except NoSandbox as cause:
        raise UsageError(
            f"students' programs run in a sandbox, but none can be made: {cause}. {_WITHOUT_SANDBOX}"
        ) from None


def _python(player: str, build: str | None) -> HowToRun:
    source, _, name = player.rpartition(":")
    file = PurePosixPath(source.replace("\\", "/") if source.endswith(".py") else f"{source.replace('.', '/')}.py")
    if not is_code_name(player) or file.is_absolute() or ".." in file.parts:
        raise UsageError(
            f"--player names a file in each student's folder, as in minesweeper.py:MinesweeperAI, not {player!r}"
        )
    return HowToRun(file, name, build=build)


class ClassRunner:
    def __init__(self, how: HowToRun, store: RunStore) -> None:
        self._how, self._store = how, store

    def run_all(self, entries: Sequence[Callable[[], ProgramEntry]], jobs: int, progress: Progress) -> int:
        """See to it that the store has every run that these entries need. Returns how many programs that took."""
        with progress("running", len(entries)) as advance:
            count = self._run_jobs((self._job(entry(), alone=False) for entry in entries), jobs, advance)
        again = [entry for entry in entries if self._job(entry(), alone=True)]
        if again:
            with progress("trying again alone", len(again)) as advance:
                self._run_jobs((self._job(entry(), alone=True) for entry in again), 1, advance)
        return count

    def runs(self, entry: ProgramEntry) -> dict[str, list[Run]]:
        """By board, the runs that count. Raises BoardError if the program's files cannot be read."""
        slots = self._slots(entry.load(), entry)
        return {name: [run for run in _counted(board) if run is not None] for name, board in slots.items()}

    def _slots(self, files: bytes, entry: ProgramEntry) -> dict[str, list[_Slot]]:
        program = sha256(
            repr((__version__, self._how._replace(sandbox=None), bool(self._how.sandbox))).encode() + files
        )
        slots: dict[str, list[_Slot]] = {name: [] for name in entry.boards}
        for name, board in entry.boards.items():
            for trial in board.trials:
                key = sha256(program.digest() + trial.key.encode()).digest()
                slots[name].append(_Slot(key, trial, self._store.get(key)))
        known = [slot.known for board in slots.values() for slot in board if slot.known is not None]
        if all(run.silent for run in known):  # as with a wrong name for the main class, or no runtime
            return {name: list(map(_never_started, board)) for name, board in slots.items()}
        return slots

    def _job(self, entry: ProgramEntry, *, alone: bool) -> "_StudentJob | None":
        """What is still to be run of one program, if anything is."""
        try:
            files = entry.load()
        except BoardError:  # marking says so
            return None
        boards = []
        for name, slots in self._slots(files, entry).items():
            if not alone:  # what kept a program from starting may have been mended since
                slots = [slot if slot.known and slot.known.started else slot._replace(known=None) for slot in slots]
            elif entry.boards[name].too_slow([run for run in _counted(slots) if run is not None]):
                slots = [slot if slot.known and slot.known.final else slot._replace(known=None) for slot in slots]
            boards.append(slots)
        if any(_is_due(run, alone) for slots in boards for run in _counted(slots)):
            return _StudentJob(self._how, files, boards, alone)
        return None

    def _run_jobs(self, jobs: Iterable["_StudentJob | None"], workers: int, advance: Callable[[int], None]) -> int:
        """Returns how many there were."""
        under_way: dict[Future[dict[bytes, Run]], _StudentJob] = {}

        def collect(most_left: int) -> None:
            while len(under_way) > most_left:
                for future in wait(under_way, 0.25, FIRST_COMPLETED).done:
                    self._store.put(_outcome(future, under_way.pop(future)))
                    advance(1)

        count = 0
        with ProcessPool(workers) as pool:
            for job in jobs:
                if job is None:
                    advance(1)
                    continue
                under_way[pool.submit(job.run)] = job
                count += 1
                collect(2 * workers - 1)
            collect(0)
        return count


class _StudentJob(NamedTuple):
    """A worker's job: the runs that one program still needs, by key."""

    how: HowToRun
    files: bytes
    boards: Sequence[Sequence[_Slot]]
    alone: bool

    def run(self) -> dict[bytes, Run]:
        made: dict[bytes, Run] = {}
        with closing(StudentProgram(self.how, self.files)) as program:
            for slots in self.boards:
                list(until_given_up(self._run(slot, program, made) for slot in slots))
        return made

    def _run(self, slot: _Slot, program: StudentProgram, made: dict[bytes, Run]) -> Run:
        known = slot.known
        if known is not None and not _is_due(known, self.alone):
            return known
        # Once a program has timed out alone too, a time-out for which it had a core to itself is not worth waiting for.
        if known is not None and not known.kept_waiting and any(run.timed_out for run in made.values()):
            made[slot.key] = known._replace(final=True)
        else:
            made[slot.key] = slot.trial.run(program)._replace(final=self.alone)
        return made[slot.key]


def _never_started(slot: _Slot) -> _Slot:
    return slot if slot.known is None else slot._replace(known=slot.known._replace(started=False))


def _is_due(run: Run | None, alone: bool) -> bool:
    return run is None or (alone and run.timed_out and not run.final)


def _counted(slots: Iterable[_Slot]) -> Iterator[Run | None]:
    return until_given_up(slot.known for slot in slots)


def _outcome(future: Future[dict[bytes, Run]], job: _StudentJob) -> dict[bytes, Run]:
    try:
        return future.result()
    except WorkerDied:  # without a sandbox, a program can kill the worker that runs it
        failure = "ended the process that was running it"
    except OSError:
        raise
    except Exception as error:  # our own fault, but the rest of the class must not wait for its repair
        failure = f"was not run, as grading failed with {error!r}: please report this"
    run = Run(failure=failure, started=False, final=True)
    return {slot.key: run for slots in job.boards for slot in slots if _is_due(slot.known, job.alone)}

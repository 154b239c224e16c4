"""One student's program in its workspace, and the trials that ask it about a position or let it play a game."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...claims.parsing import error_line
from ...claims.user_code import LocalStrategy
from ...core.board import Board, Cell
from ...core.errors import TooHard, UsageError
from ...core.layout import Layout
from ...core.limits import Deadline
from ...game.player import Player
from ...game.playing import table_for
from ...game.program_player import SLOW_OR_UNFLUSHED, ProgramPlayer
from ...game.python_player import as_player, is_uci_class
from ...game.table import Supervised
from ...process.failures import CodeFailed, CodeRaised, TookTooLong
from ...process.output import TAIL_BYTES, Tail
from ...process.remote import RemoteModule
from ...process.sandbox import open_workspace
from .model import HowToRun, Run

BUILD_SECONDS, IMPORT_SECONDS = 120, 10
SHOWN_LINES = 12  # of what a program printed before it failed
_USUAL_SAMPLES = 1000


class StudentProgram:
    """`files` is a packed archive. Nothing is built or started until a trial needs it."""

    def __init__(self, how: HowToRun, files: bytes) -> None:
        self._how, self._printed = how, Tail()
        self._workspace = open_workspace(files, how.sandbox)
        self._module = None if how.file is None else RemoteModule(self._workspace, str(how.file), self._printed)
        self._agent: ProgramPlayer | None = None
        self._built = how.build is None
        self._cannot_load: Run | None = None  # every trial would fail in the same way, and take as long over it

    @property
    def is_python(self) -> bool:
        return self._module is not None

    def call(self, work: Callable[[Any, Any], Run], seed: str, seconds: float) -> Run:
        """The run that `work` makes of the Python module and of the function or class that was named in it.

        Both are stand-ins, fresh from the import. If the code fails, that is the run's failure.
        """
        assert self._module is not None
        if unready := self._prepare(seconds):
            return unready
        self._printed.clear()
        try:
            with self._module.fresh(seed, seconds) as module:
                try:
                    code = getattr(module, self._how.name)
                except AttributeError:
                    return Run(failure=f"has no {self._how.name} in {self._how.file}", started=False)
                run = work(module, code)
                # An adapter has only a sentence for the failure, and knows nothing of the student's lines.
                cause = self._module.failure
                if run.timed_out and not isinstance(cause, TookTooLong):
                    cause = TookTooLong(seconds)
                return self._failed(cause, seconds, run.answer) if run.failure and cause else run
        except CodeFailed as failed:
            return self._failed(failed, seconds)
        except UsageError as error:  # such as a class that is in no shape that we know
            return Run(failure=f"cannot be used here: {error}", started=False)

    def output_for(self, file: tuple[str, bytes], seconds: float) -> Run:
        """What the command prints about `file`. Its bytes are kept as Latin-1, so that their encoding is read later."""
        if unready := self._prepare(seconds):
            return unready
        self._end_agent()
        self._printed.clear()
        program = None
        try:
            program = self._workspace.start(self._how.agent, self._printed, file)
            return Run(program.run_to_end(seconds).decode("latin-1"))
        except CodeFailed as failed:
            run, output = self._failed(failed, seconds), program.unread_output() if program else b""
            if not run.details:  # some programs print their errors with their answers
                self._printed.add(output)
                run = self._failed(failed, seconds)
            return run._replace(silent=not output and not run.timed_out)

    def play(self, game: Callable[[Player, Deadline], Run], seed: str, seconds: float) -> Run:
        """The run that `game` makes of the program as a player."""
        if self.is_python:
            # `call` keeps the time, and can tell where the code was. The game's own clock must not come first.
            return self.call(lambda _module, code: game(as_player(code), Deadline(seconds + 1)), seed, seconds)
        if unready := self._prepare(seconds):
            return unready
        if self._agent is None or self._agent.move_timeout != seconds:
            self._end_agent()
            self._agent = ProgramPlayer(self._how.agent, move_timeout=seconds, start=self._workspace.start)
        run = game(self._agent, Deadline(seconds))
        return run._replace(kept_waiting=self._was_kept_waiting(seconds), details=_without_noise(run.details))

    def close(self) -> None:
        self._end_agent()
        if self._module is not None:
            self._module.close()
        self._workspace.close()

    def _prepare(self, seconds: float) -> Run | None:
        """Build the program and import its module, if that is still to do. Returns the failure, if there is one."""
        if self._cannot_load is None and not self._built:
            assert self._how.build is not None
            try:
                self._workspace.build(self._how.build, BUILD_SECONDS, self._printed)
                self._built = True
            except CodeFailed as failed:
                run = self._failed(failed, BUILD_SECONDS)
                self._cannot_load = run._replace(failure=f"was not built: the build {failed}", started=False)
        if self._cannot_load is None and self._module is not None:
            try:
                self._module.load(seconds := max(seconds, IMPORT_SECONDS))
            except CodeFailed as failed:
                run = self._failed(failed, seconds)
                # A module that is missing here may be there on the student's machine.
                lacks_module = isinstance(failed, CodeRaised) and "ImportError" in failed.classes
                failure = f"{run.failure}, as it was imported"
                if lacks_module:
                    failure += ". A file of the course's can be added with --with, and a library with pip"
                self._cannot_load = run._replace(failure=failure, broken=True, started=not lacks_module)
        return self._cannot_load

    def _failed(self, failed: CodeFailed, seconds: float, answer: Any = None) -> Run:
        lines = failed.trace or _end_with_its_error(self._printed.last_lines(TAIL_BYTES))
        return Run(
            answer,
            failure=f"{failed} ({failed.where})" if failed.where else str(failed),
            details=_without_noise("\n".join(lines)),
            timed_out=isinstance(failed, TookTooLong),
            kept_waiting=self._was_kept_waiting(seconds),
        )

    def _was_kept_waiting(self, seconds: float) -> bool:
        waited = self._workspace.seconds_kept_waiting()
        return waited is None or waited > seconds / 10

    def _end_agent(self) -> None:
        agent, self._agent = self._agent, None
        if agent is not None:
            agent.close()


class FileTrial(NamedTuple):
    """A position or a problem, for a command: it gets the instructor's file, and prints its answer."""

    name: str
    data: bytes
    seconds: float

    @property
    def key(self) -> str:
        return repr(self)

    def run(self, program: StudentProgram) -> Run:
        return program.output_for((self.name, self.data), self.seconds)


class PositionTrial(NamedTuple):
    """A position, for a Python function or class. It gets those of the `offered` keywords that it declares."""

    board: Board
    offered: Mapping[str, int | None]
    seconds: float

    @property
    def key(self) -> str:
        return repr(self)

    def run(self, program: StudentProgram) -> Run:
        return program.call(self._ask, str(self.board), self.seconds)

    def _ask(self, _module: Any, code: Any) -> Run:
        if is_uci_class(code):
            raise UsageError("a class in UC Irvine's shape only plays games, and this is a position")
        strategy = LocalStrategy(code, "")
        level, declared, required, _, _, untold = strategy.traits
        keywords = {"seed": 0, "timeout": self.seconds, **self.offered}
        if keywords["samples"] is None and "samples" in required:
            keywords["samples"] = _USUAL_SAMPLES
        given = {name: value for name, value in keywords.items() if name in declared and value is not None}
        claims = strategy.run(self.board, given)
        return Run({"safe": sorted(claims.safe), "mines": sorted(claims.mines), "level": level, "untold": untold})


class GameTrial(NamedTuple):
    """A game on `layout`, with the hints of `hint_seed` or, if that is None, with none.

    `label` seeds the student's random numbers, so it must tell nothing of the layout. The answer is a `GameRecord`.
    """

    layout: Layout
    hint_seed: int | None
    label: str
    seconds: float

    @property
    def key(self) -> str:
        return repr((str(self.layout), self.hint_seed, self.label, self.seconds))

    def run(self, program: StudentProgram) -> Run:
        return program.play(self._play, self.label, self.seconds)

    def _play(self, player: Player, deadline: Deadline) -> Run:
        moves = []
        table = table_for(self.layout, player, deadline, seed=self.hint_seed or 0, guess=self.hint_seed is None)
        supervised = Supervised(player, deadline, hints=table.gives_hints)
        with suppress(TooHard):  # the time ran out between two of its moves
            table.play(supervised, lambda action, cell: moves.append((action, cell)))
        timed_out = table.outcome in ("failed", "stopped") and deadline.reached() == "time"
        rows = table.state.clues_after(table.state.played).rows
        record = GameRecord(table.outcome, table.hints, supervised.seconds, moves, rows, player.must_win)
        if not timed_out and table.failure is None:
            return Run(record)
        cause = table.failure and table.failure.message
        failure = str(TookTooLong(self.seconds)) if timed_out else f"failed its game: {cause}"
        if timed_out and isinstance(player, ProgramPlayer):
            failure += f": {SLOW_OR_UNFLUSHED}"
        details = table.failure.details if table.failure else ""
        # The first click is played once the program has read its input, but only Linux tells when that is.
        began = table.state.played if sys.platform == "linux" else supervised.has_answered
        return Run(record, failure, details, silent=not began and not timed_out, timed_out=timed_out)


class GameRecord(NamedTuple):
    """How a program's game went. `moves` are those that it chose, and `rows` the clues that were open at the end.

    `must_win` is for a course whose rules give nothing for a game that is not won.
    """

    outcome: str
    hints: int
    seconds: float
    moves: Sequence[tuple[str, Cell]]
    rows: tuple[str, ...]
    must_win: bool


def _end_with_its_error(lines: list[str]) -> list[str]:
    """The last few lines. Java and compilers name an error above its details, so they may start there instead."""
    error = error_line("\n".join(lines))
    start = max(0, len(lines) - SHOWN_LINES)
    return lines[min(start, error.line - 1) if error else start :][:SHOWN_LINES]


def _without_noise(details: str) -> str:
    """Java announces the options that the sandbox gives it."""
    return "\n".join(line for line in details.splitlines() if not line.startswith("Picked up JAVA_TOOL_OPTIONS"))

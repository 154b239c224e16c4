"""A player that is a program in any language, and plays by lines on its standard input and output.

docs/teach/agents.md describes the protocol.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from ..core.board import Cell
from ..core.errors import UsageError
from ..core.phrases import printable
from ..process.failures import CodeFailed
from ..process.output import Tail
from ..process.programs import Program, check_can_run_programs
from .player import Player, PlayerFailed, Turn
from .state import Outcome, View

START_SECONDS = 5.0  # the least time that a program gets to start, however short its time for a move
QUOTED_BYTES = 80
ERROR_LINES = 20

SLOW_OR_UNFLUSHED = "it is slow or stuck, or does not flush its output"
_ANSWER = re.compile(rb"^[ \t]*(?:(?:open|flag)(?:[ \t]+-?\d{1,100}){2}|hint|stop)[ \t\r]*$", re.MULTILINE)


class ProgramPlayer(Player):
    """Runs `command`, a program and its arguments, with `move_timeout` seconds for each move.

    One process plays game after game. Whatever it does wrong raises PlayerFailed and ends it, and the next game starts
    another. `close` ends the last one. `start` may start it in a sandbox, without which it has all our rights.
    Raises UsageError for a bad argument.
    """

    def __init__(
        self, command: Sequence[str], *, move_timeout: float, start: Callable[[Sequence[str], Tail], Program] = Program
    ) -> None:
        if isinstance(command, str) or not command:
            raise UsageError('the command must be a list of words, such as ["java", "Agent"]: see split_command')
        if not move_timeout > 0:
            raise UsageError(f"the time for a move must be more than 0 seconds, not {move_timeout}")
        check_can_run_programs()
        self._command, self.move_timeout = tuple(command), move_timeout
        self._start_program = start
        self._program: Program | None = None
        self._errors = Tail()  # the standard error of this game's program

    def start(self, view: View) -> None:
        """Announce a game, and wait until the program reads it, so that its start is no part of a move's time."""
        announcement = f"game {view.height} {view.width} {view.total}\n"
        with self._ending_on_failure():
            if self._program is None or not self._reuse(self._program, announcement):
                self._end()
                self._launch(announcement)

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> list[Turn]:
        """Tell the program the new clues, and return its answer."""
        program = self._program
        assert program is not None, "no game has been started"
        with self._ending_on_failure():
            program.send("".join(f"clue {row} {col} {clue}\n" for (row, col), clue in opened) + "move\n")
            if not program.wait(lambda: program.has_line(_ANSWER), self.move_timeout):
                raise CodeFailed(f"gave no answer in {self.move_timeout:g} s: {_likely_cause(program)}")
            return [_turn(program.take_line().decode())]

    def failure_details(self) -> str:
        return "\n".join(self._errors.last_lines(ERROR_LINES))

    def finish(self, outcome: Outcome) -> None:
        """Tell the program how the game ended. After a failure its state is not to be trusted, so it is ended."""
        if outcome == "failed":
            self._end()
        elif self._program is not None:
            self._program.send(f"over {outcome}\n")

    def close(self) -> None:
        """Close the program's input, give it a moment to finish, and end it and its children."""
        self._end(gently=True)

    def _launch(self, announcement: str) -> None:
        self._errors.clear()
        self._program = program = self._start_program(self._command, self._errors)
        program.send(announcement)
        seconds = max(START_SECONDS, self.move_timeout)
        if not program.wait(lambda: program.all_read() or program.has_line(_ANSWER), seconds):
            raise CodeFailed(f"did not read its input within {seconds:g} s of starting")

    def _reuse(self, program: Program, announcement: str) -> bool:
        """Start the new game in the last game's process, and say whether that worked. If not, no game is failed for it.

        A program reads again only when it has dealt with what it has. So once it has read the end of the last game,
        and then in a separate read the new one, all its stale answers have arrived, and can be dropped.
        """
        with suppress(CodeFailed):
            if program.wait(program.all_read, self.move_timeout):
                self._errors.clear()
                program.send(announcement)
                if program.wait(program.all_read, self.move_timeout):
                    program.forget_output()
                    return True
        return False

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        try:
            yield
        except CodeFailed as failed:
            self._end()
            raise PlayerFailed(f"the agent {failed}") from None
        except BaseException:  # such as Ctrl-C
            self._end()
            raise

    def _end(self, *, gently: bool = False) -> None:
        program, self._program = self._program, None
        if program is not None:
            program.close(gently=gently)


def _turn(answer: str) -> Turn:
    """The turn for a line that matches `_ANSWER`."""
    action, *numbers = answer.split()
    if not numbers:
        return Turn("hint" if action == "hint" else "stop")
    return Turn("open" if action == "open" else "flag", (int(numbers[0]), int(numbers[1])))


def _likely_cause(program: Program) -> str:
    if not (line := program.last_output()):
        if not program.all_read():
            return "it does not read its input"
        return SLOW_OR_UNFLUSHED
    shown = printable(line[:QUOTED_BYTES].decode(errors="backslashreplace")) + "..." * (len(line) > QUOTED_BYTES)
    if _ANSWER.match(line):
        return f'it printed "{shown}" without a line end'
    kind = "open ROW COL, flag ROW COL, hint or stop" if line.decode(errors="ignore").encode() == line else "UTF-8"
    return f'its last line, "{shown}", is not {kind}'

"""A program in any language, which may do anything: starting it without a shell, talking to it, and ending it.

No read or write blocks, and all that is kept of its output is bounded.

The program leads a process group of its own, so that it can be killed with its children. That also puts it out of reach
of whatever kills us or a pool worker's group. So a guard, in a third group, waits on a pipe that only we hold. The
system closes that pipe however we end, and the guard then kills the program's group. On Windows, a job object does
the work of both the group and the guard.
"""

import os
import re
import selectors
import shlex
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from io import FileIO
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from time import monotonic, sleep
from typing import Any, cast

from ..core.errors import UsageError
from ..core.limits import Deadline
from ..core.phrases import printable
from .failures import CodeFailed, TookTooLong, process_ended
from .output import TAIL_BYTES, Tail

MAX_OUTPUT_MB = 8  # on either stream, in one wait
EXIT_SECONDS = 1.0  # for a program to end by itself, once a pipe between us is closed

_READ_BYTES = 1 << 20  # empties a pipe in one call
_WRITE_BYTES = 4096  # Windows takes nothing of a write that is larger than the pipe
_POLL_SECONDS = 0.002  # no event tells that a program has read its input, or has ended while a child holds its pipes

_GUARD = """
import os, sys
if group := sys.stdin.read():
    os.killpg(int(group), 9)
"""
_SHELL_WORDS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}


def split_command(text: str) -> list[str]:
    """The words of a command, in which quotes keep spaces. Nothing is expanded.

    Raises UsageError if it is empty, leaves a quote open, or needs a shell.
    """
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""  # a backslash separates folders there
    try:
        words = list(lexer)
    except ValueError as error:
        raise UsageError(f"cannot read the agent's command: {str(error).lower()}") from None
    if not words:
        raise UsageError("the agent's command is empty")
    for word in words:
        if word in _SHELL_WORDS and word in text.split():  # in quotes, it is an ordinary argument
            raise UsageError(f"the agent's command is run without a shell, so {word} cannot work: put it in a script")
    return words


def check_can_run_programs() -> None:
    """Raises UsageError where Python has no pipes that do not block."""
    if sys.platform == "win32" and sys.version_info < (3, 12):
        raise UsageError("on Windows, running somebody's program needs Python 3.12 or later")


class Program:
    """A running program. `send` only queues text; all three streams move during `wait`, so none can jam another.

    The end of its standard error goes to `errors`. It inherits the open `descriptors`. During a wait, `watch` is called
    often with the process's id, and may raise CodeFailed. Raises CodeFailed if it cannot be started.
    """

    def __init__(
        self,
        command: Sequence[str],
        errors: Tail,
        *,
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
        descriptors: Sequence[int] = (),
        watch: Callable[[int], None] = lambda _process: None,
    ) -> None:
        check_can_run_programs()
        self._watch = watch
        try:
            self._guarded = _start(command, cwd=folder, env=environment, pass_fds=descriptors)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise CodeFailed(f"could not be started: {printable(str(command[0]))}: {cause}") from None
        self._process = process = self._guarded.process
        streams = cast(list[FileIO], [process.stdin, process.stdout, process.stderr])
        self._stdin, self._stdout, self._stderr = streams
        for stream in streams:
            os.set_blocking(stream.fileno(), False)
        self._unsent = bytearray()
        self._lines = bytearray()  # whole lines of its output that have not been searched
        self._partial = bytearray()  # what follows its last line end
        self._skipped = b""
        self._errors = errors

    def send(self, text: str) -> None:
        self._unsent += text.encode()

    def all_read(self) -> bool:
        """Whether the program has read all that was sent. Only Linux tells; elsewhere, whether the pipe took it."""
        if self._unsent or self._stdin.closed:
            return False
        if sys.platform == "linux":
            import fcntl
            import termios

            return not any(fcntl.ioctl(self._stdin, termios.FIONREAD, bytes(4)))
        return True

    def has_line(self, pattern: re.Pattern[bytes]) -> bool:
        """Skip lines of output up to one that matches, and say whether there is one."""
        match = pattern.search(self._lines)
        end = match.start() if match else len(self._lines)
        if skipped := self._lines[:end].strip():
            self._skipped = bytes(skipped[-TAIL_BYTES:])
        del self._lines[:end]
        return match is not None

    def take_line(self) -> bytes:
        end = self._lines.index(b"\n") + 1
        line, self._skipped = bytes(self._lines[:end]), b""
        del self._lines[:end]
        return line

    def forget_output(self) -> None:
        self._lines.clear()
        self._partial.clear()
        self._skipped = b""

    def wait(self, done: Callable[[], bool], seconds: float, *, most_mb: int = MAX_OUTPUT_MB) -> bool:
        """Move data until `done`, and say whether that was in time. Raises CodeFailed, or TooHard after Ctrl-C.

        All that the program wrote before `done` became true has been read on return.
        """
        end, interrupts = monotonic() + seconds, Deadline()
        output = errors = 0
        finished = False
        while True:
            interrupts.check()
            # Looked at before reading, so that what a program wrote just before it ended or ran late still counts.
            gone, late = self._process.poll() is not None, monotonic() > end
            self._write()
            output += self._read_output()
            errors += self._read_errors()
            if max(output, errors) > most_mb * 10**6:
                stream = "output" if output > errors else "error"
                raise CodeFailed(f"flooded its standard {stream}, with over {most_mb} MB for one answer")
            if finished:
                return True
            if finished := done():
                continue
            # A program with no input may close its output and go on, as it does on its way out.
            if gone or (self._stdout.closed and not self._stdin.closed):
                raise self._why_silent()
            self._watch(self._process.pid)
            if late:
                return False
            self._pause()

    def run_to_end(self, seconds: float, *, most_mb: int = MAX_OUTPUT_MB) -> bytes:
        """All that it prints, given no input. It is closed afterwards. Raises CodeFailed unless it exits with 0."""
        try:
            self._stdin.close()
            if not self.wait(lambda: self._process.poll() is not None, seconds, most_mb=most_mb):
                raise TookTooLong(seconds)
            if self._process.returncode:
                raise process_ended(self._process.returncode)
            return self.unread_output()
        finally:
            self.close()

    def unread_output(self) -> bytes:
        return bytes(self._lines + self._partial)

    def last_output(self) -> bytes:
        """The last line that was skipped since one was taken, or else the line that it has begun."""
        return bytes(self._partial[:TAIL_BYTES]).strip() or self._skipped.rpartition(b"\n")[2].strip()

    def close(self, *, gently: bool = False) -> None:
        """End the program and its children. `gently` first lets it see the end of its input, and finish."""
        try:
            if gently:
                self._write()
                self._stdin.close()
                with suppress(TimeoutExpired):
                    self._process.wait(EXIT_SECONDS)
        finally:
            self._guarded.kill()
            self._read_errors()
            for stream in self._stdin, self._stdout, self._stderr:
                stream.close()

    def _write(self) -> None:
        try:
            while self._unsent and not self._stdin.closed:
                if not (written := self._stdin.write(self._unsent[:_WRITE_BYTES])):
                    return
                del self._unsent[:written]
        except OSError:  # nobody reads any more; the wait finds out why
            self._stdin.close()

    def _read_output(self) -> int:
        data = _read(self._stdout)
        lines, line_end, rest = data.rpartition(b"\n")
        if line_end or (self._stdout.closed and self._partial):
            self._lines += self._partial + lines + b"\n"
            self._partial.clear()
        self._partial += rest
        return len(data)

    def _read_errors(self) -> int:
        data = _read(self._stderr)
        self._errors.add(data)
        return len(data)

    def _pause(self) -> None:
        if sys.platform == "win32":  # it cannot select on pipes
            sleep(_POLL_SECONDS)
            return
        with selectors.PollSelector() as selector:
            for stream in self._stdout, self._stderr:
                if not stream.closed:
                    selector.register(stream, selectors.EVENT_READ)
            if self._unsent and not self._stdin.closed:
                selector.register(self._stdin, selectors.EVENT_WRITE)
            selector.select(_POLL_SECONDS)

    def _why_silent(self) -> CodeFailed:
        try:
            return process_ended(self._process.wait(EXIT_SECONDS))
        except TimeoutExpired:
            return CodeFailed("closed its standard output")


def _start(command: Sequence[str], **options: Any) -> "_GuardedProcess | _ProcessInJob":
    """A running program, with a pipe to each standard stream. Raises OSError if it cannot be started."""
    launch: Callable[..., Popen[Any]] = partial(
        Popen, command, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0, **options
    )
    return _ProcessInJob(launch) if sys.platform == "win32" else _GuardedProcess(launch)


class _ProcessInJob:
    def __init__(self, launch: Callable[..., Popen[bytes]]) -> None:
        from .windows_jobs import CREATE_SUSPENDED, Job

        self.process = launch(creationflags=CREATE_SUSPENDED)
        try:
            self._job = Job(self.process.pid)
        except BaseException:
            with self.process:
                self.process.kill()
            raise

    def kill(self) -> None:
        self._job.kill()
        self.process.wait()


class _GuardedProcess:
    def __init__(self, launch: Callable[..., Popen[bytes]]) -> None:
        self._guard = _start_guard()
        try:
            self.process = launch(start_new_session=True)
        except BaseException:
            self._dismiss_guard()
            raise
        if self._guard.stdin:
            self._guard.stdin.write(b"%d" % self.process.pid)

    def kill(self) -> None:
        """End the program and its children, and wait for it. Call it once: the group's number may be used again."""
        with suppress(ProcessLookupError, PermissionError):  # macOS raises the second for a group of zombies
            os.killpg(self.process.pid, signal.SIGKILL)
        self._dismiss_guard()
        self.process.wait()

    def _dismiss_guard(self) -> None:
        with self._guard:
            self._guard.kill()


def _start_guard() -> Popen[bytes]:
    command = sys.executable, "-I", "-S", "-c", _GUARD
    return Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, bufsize=0, start_new_session=True)


def _read(stream: FileIO) -> bytes:
    """What is there now. At its end, the stream is closed."""
    data = None if stream.closed else stream.read(_READ_BYTES)
    if data == b"":
        stream.close()
    return data or b""

"""Starting a program without a shell, and making sure that it and its children end.

The program leads a process group of its own, so that it can be killed whole. That also puts it out of reach of
whatever kills the referee or a pool worker's group. So a guard, in a third group, waits on a pipe that only the referee
holds. The system closes that pipe however the referee ends, and the guard then kills the program's group.
"""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen

from ..core.errors import UsageError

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
        lexer.escape = ""  # a backslash parts folders there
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


class GuardedProcess:
    """A running program, with a pipe to each standard stream. Raises OSError if it cannot be started."""

    def __init__(self, command: Sequence[str]) -> None:
        self._guard = None if sys.platform == "win32" else _start_guard()
        try:
            self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0, start_new_session=True)
        except BaseException:
            self._dismiss_guard()
            raise
        if self._guard and self._guard.stdin:
            self._guard.stdin.write(b"%d" % self.process.pid)

    def kill(self) -> None:
        """End the program and its children, and wait for it. Call it once: the group's number may be used again."""
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.process.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):  # macOS raises the second for a group of zombies
                os.killpg(self.process.pid, signal.SIGKILL)
        self._dismiss_guard()
        self.process.wait()

    def _dismiss_guard(self) -> None:
        if self._guard:
            with self._guard:
                self._guard.kill()


def _start_guard() -> Popen[bytes]:
    command = sys.executable, "-I", "-S", "-c", _GUARD
    return Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, bufsize=0, start_new_session=True)


def how_it_ended(code: int) -> str:
    """A return code in words, such as "ended with exit code 1"."""
    if code >= 0:
        return f"ended with exit code {code}"
    return f"was ended by signal {-code} ({signal.strsignal(-code)})"

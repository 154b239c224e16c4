"""Saying how somebody's code failed: what it raised and on which of its own lines, or how its process ended."""

import importlib
import os
import signal
import traceback
from collections.abc import Sequence
from pathlib import Path

from ..core.phrases import printable

_OUR_FILES = (f"{Path(__file__).parents[1]}{os.sep}", "<frozen", importlib.__file__)


class CodeFailed(Exception):
    """Somebody's code gave no answer, by its own fault. `where` is its line, if known, and `trace` shows the calls.

    The message says what it did, as in "ended with exit code 1", and the caller puts its name for the code in front.
    """

    def __init__(self, message: str, where: str | None = None, trace: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.where, self.trace = where, trace


class TookTooLong(CodeFailed):
    """Somebody's code was still running after the `seconds` that it was allowed. `stop` tells where it was."""

    def __init__(self, seconds: float, stop: CodeFailed | None = None) -> None:
        super().__init__(f"ran past the time limit of {seconds:g} s", *((stop.where, stop.trace) if stop else ()))
        self.seconds = seconds


class CodeRaised(CodeFailed):
    """The code raised an error. `classes` names its type and that type's bases."""

    def __init__(self, text: str, classes: Sequence[str], places: Sequence[tuple[str, int, str, str]]) -> None:
        lines = [(printable(f"{file}, line {line}, in {name}"), printable(code)) for file, line, name, code in places]
        trace = [text for where, code in lines for text in (where, f"    {code}")]
        super().__init__(f"raised {printable(text)}", lines[-1][0] if lines else None, trace)
        self.classes = tuple(classes)


def is_error(error: Exception, *kinds: type[Exception]) -> bool:
    """Whether somebody's code raised one of these `kinds`, in this process or in another."""
    elsewhere = error.classes if isinstance(error, CodeRaised) else ()
    return isinstance(error, kinds) or any(kind.__name__ in elsewhere for kind in kinds)


def error_text(error: BaseException) -> str:
    """The type and message of an error, on one line."""
    return " ".join("".join(traceback.format_exception_only(error)).split())


def user_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The frames of the user's own code that an error came through. Those of libraries count only if there are none."""
    import sysconfig

    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(_OUR_FILES)]
    libraries = sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")
    return [frame for frame in frames if not frame.filename.startswith(libraries)] or frames


def user_line(error: BaseException) -> str | None:
    """The last line of the user's own code that an error came through, as in "agent.py, line 7, in move"."""
    if not (frames := user_frames(error)):
        return None
    file = frames[-1].filename.removeprefix(f"{Path.cwd()}{os.sep}")
    return f"{file}, line {frames[-1].lineno}, in {frames[-1].name}"


def process_ended(code: int | None) -> CodeFailed:
    """The failure of code whose process ended with this return code.

    For a worker, pass None: it kills itself to clean up, so its return code says nothing about the code that it ran.
    """
    if code is None:
        return CodeFailed("ended the process that it ran in")
    if code >= 0:
        return CodeFailed(f"ended with exit code {code}")
    return CodeFailed(f"was ended by signal {-code} ({signal.strsignal(-code)})")

"""The output, which is also the record of progress.

Answers are appended in the order of the input, so whenever a run is killed, the whole lines of the output answer
the first lines of the input. All that must be noted beside it is which input and which options those were. Answers
that are finished out of turn wait in a file of their own, which saves work but is never needed.
"""

import errno
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from ..core.errors import UsageError
from ..core.files import lock, write_whole
from .ahead import Ahead
from .keys import Keys
from .lines import Asked, Line, opening
from .output import Output
from .tally import BatchTally

VERSION = 1
_ADVICE = "remove it to start again, or choose another --out"


@contextmanager
def open_output(path: Path, digest: str, asked: Asked, lines: Iterator[Line]) -> Iterator[Output]:
    """The output, with all that earlier runs have saved. The lines that its file answers are taken from `lines`."""
    note, expected = path.with_name(f"{path.name}.resume"), _note(digest, asked)
    path.parent.mkdir(parents=True, exist_ok=True)
    fresh = not path.exists()  # an empty one may be waiting for a slow first line
    with _naming_failed_writes(path), path.open("a+b") as file:
        lock(file.fileno(), f"another batch is writing {path}")  # two runs would answer lines twice
        if file.tell():
            _check_note(path, note, expected)
        else:
            write_whole(note, f"{json.dumps(expected)}\n".encode())
        with closing(Ahead(path.with_name(f"{path.name}.ahead"), json.dumps(expected))) as ahead:
            output = Output(file, ahead, _keep_whole_lines(file, path, lines, asked.keys))
            output.resume(fresh=fresh, checked=asked.keys.has_claims)
            yield output


@contextmanager
def _naming_failed_writes(path: Path) -> Iterator[None]:
    """Only a write fails for want of room, so such an error is about the output."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno in (errno.EFBIG, errno.ENOSPC, errno.EDQUOT):
            error.filename = str(path)
        raise


def _note(digest: str, asked: Asked) -> dict[str, object]:
    """Only options that are not at their default, so that a release may add more. Some change no answer."""
    options = {
        name: str(value)
        for group in (asked.question, asked.read_options, asked.coordinates, asked.guessing)
        for name, value in group._asdict().items()
        if value != group._field_defaults[name] and name not in ("backend", "timeout")
    }
    options |= {f"key {role}": path for role, path in asked.keys._asdict().items() if path}
    return {"version": VERSION, "input_sha256": digest, "options": options}


def _check_note(path: Path, note: Path, expected: dict[str, object]) -> None:
    try:
        found = json.loads(note.read_bytes())
        version, digest, options = found["version"], found["input_sha256"], found["options"]
    except (OSError, ValueError, LookupError, TypeError):
        raise UsageError(f"{path} exists, with no {note.name} to show that it is this batch's: {_ADVICE}") from None
    if version != VERSION:
        raise UsageError(f"{path} was begun by a later release: {_ADVICE}")
    if digest != expected["input_sha256"]:
        raise UsageError(f"{path} is the output of a different input: {_ADVICE}")
    if options != expected["options"]:
        raise UsageError(f"{path} was begun with different options ({json.dumps(options)}): {_ADVICE}")


def _keep_whole_lines(file: BinaryIO, path: Path, lines: Iterator[Line], keys: Keys) -> BatchTally:
    tally = BatchTally()
    file.seek(0)
    end = 0
    for number, answer in enumerate(file, 1):
        if not answer.endswith(b"\n"):
            break
        line = next(lines, None)
        start = b"" if line is None else opening(line, keys)
        status = answer[len(start) : len(start) + 100].partition(b'"status": "')[2].partition(b'"')[0]
        whole = start and status and answer.startswith(start) and answer.endswith(b"}\n")
        if whole and keys.has_claims and status == b"solved":
            try:
                tally.count_check(json.loads(answer))
            except (ValueError, LookupError, TypeError, RecursionError):
                whole = False
        if not whole:
            raise UsageError(f"line {number} of {path} does not answer its line of the input: {_ADVICE}")
        tally.statuses[status.decode(errors="replace")] += 1
        end += len(answer)
    file.truncate(end)
    file.seek(end)
    return tally

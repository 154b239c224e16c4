"""The output, which is also the record of progress.

Answers are appended in the order of the input, so whenever a run is killed, the whole lines of the output answer
the first lines of the input. All that must be noted beside it is which input and which options those were. Answers
that are finished out of turn wait in a file of their own, which saves work but is never needed.

The note has the same keys in versions 1 and 2. Version 1 took every flag as a known mine, with no option to say so.
"""

import json
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

from ..analysis.question import COMMAND_LINE
from ..core.errors import UsageError
from ..core.files import lock, naming, write_whole
from .ahead import Ahead
from .keys import Keys
from .lines import Answered, BatchRequest, InputLine, opening
from .tally import BatchTally

VERSION = 2
_ADVICE = "remove it to start again, or choose another --out"


class Output:
    """Answers come in any order. Each is saved at once: in the file if it is next, and else in `ahead` until it is.

    `tally` counts all that is saved, and `written` the lines that are in the file.
    """

    def __init__(self, file: IO[bytes], ahead: Ahead, tally: BatchTally) -> None:
        self._file, self._ahead = file, ahead
        self.tally, self.written = tally, tally.statuses.total()
        self._resumed_at = self.written
        self._saved_before: deque[range] = deque()

    def resume(self, *, fresh: bool, checked: bool) -> None:
        """Take up the answers that an earlier run had finished out of turn, unless this is a `fresh` start."""
        for start, length, data in self._ahead.resume(None if fresh else self.written):
            for answer in data.splitlines():
                self.tally.count(json.loads(answer), checked=checked)
            joins = self._saved_before and self._saved_before[-1].stop == start
            self._saved_before.append(range(self._saved_before.pop().start if joins else start, start + length))
        self._catch_up()

    def unanswered(self, lines: Iterable[InputLine]) -> Iterator[tuple[int, InputLine]]:
        """Of the lines past those that the file held at first, the ones with no saved answer, each with its place."""
        saved = self._saved_before
        for place, line in enumerate(lines, self._resumed_at):
            if saved and place >= saved[0].stop:
                saved.popleft()
            if not (saved and place in saved[0]):
                yield place, line

    def save(self, start: int, answered: Answered) -> None:
        if start == self.written:
            self._write(answered.length, answered.data)
        else:
            self._ahead.keep(start, answered.length, answered.data)
        self.tally.add(answered.tally)
        self._catch_up()

    def _catch_up(self) -> None:
        for length, data in self._ahead.following(self.written):
            self._write(length, data)

    def _write(self, length: int, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()
        self.written += length


def check_apart(source: BinaryIO, path: Path) -> None:
    """Refuse an output that would be written over the input, under whatever name, before anything is opened."""
    for written in path, _beside(path, "resume"), _beside(path, "ahead"), _beside(path, "ahead-journal"):
        with suppress(OSError):  # there is no such file
            if written.is_file() and os.path.samestat(written.stat(), os.fstat(source.fileno())):
                raise UsageError(f"--out {path} would write to {written}, which is the input: choose another --out")


@contextmanager
def open_output(
    path: Path, digest: str, asked: BatchRequest, lines: Iterator[InputLine]
) -> Iterator[tuple[Output, BatchRequest]]:
    """The output, with all that earlier runs have saved, and what they were asked.

    The lines that the output's file answers are taken from `lines`.
    """
    note = _beside(path, "resume")
    path.parent.mkdir(parents=True, exist_ok=True)
    fresh = not path.exists()  # an empty one may be waiting for a slow first line
    with naming(path, only_if_full=True), path.open("a+b") as file:
        lock(file.fileno(), f"another batch is writing {path}")  # two runs would answer lines twice
        found, expected = _read_note(note), _note(digest, asked)
        if found and found["version"] == 1 and not fresh:
            as_version_1 = _note(digest, asked.with_flags_trusted(False)) | {"version": 1}
            if file.tell() or found == as_version_1:
                asked, expected = asked.with_flags_trusted(True), as_version_1
        if file.tell():
            _check_note(path, note, found, expected)
        elif found is None and note.exists():
            raise UsageError(f"{note} exists, and is not a batch's note: move it away, or choose another --out")
        else:
            write_whole(note, f"{json.dumps(expected)}\n".encode())
        with closing(Ahead(_beside(path, "ahead"), json.dumps(expected))) as ahead:
            output = Output(file, ahead, _keep_whole_lines(file, path, lines, asked.keys))
            output.resume(fresh=fresh, checked=asked.keys.has_claims)
            yield output, asked


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")


def _note(digest: str, asked: BatchRequest) -> dict[str, object]:
    """Only options that are not at their default, so that a release may add more. The backend changes no answer."""
    options = _changed(asked.options) | _changed(asked.read_options) | _changed(asked.coordinates)
    for name, further in asked.further:
        options |= {name: "True"} | _changed(further)
    options |= {f"key {role}": path for role, path in asked.keys._asdict().items() if path}
    return {"version": VERSION, "input_sha256": digest, "options": options}


def _changed(options: Any) -> dict[str, str]:
    return {
        name: str(value)
        for name, value in options._asdict().items()
        if value != options._field_defaults[name] and name != "backend"
    }


def _read_note(note: Path) -> dict[str, object] | None:
    try:
        found = json.loads(note.read_bytes())
        return {key: found[key] for key in ("version", "input_sha256", "options")}
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _check_note(path: Path, note: Path, found: dict[str, object] | None, expected: dict[str, object]) -> None:
    if found is None:
        raise UsageError(f"{path} exists, with no {note.name} to show that it is this batch's: choose another --out")
    if found["version"] != expected["version"]:
        raise UsageError(f"{path} was begun by a later release: {_ADVICE}")
    if found["input_sha256"] != expected["input_sha256"]:
        raise UsageError(f"{path} is the output of a different input: {_ADVICE}")
    if found["options"] != expected["options"]:
        raise UsageError(f"{path} was begun with different options ({_as_flags(found['options'])}): {_ADVICE}")


def _as_flags(options: object) -> str:
    """The options of a note, much as they were typed."""
    flags = []
    for name, value in options.items() if isinstance(options, dict) else ():
        flag = COMMAND_LINE.option(name)
        flags.append(flag if value == "True" else f"{flag}{'=' if name.startswith('key ') else ' '}{value}")
    return " ".join(flags) or "none"


def _keep_whole_lines(file: BinaryIO, path: Path, lines: Iterator[InputLine], keys: Keys) -> BatchTally:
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
        if whole and (keys.has_claims or keys.move) and status == b"solved":
            try:
                (tally.count_move if keys.move else tally.count_check)(json.loads(answer))
            except (ValueError, LookupError, TypeError, RecursionError):
                whole = False
        if not whole:
            raise UsageError(f"line {number} of {path} does not answer its line of the input: {_ADVICE}")
        tally.statuses[status.decode(errors="replace")] += 1
        end += len(answer)
    file.truncate(end)
    file.seek(end)
    return tally

"""One line in, one line out."""

import json
from typing import Any, NamedTuple

from ..analysis.question import COMMAND_LINE
from ..analysis.solve.question import SolveOptions, ask_solve
from ..claims.coordinates import Coordinates
from ..core.board import MAX_CELLS
from ..core.errors import BoardError, Choice, UsageError, worded
from ..core.limits import Deadline
from ..core.records import Record, status_record
from ..formats import Reading, ReadOptions, board_from_json
from ..formats.arrays import load, plain_reading
from ..formats.limits import FILE_BYTES
from ..questions import question_named
from .keys import Keys, keyed_reading, value_at
from .tally import BatchTally

_USUAL_KEYS, _NO_OPTIONS, _NO_KEYS = {"id", "board", "total_mines"}, ReadOptions(), Keys()


class InputLine(NamedTuple):
    """A line that is not blank. `text` is None if it is past the size limit."""

    number: int
    text: str | None


class BatchRequest(NamedTuple):
    """What is asked of every line: `solve` with its `options`, and then the `further` questions, by name.

    `timeout` is the seconds for all the work on one line.
    """

    options: SolveOptions
    read_options: ReadOptions
    keys: Keys = _NO_KEYS
    coordinates: Coordinates = Coordinates()
    further: tuple[tuple[str, Any], ...] = ()
    timeout: float | None = None

    def with_flags_trusted(self, trusted: bool) -> "BatchRequest":
        def changed(options: Any) -> Any:
            return options._replace(trust_flags=trusted) if "trust_flags" in options._fields else options

        further = tuple((name, changed(options)) for name, options in self.further)
        return self._replace(options=changed(self.options), further=further)


class Answered(NamedTuple):
    """The output for some lines, and what it comes to."""

    data: bytes
    tally: BatchTally

    @property
    def length(self) -> int:
        return self.tally.statuses.total()


def given_up(line: InputLine, keys: Keys, message: str) -> Answered:
    return answered([_error(line, keys, message)], keys)


def opening(line: InputLine, keys: Keys) -> bytes:
    """How every answer to this line begins."""
    return json.dumps({"id": _id_of(line, keys)})[:-1].encode() + b","


def answered(records: list[Record], keys: Keys) -> Answered:
    tally, checked = BatchTally(), keys.has_claims
    for record in records:
        tally.count(record, checked=checked)
    return Answered("".join([json.dumps(record) + "\n" for record in records]).encode(), tally)


def line_record(line: InputLine, asked: BatchRequest) -> Record:
    try:
        value, name = _parsed(line, asked.keys)
        record = _answer(value, asked)
        where = {"line": line.number} if name is None or record["status"] == "error" else {}
        return {"id": name, **where, **record}
    except (BoardError, UsageError) as error:
        return _error(line, asked.keys, worded(error, Choice.as_flag))
    except MemoryError:
        return _error(line, asked.keys, "out of memory")
    except Exception as error:  # our own fault, but a million other lines must not wait for its repair
        return _error(line, asked.keys, f"failed with {error!r}: please report this")


def _answer(value: Any, asked: BatchRequest) -> Record:
    options, keys = asked.read_options, asked.keys
    reading = _reading(value, options) if keys == _NO_KEYS else keyed_reading(value, keys, options)
    deadline = Deadline(asked.timeout)
    record = _solved(value, reading, asked, deadline)
    for name, further in (*asked.further, *_on_the_move(value, asked)):
        record |= _further_keys(name, further, reading, deadline, solved=record["status"] == "solved")
    return record


def _on_the_move(value: Any, asked: BatchRequest) -> list[tuple[str, Any]]:
    """The question `judge` with its options, if the lines hold moves."""
    if asked.keys.move is None:
        return []
    move = value_at(value, asked.keys.move)
    return [("judge", question_named("judge").options(move, *asked.coordinates, asked.options.trust_flags))]


def _solved(value: Any, reading: Reading, asked: BatchRequest, deadline: Deadline) -> Record:
    answer = ask_solve(reading, asked.options, deadline)
    if not asked.keys.has_claims:
        return answer.record()
    from .labels import checked_record  # the reader of claims would slow every worker's start

    return checked_record(value, reading, answer, asked.keys, asked.coordinates, deadline)


def _further_keys(name: str, options: Any, reading: Reading, deadline: Deadline, *, solved: bool) -> Record:
    """The question's own keys, and its status. They are null unless all before it is `solved`."""
    question = question_named(name)
    if not solved:
        return dict.fromkeys(question.record.__annotations__)
    answer = question.run(reading, options, deadline, COMMAND_LINE)
    return {**status_record(answer.stop, answer.message), **answer.own_record()}


def _reading(value: Any, options: ReadOptions) -> Reading:
    usual = isinstance(value, dict) and value.keys() <= _USUAL_KEYS and options == _NO_OPTIONS
    return (usual and plain_reading(value, MAX_CELLS)) or board_from_json(value, options)


def _error(line: InputLine, keys: Keys, message: str) -> Record:
    return {"id": _id_of(line, keys), "line": line.number, "status": "error", "message": message}


def _parsed(line: InputLine, keys: Keys) -> tuple[Any, Any]:
    """The line's value, and its id."""
    if line.text is None:
        raise FILE_BYTES._replace(subject="the line").error()
    try:
        value = load(line.text, MAX_CELLS)
    except BoardError as error:  # its own line number would always be 1
        raise BoardError(error.args[0] + (f", at column {error.column}" if error.column else "")) from None
    name = value_at(value, keys.id) if keys.id else value.get("id") if isinstance(value, dict) else None
    if not isinstance(name, str | int | None):
        try:
            json.dumps([[[name]]], allow_nan=False)
        except (ValueError, RecursionError):
            raise BoardError("the id cannot be written as JSON") from None
    return value, name


def _id_of(line: InputLine, keys: Keys) -> Any:
    try:
        return _parsed(line, keys)[1]
    except (BoardError, MemoryError):
        return None

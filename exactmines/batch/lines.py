"""One line in, one line out."""

import json
from typing import Any, NamedTuple

from ..analysis.solve.question import Question, answer_board, answer_record
from ..claims.coordinates import Coordinates
from ..core.board import MAX_CELLS
from ..core.errors import BoardError, Choice, worded
from ..core.limits import Deadline
from ..core.records import Record
from ..formats import Reading, ReadOptions, board_from_json
from ..formats.arrays import load, plain_reading
from ..formats.source import MAX_BYTES
from .keys import Keys, keyed_reading, value_at
from .tally import BatchTally

_USUAL_KEYS, _NO_OPTIONS, _NO_KEYS = {"id", "board", "total_mines"}, ReadOptions(), Keys()


class Line(NamedTuple):
    """A line that is not blank. `text` is None if it is past the size limit."""

    number: int
    text: str | None


class Guessing(NamedTuple):
    """Whether to add the best guess, and the budget of its search."""

    guess: bool = False
    work: int | None = None


class Asked(NamedTuple):
    question: Question
    read_options: ReadOptions
    keys: Keys = _NO_KEYS
    coordinates: Coordinates = Coordinates()
    guessing: Guessing = Guessing()

    def with_flags_trusted(self, trusted: bool) -> "Asked":
        return self._replace(question=self.question._replace(trust_flags=trusted))


class Answered(NamedTuple):
    """The output for some lines, and what it comes to."""

    data: bytes
    tally: BatchTally

    @property
    def length(self) -> int:
        return self.tally.statuses.total()


def given_up(line: Line, keys: Keys, message: str) -> Answered:
    return answered([_error(line, keys, message)], keys)


def opening(line: Line, keys: Keys) -> bytes:
    """How every answer to this line begins."""
    return json.dumps({"id": _id_of(line, keys)})[:-1].encode() + b","


def answered(records: list[Record], keys: Keys) -> Answered:
    tally, checked = BatchTally(), keys.has_claims
    for record in records:
        tally.count(record, checked=checked)
    return Answered("".join([json.dumps(record) + "\n" for record in records]).encode(), tally)


def line_record(line: Line, asked: Asked) -> Record:
    try:
        value, name = _parsed(line, asked.keys)
        record = _answer(value, asked)
        where = {"line": line.number} if name is None or record["status"] == "error" else {}
        return {"id": name, **where, **record}
    except BoardError as error:
        return _error(line, asked.keys, worded(error, Choice.as_flag))
    except MemoryError:
        return _error(line, asked.keys, "out of memory")
    except Exception as error:  # our own fault, but a million other lines must not wait for its repair
        return _error(line, asked.keys, f"failed with {error!r}: please report this")


def _answer(value: Any, asked: Asked) -> Record:
    options, keys = asked.read_options, asked.keys
    reading = _reading(value, options) if keys == _NO_KEYS else keyed_reading(value, keys, options)
    deadline = Deadline(asked.question.timeout)
    record = _solved(value, reading, asked, deadline)
    return record | _guessed(record, reading, asked, deadline) if asked.guessing.guess else record


def _solved(value: Any, reading: Reading, asked: Asked, deadline: Deadline) -> Record:
    answer = answer_board(reading, asked.question)
    if not asked.keys.has_claims:
        return answer_record(answer)
    from .labels import checked_record  # the reader of claims would slow every worker's start

    return checked_record(value, reading, answer, asked.keys, asked.coordinates, deadline)


def _guessed(record: Record, reading: Reading, asked: Asked, deadline: Deadline) -> Record:
    if record["status"] != "solved":
        return {"guess": None}
    from ..analysis.guess.question import ask_guess
    from ..analysis.guess.record import guess_answer_record

    trust_flags = asked.question.trust_flags
    guessed = guess_answer_record(ask_guess(reading, deadline, work=asked.guessing.work, trust_flags=trust_flags))
    return {key: guessed[key] for key in ("status", "message", "conflict", "guess") if key in guessed}


def _reading(value: Any, options: ReadOptions) -> Reading:
    usual = isinstance(value, dict) and value.keys() <= _USUAL_KEYS and options == _NO_OPTIONS
    return (usual and plain_reading(value, MAX_CELLS)) or board_from_json(value, options)


def _error(line: Line, keys: Keys, message: str) -> Record:
    return {"id": _id_of(line, keys), "line": line.number, "status": "error", "message": message}


def _parsed(line: Line, keys: Keys) -> tuple[Any, Any]:
    """The line's value, and its id."""
    if line.text is None:
        raise BoardError(f"the line is past the limit of {MAX_BYTES >> 20} MiB")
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


def _id_of(line: Line, keys: Keys) -> Any:
    try:
        return _parsed(line, keys)[1]
    except (BoardError, MemoryError):
        return None

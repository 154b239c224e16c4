"""One line in, one line out. This is all that runs on a worker."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..answering import Question, answer_board
from ..board import MAX_CELLS
from ..errors import BoardError
from ..formats import Reading, ReadOptions, board_from_json
from ..formats.json_board import load, plain_reading
from ..formats.source import MAX_BYTES
from ..render.records import Record, answer_record

_USUAL_KEYS, _NO_OPTIONS = {"id", "board", "total_mines"}, ReadOptions()


class Line(NamedTuple):
    """A line that is not blank. `text` is None if it is past the size limit."""

    number: int
    text: str | None


class Asked(NamedTuple):
    question: Question
    read_options: ReadOptions


class Answered(NamedTuple):
    """The output for some lines, and how many had each status."""

    data: bytes
    statuses: Counter[str]


def answer_lines(lines: Sequence[Line], asked: Asked) -> Answered:
    return _answered([_record(line, asked) for line in lines])


def given_up(line: Line, message: str) -> Answered:
    return _answered([_error(line, message)])


def opening(line: Line) -> bytes:
    """How every answer to this line begins."""
    return json.dumps({"id": _id_of(line)})[:-1].encode() + b","


def _answered(records: list[Record]) -> Answered:
    text = "".join([json.dumps(record) + "\n" for record in records])
    return Answered(text.encode(), Counter([record["status"] for record in records]))


def _record(line: Line, asked: Asked) -> Record:
    try:
        value, name = _parsed(line)
        answer = answer_board(_reading(value, asked.read_options), asked.question)
        where = {"line": line.number} if name is None or answer.status == "error" else {}
        return {"id": name, **where, **answer_record(answer)}
    except BoardError as error:
        return _error(line, str(error))
    except MemoryError:
        return _error(line, "out of memory")
    except Exception as error:  # our own fault, but a million other lines must not wait for its repair
        return _error(line, f"failed with {error!r}: please report this")


def _reading(value: Any, options: ReadOptions) -> Reading:
    usual = isinstance(value, dict) and value.keys() <= _USUAL_KEYS and options == _NO_OPTIONS
    return (usual and plain_reading(value, MAX_CELLS)) or board_from_json(value, options)


def _error(line: Line, message: str) -> Record:
    return {"id": _id_of(line), "line": line.number, "status": "error", "message": message}


def _parsed(line: Line) -> tuple[Any, Any]:
    """The line's value, and its id."""
    if line.text is None:
        raise BoardError(f"the line is past the limit of {MAX_BYTES >> 20} MiB")
    try:
        value = load(line.text, MAX_CELLS)
    except BoardError as error:  # its own line number would always be 1
        raise BoardError(error.args[0] + (f", at column {error.column}" if error.column else "")) from None
    name = value.get("id") if isinstance(value, dict) else None
    if not isinstance(name, str | int | None):
        try:
            json.dumps([[[name]]], allow_nan=False)
        except (ValueError, RecursionError):
            raise BoardError("the id cannot be written as JSON") from None
    return value, name


def _id_of(line: Line) -> Any:
    try:
        return _parsed(line)[1]
    except (BoardError, MemoryError):
        return None

"""JSON, tables with a header, and lines that fit a dialect's patterns, taken apart into entries.

Two whole numbers are a cell, and stay numbers from here to the statement. Any other value may be a sentence or a row
of a drawing, so it becomes a line of text, behind the keys that lead to it.
"""

import csv
import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ...core.errors import BoardError
from .dialect import Dialect, Patterns, matcher
from .grammar import parse
from .tokens import NUMERAL, LineShape
from .transcript import CellEntry, Entry, Line, Transcript, VariableEntry, has_two_numbers, is_comment
from .words import AXES, CLAIMS

_MOST_BROKEN = 10  # values that only look like JSON; each costs a pass over the text
_DEEPEST = 20  # levels of nesting
_LONGEST_KEYS, _LONGEST_HEADER = 100, 200  # characters

_START = re.compile(r'^[ \t]*+(?=\{\s*+"|\[\s*+\{\s*+"|\[[ \t]*+\n)|\A\s*+(?=\[\s*+[\["])', re.MULTILINE)
_LINE_END = re.compile(r"[ \t]*+$", re.MULTILINE)
_HEADER = re.compile(r"[A-Za-z_ \t\"|,;:]++")
_PAIR = re.compile(r"[(\[]?(-?[0-9]{1,9}), ?(-?[0-9]{1,9})[)\]]?")
_NUMBERED = re.compile(r"[xv]?([0-9]{1,9})", re.IGNORECASE)
_CERTAIN = re.compile(r"(?:[01]|100(?=.*%))(?:\.0+)?%?|None|")

# The usual names of a record's fields.
_CELL = ("cell", "pos", "position", "coord", "coords", "coordinates", "location", "square")
_VERDICT = ("action", "verdict", "claim", "move", "status", "state", "type", "kind", "label", "result", "value", "val")
_GRID = ("board", "grid", "rows")
_VARIABLE = ("var", "variable", "index", "id")
_VALUE = ("val", "value", "assignment", "truth")
_CHANCE = ("p", "prob", "probability", "chance", "risk", "confidence")

_TRUTH = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}
_YES_OR_NO = _TRUTH | {"yes": True, "y": True, "no": False, "n": False}

RecordReader = Callable[[Mapping[str, Any], str], Entry | str | None]
"""Takes the fields of an object or a row, and the keys above it. Returns None if they are not the fields it knows."""


class Document(NamedTuple):
    """A JSON value that fills the lines from `first` to `last`."""

    first: int
    last: int
    value: Any

    def is_ours(self, *keys: str) -> bool:
        """Whether it looks like the output of one of our commands, with one of `keys`."""
        return isinstance(self.value, dict) and "status" in self.value and any(key in self.value for key in keys)


def documents(transcript: Transcript) -> list[Document]:
    """The JSON values that stand on lines of their own. Whatever only resembles one is left to be read as text."""
    text, found = transcript.text, list[Document]()
    if "{" not in text and "[" not in text:
        return found
    line, counted_to, at, broken = 1, 0, 0, 0
    decoder = json.JSONDecoder()
    while broken < _MOST_BROKEN and (start := _START.search(text, at)):
        line, counted_to = line + text.count("\n", counted_to, start.end()), start.end()
        try:
            value, at = decoder.raw_decode(text, start.end())
        except json.JSONDecodeError as error:
            if error.pos >= len(text.rstrip()):
                raise BoardError("the JSON is cut short", line=error.lineno) from None
            at, broken = max(error.pos, start.end() + 1), broken + 1
        except (RecursionError, ValueError):
            raise BoardError("the JSON is nested too deeply, or has a number that is too long", line=line) from None
        else:
            if _LINE_END.match(text, at):
                found.append(Document(line, line + text.count("\n", counted_to, at), value))
    return found


def is_pair(value: Any) -> bool:
    return isinstance(value, list) and [type(number) for number in value] == [int, int]


def take_apart(transcript: Transcript, found: list[Document], read_record: RecordReader) -> None:
    """Put entries in the place of the JSON values and of the rows of tables."""
    lines, done = list[Line](), 0
    for first, last, value in transcript.deadline.paced(found):
        transcript.note("Read as JSON.")
        lines += _without_tables(transcript, transcript.lines[done : first - 1], read_record)
        entries = transcript.deadline.paced_stream(_flattened(value, "", 0, read_record))
        lines += [transcript.line_for(first, entry) for entry in entries]
        done = last
    transcript.lines = lines + list(_without_tables(transcript, transcript.lines[done:], read_record))


def apply_dialect(dialect: Dialect, transcript: Transcript, usual: Patterns) -> None:
    """Put an entry in the place of each line that fits a pattern, and blank the noise.

    A strict dialect blanks all else as not understood. If it has no patterns, it takes the `usual` ones.
    """
    patterns = dialect.patterns or (usual if dialect.strict else ())
    if not (patterns or dialect.noise):
        return
    known = [(matcher(template), meaning) for template, meaning in (*patterns, *((t, "") for t in dialect.noise))]
    for at, (number, text) in enumerate(transcript.deadline.paced(transcript.lines)):
        if not (line := " ".join(text.split())):
            continue
        match, meaning = next(((m, meaning) for fits, meaning in known if (m := fits.fullmatch(line))), (None, ""))
        if match and meaning:
            transcript.lines[at] = transcript.line_for(number, _pattern_entry(meaning, match.groupdict()))
        elif match:
            transcript.skip(at)
        elif dialect.strict:
            if not is_comment(text):
                transcript.doubt(number, text, names_cell=has_two_numbers(text))
            transcript.pass_over(number, text)
            transcript.lines[at] = number, ""
    transcript.text = "\n".join(text for _, text in transcript.lines)


def about_a_cell(record: Mapping[str, Any], keys: str) -> CellEntry | str | None:
    """The RecordReader for claims and moves."""
    cell = record if _axes(record) else next((record[key] for key in _CELL if key in record), None)
    verdict = _verdict(record)
    if cell is None:
        return keys + verdict if verdict.lower() == "hint" and len(record) < 4 else None
    written, pair, axis = _cell(cell)
    uncertain = any(not _CERTAIN.fullmatch(str(record[key])) for key in _CHANCE if key in record)
    text = keys + written + (f": {verdict}" if verdict else "") + (", probably" if uncertain else "")
    return CellEntry(text, keys, [pair] if pair else [], axis, verdict, uncertain) if pair or uncertain else text


def about_a_variable(record: Mapping[str, Any], keys: str) -> VariableEntry | str | None:
    """The RecordReader for assignments."""
    variable = next((record[key] for key in _VARIABLE if key in record), None)
    value = next((record[key] for key in _VALUE if key in record), None)
    if variable is None or value is None:
        return None
    text = f"{keys}{variable} = {value}"
    number, truth = _NUMBERED.fullmatch(str(variable)), _TRUTH.get(str(value).lower())
    return text if number is None or truth is None else VariableEntry(text, keys, int(number[1]), truth)


def _pattern_entry(meaning: str, fields: dict[str, str]) -> Entry | str:
    """What a pattern's `fields` hold. Only a hint has none."""
    if not fields:
        return meaning
    numbers = [int(number) for field in fields.values() for number in NUMERAL.findall(field)]
    if "var" in fields:
        text = f"{fields['var']} = {meaning}"
        return VariableEntry(text, "", numbers[0], meaning == "true") if numbers[0] >= 0 else text
    pairs = list(zip(numbers[::2], numbers[1::2]))
    if "cells" in fields:
        return CellEntry(f"{meaning}: {fields['cells']}", f"{meaning}:", pairs)
    text = " ".join([meaning, *(f"{axis} {number}" for axis, number in fields.items())])
    return CellEntry(text, meaning, pairs, axis=next(iter(fields)))


def _cell(value: Any) -> tuple[str, tuple[int, int] | None, str | None]:
    """A cell as it is quoted, its two numbers if it has them, and the file's name for the first of those.

    The name is kept because a dialect may say that x is the row.
    """
    fields = {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
    if axes := _axes(fields):
        row, col = axes
        return f"{row} {fields[row]} {col} {fields[col]}", _pair(f"{fields[row]},{fields[col]}"), row
    return str(value), _pair(str(value)), None


def _axes(record: Mapping[str, Any]) -> tuple[str, str] | None:
    """The names of the record's fields for the row and the column, if it has both."""
    names = {AXES[key]: key for key in record if key in AXES}
    return (names["row"], names["col"]) if len(names) == 2 else None


def _pair(text: str) -> tuple[int, int] | None:
    """A table's fields are all text, and JSON may quote its numbers too."""
    found = _PAIR.fullmatch(text)
    return (int(found[1]), int(found[2])) if found else None


def _verdict(record: Mapping[str, Any]) -> str:
    """From a field such as `verdict`; else from fields such as `is_mine`; else from any word."""
    words = {key: value for key, value in record.items() if isinstance(value, str) and value[:1].isalpha()}
    if named := [words[key] for key in _VERDICT if key in words]:
        return named[0]
    truths = {
        meaning: _YES_OR_NO.get(str(value).lower()) for key, value in record.items() if (meaning := _meaning(key))
    }
    if truths:
        # Beside a field for safe cells, "no mine" may only mean that none was proved.
        return "safe" if truths == {"mine": False} else " ".join(meaning for meaning in truths if truths[meaning])
    return next(iter(words.values())) if len(words) == 1 else ""


def _meaning(key: str) -> str | None:
    """What a field of this name would list, such as "mine" for `is_mine`."""
    key = re.sub(r"^(?:is|has)[_ ]?", "", key)
    return parse(LineShape(f"{key}:"), CLAIMS).heading if len(key) < _LONGEST_KEYS and not key.isdigit() else None


def _flattened(value: Any, keys: str, depth: int, read_record: RecordReader) -> Iterator[Entry | str]:
    """The innermost parts of a JSON value. `keys` lead to it, each with a colon after it."""
    if depth > _DEEPEST or len(keys) > _LONGEST_KEYS:
        yield f"{keys[:_LONGEST_KEYS]}?"
    elif isinstance(value, dict) and value:
        if (entry := read_record({key.lower(): item for key, item in value.items()}, keys)) is not None:
            yield entry
        else:
            for key, item in value.items():
                yield from _flattened(item, "" if key in _GRID else f"{keys}{key}: ", depth + 1, read_record)
    elif is_pair(value) and max(map(abs, value)) < 10**9:  # as in text, a longer number is no coordinate
        yield CellEntry(f"{keys}{value}", keys, [(value[0], value[1])])
    elif isinstance(value, list) and not _is_one_thing(value):
        for item in value:
            yield from _flattened(item, keys, depth + 1, read_record)
    else:
        yield from (keys + text for text in (value if isinstance(value, str) else json.dumps(value)).split("\n"))


def _is_one_thing(items: list[Any]) -> bool:
    """`[2, 5]`, `[2, 5, "mine"]` or `["open", [2, 5]]`, as against a list of such."""
    kinds = set(map(type, items))
    if kinds == {str} and all(len(item) == 1 for item in items):  # a row of a drawing
        return True
    return dict not in kinds and kinds not in ({list}, {str})


def _without_tables(transcript: Transcript, lines: list[Line], read_record: RecordReader) -> Iterator[Line]:
    """`lines`, with an entry in the place of each row of a table, and without the headers."""
    header: list[str] = []
    delimiter, of_lists, boards = "", False, set[str]()
    for number, text in transcript.deadline.paced(lines):
        if len(text) < _LONGEST_HEADER and _HEADER.fullmatch(text) and (found := _header(text, read_record)):
            header, delimiter = found
            of_lists = all(map(_meaning, filter(None, header)))
            transcript.note(f"Read as a table with the columns {', '.join(filter(None, header))}.")
            transcript.says_nothing = True
        elif header and len(fields := _row(text, delimiter, len(header))) == len(header):
            if not "".join(fields).strip("-: "):
                continue
            if "board" in header:
                boards.add(fields[header.index("board")])
            if len(boards) > 1:
                raise BoardError("the table is about several boards: hand in a file for each", line=number)
            if of_lists:
                yield from ((number, f"{name}: {field}") for name, field in zip(header, fields) if field)
            else:
                yield transcript.line_for(number, read_record(dict(zip(header, fields)), "") or text)
        else:
            yield number, text


def _header(text: str, read_record: RecordReader) -> tuple[list[str], str] | None:
    """The names and the delimiter, if the columns are those of a record, or each a list such as `safe`."""
    delimiter = next((mark for mark in "\t;,|:" if mark in text), " ")
    names = [name.lower() for name in _fields(text, delimiter)]
    filled = list(filter(None, names))
    lists = read_record is about_a_cell and delimiter not in " :" and all(map(_meaning, filled))
    is_record = read_record(dict.fromkeys(filled, "0"), "") and (delimiter not in " :" or set(filled).isdisjoint(_CELL))
    return (names, delimiter) if len(filled) > 1 and (lists or is_record) else None


def _row(text: str, delimiter: str, width: int) -> list[str]:
    """The fields under a header. A printed data frame numbers its rows, in a column that has no name."""
    fields = _fields(text, delimiter)
    return fields[1:] if delimiter == " " and len(fields) == width + 1 and "".join(fields[:3]).isdigit() else fields


def _fields(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return text.split()
    if '"' not in text:
        return [field.strip() for field in text.split(delimiter)]
    try:
        return [field.strip() for field in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return []

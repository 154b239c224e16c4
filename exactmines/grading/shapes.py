"""The lines that were not understood, grouped by shape, so that one entry in the rubric mends many students."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..claims.parsing import Dialect, NotUnderstood, read_assignments, read_claims, read_moves
from ..claims.parsing.transcript import LONGEST_IGNORED, Read
from ..core.board import Board
from ..core.errors import ExactMinesError
from ..formats import decode
from .model import Grade, Kind
from .rubric import parse_rubric

_MEANINGS: dict[Kind, dict[str, str]] = {
    "position": {"safe": "it calls the cell safe", "mine": "it calls the cell a mine"},
    "problem": {"true": "it says that the variable is true", "false": "it says that the variable is false"},
    "game": {"open": "it opens the cell", "flag": "it flags the cell"},
}
_ANY_NUMBER = ", whatever {n} is; else write the number in its place"


class Entry(NamedTuple):
    """A line of TOML, and when it is the right one."""

    condition: str
    toml: str


def entries_for(line: NotUnderstood, kind: Kind) -> list[Entry]:
    """An entry for each thing that the line could mean. Each has been tried on the line, unless that was cut short."""
    entries = [
        # In `P(2,1) = 1.0` the number is the verdict, and an entry for the shape would take `= 0.0` for the same.
        Entry(
            f"{condition}{proviso}{_ANY_NUMBER * ('{n}' in template)}", f'patterns.{_in_quotes(template)} = "{meaning}"'
        )
        for template, proviso in _templates(line.shape, kind)
        for meaning, condition in _MEANINGS[kind].items()
    ]
    entries.append(Entry("it is no answer", f"noise = [{_in_quotes(line.shape)}]"))
    return [entry for entry in entries if _mends(entry, line.text, kind)]


def _templates(shape: str, kind: Kind) -> Iterator[tuple[str, str]]:
    """The shape with its cell or variable marked, and what that takes for granted."""
    if shape.endswith("{any}"):  # it was cut short, and the rest could say anything
        return
    if kind == "problem":
        yield shape.replace("{n}", "{var}", 1), " (the first number)" * (shape.count("{n}") > 1)
    elif "{cells}" in shape:
        before, cells, after = shape.partition("{cells}")
        yield before + cells + after.replace("{cells}", "{any}"), " (the first)" * ("{cells}" in after)
    elif shape.count("{n},{n}") == 1:
        yield shape.replace("{n},{n}", "{cells}"), ""
    elif shape.count("{n}") == 2:
        yield shape.replace("{n}", "{row}", 1).replace("{n}", "{col}"), ", and the row comes first"


def _in_quotes(template: str) -> str:
    return json.dumps(template, ensure_ascii=False)


def _mends(entry: Entry, text: str, kind: Kind) -> bool:
    try:
        dialect = parse_rubric(entry.toml.encode(errors="replace")).terms(None).dialect
        cut_short = len(text) == LONGEST_IGNORED and text.endswith("...")
        return cut_short or not _read_with_an_answer(text, kind, dialect).not_understood
    except ExactMinesError:
        return False


def lines_not_understood(data: bytes, kind: Kind, dialect: Dialect) -> Sequence[NotUnderstood]:
    """Those of a file that was refused for holding no answer. An entry may mend that too."""
    try:
        return _read_with_an_answer(decode(data), kind, dialect).not_understood
    except ExactMinesError:
        return ()


def _read_with_an_answer(text: str, kind: Kind, dialect: Dialect) -> Read:
    """The readers refuse a text without any answer, so one is added at its end."""
    if kind == "position":
        return read_claims(f"{text}\n\n(0, 0) is safe", Board(["?"]), dialect)
    if kind == "problem":
        return read_assignments(f"{text}\n\n0 = true", dialect)
    return read_moves(f"{text}\n\nopen (0, 0)", dialect)


class Shape(NamedTuple):
    """Lines that differ only in their numbers. `waiting` of the `students` have no score for such a file."""

    example: str
    students: Sequence[Grade]
    waiting: int
    entries: Sequence[Entry]


def shapes(grades: Sequence[Grade], most: int) -> tuple[list[Shape], int]:
    """The `most` that matter most, and the number of the others. Those that hold up scores come first."""
    examples: dict[tuple[str, Kind], NotUnderstood] = {}
    students: dict[tuple[str, Kind], dict[str, Grade]] = defaultdict(dict)
    waiting: dict[tuple[str, Kind], set[str]] = defaultdict(set)
    for grade in grades:
        for mark in grade.marks:
            for line in mark.not_understood:
                if line.names_cell:  # no other line can be an answer, or hold up a score
                    key = line.shape, mark.kind
                    examples.setdefault(key, line)
                    students[key][grade.student.key] = grade
                    if mark.score is None:
                        waiting[key].add(grade.student.key)
    ranked = sorted(examples, key=lambda key: (-len(waiting[key]), -len(students[key]), key))
    found = [
        Shape(examples[key].text, list(students[key].values()), len(waiting[key]), entries_for(examples[key], key[1]))
        for key in ranked[:most]
    ]
    return found, len(ranked) - len(found)

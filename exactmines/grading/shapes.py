"""The lines that were not understood, grouped by shape, so that one entry in the rubric serves many students.

For each shape we suggest an entry for each thing that it could mean. Only a person can say which is right.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..claims.parsing import NoAnswer, NotUnderstood
from ..claims.parsing.transcript import LONGEST_IGNORED
from ..core.errors import ExactMinesError
from .model import Grade, TaskKind
from .rubric import in_quotes, parse_rubric

_ANY_NUMBER = ", whatever {n} is; else write the number in its place"


class RubricEntry(NamedTuple):
    """A line of TOML, and when it is the right one."""

    condition: str
    toml: str


class Shape(NamedTuple):
    """Lines that differ only in their numbers. `waiting` of the `students` have no score for such a file."""

    example: str
    students: Sequence[Grade]
    waiting: int
    entries: Sequence[RubricEntry]


def shapes(grades: Sequence[Grade], most: int) -> tuple[list[Shape], int]:
    """The `most` that matter most, and the number of the others. Those that hold up scores come first."""
    examples: dict[tuple[str, TaskKind], NotUnderstood] = {}
    students: dict[tuple[str, TaskKind], dict[str, Grade]] = defaultdict(dict)
    waiting: dict[tuple[str, TaskKind], set[str]] = defaultdict(set)
    for grade in grades:
        for mark in grade.marks:
            for line in mark.not_understood:
                if line.names_cell:  # no other line can be an answer, or hold up a score
                    key = line.shape, mark.kind
                    examples.setdefault(key, line)
                    students[key][grade.student.key] = grade
                    if mark.score is None:
                        waiting[key].add(grade.student.key)
    ranked = sorted(examples, key=lambda key: (-len(waiting[key]), -len(students[key]), key[0], key[1].name))
    found = [
        Shape(examples[key].text, list(students[key].values()), len(waiting[key]), _entries_for(examples[key], key[1]))
        for key in ranked[:most]
    ]
    return found, len(ranked) - len(found)


def _entries_for(line: NotUnderstood, kind: TaskKind) -> list[RubricEntry]:
    """An entry for each thing that the line could mean. Each has been tried on the line, unless that was cut short."""
    entries = []
    if not line.shape.endswith("{any}"):  # else the shape was cut short, and the rest could say anything
        for template, proviso in kind.templates(line.shape):
            # In `P(2,1) = 1.0` the number is the verdict, and an entry for the shape would take `= 0.0` for the same.
            caveat = proviso + (_ANY_NUMBER if "{n}" in template else "")
            for meaning, condition in kind.meanings:
                entries.append(RubricEntry(condition + caveat, f'patterns.{in_quotes(template)} = "{meaning}"'))
    entries.append(RubricEntry("it is no answer", f"noise = [{in_quotes(line.shape)}]"))
    return [entry for entry in entries if _explains(entry, line.text, kind)]


def _explains(entry: RubricEntry, text: str, kind: TaskKind) -> bool:
    """Whether `text` is understood once the rubric has `entry`."""
    try:
        dialect = parse_rubric(entry.toml.encode(errors="replace")).terms(None).dialect
        cut_short = len(text) == LONGEST_IGNORED and text.endswith("...")
        return cut_short or not kind.read(text, dialect).not_understood
    except NoAnswer as refusal:  # as it should be, if the entry makes noise of the line
        return not refusal.not_understood
    except ExactMinesError:
        return False

"""What a person should look at. What repeats on many of a student's boards is gathered, so that it is said once."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..core.phrases import counted, first_few
from .model import Grade, Mark
from .rubric import in_quotes

# One bug gives another cell or index on each board. But "line 7, in move" tells two bugs apart.
_VARYING_NUMBER = re.compile(r"-?\d++(?!, in )")
_MOST_NAMED = 3


class Gathered(NamedTuple):
    """The marks of which the same is said but for its numbers. `text` is what is said of the first."""

    text: str
    marks: Sequence[Mark]


def gathered(said: Iterable[tuple[Mark, str]]) -> list[Gathered]:
    groups: dict[str, tuple[str, dict[str, Mark]]] = {}
    for mark, text in said:
        _, marks = groups.setdefault(_VARYING_NUMBER.sub("", text), (text, {}))
        marks[mark.name] = mark
    return [Gathered(text, list(marks.values())) for text, marks in groups.values()]


def board_concerns(grade: Grade) -> list[Gathered]:
    return gathered((mark, line) for mark in grade.marks for line in mark.concerns)


def repeated_failures(grade: Grade) -> list[Gathered]:
    """The boards that have no answer for the same reason, and the same score, where there are several."""
    failed = [mark for mark in grade.marks if not mark.answered]
    return [
        group
        for score in dict.fromkeys(mark.score for mark in failed)
        for group in gathered((mark, mark.summary) for mark in failed if mark.score == score)
        if len(group.marks) > 1
    ]


def which_boards(marks: Sequence[Mark], grade: Grade) -> str:
    """`b1`, `b1, b2, b3 and 9 more` or `all 12 boards`."""
    if len(marks) == len(grade.marks) > 1:
        return f"all {counted(len(marks), 'board')}"
    return first_few([mark.name for mark in marks], _MOST_NAMED)


def settling_entry(grade: Grade) -> str:
    """A table for the rubric that settles all of a student's boards that need a look, or "" if none does."""
    keys = {mark.name: _settling_keys(mark) for mark in grade.marks if mark.score is None or mark.review}
    if len(keys) == len(grade.marks) and len(set(keys.values())) == 1:
        lines = list(keys.popitem()[1])
    else:
        lines = [f"boards.{in_quotes(board)}.{key}" for board, own in keys.items() for key in own]
    return "\n".join([f"[students.{in_quotes(grade.student.key)}]", *lines]) if lines else ""


def _settling_keys(mark: Mark) -> tuple[str, ...]:
    """To accept a file that was read in the wrong coordinates would give 0 for a right answer."""
    if mark.better_settings:
        return tuple(f"{key} = {json.dumps(value)}" for key, value in mark.better_settings.items())
    return ("score = 0" if mark.unmarked else "accept = true",)

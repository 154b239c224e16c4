"""An explanation as a JSON object and as plain text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from ...core.board import FLAG, MINE, SAFE, Cell, cells_showing, redrawn
from ...core.index import CellSet
from ...core.layout import Layout
from ...core.phrases import counted
from ...core.records import Record, board_record, sorted_pairs, stop_record
from ..flags import flags_record
from . import Explanation, sentences
from .question import CellAnswer
from .steps import Step

_GLUE = "\N{NO-BREAK SPACE}"


class Picture(NamedTuple):
    """The board with each symbol of `marks` over its cells. `meaning` says why some are `highlighted`."""

    title: str
    marks: Mapping[str, Set[Cell]]
    highlighted: Set[Cell]
    meaning: str


def cell_answer_record(answer: CellAnswer) -> Record:
    """The caller puts its own name for the board in front, such as `file`."""
    record: Record = {"status": "solved", **board_record(answer.board), **flags_record(answer.board, answer.flags)}
    if answer.why is not None:
        record |= reason_record(answer.why)
    if answer.refutation:
        record["steps"] = list(map(step_record, answer.refutation))
    if answer.proof_asked:
        record["proof"] = answer.proof and {"cnf": str(answer.proof[0]), "drat": str(answer.proof[1])}
    if answer.stop is not None:
        record |= stop_record(answer.stop, answer.message)
    return record | {"notes": list(answer.notes)}


def reason_record(why: Explanation) -> Record:
    layouts = {"with_mine": why.with_mine, "without_mine": why.without_mine}
    return {
        "cell": list(why.cell),
        "verdict": why.verdict,
        "level": why.level,
        "clues": sorted_pairs(why.clues),
        "uses_total": why.uses_total,
        "minimal": why.minimal,
        "text": str(why),
        "steps": list(map(step_record, why.steps)),
        "steps_note": why.steps_note,
        **{name: None if layout is None else _in_reading_order(layout) for name, layout in layouts.items()},
    }


def _in_reading_order(layout: Layout) -> list[Cell]:
    """The mines. On a huge board, marking them and reading them off is several times faster than `sorted_pairs`."""
    stride = layout.width + 1
    marks = bytearray((layout.height + 1) * stride)
    for row, col in layout.mines:
        marks[(row + 1) * stride + col] = True
    return list(CellSet(bytes(marks), stride, True))


def step_record(step: Step) -> Record:
    return {
        "kind": step.kind,
        "clues": sorted_pairs(set(step.clues)),
        "safe": sorted_pairs(set(step.safe)),
        "mines": sorted_pairs(set(step.mines)),
        "uses_total": step.uses_total,
        "text": step.text,
        "depth": step.depth,
        "pattern": step.pattern,
    }


def headline(why: Explanation) -> str:
    """What stands above the steps: the verdict alone or, where there are no steps, the whole reason and why not."""
    if why.steps:
        return sentences.verdict(why.cell, why.verdict == "mine")
    return " ".join(filter(None, [str(why), why.steps_note]))


def in_one_paragraph(why: Explanation) -> str:
    """The headline and the steps, for a report that has no room for a list."""
    return " ".join([headline(why), *(step.text for step in why.steps)])


def step_lines(steps: Sequence[Step], width: int | None = None) -> Iterator[str]:
    """The steps, numbered, with each case indented. Given a `width`, a long step takes several lines."""
    digits = len(str(len(steps)))
    for number, step in enumerate(steps, 1):
        margin = f"{number:>{digits}}. {'  ' * step.depth}"
        for line in [step.text] if width is None else wrapped(step.text, max(width - len(margin), 20)):
            yield margin + line
            margin = " " * len(margin)


def pictures(why: Explanation) -> list[Picture]:
    """The reason on the board, or the two layouts."""
    if why.with_mine is None or why.without_mine is None:
        marks = {MINE if why.verdict == "mine" else SAFE: {why.cell}}
        return [Picture("", marks, {why.cell, *why.clues}, "the cell and its clues" if why.clues else "the cell")]
    flags, differing = set(cells_showing(why.board, FLAG)), why.with_mine.mines ^ why.without_mine.mines
    return [
        Picture(title, {MINE: mines - flags}, differing, "where the two differ")
        for title, mines in (
            (f"With a mine at {why.cell}:", why.with_mine.mines),
            (f"Without a mine at {why.cell}:", why.without_mine.mines),
        )
    ]


def summary(why: Explanation) -> str | None:
    """What the reason takes, in one line."""
    if why.level is None:
        return None
    total = " and the total" if why.uses_total else ""
    return f"Lowest level: {why.level}. The reason takes {counted(len(why.clues), 'clue')}{total}."


def wrapped(text: str, width: int) -> list[str]:
    """`text` in lines, none of which ends inside a cell or a sum."""
    for joint in " - ", " + ", " = ":
        text = text.replace(joint, joint.replace(" ", _GLUE))
    for digit in "0123456789":
        text = text.replace(f"{digit}, ", f"{digit},{_GLUE}")
    return [line.replace(_GLUE, " ") for line in textwrap.wrap(text, width, break_long_words=False)]


def reason_text(why: Explanation) -> str:
    lines = []
    for picture in pictures(why):
        lines += [*filter(None, [picture.title]), *_drawn(why, picture), ""]
    return "\n".join([*lines, headline(why), *step_lines(why.steps), *filter(None, [summary(why)])])


def _drawn(why: Explanation, picture: Picture) -> Iterator[str]:
    """Each cell is three characters wide: its symbol, between spaces or brackets."""
    lines = [bytearray(f" {'  '.join(row)} ".encode()) for row in redrawn(why.board, picture.marks)]
    for row, col in picture.highlighted:
        lines[row][3 * col], lines[row][3 * col + 2] = b"[]"
    return (line.decode().rstrip() for line in lines)

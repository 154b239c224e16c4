"""Words that the marking of positions, problems and games has in common."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..analysis.explain import Explanation
from ..analysis.explain.report import headline
from ..claims.coordinates import Coordinates
from ..claims.parsing.transcript import Ignored, Read
from ..core.board import Cell
from .model import FIRST_FEW, Mark, Remark

_CELL = re.compile(r"\((-?\d+), (-?\d+)\)")


def with_reading(mark: Mark, read: Read) -> Mark:
    return replace(
        mark,
        status="empty" if read.empty else "graded",
        notes=[*mark.notes, *read.notes],
        ignored=read.ignored,
        ignored_count=read.ignored_count,
        not_understood=read.not_understood,
    )


def quoting(remark: Remark, lines: Sequence[Ignored]) -> Remark:
    """`remark`, with the first of the lines that are behind it."""
    return remark._replace(lines=tuple(lines[:FIRST_FEW]))


def as_written(cell: Cell, height: int, coordinates: Coordinates) -> str:
    """A cell as the feedback names it, and as the student would if that differs."""
    own = coordinates.pair(cell, height)
    return str(cell) if own == cell else f"{cell} [in your coordinates {own}]"


def with_own_cells(reason: str, height: int, coordinates: Coordinates) -> str:
    """A reason in which each cell is followed by the student's name for it, if that differs."""

    def both(found: re.Match[str]) -> str:
        cell = int(found[1]), int(found[2])
        own = coordinates.pair(cell, height)
        return found[0] if own == cell else f"{cell} [your {own}]"

    return reason if coordinates == Coordinates() else _CELL.sub(both, reason)


def with_reason(remark: Remark, why: Explanation | None, coordinates: Coordinates) -> Remark:
    """`remark`, with the clues and the steps that force its cell, if any do."""
    if why is None or why.verdict == "undecided":
        return remark
    own = partial(with_own_cells, height=why.board.height, coordinates=coordinates)
    steps = [replace(step, text=own(step.text)) for step in why.steps]
    return remark._replace(sentences=[*remark.sentences, own(headline(why))], clues=why.clues, steps=tuple(steps))

"""Words that the marking of positions, problems and games has in common."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..analysis.explain import Explanation
from ..analysis.explain.explanation import steps_in_words
from ..analysis.explain.report import headline
from ..claims.coordinates import Coordinates
from ..claims.parsing.transcript import Ignored, Read
from ..core.board import Cell
from .model import FIRST_FEW, Mark, Remark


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


def with_own_name(cell: Cell, height: int, coordinates: Coordinates) -> str:
    """A shorter form of `as_written`, for reasons and lists."""
    own = coordinates.pair(cell, height)
    return str(cell) if own == cell else f"{cell} [your {own}]"


def with_reason(remark: Remark, why: Explanation | None, coordinates: Coordinates) -> Remark:
    """`remark`, with the clues and the steps that force its cell, if any do."""
    if why is None or why.verdict == "undecided":
        return remark
    spell = partial(with_own_name, height=why.board.height, coordinates=coordinates)
    steps = why.steps if coordinates == Coordinates() else steps_in_words(why, spell)
    return remark._replace(sentences=[*remark.sentences, headline(why, spell)], clues=why.clues, steps=steps)

"""The parts that every JSON answer shares, so that scripts see one shape whichever way they asked.

The text beside a key's type describes it in the service's OpenAPI document.
"""

from collections.abc import Iterable
from math import nextafter
from typing import TYPE_CHECKING, Annotated, Any, NotRequired, TypedDict

from .board import Board, Cell
from .errors import Contradiction, Limit, Status, TooHard, status_of

if TYPE_CHECKING:
    from fractions import Fraction

Record = dict[str, Any]
Cells = list[Cell]


class BoardRecord(TypedDict):
    """The two keys by which any answer reads back as a board."""

    board: Annotated[list[str], "`0`-`8` clue, `?` hidden, `F` flag or mine, `S` covered but known to be safe."]
    total_mines: int | None


class ConflictRecord(TypedDict):
    """Clues that cannot hold together."""

    clues: Cells
    uses_total: bool
    flags: Cells
    minimal: bool
    allowed_totals: NotRequired[Annotated[list[list[int]], "If it uses the total: the runs [first, last] that fit."]]
    allowed_totals_exact: NotRequired[Annotated[bool, "If it uses the total: false if the runs may be too wide."]]


class StatusRecord(TypedDict):
    status: Status
    message: NotRequired[Annotated[str, "Why the status is not `solved`."]]
    limit: NotRequired[Annotated[Limit, "If incomplete: the kind of limit that was reached."]]
    conflict: NotRequired[Annotated[ConflictRecord, "With a contradiction."]]


def sorted_pairs(cells: Iterable[Cell]) -> list[list[int]]:
    return [[row, col] for row, col in sorted(cells)]


def board_record(board: Board) -> BoardRecord:
    return {"board": list(board.rows), "total_mines": board.total_mines}


def status_record(stop: Exception | None, message: str = "") -> StatusRecord:
    """How the work on a board ended: by `stop`, which `message` puts in words, or else with an answer."""
    record: StatusRecord = {"status": status_of(stop)}
    if stop is not None:
        record["message"] = message
    if isinstance(stop, TooHard):
        record["limit"] = stop.limit
    if isinstance(stop, Contradiction):
        record["conflict"] = _conflict_record(stop)
    return record


def _conflict_record(conflict: Contradiction) -> ConflictRecord:
    record: ConflictRecord = {
        "clues": sorted(conflict.clues),
        "uses_total": conflict.uses_total,
        "flags": sorted(conflict.flags),
        "minimal": conflict.minimal,
    }
    if conflict.uses_total:
        record["allowed_totals"] = [list(run) for run in conflict.allowed_totals]
        record["allowed_totals_exact"] = conflict.allowed_totals_exact
    return record


def as_float(chance: "Fraction") -> float:
    """`chance` as a float that is 0 or 1 only if that is exact."""
    return float(chance) if chance in (0, 1) else min(max(float(chance), nextafter(0, 1)), nextafter(1, 0))

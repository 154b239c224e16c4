"""The parts that every JSON answer shares, so that scripts see one shape whichever way they asked."""

from collections.abc import Iterable
from math import nextafter
from typing import TYPE_CHECKING, Any

from .board import Board, Cell
from .errors import Contradiction, status_of

if TYPE_CHECKING:
    from fractions import Fraction

Record = dict[str, Any]


def sorted_pairs(cells: Iterable[Cell]) -> list[list[int]]:
    return [[row, col] for row, col in sorted(cells)]


def board_record(board: Board) -> Record:
    """The two keys by which any answer reads back as a board."""
    return {"board": list(board.rows), "total_mines": board.total_mines}


def stop_record(stop: Exception, message: str) -> Record:
    """The keys that say how `stop` ended the work on a board: `status`, `message`, and any `conflict`."""
    record: Record = {"status": status_of(stop), "message": message}
    return record | {"conflict": conflict_record(stop)} if isinstance(stop, Contradiction) else record


def conflict_record(conflict: Contradiction) -> Record:
    totals = {
        "allowed_totals": [list(run) for run in conflict.allowed_totals],
        "allowed_totals_exact": conflict.allowed_totals_exact,
    }
    return {
        "clues": sorted_pairs(conflict.clues),
        "uses_total": conflict.uses_total,
        "flags": sorted_pairs(conflict.flags),
        "minimal": conflict.minimal,
        **(totals if conflict.uses_total else {}),
    }


def as_float(chance: "Fraction | None") -> float | None:
    """`chance` as a float that is 0 or 1 only if that is exact."""
    if chance is None:
        return None
    return float(chance) if chance in (0, 1) else min(max(float(chance), nextafter(0, 1)), nextafter(1, 0))

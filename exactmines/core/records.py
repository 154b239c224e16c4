"""Answers as JSON objects: the one shape that scripts see, whichever way they asked."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..analysis.flags import Flags
from ..analysis.solve.question import Answer
from ..formats import Reading
from .board import FLAG, Board, Cell, count_showing
from .errors import Contradiction
from .phrases import digits
from .status import status_of

Record = dict[str, Any]


def sorted_pairs(cells: Iterable[Cell]) -> list[list[int]]:
    return [[row, col] for row, col in sorted(cells)]


def board_record(board: Board) -> Record:
    """The two keys by which any answer reads back as a board."""
    return {"board": list(board.rows), "total_mines": board.total_mines}


def flags_record(board: Board, flags: Flags) -> Record:
    """What became of the flags. An `F` reads back as a flag to check, unless these keys say that it was given."""
    if flags.trusted:
        return {"trust_flags": True} if count_showing(board, FLAG) else {}
    verdicts = {"wrong_flags": sorted_pairs(flags.wrong), "unproven_flags": sorted_pairs(flags.unproven)}
    return verdicts | _known_mines_record(flags.known_mines)


def _known_mines_record(cells: Sequence[Cell]) -> Record:
    return {"known_mines": sorted_pairs(cells)} if cells else {}


def reading_record(reading: Reading) -> Record:
    """A board and how it was read. A picture adds the cells in doubt, and where the cells lie in it."""
    record = board_record(reading.board) | _known_mines_record(reading.known_mines) | {"notes": reading.notes}
    if reading.screenshot is None:
        return record
    seen = reading.screenshot.seen
    lattice: Record = {name: float(getattr(seen.lattice, name)) for name in ("left", "top", "pitch_x", "pitch_y")}
    lattice |= {"columns": seen.lattice.columns, "rows": seen.lattice.rows, "offset": list(seen.offset)}
    return record | {"unsure": sorted_pairs(seen.unsure), "lattice": lattice}


def contradiction_record(conflict: Contradiction, message: str) -> Record:
    return {"status": "contradiction", "message": message, "conflict": conflict_record(conflict)}


def stop_record(stop: Exception, message: str) -> Record:
    """The keys that say how `stop` ended the work on a board: `status`, `message`, and any `conflict`."""
    record: Record = {"status": status_of(stop), "message": message}
    return record | {"conflict": conflict_record(stop)} if isinstance(stop, Contradiction) else record


def answer_record(answer: Answer) -> Record:
    """The caller puts its own name for the board in front, such as `file`."""
    record: Record = {"status": answer.status}
    if answer.message is not None:
        record["message"] = answer.message
    if answer.board is None:
        return record
    record |= board_record(answer.board)
    if answer.unsure is not None:
        record["unsure"] = sorted_pairs(answer.unsure)
    if answer.conflict is not None:
        record["conflict"] = conflict_record(answer.conflict)
    if (result := answer.result) is not None:
        # Tuples are written just as lists are, and a few hundred thousand lists would keep the collector busy.
        record |= {
            "safe": sorted(result.safe),
            "mines": sorted(result.mines),
            "undecided": len(result.undecided),
        }
        if answer.status == "incomplete":
            record["unresolved"] = len(result.unresolved)
    record |= flags_record(answer.board, answer.flags)
    return record | _odds_record(answer) | {"notes": list(answer.notes)}


def _odds_record(answer: Answer) -> Record:
    if (odds := answer.odds) is None:
        return {}
    density, totals = odds.density, answer.allowed_totals
    record: Record = {
        "density": None if density is None else f"{digits(density.numerator)}/{digits(density.denominator)}",
        "layouts": digits(odds.layouts),
        "safest": sorted(odds.safest),
        "allowed_totals": None if totals is None else list(map(list, totals)),
        "probabilities": odds.as_floats(),
    }
    return record if answer.fractions is None else record | {"fractions": answer.fractions}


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

"""The answer to a problem file, as a JSON object."""

from collections.abc import Iterable
from typing import Any

from ..core.errors import Contradiction
from . import Assignment, sorted_clues


def forced_record(forced: Iterable[Assignment]) -> dict[str, Any]:
    """The JSON object that lists the `forced` values."""
    return {"forced": [{"var": var, "val": val} for var, val in forced]}


def clash_record(conflict: Contradiction) -> dict[str, Any]:
    """The JSON object that lists the constraints and given values of a `conflict` from `Solver`."""
    constraints, given = sorted_clues(conflict.clues)
    return {
        "conflict": {
            "constraints": [{"count": c.count, "vars": list(c.vars)} for c in constraints],
            "given": [assignment._asdict() for assignment in given],
            "minimal": conflict.minimal,
        }
    }

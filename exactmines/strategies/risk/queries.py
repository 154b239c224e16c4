"""From the options of `exactmines samples` to a query, and from a board to its answer."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...analysis.forced_cells import check_level
from ...core.errors import Contradiction, TooHard, UsageError
from ...core.records import Record, board_record, contradiction_record
from ...core.status import status_of
from ...formats import Reading
from ..catalogue import built_in
from .advice import Advice, Query, advise
from .forecast import checked_risk

USUAL_WINDOWS = (5, 7, 9)


class Outcome(NamedTuple):
    """The board's status and notes, and the advice that was ready when the work ended."""

    record: Record
    advices: Sequence[Advice]


def make_query(
    strategy: str,
    *,
    windows: Iterable[int] | None,
    density: Fraction | None,
    risk: float,
    samples: int,
    timeout: float | None,
) -> Query:
    """None stands for the usual windows or density. Raises UsageError for options that do not fit the strategy."""
    checked_risk(risk)
    found = built_in(strategy)
    if found is None or found.level not in ("window", "total"):
        raise UsageError(f"{strategy!r} is not a sampler: choose sampled_derive_rule or sampled_endgame")
    query = Query((), samples, risk, timeout=timeout)
    if found.level == "total":
        if windows is not None or density is not None:
            raise UsageError(
                "--window and --density are for DeriveRule: EndGame scatters the total over the whole board"
            )
        return query
    sides = sorted(set(USUAL_WINDOWS if windows is None else windows))
    for side in sides:
        check_level("window", side)
    return query._replace(windows=sides, density=query.density if density is None else density)


def advise_on(reading: Reading, query: Query) -> Outcome:
    """A contradiction, a limit or a missing total concerns this board alone, so it becomes its status."""
    advices = []
    record: Record = {"status": "solved", **board_record(reading.board)}
    try:
        for advice in advise(reading.board, query):
            advices.append(advice)
    except Contradiction as conflict:
        record |= contradiction_record(conflict, reading.cautioned(conflict))
    except (TooHard, UsageError) as stop:
        status = status_of(stop)
        record.update(status=status, message=f"incomplete: {stop}" if status == "incomplete" else str(stop))
    return Outcome(record | {"notes": list(reading.notes)}, advices)

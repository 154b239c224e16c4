"""From the options of `exactmines samples` to a query, and from a board to the advice on each sampler."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...analysis.forced_cells import check_level
from ...core.board import Board
from ...core.errors import Contradiction, TooHard, UsageError, status_of
from ...core.limits import Deadline
from ...core.records import Record, board_record, status_record
from ...engine.counting.weights import HALF
from ...formats import Reading
from ..catalogue import built_in
from .forecast import Forecast, Least, checked_risk, forecast, least_samples
from .models import Model, derive_rule_model, endgame_model

USUAL_WINDOWS = (5, 7, 9)


class Query(NamedTuple):
    """DeriveRule with each of `windows`, or EndGame if there are none. `timeout` covers all the work on a board."""

    windows: Sequence[int]
    samples: int = 1000
    risk: float = 0.01
    density: Fraction = HALF
    timeout: float | None = None


class SamplerAdvice(NamedTuple):
    model: Model
    forecast: Forecast
    least: Least


class BoardAdvice(NamedTuple):
    """The board's status and notes, and the advice that was ready when the work ended."""

    record: Record
    advices: Sequence[SamplerAdvice]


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


def advise_on(reading: Reading, query: Query) -> BoardAdvice:
    """A contradiction, a limit or a missing total concerns this board alone, so it becomes its status."""
    advices = []
    record: Record = {"status": "solved", **board_record(reading.board)}
    try:
        for advice in _advise(reading.board, query):
            advices.append(advice)
    except Contradiction as conflict:
        record |= status_record(conflict, reading.cautioned(conflict))
    except (TooHard, UsageError) as stop:
        status = status_of(stop)
        record.update(status=status, message=f"incomplete: {stop}" if status == "incomplete" else str(stop))
    return BoardAdvice(record | {"notes": list(reading.notes)}, advices)


def _advise(board: Board, query: Query) -> Iterator[SamplerAdvice]:
    """One window at a time, so that a limit costs only those that come after it."""
    deadline = Deadline(query.timeout)
    for model in _models(board, query, deadline):
        expected = forecast(model, query.samples, timeout=deadline)
        yield SamplerAdvice(model, expected, least_samples(model, query.risk, timeout=deadline))


def _models(board: Board, query: Query, deadline: Deadline) -> Iterator[Model]:
    if not query.windows:
        yield endgame_model(board, timeout=deadline)
    for window in query.windows:
        yield derive_rule_model(board, window=window, density=query.density, timeout=deadline)

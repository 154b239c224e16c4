"""Seeded runs of the real samplers, checked against the exact strategies, to plot beside a forecast."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from ...analysis.frontier import Frontier, clue_constraint
from ...core.board import HIDDEN, count_showing
from ...core.errors import TooHard
from ...core.limits import Deadline, Timeout
from ...engine.counting.weights import HALF
from .. import Sampled, derive_rule, endgame, sampled_derive_rule, sampled_endgame
from .advice import Query, SamplerAdvice
from .models import Model
from .report import sampler_name

FEWEST_RUNS, MOST_RUNS = 10, 400

EFFORT = 4e8
"""The work spent on each N, in roughly nanoseconds. It is estimated and not timed, so a seed always gives one plot."""


class Mean(NamedTuple):
    value: float
    error: float  # the standard error


class Measurement(NamedTuple):
    """The means over `runs` runs: claims that the exact twin does not make, and its claims that were not made."""

    samples: int
    runs: int
    false_claims: Mean
    missed: Mean


class Curve(NamedTuple):
    """A forecast, with as many measurements beside it as could be afforded."""

    advice: SamplerAdvice
    measured: Sequence[Measurement]


def measure_curves(
    boards: Iterable[tuple[str, Sequence[SamplerAdvice]]], query: Query, seed: int, warn: Callable[[str], object]
) -> tuple[list[tuple[str, list[Curve]]], bool]:
    """The curves of each named board, and whether no limit cut one short. `warn` is told of whatever is missing."""
    curves, finished = [], True
    for name, advices in boards:
        results = [_measure(name, advice, query, seed, warn) for advice in advices]
        curves.append((name, [curve for curve, _ in results]))
        finished &= all(whole for _, whole in results)
    return curves, finished


def measurements(model: Model, most: float, *, seed: int = 0, timeout: Timeout = None) -> Iterator[Measurement]:
    """At N = 1, 3, 10, 30 and so on, up to `most` or until EFFORT no longer covers FEWEST_RUNS runs."""
    deadline, seeds = Deadline.of(timeout), Random(seed)
    if model.window is None:
        twin = endgame(model.board, timeout=deadline)
    else:
        twin = derive_rule(model.board, window=model.window, timeout=deadline)
    safe, mines = frozenset(twin.safe), frozenset(twin.mines)
    setup, each = _costs(model)
    for samples in (leading * 10**power for power in count() for leading in (1, 3)):
        runs = min(MOST_RUNS, int(EFFORT / (setup + each * samples)))
        if samples > most or runs < FEWEST_RUNS:
            return
        false, missed = [], []
        for _ in range(runs):
            claims = _run(model, samples, seeds.getrandbits(63), deadline)
            false.append(len(claims.safe - safe) + len(claims.mines - mines))
            missed.append(len(safe - claims.safe) + len(mines - claims.mines))
        yield Measurement(samples, runs, _mean(false), _mean(missed))


def _measure(
    board: str, advice: SamplerAdvice, query: Query, seed: int, warn: Callable[[str], object]
) -> tuple[Curve, bool]:
    name, least, measured = f"{board}: {sampler_name(advice.model)}", float(advice.least.samples), []
    try:
        for point in measurements(advice.model, 2 * least, seed=seed, timeout=query.timeout):
            measured.append(point)
    except TooHard as stop:
        warn(f"{name}: measuring stopped: {stop}")
        return Curve(advice, measured), False
    if not measured:
        warn(f"{name}: the board is too large to measure, so the plot has only the prediction")
    elif 3 * measured[-1].samples < least:
        warn(f"{name}: N past {measured[-1].samples:,} is too large to measure")
    return Curve(advice, measured), True


def _run(model: Model, samples: int, seed: int, deadline: Deadline) -> Sampled:
    deadline.check()
    board = model.board
    if model.window is None or model.density is None:
        return sampled_endgame(board, samples=samples, seed=seed, timeout=deadline)
    return sampled_derive_rule(
        board, samples=samples, seed=seed, window=model.window, density=model.density, timeout=deadline
    )


def _costs(model: Model) -> tuple[float, float]:
    """The effort of a run whatever its N, and that of each sample."""
    board = model.board
    hidden = count_showing(board, HIDDEN)
    terms = sum(len(clue_constraint(board, clue)[1]) for clue in Frontier(board).live_clues())
    if model.window is None:
        each = 1 + 4 * min(terms, hidden) + 20 * hidden * float(model.lowest_acceptance)
    else:
        terms *= min(hidden, (model.window - 2) ** 2 // 2)  # about half the cells around a clue are hidden
        each = 1 + terms * (0.2 if model.density == HALF else 2)
    return 1e5 + 1000 * hidden + 3000 * terms, each


def _mean(counts: Sequence[int]) -> Mean:
    return Mean(fmean(counts), stdev(counts) / sqrt(len(counts)))

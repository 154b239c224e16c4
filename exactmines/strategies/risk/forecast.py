"""The chances of error after N draws, and the least N that makes them small.

A draw is accepted with chance a, and a cell is a mine in a share p of those. No draw is accepted with chance
(1 - a)**N. If 0 < p < 1, the cell is falsely called safe with chance (1 - a*p)**N - (1 - a)**N, and falsely
called a mine with the same for 1 - p. The *bound* adds up these chances over all cells and series of draws.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

import gmpy2

from ...core.errors import UsageError
from ...core.limits import Deadline, Timeout
from .models import BITS, Exact, Kind, LogNumber, Model, Real, log_of_rest, precise

EXACT_DIGITS, ROUNDED_DIGITS = 15, 4
"""A least N of up to 15 digits is found to the last. A longer one is rounded up to 4."""

_CLOSE = 2.0 ** (64 - BITS)  # far more than the rounding errors of the bound, relative to it
_MOST_EXACT_BITS = 2**24


class Outlook(NamedTuple):
    """The chances for any one cell of a kind."""

    kind: Kind
    false_safe: LogNumber
    false_mine: LogNumber
    no_draw: LogNumber

    @property
    def false_claim(self) -> LogNumber:
        return LogNumber.sum([(1, self.false_safe), (1, self.false_mine)])


class Forecast(NamedTuple):
    """What to expect of one run: false claims, series with no accepted draw, and forced cells missed for that."""

    outlooks: Sequence[Outlook]
    false_claims: LogNumber
    no_draws: LogNumber
    missed: LogNumber

    @property
    def bound(self) -> LogNumber:
        """The union bound on the chance of any false claim or any series without an accepted draw."""
        return LogNumber.sum([(1, self.false_claims), (1, self.no_draws)])


class Least(NamedTuple):
    """A number of samples that is enough. If it is `exact`, one fewer is not; else it was rounded up."""

    samples: Decimal
    exact: bool


def forecast(model: Model, samples: int | Decimal, *, timeout: Timeout = None) -> Forecast:
    """The chances for one run of 1 or more `samples`."""
    deadline, outlooks = Deadline.of(timeout), []
    with precise():
        draws = gmpy2.mpfr(str(samples))
        no_draw = {acceptance: LogNumber(draws * log_of_rest(acceptance)) for acceptance in model.series}
        for kind in model.kinds:
            deadline.check()
            outlooks.append(Outlook(kind, *_false_claims(kind, draws), no_draw[kind.acceptance]))
    return Forecast(
        outlooks,
        false_claims=LogNumber.sum((len(outlook.kind.cells), outlook.false_claim) for outlook in outlooks),
        no_draws=LogNumber.sum((times, no_draw[acceptance]) for acceptance, times in model.series.items()),
        missed=LogNumber.sum((len(outlook.kind.cells), outlook.no_draw) for outlook in outlooks if outlook.kind.forced),
    )


def least_samples(model: Model, risk: float, *, timeout: Timeout = None) -> Least:
    """The least N from which the bound never exceeds `risk`, which is read as written: 0.01 is 1/100.

    Bisection finds it, because the bound crosses a level below 1 only once. For DeriveRule it never rises: a
    cell's terms add up to the chance that some possible value has not been seen yet. For EndGame it can rise
    first. But given m accepted draws it is 1 at m = 0 and the sum of p**m + (1 - p)**m over the undecided cells
    after, which crosses the level once, and a binomial mixture adds no crossing (it is variation diminishing).
    """
    enough = _test_of_bound(model, checked_risk(risk), Deadline.of(timeout))
    most = 1
    while not enough(1, most):
        most *= 2
    length = bisect_left(range(most), True, key=lambda power: enough(1, power))
    exact = length <= EXACT_DIGITS
    power = 0 if exact else length - ROUNDED_DIGITS
    leading = bisect_left(range(10 ** (length - power)), True, lo=1, key=lambda leading: enough(leading, power))
    return Least(Decimal(f"{leading}e{power}"), exact)


def checked_risk(risk: float) -> Exact:
    if not 0 < risk < 1:
        raise UsageError(f"the risk must be more than 0 and less than 1, not {risk}")
    return gmpy2.mpq(*Decimal(str(risk)).as_integer_ratio())


def _false_claims(kind: Kind, draws: Real) -> tuple[LogNumber, LogNumber]:
    if kind.forced:
        return LogNumber.of(0), LogNumber.of(0)
    mine, safe = kind.acceptance * kind.share, kind.acceptance * (1 - kind.share)
    return _only(safe, mine, draws), _only(mine, safe, draws)


def _only(seen: Exact, unseen: Exact, draws: Real) -> LogNumber:
    """The chance that one outcome occurs and another never does. As a product it loses no digits."""
    some = -gmpy2.expm1(draws * log_of_rest(seen / (1 - unseen)))
    return LogNumber(draws * log_of_rest(unseen) + gmpy2.log(some))


def _test_of_bound(model: Model, risk: Exact, deadline: Deadline) -> Callable[[int, int], bool]:
    """Whether the bound is at most `risk` at N = leading * 10**power."""
    weights = Counter(model.series)  # the bound is the sum of weight * (1 - chance)**N
    for acceptance, share, cells in (kind for kind in model.kinds if not kind.forced):
        deadline.check()
        weights[acceptance * share] += len(cells)
        weights[acceptance * (1 - share)] += len(cells)
        weights[acceptance] -= 2 * len(cells)
    with precise():
        terms = [(weight, log_of_rest(chance)) for chance, weight in weights.items()]
    bits = sum(chance.denominator.bit_length() for chance in weights)

    def enough(leading: int, power: int) -> bool:
        deadline.check()
        with precise():
            draws = leading * gmpy2.exp10(power)
            excess = sum(weight * gmpy2.exp(draws * log) for weight, log in terms) / risk - 1
        if abs(excess) > _CLOSE:
            return bool(excess < 0)
        # A tie, such as 2**-3 against 0.125, is for fractions to decide. One too long for them counts as not enough.
        if draws * bits > _MOST_EXACT_BITS:
            return False
        return bool(sum(weight * (1 - chance) ** int(draws) for chance, weight in weights.items()) <= risk)

    return enough

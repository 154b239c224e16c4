"""From the counts of single fronts to the chance of every variable.

A front's models are weighed by how many of its variables are true: alike, by a prior, or by the ways in which
the other fronts and the sea can make up the total. Only the ratios of one front's weights matter to its chances.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import perm, prod
from operator import mul
from typing import NamedTuple

from ..constraints import Constraint, Unsatisfiable
from .budget import Budget
from .groups import Counted, grouped_fronts
from .polynomials import LONG, binomial, correlate, fast_integer, multiply, weighted_sum
from .sweep import sweep
from .tree import contract

HALF = Fraction(1, 2)
"""The prior under which all models count alike."""

VARIABLE_BYTES = 200
"""What a counted front keeps for each of its variables."""

Share = tuple[list[int], int, int]
"""(variables, numerator, denominator): the chance that any one of them is true. It is not in lowest terms."""


class Models(NamedTuple):
    """How many models there are: the product of `factors` and C(`sea`, `true`), over `divisor`.

    It is left in pieces because on a large board the number costs more than all the chances.
    """

    factors: list[int]
    sea: int = 0
    true: int = 0
    divisor: int = 1

    def value(self) -> int:
        """Multiply the pieces out, and return the number."""
        factors = [*self.factors, binomial(self.sea, self.true)]
        if sum(map(int.bit_length, factors)) > 100 * LONG:
            factors = list(map(fast_integer(), factors))
        while len(factors) > 1:  # in pairs: one long running product would take quadratic time
            factors = [prod(factors[at : at + 2]) for at in range(0, len(factors), 2)]
        return int(factors[0] // self.divisor)


class Distribution(NamedTuple):
    """The chance that each variable is true, and the number of models."""

    shares: list[Share]
    sea: tuple[int, int]  # the chance for a variable that is in no constraint
    models: Models


def count_fronts(constraints: Sequence[Constraint], budget: Budget, *, by_sum: bool = True) -> list[Counted]:
    """The counts of each front. Raises Unsatisfiable, and TooHard past the `budget`.

    Every constraint has a variable, and 0 <= k <= its length. Unless `by_sum`, counts may come as one term.
    """
    fronts = []
    for front in grouped_fronts(constraints, budget.deadline):
        fronts.append(sweep(front) or contract(front, budget, by_sum=by_sum))
        budget.spend(front.variables * VARIABLE_BYTES)
    return fronts


def count_narrow_fronts(constraints: Sequence[Constraint], budget: Budget) -> list[Counted] | None:
    """As `count_fronts`, by sweeps alone, which end within moments. None if some front is too wide for a sweep."""
    fronts = []
    for front in grouped_fronts(constraints, budget.deadline):
        counted = sweep(front)
        if counted is None:
            return None
        fronts.append(counted)
        budget.spend(front.variables * VARIABLE_BYTES)
    return fronts


def weigh(fronts: list[Counted], sea: int, true: int | None, prior: Fraction | None, budget: Budget) -> Distribution:
    """By the total of `true` variables if there is one, or else by the `prior`, or else with all models alike."""
    if true is None:
        return weigh_by_prior(fronts, sea, prior or HALF, budget)
    return weigh_by_total(fronts, sea, true, budget)


def weigh_by_prior(fronts: list[Counted], sea: int, prior: Fraction, budget: Budget) -> Distribution:
    """The distribution over `fronts` and `sea` free variables, if each variable is true with chance `prior` before
    the constraints are known. Raises TooHard past the `budget`.
    """
    shares: list[Share] = []
    for front in fronts:
        _share_out(front, _prior_weights(len(front.counts), prior), shares, budget)
    return Distribution(shares, prior.as_integer_ratio(), Models([1 << sea, *[sum(front.counts) for front in fronts]]))


def chance_of_fitting(fronts: list[Counted], variables: int, prior: Fraction) -> Fraction:
    """The chance that all `variables` of the `fronts`, each drawn by `prior`, satisfy the constraints."""
    true, false = prior, 1 - prior
    chance = false**variables
    for front in fronts:
        chance *= sum(count * (true / false) ** k for k, count in enumerate(front.counts, front.low))
    return chance


def weigh_by_total(fronts: list[Counted], sea: int, true: int, budget: Budget) -> Distribution:
    """The distribution over `fronts` and `sea` free variables, if all models with `true` true variables are alike.

    Raises Unsatisfiable if there is none, and TooHard past the `budget`.
    """
    shares: list[Share] = []
    left = true - sum([front.low for front in fronts])
    # A front that always has the same sum does not care about the others, nor they about it.
    rigid, flexible = [], []
    for front in fronts:
        if len(front.counts) == 1:
            rigid.append(front.counts[0])
            _share_out(front, [1], shares, budget)
        else:
            flexible.append(front)
    levels = product_tree([front.counts for front in flexible] or [[1]], budget)
    (counts,) = levels[-1]
    least, most = max(0, left - len(counts) + 1), min(sea, left)
    if least > most:
        raise Unsatisfiable
    ratios = binomial_ratios(sea, least, most, budget)
    weights = [0] * (left - most) + ratios[::-1]
    weights += [0] * (len(counts) - len(weights))
    masses = list(map(mul, weights, _one_by_one(counts, budget)))
    mass = sum(masses)
    if not mass:
        raise Unsatisfiable
    for front, own in zip(flexible, _handed_down(levels, weights, budget)):
        _share_out(front, own, shares, budget)
    in_sea = sum(map(mul, masses, range(left, -1, -1)))
    return Distribution(shares, (in_sea, mass * sea or 1), Models([mass, *rigid], sea, least, ratios[0]))


def possible_sums(fronts: list[Counted], budget: Budget) -> list[int]:
    """How many variables of the `fronts` can be true together, in order. Raises TooHard at the deadline."""
    reached = 1  # a set of sums, as bits
    for front in budget.deadline.paced(fronts):
        before, reached = reached, 0
        for extra, count in enumerate(front.counts):
            if count:
                reached |= before << extra
    low = sum([front.low for front in fronts])
    return [true for true, bit in enumerate(reversed(f"{reached:b}"), low) if bit == "1"]


def _one_by_one(terms: list[int], budget: Budget) -> Iterator[int]:
    """With a look at the clock before each: on a large board a single product takes milliseconds."""
    for term in terms:
        budget.deadline.check()
        yield term


def _share_out(front: Counted, weights: Sequence[int], shares: list[Share], budget: Budget) -> None:
    if len(weights) == 1:
        mass = front.counts[0]
        shares += [(variables, int(marginal), mass * len(variables)) for variables, marginal in front.marginals]
        return
    mass = sum(map(mul, weights, front.counts))
    weighed: dict[int, int] = {}  # many groups have the same marginal
    for variables, marginal in front.marginals:
        if marginal not in weighed:
            weighed[marginal] = weighted_sum(weights, marginal, front.width)
        shares.append((variables, weighed[marginal], mass * len(variables)))
    budget.spend(len(weighed) * mass.bit_length() // 2)


def _prior_weights(terms: int, prior: Fraction) -> list[int]:
    true, false = prior.numerator, prior.denominator - prior.numerator
    return [true**extra * false ** (terms - 1 - extra) for extra in range(terms)]


def binomial_ratios(sea: int, least: int, most: int, budget: Budget) -> list[int]:
    """Whole numbers in the proportion of C(sea, least) to C(sea, most), and far shorter if the range is narrow."""
    bits = (most - least) * sea.bit_length()
    budget.spend((most - least) * min(bits, sea) // 2)  # also for the weights that are made from them
    ratios = [perm(most, most - least) if bits < sea else binomial(sea, least)]
    for true in range(least, most):
        budget.deadline.check()
        ratios.append(ratios[-1] * (sea - true) // (true + 1))
    return ratios


def product_tree(factors: list[list[int]], budget: Budget) -> list[list[list[int]]]:
    """The factors, the products of their pairs, and so on up to the product of all."""
    levels = [factors]
    while len(factors) > 1:
        pairs = budget.deadline.paced(range(1, len(factors), 2))
        odd = factors[len(factors) & ~1 :]
        factors = [multiply(factors[at - 1], factors[at], budget) for at in pairs] + odd
        if len(factors[0]) > 100:
            budget.spend(sum(len(terms) * max(terms).bit_length() for terms in factors) // 7)
        levels.append(factors)
    return levels


def _handed_down(levels: list[list[list[int]]], weights: list[int], budget: Budget) -> Iterator[list[int]]:
    """The weights of each factor's terms, given those of the whole product."""
    pending = [(len(levels) - 1, 0, weights)]
    while pending:
        level, at, weights = pending.pop()
        if not level:
            yield weights
            continue
        budget.deadline.check()
        below = levels[level - 1]
        if 2 * at + 1 < len(below):
            pending.append((level - 1, 2 * at + 1, correlate(weights, below[2 * at], budget)))
            weights = correlate(weights, below[2 * at + 1], budget)
        pending.append((level - 1, 2 * at, weights))

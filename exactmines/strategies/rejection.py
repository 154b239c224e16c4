"""Rejection sampling on "exactly k" constraints, a batch of draws at a time.

A batch is a matrix with a row for each variable and a column for each draw. A variable that can bear on neither
the acceptance of a draw nor a claim is not drawn, which changes no chance.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.limits import Deadline
from ..engine.constraints import Constraint, System, numbered

BATCH_CELLS = 2**22
BATCH_DRAWS = 2**15
"""The most values and the most draws in a batch, which bound the memory for any number of samples."""

Bits = NDArray[np.bool_]


class Agreement(NamedTuple):
    """The variables that were false, and those that were true, in every accepted draw, if there was one."""

    false: list[int]
    true: list[int]
    draws: int
    accepted: int


class RejectionSampler:
    """A seeded source of `samples` draws for each question."""

    def __init__(self, samples: int, seed: int, deadline: Deadline) -> None:
        self.deadline, self._samples, self._random = deadline, samples, np.random.default_rng(seed)

    def fill(self, variable: int, constraints: Sequence[Constraint], density: float) -> Agreement:
        """Make each variable true with chance `density`, and see what becomes of one of them."""
        names, renumbered = numbered([(0, (variable,)), *constraints], self.deadline)
        accepted = true = 0
        for size in self._batches(len(names)):
            values = self._coins(len(names), size, density)
            fitting = self._fitting(renumbered[1:], size, values.__getitem__)
            accepted += int(np.count_nonzero(fitting))
            true += int(np.count_nonzero(fitting & values[0]))
        return self._agreement([variable], np.array([true]), accepted)

    def fill_each(self, variables: list[int], density: float) -> Agreement:
        """`fill` for variables with no constraint to break. How often each is true is one binomial draw."""
        true = self._random.binomial(self._samples, density, len(variables))
        draws = self._samples * len(variables)
        return self._agreement(variables, true, self._samples)._replace(draws=draws, accepted=draws)

    def scatter(self, variables: list[int], system: System, true: int) -> Agreement:
        """Make exactly `true` of the variables true, every choice alike, and see what becomes of them all."""
        if not 0 <= true <= len(variables):
            return Agreement([], [], 0, 0)
        names, constraints = system
        sea = sorted(set(variables).difference(names))
        accepted, times_true = 0, np.zeros(len(variables), np.int64)
        for size in self._batches(len(names)):
            deal = _Deal(self._random, len(variables), true, size)
            fitting = self._fitting(constraints, size, deal.row)
            if fitting.any():
                accepted += int(np.count_nonzero(fitting))
                times_true[: len(names)] += np.array([np.count_nonzero(row & fitting) for row in deal.rows], np.int64)
                times_true[len(names) :] += self._spread(deal.left[fitting], len(sea))
        return self._agreement(names + sea, times_true, accepted)

    def _batches(self, variables: int) -> Iterator[int]:
        size = max(1, min(BATCH_DRAWS, BATCH_CELLS // max(1, variables)))
        for start in range(0, self._samples, size):
            self.deadline.check()
            yield min(size, self._samples - start)

    def _coins(self, variables: int, size: int, density: float) -> Bits:
        if density != 0.5:
            return self._random.random((variables, size)) < density
        words = self._random.bit_generator.random_raw(variables * size // 64 + 1)  # 64 fair coins each
        return np.unpackbits(words.view(np.uint8), count=variables * size).view(np.bool_).reshape(variables, size)

    def _fitting(self, constraints: Sequence[Constraint], size: int, row: Callable[[int], Bits]) -> Bits:
        """Which draws of a batch break no constraint. Rows are asked for only while some draw is left."""
        fitting = np.ones(size, np.bool_)
        for done, (need, variables) in enumerate(self.deadline.paced(constraints), 1):
            total = np.zeros(size, np.int8)
            for variable in variables:
                total += row(variable - 1).view(np.int8)
            fitting &= total == need
            if not done % 8 and not fitting.any():
                break
        return fitting

    def _spread(self, left: NDArray[np.int32], sea: int) -> NDArray[np.int64]:
        """How often each variable of the sea is true, when each accepted draw's remainder is scattered over it."""
        times_true = np.zeros(sea, np.int64)
        step = BATCH_CELLS // (sea + 1) + 1
        for start in range(0, len(left) if sea else 0, step):
            self.deadline.check()
            times_true += self._random.permuted(np.arange(sea) < left[start : start + step, None], axis=1).sum(axis=0)
        return times_true

    def _agreement(self, variables: list[int], times_true: NDArray[np.int64], accepted: int) -> Agreement:
        if not accepted:
            return Agreement([], [], self._samples, 0)
        never, always = (times_true == 0).tolist(), (times_true == accepted).tolist()
        return Agreement(list(compress(variables, never)), list(compress(variables, always)), self._samples, accepted)


class _Deal:
    """A batch of scatterings, dealt one variable at a time (selection sampling).

    With m trues left for n variables, the next is true with chance m / n, which makes every choice alike.
    """

    def __init__(self, random: np.random.Generator, variables: int, true: int, size: int) -> None:
        self._random, self._variables = random, variables
        self.left = np.full(size, true, np.int32)
        self.rows: list[Bits] = []

    def row(self, index: int) -> Bits:
        while len(self.rows) <= index:
            lots = self._random.random(len(self.left)) * (self._variables - len(self.rows))
            self.rows.append(lots < self.left)
            self.left -= self.rows[-1]
        return self.rows[index]

"""Drawing models at random, each as likely as any other, by walking back through the tables that counted them.

A count is a sum of products. To draw from a sum, choose a term in proportion to its size; to draw from a product,
draw from each factor. The chances along the way multiply to 1 over the number of models, and nothing is rejected.

All draws pass through a table together, so a die is made once for all that share it, and then dropped.

`Dice` makes the random choices. It uses whole numbers alone, so no rounding favours a model.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from random import Random
from typing import TypeVar

from ..constraints import Constraint, Unsatisfiable
from .budget import Budget
from .groups import Grouped, grouped_fronts
from .joins import Join, joins
from .plan import plan
from .polynomials import lowest_term, unpack
from .sweep import Step, Tables, sweep_tables
from .tree import Polynomials, inside_values
from .weights import VARIABLE_BYTES, binomial_ratios, product_tree

T = TypeVar("T")


K = TypeVar("K", bound=Hashable)
STATE_BYTES = 120
"""What a sweep's table keeps for a state, besides the bits of its value."""
Place = tuple[int, int]
"""Where a draw is in a table: a state, and the term of its value, which is how many variables are true."""
GroupSums = Iterator[tuple[list[int], list[int]]]
"""The variables of each group, and how many of them are true in each draw."""


class Dice:
    """A seeded source of random choices."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)

    def weighted(self, options: Iterable[tuple[T, int]]) -> Callable[[], T]:
        """A die that shows each option in proportion to its weight. Some weight must be more than 0."""
        faces, weights = zip(*options)
        ends = list(accumulate(map(int, weights)))
        return lambda: faces[bisect_right(ends, self._random.randrange(ends[-1]))]

    def subset(self, items: Sequence[T], size: int) -> list[T]:
        """`size` of the `items`, with every such set equally likely."""
        return self._random.sample(items, size) if size else []


def draw_models(
    constraints: Sequence[Constraint], sea: Sequence[int], true: int | None, count: int, dice: Dice, budget: Budget
) -> list[list[int]]:
    """The true variables of `count` independent models, which have `true` of them unless that is None.

    `sea` has the variables that are in no constraint. Raises Unsatisfiable, and TooHard past the `budget`.
    """
    fronts: list[_Swept | _Contracted] = []
    for grouped in grouped_fronts(constraints, budget.deadline):
        tables = sweep_tables(grouped)
        fronts.append(_Swept(grouped, tables, budget) if tables else _Contracted(grouped, true is not None, budget))
        budget.spend(grouped.variables * VARIABLE_BYTES)
    models: list[list[int]] = [[] for _ in range(count)]
    if true is None:  # the fronts are independent, and each variable of the sea is a coin
        each = (dice.weighted(enumerate(front.counts)) for front in fronts)
        extras: Iterable[list[int]] = ([die() for _ in budget.deadline.paced(models)] for die in each)
        coin = dice.weighted([(False, 1), (True, 1)])
        for model in models:
            budget.deadline.check()
            model += [variable for variable in budget.deadline.paced(sea) if coin()]
    else:
        levels = product_tree([front.counts for front in fronts] or [[1]], budget)
        left = true - sum([front.low for front in fronts])
        die = dice.weighted(_sea_sums(levels[-1][0], len(sea), left, budget))
        for model in models:
            budget.deadline.check()
            model += dice.subset(sea, die())
        extras = _shared_out(levels, [left - len(model) for model in models], dice, budget)
    for front, extra in zip(fronts, extras):
        for variables, sums in front.draw([front.low + more for more in extra], dice, budget):
            for model, size in zip(budget.deadline.paced(models), sums):
                model += dice.subset(variables, size)
    return models


def _sea_sums(counts: list[int], sea: int, left: int, budget: Budget) -> list[tuple[int, int]]:
    """How many of the `left` true variables can be in the sea, each with a weight. Raises Unsatisfiable."""
    least, most = max(0, left - len(counts) + 1), min(sea, left)
    if not any(counts[left - true] for true in range(least, most + 1)):
        raise Unsatisfiable
    ratios = budget.deadline.paced(binomial_ratios(sea, least, most, budget))
    return [(true, ratio * counts[left - true]) for true, ratio in enumerate(ratios, least)]


def _shared_out(levels: list[list[list[int]]], terms: list[int], dice: Dice, budget: Budget) -> Iterator[list[int]]:
    """For each factor of a product tree in turn, its share of each draw's term of the whole product."""
    pending = [(len(levels) - 1, 0, terms)]
    while pending:
        level, at, terms = pending.pop()
        if not level:
            yield terms
            continue
        halves = levels[level - 1][2 * at : 2 * at + 2]
        if len(halves) == 2:
            firsts = _roll(partial(_splits, halves[0], halves[1]), terms, dice, budget)
            pending.append((level - 1, 2 * at + 1, [term - first for term, first in zip(terms, firsts)]))
            terms = firsts
        pending.append((level - 1, 2 * at, terms))


class _Swept:
    """A narrow front, drawn from its last group to its first. `counts[i]` models have `low + i` true variables."""

    def __init__(self, front: Grouped, tables: Tables, budget: Budget) -> None:
        self._groups, self._tables = front.groups, tables
        self.low = lowest_term(tables.models, tables.width)
        self.counts = unpack(tables.models, tables.width)[self.low :]
        budget.spend(sum(STATE_BYTES + v.bit_length() // 7 for _, _, layer in tables.steps for v in layer.values()))

    def draw(self, sums: list[int], dice: Dice, budget: Budget) -> GroupSums:
        places = [(self._tables.end, true) for true in sums]
        for (_, variables), step in zip(reversed(self._groups), reversed(self._tables.steps)):
            earlier = _roll(partial(self._ways_in, step), places, dice, budget)
            yield variables, [now - before for (_, now), (_, before) in zip(places, earlier)]
            places = earlier

    def _ways_in(self, step: Step, place: Place) -> Iterator[tuple[Place, int]]:
        (unit, choices, before), (state, term), width = step, place, self._tables.width
        for true, ways in enumerate(choices[: term + 1]):
            value = before.get(state + true * unit, 0)
            yield (state + true * unit, term - true), ways * (value >> (term - true) * width & (1 << width) - 1)


class _Contracted:
    """A wide front, drawn from the root of its tree down. Unless `by_sum`, all its models are in term 0."""

    def __init__(self, front: Grouped, by_sum: bool, budget: Budget) -> None:
        self._groups, self._width = front.groups, 0
        self._sums, self._joins = joins(front, plan(front, budget.deadline), budget)
        self._inside = inside_values(front, self._sums, self._joins, 0, budget)
        if by_sum:
            self._width = self._inside[-1].of[0].bit_length()
            self._inside = inside_values(front, self._sums, self._joins, self._width, budget)
        self.low, self.counts = self._inside[-1].low, self._terms(self._inside[-1], 0)

    def draw(self, sums: list[int], dice: Dice, budget: Budget) -> GroupSums:
        pending = [(len(self._inside) - 1, [(0, true) for true in sums])]
        while pending:
            at, places = pending.pop()
            if at < len(self._groups):
                yield self._groups[at][1], [self._sums[at][state] for state, _ in places]
            else:
                join = self._joins[at - len(self._groups)]
                pairs = _roll(self._ways_in(join, {state for state, _ in places}, budget), places, dice, budget)
                pending += [(half, [pair[side] for pair in pairs]) for side, half in enumerate(join.halves)]

    def _ways_in(
        self, join: Join, states: set[int], budget: Budget
    ) -> Callable[[Place], Iterator[tuple[tuple[Place, Place], int]]]:
        """For a place in one of these `states`, the places in the two halves that make it."""
        edges = defaultdict(list)
        for i, j, target in zip(join.lefts, join.rights, budget.deadline.paced(join.targets)):
            if target in states:
                edges[target].append((i, j))
        left, right = (self._inside[half] for half in join.halves)
        left_terms, right_terms = cache(partial(self._terms, left)), cache(partial(self._terms, right))

        def options(place: Place) -> Iterator[tuple[tuple[Place, Place], int]]:
            state, term = place
            for i, j in budget.deadline.paced(edges[state]):
                for extra, ways in _splits(left_terms(i), right_terms(j), term - left.low - right.low):
                    yield ((i, left.low + extra), (j, term - left.low - extra)), ways

        return options

    def _terms(self, values: Polynomials, state: int) -> list[int]:
        return unpack(values.of[state], self._width) if self._width else [int(values.of[state])]


def _splits(a: Sequence[int], b: Sequence[int], term: int) -> list[tuple[int, int]]:
    """The terms of `a` that go into one `term` of the product of `a` and `b`, each with what it adds."""
    return [(i, a[i] * b[term - i]) for i in range(max(0, term - len(b) + 1), min(len(a), term + 1))]


def _roll(options: Callable[[K], Iterable[tuple[T, int]]], keys: Sequence[K], dice: Dice, budget: Budget) -> list[T]:
    """One of the weighted `options(key)` for each of the `keys`, independently."""
    sharing = defaultdict(list)
    for at, key in enumerate(budget.deadline.paced(keys)):
        sharing[key].append(at)
    rolled = {}
    for key, draws in sharing.items():
        budget.deadline.check()
        die = dice.weighted(options(key))
        for at in budget.deadline.paced(draws):
            rolled[at] = die()
    return [rolled[at] for at in range(len(keys))]

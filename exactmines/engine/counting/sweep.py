"""Counting a narrow front, such as the edge of an opened area, one group after another.

A *state* is what each constraint still needs. Its *value* counts the ways to reach it, as a polynomial in the
number of true variables. Both are packed into integers, so that a step is a subtraction and a shift.
"""

from functools import cache
from math import comb

from ..constraints import Unsatisfiable
from .groups import Counted, Grouped
from .polynomials import lowest_term, unpack

MAX_VARIABLES = 160
MAX_STATES = 150
"""Past either, planning a tree is worth its cost. They also keep a sweep too short to need a deadline."""


def sweep(front: Grouped) -> Counted | None:
    """The front's counts, or None if it is too wide or too long for this method."""
    if front.variables > MAX_VARIABLES:
        return None
    field = max(front.sizes).bit_length() + 1
    width = front.variables + field
    # The top bit of each field is a guard. It is set in a state, and falls if the need drops below zero. In
    # `room - state` it falls if the need is more than the variables still to come.
    units = [1 << field * index for index in range(len(front.needs))]
    guards = sum(units) << field - 1
    room = 2 * guards + sum(map(int.__mul__, units, front.sizes))
    layer = {guards + sum(map(int.__mul__, units, front.needs)): 1}
    steps = []
    for indexes, variables in front.groups:
        unit = 0
        for index in indexes:
            unit += units[index]
        room -= unit * len(variables)
        choices = _choices(len(variables))
        steps.append((variables, unit, choices, layer))
        reached: dict[int, int] = {}
        for state, value in layer.items():
            for ways in choices:
                if state & room - state & guards == guards:
                    reached[state] = reached.get(state, 0) + ways * value
                state -= unit
                value <<= width
        if len(reached) > MAX_STATES:
            return None
        layer = reached
    if not layer:
        raise Unsatisfiable(front.groups[0][1][0])

    # Backwards, a state's value counts the ways to finish from it. The product of both counts whole models.
    low = lowest_term(layer[guards], width)
    counts = unpack(layer[guards] >> low * width, width)
    marginals = []
    layer = {guards: 1}
    for variables, unit, choices, before in reversed(steps):
        reached, marginal = {}, 0
        for state, value in layer.items():
            for true, ways in enumerate(choices):
                if state in before:
                    reached[state] = reached.get(state, 0) + ways * value
                    if true:
                        marginal += true * ways * value * before[state]
                state += unit
                value <<= width
        marginals.append((variables, marginal >> low * width))
        layer = reached
    return Counted(low, counts, width, marginals)


@cache
def _choices(size: int) -> tuple[int, ...]:
    """In how many ways 0, 1, 2... of a group's variables can be true."""
    return tuple(comb(size, true) for true in range(size + 1))

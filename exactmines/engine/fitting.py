"""Subset sum over the fronts' counts: which of them fit the *goal*, the set of sums that the total allows.

A set of sums is an integer with those bits set, so that adding a count to them all is one shift.
Fronts with the counts {0, 2} and {1} make 0b101, then 0b101 << 1 = 0b1010: the sums 1 and 3.
"""

from collections.abc import Collection, Iterator, Sequence

from .front import Front


def prefix_sums(choices: Sequence[Collection[int]]) -> list[int]:
    """The sums that the first 0, 1, 2... fronts can make."""
    sums = [1]
    for counts in choices:
        reached = 0
        for count in counts:
            reached |= sums[-1] << count
        sums.append(reached)
    return sums


def _fitting(fronts: list[Front], choices: Sequence[Collection[int]], goal: int) -> list[set[int]]:
    """For each front, the counts that the *other* fronts' choices can complete to the goal."""
    fitting = []
    for front, counts, before in reversed(list(zip(fronts, choices, prefix_sums(choices)))):
        fitting.append({count for count in range(len(front.loose) + 1) if before << count & goal})
        completable = 0
        for count in counts:
            completable |= goal >> count
        goal = completable
    return fitting[::-1]


def fitting_known(fronts: list[Front], goal: int) -> list[set[int]]:
    """For each front, the counts that the known models of the other fronts can complete to the goal."""
    return _fitting(fronts, [front.known_counts() for front in fronts], goal)


def candidate_counts(fronts: list[Front], goal: int) -> Iterator[tuple[Front, set[int]]]:
    """Each front, with the counts that would meet the goal if the others could have any count not yet refuted."""
    return zip(fronts, _fitting(fronts, [front.unrefuted() for front in fronts], goal))


def distance_to_goal(fronts: list[Front], goal: int) -> int:
    """How far the goal lies above (positive) or below all sums of known counts, or 0 if it lies among them."""
    least, most = (sum(end(front.known_counts()) for front in fronts) for end in (min, max))
    low, high = (goal & -goal).bit_length() - 1, goal.bit_length() - 1
    return max(0, low - most) + min(0, high - least)

"""Which guess is best where perfect play is out of reach? An estimate, from each clue that a cell could show.

A cell's score is about the chance of surviving it and the next few moves. All likely cells are scored by the clue that
they show, and the best of those again with two more moves. A score is only good for comparing cells: it is not a
probability of winning. docs/design.md says how the weights were fitted.
"""

from collections.abc import Sequence
from contextlib import suppress

from .fifty_fifty import Threat
from .position import Position, TooWide

SHORE_CELLS, OPEN_SEA_CELLS = 10, 2
"""How many cells of the sea are tried: next to a front, and away from all."""

CLOSE, FINALISTS, MOVES = 0.95, 6, 3
"""So many cells that score this share of the best are scored again, over so many moves."""

LEAST_REACH = 0.01
"""A line of play that is less likely than this is not followed further."""

FEW_SAFE_CELLS = 3
"""More safe cells than these are taken to be progress enough, and not opened."""

NEXT_RISK, PUT_OFF = 0.9, 0.45
"""Where a line ends, this share of the next guess's risk is counted. Each safe cell leaves this share of that."""

OPENING, NO_MINE = 0.04, 0.75
"""What a 0 among the safe cells is worth, and roughly the chance that a neighbour does not spoil it."""

BREAKING_UP = 0.7
"""How much of a risk is forgiven where it would otherwise be run later, in a 50/50."""

FRESH_START = 1.007
"""A guess far from all fronts may open an area that later settles them from behind, which no short line shows."""


class LookAhead:
    """Scores the cells of a `position`, in which these 50/50s are `looming`. Its methods raise as the position's do."""

    def __init__(self, position: Position, looming: Sequence[Threat]) -> None:
        self._position, self._counter, self._looming = position, position.counter, looming
        self._changes, self._reach = self._counter.changes, 1.0
        self._shore, self._open_sea = self._sea_cells()

    def rank(self, most: int) -> list[tuple[float, int]]:
        """Up to `most` scores, the best first, each with its cell's place. The position is of no use afterwards."""
        kept = max(most, FINALISTS)
        ranked: list[tuple[float, int, float]] = []  # minus the score, so that the best sorts first
        for _, place, bonus in self._candidates(most):
            to_beat = -ranked[kept - 1][0] if len(ranked) >= kept else 0.0
            if len(ranked) >= most:
                to_beat = max(to_beat, min(-ranked[0][0] * CLOSE, -ranked[most - 1][0]))
            score = self._score(place, self._counter.risk[place], to_beat / bonus, 1)
            if score > 0:
                ranked.append((-score * bonus, place, bonus))
                ranked.sort()
        scores = [(-entry[0], entry[1]) for entry in ranked]
        close = [entry for entry in ranked[:FINALISTS] if entry[0] <= ranked[0][0] * CLOSE]
        if len(close) > 1:
            with suppress(TooWide):  # the first scores will have to do
                # Scores of different depths do not compare, so the winner takes the top score.
                scores.insert(0, (scores[0][0], scores.pop(self._winner(close))[1]))
        return scores[:most]

    def _winner(self, finalists: list[tuple[float, int, float]]) -> int:
        winner, to_beat = 0, 0.0
        for at, (_, place, bonus) in enumerate(finalists):
            score = self._score(place, self._counter.risk[place], to_beat / bonus, MOVES)
            if score > 0:
                winner, to_beat = at, score * bonus
        return winner

    def _sea_cells(self) -> tuple[list[int], list[int]]:
        """Those beside a front, and the others. A clue over few new cells decides most, so such cells come first."""
        counter, shore = self._counter, []
        open_sea: list[tuple[int, int]] = []
        for place in range(counter.places):
            if counter.hidden[place] and counter.at_sea[place]:
                at_sea = 0
                for direction in range(8):
                    at_sea += counter.at_sea[place + counter.steps[direction]]
                if at_sea < counter.unknown[place]:
                    shore.append((at_sea, counter.unknown[place], place))
                elif at_sea < 8 or not open_sea:  # cells in the middle are all alike
                    open_sea.append((at_sea, place))
        return [entry[2] for entry in sorted(shore)], [entry[1] for entry in sorted(open_sea)]

    def _candidates(self, most: int) -> list[tuple[float, int, float]]:
        """The cells worth a look, the most promising first: minus that promise, the place, and its score's factor."""
        counter, far = self._counter, self._open_sea[: max(most, OPEN_SEA_CELLS)]
        places = self._shore[:SHORE_CELLS] + far
        for place in range(counter.places):
            if counter.hidden[place] and not counter.at_sea[place]:
                places.append(place)
        threatened: dict[int, float] = {}  # roughly, how often a mine there is part of a 50/50 or of its walls
        for cells, walls, share in self._looming:
            for place in cells + walls:
                threatened[place] = threatened.get(place, 0.0) + share
        found = []
        for place in places:
            risk = counter.risk[place]
            bonus = 1 + BREAKING_UP * min(threatened.get(place, 0.0), risk, 1 - risk) / (1 - risk)
            bonus *= FRESH_START if place in far else 1
            found.append((-(1 - risk) * bonus, place, bonus))
        return sorted(found)

    def _score(self, place: int, risk: float, to_beat: float, moves: int) -> float:
        """The worth of each clue that the cell could show, weighed by its chance, or 0 once that cannot top `to_beat`.

        Opening the cell is the first of so many `moves`.
        """
        counter, score, unseen, reach = self._counter, 0.0, 1 - risk, self._reach
        expected = 0.0
        for direction in range(8):
            other = place + counter.steps[direction]
            expected += counter.hidden[other] * counter.risk[other]
        # Likely clues come first, as they tighten the bound most.
        most, above = counter.unknown[place], int(expected + 0.5)
        below = above - 1
        while score + unseen * (1 + OPENING) > to_beat and unseen > 1e-9 and (below >= 0 or above <= most):
            if above <= most and (below < 0 or above - expected <= expected - below):
                mines, above = above, above + 1
            else:
                mines, below = below, below - 1
            share = self._position.suppose_clue(place, mines)
            if share > 0:
                self._reach = reach * share
                score += share * self._worth(moves - 1 if self._reach > LEAST_REACH else 0)
                unseen -= share
            counter.take_back()
        self._reach = reach
        return score if score > to_beat else 0.0

    def _worth(self, moves: int) -> float:
        """About the chance of surviving so many more `moves`, and the guess after them."""
        counter, safe_cells, safe_cell, no_opening = self._counter, 0, 0, 1.0
        if not counter.hidden_count:
            return 1 + OPENING  # the game is won
        for change in range(self._changes, counter.changes):
            place = counter.trail[change]
            # A safe cell with no hidden neighbour would reveal nothing.
            if place > 0 and not counter.mine[place] and counter.clue[place] < 0 and counter.unknown[place]:
                if not safe_cell or counter.unknown[place] < counter.unknown[safe_cell]:
                    safe_cell = place
                safe_cells += 1
                no_opening *= 1 - _power(NO_MINE, counter.unknown[place])
        if moves and 0 < safe_cells <= FEW_SAFE_CELLS:
            return self._score(safe_cell, 0, 0, moves)
        first, first_risk, second, second_risk = self._safest_groups()
        if moves and not safe_cells:
            best = self._score(self._cell_of(first), first_risk, 0, moves)
            return max(best, self._score(self._cell_of(second), second_risk, best, moves)) if second_risk < 1 else best
        # A position with two good guesses is worth more than one with a single good guess.
        size = counter.sea[counter.depth] if first < 0 else counter.first_cell[first + 1] - counter.first_cell[first]
        risk = first_risk if size > 1 or second_risk == 1 else (first_risk + second_risk) / 2
        return 1 - NEXT_RISK * risk * _power(PUT_OFF, safe_cells) + OPENING * (1 - no_opening)

    def _safest_groups(self) -> tuple[int, float, int, float]:
        """The two safest that are undecided, each with its risk, or 1 if there is no such group. The sea is -1."""
        counter, first, second, second_risk = self._counter, -1, -1, 1.0
        first_risk = counter.sea_chance if counter.sea[counter.depth] and counter.sea_chance > 0 else 1.0
        for at in range(counter.first_active[counter.depth], counter.first_active[counter.depth + 1]):
            for group in range(counter.first_group[counter.active[at]], counter.first_group[counter.active[at] + 1]):
                if 0 < counter.chance[group] < first_risk:
                    first, second, first_risk, second_risk = group, first, counter.chance[group], first_risk
                elif 0 < counter.chance[group] < second_risk:
                    second, second_risk = group, counter.chance[group]
        return first, first_risk, second, second_risk

    def _cell_of(self, group: int) -> int:
        """The cell of a group, or with -1 of the sea, that is likely to have the fewest hidden neighbours."""
        counter, best = self._counter, 0
        if group >= 0:
            for member in range(counter.first_cell[group], counter.first_cell[group + 1]):
                if not best or counter.unknown[counter.cells[member]] < counter.unknown[best]:
                    best = counter.cells[member]
            return best
        for place in self._open_sea:
            if counter.hidden[place] and not counter.has_clue_around(place):
                return place
        while not counter.hidden[best] or counter.has_clue_around(best):
            best += 1
        return best


def _power(base: float, exponent: int) -> float:
    """C libraries round `pow` in different ways, and a score must be the same on every machine."""
    power = 1.0
    for _ in range(exponent):
        power *= base
    return power

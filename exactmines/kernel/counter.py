"""From the fronts' counts to each cell's probability, on the board as given or under suppositions.

The total gives each of a front's last nodes a *weight*: the ways in which the other fronts and the sea can hold the
rest. A pass back along the edges gives each node the weighted ways to finish from it, and so each group its mines.

Counts are integers, but weights would need hundreds of bits, so they are floats. They are sums of products of positive
numbers, kept far from overflow and underflow, so one is 0 just if the integer is. A probability is therefore 0 or 1
just if no edge with the other value lies on a whole path. No rounding decides that.

A `precise` count keeps each float's rounding error beside it, which makes it good to over 70 bits. That is enough to
tell the float nearest to the true fraction, or else to tell that it cannot.
"""

from . import MOST_GROUPS, MOST_INDICES, MOST_NODES
from .fronts import Fronts

MOST_DEPTH = 8
MARGINAL_BITS = 53
MOST_TERMS = 20_000  # in the polynomials that weigh the fronts against each other

_NEARLY_ONE = 1 - 2.0**-53
_ERROR = 2.0**-70


class Counter(Fronts):
    """After `weigh` or `count_supposed`, these describe the position at the current `depth`:

    - its fronts are `active[at]` for `at` from `first_active[depth]` up to `first_active[depth + 1]`;
    - `chance[group]` is the probability of a mine on each cell of a group of those;
    - `sea[depth]` other cells are hidden, each a mine with `sea_chance`.

    `total` is -1 if there is none. Then all layouts of the clues count alike.
    """

    def __init__(self) -> None:
        Fronts.__init__(self)
        self.chance = self.floats(MOST_GROUPS)
        self.risk = self.floats(MOST_INDICES + 1)
        self.at_sea = self.ints(MOST_INDICES + 1)
        self.active = self.ints(MOST_GROUPS * MOST_DEPTH)
        self.first_active = self.ints(MOST_DEPTH + 1)  # by depth
        self.sea = self.ints(MOST_DEPTH)
        self._changes_before = self.ints(MOST_DEPTH)
        self._fronts_before = self.ints(MOST_DEPTH)
        self._mass = self.floats(MOST_DEPTH)  # the layouts, over C(`sea`, `_fewest_at_sea`)
        self._fewest_at_sea = self.ints(MOST_DEPTH)
        self._flexible = self.ints(MOST_GROUPS)  # the fronts whose number of mines can vary
        self._weights_at = self.ints(MOST_GROUPS + 1)
        # The numbers: one for each node, the mines of one group, and the terms of the polynomials.
        self._high = self.floats(MOST_NODES + 1 + MOST_TERMS)
        self._low = self.floats(MOST_NODES + 1 + MOST_TERMS)
        self._sum = MOST_NODES

    def __enter__(self) -> "Counter":
        return self

    def __exit__(self, *_: object) -> None:
        _spare.append(self)

    def count_fronts(self) -> bool:
        """Count the fronts of the board that was loaded. False if no layout fits one, or it is `too_dear`."""
        self.depth = self.fronts = 0
        self.too_dear = False
        self.stamp += 1
        for at in range(self.list_live_clues()):
            if self.seen[self.live[at]] != self.stamp:
                if not self.add_front(self.live[at]):
                    return False
                self.active[self.fronts - 1] = self.fronts - 1
        self.first_active[1] = self.fronts
        return True

    def weigh(self, total: int, precise: bool) -> bool:
        """After `count_fronts`, work out the chances. False if no layout fits, or that is `too_dear`."""
        self.total, self.precise = total, precise
        return self._weigh(0)

    def suppose(self) -> None:
        """Go one deeper. Cells may then be decided or shown, until `take_back`."""
        self.depth += 1
        self._changes_before[self.depth], self._fronts_before[self.depth] = self.changes, self.fronts

    def take_back(self) -> None:
        self.undo(self._changes_before[self.depth])
        self.fronts = self._fronts_before[self.depth]
        self.depth -= 1

    def count_supposed(self) -> float:
        """The share of the layouts before `suppose` in which all that was supposed holds. 0 if it is `too_dear`.

        Only the fronts that have changed are counted again.
        """
        if not self.apply_rules():
            return 0.0
        depth = self.depth
        self.stamp += 1
        end = self.first_active[depth]
        for change in range(self._changes_before[depth], self.changes):
            if self.trail[change] < 0 and not self._add_front_at(-self.trail[change]):
                return 0.0
        for at in range(self.first_active[depth - 1], self.first_active[depth]):
            front = self.active[at]
            if self._is_unchanged(front):
                self.active[end] = front
                end += 1
            elif not self._add_remains(front):
                return 0.0
        for front in range(self._fronts_before[depth], self.fronts):
            self.active[end] = front
            end += 1
        self.first_active[depth + 1] = end
        if not self._weigh(self._fronts_before[depth]):
            return 0.0
        seas = _binomial_ratio(
            self.sea[depth - 1], self._fewest_at_sea[depth - 1], self.sea[depth], self._fewest_at_sea[depth]
        )
        return self._mass[depth] / self._mass[depth - 1] * seas

    def layouts(self) -> float:
        """How many layouts fit a board that has a total, to about twelve digits. It may be infinite."""
        layouts, sea, mines = self._mass[self.depth], self.sea[self.depth], self._fewest_at_sea[self.depth]
        for placed in range(min(mines, sea - mines)):
            layouts = layouts * (sea - placed) / (placed + 1)
        return layouts

    def spread(self) -> None:
        """Give each hidden cell its `risk`, which is its chance, and note whether it is `at_sea`."""
        for place in range(self.places):
            self.risk[place] = self.sea_chance if self.hidden[place] else self.mine[place]
            self.at_sea[place] = self.hidden[place]
        for at in range(self.first_active[self.depth], self.first_active[self.depth + 1]):
            for group in range(self.first_group[self.active[at]], self.first_group[self.active[at] + 1]):
                for member in range(self.first_cell[group], self.first_cell[group + 1]):
                    self.risk[self.cells[member]], self.at_sea[self.cells[member]] = self.chance[group], False

    def decide_forced(self) -> None:
        """Decide the cells whose chance is 0 or 1. They stay in their groups."""
        for at in range(self.first_active[self.depth], self.first_active[self.depth + 1]):
            for group in range(self.first_group[self.active[at]], self.first_group[self.active[at] + 1]):
                if self.chance[group] == 0 or self.chance[group] == 1:
                    for member in range(self.first_cell[group], self.first_cell[group + 1]):
                        self.decide(self.cells[member], self.chance[group] == 1)
        if self.sea[self.depth] and (self.sea_chance == 0 or self.sea_chance == 1):
            for place in range(self.places):
                if self.hidden[place] and not self.has_clue_around(place):
                    self.decide(place, self.sea_chance == 1)

    def chances(self) -> list[float | None]:
        """At each index, the probability of a mine if the cell was hidden when the board was loaded."""
        self.spread()
        chances: list[float | None] = [None] * (self.places - 1)
        sea: float | None = self.sea_chance  # one object for all its cells
        for place in range(1, self.places):
            if self.hidden[place]:
                chances[place - 1] = sea if self.at_sea[place] else self.risk[place]
        for change in range(self.changes):
            chances[self.trail[change] - 1] = 1.0 if self.mine[self.trail[change]] else 0.0
        return chances

    def exact_counts(self) -> tuple[list[int], list[tuple[int, list[int], list[tuple[list[int], int]]]]]:
        """After `count_fronts`: the indices of the fronts' cells, and each front's counts, all as integers.

        A front has its fewest mines, the layouts with so many, with one more and so on, and its groups. A group has
        the positions of its cells among the indices, from 1, and its mines in each of those sets of layouts,
        packed with MARGINAL_BITS each.
        """
        self.precise, fronts = False, []
        for front in range(self.fronts):
            terms, first = self.most[front] - self.fewest[front] + 1, self.first_group[front]
            counts, packed = [0] * terms, [0] * (self.first_group[front + 1] - first)
            for node in range(self.last_layer[front], self.first_node[front + 1]):
                term = self.mines_at(node) - self.fewest[front]
                counts[term] = self.count[node]
                self._clear(self.first_node[front], self.first_node[front + 1])
                self._high[node] = 1  # with this weight alone, every float is a whole number below 2**53
                for group in range(self.first_group[front + 1] - 1, first - 1, -1):
                    self._pass_back(group)
                    packed[group - first] += int(self._high[self._sum]) << MARGINAL_BITS * term
            groups = []
            for group in range(first, self.first_group[front + 1]):
                members = range(self.first_cell[group] + 1, self.first_cell[group + 1] + 1)
                groups.append((list(members), packed[group - first]))
            fronts.append((self.fewest[front], counts, groups))
        indices = []
        for at in range(self.first_cell[self.first_group[self.fronts]]):
            indices.append(self.cells[at] - 1)
        return indices, fronts

    def _add_front_at(self, place: int) -> bool:
        """Add the front of the clue at `place`, unless it has none or that is added already."""
        is_new = self.clue[place] >= 0 and self.unknown[place] > 0 and self.seen[place] != self.stamp
        return not is_new or self.add_front(place)

    def _is_unchanged(self, front: int) -> bool:
        for at in range(self.first_cell[self.first_group[front]], self.first_cell[self.first_group[front + 1]]):
            if not self.hidden[self.cells[at]] or self.seen[self.cells[at]] == self.stamp:
                return False
        return True

    def _add_remains(self, front: int) -> bool:
        for at in range(self.first_cell[self.first_group[front]], self.first_cell[self.first_group[front + 1]]):
            cell = self.cells[at]
            for direction in range(8 if self.hidden[cell] and self.seen[cell] != self.stamp else 0):
                if not self._add_front_at(cell + self.steps[direction]):
                    return False
        return True

    def _weigh(self, first_new: int) -> bool:
        """Work out the chances. Fronts before `first_new` have been weighed before."""
        sea, spare, span, flexible = self.hidden_count, self.total - self.mine_count, 0, 0
        rigid = product = 1.0
        for at in range(self.first_active[self.depth], self.first_active[self.depth + 1]):
            front = self.active[at]
            sea -= self.first_cell[self.first_group[front + 1]] - self.first_cell[self.first_group[front]]
            spare -= self.fewest[front]
            layouts = 0.0
            for node in range(self.last_layer[front], self.first_node[front + 1]):
                layouts += self.count[node]
            product *= layouts
            if self.total >= 0 and self.most[front] > self.fewest[front]:
                self._flexible[flexible] = front
                flexible += 1
                span += self.most[front] - self.fewest[front]
                continue
            rigid *= layouts  # its chances do not depend on the other fronts
            if front >= first_new:
                self._clear(self.first_node[front], self.first_node[front + 1])
                for node in range(self.last_layer[front], self.first_node[front + 1]):
                    self._high[node] = 1
                self._share_out(front, layouts, 0)
        self.sea[self.depth], self.sea_chance = sea, 0.5
        if self.total < 0:
            return not self.too_dear
        if product > 1e120 or 2 * (flexible + 1) * (span + 1) + 1 > MOST_TERMS:
            return self.give_up()
        if not self._weigh_flexible(flexible, sea, spare, span):
            return False
        self._mass[self.depth] *= rigid
        return not self.too_dear

    def _weigh_flexible(self, flexible: int, sea: int, spare: int, span: int) -> bool:
        """The fronts can take from 0 to `span` of the `spare` mines, and the `sea` must take the rest.

        Term i of polynomial `_weights_at[k]` counts the ways to finish if the first k fronts take i spare mines.
        Term i of `before` counts the ways in which they do.
        """
        high, low, free = self._high, self._low, self._sum + 1
        self._weights_at[flexible] = free
        if not self._weigh_sea(free, sea, spare, span):
            return False
        free += span + 1
        for at in range(flexible - 1, -1, -1):
            front, after = self._flexible[at], self._weights_at[at + 1]
            span -= self.most[front] - self.fewest[front]
            self._weights_at[at] = free
            self._clear(free, free + span + 1)
            for node in range(self.last_layer[front], self.first_node[front + 1]):
                extra = self.mines_at(node) - self.fewest[front]
                for term in range(span + 1):
                    self._add(free + term, after + term + extra, self.count[node], 0)
            free += span + 1
        mass, mass_low = high[self._weights_at[0]], low[self._weights_at[0]]
        if mass == 0:
            return False
        before, high[free], low[free] = free, 1, 0
        for at in range(flexible):
            front, after, free = self._flexible[at], self._weights_at[at + 1], before + span + 1
            self._clear(self.first_node[front], self.first_node[front + 1])
            self._clear(free, free + span + self.most[front] - self.fewest[front] + 1)
            for node in range(self.last_layer[front], self.first_node[front + 1]):
                extra = self.mines_at(node) - self.fewest[front]
                for term in range(span + 1):
                    self._add(node, after + term + extra, high[before + term], low[before + term])
                    self._add(free + term + extra, before + term, self.count[node], 0)
            self._share_out(front, mass, mass_low)
            before, span = free, span + self.most[front] - self.fewest[front]
        self._share_sea(before, self._weights_at[flexible], sea, spare, span, mass, mass_low)
        self._mass[self.depth] = mass
        return True

    def _weigh_sea(self, weights: int, sea: int, spare: int, span: int) -> bool:
        """Term i gets C(`sea`, `spare` - i), over the first of those that is not 0."""
        fewest, most = max(0, spare - span), min(sea, spare)
        if fewest > most:
            return False
        self._clear(weights, weights + span + 1)
        self._fewest_at_sea[self.depth], self._high[weights + spare - fewest] = fewest, 1
        for mines in range(fewest, most):
            term = weights + spare - mines - 1
            self._add(term, term + 1, sea - mines, 0)
            self._divide(term, mines + 1, 0)
            if not 1e-80 < self._high[term] < 1e80:
                return self.give_up()
        return True

    def _share_sea(self, before: int, weights: int, sea: int, spare: int, span: int, mass: float, low: float) -> None:
        can_be_safe = False
        self._clear(self._sum, self._sum + 1)
        for term in range(span + 1):
            if self._high[before + term] > 0 and self._high[weights + term] > 0:
                can_be_safe = can_be_safe or spare - term < sea
                mines = before + span + 1
                self._clear(mines, mines + 1)
                self._add(mines, before + term, spare - term, 0)
                self._add(self._sum, mines, self._high[weights + term], self._low[weights + term])
        self.sea_chance = self._share(sea, can_be_safe, mass, low)

    def _share_out(self, front: int, mass: float, mass_low: float) -> None:
        """Give each group its chance, once the last nodes have their weights. All layouts together weigh `mass`."""
        for group in range(self.first_group[front + 1] - 1, self.first_group[front] - 1, -1):
            can_be_safe = self._pass_back(group)
            size = self.first_cell[group + 1] - self.first_cell[group]
            self.chance[group] = self._share(size, can_be_safe, mass, mass_low)

    def _pass_back(self, group: int) -> bool:
        """Weigh the layer before `group`, and leave the group's mines in `_sum`. Whether a cell of it can be safe."""
        size, can_be_safe = self.first_cell[group + 1] - self.first_cell[group], False
        self._clear(self._sum, self._sum + 1)
        for edge in range(self.first_edge[group], self.first_edge[group + 1]):
            source, target, mines = self.source[edge], self.target[edge], self.placed[edge]
            if self._high[target] > 0:
                ways = self.ways[9 * size + mines]
                can_be_safe = can_be_safe or mines < size
                self._add(source, target, ways, 0)
                if mines:
                    self._add(self._sum, target, self.count[source] * ways * mines, 0)
        return can_be_safe

    def _share(self, size: int, can_be_safe: bool, mass: float, mass_low: float) -> float:
        """The chance for each of `size` cells that hold the mines in `_sum`. Only a forced cell gets 0 or 1."""
        if self._high[self._sum] == 0 or not can_be_safe:
            return 1.0 if self._high[self._sum] else 0.0
        if not self.precise:
            return min(self._high[self._sum] / (mass * size), _NEARLY_ONE)
        self._divide(self._sum, mass, mass_low)
        self._divide(self._sum, size, 0)
        high, low = self._high[self._sum], self._low[self._sum]
        nearest = high + (low + high * _ERROR)
        if nearest != high + (low - high * _ERROR):  # it is too near the middle of two floats
            self.too_dear = True
        return min(nearest, _NEARLY_ONE)

    def _clear(self, start: int, end: int) -> None:
        for at in range(start, end):
            self._high[at] = self._low[at] = 0

    def _add(self, to: int, at: int, factor: float, factor_low: float) -> None:
        """Add the number `at`, times a factor, to the number `to`."""
        old, product = self._high[to], self._high[at] * factor
        self._high[to] = new = old + product
        if self.precise:
            added = new - old
            rounding = (old - (new - added)) + (product - added) + _product_error(self._high[at], factor)
            self._low[to] += rounding + self._high[at] * factor_low + self._low[at] * factor

    def _divide(self, at: int, divisor: float, divisor_low: float) -> None:
        quotient = self._high[at] / divisor
        if self.precise:
            rest = (self._high[at] - quotient * divisor) - _product_error(quotient, divisor)
            self._low[at] = (rest + self._low[at] - quotient * divisor_low) / divisor
        self._high[at] = quotient


def _product_error(a: float, b: float) -> float:
    """Exactly what rounding takes from a * b (Dekker). Halves of 26 bits multiply without rounding."""
    a_split, b_split = a * 134217729.0, b * 134217729.0
    a_top, b_top = a_split - (a_split - a), b_split - (b_split - b)
    a_rest, b_rest = a - a_top, b - b_top
    return (((a_top * b_top - a * b) + a_top * b_rest) + a_rest * b_top) + a_rest * b_rest


def _binomial_ratio(cells: int, mines: int, fewer_cells: int, other_mines: int) -> float:
    """C(`fewer_cells`, `other_mines`) / C(`cells`, `mines`), by steps from one to the other."""
    ratio = 1.0
    for placed in range(mines, other_mines):
        ratio = ratio * (cells - placed) / (placed + 1)
    for placed in range(other_mines, mines):
        ratio = ratio * (placed + 1) / (cells - placed)
    for size in range(fewer_cells + 1, cells + 1):
        ratio = ratio * (size - other_mines) / size
    return ratio


_spare: list[Counter] = []


def borrowed_counter() -> Counter:
    """One that no other thread is using, for a `with` block. Making a new one takes longer than a count."""
    try:
        return _spare.pop()
    except IndexError:
        return Counter()

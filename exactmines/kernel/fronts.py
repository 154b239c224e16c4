"""Finding a grid's fronts, and counting the layouts of each exactly.

Hidden cells under just the same clues form a *group*, in which only the number of mines matters. A front's groups are
swept one after another. A *node* is a state of the sweep: what each clue that is under way still needs, and the mines
so far. An *edge* gives the next group so many mines, and leads to a node of the next layer. A node's `count` is the
number of ways to reach it. So the last layer has a node for each number of mines that the front can hold.

For the clues a + b = 1 and b + c = 1, with a node written as (needs, mines):

    start    a    after a    b    after b    c    after c
    (-, 0)  -0->  (1, 0)    -1->  (0, 1)    -0->  (-, 1)     one layout with one mine: b
            -1->  (0, 1)    -0->  (1, 1)    -1->  (-, 2)     one layout with two: a and c

Fronts, groups, cells, nodes and edges each lie on a stack, and each front's or group's share of a stack ends where the
next one's begins. So lowering `fronts` frees everything above it.
"""

from math import comb

from . import MOST_EDGES, MOST_GROUPS, MOST_INDICES, MOST_NODES
from .grid import Grid

MOST_COUNT = 1 << 46
"""Counts stay exact as floats, even times a group's mines, and one step of the sweep cannot overflow 64 bits."""

SLOTS, MINES_SHIFT = 16, 48
"""A node's key has three bits for the need of each clue that is under way, and above those the mines so far."""

_ONE = 1  # of 64 bits, where a literal would have 32
_WIDEST_LAYER = 2000  # half of the table that finds a key's node


class Fronts(Grid):
    """Once a method has returned False, `too_dear` tells a limit from clues that cannot hold."""

    def __init__(self) -> None:
        Grid.__init__(self)
        places = MOST_INDICES + 1
        self.first_group = self.ints(MOST_GROUPS + 1)  # by front
        self.first_node = self.ints(MOST_GROUPS + 1)
        self.last_layer = self.ints(MOST_GROUPS)
        self.fewest = self.ints(MOST_GROUPS)
        self.most = self.ints(MOST_GROUPS)
        self.first_cell = self.ints(MOST_GROUPS + 1)  # by group
        self.first_edge = self.ints(MOST_GROUPS + 1)
        self.cells = self.ints(8 * MOST_GROUPS)
        self.key = self.longs(MOST_NODES)  # by node
        self.count = self.longs(MOST_NODES)
        self.source = self.ints(MOST_EDGES)  # by edge
        self.target = self.ints(MOST_EDGES)
        self.placed = self.ints(MOST_EDGES)
        self.seen = self.longs(places)  # by place: equal to `stamp` if it is in a front of the latest search
        self._queue = self.ints(places)
        self._room = self.ints(places)  # a clue's hidden neighbours that the sweep has not come to
        self._shift = self.ints(places)  # where its need is in a key, or -1 before it is under way
        self._free_shifts = self.ints(SLOTS)
        self._table_node = self.ints(4093)
        self._table_layer = self.longs(4093)
        self._found = self.ints(8)
        self._patterns = self.ints(8)
        self._under = self.ints(8)
        self.ways = self.ints(81)  # at 9 * cells + mines
        for at in range(81):
            self.ways[at] = comb(at // 9, at % 9)
        self.fronts = self.stamp = self._layer = 0
        self._groups = self._nodes = self._layer_start = 0
        self.too_dear = False

    def add_front(self, start: int) -> bool:
        """Count the front that holds the clue at `start`, and put it on the stack."""
        front = self.fronts
        self._groups, self._nodes = self.first_group[front], self.first_node[front]
        if self._groups == MOST_GROUPS or self._nodes == MOST_NODES:
            return self.give_up()
        self._layer_start, self.key[self._nodes], self.count[self._nodes] = self._nodes, 0, 1
        self._nodes += 1
        for slot in range(SLOTS):
            self._free_shifts[slot] = 3 * slot
        self._free, self._queued, done = SLOTS, 0, 0
        self._enqueue(start)
        while done < self._queued:  # breadth first, so that a clue is soon finished
            if not self._add_groups(self._queue[done]):
                return False
            done += 1
        self.last_layer[front], self.fewest[front], self.most[front] = self._layer_start, MOST_INDICES, 0
        for node in range(self._layer_start, self._nodes):
            self.fewest[front] = min(self.fewest[front], self.mines_at(node))
            self.most[front] = max(self.most[front], self.mines_at(node))
        self.first_group[front + 1], self.first_node[front + 1] = self._groups, self._nodes
        self.fronts += 1
        return True

    def mines_at(self, node: int) -> int:
        return self.key[node] >> MINES_SHIFT

    def give_up(self) -> bool:
        self.too_dear = True
        return False

    def _enqueue(self, clue: int) -> None:
        self.seen[clue], self._room[clue], self._shift[clue] = self.stamp, self.unknown[clue], -1
        self._queue[self._queued] = clue
        self._queued += 1

    def _add_groups(self, clue: int) -> bool:
        """Group and sweep the hidden neighbours of `clue` that no earlier clue has."""
        found = 0
        for direction in range(8 if self._room[clue] else 0):
            cell = clue + self.steps[direction]
            if self.hidden[cell] and self.seen[cell] != self.stamp:
                self.seen[cell], self._found[found] = self.stamp, cell
                self._patterns[found] = self._clues_of(cell) << 5 * self.downs[direction] + self.rights[direction] + 6
                found += 1
        for first in range(found):
            pattern = self._patterns[first]
            if not pattern:
                continue
            if self._groups == MOST_GROUPS:
                return self.give_up()
            end = self.first_cell[self._groups]
            for other in range(first, found):
                if self._patterns[other] == pattern:
                    self.cells[end], self._patterns[other] = self._found[other], 0
                    end += 1
            self.first_cell[self._groups + 1] = end
            if not self._sweep(self._found[first], end - self.first_cell[self._groups]):
                return False
            self._groups += 1
        return True

    def _clues_of(self, cell: int) -> int:
        """The clues around `cell`, as bits in rows of five, so that those of two cells can be compared by a shift."""
        pattern = 0
        for direction in range(8):
            clue = cell + self.steps[direction]
            if self.clue[clue] >= 0:
                pattern |= 1 << 5 * self.downs[direction] + self.rights[direction] + 6
                if self.seen[clue] != self.stamp:
                    self._enqueue(clue)
        return pattern

    def _sweep(self, cell: int, size: int) -> bool:
        """Add the layer after the group of `size` cells that holds `cell`. False if it has no node."""
        clues, opening, unit = 0, 0, _ONE << MINES_SHIFT  # what new clues add to a key, and what one mine does
        for direction in range(8):
            clue = cell + self.steps[direction]
            if self.clue[clue] >= 0:
                if self._shift[clue] < 0:
                    if not self._free:
                        return self.give_up()
                    self._free -= 1
                    self._shift[clue] = self._free_shifts[self._free]
                    opening += self.needs[clue] * _ONE << self._shift[clue]
                unit -= _ONE << self._shift[clue]
                self._room[clue] -= size
                self._under[clues] = clue
                clues += 1
        start, end, edge = self._layer_start, self._nodes, self.first_edge[self._groups]
        self._layer += 1
        for node in range(start, end):
            if self._nodes + 9 > min(MOST_NODES, end + _WIDEST_LAYER) or edge + 9 > MOST_EDGES:
                return self.give_up()
            key, least, most = self.key[node] + opening, 0, size
            for at in range(clues):
                need = key >> self._shift[self._under[at]] & 7
                least, most = max(least, need - self._room[self._under[at]]), min(most, need)
            for mines in range(least, most + 1):
                target = self._node_of(key + mines * unit)
                self.count[target] += self.count[node] * self.ways[9 * size + mines]
                if self.count[target] > MOST_COUNT:
                    return self.give_up()
                self.source[edge], self.target[edge], self.placed[edge] = node, target, mines
                edge += 1
        for at in range(clues):
            if not self._room[self._under[at]]:  # it is finished, and its bits are 0 in every key
                self._free_shifts[self._free] = self._shift[self._under[at]]
                self._free += 1
        self._layer_start, self.first_edge[self._groups + 1] = end, edge
        return self._nodes > end

    def _node_of(self, key: int) -> int:
        """The node of the new layer that has this key. It is added if there is none."""
        at = key % 4093
        while self._table_layer[at] == self._layer:
            if self.key[self._table_node[at]] == key:
                return self._table_node[at]
            at = (at + 1) % 4093
        node = self._nodes
        self._table_layer[at], self._table_node[at], self.key[node], self.count[node] = self._layer, node, key, 0
        self._nodes += 1
        return node

"""A board's cells, on which the single-clue rules run, and can be taken back.

A *place* is a cell's index (see core/index.py) plus 1, so that the step up and left from the first cell is not -1.
"""

from ..core.board import DIRECTIONS
from . import MOST_INDICES
from .memory import Memory

NO_CLUE = 100
"""What a cell that shows no clue starts out needing: so much that no rule ever takes it for a clue."""

HIDDEN_BYTE, FLAG_BYTE, ZERO_BYTE, EIGHT_BYTE = b"?F08"
_ONE = 1  # of 64 bits, where a literal would have 32


class Grid(Memory):
    """A cell is `hidden`, a `mine`, a `clue` (-1 if it is none), or else safe or part of the margin.

    Each counts its `unknown` neighbours, which are hidden, and the mines that it still `needs` among them. The `trail`
    lists the changes since the board was loaded: a place that was decided, or minus one that was given a clue.
    """

    def __init__(self) -> None:
        places = MOST_INDICES + 1
        self.hidden = self.ints(places)
        self.mine = self.ints(places)
        self.clue = self.ints(places)
        self.unknown = self.ints(places)
        self.needs = self.ints(places)
        self.trail = self.ints(2 * places)
        self._ready = self.ints(
            3 * places
        )  # a clue gets here as it is shown, with its last mine and its last safe cell
        self.live = self.ints(places)
        self._numbers = self.ints(places)
        self.steps = self.ints(8)
        self.downs = self.ints(8)
        self.rights = self.ints(8)
        for direction, (down, right) in enumerate(DIRECTIONS):
            self.downs[direction], self.rights[direction] = down, right

    def load(self, symbols: bytes, stride: int) -> bool:
        """Take a board's `padded` symbols, and apply the rules. False if it is too large, or a clue is broken."""
        if len(symbols) > MOST_INDICES:
            return False
        place = 0
        for symbol in symbols:
            place += 1
            self.put(place, symbol)
        return self.start(place + 1, stride)

    def put(self, place: int, symbol: int) -> None:
        self.hidden[place] = symbol == HIDDEN_BYTE
        self.mine[place] = symbol == FLAG_BYTE
        self.clue[place] = symbol - ZERO_BYTE if ZERO_BYTE <= symbol <= EIGHT_BYTE else -1

    def start(self, places: int, stride: int) -> bool:
        """Count the neighbours of the cells that were `put`, and apply the rules. False if a clue is broken."""
        self.places, self.stride, self.clue[0] = places, stride, -1
        self.changes = self._waiting = self.hidden_count = self.mine_count = 0
        self.broken = False
        for direction in range(8):
            self.steps[direction] = self.downs[direction] * stride + self.rights[direction]
        hidden, mine, clue, unknown, needs = self.hidden, self.mine, self.clue, self.unknown, self.needs
        for place in range(stride + 1):
            needs[place] = needs[places - 1 - place] = NO_CLUE
            unknown[place] = unknown[places - 1 - place] = 0
        # A window of three columns slides along. In their sums a hidden cell counts 1, and a mine 16.
        left, middle = 0, self._column(stride + 1)
        for place in range(stride + 1, places - stride - 1):
            right, own = self._column(place + 1), hidden[place] + 16 * mine[place]
            around, left, middle = left + middle + right - own, middle, right
            self.hidden_count += own & 1
            self.mine_count += own >> 4
            unknown[place] = around & 15
            needs[place] = (clue[place] if clue[place] >= 0 else NO_CLUE) - (around >> 4)
            if clue[place] >= 0 and (unknown[place] or needs[place]):
                self._look_at(place)
        return self.apply_rules()

    def decide(self, place: int, is_mine: bool) -> None:
        """Take a hidden cell to be a mine, or safe."""
        self.hidden[place], self.mine[place] = False, is_mine
        self.hidden_count -= 1
        self.mine_count += is_mine
        self.trail[self.changes] = place
        self.changes += 1
        for direction in range(8):
            other = place + self.steps[direction]
            self.unknown[other] -= 1
            self.needs[other] -= is_mine
            spare = self.needs[other] if is_mine else self.unknown[other] - self.needs[other]
            if spare == 0:
                self._ready[self._waiting] = other
                self._waiting += 1
            elif spare == -1:
                self.broken = True

    def show(self, place: int, mines: int) -> None:
        """Give a safe cell the clue that has so many `mines` among its hidden neighbours."""
        self.clue[place] = self.mines_around(place) + mines
        self.needs[place] = mines
        self.trail[self.changes] = -place
        self.changes += 1
        self._look_at(place)

    def apply_rules(self) -> bool:
        """Decide all that single clues can. False if a clue is broken."""
        while self._waiting and not self.broken:
            self._waiting -= 1
            place = self._ready[self._waiting]
            is_mine = self.needs[place] > 0
            for direction in range(8 if self.unknown[place] else 0):
                if self.hidden[place + self.steps[direction]]:
                    self.decide(place + self.steps[direction], is_mine)
        return not self.broken

    def list_live_clues(self) -> int:
        """Put the clues that have a hidden neighbour in `live`, and return how many there are."""
        live, clue, unknown, found = self.live, self.clue, self.unknown, 0
        for place in range(self.places):
            live[found] = place
            found += 1 if (clue[place] >= 0) & (unknown[place] > 0) else 0  # `and` would be a branch, hard to predict
        return found

    def apply_pairs(self) -> bool:
        """Decide all that two clues can, again and again. False if a clue is broken.

        If one clue needs as many mines more than another as it has cells of its own, then those are all mines, and the
        other's own cells are all safe.
        """
        before = -1
        while self.changes > before:
            before = self.changes
            for at in range(self.list_live_clues()):
                if self.unknown[self.live[at]] and not self._pair_with_others(self.live[at]):
                    return False
        return True

    def _pair_with_others(self, clue: int) -> bool:
        """For the later clues that are near enough to share a cell."""
        own, column = self._hidden_around(clue, 0, 0), (clue - 1) % self.stride
        for down in range(3):
            for right in range(-2 if down else 1, 3):
                other = clue + down * self.stride + right
                is_on_board = 0 <= column + right < self.stride and other < self.places
                if not is_on_board or self.clue[other] < 0 or not self.unknown[other]:
                    continue
                shared = own & self._hidden_around(other, down, right)
                shared_cells = 0
                while shared:
                    shared, shared_cells = shared & shared - 1, shared_cells + 1
                more, changes = self.needs[clue] - self.needs[other], self.changes
                if shared_cells and more == self.unknown[clue] - shared_cells:
                    self._decide_own(clue, other, down, right, True)
                elif shared_cells and -more == self.unknown[other] - shared_cells:
                    self._decide_own(clue, other, down, right, False)
                if self.changes > changes:
                    return self.apply_rules()
        return True

    def _hidden_around(self, clue: int, down: int, right: int) -> int:
        """A clue's hidden neighbours as bits in rows of eight, moved so far."""
        cells = 0
        for direction in range(8):
            if self.hidden[clue + self.steps[direction]]:
                cells |= _ONE << 8 * (self.downs[direction] + down + 1) + self.rights[direction] + right + 3
        return cells

    def _decide_own(self, clue: int, other: int, down: int, right: int, is_mine: bool) -> None:
        """The cells that only `clue` has get this value, and those that only `other` has the opposite one."""
        for direction in range(8):
            step, step_down, step_right = self.steps[direction], self.downs[direction], self.rights[direction]
            if self.hidden[clue + step] and max(abs(step_down - down), abs(step_right - right)) > 1:
                self.decide(clue + step, is_mine)
            if self.hidden[other + step] and max(abs(step_down + down), abs(step_right + right)) > 1:
                self.decide(other + step, not is_mine)

    def undo(self, changes: int) -> None:
        """Go back to when the trail had so many `changes`."""
        self._waiting, self.broken = 0, False
        while self.changes > changes:
            self.changes -= 1
            place = self.trail[self.changes]
            if place < 0:
                self.needs[-place] += NO_CLUE - self.clue[-place]
                self.clue[-place] = -1
                continue
            was_mine = self.mine[place]
            self.hidden[place], self.mine[place] = True, False
            self.hidden_count += 1
            self.mine_count -= was_mine
            for direction in range(8):
                self.unknown[place + self.steps[direction]] += 1
                self.needs[place + self.steps[direction]] += was_mine

    def mines_around(self, place: int) -> int:
        """The known mines around a cell that shows no clue."""
        return NO_CLUE - self.needs[place]

    def has_clue_around(self, place: int) -> bool:
        for direction in range(8):  # noqa: SIM110 (a generator would not compile to C)
            if self.clue[place + self.steps[direction]] >= 0:
                return True
        return False

    def decided(self, since: int) -> list[tuple[int, bool]]:
        """The index of each cell that was decided after so many changes, and whether it is a mine."""
        decided = []
        for change in range(since, self.changes):
            if self.trail[change] > 0:
                decided.append((self.trail[change] - 1, self.mine[self.trail[change]] > 0))
        return decided

    def marks(self) -> bytearray:
        """As `Frontier.marks`: at each index, "1" if still hidden, "2" if found safe and "3" if found a mine."""
        marks = bytearray(self.places - 1)
        for place in range(1, self.places):
            marks[place - 1] = ZERO_BYTE + self.hidden[place]
        for change in range(self.changes):
            marks[self.trail[change] - 1] = ZERO_BYTE + 2 + self.mine[self.trail[change]]
        return marks

    def constraints(self) -> tuple[list[int], list[tuple[int, tuple[int, ...]]]]:
        """As `Frontier.system`: the indices of the hidden cells beside a clue, and what the clues say of those."""
        indices: list[int] = []
        constraints: dict[tuple[int, tuple[int, ...]], None] = {}
        for place in range(self.places):
            self._numbers[place] = 0
        for at in range(self.list_live_clues()):
            for direction in range(8):
                self._numbers[self.live[at] + self.steps[direction]] = 1
        for place in range(self.places):
            if self._numbers[place] and self.hidden[place]:
                indices.append(place - 1)
                self._numbers[place] = len(indices)
        for at in range(self.list_live_clues()):
            place, variables = self.live[at], []
            for direction in range(8):
                if self.hidden[place + self.steps[direction]]:
                    variables.append(self._numbers[place + self.steps[direction]])
            constraints[self.needs[place], tuple(variables)] = None
        return indices, list(constraints)

    def _column(self, place: int) -> int:
        above, below = place - self.stride, place + self.stride
        hidden, mine = self.hidden, self.mine
        return hidden[above] + hidden[place] + hidden[below] + 16 * (mine[above] + mine[place] + mine[below])

    def _look_at(self, place: int) -> None:
        if self.needs[place] < 0 or self.needs[place] > self.unknown[place]:
            self.broken = True
        elif self.needs[place] == 0 or self.needs[place] == self.unknown[place]:
            self._ready[self._waiting] = place
            self._waiting += 1

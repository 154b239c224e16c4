"""The player's search for the best move of an endgame, in the kernel's style.

It finds the wins that `search.py` does, with that file's free cells, thresholds, memo, dead cells and dominance. But
it knows a set of layouts in its memo only by a hash of 62 bits. So it chooses moves, and never claims a proof.
"""

from ...core.limits import Work
from ...kernel.memory import Memory
from .position import Position

MOST_CELLS = 128

_MINE = 9  # what a mine shows
_LOOKS_A_STEP = 1 << 14


class QuickEndgame(Memory):
    """The hidden cells at `places`, which no other hidden cell touches, and the `layouts` with so many `mines` on them.

    Each step of `work` is some thousands of looks at a cell in a layout. Any method raises what that raises.
    """

    def __init__(self, position: Position, places: list[int], mines: int, layouts: int, work: Work) -> None:
        self._counter, self._work, self._looks = position.counter, work, 0
        self._size, self._capacity, self.layouts = len(places), layouts, 0
        self._places = self.ints(self._size)
        self._shows = self.ints(self._size * layouts)  # by cell, and then by layout
        self._codes = self.longs(layouts)
        # Each move of a line of play takes a list of layouts from one stack, and lists of cells from the other.
        self._sets = self.ints((self._size + 1) * layouts)
        self._cells = self.ints((self._size + 1) * (2 * self._size + 2 * _MINE + 2))
        self._memo_mask = (1 << min(8 + (layouts * layouts).bit_length() // 2, 17)) - 1
        self._memo_code = self.longs(self._memo_mask + 1)
        self._memo_wins = self.ints(self._memo_mask + 1)  # negative for an upper bound
        for cell, place in enumerate(places):
            self._places[cell], self._cells[cell] = place, cell
        changes = self._counter.changes
        try:
            self._list(0, self._counter.mine_count + mines, self._counter.hidden_count - self._size)
        finally:
            self._counter.undo(changes)
        self._number()

    def solve(self) -> tuple[int, int]:
        """The place to open, which is the safest of the best, and the layouts that perfect play wins."""
        self._best = 0
        for cell in range(self._size):  # in case all cells are dead
            if self._safe_in(cell, 0, self.layouts) > self._safe_in(self._best, 0, self.layouts):
                self._best = cell
        wins = self._wins(0, self.layouts, self.layouts, 0, self._size, self._size, 0)
        return self._places[self._best], wins

    def _number(self) -> None:
        """Give each layout a code, from two of Lehmer's generators. A set's hash is the XOR of its layouts' codes."""
        high = low = 1
        for layout in range(self.layouts):
            high, low = high * 48271 % 2147483647, low * 16807 % 2147483647
            self._sets[layout], self._codes[layout] = layout, high << 31 | low

    def _list(self, cell: int, all_mines: int, others: int) -> None:
        """Add each way to decide the cells from `cell` on that leaves `all_mines` mines, and only `others` hidden."""
        counter = self._counter
        self._spend(64)
        if not 0 <= all_mines - counter.mine_count <= counter.hidden_count - others:
            return
        while cell < self._size and not counter.hidden[self._places[cell]]:
            cell += 1
        if cell == self._size and self.layouts < self._capacity:
            for cell in range(self._size):
                place = self._places[cell]
                shows = _MINE if counter.mine[place] else counter.mines_around(place)
                self._shows[cell * self._capacity + self.layouts] = shows
            self.layouts += 1
        elif cell < self._size:
            changes = counter.changes
            for is_mine in range(2):
                counter.decide(self._places[cell], is_mine == 1)
                if counter.apply_rules():
                    self._list(cell + 1, all_mines, others)
                counter.undo(changes)

    def _wins(self, start: int, end: int, top: int, first: int, last: int, free: int, floor: int) -> int:
        """The wins in the layouts `_sets[start:end]`, which only the `_cells[first:last]` may tell apart.

        They are exact above `floor`, and else an upper bound. The two stacks are unused from `top` and from `free` on.
        """
        if end - start == 1:
            return 1
        code = 0
        for at in range(start, end):
            code ^= self._codes[self._sets[at]]
        slot = code & self._memo_mask
        if self._memo_code[slot] == code and self._memo_wins[slot] >= -floor:
            return abs(self._memo_wins[slot])
        wins = self._best_move(start, end, top, first, last, free, floor)
        self._memo_code[slot], self._memo_wins[slot] = code, wins if wins > floor else -wins
        return wins

    def _best_move(self, start: int, end: int, top: int, first: int, last: int, free: int, floor: int) -> int:
        cells, sets, living, sizes = self._cells, self._sets, free, free + last - first
        self._spend((end - start) * (last - first))
        for candidate in range(first, last):
            cell, safe, clues = cells[candidate], 0, 0
            row = cell * self._capacity
            for at in range(start, end):
                safe += self._shows[row + sets[at]] != _MINE
                clues |= 1 << self._shows[row + sets[at]]
            clues &= (1 << _MINE) - 1
            if not clues & clues - 1:  # it is dead, here and in every subset
                continue
            if safe == end - start:
                return self._wins_after(cell, start, end, top, first, last, free, floor)
            at = living - free  # the safest come first
            while at and cells[sizes + at - 1] < safe:
                cells[free + at], cells[sizes + at] = cells[free + at - 1], cells[sizes + at - 1]
                at -= 1
            cells[free + at], cells[sizes + at] = cell, safe
            living += 1
        best = 1
        for move in range(living - free):
            if cells[sizes + move] <= max(floor, best):
                return max(best, cells[sizes + move])
            if self._is_dominated(free, move, start, end):
                continue
            cell, unused = cells[free + move], sizes + living - free
            wins = self._wins_after(cell, start, end, top, free, living, unused, max(floor, best))
            if wins > best:
                best = wins
                if not start:
                    self._best = cell
        return best

    def _wins_after(
        self, cell: int, start: int, end: int, top: int, first: int, last: int, free: int, floor: int
    ) -> int:
        """As `_wins`, once `cell` is opened. The layouts are sorted by its clue, and each part is a game of its own."""
        cells, sets, row = self._cells, self._sets, cell * self._capacity
        sizes, ends = free, free + _MINE + 1
        for clue in range(_MINE + 1):
            cells[sizes + clue] = 0
        for at in range(start, end):
            cells[sizes + self._shows[row + sets[at]]] += 1
        for clue in range(_MINE + 1):
            cells[ends + clue], top = top, top + cells[sizes + clue]
        for at in range(start, end):
            clue = self._shows[row + sets[at]]
            sets[cells[ends + clue]] = sets[at]
            cells[ends + clue] += 1
        total = end - start - cells[sizes + _MINE]
        while total > floor:
            largest = 0  # it has the most to lose
            for clue in range(1, _MINE):
                if cells[sizes + clue] > cells[sizes + largest]:
                    largest = clue
            size, stop = cells[sizes + largest], cells[ends + largest]
            if size < 2:
                break
            cells[sizes + largest], total = 0, total - size
            total += self._wins(stop - size, stop, top, first, last, ends + _MINE + 1, max(0, floor - total))
        return total

    def _is_dominated(self, moves: int, move: int, start: int, end: int) -> bool:
        """Whether an earlier move is safe whenever this one is."""
        row = self._cells[moves + move] * self._capacity
        for earlier in range(move):
            other, at = self._cells[moves + earlier] * self._capacity, start
            while at < end and (
                self._shows[other + self._sets[at]] != _MINE or self._shows[row + self._sets[at]] == _MINE
            ):
                at += 1
            if at == end:
                return True
        return False

    def _safe_in(self, cell: int, start: int, end: int) -> int:
        safe = 0
        for at in range(start, end):
            safe += self._shows[cell * self._capacity + self._sets[at]] != _MINE
        return safe

    def _spend(self, looks: int) -> None:
        self._looks += looks
        if self._looks >= _LOOKS_A_STEP:
            self._work.spend(self._looks // _LOOKS_A_STEP)
            self._looks %= _LOOKS_A_STEP

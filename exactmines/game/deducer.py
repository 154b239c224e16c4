"""Everything that a view proves, kept up to date as the game goes on. Our agent and the referee both reason with it."""

from collections.abc import Iterator

from .. import kernel
from ..analysis.forced_cells import solve_on
from ..core.limits import Deadline
from ..engine import backends
from ..engine.constraints import Constraint, numbered
from ..engine.forced import Findings, find_forced, total_cannot_bind
from ..engine.front import SearchContext
from ..kernel.counter import borrowed_counter
from ..kernel.memory import Memory
from .state import FLAG_BYTE, HIDDEN_BYTE, SAFE_BYTE, ZERO_BYTE, View, count_hidden_around

Proof = tuple[int, bool, str]
"""The index of a forced cell, whether it is a mine, and the level that showed it."""

NO_CLUE = 100
"""What a cell that is not open starts out needing: so much that it never looks satisfied or tight."""

_STRIDE = 4096  # clues between two looks at the clock
_KERNEL_INDICES = 3000  # the kernel counts the whole board, so on a larger one it is better to solve what has changed


class Deducer(Memory):
    """Single clues decide nearly every cell, so each keeps count of its neighbours. The solver does the rest.

    The view starts all hidden, and its flags are taken as true. Whoever takes a proof shows it in the view, as a clue,
    `S` or `F`, before asking for the next. Any other change to the view must be reported with `note`.
    """

    def __init__(self, view: View, deadline: Deadline) -> None:
        self._view, self._deadline = view, deadline
        self._context = SearchContext(backends.load("sat"), deadline)
        self._whole_board_context = SearchContext(self._context.backend, deadline, remember=True)
        self._symbols, self._steps = view.symbols, self.ints(8)
        for direction, step in enumerate(view.steps):
            self._steps[direction] = step
        # Here each index is moved on by 1, so that the step up and left from the first cell is not -1.
        self._hidden, self._needs = self.ints(len(view.symbols) + 1), self.ints(len(view.symbols) + 1)
        self._needs[0] = NO_CLUE
        for index, hidden in enumerate(count_hidden_around(view, view.symbols), 1):
            self._hidden[index], self._needs[index] = hidden, NO_CLUE
        self._ready: list[int] = []  # clues that decide all their hidden neighbours
        self._live: dict[int, int] = {}  # the other clues: how many were hidden when their front was last solved
        self._mines_left = view.total

    def note(self, index: int) -> None:
        """Take in a cell that was hidden, and now shows a clue, `S` or `F`."""
        hidden, needs, is_mine = self._hidden, self._needs, self._symbols[index] == FLAG_BYTE
        for direction in range(8):
            other = index + 1 + self._steps[direction]
            hidden[other] -= 1
            needs[other] -= is_mine
            if hidden[other] and needs[other] == (0 if is_mine else hidden[other]):
                self._ready.append(other - 1)
        if is_mine:
            self._mines_left -= 1
        elif self._symbols[index] != SAFE_BYTE:
            self.note_clue(index)

    def note_clue(self, index: int) -> None:
        """Take in the clue of a cell that has been noted as safe."""
        self._needs[index + 1] += self._symbols[index] - ZERO_BYTE - NO_CLUE
        if 0 < self._needs[index + 1] < self._hidden[index + 1]:
            self._live[index] = 0
        elif self._hidden[index + 1]:
            self._ready.append(index)

    def proofs(self) -> Iterator[Proof]:
        """Every cell that can be proved, until none is left."""
        yield from self.by_counts()
        while found := self.search():
            yield from self.taken(found)
            yield from self.by_counts()

    def by_counts(self) -> Iterator[Proof]:
        """The cells that follow from one clue at a time."""
        for done, clue in enumerate(self._ready):  # grows as it is read
            if not done % _STRIDE:
                self._deadline.check()
            mine = self._needs[clue + 1] > 0
            for direction in range(8 if self._hidden[clue + 1] else 0):
                index = clue + self._steps[direction]
                if self._symbols[index] == HIDDEN_BYTE:
                    yield index, mine, "count"
                    self.note(index)
        self._ready.clear()

    def search(self) -> list[Proof]:
        """Once `by_counts` has run out: more forced cells, to be passed to `taken`. Empty if there are none."""
        found = self._count_in_kernel() if kernel.COMPILED and len(self._symbols) <= _KERNEL_INDICES else None
        return self._solve_changed_fronts() or self._solve_with_total() if found is None else found

    def taken(self, found: list[Proof]) -> Iterator[Proof]:
        for proof in found:
            yield proof
            self.note(proof[0])

    def _count_in_kernel(self) -> list[Proof] | None:
        """What the two searches below would find, or None if that is too dear for the kernel."""
        self._deadline.check()
        with borrowed_counter() as counter:
            if not (counter.load(bytes(self._view.symbols), self._view.stride) and counter.count_fronts()):
                return None
            for total, by in (-1, "clues"), (self._view.total, "total"):
                if not counter.weigh(total, False):
                    return None
                counter.decide_forced()
                if forced := counter.decided(0):
                    return [(index, mine, by) for index, mine in sorted(forced)]
        return []

    def _solve_changed_fronts(self) -> list[Proof]:
        """A front that has not changed since it was solved has nothing forced in it, so it is left alone."""
        before = self._live
        self._live = {clue: self._hidden[clue + 1] for clue in before if self._hidden[clue + 1]}
        constraints = self._fronts_of([clue for clue, now in self._live.items() if now != before[clue]])
        found = Findings()
        find_forced(numbered(constraints, self._deadline), None, self._context, found)
        return _in_order(found.forced, "clues")

    def _fronts_of(self, clues: list[int]) -> list[Constraint]:
        symbols, steps = self._view.symbols, self._view.steps
        unreached, seen = self._live.keys() - clues, set[int]()
        constraints: dict[Constraint, None] = {}
        for clue in clues:  # grows as it is read
            cells = tuple([clue + step for step in steps if symbols[clue + step] == HIDDEN_BYTE])
            constraints[self._needs[clue + 1], cells] = None
            for cell in cells if unreached else ():
                if cell not in seen:
                    seen.add(cell)
                    beside = [cell + step for step in steps if cell + step in unreached]
                    unreached.difference_update(beside)
                    clues += beside
        return list(constraints)

    def _solve_with_total(self) -> list[Proof]:
        most = sum([self._needs[clue + 1] for clue in self._live])
        least_sea = self._view.symbols.count(HIDDEN_BYTE) - sum(self._live.values())
        if total_cannot_bind(self._mines_left, most_in_fronts=most, least_sea=least_sea):
            return []
        result, index = solve_on(self._whole_board_context, self._view.board()), self._view.index
        forced = dict.fromkeys(map(index, result.safe), False) | dict.fromkeys(map(index, result.mines), True)
        return _in_order(forced, "total")


def _in_order(forced: dict[int, bool], by: str) -> list[Proof]:
    return [(index, forced[index], by) for index in sorted(forced)]

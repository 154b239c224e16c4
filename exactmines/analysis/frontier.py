"""From a board to constraints, applying the single-clue rules on the way.

Visiting cells one by one in Python would cost more than all the solving. So the board is held as big integers, with
one hex digit for each index (see core/index.py), the lowest index first. A *plane* is such an integer with 1 on some
cells and 0 elsewhere: a bitboard with room to count. `<< 4` moves every cell one to the left, `<< 4 * stride` moves it
one up, and an addition then counts for all clues at once. No count passes 9, so no digit carries into the next.

A worked example, on the row `F1?2?` with the margins left out:

    the board            F 1 ? 2 ?
    clues                0 1 0 1 0    a plane
    values               0 1 0 2 0
    mines                1 0 0 0 0    a plane
    hidden               0 0 1 0 1    a plane
    least                1 1 0 0 0    mines + (mines << 4) + (mines >> 4), and the same up and down
    most                 1 2 1 2 1    the same sum for mines | hidden
    satisfied            0 1 0 0 0    the clues where values == least: their hidden neighbours are safe
    tight                0 0 0 1 0    the clues where values == most: their hidden neighbours are mines
    beside(satisfied)    0 0 1 0 0
    beside(tight)        0 0 1 0 1

Here the two rules disagree on the middle cell, so the board is impossible. Filling `beside(tight)` raises `least` to 2
at the 1, and `system` reports that clue as broken.
"""

from collections.abc import Iterator
from functools import lru_cache

from .. import kernel
from ..core.board import CLUES, FLAG, HIDDEN, Board, Cell, neighbours
from ..core.index import CellSet, find_all, index_of, padded, stride_of
from ..core.limits import Deadline
from ..engine.constraints import Constraint, System, Total, Unsatisfiable
from ..kernel.counter import Counter, borrowed_counter

UNDECIDED, PROVED_SAFE, PROVED_MINE, UNRESOLVED = b"1234"
"""The marks of the cells that the board shows hidden."""

MAX_ROUNDS = 32
"""A round costs the whole board and may decide one cell of a long chain. Past this, the solver does better."""

# A clue is its own digit. All else has both high bits set, which no clue has, and the low bits tell what it is.
# So hidden is d (1101), a flag e (1110), and a safe cell or the margin c (1100).
_DIGITS = bytes.maketrans(f"{HIDDEN}{FLAG}S ".encode(), b"decc")
_ZERO, _ONE, _TWO = b"012"


class Frontier:
    """A board on its way to being solved. A clue is *live* while it has hidden neighbours, or is broken."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.stride = stride_of(board)
        text = padded(board.rows)
        self._size = len(text) + len(text) % 2
        digits = int.from_bytes(bytes.fromhex(text.ljust(self._size).encode().translate(_DIGITS).decode()))
        ones = _repeated(1, self._size)
        others = digits >> 3 & digits >> 2 & ones
        self._clues = ones ^ others
        self._values = digits & 15 * self._clues
        self._given = self._hidden = digits & others
        self._mines = digits >> 1 & others
        # The least and the most mines that each cell can still have around it.
        self._least = self._around(self._mines)
        self._most = self._around(self._mines | self._hidden)

    def apply_zeros(self) -> None:
        """Decide the neighbours of each 0."""
        self._clear(self._beside(_equal(self._clues, self._values, 0)))

    def apply_counts_once(self) -> None:
        """Decide what one clue and its flags can, on the board as given."""
        safe = self._beside(self._satisfied())
        self._fill(self._beside(self._tight()))
        self._clear(safe & self._hidden)

    def apply_counts(self, deadline: Deadline) -> None:
        """The same, over and over: new mines complete other clues, and new safe cells leave others no choice."""
        self._fill(self._beside(self._tight()))
        for _ in range(MAX_ROUNDS):
            if not self._clear(self._beside(self._satisfied())):
                break
            if not self._fill(self._beside(self._tight())):
                break
            deadline.check()

    def apply_pairs(self, deadline: Deadline) -> None:
        """`apply_counts`, and the patterns of two clues side by side, such as the 1-2, which spare the solver."""
        self.apply_counts(deadline)
        across, down = 4, 4 * self.stride
        if self._apply_pairs(across, down) | self._apply_pairs(down, across):
            self.apply_counts(deadline)

    def marks(self) -> bytearray:
        """A mark at each index: 2 - 1 = 1 if still hidden, 2 if found safe, 2 + 1 = 3 if found a mine, and else 0."""
        return bytearray(self._digits(2 * self._given - self._hidden + (self._mines & self._given)))

    def hidden_count(self) -> int:
        return self._hidden.bit_count()

    def mine_count(self) -> int:
        """The flags, and the mines that the rules have found."""
        return self._mines.bit_count()

    def total(self) -> Total | None:
        """The mines that are left for the cells still hidden."""
        total = self.board.total_mines
        return None if total is None else Total(total - self._mines.bit_count(), self._hidden.bit_count())

    def live_clues(self) -> CellSet:
        return CellSet(self._digits(self._live()), self.stride, _ONE)

    def system(self, deadline: Deadline) -> System:
        """What the live clues say of the cells still hidden, without repeats. Raises Unsatisfiable."""
        live = self._live()
        if not live:
            return System([], [])
        digits = 15 * live
        values, least, most = self._values & digits, self._least & digits, self._most & digits
        if broken := self._greater(least, values) | self._greater(values, most):
            raise Unsatisfiable(self._digits(broken).index(b"8"))
        kinds = self._digits(live + 2 * self._beside(live))  # 1 on a live clue, 2 on a hidden cell beside one
        needs = self._digits(values - least)
        indices = find_all(kinds, _TWO)
        number = [0] * (self._size + 1)  # moved one place on, so that a clue's block starts at the clue's own index
        for variable, index in enumerate(deadline.paced(indices), 1):
            number[index + 1] = variable
        constraints: dict[Constraint, None] = {}
        for clue in deadline.paced(find_all(kinds, _ONE)):
            above, below = clue - self.stride, clue + self.stride
            block = number[above : above + 3] + number[clue : clue + 3] + number[below : below + 3]
            constraints[needs[clue] - _ZERO, tuple(filter(None, block))] = None
        return System(indices, list(constraints))

    def _apply_pairs(self, step: int, side: int) -> bool:
        """Two clues one `step` apart share all their cells but a line of three before them and one after them.

        So the lines differ by as many mines as the clues do. If it takes the most that one line can have and
        the least that the other can, then the first is all mines and the second all safe. In the 1-2 below, the
        lines are a and d. As d - a = 2 - 1, d is a mine and a is safe.

            a b c d
            . 1 2 .
        """
        mines, covered = self._mines, self._mines | self._hidden
        least = mines + (mines << side) + (mines >> side)
        most = covered + (covered << side) + (covered >> side)
        pairs, first, second = self._clues & self._clues >> step, self._values, self._values >> step
        before = _equal(pairs, first + (least >> 2 * step), second + (most << step))
        after = _equal(pairs, first + (most >> 2 * step), second + (least << step))
        full, empty = before >> step | after << 2 * step, after >> step | before << 2 * step
        filled = self._fill((full | full << side | full >> side) & self._hidden)
        return self._clear((empty | empty << side | empty >> side) & self._hidden) or filled

    def _fill(self, mines: int) -> bool:
        if mines:
            self._hidden ^= mines
            self._mines |= mines
            self._least += self._around(mines)
        return bool(mines)

    def _clear(self, safe: int) -> bool:
        if safe:
            self._hidden ^= safe
            self._most -= self._around(safe)
        return bool(safe)

    def _satisfied(self) -> int:
        return _equal(self._clues, self._values, self._least)

    def _tight(self) -> int:
        """The clues that need every hidden neighbour."""
        return _equal(self._clues, self._values, self._most)

    def _live(self) -> int:
        return self._clues ^ _equal(self._satisfied(), self._values, self._most)

    def _greater(self, these: int, those: int) -> int:
        """8 wherever `these` is greater than `those`, for digits to 8. No step borrows from the next cell.

        a + 7 - b reaches 8 just if a > b: 3 + 7 - 2 is 8, and 2 + 7 - 2 is 7. A b of 8 could borrow, so it is
        subtracted as 0 and masked out afterwards, as nothing is greater.
        """
        sevens, eights = _repeated(7, self._size), _repeated(8, self._size)
        return (these + sevens - (those & sevens)) & (those ^ eights) & eights

    def _around(self, plane: int) -> int:
        """How many cells of `plane` are in each cell's 3x3 block."""
        threes = plane + (plane << 4) + (plane >> 4)
        return threes + (threes << 4 * self.stride) + (threes >> 4 * self.stride)

    def _beside(self, plane: int) -> int:
        """The hidden cells that touch `plane`."""
        plane |= plane << 4 | plane >> 4
        return (plane | plane << 4 * self.stride | plane >> 4 * self.stride) & self._hidden

    def _digits(self, number: int) -> bytes:
        return number.to_bytes(self._size // 2).hex().encode()


class QuickFrontier:
    """What `solve` needs of a Frontier, from a counter in which the kernel has applied the rules."""

    def __init__(self, board: Board, counter: Counter) -> None:
        self.board, self.stride = board, counter.stride
        self._marks, self._system = counter.marks(), System(*counter.constraints())
        total = board.total_mines
        self._total = None if total is None else Total(total - counter.mine_count, counter.hidden_count)

    def apply_pairs(self, deadline: Deadline) -> None:
        """That is done already."""
        deadline.check()

    def marks(self) -> bytearray:
        return self._marks

    def total(self) -> Total | None:
        return self._total

    def system(self, deadline: Deadline) -> System:
        return self._system


def quick_frontier(board: Board) -> QuickFrontier | None:
    """None if there is no kernel, the board is too large for it, or a clue is broken."""
    if not kernel.COMPILED or not kernel.takes(board):
        return None
    with borrowed_counter() as counter:
        holds = counter.load(padded(board.rows).encode(), stride_of(board)) and counter.apply_pairs()
        return QuickFrontier(board, counter) if holds else None


def _equal(plane: int, these: int, those: int) -> int:
    """The cells of `plane` at which the two numbers have the same digit.

    XOR leaves 0 just where they agree. Two shifts then gather each digit's four bits in its lowest, so that 0100
    becomes 0101 and then 0111. What they push into the next digit never reaches its lowest bit.
    """
    difference = these ^ those
    difference |= difference >> 2
    return plane ^ plane & (difference | difference >> 1)


@lru_cache(maxsize=6)
def _repeated(digit: int, size: int) -> int:
    return int.from_bytes(bytes([0x11 * digit]) * (size // 2))


def clues_around(
    board: Board, cell: Cell, deadline: Deadline, radius: int | None = None
) -> Iterator[tuple[Cell, Constraint]]:
    """The live clues of the board as given, in widening squares around `cell`."""
    widest = max(board.height, board.width)
    for distance in range(widest if radius is None else min(radius + 1, widest)):
        deadline.check()
        for row, col in _ring(cell, distance, board.height, board.width):
            if board.rows[row][col] in CLUES and (constraint := clue_constraint(board, (row, col))) != (
                0,
                (),
            ):
                yield (row, col), constraint


def clue_constraint(board: Board, clue: Cell) -> Constraint:
    """What one clue says of its hidden neighbours. This is the plain twin of `Frontier.system`."""
    rows = board.rows
    needed, hidden = int(rows[clue[0]][clue[1]]), []
    for row, col in neighbours(clue, len(rows), len(rows[0])):
        if rows[row][col] == HIDDEN:
            hidden.append(index_of(board, (row, col)))
        elif rows[row][col] == FLAG:
            needed -= 1
    return needed, tuple(hidden)


def _ring(centre: Cell, distance: int, height: int, width: int) -> list[Cell]:
    """The cells that are `distance` king's moves from `centre`, the straighter ones first."""
    row, col = centre
    rows = range(max(0, row - distance), min(height, row + distance + 1))
    cols = range(max(0, col - distance), min(width, col + distance + 1))
    ring = {(r, c) for r in (row - distance, row + distance) if r in rows for c in cols}
    ring.update((r, c) for c in (col - distance, col + distance) if c in cols for r in rows)
    return sorted(ring, key=lambda cell: (abs(cell[0] - row) + abs(cell[1] - col), cell))

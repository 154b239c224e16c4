"""From a board to constraints, applying the single-clue rules on the way.

Visiting cells one by one in Python would cost more than all the solving. So the board is held as big integers,
one byte a cell, where a shift moves every cell onto its neighbour and an addition counts for all clues at once.
A blank margin around the rows keeps them from wrapping into each other. A cell's byte index is its variable.
"""

from collections.abc import Callable, Iterator

from .board import CLUES, FLAG, HIDDEN, Board, Cell
from .engine.constraints import Constraint, Total, Unsatisfiable
from .limits import Deadline
from .result import CellSet, find_all

UNDECIDED, SAFE, MINE, UNRESOLVED = 1, 2, 3, 4
"""The marks of the cells that the board shows hidden. All other bytes are 0."""

MAX_ROUNDS = 32
"""A round costs the whole board and may decide one cell of a long chain. Past this, the solver does better."""

# Adding up a cell's 3x3 block, with hidden cells worth 1 and mines 9, counts both kinds in one byte. A clue
# starts from a value above any such sum, less 9 for each mine that it asks for. Its *code* then tells how many
# mines it still needs and how many hidden cells it has, and `bytes.translate` can judge all codes at once.
_MINE_WORTH = 9
_SATISFIED = 9 * _MINE_WORTH + 1 + 8 * _MINE_WORTH  # the code of a clue that needs 0 mines among 0 cells
_CLEARS, _FILLS, _OPEN, _BROKEN = 1, 2, 4, 8


def _decode(code: int) -> tuple[int, int]:
    surplus, cells = divmod(code - _SATISFIED, _MINE_WORTH)
    return -surplus, cells


def _verdict(code: int) -> int:
    needed, cells = _decode(code)
    if needed > 8 or code == _SATISFIED:  # no clue, or a finished one
        return 0
    if not 0 <= needed <= cells:
        return _BROKEN
    return _CLEARS if needed == 0 else _FILLS if needed == cells else _OPEN


def _table(value: Callable[[int], int]) -> bytes:
    return bytes(map(value, range(256)))


def _symbol_table(values: dict[str, int]) -> bytes:
    return _table(lambda byte: values.get(chr(byte), 0))


_IS_HIDDEN = _symbol_table({HIDDEN: 1})
_IS_ZERO = _symbol_table({"0": 1})
_WORTH = _symbol_table({HIDDEN: 1, FLAG: _MINE_WORTH})
_START = _symbol_table({clue: _SATISFIED - _MINE_WORTH * int(clue) for clue in CLUES})
_VERDICT = _table(_verdict)
_IS_LIVE = _table(lambda code: _VERDICT[code] > 0)
_NEEDED = [_decode(code)[0] for code in range(256)]


class Frontier:
    """A board on its way to being solved. A clue is *live* while it has hidden neighbours, or is broken."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.stride = stride = board.width + 1
        margin = " " * stride
        self._text = text = f"{margin}{' '.join(board.rows)}  {margin}".encode()
        self._offsets = (-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1)
        self._given = self._hidden = _number(text.translate(_IS_HIDDEN))
        self._mines = 0  # those that the rules have found
        self._start = _number(text.translate(_START))
        self._worth = _number(text.translate(_WORTH))
        self._refresh()

    def variable(self, cell: Cell) -> int:
        return (cell[0] + 1) * self.stride + cell[1]

    def cell(self, variable: int) -> Cell:
        return divmod(variable - self.stride, self.stride)

    def apply_zeros(self) -> None:
        """Decide the neighbours of each 0."""
        self._decide(self._spread(_number(self._text.translate(_IS_ZERO))) & self._hidden, 0)

    def apply_counts(self, deadline: Deadline, rounds: int = MAX_ROUNDS) -> None:
        """Decide what one clue alone can, for all clues at once; then again with what that has shown."""
        for done in range(rounds + 1):
            verdicts = self._codes.translate(_VERDICT)
            if _BROKEN in verdicts:
                raise Unsatisfiable(verdicts.index(_BROKEN))
            if done == rounds or (_CLEARS not in verdicts and _FILLS not in verdicts):
                return
            deadline.check()
            reached = self._spread(_number(verdicts))
            # A cell that is called both becomes a mine, which breaks the other clue in the next round.
            mines = reached >> 1 & self._hidden
            self._decide(reached & self._hidden | mines, mines)

    def marks(self) -> bytearray:
        return bytearray(self._bytes(SAFE * self._given - self._hidden + self._mines))

    def total(self) -> Total | None:
        """The mines that are left for the cells still hidden."""
        if self.board.total_mines is None:
            return None
        placed = self._text.count(ord(FLAG)) + self._mines.bit_count()
        return Total(self.board.total_mines - placed, self._hidden.bit_count())

    def live_clues(self) -> CellSet:
        return CellSet(self._codes.translate(_IS_LIVE), self.stride, 1)

    def constraints(self, deadline: Deadline) -> list[Constraint]:
        """What the live clues say of the cells still hidden, without repeats."""
        codes, offsets, hidden = self._codes, self._offsets, self._bytes(self._hidden)
        return list(
            {
                (_NEEDED[codes[at]], tuple([at + step for step in offsets if hidden[at + step]])): None
                for at in deadline.paced(find_all(codes.translate(_IS_LIVE), 1))
            }
        )

    def clues_around(
        self, cell: Cell, deadline: Deadline, radius: int | None = None
    ) -> Iterator[tuple[Cell, Constraint]]:
        """The live clues of the board as given, in widening squares around `cell`."""
        height, width = self.board.height, self.board.width
        for distance in range(max(height, width) if radius is None else radius + 1):
            deadline.check()
            for row, col in _ring(cell, distance, height, width):
                at = (row + 1) * self.stride + col
                if _IS_LIVE[self._codes[at]]:
                    hidden = [at + step for step in self._offsets if _IS_HIDDEN[self._text[at + step]]]
                    yield (row, col), (_NEEDED[self._codes[at]], tuple(hidden))

    def _decide(self, cells: int, mines: int) -> None:
        self._hidden ^= cells
        self._mines |= mines
        self._worth += _MINE_WORTH * mines - cells
        self._refresh()

    def _refresh(self) -> None:
        worth, row = self._worth, 8 * self.stride
        threes = worth + (worth << 8) + (worth >> 8)
        self._codes = self._bytes(self._start + threes + (threes << row) + (threes >> row))

    def _spread(self, bits: int) -> int:
        """Each byte, with the bits of its neighbours."""
        bits |= bits << 8 | bits >> 8
        return bits | bits << 8 * self.stride | bits >> 8 * self.stride

    def _bytes(self, number: int) -> bytes:
        return number.to_bytes(len(self._text), "little")


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _ring(centre: Cell, distance: int, height: int, width: int) -> list[Cell]:
    """The cells that are `distance` king's moves from `centre`, the straighter ones first."""
    row, col = centre
    rows = range(max(0, row - distance), min(height, row + distance + 1))
    cols = range(max(0, col - distance), min(width, col + distance + 1))
    ring = {(r, c) for r in (row - distance, row + distance) if r in rows for c in cols}
    ring.update((r, c) for c in (col - distance, col + distance) if c in cols for r in rows)
    return sorted(ring, key=lambda cell: (abs(cell[0] - row) + abs(cell[1] - col), cell))

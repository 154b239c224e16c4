"""A game in progress. It alone knows the mines, and shows a player one opened cell at a time."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, Literal, NamedTuple

from ..core.board import HIDDEN, Board, Cell
from ..core.errors import UsageError
from ..core.index import HasWidth, cell_at, find_all, index_of, neighbour_steps, padded, stride_of
from ..core.layout import Layout
from ..core.records import Record

Action = Literal["open", "flag", "hint"]
Outcome = Literal["won", "lost", "stopped", "failed"]

HIDDEN_BYTE, FLAG_BYTE, SAFE_BYTE, ZERO_BYTE, MINE_BYTE = b"?FS0*"
"""The symbols as they stand in a view. Only the hidden truth has MINE_BYTE."""

COVERED = (HIDDEN_BYTE, FLAG_BYTE)

_MARGIN_BYTE = ord(" ")
_IS_HIDDEN = bytes(byte == HIDDEN_BYTE for byte in range(256))
_CLUE_OR_MINE = bytes(ZERO_BYTE + byte if byte < 9 else MINE_BYTE for byte in range(256))


class Move(NamedTuple):
    """One move of a game.

    `action` is "open", "flag", or "hint" for a safe cell that the player was given. `cell` is (row, col). `by` names
    the strategy, or whatever else chose the move. `str(move)` is a line of a move log.
    """

    action: Action
    cell: Cell
    by: str

    def __str__(self) -> str:
        """A line of a move log."""
        return f"{self.action} ({self.cell[0]}, {self.cell[1]})  # {self.by}"


class View:
    """What a player sees, one symbol a byte, at each cell's index (see core/index.py)."""

    def __init__(self, height: int, width: int, total: int) -> None:
        self.height, self.width, self.total = height, width, total
        self.stride, self.steps = stride_of(self), neighbour_steps(self)
        self.symbols = bytearray(padded([HIDDEN * width] * height).encode())

    index = index_of
    cell = cell_at

    def around(self, index: int) -> bytes:
        """The symbols of the neighbours, in the order of `steps`."""
        symbols = self.symbols
        return bytes([symbols[index + step] for step in self.steps])

    def board(self) -> Board:
        return Board(self.symbols.decode().split(), self.total)

    def window(self, index: int, side: int) -> tuple[Board, Cell]:
        """The square around a cell as a board of its own, and where the cell is on it."""
        (row, col), reach = self.cell(index), side // 2
        top, left, right = max(0, row - reach), max(0, col - reach), min(self.width, col + reach + 1)
        starts = (self.index((r, 0)) for r in range(top, min(self.height, row + reach + 1)))
        return Board(self.symbols[start + left : start + right].decode() for start in starts), (row - top, col - left)


class Clues(Sequence[tuple[Cell, int]]):
    """Some open cells of a view, each with its clue. They are worked out on demand, as a player may want few."""

    def __init__(self, view: View, indices: list[int]) -> None:
        self._view, self._indices = view, indices

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return Clues(self._view, self._indices[at])
        index = self._indices[at]
        return self._view.cell(index), self._view.symbols[index] - ZERO_BYTE


class GameState:
    """A layout, the view of it so far, and the moves that led there. Opening a 0 opens nothing else."""

    def __init__(self, layout: Layout) -> None:
        self.view = view = View(layout.height, layout.width, len(layout.mines))
        self.unopened = layout.height * layout.width - len(layout.mines)  # safe cells only
        self.exploded: Cell | None = None
        self._truth = _truth(view, layout)
        self._log: list[tuple[Action, int, str]] = []

    @property
    def over(self) -> bool:
        return not self.unopened or self.exploded is not None

    @property
    def outcome(self) -> Outcome:
        """How the game stands if it ends here."""
        if self.exploded is not None:
            return "lost"
        return "stopped" if self.unopened else "won"

    @property
    def played(self) -> int:
        """The number of moves so far."""
        return len(self._log)

    def is_mine(self, index: int) -> bool:
        return self._truth[index] == MINE_BYTE

    def opened_since(self, played: int) -> list[int]:
        """The cells that were opened after the first `played` moves."""
        return [index for action, index, _ in self._log[played:] if action != "flag"]

    def clues_after(self, played: int) -> Board:
        """The position after the first `played` moves, without flags."""
        view = View(self.view.height, self.view.width, self.view.total)
        for action, index, _ in self._log[:played]:
            if action != "flag" and not self.is_mine(index):
                view.symbols[index] = self._truth[index]
        return view.board()

    def count_zeros(self) -> int:
        """How many cells of the layout are 0s, open or not."""
        return sum(self.view.symbols[index] != _MARGIN_BYTE for index in find_all(self._truth, ZERO_BYTE))

    def zeros_open_at_hints(self, played: int) -> list[int]:
        """For each hint that was asked for in the first `played` moves, how many 0s were open before it."""
        zeros, counts = 0, []
        for action, index, by in self._log[:played]:
            if action == "hint" and by == "hint":  # and not the first click, which counts as one
                counts.append(zeros)
            zeros += action != "flag" and self._truth[index] == ZERO_BYTE
        return counts

    def open(self, index: int, by: str, action: Action = "open") -> None:
        """Open a cell that is hidden or flagged."""
        self._log.append((action, index, by))
        if self._truth[index] == MINE_BYTE:
            self.exploded = self.view.cell(index)
        else:
            self.view.symbols[index] = self._truth[index]
            self.unopened -= 1

    def flood(self, index: int) -> None:
        """If an opened cell shows 0, open its neighbours, wrongly flagged ones too, and so on for each further 0."""
        symbols, opened = self.view.symbols, [index]
        for index in opened:  # grows as it is read
            for step in self.view.steps if symbols[index] == ZERO_BYTE else ():
                if symbols[index + step] in COVERED:
                    self.open(index + step, "zeros")
                    opened.append(index + step)

    def flag(self, index: int, by: str) -> None:
        self._log.append(("flag", index, by))
        self.view.symbols[index] = FLAG_BYTE

    def hints(self, random: Random) -> Iterator[int]:
        """A random covered 0 while there is one, then a random covered safe cell.

        The cells come in one random order, whatever is opened in between, so different players can be compared.
        """
        for kinds in b"0", b"12345678":
            indices = [index for kind in kinds for index in find_all(self._truth, kind)]
            while indices:
                at = random.randrange(len(indices))
                indices[at], indices[-1] = indices[-1], indices[at]
                if self.view.symbols[index := indices.pop()] in COVERED:
                    yield index

    def moves(self) -> tuple[Move, ...]:
        return tuple([Move(action, self.view.cell(index), by) for action, index, by in self._log])


def move_records(moves: Iterable[Move]) -> list[Record]:
    return [{"action": move.action, "cell": list(move.cell), "by": move.by} for move in moves]


def check_layout(layout: Layout) -> None:
    if not isinstance(layout, Layout):
        raise UsageError(f"expected a Layout, not {type(layout).__name__}: see read_layout")


def check_start(layout: Layout) -> None:
    if layout.start in layout.mines:
        raise UsageError(f"the layout's first click, {layout.start}, is a mine")


def count_hidden_around(grid: HasWidth, symbols: bytes | bytearray) -> bytes:
    return _count_around(grid, symbols.translate(_IS_HIDDEN))


def _count_around(grid: HasWidth, plane: bytes | bytearray, own: int = 0) -> bytes:
    """For each index, how many of its neighbours are 1 in `plane`, plus `own` if it is 1 itself.

    All are counted at once, as the bytes of one integer.
    """
    ones = int.from_bytes(plane, "little")
    threes = ones + (ones << 8) + (ones >> 8)
    row = 8 * stride_of(grid)
    block = threes + (threes << row) + (threes >> row)
    return (block + (own - 1) * ones).to_bytes(len(plane), "little")


def _truth(view: View, layout: Layout) -> bytes:
    """What each cell shows once it is opened."""
    field = bytearray(len(view.symbols))
    stride = view.stride
    for row, col in layout.mines:
        field[(row + 1) * stride + col] = 1  # `view.index` without the call, as there may be a million
    return _count_around(view, field, own=9).translate(_CLUE_OR_MINE)

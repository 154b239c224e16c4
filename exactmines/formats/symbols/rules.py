"""The game's own rules, as tests of what a grid's symbols may mean.

Each test looks at all cells at once. The grid is one large number with a byte for each cell and a byte of gap after
each row, so that a shift steps to a neighbour, and a sum of shifts counts the neighbours of every cell.
"""

from collections.abc import Sequence

from ...core.board import CLUES, FLAG, HIDDEN, MINE, SAFE
from ...core.errors import BoardError, Choice
from ...core.index import neighbour_steps
from ..grid import Grid
from .alphabet import ZERO, Roles

_MOST_SYMBOLS = 120
_GAP = "\x7f"


class GridRules:
    """A grid, ready to be tried under many `Roles`. `symbols` are those that it holds, as they are written."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._text = "".join(grid.rows)
        self._cells = {grid.spelling(cell): cell for cell in sorted(set(self._text))}
        self.symbols = list(self._cells)
        if len(self.symbols) > _MOST_SYMBOLS:
            raise grid.fault(f"no board: the rows hold more than {_MOST_SYMBOLS} different symbols", 0)
        self._codes = b""

    def cell(self, symbol: str) -> str:
        """The character that stands for `symbol` in the grid's rows."""
        return self._cells[symbol]

    def count(self, symbol: str) -> int:
        return self._text.count(self._cells[symbol]) if symbol in self._cells else 0

    def first(self, symbol: str) -> int:
        return self._text.index(self._cells[symbol])

    def rows(self, roles: Roles) -> list[str]:
        """The rows in a board's own symbols."""
        table = {ord(cell): roles[symbol] for symbol, cell in self._cells.items() if roles[symbol] != cell}
        return "\n".join(self.grid.rows).translate(table).split("\n") if table else self.grid.rows

    def fault(self, cause: str, symbol: str, choices: Sequence[Choice] = ()) -> BoardError:
        return self.grid.fault_at(cause, self._cells[symbol], choices)

    def could_be_real(self, roles: Roles, *, zeros_spread: bool = True) -> bool:
        """Whether each clue has room for its mines, and touches no more known mines than its number.

        If `zeros_spread`, no 0 may touch a covered cell. That is not asked of the digit 0, since pencil puzzles and
        data sets open cells one by one. A flag may be wrong, so it counts as hidden, or as safe if it touches a 0.
        """
        clues, is_clue = self._clues(roles)
        mines, flags, hidden, safe = (self._where(roles, role) for role in (MINE, FLAG, HIDDEN, SAFE))
        zeros = self._number({s: 1 for s, role in roles.items() if zeros_spread and role == ZERO and s != ZERO})
        zeros_around = self._around(zeros)
        if zeros_around & (mines + hidden + safe) * 0xFF:
            return False
        wrong_flags = (zeros_around + flags * 0x7F) >> 7 & flags  # any count above 0 carries into the top bit
        room = self._around(mines + hidden + flags - wrong_flags)
        return _at_least(room, clues, is_clue) and _at_least(clues, self._around(mines), is_clue)

    def is_solved(self, roles: Roles) -> bool:
        """Whether each clue is just the number of mines around it."""
        clues, is_clue = self._clues(roles)
        return self._around(self._where(roles, MINE)) & is_clue * 0xFF == clues

    def _clues(self, roles: Roles) -> tuple[int, int]:
        values = {symbol: int(role) for symbol, role in roles.items() if role in CLUES}
        return self._number(values), self._number(dict.fromkeys(values, 1))

    def _where(self, roles: Roles, wanted: str) -> int:
        return self._number({symbol: 1 for symbol, role in roles.items() if role == wanted})

    def _number(self, values: dict[str, int]) -> int:
        """The grid with each symbol's value in its cells, and 0 in the others."""
        if not values:
            return 0
        if not self._codes:
            table = {ord(self._cells[symbol]): code for code, symbol in enumerate(self.symbols)}
            self._codes = "\n".join(self.grid.rows).translate(table | {ord("\n"): ord(_GAP)}).encode()
        of_code = bytes(values.get(symbol, 0) for symbol in self.symbols).ljust(256, b"\0")
        return int.from_bytes(self._codes.translate(of_code), "big")

    def _around(self, cells: int) -> int:
        """For each cell, how many of `cells` it touches."""
        return sum(cells << 8 * step if step > 0 else cells >> -8 * step for step in neighbour_steps(self.grid))


def _at_least(larger: int, smaller: int, where: int) -> bool:
    """Whether `larger` is at least `smaller` in each byte that is 1 in `where`: no subtraction borrows the top bit."""
    top_bits, mask = where << 7, where * 0xFF
    return ((larger & mask | top_bits) - (smaller & mask)) & top_bits == top_bits

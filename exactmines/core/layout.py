"""Where the mines really are. Solvers and agents never see one."""

from dataclasses import KW_ONLY, dataclass

from .board import Cell, check_size
from .errors import BoardError

_MINE = ord("*")


@dataclass(frozen=True)
class Layout:
    """The `mines` of a whole field of `height` rows and `width` columns, and the first click if one belongs to it.

    Raises BoardError if a mine or `start` is off the field, or the field is empty or too large.
    """

    _: KW_ONLY
    height: int
    width: int
    mines: frozenset[Cell]
    start: Cell | None = None

    def __post_init__(self) -> None:
        check_size(self.height, self.width)
        object.__setattr__(self, "mines", frozenset(self.mines))
        for row, col in self.mines if self.start is None else (*self.mines, self.start):
            if not (0 <= row < self.height and 0 <= col < self.width):
                raise BoardError(f"({row}, {col}) is off a layout of {self.width}x{self.height}")

    @property
    def rows(self) -> tuple[str, ...]:
        """One string a row: `*` for a mine and `.` for a safe cell."""
        grid = [bytearray(b"." * self.width) for _ in range(self.height)]
        for row, col in self.mines:
            grid[row][col] = _MINE
        return tuple(row.decode() for row in grid)

    def __str__(self) -> str:
        """The layout in our own file format."""
        start = [] if self.start is None else ["start: {},{}".format(*self.start)]
        return "\n".join([*start, *self.rows])

"""Dealing mines at random, each layout as likely as any other, with room kept for a first click."""

from collections.abc import Collection
from itertools import repeat
from random import Random, SystemRandom

from ..core.board import Cell, check_size, grid_cell, neighbours, whole_number
from ..core.errors import UsageError
from ..core.layout import Layout
from ..core.limits import Deadline
from ..core.phrases import counted

MANY_MINES = 100_000  # fewer are dealt within moments, with no look at the clock


class _StoppableRandom(Random):
    """The bits of `source`, with a look at the clock every so often: `sample` has no other way to be stopped."""

    def __init__(self, source: Random, deadline: Deadline) -> None:
        super().__init__(0)
        self._bits, self._pace = source.getrandbits, deadline.paced_stream(repeat(None))

    def getrandbits(self, k: int, /) -> int:
        next(self._pace)
        return self._bits(k)


def random_layout(*, width: int, height: int, mines: int, seed: int | None = 0, clear: Collection[Cell] = ()) -> Layout:
    """Return a Layout of `width` by `height` cells with `mines` mines, none of them on the cells of `clear`.

    All such layouts are equally likely, and `seed` picks one; with None, each call gives a new one. Raises UsageError
    if the mines do not fit or a number is not whole, and BoardError for a size that is empty or too large.
    """
    return scatter(width, height, mines, Random(chosen_seed(seed)), clear)


def chosen_seed(seed: int | None) -> int:
    """`seed`, or for None one that nobody can foresee. It has 53 bits, which JavaScript's numbers hold exactly."""
    return SystemRandom().getrandbits(53) if seed is None else whole_number(seed, "seed")


def deal(
    width: int,
    height: int,
    mines: int,
    seed: int | Random,
    start: Cell | None = None,
    opening: bool = False,
    deadline: Deadline | None = None,
) -> Layout:
    """A random layout whose first click, `start`, is safe. With `opening` it shows 0, and is by default the centre."""
    check_size(whole_number(height, "height"), whole_number(width, "width"))
    random = seed if isinstance(seed, Random) else Random(whole_number(seed, "seed"))
    start, clear = first_cells(width, height, start, opening)
    return scatter(width, height, mines, random, clear, deadline, start)


def first_cells(width: int, height: int, start: Cell | None, opening: bool) -> tuple[Cell | None, list[Cell]]:
    """The first click of `deal`, if it has one, and the cells that stay clear for it."""
    if start is None and not opening:
        return None, []
    start = (height // 2, width // 2) if start is None else grid_cell(start, height, width)
    return start, [start, *neighbours(start, height, width)] if opening else [start]


def check_room(width: int, height: int, mines: int, clear: int) -> None:
    """Refuse more mines than fit beside `clear` cells."""
    room = width * height - clear
    if whole_number(mines, "number of mines") > room:
        spared = f" that keeps {counted(clear, 'cell')} clear" if clear else ""
        raise UsageError(f"a board of {width}x{height}{spared} has room for {counted(room, 'mine')}, not {mines}")


def scatter(
    width: int,
    height: int,
    mines: int,
    random: Random,
    clear: Collection[Cell] = (),
    deadline: Deadline | None = None,
    start: Cell | None = None,
) -> Layout:
    check_size(whole_number(height, "height"), whole_number(width, "width"))
    kept = {row * width + col for row, col in clear if 0 <= row < height and 0 <= col < width}
    check_room(width, height, mines, len(kept))
    watch = deadline if mines >= MANY_MINES else None
    random = _StoppableRandom(random, watch) if watch else random
    # Drawing one more for each cell that is kept clear leaves enough, wherever those fall.
    drawn = [at for at in random.sample(range(width * height), mines + len(kept)) if at not in kept]
    cells = frozenset(map(divmod, watch.paced(drawn[:mines]) if watch else drawn[:mines], repeat(width)))
    layout = Layout(height=height, width=width, mines=cells, start=start)
    if watch:
        watch.check()
    return layout

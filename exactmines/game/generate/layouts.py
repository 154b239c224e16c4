"""Layouts that are chosen by how far reasoning gets on them: to the end, by just one level, or into a guess.

To make a layout that needs no guess, we play it, move a few mines where the game sticks, and play again. The idea is
that of Simon Tatham's Mines. Dealing afresh until a layout happens to be solvable would be uniform, but the chance of
one falls exponentially with the area.
"""

from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from itertools import islice, product
from random import Random

from ...core.board import CLUES, HIDDEN, Board, Cell, cells_showing, neighbours, touching
from ...core.errors import TooHard, UsageError
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.phrases import counted
from ...core.result import DEFAULT_WINDOW, LEVEL_BELOW
from ..playing import play
from ..random_layouts import scatter
from ..reach import Reach, play_proofs, reach

DEALS = 5  # fresh layouts that are tried for one that needs no guess
ROUNDS = 400  # of play and repair, on each of those
LAYOUTS = 1000  # that are tried for one that needs a given level, or gets stuck

_SPACING = 3  # one repair often frees its surroundings, so no other is made this close to it in the same round


def check_no_guess(width: int, height: int, mines: int) -> None:
    cells = width * height
    room = cells - min(width, 2) * min(height, 2)
    if mines > room and mines != cells - 1:  # a lone safe cell is a game won in one click
        raise UsageError(
            f"a no-guess layout starts on a 0, so a board of {width}x{height} has room for "
            f"{counted(room, 'mine')}, not {mines}"
        )


def check_needs(width: int, height: int, mines: int, level: str, window: int) -> None:
    if not mines and level != "zeros":
        raise UsageError(f"without mines, level zeros solves every game, so none needs level {level}")
    if level == "clues" and window // 2 >= max(width, height):
        raise UsageError(f"a window of {window} sees every clue of {width}x{height}, so no cell needs level clues")


def check_stuck(mines: int, level: str | None) -> None:
    if not mines:
        raise UsageError("without mines, every layout can be finished")
    if level == "zeros":
        raise UsageError("level zeros deduces nothing beyond the first click's opening: choose a higher one")


def no_guess_layout(
    width: int,
    height: int,
    mines: int,
    random: Random,
    deadline: Deadline,
    *,
    click: Cell | None = None,
    level: str = "total",
    window: int = DEFAULT_WINDOW,
) -> Layout:
    """A layout that `level`, which is count or higher, finishes from `click` or else from a random cell."""
    for _ in range(DEALS):
        start, clear = (
            _opening(width, height, mines, random)
            if click is None
            else (click, {click, *neighbours(click, height, width)})
        )
        layout = scatter(width, height, mines, random, clear, deadline, start)
        for _ in range(ROUNDS):
            if (stuck := _stuck_at(layout, start, level, window, deadline)) is None:
                return _confirmed(layout, deadline)
            layout = _repaired(layout, stuck, clear, random, deadline)
    raise TooHard(f"no layout without a guess was found in {DEALS * ROUNDS:,} attempts: try fewer mines")


def finished_by(
    level: str, window: int, make: Callable[[Random, Deadline], Layout], random: Random, deadline: Deadline
) -> Layout:
    """The first layout from `make` that `level` finishes from its start, and the level below does not."""
    for _ in range(LAYOUTS):
        layout = make(random, deadline)
        too_easy = level in LEVEL_BELOW and not _reach(layout, LEVEL_BELOW[level], window, deadline).beyond
        if not too_easy and not _reach(layout, level, window, deadline).beyond:
            return layout
    raise TooHard(f"none of {LAYOUTS:,} layouts needed just level {level}: try another size or number of mines")


def stuck_layout(
    level: str | None, window: int, deal: Callable[[Random, Deadline], Layout], random: Random, deadline: Deadline
) -> Layout:
    """The first layout from `deal` that no reasoning finishes, though a cell can be deduced after the opening.

    A `level` opens all that any reasoning does, and more than the level below.
    """
    for _ in range(LAYOUTS):
        deadline.check()
        layout = deal(random, deadline)
        best = _reach(layout, "total", window, deadline)
        if not (best.deduced and best.beyond):
            continue
        if level is None or (
            _reach(layout, LEVEL_BELOW[level], window, deadline) != best == _reach(layout, level, window, deadline)
        ):
            return layout
    wanted = "something to deduce" if level is None else f"something that needs level {level}"
    raise TooHard(f"none of {LAYOUTS:,} layouts got stuck with {wanted}: try about one mine in five cells")


def _reach(layout: Layout, level: str, window: int, deadline: Deadline) -> Reach:
    assert layout.start is not None
    return reach(layout, layout.start, level, window, deadline)


def _opening(width: int, height: int, mines: int, random: Random) -> tuple[Cell, set[Cell]]:
    """The first click and the cells that stay clear for it. A crowded board has room for a 0 only in a corner."""
    anywhere = random.randrange(height), random.randrange(width)
    corner = random.choice((0, height - 1)), random.choice((0, width - 1))
    for start in anywhere, corner:
        clear = {start, *neighbours(start, height, width)}
        if mines + len(clear) <= width * height:
            return start, clear
    return anywhere, {anywhere}


def _stuck_at(layout: Layout, start: Cell, level: str, window: int, deadline: Deadline) -> Board | None:
    """Where `level` needs a guess, or None if it wins. It starts afresh, as a repair may undo an earlier step."""
    state = play_proofs(layout, start, level, window, deadline)
    return state.view.board() if state.unopened else None


def _confirmed(layout: Layout, deadline: Deadline) -> Layout:
    """`layout`, once a game that knows nothing but its file has been won on the stored click alone."""
    game = play(layout, timeout=deadline)
    if not game.won or game.hints != 1:
        raise AssertionError(f"a repaired layout needs a guess:\n{layout}")
    return layout


def _repaired(layout: Layout, stuck: Board, clear: Set[Cell], random: Random, deadline: Deadline) -> Layout:
    """Make the hidden neighbours of some stuck clues all safe or all mines, and restore the total elsewhere."""
    undecided = frozenset(cells_showing(stuck, HIDDEN))  # the agent has opened or flagged all others
    mines, fixed = set(layout.mines), set(clear)
    for group in _undecided_groups(stuck, undecided, random, deadline):
        # All safe or all mines, whichever is nearer: either way, its clue then settles it.
        surplus = 2 * len(group & mines) - len(group)
        if surplus > 0 or (surplus == 0 and random.random() < 0.5):
            mines |= group
        else:
            mines -= group
        fixed |= group
    if mines == layout.mines:  # no clue touches the undecided cells, so open a way through the mines around them
        removed = random.choice(_wall(stuck, undecided))
        mines.remove(removed)
        fixed.add(removed)
    missing = len(layout.mines) - len(mines)
    spare = (cell for cell in _least_known_first(stuck, undecided, random, deadline) if cell not in fixed)
    moved = list(islice((cell for cell in spare if (cell in mines) == (missing < 0)), abs(missing)))
    return replace(layout, mines=frozenset(mines.symmetric_difference(moved))) if len(moved) == abs(missing) else layout


def _undecided_groups(stuck: Board, undecided: Set[Cell], random: Random, deadline: Deadline) -> Iterator[set[Cell]]:
    """The hidden neighbours of some clues that lie well apart."""
    clues = sorted({clue for cell in deadline.paced(list(undecided)) for clue in touching(stuck, cell, CLUES)})
    random.shuffle(clues)
    near: set[Cell] = set()
    for row, col in clues:
        if (row, col) not in near:
            near.update(product(range(row - _SPACING, row + _SPACING + 1), range(col - _SPACING, col + _SPACING + 1)))
            yield set(touching(stuck, (row, col), HIDDEN))


def _wall(stuck: Board, undecided: Set[Cell]) -> list[Cell]:
    """The known mines around the undecided cells, when no clue touches any of those."""
    return sorted({near for cell in undecided for near in neighbours(cell, stuck.height, stuck.width)} - undecided)


def _least_known_first(stuck: Board, undecided: Set[Cell], random: Random, deadline: Deadline) -> Iterator[Cell]:
    """Cells in the order in which to change them. Under no clue, a change cannot spoil the game so far."""
    sea = [cell for cell in deadline.paced(sorted(undecided)) if not touching(stuck, cell, CLUES)]
    random.shuffle(sea)
    yield from deadline.paced(sea)
    cells, offered = product(range(stuck.height), range(stuck.width)), set(sea)
    rest = [cell for cell in deadline.paced_stream(cells) if cell not in offered]
    random.shuffle(rest)
    yield from deadline.paced(rest)

"""Every layout that fits a board, numbered, so that a set of layouts is an integer with one bit for each.

Two layouts *look alike* if every cell that is safe in both shows the same clue in both, as on the two sides of a 50/50.
A player makes the same moves in each until one of those moves is a mine, so at most one of the two is won. Grouping
such layouts is the search's largest saving.
"""

from collections import defaultdict
from typing import NamedTuple

from ...core.board import Board, Cell, cells_showing, neighbours
from ...core.limits import OutOfWork, Work
from ..odds import Odds

LayoutSet = int

MOST_BITS = 50_000_000
"""The limit on layouts times undecided cells, which the tables grow with."""

MOST_STATES, MOST_NEEDS = 200_000, 2_000_000
"""The limits on listing the layouts: the states that it passes through, and the numbers in those of one step."""


class Witness(NamedTuple):
    """A cell that may tell layouts apart. A layout is a set of cells, as are `bit` and `around`."""

    bit: int
    around: int
    agreeing: list[int]
    """For each count of mines around it, the numbers of the layouts in which it has that count or is a mine."""


class Square(NamedTuple):
    """An unopened cell, and what it would do in each layout."""

    cell: Cell
    bit: int
    """Stands for this cell in a set of cells. It is 0 for a cell that is safe in every layout."""
    safe: LayoutSet
    clues: tuple[LayoutSet, ...]
    """`safe`, divided by the clue that the cell shows."""
    links: int
    """The undecided cells that it touches, or that may come under one clue with it."""


class Endgame(NamedTuple):
    squares: list[Square]
    """In reading order: the undecided cells, and the safe unopened cells that touch one."""
    layouts: LayoutSet
    group_ends: LayoutSet
    """Layouts that look alike have consecutive numbers. These are the highest of each group."""


class _Need(NamedTuple):
    mines: int
    cells: list[Cell]


def endgame_of(board: Board, odds: Odds, work: Work) -> Endgame:
    """The layouts of a `board` that has a total and these `odds`. Raises OutOfWork if they are too many to hold."""
    mines, undecided = set(cells_showing(board, "F")), []
    for cell in odds:
        if (probability := odds[cell]) == 1:
            mines.add(cell)
        elif probability:
            undecided.append(cell)
    if len(undecided) * odds.layouts > MOST_BITS:
        raise OutOfWork("there are too many layouts to list")
    work.spend(len(undecided) * (8 + odds.layouts // 64))

    rows, height, width = board.rows, board.height, board.width
    around: dict[Cell, list[Cell]] = defaultdict(list)  # the undecided neighbours of each cell that may be safe
    for cell in undecided:
        for other in neighbours(cell, height, width):
            if other not in mines:
                around[other].append(cell)
    demands = [
        _Need(int(rows[r][c]) - len(mines.intersection(neighbours((r, c), height, width))), cells)
        for (r, c), cells in around.items()
        if rows[r][c].isdigit()
    ]
    assert board.total_mines is not None
    order = _along_fronts(undecided, demands)
    layouts = _list_layouts(order, [*demands, _Need(board.total_mines - len(mines), order)], work)
    unopened = {(r, c): cells for (r, c), cells in around.items() if not rows[r][c].isdigit()}
    bits = {cell: 1 << index for index, cell in enumerate(order)}
    groups = _group_lookalikes(layouts, _witnesses(layouts, bits, unopened), work)
    return _numbered(groups, bits, {cell: [] for cell in undecided} | unopened, _links(bits, around))


def _witnesses(layouts: list[int], bits: dict[Cell, int], around: dict[Cell, list[Cell]]) -> list[Witness]:
    mined, everything = _transposed(layouts, list(bits)), (1 << len(layouts)) - 1
    return [
        Witness(
            bits.get(cell, 0),
            sum(bits[other] for other in cells),
            [same | mined.get(cell, 0) for same in _by_count(everything, [mined[other] for other in cells])],
        )
        for cell, cells in around.items()
    ]


def _links(bits: dict[Cell, int], around: dict[Cell, list[Cell]]) -> dict[Cell, int]:
    links = dict.fromkeys(bits, 0)
    for centre, cells in around.items():
        together = sum(bits[cell] for cell in cells) | bits.get(centre, 0)
        for cell in cells:
            links[cell] |= together
    return links


def _numbered(
    groups: list[list[int]], bits: dict[Cell, int], around: dict[Cell, list[Cell]], links: dict[Cell, int]
) -> Endgame:
    """The endgame in which the layouts are numbered group by group."""
    layouts = [layout for group in groups for layout in group]
    mined, everything = _transposed(layouts, list(bits)), (1 << len(layouts)) - 1
    squares = []
    for cell, cells in sorted(around.items()):
        safe = everything ^ mined.get(cell, 0)
        clues = tuple(filter(None, _by_count(safe, [mined[other] for other in cells])))
        squares.append(Square(cell, bits.get(cell, 0), safe, clues, links.get(cell, 0)))
    return Endgame(squares, everything, int("".join("1".ljust(len(group), "0") for group in reversed(groups)), 2))


def _along_fronts(cells: list[Cell], demands: list[_Need]) -> list[Cell]:
    """`cells` in an order that finishes a clue soon after starting it. Those under no clue come last."""
    beside: dict[Cell, list[Cell]] = defaultdict(list)
    for demand in demands:
        for cell in demand.cells:
            beside[cell] += demand.cells
    order: dict[Cell, None] = {}
    for start in list(beside):
        front = [start]
        for cell in front:  # grows as it is read: a breadth-first search
            order[cell] = None
            front += beside.pop(cell, ())
    return list(order | dict.fromkeys(cells))


def _list_layouts(order: list[Cell], demands: list[_Need], work: Work) -> list[int]:
    """The layouts that meet `demands`. Bit i of each is set if `order[i]` is a mine.

    A state is the number of mines that each demand still needs. The states are found cell by cell, and the layouts
    are then built backwards from the end, so that none is begun that cannot be finished.
    """
    under = defaultdict(list)
    for index, demand in enumerate(demands):
        for cell in demand.cells:
            under[cell].append(index)
    room = [len(demand.cells) for demand in demands]
    states = {tuple(demand.mines for demand in demands): 0}
    layers, held = [], 0
    for cell in order:
        touched = under[cell]
        for index in touched:
            room[index] -= 1
        following: dict[tuple[int, ...], int] = {}
        steps = []
        for state, number in states.items():
            needs, may_be_safe, may_be_mine = list(state), True, True
            for index in touched:
                may_be_safe &= needs[index] <= room[index]
                may_be_mine &= needs[index] > 0
                needs[index] -= 1
            if may_be_safe:
                steps.append((number, False, following.setdefault(state, len(following))))
            if may_be_mine:
                steps.append((number, True, following.setdefault(tuple(needs), len(following))))
        work.spend(4 * len(states))
        held += len(following)
        if held > MOST_STATES or len(following) * len(demands) > MOST_NEEDS:
            raise OutOfWork("there are too many layouts to list")
        layers.append(steps)
        states = following

    endings = {0: [0]}
    for index in reversed(range(len(order))):
        bit, longer = 1 << index, defaultdict[int, list[int]](list)
        for before, mine, after in layers[index]:
            if after in endings:
                longer[before] += map(bit.__or__, endings[after]) if mine else endings[after]
        endings = longer
    return endings[0]


def _transposed(layouts: list[int], cells: list[Cell]) -> dict[Cell, LayoutSet]:
    """For each cell, the layouts with a mine on it. Slicing one long text is far quicker than moving single bits."""
    width = len(cells)
    spec = f"0{width}b"
    digits = "".join([format(layout, spec) for layout in reversed(layouts)])
    return {cell: int(digits[start::width], 2) for start, cell in enumerate(reversed(cells))}


def _by_count(layouts: LayoutSet, mined: list[LayoutSet]) -> list[LayoutSet]:
    """`layouts`, divided by how many of the sets in `mined` they are in."""
    counts = [layouts]
    for mine in mined:
        counts = [same & ~mine | fewer & mine for same, fewer in zip([*counts, 0], [0, *counts])]
    return counts


def _group_lookalikes(layouts: list[int], witnesses: list[Witness], work: Work) -> list[list[int]]:
    """`layouts` in groups within which every two look alike. They are made greedily, so may not be the fewest."""
    groups, left = [], (1 << len(layouts)) - 1
    while left:
        group, joining = [], left
        while joining:
            work.spend(len(witnesses))
            number = joining.bit_length() - 1
            layout, own = layouts[number], 1 << number
            group.append(layout)
            left ^= own
            joining ^= own
            for bit, around, agreeing in witnesses:
                if not layout & bit:
                    joining &= agreeing[(layout & around).bit_count()]
                    if not joining:
                        break
        groups.append(group)
    return groups

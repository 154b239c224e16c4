"""50/50s: two sets of cells that can swap their mines without any other cell's clue changing."""

from typing import NamedTuple

from ...core.board import Board, Cell
from ...core.limits import Deadline
from .position import Position, TooWide, position_of

MOST_WALLS = 3
"""A 50/50 that needs more mines than these around it is too unlikely to be worth a count."""


class Threat(NamedTuple):
    """A 50/50 that may form: in this `share` of the layouts, all `walls` are mines, and one given half of `cells`."""

    cells: tuple[int, ...]
    walls: tuple[int, ...]
    share: float


def unavoidable(board: Board, deadline: Deadline) -> list[tuple[Cell, ...]]:
    """The cells of each 50/50 that is proved: a pair, a chain or a square that no later clue can settle.

    None is found on a board that is too large for look-ahead, or has no total. Raises TooHard past the `deadline`.
    """
    try:
        with position_of(board, deadline) as position:
            return [tuple(map(position.cell, places)) for places in proved(position)]
    except TooWide:
        return []


def proved(position: Position) -> list[list[int]]:
    """Sets of cells in which one half or the other has the mines, and no cell that could be opened can tell which."""
    counter = position.counter
    found = []
    tried: set[int] = set()
    for place in range(counter.places):
        # The float only picks the cells to try. The proof is in what each of their values forces.
        if counter.hidden[place] and abs(counter.risk[place] - 0.5) < 1e-9 and place not in tried:
            if_safe, if_mine = _forced_by(position, place, False), _forced_by(position, place, True)
            linked = {other: mine for other, mine in if_safe.items() if if_mine.get(other) == (not mine)}
            tried.update(linked)
            if _can_swap(position, linked):
                found.append(sorted(linked))
    return found


def _forced_by(position: Position, place: int, is_mine: bool) -> dict[int, bool]:
    counter = position.counter
    changes = counter.changes
    counter.suppose()
    counter.decide(place, is_mine)
    position.share()
    forced = {index + 1: mine for index, mine in counter.decided(changes)}
    counter.take_back()
    return forced


def _can_swap(position: Position, values: dict[int, bool]) -> bool:
    """Whether giving each cell its other value changes neither the total nor the clue of any cell but a known mine."""
    counter = position.counter
    surplus: dict[int, int] = {}
    for place, is_mine in values.items():
        for direction in range(8):
            other = place + counter.steps[direction]
            if position.is_inside(other) and not counter.mine[other] and other not in values:
                surplus[other] = surplus.get(other, 0) + (1 if is_mine else -1)
    return 2 * sum(values.values()) == len(values) and not any(surplus.values())


def threats(position: Position) -> list[Threat]:
    """The pairs and squares near a clue that a few more mines would turn into 50/50s."""
    counter = position.counter
    down, hidden = counter.stride, counter.hidden
    found: list[Threat] = []
    for place in range(counter.places):
        if not hidden[place] or not _is_near_a_clue(position, place):
            continue
        # Only the cells at the two ends of a pair touch one of it and not the other. Of a square, the corners do.
        if hidden[place + 1]:
            _add_threat(position, place, 1, 0, found)
        if hidden[place + down]:
            _add_threat(position, place, down, 0, found)
        if hidden[place + 1] and hidden[place + down] and hidden[place + down + 1]:
            _add_threat(position, place, 1, down, found)
    return found


def _is_near_a_clue(position: Position, place: int) -> bool:
    counter = position.counter
    for direction in range(8 if counter.at_sea[place] else 0):
        other = place + counter.steps[direction]
        if not counter.at_sea[other] and position.is_inside(other) and counter.has_clue_around(other):
            return True
    return not counter.at_sea[place]


def _add_threat(position: Position, place: int, along: int, across: int, found: list[Threat]) -> None:
    """For the pair of `place` and the next cell `along`, or with a step `across` for the square."""
    counter = position.counter
    side = counter.stride + 1 - along
    walls: list[int] = []
    for end in range(2):
        middle = place + 2 * along if end else place - along
        for offset in range(-1, 3 if across else 2, 3 if across else 1):
            wall = middle + offset * side
            if position.is_inside(wall) and not counter.mine[wall]:
                if not counter.hidden[wall] or len(walls) == MOST_WALLS:
                    return
                walls.append(wall)
    mines = [place, place + along + across] if across else [place]
    safe = [place + along, place + across] if across else [place + along]
    counter.suppose()
    for cell in mines + walls + safe:
        counter.decide(cell, cell not in safe)
    share = position.share()
    counter.take_back()
    if share > 0:
        found.append(Threat(tuple(sorted(mines + safe)), tuple(walls), share))

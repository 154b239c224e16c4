"""A board in the kernel's counter, for the searches that ask "what if?" of it hundreds of times.

Cells are named by their *places* (see kernel/grid.py).
"""

from collections.abc import Iterator
from contextlib import contextmanager

from ... import kernel
from ...core.board import Board, Cell
from ...core.index import cell_at, padded, stride_of
from ...core.limits import Deadline
from ...kernel.counter import Counter, borrowed_counter

MOST_NODES = 3_000_000
"""In all the counts of one position: a twentieth of a second's worth. Unlike a clock, it is the same everywhere."""


class TooWide(Exception):
    """The position or a front is too large to be counted hundreds of times over."""


class Position:
    """A board with a total. Its forced cells are decided, and `counter.risk` has the probabilities of the others."""

    def __init__(self, board: Board, counter: Counter, deadline: Deadline) -> None:
        self.board, self.counter, self.deadline = board, counter, deadline
        self._counts = self._nodes = 0
        deadline.check()
        total = board.total_mines
        if total is None or not kernel.takes(board) or not counter.load(padded(board.rows).encode(), stride_of(board)):
            raise TooWide
        if not (counter.count_fronts() and counter.weigh(total, False)):
            raise TooWide
        self.counter.spread()
        self.counter.decide_forced()

    def cell(self, place: int) -> Cell:
        return cell_at(self.board, place - 1)

    def risk(self, place: int) -> float:
        return self.counter.risk[place]

    def separate_games(self) -> list[tuple[list[int], int, float]]:
        """Hidden cells whose mines are fixed in number, and that no other hidden cell touches: all, and single fronts.

        Each game has its places, its mines, and about how many layouts they have.
        """
        counter, games, in_fronts, at_sea = self.counter, [], [], []
        for front in range(counter.fronts):
            places = []
            for at in range(
                counter.first_cell[counter.first_group[front]], counter.first_cell[counter.first_group[front + 1]]
            ):
                if counter.hidden[counter.cells[at]]:
                    places.append(counter.cells[at])
            in_fronts += places
            if counter.fewest[front] == counter.most[front] and places and self._is_sealed(places):
                games.append((places, self._mines_among(places), counter.count[counter.last_layer[front]]))
        for place in range(counter.places):
            if counter.hidden[place] and counter.at_sea[place]:
                at_sea.append(place)
        return [(in_fronts + at_sea, counter.total - counter.mine_count, counter.layouts()), *games]

    def _is_sealed(self, places: list[int]) -> bool:
        for place in places:
            for direction in range(8):
                other = place + self.counter.steps[direction]
                if self.counter.hidden[other] and other not in places:
                    return False
        return True

    def _mines_among(self, places: list[int]) -> int:
        """For cells whose number of mines is fixed, so that it is the sum of their risks."""
        return round(sum(map(self.risk, places)))

    def is_inside(self, place: int) -> bool:
        index, stride = place - 1, self.counter.stride
        return stride <= index < self.counter.places - 2 - stride and index % stride != stride - 1

    def share(self) -> float:
        """The share of the layouts in which all that was supposed holds. Its forced cells are then decided too.

        All of look-ahead's time goes here, so this is what raises TooHard past the deadline. Raises TooWide.
        """
        self._counts += 1
        if not self._counts % 16:
            self.deadline.check()
        share = self.counter.count_supposed()
        self._nodes += self.counter.first_node[self.counter.fronts]
        if self.counter.too_dear or self._nodes > MOST_NODES:
            raise TooWide
        if share > 0:
            self.counter.decide_forced()
        return share

    def suppose_clue(self, place: int, mines: int) -> float:
        """Suppose that a cell is safe, with so many `mines` among its hidden neighbours. Returns the `share`."""
        self.counter.suppose()
        if self.counter.hidden[place]:
            self.counter.decide(place, False)
        self.counter.show(place, mines)
        return self.share()

    def clue_shares(self, place: int) -> list[float]:
        """For each number of mines among a cell's hidden neighbours, the share of layouts in which it shows that."""
        shares = []
        for mines in range(self.counter.unknown[place] + 1):
            shares.append(self.suppose_clue(place, mines))
            self.counter.take_back()
        return shares


@contextmanager
def position_of(board: Board, deadline: Deadline) -> Iterator[Position]:
    """For a board which some layout fits. Raises TooWide, also without a total, and TooHard past the `deadline`."""
    with borrowed_counter() as counter:
        yield Position(board, counter, deadline)

"""Whole layouts that fit a board, with chosen values on some of its cells.

To show many wanted values, a few layouts are enough. Fronts are independent except for the total, so each front finds
its own few models, and one layout takes the next model of every front at once.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain, count, islice
from math import gcd

from ...core.board import FLAG, Board, Cell
from ...core.index import CellSet, cell_at, find_all, index_of
from ...core.layout import Layout
from ...core.limits import Deadline
from ...engine.backends import Problem
from ...engine.constraints import Constraint, System, Total, numbered, split
from ...engine.forced import satisfy
from ...engine.front import SearchContext
from ..frontier import PROVED_MINE, UNDECIDED, Frontier


class Witnesses:
    """A board after the cheap rules, ready for any number of questions. Raises Unsatisfiable.

    A hidden cell is now one of three things: marked by those rules, a variable of the system, or in the sea.
    """

    def __init__(self, board: Board, deadline: Deadline) -> None:
        frontier = Frontier(board)
        frontier.apply_pairs(deadline)
        self._indices, self._constraints = frontier.system(deadline)
        self._variables = dict(zip(self._indices, count(1)))
        self._board, self._stride = board, frontier.stride
        self._marks, self._total = bytes(frontier.marks()), frontier.total()

    def model(self, values: Mapping[Cell, bool], context: SearchContext) -> list[int] | None:
        """The true variables of a layout with these values, or None if no such layout fits."""
        return self._model(values, self._total, context)

    def clues_allow(self, cell: Cell, mine: bool, context: SearchContext) -> bool:
        """Whether the cell could have this value, but for the total."""
        return self._model({cell: mine}, None, context) is not None

    def layout(self, true: list[int], values: Mapping[Cell, bool], deadline: Deadline) -> Layout:
        """The `model` for these values, made whole. The sea takes what the total leaves, and else stays empty."""
        board = self._board
        mines = {*self._certain_mines, *[cell for cell, mine in values.items() if mine]}
        mines.update(cell_at(board, self._indices[variable - 1]) for variable in deadline.paced(true))
        if board.total_mines is not None:
            free = (cell for cell in self._sea_scattered(deadline) if cell not in values)
            mines.update(islice(free, board.total_mines - len(mines)))
        return Layout(height=board.height, width=board.width, mines=frozenset(mines))

    def covering(self, wanted: Iterable[tuple[Cell, bool]], context: SearchContext) -> Iterator[Layout]:
        """A few layouts that between them give hidden cells the `wanted` values. A tight total may leave some out."""
        board, deadline = self._board, context.deadline
        if (first := self.model({}, context)) is None:
            return
        sea = list(self._sea_scattered(deadline))
        in_sea, literals = set(sea), set[int]()
        to_fill, to_clear = dict[Cell, None](), dict[Cell, None]()
        for cell, mine in deadline.paced(list(wanted)):
            if cell in in_sea:
                (to_fill if mine else to_clear)[cell] = None
            elif variable := self._variables.get(index_of(board, cell)):
                literals.add(variable if mine else -variable)
        left = None if board.total_mines is None else board.total_mines - len(self._certain_mines)
        sums = range(len(self._indices) + 1) if left is None else range(left - len(sea), left + 1)
        rounds, true = _front_rounds(self._constraints, set(first), literals, sums, context), set(first)
        while True:
            deadline.check()
            fresh = next(rounds, None)
            true = true if fresh is None else fresh
            spare = (cell for cell in sea if cell not in to_fill and cell not in to_clear)
            last = (cell for cell in to_clear if cell not in to_fill)
            filled = set(to_fill if left is None else islice(chain(to_fill, spare, last), left - len(true)))
            if fresh is None and filled.isdisjoint(to_fill) and filled.issuperset(to_clear):
                return
            to_fill = {cell: None for cell in to_fill if cell not in filled}
            to_clear = {cell: None for cell in to_clear if cell in filled}
            in_fronts = [cell_at(board, self._indices[variable - 1]) for variable in true]
            mines = frozenset(chain(self._certain_mines, in_fronts, filled))
            yield Layout(height=board.height, width=board.width, mines=mines)

    def _model(self, values: Mapping[Cell, bool], total: Total | None, context: SearchContext) -> list[int] | None:
        context.deadline.check()
        units: list[Constraint] = []
        for cell, mine in values.items():
            index = index_of(self._board, cell)
            if index in self._variables:
                units.append((int(mine), (self._variables[index],)))
            elif self._marks[index] != UNDECIDED:
                if mine != (self._marks[index] == PROVED_MINE):
                    return None
            elif total is not None:
                total = total.given({index: mine})
        return satisfy([*units, *self._constraints], total, context)

    @cached_property
    def _certain_mines(self) -> list[Cell]:
        flags = find_all("".join(self._board.rows).encode(), ord(FLAG))
        return [*CellSet(self._marks, self._stride, PROVED_MINE), *[divmod(at, self._board.width) for at in flags]]

    def _sea_scattered(self, deadline: Deadline) -> Iterator[Cell]:
        """Each cell of the sea once. Steps of the golden ratio spread the first few evenly, like real mines."""
        size = len(self._marks)
        step = next(step for step in count(size * 618 // 1000) if gcd(step, size) == 1)
        for turn in deadline.paced(range(size)):
            index = turn * step % size
            if self._marks[index] == UNDECIDED and index not in self._variables:
                yield cell_at(self._board, index)


def _front_rounds(
    constraints: Sequence[Constraint], model: Set[int], wanted: Set[int], sums: range, context: SearchContext
) -> Iterator[set[int]]:
    """The true variables of models that hold many `wanted` literals, with as many true as `sums` allows.

    `model` is one such model. A front's model is left out if it never fits the sums, so some literals may not be shown.
    """
    deadline, true = context.deadline, set(model)
    waiting = []
    for part in split(constraints, deadline):
        system = numbered(part, deadline)
        waiting += [(system.names, models)] if (models := _models_showing(system, wanted, context)) else []
    while True:
        changed = False
        for names, models in deadline.paced(waiting):
            others = len(true) - len(true.intersection(names))
            fitting = next((model for model in models if others + len(model) in sums), None)
            if fitting is not None:
                models.remove(fitting)
                true.difference_update(names)
                true.update(fitting)
                changed = True
        if not changed:
            return
        yield set(true)
        waiting = [(names, models) for names, models in waiting if models]


def _models_showing(system: System, wanted: Set[int], context: SearchContext) -> list[list[int]]:
    """Models of one front, each as the names of its true variables, that hold all `wanted` literals that any can."""
    unseen = {sign * v for v, name in enumerate(system.names, 1) for sign in (1, -1) if sign * name in wanted}
    if not unseen:
        return []
    search = context.backend(Problem(len(system.names), system.constraints), context.deadline)
    models = []
    while unseen and (model := search.find(unseen)) is not None:
        unseen.difference_update(model)
        models.append([name for name, literal in zip(system.names, model) if literal > 0])
    return models

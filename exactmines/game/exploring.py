"""Playing from one click with the classroom strategies, the cheap ones first, and never a guess.

The hidden neighbours of each decided cell become *active*. The current rule is tried on one active cell at a time, and
a cell that it cannot decide goes on to *wait*. When no cell is active, the next dearer rule takes up the waiting cells.
Any success goes back to the cheapest rule. EndGame looks at the whole board once every rule has failed everywhere.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse, islice
from typing import Literal, Protocol

from ..analysis.forced_cells import check_level, solve_on, window_forces
from ..core.board import Board, Cell, cells_showing, grid_cell, whole_number
from ..core.errors import TooHard, UsageError
from ..core.layout import Layout
from ..core.limits import Deadline
from ..core.result import DEFAULT_WINDOW, Result
from ..engine import backends
from ..engine.front import SearchContext
from ..strategies.sampled import Sampled, fill_window, new_sampler, scatter_mines
from .player import Player, Turn
from .state import FLAG_BYTE, HIDDEN_BYTE, ZERO_BYTE, GameState, Move, View, check_layout
from .table import Table

ORDERS = ("queue", "stack")
STRATEGIES = ("zeros", "count", "derive_rule", "endgame")
ENDGAME_CELLS = 20
"""A sampled EndGame waits until this few cells are hidden. With more, hardly a scattering would be accepted."""

BATCH = 32
"""How many waiting cells a dearer rule takes up at a time. Its first success sends the rest back to wait, so taking
them all would make each move cost as much as the frontier is long."""

Rule = Callable[[View, int], bool | None]
"""Whether the hidden cell at an index is a mine, or None if the rule cannot tell."""

_Decision = tuple[int, bool, str]  # a cell's index, whether it is taken for a mine, and the strategy that says so


@dataclass(frozen=True, repr=False)
class Exploration:
    """How a game ended, as `explore` returns it.

    `outcome` is "solved", "stuck", "exploded" or, after a limit, "incomplete". `board` is the last position, and
    `moves` led there. Only sampling can place `wrong_flags`; only that or a bad first click can explode. `draws`
    counts the samplers' draws, accepted or not.
    """

    outcome: Literal["solved", "stuck", "exploded", "incomplete"]
    board: Board
    moves: tuple[Move, ...]
    wrong_flags: frozenset[Cell]
    draws: int = 0

    @property
    def moves_by_strategy(self) -> dict[str, int]:
        """How many moves each strategy made, by its name. The first click is not counted."""
        made = Counter(move.by for move in self.moves)
        return {name: made[name] for name in STRATEGIES}

    def __repr__(self) -> str:
        return f"<Exploration: {self.outcome} at move {len(self.moves)}>"


def explore(
    layout: Layout,
    *,
    start: Cell | None = None,
    order: str = "queue",
    window: int = DEFAULT_WINDOW,
    samples: int | None = None,
    seed: int = 0,
    endgame_cells: int = ENDGAME_CELLS,
    timeout: float | None = None,
) -> Exploration:
    """Open `start`, or the layout's own first click, play on until nothing more follows, and return the Exploration.

    Waiting cells are taken in `order`: "queue" or "stack". `window` is the side of DeriveRule's square. DeriveRule and
    EndGame are exact unless `samples` is given. They then make that many draws from `seed`, and EndGame waits until at
    most `endgame_cells` cells are hidden.

    Raises TooHard, with the game so far as its `partial`, after `timeout` seconds. Raises UsageError for a bad
    argument, or if there is no first click.
    """
    check_level("window", window)
    if order not in ORDERS:
        raise UsageError(f"unknown order {order!r}: choose from {', '.join(ORDERS)}")
    check_layout(layout)
    deadline = Deadline(timeout)
    start = layout.start if start is None else grid_cell(start, layout.height, layout.width)
    if start is None:
        raise UsageError("the layout has no first click: give one (start=, --open ROW,COL)")
    reasoner = (
        _Exact(window, deadline)
        if samples is None
        else _Sampling(window, deadline, samples, seed, whole_number(endgame_cells, "number of EndGame cells"))
    )
    table = Table(layout, start, deadline)
    try:
        table.play(_Explorer(reasoner, order, deadline))
    except TooHard as limit:
        limit.partial = _exploration(table.state, layout, "incomplete", reasoner.draws)
        raise
    return _exploration(table.state, layout, "stuck", reasoner.draws)


class _Reasoner(Protocol):
    """DeriveRule and EndGame, exact or sampled."""

    window: int
    draws: int
    repeatable: bool  # whether DeriveRule always says the same of the same window

    def derive_rule(self, view: View, index: int) -> bool | None: ...

    def endgame(self, view: View) -> Result | Sampled | None: ...


class _Explorer(Player):
    """The player of one such game. A cell is active, waiting or neither."""

    def __init__(self, reasoner: _Reasoner, order: str, deadline: Deadline) -> None:
        self._reasoner, self._deadline = reasoner, deadline
        self._rules: list[Rule] = [_zeros, _count, reasoner.derive_rule]
        self._active: deque[int] = deque()
        self._on_active: set[int] = set()
        self._waiting: dict[int, None] = {}
        # Trying every waiting cell again after each decision would be most of the work. So each rule remembers
        # where it failed, until something nearby is decided.
        self._failed: list[set[int]] = [set() for _ in self._rules]
        self._oldest_first = order == "queue"
        self._take = partial(deque.popleft if order == "queue" else deque.pop, self._active)

    def start(self, view: View) -> None:
        reach = min(self._reasoner.window // 2, max(view.height, view.width))
        self._nearby = [r * view.stride + c for r in range(-reach, reach + 1) for c in range(-reach, reach + 1)]

    def move(self, view: View, opened: Sequence[tuple[Cell, int]]) -> Iterator[Turn]:
        """This one answer plays the whole game, so `opened` is just the first click."""
        self._note(view, view.index(opened[0][0]))
        for index, mine, by in self._decisions(view):
            yield Turn("flag" if mine else "open", view.cell(index), by)
            self._note(view, index)
        yield Turn("stop")

    def _decisions(self, view: View) -> Iterator[_Decision]:
        while True:
            yield from self._by_rules(view)
            if not (found := self._by_endgame(view)):
                return
            yield from found

    def _by_rules(self, view: View) -> Iterator[_Decision]:
        """Until the dearest rule has failed on every waiting cell."""
        current = 0
        while True:
            self._deadline.check()
            if self._active:
                index = self._take()
                self._on_active.remove(index)
                if view.symbols[index] != HIDDEN_BYTE:
                    continue
                mine = None if index in self._failed[current] else self._rules[current](view, index)
                if mine is None:
                    self._waiting[index] = None
                    if self._repeatable(current):
                        self._failed[current].add(index)
                else:
                    yield index, mine, STRATEGIES[current]
                    current = 0
            elif current and self._repeatable(current) and self._take_up(current):
                continue
            elif current + 1 < len(self._rules):
                current += 1
                self._take_up(current)
            else:
                return

    def _repeatable(self, rule: int) -> bool:
        return STRATEGIES[rule] != "derive_rule" or self._reasoner.repeatable

    def _take_up(self, rule: int) -> bool:
        """Activate the next waiting cells on which `rule` has not failed. False if there are none."""
        waiting = iter(self._waiting) if self._oldest_first else reversed(self._waiting)
        untried = filterfalse(self._failed[rule].__contains__, waiting)
        batch = list(islice(untried, BATCH if self._repeatable(rule) else None))
        for index in batch if self._oldest_first else reversed(batch):
            self._activate(index)
        return bool(batch)

    def _by_endgame(self, view: View) -> list[_Decision]:
        if (claims := self._reasoner.endgame(view)) is None:
            return []
        kinds = (False, claims.safe), (True, claims.mines)
        return [(view.index(cell), mine, "endgame") for mine, cells in kinds for cell in sorted(cells)]

    def _note(self, view: View, index: int) -> None:
        """Take in a cell that has been opened or flagged."""
        changed = [index + step for step in self._nearby]
        for failed in self._failed:
            failed.difference_update(changed)
        self._waiting.pop(index, None)
        for step in view.steps:
            if view.symbols[index + step] == HIDDEN_BYTE and index + step not in self._on_active:
                self._activate(index + step)

    def _activate(self, index: int) -> None:
        self._waiting.pop(index, None)
        self._on_active.add(index)
        self._active.append(index)


def _zeros(view: View, index: int) -> bool | None:
    return False if ZERO_BYTE in view.around(index) else None


def _count(view: View, index: int) -> bool | None:
    for step, symbol in zip(view.steps, view.around(index)):
        if ZERO_BYTE <= symbol <= ZERO_BYTE + 8:
            around = view.around(index + step)
            need = symbol - ZERO_BYTE - around.count(FLAG_BYTE)
            if need in (0, around.count(HIDDEN_BYTE)):
                return need > 0
    return None


class _Exact:
    repeatable = True
    draws = 0

    def __init__(self, window: int, deadline: Deadline) -> None:
        self.window, self._context = window, SearchContext(backends.load("sat"), deadline)

    def derive_rule(self, view: View, index: int) -> bool | None:
        board, cell = view.window(index, self.window)
        return next(
            (mine for mine in (False, True) if window_forces(board, cell, mine, self.window, self._context)), None
        )

    def endgame(self, view: View) -> Result:
        return solve_on(self._context, view.board())


class _Sampling:
    repeatable = False
    draws = 0

    def __init__(self, window: int, deadline: Deadline, samples: int, seed: int, endgame_cells: int) -> None:
        self.window, self._sampler, self._endgame_cells = window, new_sampler(samples, seed, deadline), endgame_cells

    def derive_rule(self, view: View, index: int) -> bool | None:
        claims = fill_window(*view.window(index, self.window), self.window, self._sampler)
        self.draws += claims.draws
        return bool(claims.mines) if claims.safe or claims.mines else None

    def endgame(self, view: View) -> Sampled | None:
        if view.symbols.count(HIDDEN_BYTE) > self._endgame_cells:
            return None
        claims = scatter_mines(view.board(), self._sampler)
        self.draws += claims.draws
        return claims


def _exploration(
    state: GameState, layout: Layout, unless_over: Literal["stuck", "incomplete"], draws: int
) -> Exploration:
    board = state.view.board()
    return Exploration(
        outcome="exploded" if state.exploded else unless_over if state.unopened else "solved",
        board=board,
        moves=state.moves(),
        wrong_flags=frozenset(cells_showing(board, "F")) - layout.mines,
        draws=draws,
    )

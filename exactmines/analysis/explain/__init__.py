"""Why is a cell forced, or why not? A reason in the one case, and two layouts in the other."""

from collections.abc import Iterable, Iterator, Mapping

from ...core.board import Board, Cell, hidden_cell
from ...core.errors import UsageError
from ...core.layout import Layout
from ...core.limits import Deadline, Timeout
from ...core.result import DEFAULT_WINDOW, Result
from ...engine import backends
from ...engine.constraints import Unsatisfiable
from ...engine.front import SearchContext
from ..conflicts import contradiction
from ..forced_cells import check_board, check_level
from .effort import counting_context
from .explanation import Explanation, with_time_for_steps
from .reasons import far_reason, near_reason
from .witnesses import Witnesses

__all__ = ["Explainer", "Explanation", "explain", "witness"]


def explain(
    board: Board, cell: Cell, *, window: int = DEFAULT_WINDOW, backend: str = "sat", timeout: Timeout = None
) -> Explanation:
    """Return an `Explanation` of why `cell`, a hidden (row, col) of `board`, is safe, a mine or undecided.

    `window` is the side of the window at level "window", and `backend` the solver that searches, as for `solve`.

    Raises Contradiction if no layout fits, and UsageError for a cell that is not hidden or another argument that
    makes no sense. After `timeout` seconds it raises TooHard, unless all that was left to do was to shorten the
    reason, which then comes with `minimal` False. The time that is left is all that `steps` may take.
    """
    return Explainer(board, window=window, backend=backend).explain(cell, timeout=timeout)


def witness(board: Board, cell: Cell, *, mine: bool, timeout: Timeout = None) -> Layout | None:
    """Return a whole `Layout` that fits `board` and its total, in which the hidden `cell` is a `mine` or not.

    Returns None if the cell is forced the other way. Raises Contradiction if no layout fits at all, TooHard after
    `timeout` seconds, and UsageError for a cell that is not hidden or another argument that makes no sense.
    """
    explainer = Explainer(board)
    return explainer.witness({hidden_cell(board, cell): mine}, timeout=timeout)


class Explainer:
    """Many questions about one board, which share the work. No answer depends on the questions before it.

    `known` is the board's complete result at level "total", if that is at hand: it spares a search for each
    forced cell.
    """

    def __init__(
        self, board: Board, *, known: Result | None = None, window: int = DEFAULT_WINDOW, backend: str = "sat"
    ) -> None:
        check_board(board)
        if known is not None and (known.board != board or known.unresolved):
            raise UsageError("the known result must be complete, and of the same board")
        check_level("window", window)
        self._board, self._known, self._window, self._backend = board, known, window, backends.load(backend)
        self._witnesses: Witnesses | None = None
        self._explained: dict[Cell, Explanation] = {}

    def explain(self, cell: Cell, *, timeout: Timeout = None) -> Explanation:
        cell, deadline = hidden_cell(self._board, cell), Deadline.of(timeout)
        why = self._explained.get(cell) or self._explain(cell, deadline)
        why = with_time_for_steps(why, deadline.remaining())
        if why.minimal:
            self._explained[cell] = why
        return why

    def witness(self, values: Mapping[Cell, bool], *, timeout: Timeout = None) -> Layout | None:
        """A layout in which each of these hidden cells is a mine or not, as given; or None."""
        for value in values.values():
            if value not in (False, True):
                raise UsageError(f"whether a cell is a mine must be True or False, not {value!r}")
        values = {hidden_cell(self._board, cell): bool(mine) for cell, mine in values.items()}
        context = SearchContext(self._backend, Deadline.of(timeout), remember=True)
        witnesses = self._prepared(context)
        true = witnesses.model(values, context)
        if true is not None:
            return witnesses.layout(true, values, context.deadline)
        if self._known is None and witnesses.model({}, context) is None:
            raise contradiction(self._board, Unsatisfiable(), context)
        return None

    def covering(self, wanted: Iterable[tuple[Cell, bool]], deadline: Deadline) -> Iterator[Layout]:
        """A few layouts that between them give hidden cells most of the `wanted` values."""
        context = SearchContext(self._backend, deadline)
        return self._prepared(context).covering(wanted, context)

    def _explain(self, cell: Cell, deadline: Deadline) -> Explanation:
        deadline.check()
        if self._known is not None and cell not in self._known.undecided:
            return self._reason(cell, cell in self._known.mines, deadline)
        # Remembering the fronts saves solving them twice, and keeps the two layouts alike away from the cell.
        context = counting_context(self._backend, deadline, remember=True)
        witnesses = self._prepared(context)
        if_mine, if_safe = witnesses.model({cell: True}, context), witnesses.model({cell: False}, context)
        if if_mine is None and if_safe is None:
            raise contradiction(self._board, Unsatisfiable(), context)
        if if_mine is None or if_safe is None:
            return self._reason(cell, if_safe is None, deadline)
        return Explanation(
            board=self._board,
            cell=cell,
            verdict="undecided",
            with_mine=witnesses.layout(if_mine, {cell: True}, deadline),
            without_mine=witnesses.layout(if_safe, {cell: False}, deadline),
        )

    def _reason(self, cell: Cell, mine: bool, deadline: Deadline) -> Explanation:
        board, context = self._board, SearchContext(self._backend, deadline)
        reason = near_reason(board, cell, mine, self._window, context)
        if reason is None:
            uses_total = board.total_mines is not None and self._prepared(context).clues_allow(cell, not mine, context)
            reason = far_reason(board, cell, mine, uses_total, context)
        return Explanation(
            board=board,
            cell=cell,
            verdict="mine" if mine else "safe",
            clues=reason.clues,
            uses_total=reason.level == "total",
            level=reason.level,
            minimal=reason.minimal,
        )

    def _prepared(self, context: SearchContext) -> Witnesses:
        if self._witnesses is None:
            try:
                self._witnesses = Witnesses(self._board, context.deadline)
            except Unsatisfiable as failure:
                raise contradiction(self._board, failure, context) from None
        return self._witnesses

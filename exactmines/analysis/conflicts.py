"""Why a board is impossible: a minimal set of its clues, and perhaps its total."""

from collections.abc import Collection, Iterable, Set
from contextlib import suppress

from ..core.board import FLAG, HIDDEN, Board, Cell, count_showing, touching
from ..core.errors import Contradiction, TooHard
from ..core.index import cell_at
from ..core.limits import Work
from ..core.phrases import cell_list, counted
from ..engine.backends import GaveUp, Model, Problem, Search
from ..engine.constraints import Constraint, Total, Unsatisfiable
from ..engine.cores import minimal_core
from ..engine.forced import satisfy
from ..engine.front import SearchContext
from .frontier import Frontier, clues_around

MAX_FLAG_SEARCH = 20_000
"""Past this many clues, which only a time-out leaves, finding their flags would overrun the deadline."""

SHRINKING_WORK = 25_000
"""For the clues that clash with a total. Most of the board often does, and then the allowed totals say more."""

MAX_SUSPECTS = 8
"""A set of clues that is not minimal is named up to this size. The first few of a longer list would mislead."""

NONE_SINGLED_OUT = "A limit ended the search for the clues to blame, so none is singled out."


HARD_QUESTION = 200
"""The steps that an incomplete search is taken to have made when it gives up."""


def clashing_clues(
    clues: Iterable[tuple[Cell, Constraint]], given: list[Constraint], total: Total | None, context: SearchContext
) -> tuple[frozenset[Cell], bool]:
    """A minimal set of `clues` that cannot hold with `given` and `total`, early ones preferred; and whether it is
    minimal, as the deadline may end the shrinking.

    All of them together must clash. Raises TooHard if the deadline comes before any clashing set is known.
    """
    # With a total, each test needs the counts of all fronts, and all but one are those of the test before.
    context = SearchContext(context.backend, context.deadline, remember=total is not None)

    def fail(chosen: list[tuple[Cell, Constraint]]) -> bool:
        context.deadline.check()
        if isinstance(context.deadline, Work):
            context.deadline.spend(len(chosen))
        return satisfy([*given, *[constraint for _, constraint in chosen]], total, context) is None

    core, minimal = minimal_core(clues, fail)
    return frozenset(cell for cell, _ in core), minimal


def contradiction(board: Board, failure: Unsatisfiable, context: SearchContext) -> Contradiction:
    """Return, without raising it, the error for a `board` whose solve ended in `failure`.

    The total is blamed only if the clues can hold. At the deadline, the error holds more clues than it needs.
    """
    frontier = Frontier(board)
    total = frontier.total()
    centre = (0, 0) if failure.near is None else cell_at(board, failure.near)
    clues: Set[Cell]
    try:
        if failure.near is not None or not _clues_can_hold(board, context):
            total = None
        if total is not None:
            return _wrong_total(board, total, context)
        clues, minimal = clashing_clues(clues_around(board, centre, context.deadline), [], None, context)
    except TooHard:
        clues, minimal = frontier.live_clues(), False
    flags = _flags_beside(board, clues)
    if minimal:
        message = _message(board, clues, total is not None, flags)
    elif len(clues) <= MAX_SUSPECTS:
        message = f"{_message(board, clues, total is not None, flags)} A limit ended the search for fewer clues."
    else:
        message = f"The clues{'' if total is None else ' and the total'} cannot all hold. {NONE_SINGLED_OUT}"
    # The total is still in doubt only after a time-out, when the number of cells is all that bounds it.
    widest = [] if total is None else [(frontier.mine_count(), frontier.mine_count() + total.size)]
    return Contradiction(
        message, clues=clues, uses_total=total is not None, flags=flags, minimal=minimal, allowed_totals=widest
    )


def _wrong_total(board: Board, total: Total, context: SearchContext) -> Contradiction:
    """The error for clues that can hold, but not with the total. So the message blames no clue and no flag."""
    from .wrong_total import advice, allowed_instead, sentence  # it loads the counter, which a solve does without

    stated = board.total_mines or 0
    allowed = allowed_instead(board, stated, context)
    work = Work(SHRINKING_WORK, context.deadline)
    brief = SearchContext(lambda problem, until: _MeteredSearch(context.backend(problem, until), problem, work), work)
    clues: Set[Cell]
    try:
        clues, minimal = clashing_clues(clues_around(board, (0, 0), work), [], total, brief)
    except TooHard:
        clues, minimal = Frontier(board).live_clues(), False
    return Contradiction(
        f"{sentence(allowed, stated)} {advice(allowed)}",
        clues=clues,
        uses_total=True,
        flags=_flags_beside(board, clues),
        minimal=minimal,
        allowed_totals=allowed.runs,
        allowed_totals_exact=allowed.exact,
    )


class _MeteredSearch:
    """A search that is paid for from `work`. A complete one has no bound, so it is made of incomplete ones."""

    def __init__(self, search: Search, problem: Problem, work: Work) -> None:
        self._search, self._size, self._work = search, problem.size, work

    def find(self, any_of: Collection[int] = (), *, complete: bool = True) -> Model | None:
        self._work.spend(self._size // 4)
        while True:
            with suppress(GaveUp):
                return self._search.find(any_of, complete=False)
            self._work.spend(HARD_QUESTION + self._size)
            if not complete:
                raise GaveUp


def _flags_beside(board: Board, clues: Set[Cell]) -> frozenset[Cell]:
    searched = clues if len(clues) <= MAX_FLAG_SEARCH else ()
    return frozenset(flag for clue in searched for flag in touching(board, clue, FLAG))


def _clues_can_hold(board: Board, context: SearchContext) -> bool:
    frontier = Frontier(board)
    frontier.apply_counts(context.deadline)
    try:
        system = frontier.system(context.deadline)
    except Unsatisfiable:
        return False
    return satisfy(system.constraints, None, context) is not None


def _message(board: Board, clues: Set[Cell], uses_total: bool, flags: Set[Cell]) -> str:
    total = f"total of {counted(board.total_mines or 0, 'mine')}"
    if not clues:
        flagged, hidden = count_showing(board, FLAG), count_showing(board, HIDDEN)
        return f"A {total} cannot hold with {counted(flagged, 'flag')} and {counted(hidden, 'hidden cell')}."
    if len(clues) == 1 and not uses_total:
        ((row, col),) = clues
        hidden = len(touching(board, (row, col), HIDDEN))
        cause = f"The {board.rows[row][col]} at ({row}, {col}) touches {counted(len(flags), 'flag')}"
        cause += f" and {counted(hidden, 'hidden cell')}, so it cannot hold."
    else:
        named = f"The {'clue' if len(clues) == 1 else 'clues'} at {cell_list(clues)}"
        cause = f"{named}{f' and the {total}' if uses_total else ''} cannot hold together."
    marks = "flag or known mine" if len(flags) == 1 else "flags or known mines"  # a Board does not tell them apart
    return f"{cause} Check the {marks} at {cell_list(flags)}." if flags else cause

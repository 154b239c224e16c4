"""Anybody's claims about a board, held against what is really forced."""

import operator
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, SupportsIndex

from ..analysis.explain import Explainer, Explanation
from ..analysis.forced_cells import check_level, solve
from ..core.board import FLAG, HIDDEN, Board, Cell
from ..core.errors import UsageError
from ..core.layout import Layout
from ..core.limits import Deadline, Timeout
from ..core.result import DEFAULT_WINDOW
from ..strategies.cs50 import as_told, informed_agent, is_cs50_class, untold_symbols

KINDS = ("correct", "missed", "unproven", "wrong", "beyond")

FEW_CLAIMS = 20
"""Up to this many unsound claims are refuted in order, so that a report starts with the first of them."""

Cells = Iterable[Iterable[SupportsIndex]]


class Claiming(Protocol):
    """Whatever names safe cells and mines, such as `Claims` or a `Result`."""

    @property
    def safe(self) -> Cells: ...

    @property
    def mines(self) -> Cells: ...


class ClaimingSafes(Protocol):
    """The same under the names that CS50's `MinesweeperAI` uses."""

    @property
    def safes(self) -> Cells: ...

    @property
    def mines(self) -> Cells: ...


@dataclass(frozen=True, init=False)
class Claims:
    """Cells that are said to be safe or mines. `crosscheck` takes them.

    Each argument is any iterable of (row, col) pairs, and is kept as a frozenset. Raises UsageError for all else.
    """

    safe: frozenset[Cell]
    mines: frozenset[Cell]

    def __init__(self, *, safe: Cells = (), mines: Cells = ()) -> None:
        object.__setattr__(self, "safe", _cells(safe, "safe"))
        object.__setattr__(self, "mines", _cells(mines, "mines"))


@dataclass(frozen=True, kw_only=True, repr=False)
class Check:
    """What `crosscheck` returns: five sets of cells. `beyond` is part of `correct`; the other sets share no cell.

    A claim is correct if all clues and the total force it, wrong if they force the opposite, and else unproven.
    `missed` are decided at the asked level but not claimed, and `beyond` are correct but not decided at that level.
    """

    correct: Set[Cell]
    missed: Set[Cell]
    unproven: Set[Cell]
    wrong: Set[Cell]
    beyond: Set[Cell]

    def __repr__(self) -> str:
        return "<Check: " + ", ".join(f"{len(getattr(self, kind))} {kind}" for kind in KINDS) + ">"


class Fault(NamedTuple):
    """One unsound claim."""

    cell: Cell
    claim: Literal["safe", "mine", "both"]
    verdict: Literal["wrong", "unproven"]

    def fails_in(self, layout: Layout) -> bool:
        return self.claim != ("mine" if self.cell in layout.mines else "safe")


def crosscheck(
    board: Board,
    claims: Claiming | ClaimingSafes | type,
    *,
    level: str = "total",
    window: int = DEFAULT_WINDOW,
    timeout: Timeout = None,
) -> Check:
    """Hold `claims`, which is anything with `.safe` and `.mines`, against what `board` forces, and return a `Check`.

    `.safes` will do for `.safe`. A class in the shape of CS50's `MinesweeperAI` is told the board, and what it then
    knows is checked; an error of its own is passed on.

    `level` says what the claims should have found, so it bears only on missed and beyond; `window` is the side of the
    window at level "window". Claims that repeat what the board shows are ignored. Those that deny it are wrong, as is
    a cell off the board or claimed both ways.

    Raises Contradiction if no layout fits, TooHard after `timeout` seconds, and UsageError for an argument that
    makes no sense.
    """
    if is_cs50_class(claims):
        deadline = Deadline.of(timeout)
        checker = Checker(board, level=level, window=window, deadline=deadline, untold=untold_symbols(claims))
        return checker.check(informed_agent(claims, board, timeout=deadline))
    given = as_claims(claims)
    return Checker(board, level=level, window=window, deadline=Deadline.of(timeout)).check(given)


class Checker:
    """One board, solved once, for any number of claims. `decided` are the cells that the asked level decides.

    If a CS50 class cannot be told of some symbols, `untold`, they are those that it decides with such cells hidden.
    """

    def __init__(
        self,
        board: Board,
        *,
        level: str = "total",
        window: int = DEFAULT_WINDOW,
        deadline: Deadline | None = None,
        untold: str = "",
    ) -> None:
        check_level(level, window)
        deadline = deadline or Deadline()
        truth = solve(board, timeout=deadline)
        told = as_told(board, untold)
        same = level == "total" and told == board
        asked = truth if same else solve(told, level=level, window=window, timeout=deadline)
        self.board = board
        self.decided = frozenset([*asked.safe, *asked.mines])
        if told != board:
            self.decided = self.decided.intersection(board.hidden)
        self._safe, self._mines = frozenset(truth.safe), frozenset(truth.mines)
        self._explainer = Explainer(board, known=truth, window=window)
        self._layouts: dict[Fault | None, Layout | None] = {}

    def check(self, claims: Claiming) -> Check:
        claims = as_claims(claims)
        safe, mines = claims.safe, claims.mines
        wrong = (safe & mines) | (safe & self._mines) | (mines & self._safe)
        correct = ((safe & self._safe) | (mines & self._mines)) - wrong
        shown = {cell: self._shown(cell) for cell in (safe | mines) - correct - wrong}
        denied = {cell for cell, symbol in shown.items() if symbol != HIDDEN and _denies(cell in mines, symbol)}
        return Check(
            correct=correct,
            missed=self.decided - safe - mines,
            unproven=frozenset(cell for cell, symbol in shown.items() if symbol == HIDDEN),
            wrong=wrong | denied,
            beyond=correct - self.decided,
        )

    def reason(self, cell: Cell, *, timeout: float | None = None) -> Explanation | None:
        """Why a cell is what it is. None unless it is hidden."""
        return self._explainer.explain(cell, timeout=timeout) if self._shown(cell) == HIDDEN else None

    def counterexample(self, fault: Fault, *, timeout: float | None = None) -> Layout | None:
        """A layout that fits the board and in which the claim is false. None for a cell off the board."""
        if self._shown(fault.cell) is None:
            return None
        key = fault if fault.verdict == "unproven" else None  # every layout refutes a wrong claim
        if key not in self._layouts:
            self._layouts[key] = self._explainer.witness(_denials([fault]), timeout=timeout)
        return self._layouts[key]

    def counterexamples(self, faults: Iterable[Fault], deadline: Deadline) -> Iterator[tuple[Layout, list[Fault]]]:
        """A few layouts, each with the claims that it refutes: between them, all that are on the board.

        A sampler with too few samples makes thousands of claims, so each layout refutes some in every front at once.
        A tight total may leave claims over, and those are asked for in batches. The batch doubles while that works
        and halves when it does not; a batch of one always works.
        """
        pending = [fault for fault in deadline.paced(list(faults)) if self._shown(fault.cell) is not None]
        if len(pending) > FEW_CLAIMS:
            wanted = ((fault.cell, fault.claim == "safe") for fault in pending if fault.verdict == "unproven")
            for covering in self._explainer.covering(wanted, deadline):
                refuted, pending = _split_by_refuted(pending, covering, deadline)
                if refuted:
                    yield covering, refuted
        batch = 1
        while pending:
            deadline.check()
            layout = self._explainer.witness(_denials(pending[:batch]), timeout=deadline)
            if layout is not None:
                refuted, pending = _split_by_refuted(pending, layout, deadline)
                yield layout, refuted
            batch = batch // 2 if layout is None else min(2 * batch, len(pending))

    def _shown(self, cell: Cell) -> str | None:
        rows, (row, col) = self.board.rows, cell
        return rows[row][col] if 0 <= row < len(rows) and 0 <= col < len(rows[0]) else None


def faults(claims: Claims, check: Check) -> list[Fault]:
    """The unsound claims: the wrong ones first, each kind in reading order."""

    def claim(cell: Cell) -> Literal["safe", "mine", "both"]:
        return "safe" if cell not in claims.mines else "both" if cell in claims.safe else "mine"

    wrong = [Fault(cell, claim(cell), "wrong") for cell in sorted(check.wrong)]
    return wrong + [Fault(cell, claim(cell), "unproven") for cell in sorted(check.unproven)]


def as_claims(given: Any) -> Claims:
    if isinstance(given, Claims):
        return given
    name = "safe" if hasattr(given, "safe") else "safes"
    if not (hasattr(given, name) and hasattr(given, "mines")):
        raise UsageError(f"claims need .safe and .mines, as Claims(safe=, mines=) has them, not {reprlib.repr(given)}")
    return Claims(safe=getattr(given, name), mines=given.mines)


def _denies(mine: bool, symbol: str | None) -> bool:
    """Whether a claim on a cell that is not hidden goes against the board."""
    return symbol is None or mine != (symbol == FLAG)


def _split_by_refuted(faults: list[Fault], layout: Layout, deadline: Deadline) -> tuple[list[Fault], list[Fault]]:
    """The claims that `layout` refutes, and the others."""
    refuted, others = list[Fault](), list[Fault]()
    for fault in deadline.paced(faults):
        (refuted if fault.fails_in(layout) else others).append(fault)
    return refuted, others


def _denials(faults: Iterable[Fault]) -> dict[Cell, bool]:
    return {fault.cell: fault.claim == "safe" for fault in faults if fault.verdict == "unproven"}


def _cells(given: Any, name: str) -> frozenset[Cell]:
    try:
        # A mapping such as {cell: False} would be read as its keys, whatever it says about them.
        items = None if isinstance(given, str | bytes | Mapping) else iter(given)
    except TypeError:
        items = None
    if items is None:
        raise UsageError(f"{name} must be a collection of (row, col) pairs, not {reprlib.repr(given)}")
    return frozenset(_cell(item, name) for item in items)


def _cell(given: Any, name: str) -> Cell:
    try:
        row, col = given
        if type(given) is tuple and type(row) is int and type(col) is int:
            return given
        ordered = type(given) is tuple or not isinstance(given, bytes | Set | Mapping)
        if ordered and not isinstance(row, bool) and not isinstance(col, bool):
            return operator.index(row), operator.index(col)
    except (TypeError, ValueError):
        pass
    raise UsageError(f"each cell of {name} must be a pair of whole numbers (row, col), not {reprlib.repr(given)}")

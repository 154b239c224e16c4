"""Exact verdicts on a player's moves, each by what was visible when it was made.

The referee does not solve the whole board for each move. What was proved stays proved, so it keeps a view of its own
with every proof so far, and searches only when that does not settle a verdict. It then solves only the fronts that have
changed, and the whole board only where the total may matter.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from ..analysis.forced_cells import check_level, solve
from ..core.board import CLUES, Board, Cell, redrawn
from ..core.limits import Deadline
from ..core.result import DEFAULT_WINDOW
from .deducer import Deducer, Proof
from .judging.verdicts import Judge, kind_of_flag, kind_of_opening
from .state import FLAG_BYTE, HIDDEN_BYTE, SAFE_BYTE, Action, GameState, View

Verdict = Literal[
    "opening",
    "proved",
    "forced guess",
    "needless guess",
    "hint",
    "needless hint",
    "flag",
    "unproven flag",
    "wrong flag",
]

FAULTS: tuple[Verdict, ...] = ("needless guess", "needless hint", "wrong flag")

KEPT_FAULTS = 5
KEPT_GUESSES = 200

_CLUE_BYTES = CLUES.encode()


@dataclass
class Judged:
    """The `verdict` on a move at `cell`, which was `fatal` if it opened a mine.

    A guess or hint is needless if some cell was provably safe, and `missed` is then one such cell. A flag is wrong if
    there is no mine under it, and unproven if there is one that the clues and the total did not force.
    """

    verdict: Verdict
    cell: Cell
    fatal: bool
    missed: Cell | None
    _state: GameState = field(repr=False, compare=False)
    _played: int = field(repr=False)

    @cached_property
    def before(self) -> Board:
        """The position that the move was made in, without the player's flags."""
        return self._state.clues_after(self._played)

    @cached_property
    def risk(self) -> Fraction:
        """The exact probability of a mine on `cell` before the move. Raises TooHard past the limit on memory."""
        return Judge(self.before, Deadline()).risk(self.cell)


class Referee:
    """Follows a game through its log. The player's flags prove nothing, so they play no part.

    `level` is the reasoning expected of the player: a guess or hint is needless only if that level finds a safe cell.
    A move is proved if any reasoning proves it, so that knowing more never counts against a player.
    """

    def __init__(
        self, state: GameState, deadline: Deadline, level: str = "total", window: int = DEFAULT_WINDOW
    ) -> None:
        check_level(level, window)
        self._state, self._deadline, self._level, self._window = state, deadline, level, window
        self._known = View(state.view.height, state.view.width, state.view.total)
        self._deducer = Deducer(self._known, deadline)
        self._safe: dict[int, None] = {}  # proved and not yet opened, oldest first
        self._followed = 0  # moves of the log
        self._begun = False
        self._complete = False  # whether all that can be proved is known

    def judge(self, action: Action, cell: Cell) -> Judged:
        """The verdict on a move that is about to be played on a covered cell.

        Raises TooHard at the deadline, after which this referee is of no more use.
        """
        self._follow()
        index = self._known.index(cell)
        mine = self._state.is_mine(index)
        verdict, missed = self._verdict(action, index, mine)
        return Judged(verdict, cell, mine and action != "flag", missed, self._state, self._followed)

    def _verdict(self, action: Action, index: int, mine: bool) -> tuple[Verdict, Cell | None]:
        # The layout spares some searches: a mine cannot be proved safe, nor a safe cell a mine. It also tells a flag on
        # a safe cell for wrong, and a move on a mine for fatal, so neither needs a proof.
        if action == "flag":
            return kind_of_flag(mine and (self._is_forced(index) or None)), None
        if not self._begun:
            return ("hint" if action == "hint" else "opening"), None
        is_safe = action == "open" and not mine and self._is_forced(index)
        missed = None if is_safe else self._safe_cell()
        if action == "hint":
            return ("hint" if missed is None else "needless hint"), missed
        kind = kind_of_opening(False if is_safe else None, lambda: missed is not None)
        assert kind != "fatal"
        return kind, missed

    def _follow(self) -> None:
        known, shown = self._known.symbols, self._state.view.symbols
        for index in self._deadline.paced(self._state.opened_since(self._followed)):
            was, known[index] = known[index], shown[index]
            if was == HIDDEN_BYTE:
                self._deducer.note(index)
            elif was == SAFE_BYTE:
                del self._safe[index]
                self._deducer.note_clue(index)
            self._begun, self._complete = True, False
        self._followed = self._state.played

    def _is_forced(self, index: int) -> bool:
        known = self._known.symbols
        if known[index] == HIDDEN_BYTE:
            self._record(self._deducer.by_counts())
        if known[index] != HIDDEN_BYTE:
            return True
        return not self._can_swap(index) and self._prove(lambda: known[index] != HIDDEN_BYTE)

    def _can_swap(self, index: int) -> bool:
        """Whether a hidden cell nearby has the other value and touches the same clues.

        Swapping the two gives another layout that fits the clues and the total, so neither is forced.
        """
        known, is_mine, clues = self._known.symbols, self._state.is_mine, self._clues_beside(index)
        nearby = {index + first + second for first in self._known.steps for second in self._known.steps}
        return any(
            0 <= other < len(known)
            and known[other] == HIDDEN_BYTE
            and is_mine(other) != is_mine(index)
            and self._clues_beside(other) == clues
            for other in nearby
        )

    def _clues_beside(self, index: int) -> list[int]:
        known = self._known.symbols
        return [index + step for step in self._known.steps if known[index + step] in _CLUE_BYTES]

    def _safe_cell(self) -> Cell | None:
        if not self._prove(lambda: bool(self._safe)):
            return None
        return self._known.cell(next(iter(self._safe))) if self._level == "total" else self._safe_at_level()

    def _prove(self, goal: Callable[[], bool]) -> bool:
        """Reason until `goal` holds or nothing more follows, and say whether it holds."""
        self._record(self._deducer.by_counts())
        while not goal() and not self._complete:
            found = self._deducer.search()
            self._complete = not found
            self._record(self._deducer.taken(found))
            self._record(self._deducer.by_counts())
        return goal()

    def _record(self, proofs: Iterable[Proof]) -> None:
        for index, mine, _ in proofs:
            self._known.symbols[index] = FLAG_BYTE if mine else SAFE_BYTE
            if not mine:
                self._safe[index] = None

    def _safe_at_level(self) -> Cell | None:
        """A safe cell that a player at this level finds, flagging the mines that they find on the way."""
        board = self._state.clues_after(self._followed)
        while True:
            result = solve(board, level=self._level, window=self._window, timeout=self._deadline)
            if result.safe or not result.mines:
                return next(iter(result.safe), None)
            board = Board(redrawn(board, {"F": result.mines}), board.total_mines)


class Risked(NamedTuple):
    """A guess: an unproved `cell` that the player opened after the first `played` moves of `state`."""

    state: GameState
    played: int
    cell: Cell
    needless: bool
    fatal: bool


class Scorecard:
    """How often the referee gave each verdict, the first faults, and the first moves that risked a mine."""

    def __init__(self, state: GameState, deadline: Deadline) -> None:
        self._state, self._referee = state, Referee(state, deadline)
        self.verdicts = Counter[Verdict]()
        self.faults: list[Judged] = []
        self.risked: list[Risked] = []

    def judge(self, action: Action, cell: Cell) -> None:
        judged = self._referee.judge(action, cell)
        self.verdicts[judged.verdict] += 1
        if judged.verdict in FAULTS and len(self.faults) < KEPT_FAULTS:
            self.faults.append(judged)
        if action == "open" and judged.verdict != "proved" and len(self.risked) < KEPT_GUESSES:
            needless = judged.verdict == "needless guess"
            self.risked.append(Risked(self._state, self._state.played, cell, needless, judged.fatal))


def reason(judged: Judged, deadline: Deadline) -> str:
    """Why the missed cell was safe, or what is wrong with a flag. Empty for a move without a fault.

    Raises TooHard at the deadline.
    """
    from ..analysis.explain import explain
    from ..analysis.explain.report import in_one_paragraph

    if judged.missed is not None:
        return in_one_paragraph(explain(judged.before, judged.missed, timeout=deadline))
    if judged.verdict not in ("wrong flag", "unproven flag"):
        return ""
    why = explain(judged.before, judged.cell, timeout=deadline)
    if why.verdict == "safe":
        return in_one_paragraph(why)
    truth = "there is none" if judged.verdict == "wrong flag" else "there happens to be one"
    return f"Nothing proved a mine at {judged.cell}, and {truth}."

"""A whole game's verdicts, with the risk of each guess, the best guess and the reason that was missed."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from ...analysis.explain import Explanation, explain
from ...analysis.guess import Guess, best_guess
from ...analysis.guess.perfect import DEFAULT_WORK, play_perfectly
from ...analysis.odds import probabilities
from ...core.board import Board, Cell
from ...core.errors import Contradiction, TooHard
from ...core.layout import Layout
from ...core.limits import Deadline
from ..judging.verdicts import Judge
from ..referee import Judged
from .recordings import Recording
from .replaying import RecordedStep, Replay

GUESSES = ("forced guess", "needless guess")

WORK = DEFAULT_WORK // 10
"""A game has many guesses, and one rare endgame must not hold up the review of them all."""


@dataclass(frozen=True)
class Comparison:
    """The `best` cell and its `risk`. Without a `best_win`, that it is the best is an estimate.

    `best_win` and `win` are the exact probabilities of winning by perfect play, from the best cell and from the
    player's. Each is None if its search did not finish. A time limit makes the comparison not `complete`.
    """

    best: Cell
    risk: Fraction
    best_win: Fraction | None
    win: Fraction | None
    complete: bool


@dataclass(frozen=True)
class CellFinding:
    """The verdict on one cell.

    A guess has a `risk`, a forced one a `comparison`, and a `missed` cell a `reason`, unless that was too hard.
    """

    cell: Cell
    verdict: str
    fatal: bool
    risk: Fraction | None = None
    missed: Cell | None = None
    reason: Explanation | None = None
    comparison: Comparison | None = None

    @property
    def complete(self) -> bool:
        """Whether it has all that its verdict calls for."""
        if self.verdict == "forced guess":
            return self.comparison is not None and self.comparison.complete
        lacks_risk = self.verdict in GUESSES and self.risk is None
        return not lacks_risk and (self.missed is None or self.reason is not None)


@dataclass(frozen=True)
class ReviewedMove:
    """Moves count from 1. A chord has a finding for each cell that it opens, and taking a flag away has none."""

    number: int
    step: RecordedStep
    findings: Sequence[CellFinding]
    shown: Sequence[Cell]


@dataclass(frozen=True)
class Review:
    """`outcome` is won, lost or stopped, and `board` the last position, without flags."""

    layout: Layout
    board: Board
    outcome: str
    moves: Sequence[ReviewedMove]
    notes: Sequence[str]

    @property
    def findings(self) -> list[CellFinding]:
        return [finding for move in self.moves for finding in move.findings]

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(finding.verdict for finding in self.findings)

    @property
    def complete(self) -> bool:
        """Whether every risk, comparison and reason was found within the limits."""
        return all(finding.complete for finding in self.findings)


def review(recording: Recording, *, timeout: float | None = None) -> Review:
    """Raises TooHard if the verdicts take longer than `timeout`. Each further search gets as long again."""
    replay = Replay(recording.layout, Deadline(timeout), flags_protect=recording.flags_protect)
    played = list(replay.play(recording.steps(replay)))
    moves = [
        ReviewedMove(number, step, _findings(judged, timeout), shown)
        for number, (step, judged, shown) in enumerate(played, 1)
    ]
    state, notes = replay.state, list(recording.notes)
    outcome = state.outcome
    if step := replay.off_board:
        notes.append(f"The review ends at line {step.line}, since {step.cell} is off the board.")
    if recording.outcome not in (None, outcome):
        notes.append(
            f"The file says that the game was {recording.outcome}, but its clicks do not lead there. "
            "Its program may treat clicks differently, so the verdicts are in doubt."
        )
    return Review(recording.layout, state.view.board(), outcome, moves, notes)


def _findings(judged: Sequence[Judged], timeout: float | None) -> list[CellFinding]:
    """The cells of one move share a position, which is counted once."""
    if all(move.verdict not in GUESSES and move.missed is None for move in judged):  # nearly every move
        return [CellFinding(move.cell, move.verdict, move.fatal) for move in judged]
    judge, why, best = Judge(judged[0].before, Deadline(timeout)), lru_cache(1)(explain), lru_cache(1)(_best_guess)
    findings = []
    for move in judged:
        finding = CellFinding(move.cell, move.verdict, move.fatal, missed=move.missed)
        if move.verdict in GUESSES:
            with suppress(TooHard):
                finding = replace(finding, risk=judge.risk(move.cell))
        if move.verdict == "forced guess" and finding.risk is not None:
            with suppress(TooHard):
                comparison = _compare(best(move.before, timeout=timeout), move.cell, finding.risk, Deadline(timeout))
                finding = replace(finding, comparison=comparison)
        if move.missed is not None:
            with suppress(TooHard):
                finding = replace(finding, reason=why(move.before, move.missed, timeout=timeout))
        findings.append(finding)
    return findings


def _best_guess(board: Board, *, timeout: float | None) -> Guess:
    return best_guess(board, work=WORK, timeout=timeout)


def _compare(best: Guess, cell: Cell, risk: Fraction, deadline: Deadline) -> Comparison:
    """How opening `cell`, at that `risk`, compares with `best`."""
    assert best.cell is not None
    win, complete = best.win, best.complete or best.win is not None
    if best.win is not None and cell != best.cell:
        assert best.layouts is not None
        try:
            won = _layouts_won(best.board, cell, deadline)
        except TooHard:
            won, complete = None, False
        win = None if won is None else Fraction(won, best.layouts)
    # Of several best cells, the player's own is the one to name.
    if win is not None and win == best.win:
        return Comparison(cell, risk, win, win, complete)
    return Comparison(best.cell, 1 - best.safety, best.win, win, complete)


def _layouts_won(board: Board, cell: Cell, deadline: Deadline) -> int | None:
    """How many layouts are won by opening `cell` and playing on perfectly, or None if the work runs out."""
    won = 0
    for clue in "012345678":
        after = board.with_cells({cell: clue})
        try:
            odds = probabilities(after, timeout=deadline)
        except Contradiction:
            continue
        if odds.layouts == 1:
            won += 1
        elif found := play_perfectly(after, odds, work=WORK, deadline=deadline):
            won += found.wins
        else:
            return None
    return won

"""A whole game's verdicts, with the risk of each guess, the best guess and the reason that was missed."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import prod

from ...analysis.explain import Explanation, explain
from ...analysis.guess import Guess, best_guess
from ...analysis.guess.perfect import DEFAULT_WORK, play_perfectly
from ...analysis.odds import probabilities
from ...core.board import Board, Cell
from ...core.errors import BoardError, Contradiction, TooHard
from ...core.layout import Layout
from ...core.limits import Deadline
from ..judging.verdicts import Judge
from ..referee import Judged
from .recordings import Recording
from .replaying import RecordedStep, Replay, ReplayedStep
from .scores import Scores, scores_of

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
    """Moves count from 1. A chord has a finding for each cell that it opens, and taking a flag away has none.

    `risk` is that of the whole move, and `least_risk` the least on the board. Both are 0 unless the move was a guess,
    and None if they were too hard.
    """

    number: int
    step: RecordedStep
    findings: Sequence[CellFinding]
    shown: Sequence[Cell]
    risk: Fraction | None = Fraction(0)
    least_risk: Fraction | None = Fraction(0)

    @property
    def fatal(self) -> bool:
        return any(finding.fatal for finding in self.findings)

    def has(self, verdict: str) -> bool:
        return any(finding.verdict == verdict for finding in self.findings)


@dataclass(frozen=True)
class Review:
    """`outcome` is won, lost or stopped, and `board` the last position, without flags."""

    layout: Layout
    board: Board
    outcome: str
    moves: Sequence[ReviewedMove]
    notes: Sequence[str]
    scores: Scores

    @property
    def luck(self) -> Fraction | None:
        """The product of the safeties of the guesses that were survived, or None if one was too hard."""
        risks = [move.risk for move in self.moves if not move.fatal]
        return None if None in risks else prod((1 - risk for risk in risks if risk), start=Fraction(1))

    @property
    def findings(self) -> list[CellFinding]:
        return [finding for move in self.moves for finding in move.findings]

    @property
    def verdicts(self) -> Counter[str]:
        return Counter(finding.verdict for finding in self.findings)

    @property
    def complete(self) -> bool:
        """Whether every risk, comparison and reason was found within the limits."""
        return all(finding.complete for finding in self.findings) and all(move.risk is not None for move in self.moves)


def review(recording: Recording, *, timeout: float | None = None) -> Review:
    """Raises TooHard if the verdicts take longer than `timeout`. Each further search gets as long again.

    Raises BoardError if the clicks do not lead to the game's own end, since the moves may then be other than they were.
    """
    replay = Replay(recording.layout, Deadline(timeout), flags_protect=recording.flags_protect)
    played = list(replay.play(recording.steps(replay)))
    _check_end(recording, replay.state.outcome)
    moves = [_reviewed(number, step, timeout) for number, step in enumerate(played, 1)]
    board, notes = replay.state.view.board(), list(recording.notes)
    if step := replay.off_board:
        notes.append(f"The review ends at line {step.line}, since {step.cell} is off the board.")
    if recording.mouse and recording.mouse.went_on:
        notes.append("The clicks go on after the end of the game, and those are left out.")
    scores = scores_of(recording.layout, board, recording.mouse)
    return Review(recording.layout, board, replay.state.outcome, moves, notes, scores)


def _check_end(recording: Recording, outcome: str) -> None:
    ours = "unfinished" if outcome == "stopped" else outcome
    if outcome not in recording.outcomes:
        stated = " or ".join(recording.outcomes)
        clash = f"the file says that the game was {stated}, but its clicks leave it {ours}"
    elif outcome == "lost" and recording.mouse and recording.mouse.went_on and recording.mouse.recorded.ends_with_game:
        clash = "the clicks in the file go on after they have lost the game"
    else:
        return
    raise BoardError(f"{clash}. Its program may treat clicks in a way that is not known here, so no move is judged")


def _reviewed(number: int, played: ReplayedStep, timeout: float | None) -> ReviewedMove:
    """The cells of one move share a position, which is counted once."""
    step, judged, shown = played
    guessed = [move.cell for move in judged if move.verdict in GUESSES]
    if not guessed and all(move.missed is None for move in judged):  # nearly every move
        return ReviewedMove(number, step, [CellFinding(move.cell, move.verdict, move.fatal) for move in judged], shown)
    judge = Judge(judged[0].before, Deadline(timeout))
    risks: tuple[Fraction | None, ...]
    try:
        risks = (judge.risk_of_any(guessed), judge.least_risk) if guessed else ()
    except TooHard:
        risks = None, None
    return ReviewedMove(number, step, _findings(judged, judge, timeout), shown, *risks)


def _findings(judged: Sequence[Judged], judge: Judge, timeout: float | None) -> list[CellFinding]:
    why, best = lru_cache(1)(explain), lru_cache(1)(_best_guess)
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

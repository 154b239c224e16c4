"""Marking a move log against a layout."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from ..analysis.explain import explain
from ..claims.coordinates import Coordinates
from ..claims.parsing import Ignored, MovesRead, locate, read_moves
from ..core.board import HIDDEN, Board, Cell, cells_showing
from ..core.errors import TooHard
from ..core.layout import Layout
from ..core.limits import Deadline
from ..core.phrases import counted
from ..game.referee import Judged
from ..game.review.logs import better_fit, chooses_first_click, opening_steps
from ..game.review.replaying import Replay, Step
from ..game.state import check_start
from .doubts import withheld_if_in_doubt
from .goals import Goals
from .model import FIRST_FEW, Kind, Mark, Remark
from .remarks import as_written, other_convention, quoting, with_own_cells, with_reading, with_reason
from .rubric import Terms
from .scoring import score_game

_Move = tuple[Step, Judged]


class _Fault(NamedTuple):
    """`before` is None for a move off the board, and `provable` is a cell that a needless hint passed up."""

    step: Step
    kind: str
    before: Board | None
    provable: Cell | None = None


class GameTask:
    kind: Kind = "game"

    def __init__(self, layout: Layout, timeout: float | None) -> None:
        check_start(layout)
        self._layout, self._timeout = layout, timeout
        self._goals = Goals(layout, timeout)

    def prepare(self, terms: Terms) -> list[str]:
        return self._goals.warnings(terms)

    def mark(self, blank: Mark, data: bytes, terms: Terms) -> Mark:
        layout, read = self._layout, read_moves(data, terms.dialect, timeout=self._timeout)
        coordinates = Coordinates() if read.ours else terms.coordinates
        deadline = Deadline(self._timeout)
        steps = opening_steps(read, coordinates, layout, deadline)
        replay = Replay(layout, deadline, level=terms.level, window=terms.window)
        if layout.start is not None and not _replaces_start(steps, layout.start, terms):
            list(replay.play([Step("open", layout.start)]))
        # A mine scores 0 whatever could have been proved, so no search is spent on it, and none can time out.
        safe = takewhile(lambda step: step.cell not in layout.mines, steps)
        moves = [(played.step, judged) for played in replay.play(safe) for judged in played.judged]
        made, board = Counter(_kind(judged) for _, judged in moves), replay.state.view.board()
        opened, missed, on_goal = self._goals.progress(frozenset(cells_showing(board, HIDDEN)) - layout.mines, terms)
        noun = "deducible cell" if terms.goal == "deduce" else "safe cell"
        score, summary = score_game(opened, opened + len(missed), made["guess"], made["needless hint"], terms, noun)
        summary = " ".join([summary, *on_goal])
        fatal = replay.off_board or next((s for s in steps if s.cell in layout.mines and not replay.state.over), None)
        if fatal:
            score, summary = Fraction(0), f"The move on line {fatal.line} was fatal, which makes the score 0."
        better = better_fit(read, coordinates, layout, Deadline(self._timeout)) if fatal and not read.ours else None
        faults = list(_first_faults(moves))
        if fatal:
            faults.append(_Fault(fatal, "fatal", None if replay.off_board else board))
        mark = with_reading(blank, read)
        mark = replace(
            mark,
            score=score,
            summary=summary,
            correct=_cells(moves, "proved"),
            unproven=_cells(moves, "guess"),
            wrong=frozenset([fatal.cell] if fatal else []),
            missed=missed,
            hints=made["hint"] + made["needless hint"],
            needless_hints=made["needless hint"],
            board=board,
            remarks=[quoting(self._remark(fault, coordinates), _source(read, fault.step)) for fault in faults],
            notes=[*mark.notes, *self._flag_notes(read, coordinates)],
        )
        return withheld_if_in_doubt(mark, read, terms, [other_convention(better, coordinates)] if better else [])

    def _flag_notes(self, read: MovesRead, coordinates: Coordinates) -> list[str]:
        last = {pair: action for _, action, pair in read.moves if pair and action in ("flag", "unflag")}
        flags = {locate(pair, coordinates, self._layout.height) for pair, action in last.items() if action == "flag"}
        misplaced = len(flags - self._layout.mines)
        return [f"{misplaced} of {counted(len(flags), 'flag')} had no mine; flags do not count"] if misplaced else []

    def _remark(self, fault: _Fault, coordinates: Coordinates) -> Remark:
        (_, cell, line), verdict, before, provable = fault
        named = as_written(cell, self._layout.height, coordinates)
        if before is None:
            return Remark("fatal", [f"Line {line} opens {named}, which is off the board."])
        try:
            why = explain(before, provable or cell, timeout=self._timeout)
        except TooHard:
            why = None
        if verdict == "needless hint":
            sentence = f"Line {line} takes a hint, though {provable} was provably safe."
            sentence = with_own_cells(sentence, self._layout.height, coordinates)
            return with_reason(Remark("needless hint", [sentence], before, provable), why, coordinates)
        if verdict == "fatal":
            remark = Remark("fatal", [f"Line {line} opens {named}, a mine."], before, cell, counterexample=self._layout)
            return with_reason(remark, why, coordinates)
        sentence = f"Line {line} opens {named}, a lucky guess: a layout with a mine there fitted the board too."
        return Remark("guess", [sentence], before, cell, counterexample=why.with_mine if why else None)


def _replaces_start(steps: Sequence[Step], start: Cell, terms: Terms) -> bool:
    """Whether the first click is left to the log. What is to be deduced follows from `start`, so no other will do."""
    if terms.goal == "deduce":
        return bool(steps) and steps[0].action == "hint" and steps[0].cell == start
    return chooses_first_click(steps)


def _source(read: MovesRead, step: Step) -> Sequence[Ignored]:
    """The text of a line with moves. In our own JSON one line holds the whole game, and would show nothing."""
    return () if read.ours else read.source(next(move for move in read.moves if move.line == step.line))


def _kind(judged: Judged) -> str:
    """The referee's verdict as far as a mark cares: a guess is a guess, whether or not it was forced."""
    return "guess" if judged.verdict in ("forced guess", "needless guess") else judged.verdict


def _first_faults(moves: Sequence[_Move]) -> Iterator[_Fault]:
    seen = Counter[str]()
    for step, judged in moves:
        seen[kind := _kind(judged)] += 1
        if kind in ("guess", "needless hint") and seen[kind] <= FIRST_FEW:
            yield _Fault(step, kind, judged.before, judged.missed if kind == "needless hint" else None)


def _cells(moves: Sequence[_Move], kind: str) -> frozenset[Cell]:
    return frozenset(step.cell for step, judged in moves if _kind(judged) == kind)

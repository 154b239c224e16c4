"""Marking a move log against a layout.

The rubric's goal says which cells count: all safe cells ("win"), or those that the level can deduce ("deduce").
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from ..analysis.explain import explain
from ..analysis.forced_cells import solve
from ..claims.coordinates import Coordinates
from ..claims.parsing import Dialect, Ignored, MovesRead, Read, locate, read_moves
from ..claims.parsing.moves import Logged
from ..core.board import HIDDEN, Board, Cell, cells_showing, redrawn
from ..core.errors import TooHard, UsageError
from ..core.layout import Layout
from ..core.limits import Deadline
from ..core.phrases import counted
from ..game.reach import Reach, reach
from ..game.referee import Judged
from ..game.review.replaying import RecordedStep, Replay, ReplayedStep, chooses_first_click, opening_steps
from ..game.state import check_start
from .conventions import Fit, fits_of
from .marking import (
    ProvisionalMark,
    Task,
    doubts_of_reading,
    in_our_terms,
    with_lines,
    with_own_name,
    with_own_name_in_full,
    with_reading,
    with_reason,
)
from .model import FIRST_FEW, Items, Mark, Remark, TaskKind
from .programs.model import Run
from .programs.program import GameRecord, GameTrial
from .programs.running import BoardTrials
from .rubric import Terms
from .scoring import score_game

_GOAL_ADVICE = (
    'In the rubric, say goal = "deduce" to mark only what can be deduced, or goal = "win" to mark every safe cell'
)


_Move = tuple[RecordedStep, Judged]


class Progress(NamedTuple):
    """The cells that count: those that were `opened`, and the `missed`. `remarks` are for the student."""

    opened: Set[Cell]
    missed: Set[Cell]
    remarks: tuple[str, ...] = ()


class _BadMove(NamedTuple):
    """`before` is None for a move off the board, and `provable` is a cell that a needless move passed up."""

    step: RecordedStep
    kind: str
    before: Board | None
    provable: Cell | None = None


class _ReplayedLog(NamedTuple):
    """A log, replayed up to its `fatal` move if it has one. `board` is the position at that point."""

    score: Fraction
    summary: str
    moves: Sequence[_Move]
    board: Board
    missed: Set[Cell]
    fatal: _BadMove | None

    @property
    def fit(self) -> Fit:
        unproved = len(_cells(self.moves, "guess")) + bool(self.fatal)
        return Fit(self.score, len(_cells(self.moves, "proved")) - unproved)


class _GameKind(TaskKind):
    name = "game"
    board_varies = True
    usual_line = "open (2, 5)"
    # Without "missed": what a lost game leaves hidden says nothing about those cells.
    fault_headings = (("wrong", "Fatal"), ("unproven", "Guessed"))
    meanings = (("open", "it opens the cell"), ("flag", "it flags the cell"))

    def read(self, text: str, dialect: Dialect) -> Read:
        return read_moves(text, dialect)

    def drawing(self, mark: Mark, verdicts: Mapping[str, Items]) -> tuple[str, Mapping[str, Items]]:
        signs = {"left": mark.missed, "proved": mark.correct, "guess": mark.unproven, "fatal": mark.wrong}
        return "The end of the game", signs

    def counts(self, mark: Mark) -> Mapping[str, object]:
        return {"hints": mark.hints, "needless_hints": mark.needless_hints}


class GameTask(Task):
    kind: TaskKind = _GameKind()

    def __init__(self, layout: Layout, name: str, timeout: float | None) -> None:
        check_start(layout)
        self._name = name
        self._layout, self._timeout = layout, timeout
        self._goals = _Goals(layout, timeout)

    def prepare(self, terms: Terms) -> list[str]:
        return self._goals.warnings(terms)

    def trials(self, terms: Terms, *, python: bool) -> BoardTrials:
        return BoardTrials([GameTrial(self._layout, 0, self._name, terms.seconds_for_a_game)])

    def mark_runs(self, blank: Mark, runs: Sequence[Run], terms: Terms) -> ProvisionalMark:
        record, terms = GameRecord(*runs[0].answer), in_our_terms(terms)
        moves = [Logged(number, action, (row, col)) for number, (action, (row, col)) in enumerate(record.moves, 1)]
        given = [Logged(0, "hint", self._layout.start)] if self._layout.start else []  # as the table counts it
        read = MovesRead(moves=[*given, *moves], ours=True, empty=not moves, notes=(), ignored=(), ignored_count=0)
        mark = self._marked(blank, read, None, terms).mark
        if record.must_win:
            won = record.outcome == "won"
            summary = f"The game was {'won' if won else 'not won'}, which by the course's rules is all that counts."
            mark = replace(mark, score=Fraction(won), summary=summary)
        return ProvisionalMark(mark)

    def mark(self, blank: Mark, data: bytes, terms: Terms) -> ProvisionalMark:
        def read_as(dialect: Dialect) -> MovesRead:
            return read_moves(data, dialect, deadline=Deadline(self._timeout))

        return self._marked(blank, read_as(terms.dialect), read_as, terms)

    def _marked(
        self, blank: Mark, read: MovesRead, read_as: Callable[[Dialect], MovesRead] | None, terms: Terms
    ) -> ProvisionalMark:
        """Without `read_as`, the moves are those of a game that we ran, and are numbered in the place of lines."""
        unit = "Line" if read_as else "Move"
        coordinates = Coordinates() if read.ours else terms.coordinates
        game = self._replayed(read, coordinates, terms, unit)
        score, summary, moves, board, missed, fatal = game
        made = Counter(_kind_of_move(judged) for _, judged in moves)
        faults = [*_first_faults(moves), *([fatal] if fatal else [])]
        mark = with_reading(blank, read)
        mark = replace(
            mark,
            score=score,
            summary=summary,
            correct=_cells(moves, "proved"),
            unproven=_cells(moves, "guess"),
            wrong=frozenset([fatal.step.cell] if fatal else []),
            missed=missed,
            hints=made["hint"] + made["needless hint"],
            needless_hints=made["needless hint"],
            board=board,
            coordinates=None if read.ours else coordinates,
            remarks=[with_lines(self._remark(fault, coordinates, unit), _source(read, fault.step)) for fault in faults],
            notes=[*mark.notes, *self._flag_notes(read, coordinates)],
        )

        def fit(log: MovesRead, other: Coordinates) -> Fit:
            return self._replayed(log, other, terms).fit

        pairs = (move.pair for move in read.moves)
        fits = None if read.ours or read_as is None else fits_of(self.kind, terms, read, game.fit, pairs, read_as, fit)
        return ProvisionalMark(mark, list(doubts_of_reading(read, score)), fits)

    def _replayed(self, read: MovesRead, coordinates: Coordinates, terms: Terms, unit: str = "Line") -> _ReplayedLog:
        layout, deadline = self._layout, Deadline(self._timeout)
        steps = opening_steps(read, coordinates, layout, deadline)
        replay = Replay(layout, deadline, level=terms.level, window=terms.window)
        if layout.start is not None and not _replaces_start(steps, layout.start, terms):
            list(replay.play([RecordedStep("open", layout.start)]))
        # A mine scores 0 whatever could have been proved, so no search is spent on it, and none can time out.
        played = list(replay.play(takewhile(lambda step: step.cell not in layout.mines, steps)))
        moves, board = [(each.step, judged) for each in played for judged in each.judged], replay.state.view.board()
        # The first click, a forced guess and a needed hint take no reasoning, so their cells do not count either way.
        chosen = [each for each in played if each.judged[0].verdict not in ("opening", "forced guess", "hint")]
        hidden = frozenset(cells_showing(board, HIDDEN)) - layout.mines
        opened, missed, on_goal = self._goals.progress({cell for each in chosen for cell in each.shown}, hidden, terms)
        fatal = replay.off_board or next((s for s in steps if s.cell in layout.mines and not replay.state.over), None)
        if fatal:
            summary = (
                f"{'The move on line' if unit == 'Line' else unit} {fatal.line} was fatal, which makes the score 0."
            )
            fault = _BadMove(fatal, "fatal", None if replay.off_board else board)
            return _ReplayedLog(Fraction(0), summary, moves, board, missed, fault)
        unearned = len(opened & _unearned(chosen, terms, deadline))
        made, to_open = Counter(_kind_of_move(judged) for _, judged in moves), len(opened) + len(missed)
        score, summary = score_game(len(opened), unearned, to_open, made["guess"], made["needless hint"], terms)
        return _ReplayedLog(score, " ".join([summary, *on_goal]), moves, board, missed, None)

    def _flag_notes(self, read: MovesRead, coordinates: Coordinates) -> list[str]:
        last = {pair: action for _, action, pair in read.moves if pair and action in ("flag", "unflag")}
        flags = {locate(pair, coordinates, self._layout.height) for pair, action in last.items() if action == "flag"}
        misplaced = len(flags - self._layout.mines)
        return [f"{misplaced} of {counted(len(flags), 'flag')} had no mine; flags do not count"] if misplaced else []

    def _remark(self, fault: _BadMove, coordinates: Coordinates, unit: str) -> Remark:
        (_, cell, line), verdict, before, provable = fault
        named = with_own_name_in_full(cell, self._layout.height, coordinates)
        if before is None:
            return Remark("fatal", [f"{unit} {line} opens {named}, which is off the board."])
        try:
            why = explain(before, provable if provable and verdict == "needless hint" else cell, timeout=self._timeout)
        except TooHard:
            why = None
        if verdict == "needless hint":
            safe = provable and with_own_name(provable, self._layout.height, coordinates)
            sentence = f"{unit} {line} takes a hint, though {safe} was provably safe."
            return with_reason(Remark("needless hint", [sentence], before, provable), why, coordinates)
        if verdict == "fatal":
            remark = Remark(
                "fatal", [f"{unit} {line} opens {named}, a mine."], before, cell, counterexample=self._layout
            )
            return with_reason(remark, why, coordinates)
        sentences = [f"{unit} {line} opens {named}, a lucky guess: a layout with a mine there fitted the board too."]
        if provable:
            safe = with_own_name_in_full(provable, self._layout.height, coordinates)
            sentences.append(f"It was needless: {safe} was provably safe.")
        return Remark("guess", sentences, before, cell, counterexample=why.with_mine if why else None)


class _Goals:
    """Which cells count on one layout, under either goal."""

    def __init__(self, layout: Layout, timeout: float | None) -> None:
        self._layout, self._timeout = layout, timeout
        self._reach, self._on_winning = cache(self._find_reach), cache(self._warnings_on_winning)

    def warnings(self, terms: Terms) -> list[str]:
        """What the instructor should know before grading. Raises UsageError if the goal does not suit the layout."""
        if terms.goal is None:
            return self._on_winning(terms.level, terms.window)
        if terms.goal == "deduce" and not self._reach(terms.level, terms.window).deduced:
            return [f"level {terms.level} deduces nothing after the first click, so doing nothing earns full marks"]
        return []

    def progress(self, opened: Set[Cell], hidden: Set[Cell], terms: Terms) -> Progress:
        """How far a game got that `opened` these safe cells by choice, and left those `hidden`."""
        if terms.goal != "deduce":
            return Progress(opened, hidden)
        _, deduced, beyond = self._reach(terms.level, terms.window)
        missed, extra = deduced & hidden, len(beyond - hidden)
        remarks = [f"The cells that count are those that level {terms.level} can deduce after the first click."]
        if extra:
            remarks.append(f"You opened {counted(extra, 'cell')} beyond those, for no extra marks.")
        elif beyond and not missed:
            remarks.append("You opened them all, and were right to stop there.")
        return Progress(deduced & opened, missed, tuple(remarks))

    def _find_reach(self, level: str, window: int) -> Reach:
        if self._layout.start is None:
            # Measured from a click of their own, a student who opened one dead end would have done all there was.
            raise UsageError('goal = "deduce" needs the same first click for all: add a line such as "start: 0,0"')
        return reach(self._layout, self._layout.start, level, window, Deadline(self._timeout))

    def _warnings_on_winning(self, level: str, window: int) -> list[str]:
        if self._layout.start is None:
            return [
                "whether the layout can be won without a guess depends on each student's first click. Give it a line "
                'such as "start: 0,0", or say goal = "win" in the rubric'
            ]
        try:
            opening, deduced, beyond = self._reach(level, window)
        except TooHard:
            return [f"finding out whether the layout can be won without a guess took too long. {_GOAL_ADVICE}"]
        if not beyond:
            return []
        reached = len(opening) + len(deduced)
        return [
            f"the layout cannot be won without a guess or a hint at level {level}: perfect play opens {reached} of "
            f"{reached + len(beyond)} safe cells, and a lucky guesser scores more. {_GOAL_ADVICE}"
        ]


def _unearned(played: Sequence[ReplayedStep], terms: Terms, deadline: Deadline) -> set[Cell]:
    """The cells that needless moves opened, and those that could be proved only with the clues found that way."""
    unearned: set[Cell] = set()
    borrowed: set[Cell] = set()  # the unearned cells that the player's other clues do not prove safe yet
    for step, (move,), shown in played:
        earns = not _earns_nothing(move, terms, deadline)
        while move.verdict == "proved" and borrowed:
            without = Board(redrawn(move.before, {HIDDEN: borrowed}), move.before.total_mines)
            safe = solve(without, timeout=deadline).safe
            if borrowed.isdisjoint(safe):
                earns = step.cell in safe
                break
            borrowed.difference_update(safe)
        if not earns:
            unearned.update(shown)
            borrowed.update(shown)
    return unearned


def _earns_nothing(move: Judged, terms: Terms, deadline: Deadline) -> bool:
    """Whether a move was needless, unless the rubric has a penalty for it: no move is punished twice."""
    if move.verdict == "needless hint" and terms.hint_penalty is None:
        # Many courses' solvers ignore the total and take a hint instead. Only the instructor can rule that out.
        return terms.level_stated or bool(solve(move.before, level="clues", timeout=deadline).safe)
    return move.verdict == "needless guess" and terms.guess_penalty is None


def _replaces_start(steps: Sequence[RecordedStep], start: Cell, terms: Terms) -> bool:
    """Whether the log makes its own first click. With the goal "deduce" that must be `start`, which sets the task."""
    if terms.goal == "deduce":
        return bool(steps) and steps[0].action == "hint" and steps[0].cell == start
    return chooses_first_click(steps)


def _source(read: MovesRead, step: RecordedStep) -> Sequence[Ignored]:
    """The text of a line with moves. In our own JSON one line holds the whole game, and would show nothing."""
    return () if read.ours else read.source(next(move for move in read.moves if move.line == step.line))


def _kind_of_move(judged: Judged) -> str:
    """The referee's verdict, with forced and needless guesses as one kind."""
    return "guess" if judged.verdict in ("forced guess", "needless guess") else judged.verdict


def _first_faults(moves: Sequence[_Move]) -> Iterator[_BadMove]:
    seen = Counter[str]()
    for step, judged in moves:
        seen[kind := _kind_of_move(judged)] += 1
        if kind in ("guess", "needless hint") and seen[kind] <= FIRST_FEW:
            yield _BadMove(step, kind, judged.before, judged.missed)


def _cells(moves: Sequence[_Move], kind: str) -> frozenset[Cell]:
    return frozenset(step.cell for step, judged in moves if _kind_of_move(judged) == kind)

"""The vocabulary of grading: what was handed in, and what it was worth."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from ..analysis.explain.steps import Step
from ..claims.coordinates import Coordinates
from ..claims.parsing import Dialect, Ignored, NotUnderstood, Read
from ..core.board import Board, Cell
from ..core.layout import Layout
from ..formats.problems import StatedProblem

Status = Literal["graded", "empty", "failed", "missing", "unreadable", "too_large", "withheld"]

Items = Set[Cell | int]
"""Cells, or the variables of a problem."""

VISIBILITIES = ("hidden", "after_published", "after_due_date", "visible")
"""When Gradescope shows a student the results, from never to at once."""

FIRST_FEW = 3
"""How many faults of each kind are explained on one board."""


class Handed(NamedTuple):
    """A student's file for one board. `load` raises TooLarge past a limit, and BoardError for any other failure."""

    name: str  # for people; it names no other student
    load: Callable[[], bytes]
    late: bool = False
    notes: Sequence[str] = ()  # such as which earlier attempts it replaces


@dataclass(frozen=True)
class Student:
    """`key` is unique in the class. The rubric may name a student by it, by `name` or by any of `ids`."""

    key: str
    name: str
    ids: Sequence[str] = ()
    files: Mapping[str, Handed] = field(default_factory=dict)  # by board
    review: Sequence[str] = ()  # what a person should look at, such as files that match no board
    # The lines of `review` that withhold scores, each with the boards that wait for it.
    holds: Mapping[str, Sequence[str]] = field(default_factory=dict)


class Remark(NamedTuple):
    """One fault, explained. Many students share the same objects.

    A remark with a `board` has a picture: `cell`, the `clues` that decide it, and the mines of `counterexample`.
    """

    kind: Literal["wrong", "unproven", "missed", "guess", "fatal", "needless hint"]
    sentences: Sequence[str]
    board: Board | None = None
    cell: Cell | None = None
    clues: Set[Cell] = frozenset()
    counterexample: Layout | None = None
    lines: Sequence[Ignored] = ()  # those of the student's file that are behind it
    steps: Sequence[Step] = ()  # what follows the sentences, with the student's coordinates in its text


class GameFigure(NamedTuple):
    """A measure of many games. `key` and `value` are for grades.json, and the rest is a row of the student's page."""

    key: str
    value: float | None
    label: str
    shown: str
    ours: str
    wanted: str


class Bug(NamedTuple):
    """A known bug. `sign` is a fact about the student's answer, and `advice` is about its usual cause."""

    name: str
    sign: str
    advice: str


@dataclass(frozen=True, kw_only=True)
class Mark:
    """One student on one board. `score` is from 0 to 1, or None if a person must decide.

    The sets hold cells, or variables for a problem. In a game, `correct` are the proved moves, `unproven` the
    lucky guesses, `wrong` the fatal move and `missed` the safe cells left hidden. `board` is the position, or the
    end of the game, and `safe` and `mines` are the claims on it; for a problem they are the false and the true.
    """

    name: str
    kind: "TaskKind"
    level: str
    points: Fraction
    status: Status
    status_as_read: Status | None = None  # before the score was withheld
    score: Fraction | None
    summary: str  # how the score came about, or why there is none
    advice: str = ""  # what was looked for and what to do, where there was no proper answer
    correct: Items = frozenset()
    missed: Items = frozenset()
    unproven: Items = frozenset()
    wrong: Items = frozenset()
    beyond: Items = frozenset()
    hints: int = 0
    needless_hints: int = 0
    board: Board | None = None
    problem: StatedProblem | None = None
    safe: Items = frozenset()
    mines: Items = frozenset()
    remarks: Sequence[Remark] = ()  # the first few of each kind
    file: str | None = None
    late: bool = False
    coordinates: Coordinates | None = None  # declared for this board; None unless the answer is the student's own text
    better_settings: Mapping[str, object] = field(default_factory=dict)  # the rubric's keys for a better convention
    notes: Sequence[str] = ()  # how the file was chosen and read
    ignored: Sequence[Ignored] = ()  # the first of `ignored_count`
    ignored_count: int = 0
    visibility: str = "after_published"
    not_understood: Sequence[NotUnderstood] = ()  # the first few
    bug: Bug | None = None
    review: Sequence[str] = ()  # what a person should look at
    ran: bool = False  # whether the student hands in a program for us to run, and not a file of its output
    failure: str = ""  # how the program failed, where the summary does not say so
    details: str = ""  # the lines of its code or its output that go with a failure
    figures: Sequence[GameFigure] = ()

    @property
    def answered(self) -> bool:
        """Whether an answer was read, if only an empty one."""
        return (self.status_as_read or self.status) in ("graded", "empty")

    @property
    def unmarked(self) -> bool:
        """Whether there are no marks even to withhold."""
        return self.score is None and self.status != "withheld"

    @property
    def concerns(self) -> list[str]:
        """What a person should look at, with the cause if the file could not be marked."""
        return [*[self.summary] * self.unmarked, *self.review]


@dataclass(frozen=True)
class Grade:
    """One student on all boards. `page` is the name of their feedback file."""

    student: Student
    coordinates: Coordinates
    marks: Sequence[Mark]
    page: str

    @property
    def possible(self) -> Fraction:
        return sum((mark.points for mark in self.marks), Fraction())

    @property
    def points_so_far(self) -> Fraction:
        return sum((mark.points * (mark.score or 0) for mark in self.marks), Fraction())

    @property
    def score(self) -> Fraction | None:
        """The share of all points, or None while a board that is worth any waits for a person."""
        if any(mark.score is None and mark.points for mark in self.marks):
            return None
        return self.points_so_far / self.possible

    @property
    def late(self) -> bool:
        return any(mark.late for mark in self.marks)

    @property
    def ran(self) -> bool:
        return any(mark.ran for mark in self.marks)

    @property
    def boards_by_coordinates(self) -> dict[Coordinates, list[Mark]]:
        """The boards on which the student's text names cells, by the coordinates that were declared for them."""
        boards: dict[Coordinates, list[Mark]] = {}
        for mark in self.marks:
            if mark.coordinates is not None and mark.kind.has_board:
                boards.setdefault(mark.coordinates, []).append(mark)
        return boards

    @property
    def status(self) -> Status:
        """The status of a board that has no score; else the one that all boards share; else "graded"."""
        statuses = [mark.status for mark in self.marks if mark.score is None] or [mark.status for mark in self.marks]
        return statuses[0] if len(set(statuses)) == 1 or self.score is None else "graded"


class TaskKind:
    """How one kind of task presents itself, so that pages and exports need not know which kinds there are.

    Each task's module has a subclass, and pages/ has a template of its `name` that shows a student's result.
    """

    name: str
    item = "Cell"  # what claims are about
    has_board = True  # so that a level and coordinates apply
    board_varies = False  # each student's mark holds another position
    usual_line: str  # an example of an answer
    # What a pattern in the rubric may mean, each with the condition for choosing it.
    meanings: Sequence[tuple[str, str]]
    # The sets of a mark that the class report counts, each with the heading of its column.
    fault_headings: Sequence[tuple[str, str]] = (("wrong", "Wrong"), ("unproven", "Unproven"), ("missed", "Missed"))

    def read(self, text: str, dialect: Dialect) -> Read:
        """`text` as an answer to any task of this kind. Raises NoAnswer if it holds none."""
        raise NotImplementedError(f"a {self.name} has no answer in writing")

    def templates(self, shape: str) -> Iterator[tuple[str, str]]:
        """The `shape` of a line with its cell marked, if it seems to have one, and what that takes for granted."""
        if "{cells}" in shape:
            before, cells, after = shape.partition("{cells}")
            yield before + cells + after.replace("{cells}", "{any}"), " (the first)" * ("{cells}" in after)
        elif shape.count("{n},{n}") == 1:
            yield shape.replace("{n},{n}", "{cells}"), ""
        elif shape.count("{n}") == 2:
            yield shape.replace("{n}", "{row}", 1).replace("{n}", "{col}"), ", and the row comes first"

    def drawing(self, mark: Mark, verdicts: Mapping[str, Items]) -> tuple[str, Mapping[str, Items]]:
        """The title of the picture of `mark.board`, and the cells that get each sign of render/signs.py."""
        return "The board", verdicts

    def counts(self, mark: Mark) -> Mapping[str, object]:
        """What grades.json counts beside the five verdicts."""
        return {}

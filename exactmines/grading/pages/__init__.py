"""The HTML pages: feedback for each student, and a report on the class. Each is one file, without scripts."""

import heapq
import re
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from fractions import Fraction
from functools import cache, lru_cache, partial
from hashlib import sha256
from statistics import mean, median
from typing import Any, NamedTuple, cast

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...claims.coordinates import Coordinates
from ...core.board import HIDDEN, Board, Cell
from ...core.layout import Layout
from ...core.phrases import counted, printable, score_percent, short_number, unbroken
from ...render.drawing import PAGE, Picture, close_up, ground, on_board, overview, picture
from ..concerns import Gathered, board_concerns, gathered, repeated_failures, settling_entry, which_boards
from ..marking import with_own_name
from ..model import Grade, Items, Mark, Remark, TaskKind
from ..shapes import shapes

STATUSES = {
    "graded": "Graded",
    "empty": "Empty",
    "failed": "Failed",
    "missing": "Missing",
    "unreadable": "Unreadable",
    "too_large": "Too large",
    "withheld": "Withheld",
}

# Controls, the marks that turn text around, and what UTF-8 cannot hold. Joiners and odd spaces belong in names.
_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


LEVELS_IN_WORDS = {
    "zeros": "what a neighbouring 0 proves",
    "count": "what one clue proves by itself, with the flags around it",
    "subset": "what follows, step by step, from single clues and from taking one clue's cells out of another's",
    "window": "what the clues in a small square around a cell prove about it",
    "clues": "what all the clues prove together, without the total of mines",
    "total": "what all the clues prove together, with the total of mines if the board gives it",
}


_LETTERS = "ABCDEFGH"  # for the hardest cells of a board; render/signs.py has a sign for each
_MOST_SHAPES = 20
_FEW_BOARDS = 6  # with more, the report numbers them, and a student's page folds away those with full marks
_FAULTS = ("wrong", "unproven", "missed")


__all__ = ["Pages", "class_report"]


class _Figures(NamedTuple):
    """The pictures of a remark: the cell's surroundings, and all of a counterexample that reaches beyond them."""

    near: Picture | None = None
    whole: Picture | None = None


class _Section(NamedTuple):
    """One board. `verdicts` share no cell, and `outside` are the claims that are not on the board."""

    mark: Mark
    verdicts: dict[str, Items]
    outside: Items
    picture: Picture | None
    remarks: Sequence[tuple[Remark, _Figures]]


class _HardItem(NamedTuple):
    """A cell or variable, and how many students made each fault on it."""

    letter: str
    item: Cell | int
    counts: dict[str, int]


class _BoardSummary(NamedTuple):
    """The class on one board. The mean is over the marks that have a score."""

    name: str
    kind: TaskKind
    mean: Fraction | None
    statuses: Counter[str]
    hardest: Sequence[_HardItem]
    picture: Picture | None


class _Concern(NamedTuple):
    """A row of "Needs a look". A student's last row has the `entry` for the rubric that settles them all."""

    grade: Grade
    marks: Sequence[Mark]
    reasons: Sequence[str]
    entry: str = ""


class _Lead(NamedTuple):
    """What holds for several boards, and so is said once, at the top of a student's page."""

    failures: Sequence[Gathered]  # of boards with no answer
    crashes: Sequence[Gathered]  # in some of a board's runs
    bugs: Sequence[Gathered]
    review: Sequence[Gathered]
    notes: Sequence[str]  # on how the program was chosen
    level: str | None

    @property
    def failed_boards(self) -> set[str]:
        return {mark.name for group in self.failures for mark in group.marks}


class Pages:
    """Writes feedback pages, and keeps the latest drawings that students have in common."""

    def __init__(self) -> None:
        self._ground = lru_cache(maxsize=256)(ground)
        self._shared_figures = lru_cache(maxsize=8192)(self._figures)

    def student(self, grade: Grade) -> bytes:
        """The page, in UTF-8. It does not depend on the pages before it."""
        lead = _lead(grade)
        # A file has its own name and lines to show. Any other board of a repeated failure has nothing to add.
        anchors = {
            mark.name: f"failure-{number}"
            for number, group in enumerate(lead.failures, 1)
            for mark in group.marks
            if mark.ran or mark.file is None
        }
        sections = [self._section(mark) for mark in grade.marks if mark.name not in anchors]
        anchors |= {section.mark.name: f"board-{number}" for number, section in enumerate(sections, 1)}
        pictures = [section.picture for section in sections]
        pictures += [figures.whole for section in sections for _, figures in section.remarks]
        return _rendered(
            "feedback.html",
            grade=grade,
            lead=lead,
            anchors=anchors,
            sections=sections,
            grounds={drawn.ground.id: drawn.ground for drawn in pictures if drawn}.values(),
            with_own_name=with_own_name,
            levels=LEVELS_IN_WORDS,
            our_coordinates=Coordinates(),
        )

    def _section(self, mark: Mark) -> _Section:
        # To keep the drawings of a board that no other student has would only fill the memory.
        figures = self._figures if mark.kind.board_varies else self._shared_figures
        remarks = [
            (remark, figures(remark.board, remark.cell, frozenset(remark.clues), remark.counterexample))
            for remark in mark.remarks
        ]
        verdicts = {
            "wrong": mark.wrong,
            "unproven": mark.unproven,
            "missed": mark.missed,
            "correct": mark.correct - mark.beyond,
            "beyond": mark.beyond,
        }
        if mark.board is None or not mark.answered:
            return _Section(mark, verdicts, frozenset(), None, remarks)
        outside = {cell for cell in _cells(mark.wrong) if not on_board(mark.board, cell)}
        verdicts["wrong"] = mark.wrong - outside
        return _Section(mark, verdicts, outside, self._claims(mark, mark.board, verdicts), remarks)

    def _claims(self, mark: Mark, board: Board, verdicts: dict[str, Items]) -> Picture:
        window = overview(board, next((min(_cells(cells)) for cells in verdicts.values() if cells), (0, 0)))
        title, signs = mark.kind.drawing(mark, verdicts)
        base = ground(board, window) if mark.kind.board_varies else self._ground(board, window)
        return picture(base, {sign: _cells(cells) for sign, cells in signs.items()}, title, shared=True)

    def _figures(self, board: Board | None, cell: Cell | None, clues: Set[Cell], layout: Layout | None) -> _Figures:
        if board is None or cell is None or not on_board(board, cell):
            return _Figures()
        mines = [(r, c) for r, c in layout.mines if board.rows[r][c] == HIDDEN] if layout else []
        zeros = [(r, c) for r, c in clues if board.rows[r][c] == "0"]  # blank elsewhere, but the reason names them
        layers = {"lit": clues, "b0": zeros, "mine": mines, "focus": [cell]}
        window = close_up(board, cell, clues, margin=2 if clues else 3)
        near = picture(ground(board, window), layers, f"Around {cell}", shared=False)
        if layout is None or not near.ground.cropped:
            return _Figures(near)
        base = self._ground(board, overview(board, cell))
        return _Figures(near, picture(base, {"mine": mines, "focus": [cell]}, "The whole layout", shared=True))


def class_report(grades: Iterable[Grade], *, notes: Sequence[str], strays: Sequence[str]) -> bytes:
    """The page, in UTF-8. It links to each student's page in the folder `feedback` beside it.

    `notes` are about the whole class, and `strays` are the files that belong to no student or board.
    """
    grades = list(grades)
    by_board = defaultdict(list)
    for grade in grades:
        for mark in grade.marks:
            by_board[mark.name].append(mark)
    totals = [grade.score for grade in grades]
    scores = [score for score in totals if score is not None]
    unread, other_shapes = shapes(grades, _MOST_SHAPES)
    return _rendered(
        "report.html",
        students=list(zip(grades, totals)),
        ran=any(grade.ran for grade in grades),
        scored=len(scores),
        mean=mean(scores) if scores else None,
        median=median(scores) if scores else None,
        bars=_bars(scores),
        boards=[_board_summary(marks) for marks in by_board.values()],
        concerns=[concern for grade in grades for concern in _concerns(grade)],
        shapes=unread,
        other_shapes=other_shapes,
        bugs=_bugs(grades),
        late=[grade for grade in grades if grade.late],
        notes=notes,
        strays=strays,
        grounds=(),
    )


def percent(share: Fraction | None) -> str:
    return "no score" if share is None else score_percent(share)


def points(earned: Fraction, possible: Fraction) -> str:
    """`7.25 of 10`."""
    return f"{short_number(earned, 2, most=possible)} of {short_number(possible, 2)}"


def lowest(items: Collection[Any], most: int) -> list[Any]:
    """The first cells in reading order, or the lowest variables."""
    return heapq.nsmallest(most, items)


def _cells(items: Items) -> Set[Cell]:
    """Where there is a board, a mark holds cells and no variables."""
    return cast("Set[Cell]", items)


def _bars(scores: Iterable[Fraction]) -> list[int]:
    """How many scores reach each tenth and not the next. The eleventh bar has the full marks."""
    counts = Counter(int(10 * score) for score in scores)
    return [counts[tenth] for tenth in range(11)]


def _bugs(grades: Sequence[Grade]) -> dict[str, list[Grade]]:
    """The students whose answers show each known bug."""
    students = defaultdict(list)
    for grade in grades:
        for name in dict.fromkeys(mark.bug.name for mark in grade.marks if mark.bug):
            students[name].append(grade)
    return students


def _lead(grade: Grade) -> _Lead:
    def repeated(said: Iterable[tuple[Mark, str]]) -> list[Gathered]:
        return [group for group in gathered(said) if len(group.marks) > 1]

    marks = grade.marks
    notes = [note for note in marks[0].notes if all(note in mark.notes for mark in marks)] if grade.ran else []
    levels = [mark.level for mark in marks if mark.kind.has_board and mark.answered]
    return _Lead(
        repeated_failures(grade),
        repeated((mark, mark.failure) for mark in marks if mark.failure),
        repeated((mark, mark.bug.name) for mark in marks if mark.bug),
        repeated((mark, line) for mark in marks for line in mark.review if line not in mark.summary),
        notes,
        levels[0] if len(levels) > 1 and len(set(levels)) == 1 else None,
    )


def _concerns(grade: Grade) -> list[_Concern]:
    """One row for each set of boards."""
    reasons: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for line in grade.student.review:
        reasons[tuple(grade.student.holds.get(line, ()))].append(line)
    for line, marks in board_concerns(grade):
        reasons[tuple(mark.name for mark in marks)].append(line)
    by_name = {mark.name: mark for mark in grade.marks}
    rows = []
    for names, lines in reasons.items():
        marks = [by_name[name] for name in names]
        # A single file's summary has the marks that `accept` would give it.
        as_read = [mark.summary for mark in marks if len(marks) == 1 and mark.review and mark.status == "withheld"]
        rows.append(_Concern(grade, marks, [*lines, *as_read]))
    return [*rows[:-1], *(row._replace(entry=settling_entry(grade)) for row in rows[-1:])]


def _board_summary(marks: Sequence[Mark]) -> _BoardSummary:
    scores = [mark.score for mark in marks if mark.score is not None]
    read = [mark for mark in marks if mark.status in ("graded", "empty")]  # a withheld file may have been misread
    hardest = _hardest(read)
    statuses = Counter({status: sum(mark.status == status for mark in marks) for status in STATUSES})
    drawn = _hardest_picture(read[0], hardest) if hardest else None
    return _BoardSummary(marks[0].name, marks[0].kind, mean(scores) if scores else None, statuses, hardest, drawn)


def _hardest(marks: Sequence[Mark]) -> list[_HardItem]:
    counts: dict[str, Counter[Cell | int]] = {fault: Counter() for fault in _FAULTS}
    for mark in marks:
        for fault, _ in mark.kind.fault_headings:
            counts[fault].update(getattr(mark, fault))

    def commonest(faults: Counter[Cell | int], most: int) -> list[Cell | int]:
        return heapq.nsmallest(most, faults, key=lambda item: (-faults[item], item))

    # Misses far outnumber unsound claims, and would crowd them all out.
    unsound = counts["wrong"] + counts["unproven"]
    ranked = [*commonest(unsound, len(_LETTERS) // 2), *commonest(unsound + counts["missed"], len(_LETTERS))]
    return [
        _HardItem(letter, item, {fault: counts[fault][item] for fault in _FAULTS})
        for letter, item in zip(_LETTERS, dict.fromkeys(ranked))
    ]


def _hardest_picture(mark: Mark, hardest: Sequence[_HardItem]) -> Picture | None:
    if (board := mark.board) is None:
        return None
    if mark.kind.board_varies:
        board = Board([HIDDEN * board.width] * board.height)
    layers: dict[str, list[Cell]] = {fault: [] for fault in _FAULTS}
    cells = [cast(Cell, hard.item) for hard in hardest]
    for cell, (letter, _, counts) in zip(cells, hardest):
        layers[max(counts, key=counts.__getitem__)].append(cell)
        layers[f"t{letter}"] = [cell]
    window = overview(board, next((cell for cell in cells if on_board(board, cell)), (0, 0)))
    return picture(ground(board, window), layers, "The hardest cells", shared=False)


def _rendered(template: str, **values: Any) -> bytes:
    return _environment().get_template(template).render(values).encode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_showable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(percent=percent, points=points, counted=counted, lowest=lowest)
    environment.filters.update(number=partial(short_number, places=2), unbroken=unbroken)
    environment.filters.update(mid_sentence=lambda text: text[:1].lower() + text[1:])
    style = environment.get_template("style.css").render(board_style=Markup(PAGE.css()))
    digest = b64encode(sha256(style.encode()).digest()).decode()
    environment.globals.update(style=Markup(style), style_digest=digest, statuses=STATUSES)
    environment.globals.update(which_boards=which_boards, few_boards=_FEW_BOARDS)
    environment.globals.update(signs=Markup(PAGE.definitions()))
    return environment


def _showable(value: object) -> object:
    if type(value) is not str or value.isprintable():
        return value
    return _UNSHOWABLE.sub(lambda found: printable(found[0]), value)

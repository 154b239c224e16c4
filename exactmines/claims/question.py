"""The question `crosscheck`: how do claims that exist already, as a program printed them, hold against a board?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, TypedDict

from ..analysis.question import COMMAND_LINE, Answer, Option, Question, WindowSide, Wording
from ..core.board import Board, Cell
from ..core.errors import BoardError, TooHard
from ..core.limits import Deadline
from ..core.phrases import counted
from ..core.records import Cells, Record, sorted_pairs
from ..core.result import DEFAULT_WINDOW, LEVELS
from ..formats import Reading
from .coordinates import BASES, ORDERS, ORIGINS, Coordinates
from .crosscheck import Claims
from .parsing import ClaimsRead, better_fit, read_claims
from .report import MOST_LINES, findings_record, findings_text, verdict
from .strategy_runs import RunFindings, ready_made_plan, run_plan

if TYPE_CHECKING:
    from rich.console import RenderableType


class ClaimLists(TypedDict, total=False):
    """At least one of the two."""

    safe: Cells
    mines: Cells


class CrosscheckOptions(NamedTuple):
    """`file` is where the claims came from, if they came from one."""

    claims: Annotated[
        ClaimLists | str | bytes,
        Option("Lists of cells, or the text that a program printed.", sent_as=ClaimLists | str),
    ]
    level: Annotated[str, Option("What the claims should have found.", choices=LEVELS)] = "total"
    window: WindowSide = DEFAULT_WINDOW
    coords: Annotated[str, Option("The order of the numbers in a claimed pair.", choices=ORDERS)] = "row,col"
    base: Annotated[int, Option("The number of the first row and column in the claims.", choices=BASES)] = 0
    origin: Annotated[str, Option("The edge that the claims count rows from.", choices=ORIGINS)] = "top"
    file: str = ""


class UnsoundRecord(TypedDict):
    cell: Cell
    claim: Literal["safe", "mine", "both"]
    verdict: Literal["wrong", "unproven"]
    layout: Annotated[int | None, "The index of the counterexample that refutes the claim."]


class ConventionRecord(TypedDict):
    order: str
    base: int
    origin: str


class IgnoredLineRecord(TypedDict):
    line: int
    text: str


class NotUnderstoodLineRecord(IgnoredLineRecord):
    """A line that is neither a claim nor known noise."""

    shape: str
    names_cell: bool


class CheckRecord(TypedDict):
    level: str
    window: int
    passed: Annotated[bool, "Whether the board was solved and no claim is wrong or unproven."]
    correct: int
    missed: int
    unproven: int
    wrong: int
    beyond: int
    correct_cells: Cells
    missed_cells: Cells
    unproven_cells: Cells
    wrong_cells: Cells
    beyond_cells: Cells
    unsound: list[UnsoundRecord]
    counterexamples: Annotated[list[Cells], "The mines of layouts that fit the board."]
    better_fit: Annotated[ConventionRecord | None, "Coordinates under which the claims fit far better."]
    ignored: Annotated[list[IgnoredLineRecord], "The first lines of the text that claim nothing."]
    ignored_count: int
    not_understood: Annotated[list[NotUnderstoodLineRecord], "The first lines that may hold an unread claim."]
    not_understood_count: int
    crash: Annotated[IgnoredLineRecord | None, "The line of a stack trace or other report that names the error."]


@dataclass(kw_only=True)
class CheckAnswer(Answer):
    """What became of the claims in `read`. `better_fit` are other coordinates that suit them far better."""

    read: ClaimsRead
    findings: RunFindings
    better_fit: Coordinates | None = None

    @property
    def trouble(self) -> str:
        return verdict(self.findings)

    def record(self) -> Record:
        """A strategy's runs have the same keys, status and board included. The flags are always known mines."""
        return {**findings_record(self.findings), **self.own_record(), "notes": list(self.notes)}

    def own_record(self) -> Record:
        read, check = self.read, self.findings.check
        return {
            **{f"{kind}_cells": sorted_pairs(getattr(check, kind, ())) for kind in ("correct", "unproven", "wrong")},
            "better_fit": self.better_fit and self.better_fit._asdict(),
            "ignored": [line._asdict() for line in read.ignored],
            "ignored_count": read.ignored_count,
            "not_understood": [line._asdict() for line in read.not_understood],
            "not_understood_count": read.not_understood_count,
            "crash": read.crash and read.crash._asdict(),
        }

    def text(self, name: str) -> str:
        return findings_text(name, self.findings, _notes_for_people(self))

    def view(self, name: str) -> "RenderableType":
        from .terminal import findings_view

        return findings_view(name, self.findings, _notes_for_people(self))


def ask_crosscheck(
    reading: Reading, options: CrosscheckOptions, deadline: Deadline, wording: Wording = COMMAND_LINE
) -> CheckAnswer:
    """Read the claims, solve the board, find counterexamples and try other coordinates, in that order.

    Raises BoardError if the claims cannot be read.
    """
    board, coordinates = reading.board, Coordinates(options.coords, options.base, options.origin)
    try:
        read = _read(options, board, deadline)
    except TooHard as limit:  # no claim is judged, since a later line may take one back
        plan = ready_made_plan(options.file, Claims(), level=options.level, window=options.window)
        findings = RunFindings(board, plan, stop=limit, message=f"{limit} while the claims were read")
        return _answer(listed_claims(board), findings, reading.notes)
    plan = ready_made_plan(options.file, read.claims(coordinates), level=options.level, window=options.window)
    findings = run_plan(reading, plan, wording, deadline=deadline)
    notes, better = [*reading.notes, *read.notes], None
    # It takes eight more checks, for which a search that was stopped has left no time.
    if findings.checker and findings.stop is None:
        try:
            better = better_fit(read, findings.checker, coordinates, deadline)
        except TooHard:
            notes.append("There was no time to see whether the claims fit other coordinates better.")
    if read.empty:
        notes.append("The file claims nothing." if options.file else "Nothing is claimed.")
    if coordinates != Coordinates():
        notes.append(f"Pairs were read as {coordinates}; cells are shown as {Coordinates()}.")
    if better:
        notes.append(better_fit_note(better, wording))
    return _answer(read, findings, notes, better)


def _read(options: CrosscheckOptions, board: Board, deadline: Deadline) -> ClaimsRead:
    if isinstance(options.claims, dict):
        return listed_claims(board, **options.claims)
    try:
        return read_claims(options.claims, board, deadline=deadline)
    except BoardError as error:
        if options.file:  # the caller names it
            raise
        raise type(error)(f"the claims: {error}") from None


def _answer(
    read: ClaimsRead, findings: RunFindings, notes: Sequence[str], better: Coordinates | None = None
) -> CheckAnswer:
    answer = CheckAnswer(board=findings.board, notes=notes, read=read, findings=findings, better_fit=better)
    return answer if findings.stop is None else answer.stopped_by(findings.stop, findings.message)


def listed_claims(
    board: Board, *, safe: Iterable[Sequence[int]] = (), mines: Iterable[Sequence[int]] = ()
) -> ClaimsRead:
    """Claims that came as lists of pairs, and so needed no reading."""
    safe_pairs, mine_pairs = (tuple((a, b) for a, b in pairs) for pairs in (safe, mines))
    return ClaimsRead(
        height=board.height,
        placed=Claims(),
        safe_pairs=safe_pairs,
        mine_pairs=mine_pairs,
        empty=not (safe_pairs or mine_pairs),
        notes=(),
        ignored=(),
        ignored_count=0,
    )


def better_fit_note(better: Coordinates, wording: Wording = COMMAND_LINE) -> str:
    return f"The claims fit far better with {wording.settings(better.as_options())}."


def _notes_for_people(answer: CheckAnswer) -> list[str]:
    """These also name the first lines that were ignored, for which JSON has keys."""
    read = answer.read
    notes = list(answer.notes)
    if read.crash:
        notes.append(f"The program crashed, on line {read.crash.line}: {read.crash.text}")
    doubted = read.not_understood[:MOST_LINES]
    notes += [f"Did not understand line {odd.line}: {odd.text}" for odd in doubted]
    if read.not_understood_count > MOST_LINES:
        notes.append(f"Did not understand {counted(read.not_understood_count - MOST_LINES, 'other line')}.")
    told = {odd.line for odd in read.not_understood} | ({read.crash.line} if read.crash else set())
    noise = [ignored for ignored in read.ignored if ignored.line not in told][:MOST_LINES]
    notes += [f"Ignored line {line}: {text}" for line, text in noise]
    if (others := read.ignored_count - read.not_understood_count - bool(read.crash) - len(noise)) > 0:
        notes.append(f"Ignored {counted(others, 'other line')}.")
    return notes


_BOARD = {"board": ["1??", "???"], "total_mines": 1}
QUESTION = Question(
    summary="Hold claims against the exact answer",
    options=CrosscheckOptions,
    run=ask_crosscheck,
    record=CheckRecord,
    examples={
        "lists": _BOARD | {"claims": {"safe": [[0, 2]], "mines": [[1, 1]]}},
        "text": _BOARD | {"claims": "(1, 3) is safe\n(2, 3) is safe", "base": 1},
    },
)

"""Claims that exist already, as a program printed them, held against a board: for the command and the service."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..analysis.question import COMMAND_LINE, Wording
from ..core.board import Board
from ..core.errors import TooHard
from ..core.limits import Deadline
from ..core.phrases import counted
from ..core.records import Record, sorted_pairs
from ..formats import Reading
from .coordinates import Coordinates
from .crosscheck import Check, Claims
from .parsing import ClaimsRead, better_fit
from .report import MOST_LINES, findings_record
from .strategy_runs import RunFindings, ready_made_plan, run_plan


class PrintedCheck(NamedTuple):
    """What became of the claims in `read`. `check` is None if the board itself got no answer.

    `better_fit` are other coordinates that suit the claims far better, and `notes` say how all was read.
    """

    read: ClaimsRead
    findings: RunFindings
    check: Check | None
    better_fit: Coordinates | None
    notes: Sequence[str]


def check_printed(
    reading: Reading,
    read: ClaimsRead,
    coordinates: Coordinates,
    deadline: Deadline,
    *,
    file: str = "",
    level: str | None = None,
    window: int | None = None,
    wording: Wording = COMMAND_LINE,
) -> PrintedCheck:
    """Judge the claims as `coordinates` declare them. `file` is where they came from, if they came from one.

    Solving the board, the counterexamples and the look for better coordinates come in that order, until `deadline`.
    Only an argument that makes no sense raises, with a UsageError.
    """
    claims = read.claims(coordinates)
    plan = ready_made_plan(file, claims, level=level, window=window)
    findings = run_plan(reading, plan, wording, deadline=deadline)
    notes, better = [*reading.notes, *read.notes], None
    # It takes eight more checks, for which a search that was stopped has left no time.
    if findings.checker and findings.stop is None:
        try:
            better = better_fit(read, findings.checker, coordinates, deadline)
        except TooHard:
            notes.append("There was no time to see whether the claims fit other coordinates better.")
    if read.empty:
        notes.append("The file claims nothing." if file else "Nothing is claimed.")
    if coordinates != Coordinates():
        notes.append(f"Pairs were read as {coordinates}; cells are shown as {Coordinates()}.")
    if better:
        notes.append(better_fit_note(better, wording))
    return PrintedCheck(read, findings, findings.check, better, notes)


def stopped_in_reading(
    reading: Reading, limit: TooHard, *, file: str = "", level: str | None = None, window: int | None = None
) -> PrintedCheck:
    """The outcome when `limit` ended the reading. No claim is judged, since a later line may take one back."""
    plan = ready_made_plan(file, Claims(), level=level, window=window)
    findings = RunFindings(reading.board, plan, stop=limit, message=f"{limit} while the claims were read")
    return PrintedCheck(listed_claims(reading.board), findings, None, None, reading.notes)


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


def printed_record(printed: PrintedCheck) -> Record:
    """The caller puts its own name for the board in front, such as `file`."""
    read, findings, check, better, notes = printed
    return findings_record(findings) | {
        **{f"{kind}_cells": sorted_pairs(getattr(check, kind, ())) for kind in ("correct", "unproven", "wrong")},
        "better_fit": better and better._asdict(),
        "ignored": [line._asdict() for line in read.ignored],
        "ignored_count": read.ignored_count,
        "not_understood": [line._asdict() for line in read.not_understood],
        "not_understood_count": read.not_understood_count,
        "crash": read.crash and read.crash._asdict(),
        "notes": list(notes),
    }


def printed_notes(printed: PrintedCheck) -> list[str]:
    """The notes for a person. They name the first lines that were ignored, for which JSON has keys."""
    read = printed.read
    notes = list(printed.notes)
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

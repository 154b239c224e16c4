"""A data set's labels: the claims that a record makes about its board, held against the truth."""

import json
import re
from dataclasses import replace
from typing import Any

from ..analysis.solve.question import SolveAnswer
from ..claims.coordinates import Coordinates, better_fits
from ..claims.crosscheck import Checker, Claims
from ..claims.parsing import ClaimsRead, better_fit, claims_in_json, read_claims
from ..claims.parsing.records import is_pair
from ..claims.question import better_fit_note, listed_claims
from ..core.board import Board
from ..core.errors import BoardError, Contradiction, TooHard, worded
from ..core.limits import Deadline
from ..core.phrases import counted
from ..core.records import Record, sorted_pairs
from ..formats import Reading
from ..formats.reading import quoted
from .keys import Keys, decoded, value_at
from .tally import VERDICTS

_Labels = dict[str, ClaimsRead]
"""What was read, by role: `mines`, `safe`, or `claims` for both."""

_KINDS = {"mines", "safe"}
_ONLY_NUMBERS = re.compile(r"[-0-9,\s()\[\]{}]*+")
_AS_JSON = str.maketrans("(){}", "[][]")


def checked_record(
    value: Any, reading: Reading, answer: SolveAnswer, keys: Keys, coordinates: Coordinates, deadline: Deadline
) -> Record:
    """The answer's record, with verdicts on the claims in the line's `value` if the board was solved."""
    try:
        labels = _read_labels(value, keys, reading.board, deadline)  # even if unsolved: a bad label is an error
        if answer.status == "solved":
            return _with_verdicts(reading, answer, labels, coordinates, deadline)
    except TooHard as limit:
        if answer.status == "solved":
            answer.stopped_by(limit, "cross-checking stopped at a limit")
    return answer.record()


def _read_labels(record: Any, keys: Keys, board: Board, deadline: Deadline) -> _Labels:
    labels: _Labels = {}
    for role, path in ("mines", keys.mines), ("safe", keys.safe), ("claims", keys.claims):
        if path is None:
            continue
        value = decoded(value_at(record, path))
        by_kind = role == "claims" and isinstance(value, dict) and value and value.keys() <= _KINDS
        try:
            for kind, item in (value if by_kind else {role: value}).items():
                labels[kind] = _read(item, kind, board, deadline)
        except BoardError as error:
            raise BoardError(f"the key {quoted(path)}: {worded(error, None)}") from None
    return labels


def _read(value: Any, role: str, board: Board, deadline: Deadline) -> ClaimsRead:
    """Lists of numbers that are not pairs, such as masks, are refused: their meaning could only be guessed."""
    if (pairs := _bare_pairs(value)) is not None:
        if pairs and role == "claims":
            raise BoardError("bare pairs do not say what they claim; name it with --key mines= or --key safe=")
        return listed_claims(board, safe=pairs) if role == "safe" else listed_claims(board, mines=pairs)
    if isinstance(value, str) and not _ONLY_NUMBERS.fullmatch(value):
        return read_claims(value, board, deadline=deadline)
    if isinstance(value, dict):
        return claims_in_json(value, board, deadline)
    if isinstance(value, list) and all(isinstance(item, dict | str) for item in value):
        return claims_in_json(value if role == "claims" else {role: value}, board, deadline)
    advice = "; a total is named with --key total=" if type(value) is int else ""
    raise BoardError(f"claims are pairs of whole numbers, an object or text, not {quoted(json.dumps(value))}{advice}")


def _bare_pairs(value: Any) -> tuple[tuple[int, int], ...] | None:
    """One pair or a list of them, as JSON or as Python prints them."""
    if isinstance(value, str) and _ONLY_NUMBERS.fullmatch(value):
        listed = decoded(f"[{value.translate(_AS_JSON)}]")
        value = listed[0] if isinstance(listed, list) and len(listed) == 1 else listed
    pairs = [value] if is_pair(value) else value
    return tuple((a, b) for a, b in pairs) if isinstance(pairs, list) and all(map(is_pair, pairs)) else None


def _with_verdicts(
    reading: Reading, answer: SolveAnswer, labels: _Labels, coordinates: Coordinates, deadline: Deadline
) -> Record:
    try:
        checker = Checker(reading.board, level=answer.options.level, window=answer.options.window, deadline=deadline)
    except Contradiction as conflict:  # which a lower level need not notice
        return replace(answer, result=None, odds=None).stopped_by(conflict, reading.cautioned(conflict)).record()
    read = _joined(labels)
    check = checker.check(read.claims(coordinates, deadline))
    cells = {verdict: getattr(check, verdict) for verdict in VERDICTS}
    if "claims" not in labels:
        cells["missed"] = check.missed & {cell for kind in labels for cell in getattr(answer.result, kind)}
    better = better_fit(read, checker, coordinates, deadline)
    notes = [*answer.notes, *_reading_notes(labels)]
    if better:
        notes.append(better_fit_note(better))
    return replace(answer, notes=notes).record() | {
        **{verdict: len(cells[verdict]) for verdict in VERDICTS},
        **{f"{verdict}_cells": sorted_pairs(cells[verdict]) for verdict in VERDICTS},
        "better_fit": better and better._asdict(),
        "sound_with": _sound_with(read, checker, coordinates, deadline) if check.wrong or check.unproven else [],
    }


def _joined(labels: _Labels) -> ClaimsRead:
    """The claims of all roles together."""
    reads = list(labels.values())
    return replace(
        reads[0],
        placed=Claims(
            safe=[cell for read in reads for cell in read.placed.safe],
            mines=[cell for read in reads for cell in read.placed.mines],
        ),
        safe_pairs=tuple(pair for read in reads for pair in read.safe_pairs),
        mine_pairs=tuple(pair for read in reads for pair in read.mine_pairs),
    )


def _reading_notes(labels: _Labels) -> list[str]:
    notes = [note for read in labels.values() for note in read.notes]
    if ignored := [line for read in labels.values() for line in read.ignored]:
        number = sum(read.ignored_count for read in labels.values())
        notes.append(f"Ignored {counted(number, 'line')} of the claims, from {quoted(ignored[0].text)}.")
    return notes


def _sound_with(read: ClaimsRead, checker: Checker, declared: Coordinates, deadline: Deadline) -> list[Record]:
    """Other conventions that would make the claims sound. On one line that may be chance; on most lines it is not."""

    def all_sound(other: Coordinates) -> bool:
        check = checker.check(read.claims(other, deadline))
        return bool(check.correct) and not (check.wrong or check.unproven)

    return [other._asdict() for other in better_fits(declared.others(), all_sound)]

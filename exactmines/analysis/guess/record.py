"""A guess as JSON: the one shape for the command, `batch` and the service.

Each probability is a float, which is 0 or 1 only if that is exact, and stands again in full under `fractions`.
"""

from collections.abc import Callable
from fractions import Fraction

from ...core.phrases import digits
from ...core.records import Record, as_float, board_record, conflict_record, sorted_pairs
from ..flags import flags_record
from . import Candidate, Guess
from .question import GuessAnswer

Spelling = Callable[[Fraction | None], object]


def guess_answer_record(answer: GuessAnswer) -> Record:
    """`status`, any `message`, the board, any `conflict`, `guess` (null if there is none) and `notes`."""
    record: Record = {"status": answer.status}
    if answer.message is not None:
        record["message"] = answer.message
    record |= board_record(answer.board) | flags_record(answer.board, answer.flags)
    if answer.conflict is not None:
        record["conflict"] = conflict_record(answer.conflict)
    return record | {"guess": answer.guess and guess_record(answer.guess), "notes": list(answer.notes)}


def guess_record(guess: Guess) -> Record:
    return {
        "cell": guess.cell and list(guess.cell),
        "method": guess.method,
        "complete": guess.complete,
        "text": guess.text,
        "layouts": None if guess.layouts is None else digits(guess.layouts),
        **_guess_figures(guess, as_float),
        "fractions": _guess_figures(guess, _as_text),
        "candidates": [
            {"cell": list(one.cell), **_figures(one, as_float), "fractions": _figures(one, _as_text)}
            for one in guess.candidates
        ],
        "fifty_fifties": [sorted_pairs(group) for group in guess.fifty_fifties],
        "dead": sorted_pairs(guess.dead),
    }


def _guess_figures(guess: Guess, spell: Spelling) -> Record:
    rows, cols = range(guess.board.height), range(guess.board.width)
    wins = [[spell(guess.wins.get((r, c))) for c in cols] for r in rows] if guess.wins else None
    return {"safety": spell(guess.safety), "win": spell(guess.win), "wins": wins}


def _figures(candidate: Candidate, spell: Spelling) -> Record:
    return {
        "safety": spell(candidate.safety),
        "progress": spell(candidate.progress),
        "win": spell(candidate.win),
        "clues": {str(clue): spell(chance) for clue, chance in candidate.clues.items()},
    }


def _as_text(chance: Fraction | None) -> str | None:
    if chance is None:
        return None
    return digits(chance.numerator) + ("" if chance.denominator == 1 else f"/{digits(chance.denominator)}")

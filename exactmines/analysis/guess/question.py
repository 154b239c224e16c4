"""The question `guess`: which cell should be opened?

In JSON, each probability is a float, which is 0 or 1 only if that is exact, and stands again in full under `fractions`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypedDict, TypeVar

from ...core.board import Cell
from ...core.errors import Contradiction, TooHard, UsageError
from ...core.limits import Deadline
from ...core.phrases import digits, fraction_text
from ...core.records import Cells, as_float
from ...formats import Reading
from ..flags import Flags, check_reading
from ..question import COMMAND_LINE, Answer, Option, Question, TrustFlags, Wording
from . import report
from .advice import TOTAL_NEEDED, best_guess
from .answer import Candidate, Guess, Method
from .perfect import DEFAULT_WORK

if TYPE_CHECKING:
    from rich.console import RenderableType

T = TypeVar("T")


class GuessOptions(NamedTuple):
    """The board needs a total."""

    all: Annotated[bool, Option("Give the probability of winning from every cell, where the search finishes.")] = False
    # A search holds more layouts as its budget grows, and no request may fill a worker with them.
    work: Annotated[int | None, Option("The search's budget in steps.", least=0, limit=10 * DEFAULT_WORK)] = None
    trust_flags: TrustFlags = False


class CandidateFractions(TypedDict):
    """The same figures in full, as in `1/3`."""

    safety: str
    progress: str
    win: str | None
    clues: dict[str, str]


class CandidateRecord(TypedDict):
    cell: Cell
    safety: Annotated[float, "The probability of no mine."]
    progress: Annotated[float, "The probability of surviving with no guess to make next."]
    win: Annotated[float | None, "The probability of winning from this cell; null unless proved."]
    clues: Annotated[dict[str, float], "The probability of each clue. They add up to `safety`."]
    fractions: CandidateFractions


class GuessFractions(TypedDict):
    """The same figures in full, as in `1/3`."""

    safety: str
    win: str | None
    wins: list[list[str | None]] | None


class GuessRecord(TypedDict):
    cell: Annotated[Cell | None, "The cell to open; null if the game is finished."]
    method: Annotated[Method, "How the cell was chosen."]
    complete: Annotated[bool, "False if a limit cut the work short: the cell is then the best so far."]
    text: Annotated[str, "The reason in words."]
    layouts: Annotated[str | None, "The layouts that fit, in decimal digits, if they were counted."]
    safety: Annotated[float, "The probability that the cell is no mine."]
    win: Annotated[float | None, "The probability of winning by perfect play; null unless proved."]
    wins: Annotated[list[list[float | None]] | None, "With `all`, if proved: `win` for each cell."]
    fractions: GuessFractions
    candidates: Annotated[list[CandidateRecord], "The cell, and then its runners-up."]
    fifty_fifties: Annotated[list[Cells], "Groups of cells that no later clue can settle, where proved."]
    dead: Annotated[Cells, "Cells that can show only one clue, where proved."]


class AdviceRecord(TypedDict):
    guess: Annotated[GuessRecord | None, "Null with a contradiction, or if a limit came before any move was found."]


@dataclass(kw_only=True)
class GuessAnswer(Answer):
    flags: Flags
    every_cell: bool = False
    guess: Guess | None = None

    def own_record(self) -> AdviceRecord:
        return {"guess": None if self.guess is None else _guess_record(self.guess)}

    def text(self, name: str) -> str | None:
        return report.guess_text(name, self)

    def view(self, name: str) -> "RenderableType":
        return report.guess_view(name, self)


def ask_guess(
    reading: Reading, options: GuessOptions, deadline: Deadline, wording: Wording = COMMAND_LINE
) -> GuessAnswer:
    board, flags, _, stop = check_reading(reading, deadline, trust=options.trust_flags)
    answer = GuessAnswer(board=board, notes=reading.notes, flags=flags, every_cell=options.all)
    if board.total_mines is None:
        return answer.stopped_by(UsageError(f"{TOTAL_NEEDED}: give it with {wording.option('mines')}"))
    try:
        if isinstance(stop, Contradiction):
            raise stop
        answer.guess = guess = best_guess(board, every_cell=options.all, work=options.work, timeout=deadline)
    except Contradiction as conflict:
        return answer.stopped_by(conflict, wording.message(conflict, reading))
    except TooHard as limit:
        return answer.stopped_by(limit, f"{limit} before any move was found")
    if guess.stopped is not None:
        stop = TooHard(guess.stopped, limit=guess._limit)
    return answer if stop is None else answer.stopped_by(stop)


def _guess_record(guess: Guess) -> GuessRecord:
    return {
        "cell": guess.cell,
        "method": guess.method,
        "complete": guess.complete,
        "text": guess.text,
        "layouts": None if guess.layouts is None else digits(guess.layouts),
        "safety": as_float(guess.safety),
        "win": _if_proved(guess.win, as_float),
        "wins": _wins(guess, as_float),
        "fractions": {
            "safety": fraction_text(guess.safety),
            "win": _if_proved(guess.win, fraction_text),
            "wins": _wins(guess, fraction_text),
        },
        "candidates": list(map(_candidate_record, guess.candidates)),
        "fifty_fifties": [sorted(group) for group in guess.fifty_fifties],
        "dead": sorted(guess.dead),
    }


def _candidate_record(candidate: Candidate) -> CandidateRecord:
    return {
        "cell": candidate.cell,
        "safety": as_float(candidate.safety),
        "progress": as_float(candidate.progress),
        "win": _if_proved(candidate.win, as_float),
        "clues": {str(clue): as_float(chance) for clue, chance in candidate.clues.items()},
        "fractions": {
            "safety": fraction_text(candidate.safety),
            "progress": fraction_text(candidate.progress),
            "win": _if_proved(candidate.win, fraction_text),
            "clues": {str(clue): fraction_text(chance) for clue, chance in candidate.clues.items()},
        },
    }


def _if_proved(chance: Fraction | None, write: Callable[[Fraction], T]) -> T | None:
    return None if chance is None else write(chance)


def _wins(guess: Guess, write: Callable[[Fraction], T]) -> list[list[T | None]] | None:
    rows, cols = range(guess.board.height), range(guess.board.width)
    return [[_if_proved(guess.wins.get((r, c)), write) for c in cols] for r in rows] if guess.wins else None


QUESTION = Question(
    summary="Name the best cell to open",
    options=GuessOptions,
    run=ask_guess,
    record=AdviceRecord,
    examples={
        "endgame": {"board": ["???", "???", "???"], "total_mines": 2, "all": True},
        "estimate": {"board": ["1????", "?????", "?????"], "total_mines": 4, "work": 0},
    },
)

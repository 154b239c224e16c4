"""Known bugs, recognised by their exact answers. A near miss names no bug, since a wrong one misleads."""

from collections import Counter

from ..claims.crosscheck import Check, Checker, Claims
from ..core.board import HIDDEN, cells_showing
from ..core.errors import TooHard
from ..strategies import faulty
from ..strategies.faulty import ClaimedCells
from .model import Bug

FEWEST_CLAIMS = 2
"""An answer with fewer claims can come about in too many ways."""


ALL_SAFE = Bug(
    "Every hidden cell called safe",
    "You called every hidden cell safe.",
    "A sampler does this when it accepts no sample: no cell was ever a mine. With no sample, claim nothing.",
)
TOTAL_IGNORED = Bug(
    "The total ignored",
    "Your answer is exactly what the clues prove without the total of mines.",
    "Check that your program counts the mines that are left: the cells you missed need that number.",
)
AXES_SWAPPED = Bug(
    "Axes swapped",
    "Your answer is exactly the right one with row and column exchanged.",
    "Check the order in which you print them: x is usually the column, and y the row.",
)
ONE_PASS = Bug(
    "One pass where more were needed",
    "Your answer is exactly what single clues prove in one pass over the board, and a second pass proves more.",
    "Check that your program uses the cells it has just decided, and repeats until nothing changes.",
)
INVERTED = Bug(
    "True and false exchanged",
    "Every value that you gave is the opposite of the forced one.",
    "Check what you conclude from a clash: if a value leaves no solution, the other value is forced.",
)


class KnownBugs:
    """The faulty answers on one board at one level. If two bugs give the same answer, neither is named."""

    def __init__(self, checker: Checker, timeout: float | None) -> None:
        try:
            answers = _faulty_answers(checker, timeout)
        except TooHard:
            answers = {}
        faulty_answers = {}
        for bug, answer in answers.items():
            if answer is not None and len(answer.safe) + len(answer.mines) >= FEWEST_CLAIMS:
                check = checker.check(answer)
                if check.missed or check.unproven or check.wrong:
                    faulty_answers[bug] = _without_repeats(answer, check)
        shared = Counter(faulty_answers.values())
        self._bugs = {answer: bug for bug, answer in faulty_answers.items() if shared[answer] == 1 and any(answer)}

    def bug(self, claims: Claims, check: Check) -> Bug | None:
        return self._bugs.get(_without_repeats(claims, check))


def _faulty_answers(checker: Checker, timeout: float | None) -> dict[Bug, ClaimedCells | None]:
    board = checker.board
    safe = frozenset(checker.check(Claims(safe=cells_showing(board, HIDDEN))).correct & checker.decided)
    answers = {
        ALL_SAFE: faulty.all_hidden_safe(board),
        AXES_SWAPPED: faulty.axes_swapped(ClaimedCells(safe, checker.decided - safe)),
        ONE_PASS: faulty.one_pass(board, timeout=timeout),
    }
    if board.total_mines is not None:
        clues_alone = faulty.total_ignored(board, timeout=timeout)
        if clues_alone.safe | clues_alone.mines < checker.decided:
            answers[TOTAL_IGNORED] = clues_alone
    return answers


def _without_repeats(claims: Claims | ClaimedCells, check: Check) -> ClaimedCells:
    """The claims without those that only repeat the board."""
    judged = frozenset([*check.correct, *check.unproven, *check.wrong])
    return ClaimedCells(claims.safe & judged, claims.mines & judged)

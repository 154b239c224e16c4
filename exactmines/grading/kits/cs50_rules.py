"""The cases for CS50's `add_knowledge`. Each tells clues one by one, and checks what the agent knows after each.

At the first fault, the agent's own sentences usually show the cause, and the bug is named from those.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import permutations, product
from random import Random
from typing import Any, NamedTuple

from ...claims.crosscheck import Check, Checker, Claims, faults
from ...core.board import HIDDEN, Board, Cell, neighbours, on_grid
from ...process.failures import CodeFailed
from ...strategies.cs50 import new_agent
from ..model import Bug
from .checks import Case, CaseFailed
from .cs50_methods import SWAPPED, cells_in

FIXED_SIZE = Bug(
    "A bound fixed at 7",
    "Your program takes the neighbours of a cell as if every board were 8 by 8.",
    "Compare a row with self.height and a column with self.width, and not with a fixed number.",
)
NO_SENTENCE = Bug(
    "No sentence stored",
    "Your knowledge holds no sentence, though a clue is not used up.",
    "Add a sentence for each clue to self.knowledge, even if it decides nothing yet: a later clue may complete it.",
)
KNOWN_LEFT_IN = Bug(
    "Known cells not taken out of a new sentence",
    "A sentence in your knowledge still holds, or still counts, a cell that was known already.",
    "Leave known safe cells and known mines out of a new sentence, and lower its count by one for each such mine.",
)
SINGLE_PASS = Bug(
    "A single pass",
    "When add_knowledge returned, your knowledge still held a sentence that decides its cells.",
    "Each conclusion can lead to others. Repeat both rules until a whole round changes nothing.",
)
NO_SUBSETS = Bug(
    "The subset rule not applied",
    "Your knowledge holds two sentences, one a subset of the other, but not their difference.",
    "Compare every pair of sentences, in both orders, and do so again whenever a sentence is added or changed.",
)
GROWS = Bug(
    "Knowledge that grows without end",
    "When your program was stopped, its knowledge held far more sentences than the clues can give.",
    "Add a sentence only if it has cells and is not there yet, and drop those that have become empty.",
)

_RANDOM_GAMES = 20
_SHAPES = (5, 7), (7, 5), (6, 6), (4, 9), (9, 4)
_TOO_MANY = 20  # sentences for each clue; a right program has about one

_Sentence = tuple[frozenset[Cell], int]


class _Lesson(NamedTuple):
    """The cells whose clues are `told`, in order, on a board with these `mines`."""

    height: int
    width: int
    mines: tuple[Cell, ...]
    told: tuple[Cell, ...]

    def clue(self, cell: Cell) -> int:
        return sum(other in self.mines for other in neighbours(cell, self.height, self.width))

    def board(self) -> Board:
        rows = [[HIDDEN] * self.width for _ in range(self.height)]
        for row, col in self.told:
            rows[row][col] = str(self.clue((row, col)))
        return Board(list(map("".join, rows)))


def rule_cases() -> list[Case]:
    """One rule at a time, from simple to hard. Only the cases about bounds leave the usual 8 by 8."""
    lessons = [
        _drawn("...", ".a."),  # a 0
        _drawn("a*", "**"),  # all neighbours are mines
        _Lesson(3, 6, (), ((2, 2),)),  # the bounds
        _Lesson(10, 10, (), ((7, 7), (9, 9))),
        _drawn("a*.", "*b.", "..*"),  # a sentence is kept, and completed later
        _drawn("ab*", "..*"),  # known safe cells leave a new sentence
        _drawn("a*b", "**."),  # and so do known mines
        _drawn("ab", "*."),  # the old sentence lies within the new one
        _drawn("ba*", "*.*"),  # the new one lies within the old
        _drawn("..b*.", "ed*.c", "..a.."),  # one conclusion leads to the next
    ]
    return [Case(_learns, (lesson,)) for lesson in lessons]


def whole_board_cases() -> list[Case]:
    """Every clue of a small board, in random order. That sets off longer chains of conclusions than a game does."""
    return [Case(_learns, (_random_lesson(number),)) for number in range(_RANDOM_GAMES)]


def _drawn(*rows: str) -> _Lesson:
    """From the top left corner of a board: `*` is a mine, and the letters are told in alphabetical order."""
    symbols = sorted((symbol, (row, col)) for row, line in enumerate(rows) for col, symbol in enumerate(line))
    mines = tuple(cell for symbol, cell in symbols if symbol == "*")
    return _Lesson(8, 8, mines, tuple(cell for symbol, cell in symbols if symbol.isalpha()))


def _random_lesson(number: int) -> _Lesson:
    height, width = _SHAPES[number % len(_SHAPES)]
    cells = [(row, col) for row, col in product(range(height), range(width))]
    Random(number).shuffle(cells)
    mines = len(cells) // 5
    return _Lesson(height, width, tuple(cells[:mines]), tuple(cells[mines:]))


def _learns(_module: Any, agent_class: Any, lesson: _Lesson) -> None:
    agent = new_agent(agent_class, lesson.height, lesson.width)
    for count, cell in enumerate(lesson.told, 1):
        so_far = lesson._replace(told=lesson.told[:count])
        call = f"add_knowledge({cell}, {lesson.clue(cell)})"
        setting = f"On a board of height {lesson.height} and width {lesson.width}, clue number {count} was {call}."
        try:
            agent.add_knowledge(cell, lesson.clue(cell))
        except CodeFailed as failed:
            bug = GROWS if _size_of_knowledge(agent) > _TOO_MANY * count else None
            raise CaseFailed(f"{setting} That call did not return.", bug) from failed
        claims = Claims(safe=cells_in(agent.safes, "safes"), mines=cells_in(agent.mines, "mines"))
        check = (checker := _checker(so_far)).check(claims)
        if check.missed or check.unproven or check.wrong:
            where, fault = _first_fault(claims, check, lesson)
            shown = where if on_grid(where, lesson.height, lesson.width) else None
            bug = _bug(so_far, claims, _sentences(agent), bool(check.missed))
            raise CaseFailed(f"{setting} After it, {fault}.", bug, checker.board, shown, missed=where in check.missed)


@cache  # every student gets the same lessons
def _checker(lesson: _Lesson) -> Checker:
    return Checker(lesson.board(), level="subset")


def _first_fault(claims: Claims, check: Check, lesson: _Lesson) -> tuple[Cell, str]:
    if not (unsound := faults(claims, check)):
        cell = min(check.missed)
        return cell, f"{cell} should be in {'mines' if cell in lesson.mines else 'safes'}, but is not"
    cell, claim, verdict = unsound[0]
    held = f"{cell} is in " + {"safe": "safes", "mine": "mines", "both": "both safes and mines"}[claim]
    if not on_grid(cell, lesson.height, lesson.width):
        return cell, f"{held}, but it is off the board"
    return cell, f"{held}, which {'the clues do not prove' if verdict == 'unproven' else 'is wrong'}"


def _size_of_knowledge(agent: Any) -> int:
    with suppress(CodeFailed, TypeError, ValueError):
        return int(agent.method("knowledge.__len__")())
    return 0


def _sentences(agent: Any) -> list[_Sentence] | None:
    """Those that have cells. None if the agent does not keep them in the assignment's way."""
    with suppress(CodeFailed, CaseFailed, AttributeError, TypeError, ValueError):
        found = {(cells_in(sentence.cells, "cells"), int(sentence.count)) for sentence in agent.knowledge}
        return [(cells, count) for cells, count in found if cells]
    return None


def _bug(lesson: _Lesson, claims: Claims, sentences: Sequence[_Sentence] | None, missed: bool) -> Bug | None:
    if sentences is None:
        return None
    known = claims.safe | claims.mines
    seen = known.union(lesson.told, *(cells for cells, _ in sentences))

    def around_the_clues(height: int, width: int) -> set[Cell]:
        return set(lesson.told).union(*(neighbours(cell, height, width) for cell in lesson.told))

    if seen != around_the_clues(lesson.height, lesson.width):
        if seen == around_the_clues(lesson.width, lesson.height):
            return SWAPPED
        if seen == around_the_clues(8, 8):
            return FIXED_SIZE
        return NO_SENTENCE if not sentences and len(lesson.told) > 1 else None
    surpluses = [count - len(cells.intersection(lesson.mines)) for cells, count in sentences]
    beside_a_known_mine = not claims.mines.isdisjoint(neighbours(lesson.told[-1], lesson.height, lesson.width))
    if any(cells & known for cells, _ in sentences) or (beside_a_known_mine and max(surpluses, default=0) > 0):
        return KNOWN_LEFT_IN
    if any(surpluses) or not missed or len(lesson.told) == 1:
        return None
    if any(count in (0, len(cells)) for cells, count in sentences):
        return SINGLE_PASS
    held = {cells for cells, _ in sentences}
    return (
        NO_SUBSETS if any(part < whole and whole - part not in held for part, whole in permutations(held, 2)) else None
    )

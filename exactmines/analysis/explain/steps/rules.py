"""The three sums that a step can make: over one clue, over two, or over the whole board.

Each reads the clues of a reason in the light of the cells that earlier steps decided.
"""

from collections.abc import Set
from functools import cached_property
from typing import Literal, NamedTuple

from ....core.board import FLAG, HIDDEN, Board, Cell, count_showing, touching
from ....core.limits import Deadline, Work
from ....core.phrases import Spell

MOST_WORK = 300_000
"""Looks at a clue, about a second's worth. Unlike a clock, a count gives the same steps on every machine."""

Known = dict[Cell, bool]
"""The hidden cells decided so far: True for a mine."""


Rule = Literal["one", "two", "at least", "at most"]

BEAM = 24  # how many choices of clues `best_count` keeps at a time


class Clue(NamedTuple):
    """The clue at `cell` touches `flags` flags and `found` deduced mines, and `needs` more among `cells`."""

    cell: Cell
    shows: int
    flags: int
    found: int
    needs: int
    cells: frozenset[Cell]

    def name(self, spell: Spell) -> str:
        return f"{self.shows} at {spell(self.cell)}"


class Premises:
    """The clues, and perhaps the total, that the steps may use.

    `goal` is the cell to decide, or None to show that the board is impossible.
    """

    def __init__(self, board: Board, clues: Set[Cell], uses_total: bool, goal: Cell | None, deadline: Deadline) -> None:
        self.board, self.uses_total, self.goal = board, uses_total, goal
        self.clues = {clue: read_clue(board, clue) for clue in sorted(clues)}
        self.clues_at: dict[Cell, list[Cell]] = {} if goal is None else {goal: []}
        for clue in self.clues.values():
            for cell in sorted(clue.cells):
                self.clues_at.setdefault(cell, []).append(clue.cell)
        self.overlapping = {
            at: sorted({other for cell in clue.cells for other in self.clues_at[cell]} - {at})
            for at, clue in self.clues.items()
        }
        self.work = Work(MOST_WORK, deadline)

    @cached_property
    def flags(self) -> int:
        return count_showing(self.board, FLAG)

    @cached_property
    def hidden(self) -> int:
        return count_showing(self.board, HIDDEN)

    def mines_left(self, known: Known) -> int:
        return (self.board.total_mines or 0) - self.flags - sum(known.values())

    def read(self, clue: Cell, known: Known) -> Clue:
        self.work.spend(1)
        return given(self.clues[clue], known)


class RuleUse(NamedTuple):
    """A rule and the clues to try it on."""

    rule: Rule
    clues: tuple[Cell, ...]


class Finding(NamedTuple):
    """What a rule showed: that its clues cannot hold, or the values of some cells."""

    clash: bool = False
    safe: frozenset[Cell] = frozenset()
    mines: frozenset[Cell] = frozenset()

    @property
    def values(self) -> Known:
        return dict.fromkeys(self.safe, False) | dict.fromkeys(self.mines, True)


class Bounds(NamedTuple):
    """Bounds on the mines under each of some clues, which add up; the cells they cover; and how many others remain."""

    terms: list[int]
    covered: set[Cell]
    others: int


def read_clue(board: Board, clue: Cell) -> Clue:
    """The clue as the board shows it."""
    shows, flags = int(board[clue]), len(touching(board, clue, FLAG))
    return Clue(clue, shows, flags, 0, shows - flags, frozenset(touching(board, clue, HIDDEN)))


def given(clue: Clue, known: Known) -> Clue:
    decided = known.keys() & clue.cells
    if not decided:
        return clue
    found = sum(known[cell] for cell in decided)
    return Clue(clue.cell, clue.shows, clue.flags, found, clue.needs - found, clue.cells - decided)


def apply(use: RuleUse, premises: Premises, known: Known) -> Finding | None:
    """What a rule shows on these clues, if anything."""
    clues = [premises.read(clue, known) for clue in use.clues]
    if use.rule == "one":
        return _one(*clues)
    if use.rule == "two":
        return _two(*clues)
    return _total(use.rule, clues, premises, known)


def count(rule: Rule, clues: list[Clue], premises: Premises, known: Known) -> Bounds:
    """For "at least", each clue counts one mine less for each cell that an earlier one covers: none counts twice."""
    terms: list[int] = []
    covered: set[Cell] = set()
    for clue in clues:
        terms.append(max(0, clue.needs - len(clue.cells & covered)) if rule == "at least" else clue.needs)
        covered |= clue.cells
    return Bounds(terms, covered, premises.hidden - len(known) - len(covered))


def best_count(rule: Rule, premises: Premises, known: Known) -> RuleUse:
    """The clues that account for the most mines ("at least") or the most safe cells ("at most"), by beam search."""
    clues = [clue for at in premises.clues if (clue := premises.read(at, known)).cells]
    last = {cell: place for place, clue in enumerate(clues) for cell in clue.cells}
    # Two choices that cover the same cells of the clues still to come differ only in their score.
    choices: dict[frozenset[Cell], tuple[int, tuple[Cell, ...]]] = {frozenset(): (0, ())}
    for place, clue in enumerate(clues):
        premises.work.spend(len(choices))
        weight = clue.needs if rule == "at least" else len(clue.cells) - clue.needs
        passed = {cell for cell in clue.cells if last[cell] == place}
        options = [(score, chosen, covered) for covered, (score, chosen) in choices.items()]
        options += [
            (score + gain, (*chosen, clue.cell), covered | clue.cells)
            for score, chosen, covered in options
            if (gain := weight - len(clue.cells & covered)) > 0
        ]
        choices = {}
        for score, chosen, covered in sorted(options, key=lambda option: (-option[0], len(option[1])))[:BEAM]:
            choices.setdefault(covered - passed, (score, chosen))
    return RuleUse(rule, choices[frozenset()][1])


def _one(clue: Clue) -> Finding | None:
    if not 0 <= clue.needs <= len(clue.cells):
        return Finding(clash=True)
    if not clue.cells or 0 < clue.needs < len(clue.cells):
        return None
    return Finding(mines=clue.cells) if clue.needs else Finding(safe=clue.cells)


def _two(first: Clue, second: Clue) -> Finding | None:
    """What `first` needs beyond `second` must lie in its own cells. Both ways round, that is all two clues can say."""
    if not all(0 < clue.needs < len(clue.cells) for clue in (first, second)):
        return None  # one clue is enough
    own, excess = first.cells - second.cells, first.needs - second.needs
    if excess > len(own):
        return Finding(clash=True)
    if excess < len(own) or first.cells == second.cells:
        return None
    return Finding(safe=second.cells - first.cells, mines=own)


def _total(rule: Rule, clues: list[Clue], premises: Premises, known: Known) -> Finding | None:
    terms, covered, others = count(rule, clues, premises, known)
    rest = premises.mines_left(known) - sum(terms)
    slack = rest if rule == "at least" else others - rest
    if slack < 0:
        return Finding(clash=True)
    # Only cells that a later step may need are named, as the others can be millions.
    cells = frozenset(premises.clues_at.keys() - known.keys() - covered)
    if slack or not cells:
        return None
    return Finding(safe=cells) if rule == "at least" else Finding(mines=cells)

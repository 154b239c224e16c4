"""Find a proof with as little nesting as can be, then drop what it does not need."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....core.board import Cell
from .rules import Finding, Known, Premises, RuleUse, apply, best_count

MOST_NESTED = 5


class Case(NamedTuple):
    """Supposing that `cell` is a `mine`, or is not, `proof` ends in a clash."""

    cell: Cell
    mine: bool
    proof: "Proof"


Proof = list[RuleUse | Case]


def prove(premises: Premises) -> Proof | None:
    """A proof that decides the goal, or with no goal ends in a clash. Raises TooHard past the limit on work."""
    proof = _search(premises, {}, premises.clues, premises.goal, MOST_NESTED)
    return None if proof is None else _trimmed(premises, proof, {}, premises.goal)


def _search(premises: Premises, known: Known, changed: Iterable[Cell], goal: Cell | None, depth: int) -> Proof | None:
    """Deduce while that is possible, and only then suppose. `changed` are the clues worth a new look."""
    known, proof = dict(known), Proof()
    singles = set(changed)
    pairs = set(singles)
    while goal is None or goal not in known:
        if found := _deduction(premises, known, singles, pairs):
            use, finding = found
            proof.append(use)
            if finding.clash:
                return proof
            values = finding.values
        elif case := _failing_case(premises, known, depth):
            proof.append(case)
            values = {case.cell: not case.mine}
        else:
            return None
        known |= values
        for cell in values:
            singles.update(premises.clues_at[cell])
            pairs.update(premises.clues_at[cell])
    return proof


def _deduction(
    premises: Premises, known: Known, singles: set[Cell], pairs: set[Cell]
) -> tuple[RuleUse, Finding] | None:
    for use in _uses(premises, known, singles, pairs):
        if finding := apply(use, premises, known):
            return use, finding
    return None


def _uses(premises: Premises, known: Known, singles: set[Cell], pairs: set[Cell]) -> Iterator[RuleUse]:
    """The simplest first. A clue leaves `singles` or `pairs` once it has nothing more to give there."""
    for clue in sorted(singles):
        yield RuleUse("one", (clue,))
        singles.remove(clue)
    for clue in sorted(pairs):
        for other in premises.overlapping[clue]:
            yield RuleUse("two", (clue, other))
            yield RuleUse("two", (other, clue))
        pairs.remove(clue)
    if premises.uses_total:
        yield best_count("at least", premises, known)
        yield best_count("at most", premises, known)


def _failing_case(premises: Premises, known: Known, depth: int) -> Case | None:
    """A case that ends in a clash, as shallow as can be. The goal is tried first."""
    cells = [cell for cell in premises.clues_at if cell not in known]
    for inner in range(depth):
        for cell in cells:
            for mine in (True, False):
                if proof := _search(premises, known | {cell: mine}, premises.clues_at[cell], None, inner):
                    return Case(cell, mine, proof)
    return None


def _trimmed(premises: Premises, proof: Proof, known: Known, goal: Cell | None) -> Proof:
    """`proof` without each part that it still holds without. Later parts go first, which frees earlier ones."""
    for place in reversed(range(len(proof))):
        shorter = proof[:place] + proof[place + 1 :]
        if _holds(premises, shorter, dict(known), goal):
            proof = shorter
        elif isinstance(case := proof[place], Case):
            before = dict(known)
            _holds(premises, proof[:place], before, goal)
            inner = _trimmed(premises, case.proof, before | {case.cell: case.mine}, None)
            proof = [*proof[:place], case._replace(proof=inner), *proof[place + 1 :]]
    return proof


def _holds(premises: Premises, proof: Proof, known: Known, goal: Cell | None) -> bool:
    """Whether every part of `proof` shows something, and the last reaches the goal. Adds what it shows to `known`."""
    for part in proof:
        if isinstance(part, Case):
            if part.cell in known or not _holds(premises, part.proof, known | {part.cell: part.mine}, None):
                return False
            known[part.cell] = not part.mine
        elif (finding := apply(part, premises, known)) is None:
            return False
        elif finding.clash:
            return goal is None and part is proof[-1]
        else:
            known |= finding.values
    return goal in known

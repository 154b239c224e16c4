"""Find a proof with as little nesting as can be, then drop what it does not need."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....core.board import Cell
from .rules import Finding, Known, Move, Position, apply, best_count

MOST_NESTED = 5


class Case(NamedTuple):
    """Supposing that `cell` is a `mine`, or is not, `proof` ends in a clash."""

    cell: Cell
    mine: bool
    proof: "Proof"


Proof = list[Move | Case]


def prove(position: Position) -> Proof | None:
    """A proof that decides the goal, or with no goal ends in a clash. Raises TooHard past the limit on work."""
    proof = _search(position, {}, position.clues, position.goal, MOST_NESTED)
    return None if proof is None else _trimmed(position, proof, {}, position.goal)


def _search(position: Position, known: Known, changed: Iterable[Cell], goal: Cell | None, depth: int) -> Proof | None:
    """Deduce while that is possible, and only then suppose. `changed` are the clues worth a new look."""
    known, proof = dict(known), Proof()
    singles = set(changed)
    pairs = set(singles)
    while goal is None or goal not in known:
        if found := _deduction(position, known, singles, pairs):
            move, finding = found
            proof.append(move)
            if finding.clash:
                return proof
            values = finding.values
        elif case := _failing_case(position, known, depth):
            proof.append(case)
            values = {case.cell: not case.mine}
        else:
            return None
        known |= values
        for cell in values:
            singles.update(position.clues_at[cell])
            pairs.update(position.clues_at[cell])
    return proof


def _deduction(position: Position, known: Known, singles: set[Cell], pairs: set[Cell]) -> tuple[Move, Finding] | None:
    for move in _moves(position, known, singles, pairs):
        if finding := apply(move, position, known):
            return move, finding
    return None


def _moves(position: Position, known: Known, singles: set[Cell], pairs: set[Cell]) -> Iterator[Move]:
    """The simplest first. A clue leaves `singles` or `pairs` once it has nothing more to give there."""
    for clue in sorted(singles):
        yield Move("one", (clue,))
        singles.remove(clue)
    for clue in sorted(pairs):
        for other in position.overlapping[clue]:
            yield Move("two", (clue, other))
            yield Move("two", (other, clue))
        pairs.remove(clue)
    if position.uses_total:
        yield best_count("at least", position, known)
        yield best_count("at most", position, known)


def _failing_case(position: Position, known: Known, depth: int) -> Case | None:
    """A case that ends in a clash, as shallow as can be. The goal is tried first."""
    cells = [cell for cell in position.clues_at if cell not in known]
    for inner in range(depth):
        for cell in cells:
            for mine in (True, False):
                if proof := _search(position, known | {cell: mine}, position.clues_at[cell], None, inner):
                    return Case(cell, mine, proof)
    return None


def _trimmed(position: Position, proof: Proof, known: Known, goal: Cell | None) -> Proof:
    """`proof` without each part that it still holds without. Later parts go first, which frees earlier ones."""
    for place in reversed(range(len(proof))):
        shorter = proof[:place] + proof[place + 1 :]
        if _holds(position, shorter, dict(known), goal):
            proof = shorter
        elif isinstance(case := proof[place], Case):
            before = dict(known)
            _holds(position, proof[:place], before, goal)
            inner = _trimmed(position, case.proof, before | {case.cell: case.mine}, None)
            proof = [*proof[:place], case._replace(proof=inner), *proof[place + 1 :]]
    return proof


def _holds(position: Position, proof: Proof, known: Known, goal: Cell | None) -> bool:
    """Whether every part of `proof` shows something, and the last reaches the goal. Adds what it shows to `known`."""
    for part in proof:
        if isinstance(part, Case):
            if part.cell in known or not _holds(position, part.proof, known | {part.cell: part.mine}, None):
                return False
            known[part.cell] = not part.mine
        elif (finding := apply(part, position, known)) is None:
            return False
        elif finding.clash:
            return goal is None and part is proof[-1]
        else:
            known |= finding.values
    return goal in known

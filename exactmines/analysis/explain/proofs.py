"""A reason as a DIMACS formula and a DRAT proof, which anyone can check without trusting this program."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...core.board import FLAG, HIDDEN, Cell, count_showing
from ...core.errors import UsageError
from ...core.files import write_new
from ...core.index import cell_at, index_of
from ...core.limits import Deadline, Timeout
from ...core.phrases import counted
from ...engine.constraints import split
from ...engine.proofs import Clause, between, exactly, refutation
from ..frontier import clue_constraint
from . import Explanation


class Proof(NamedTuple):
    """`cnf` holds the reason for `cell` and, as its last clause, the cell's other value. `drat` refutes it."""

    cell: Cell
    cnf: str
    drat: str


class _FormulaPart(NamedTuple):
    comment: str
    clauses: list[Clause]


def prove(why: Explanation, *, timeout: Timeout = None) -> Proof:
    """Raises TooHard after `timeout` seconds, or if the formula or the proof would be too large."""
    if why.verdict == "undecided":
        raise UsageError(f"{why.cell} is undecided, so there is nothing to prove")
    deadline = Deadline.of(timeout)
    numbers = _numbers(why, deadline)
    sections = list(_sections(why, numbers, deadline))
    clauses = [clause for section in sections for clause in section.clauses]
    steps = refutation(clauses, deadline)
    if steps is None:
        raise UsageError(f"the clues of this explanation do not force {why.cell}")
    lines = [f"c exactmines: this formula has no model, so {why.cell} is {_value(why.verdict == 'mine')}."]
    lines += ["c Cells are (row, col), from 0. A cell's variable is true for a mine; any others belong to counters."]
    lines += [f"c variable {number} = cell {cell_at(why.board, index)}" for index, number in numbers.items()]
    lines += [f"p cnf {max(map(abs, chain.from_iterable(clauses)))} {len(clauses)}"]
    for comment, section in sections:
        lines.append(f"c {comment}")
        lines += [" ".join(map(str, [*clause, 0])) for clause in deadline.paced(section)]
    return Proof(why.cell, "\n".join(lines) + "\n", "\n".join(steps) + "\n")


def save(proof: Proof, folder: Path) -> tuple[Path, Path]:
    """Write the formula and the proof, and return their paths. A file with other contents is never replaced."""
    stem = "r{}c{}".format(*proof.cell)
    cnf, drat = folder / f"{stem}.cnf", folder / f"{stem}.drat"
    write_new({cnf: proof.cnf.encode(), drat: proof.drat.encode()})
    return cnf, drat


def _numbers(why: Explanation, deadline: Deadline) -> dict[int, int]:
    """A variable for the cell, and for each cell under the reason's clues, a front at a time."""
    constraints = [clue_constraint(why.board, clue) for clue in deadline.paced(sorted(why.clues))]
    under_clues = [index for front in split(constraints, deadline) for _, indices in front for index in indices]
    return {
        index: number for number, index in enumerate(dict.fromkeys([index_of(why.board, why.cell), *under_clues]), 1)
    }


def _sections(why: Explanation, numbers: dict[int, int], deadline: Deadline) -> Iterator[_FormulaPart]:
    board = why.board
    for row, col in deadline.paced(sorted(why.clues)):
        mines, indices = clue_constraint(board, (row, col))
        variables = tuple(numbers[index] for index in indices)
        comment = f"the {board.rows[row][col]} at ({row}, {col}), less its flags: exactly {mines} of variables"
        yield _FormulaPart(f"{comment} {' '.join(map(str, variables))}", exactly((mines, variables)))
    if why.uses_total and board.total_mines is not None:
        # Cells under none of the clues are interchangeable. Counting them one by one would only add pigeonholes.
        left, size = board.total_mines - count_showing(board, FLAG), len(numbers)
        others = count_showing(board, HIDDEN) - size
        low, high = max(0, left - others), min(left, size)
        comment = f"the total, less the flags, is {left}, with room for {others} in the hidden cells not named above:"
        yield _FormulaPart(
            f"{comment} {low} to {high} of the first {counted(size, 'variable')}", between(low, high, size)
        )
    denied = why.verdict == "safe"
    yield _FormulaPart(f"the denial: {why.cell} is {_value(denied)}", [[1 if denied else -1]])


def _value(mine: bool) -> str:
    return "a mine" if mine else "safe"

"""A reason as a chain of steps, each small enough to check by eye."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ....core.board import CLUES, Board, Cell, on_grid
from ....core.errors import Contradiction, TooHard
from ....core.limits import Deadline
from . import words
from .rules import Known, Move, Position, Reading, apply, given, reading
from .search import Case, Proof, prove

# MERGED step: One link of a chain of reasoning.


@dataclass(frozen=True, kw_only=True)
class Step:
    """One of `Explanation.steps`, which are read in order. `text` says it in words, with its arithmetic.

    By its `kind`, it is one of:

    - "deduce": given the steps before it, `clues` force the cells in `safe` and `mines`;
    - "suppose": opens a case, in which its one cell, in `safe` or in `mines`, has that value;
    - "clash": `clues` cannot hold. That closes the innermost case: what was deduced in it is forgotten, and the
      supposed cell has the other value. With no case open, the board is impossible.

    A step has at most two clues, unless it `uses_total`. `depth` counts the open cases, with the one that the step
    opens or closes. `pattern` is "1-1", "1-2", "1-2-1" or "1-2-2-1" where the step is part of one, else None.
    """

    kind: Literal["deduce", "suppose", "clash"]
    clues: tuple[Cell, ...] = ()
    safe: tuple[Cell, ...] = ()
    mines: tuple[Cell, ...] = ()
    uses_total: bool = False
    text: str = ""
    depth: int = 0
    pattern: str | None = None


class Chain(NamedTuple):
    """Steps, or none and a `note` that says why. If time or Ctrl-C `stopped` the search, another may find some."""

    steps: tuple[Step, ...] = ()
    note: str | None = None
    stopped: bool = False


# MERGED patterns: The names that players give to clues in a row along a wall of hidden cells.
#
# As is usual, a clue counts as the mines that it still needs: a 2 beside a known mine is a 1.


def pattern(board: Board, first: Reading, second: Reading, known: Known) -> str | None:
    """The pattern, if any, of a deduction from two clues, of which `first` needs no fewer mines."""
    along = (first.cell[0] - second.cell[0], first.cell[1] - second.cell[1])
    if abs(along[0]) + abs(along[1]) != 1 or second.needs != 1:
        return None
    for side in (along[::-1], (-along[1], -along[0])):
        # Place 0 of the row is `second`, and place 1 is `first`.
        row = [_moved(second.cell, along, place) for place in range(-1, 5)]
        wall = [_moved(cell, side, 1) for cell in row]
        if first.cells & second.cells != set(wall[1:3]):
            continue
        if first.needs == 1:
            return "1-1"
        if first.needs == 2 and first.cells == set(wall[1:4]):
            beyond = [_needs(board, clue, set(wall), known) for clue in row[3:5]] if second.cells <= set(wall) else []
            return "1-2-1" if beyond[:1] == [1] else "1-2-2-1" if beyond == [2, 1] else "1-2"
    return None


def _moved(cell: Cell, direction: Cell, times: int) -> Cell:
    return cell[0] + direction[0] * times, cell[1] + direction[1] * times


def _needs(board: Board, cell: Cell, wall: set[Cell], known: Known) -> int | None:
    """The mines that `cell` still needs, if it is a clue whose undecided neighbours all lie in the wall."""
    if not on_grid(cell, board.height, board.width) or board[cell] not in CLUES:
        return None
    clue = given(reading(board, cell), known)
    return clue.needs if clue.cells <= wall and len(clue.cells) > clue.needs else None


# MERGED steps


__all__ = ["Chain", "Step", "forced", "impossible"]

MOST_STEPS = 60
MOST_CLUES = 200


def forced(board: Board, cell: Cell, mine: bool, clues: Set[Cell], uses_total: bool, deadline: Deadline) -> Chain:
    """The steps from `clues`, and the total if `uses_total`, to the value of `cell`."""
    chain = _chain(board, clues, uses_total, cell, deadline)
    if chain.steps and _value(chain.steps, cell) is not mine:
        return Chain(note="No steps are shown: these clues do not lead to this verdict.")
    return chain


def impossible(board: Board, contradiction: Contradiction, deadline: Deadline) -> tuple[Step, ...]:
    """The steps that end in a clash with no case open, or () past a limit."""
    return _chain(board, contradiction.clues, contradiction.uses_total, None, deadline).steps


def _chain(board: Board, clues: Set[Cell], uses_total: bool, goal: Cell | None, deadline: Deadline) -> Chain:
    if len(clues) > MOST_CLUES:
        return Chain(note=f"No steps are shown: the reason has more than {MOST_CLUES} clues.")
    position = Position(board, clues, uses_total, goal, deadline)
    try:
        proof = prove(position)
        steps = tuple(_steps(position, proof or [], {}, 0))
    except TooHard as stop:
        if stop.limit == "interrupt":
            return Chain(note="No steps are shown: the search for them was interrupted.", stopped=True)
        if stop.limit == "time":
            return Chain(note="No steps are shown: the time limit was reached before they were found.", stopped=True)
        steps = ()
    if len(steps) > MOST_STEPS:
        return Chain(note=f"No steps are shown: the chain that was found has more than {MOST_STEPS}.")
    return Chain(steps) if steps else Chain(note="No steps are shown: a limit ended the search for them.")


def _value(steps: tuple[Step, ...], cell: Cell) -> bool | None:
    """What the last step makes of `cell`."""
    if steps[-1].kind == "deduce":
        return cell in steps[-1].mines
    supposed = [step for step in steps if step.kind == "suppose" and step.depth == 1]
    return cell in supposed[-1].safe if steps[-1].depth else None


def _steps(position: Position, proof: Proof, known: Known, depth: int) -> Iterator[Step]:
    for part in proof:
        if isinstance(part, Case):
            yield from _case(position, part, known, depth + 1)
            known[part.cell] = not part.mine
        else:
            step = _step(position, part, known, depth)
            known |= dict.fromkeys(step.safe, False) | dict.fromkeys(step.mines, True)
            yield step


def _case(position: Position, case: Case, known: Known, depth: int) -> Iterator[Step]:
    cell, mine = case.cell, case.mine
    safe, mines = ((), (cell,)) if mine else ((cell,), ())
    text = f"Suppose{' also' if depth > 1 else ''} that {words.value(cell, mine)}."
    yield Step(kind="suppose", safe=safe, mines=mines, text=text, depth=depth)
    *deductions, clash = _steps(position, case.proof, known | {cell: mine}, depth)
    yield from deductions
    yield replace(clash, text=f"{clash.text} So what we supposed is wrong: {words.value(cell, not mine)}.")


def _step(position: Position, move: Move, known: Known, depth: int) -> Step:
    finding = apply(move, position, known)
    assert finding is not None  # every move of a proof shows something
    clues, name = [position.read(clue, known) for clue in move.clues], None
    if move.rule == "one":
        cleared = {cell for cell in position.clues[clues[0].cell].cells if known.get(cell) is False}
        text = words.one(clues[0], finding, cleared)
    elif move.rule == "two":
        text = words.two(clues[0], clues[1], finding)
        name = None if finding.clash else pattern(position.board, clues[0], clues[1], known)
        text += f" {words.naming(name, clues)}" if name else ""
    else:
        text = words.total(move.rule, clues, finding, position, known)
    return Step(
        kind="clash" if finding.clash else "deduce",
        clues=move.clues,
        safe=tuple(sorted(finding.safe)),
        mines=tuple(sorted(finding.mines)),
        uses_total=move.rule not in ("one", "two"),
        text=f"{text} So no layout fits." if finding.clash and not depth else text,
        depth=depth,
        pattern=name,
    )

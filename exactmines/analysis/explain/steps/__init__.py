"""A reason as a chain of steps, each small enough to check by eye."""

from collections.abc import Iterator, Set
from dataclasses import replace

from ....core.board import Board, Cell
from ....core.errors import Contradiction, TooHard
from ....core.limits import Deadline, interrupted
from . import words
from .patterns import pattern
from .position import Known, Position
from .rules import Move, apply
from .search import Case, Proof, prove
from .step import Chain, Step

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
    except TooHard:
        if interrupted():
            return Chain(note="No steps are shown: the search for them was interrupted.", stopped=True)
        if deadline.remaining() == 0:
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
